"""What a person is told of a failure."""

import sys
from http import HTTPStatus

ASK = "What is twice the price?", "--fact", "price=21"


def told(done):
    """The parts of the message, by their labels."""
    assert done.returncode == 1
    parts = dict(map(str.strip, line.split(":", 1)) for line in done.stderr.splitlines())
    assert list(parts) == ["error", "What ran", "Result", "Next"]
    return parts


def test_a_missing_file_says_that_nothing_ran(shell):
    parts = told(shell.run("check", "x == 1", "-e", "absent.csv"))
    assert "absent.csv" in parts["error"]
    assert parts["What ran"].startswith("No model was called")
    assert "no verdict" in parts["Result"]


def test_a_key_that_is_refused_later_does_not_hide_the_calls_before(shell, model):
    parts = told(shell.run("ask", *ASK, *model.says(["price * 2 == 999"], HTTPStatus.UNAUTHORIZED)))
    assert f"attempted {len(model.requests)} model calls" in parts["What ran"]
    assert "reason auth" in parts["Next"]


def test_a_resolver_that_times_out_is_not_taken_for_a_model(shell):
    script = shell.write("slow.py", "import time; time.sleep(10)")
    resolver = "--resolver-command", sys.executable, "--resolver-arg", script, "--resolver-timeout-ms", 20
    parts = told(shell.run("check", "pump.bar < 4", *resolver))
    assert "resolver call" in parts["What ran"]
    assert "model" not in parts["What ran"] + parts["Next"]


def test_a_command_that_ran_is_counted_when_its_capture_cannot_be_saved(shell):
    parts = told(shell.run("capture", "-o", "out/run.json", "--", "rmdir", "out"))
    assert "1 command" in parts["What ran"]


def test_a_usage_error_stays_short(shell):
    done = shell.run("check", "--bogus")
    assert (done.returncode, "What ran" in done.stderr) == (2, False)
