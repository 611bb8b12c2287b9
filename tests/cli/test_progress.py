import os
import pty
import select
import subprocess
import sys

import pytest

from reason.cli import progress as bars


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    with os.fdopen(device, "w") as stream:
        yield stream, lambda wait: os.read(screen, 9999).decode() if select.select([screen], [], [], wait)[0] else ""
    os.close(screen)


def test_the_bar_is_drawn_and_wiped(terminal, monkeypatch):
    stream, shown = terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(bars, "DELAY_SECONDS", 0.05)
    with bars.progress(print, enabled=True) as bar:
        bar.report("a\x1b[2Jb", 1, 2)
        assert any("[==========          ] 1/2  a?[2Jb" in shown(5) for _ in range(3))
    assert shown(5).endswith("\r\x1b[K")


def test_quick_work_shows_nothing(terminal, monkeypatch):
    stream, shown = terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(bars, "DELAY_SECONDS", 60)
    with bars.progress(print, enabled=True):
        assert shown(0.2) == ""
    assert shown(0) == ""


@pytest.mark.parametrize("plain", [False, True])
def test_slow_evidence_shows_a_bar_unless_plain(shell, terminal, plain):
    stream, shown = terminal
    command = [sys.executable, "-m", "reason", "facts", "-e", "-", *["--plain"] * plain]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": stream}
    with subprocess.Popen(command, env=shell.env | {"TERM": "xterm"}, **pipes) as process:
        seen = shown(1.5 if plain else 20)
        process.communicate(b"words")
    assert process.returncode == 0
    assert seen == "" if plain else "reading <stdin>" in seen
