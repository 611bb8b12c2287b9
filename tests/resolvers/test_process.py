import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reason_resolvers.process import Captured, run

ENV = {"PATH": os.environ["PATH"]}


def sh(script, **options):
    return run(["sh", "-c", script], env=ENV, **{"timeout": 20} | options)


def ends(pid):
    for _ in range(500):
        try:
            if ") Z" in Path(f"/proc/{int(pid)}/stat").read_text():
                return True
        except OSError:
            return True
        time.sleep(0.01)
    return False


def test_the_caller_chooses_environment_and_folder(tmp_path):
    assert run(["env"], env=ENV).stdout.head.decode() == f"PATH={ENV['PATH']}\n"
    done = sh("pwd; echo no >&2; exit 7", cwd=tmp_path)
    assert done[:4] == ("exited", 7, Captured(f"{tmp_path}\n".encode()), Captured(b"no\n"))


def test_why_a_child_did_not_start(tmp_path):
    (tmp_path / "plain").write_text("")
    assert run([str(tmp_path / "none")], env=ENV).outcome == "missing_program"
    assert run([str(tmp_path / "plain")], env=ENV).outcome == "not_executable"
    assert sh("true", cwd=tmp_path / "none").outcome == "not_started"


def test_large_input_from_threads():
    inputs = [bytes([n]) * 900_000 for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert [done.stdout.head for done in pool.map(lambda data: sh("cat", stdin=data), inputs)] == inputs


@pytest.mark.parametrize(("rest", "timeout", "outcome"), [("wait", 0.5, "timed_out"), ("exit", 20, "exited")])
def test_a_grandchild_is_ended(rest, timeout, outcome):
    done = sh(f"sleep 60 & echo $!; {rest}", stdin=b"unread" * 10**6, timeout=timeout)
    assert done.outcome == outcome
    assert ends(done.stdout.head)


def test_overflow_ends_the_child_or_is_trimmed():
    assert sh("yes").outcome == sh("printf 12345", max_output=4).outcome == "too_much_output"
    assert sh("printf 1234", max_output=4).outcome == "exited"
    seen = bytearray()
    done = sh("seq 100000", max_output=14, overflow="trim", echo=(seen.extend, seen.extend), stdin=None)
    assert done.stdout == (b"1\n2\n3\n4", b"100000\n", len(seen) - 14)
    assert len(seen.split()) == 100_000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("call", ["go()", "with ending_children(): t = Thread(target=go); t.start(); t.join()"])
def test_a_signal_ends_the_group(number, call):
    script = f"""
import os, signal
from threading import Thread
from reason_resolvers.child import ending_children
from reason_resolvers.process import run
signal.signal(signal.SIGINT, signal.default_int_handler)
go = lambda: run(["sh", "-c", "sleep 60 & echo $!; wait"], env=os.environ, echo=(lambda b: os.write(1, b),) * 2)
{call}
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        pid = parent.stdout.readline()
        parent.send_signal(number)
        assert parent.wait(20) == -number
    assert ends(pid)
