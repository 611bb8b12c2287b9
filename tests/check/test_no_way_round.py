"""Combinations of flags and commands that must not pass, leak or destroy."""

import json
import subprocess

import pytest

import reason
from tests.scripted import claiming


def test_evidence_beside_a_trusted_artifact_drops_none_of_its_checks(shell):
    given = ("-e", shell.write("t.json", {"failed": 1}))
    shell.run("check", "t.failed == 0", *given, "--candidate", shell.write("c.json", ["t.failed < 9"]), "-o", "a.json")
    assert shell.run("verify", "a.json", *given, "--trust-artifact", "--fail-on", "unknown").returncode == 3


def test_a_batch_does_not_overwrite_other_cases(shell):
    case = json.dumps({"id": "a", "input": {"data": {"n": 1}}, "candidate": ["n == 1"]}, separators=(",", ":"))
    assert shell.run("batch", shell.write("a.jsonl", case), "-o", shell.write("b.jsonl", case)).returncode == 1
    assert (shell.folder / "b.jsonl").read_text() == case


def test_no_secret_of_the_environment_reaches_a_model(shell, model):
    shell.env["SHOP_TOKEN"] = "swordfish-123"
    flags = ("--file", shell.write("notes.txt", "It is swordfish-123."), *model.says("Yes."))
    shell.run("think", "Is it?", "-p", "bedrock", *flags)
    shell.run("ask", "What is it?", "--fact", "it=swordfish-123", *model.says(["it == 'no'"]))
    assert model.requests and "swordfish" not in json.dumps(model.requests)


def test_a_session_does_not_pass_on_a_stale_capture(shell):
    subprocess.run(["git", "init", "-q"], cwd=shell.folder, check=True)
    shell.run("capture", "-o", "run.json", "--", "true")
    shell.run("session", "start", "--id", "s", "-e", "run.json", "--check", "run.exit_code == 0")
    assert shell.run("session", "inspect", "s", "--fail-on", "unknown").returncode == 0
    shell.write("edit.py", "")
    assert shell.run("session", "close", "s", "--fail-on", "reject").returncode == 4


def test_the_trace_of_a_thought_that_stopped_short_is_no_accept(shell, model):
    flags = model.says(claiming("n == 1", "n is 1."))
    thought = shell.json("think", "Is it?", "--fact", "n=1", "--save-trace", "--max-model-calls", "8", *flags)[1]
    assert (thought["stop_reason"], thought["measured"]["held"]) == ("budget_exhausted", 1)
    assert shell.run("session", "inspect", thought["thread_id"], "--fail-on", "unknown").returncode == 4


@pytest.mark.parametrize(
    ("heading", "code"),
    [
        ("Q3 2026 review", 0),
        ("Outlook for 2027", 0),
        ("We sold 2019 units", 4),
        ("Paid for 2019 seats", 4),
        ("12% up in 2026", 4),
    ],
)
def test_a_heading_may_name_a_period_but_no_figure(shell, heading, code):
    report = shell.write("r.md", f"# {heading}\n\nIt is 1. <!-- check: n == 1 -->")
    assert shell.run("check", "--fact", "n=1", "--candidate", report).returncode == code


def test_a_candidate_may_be_json_text():
    assert reason.check(evidence=reason.load(data={"n": 1}), candidate='["n == 2"]').verdict == "reject"


def test_an_alias_is_the_same_provider(shell):
    run = {"provider": "google", "model": "mine"}
    config = shell.write("c.json", {"schema_version": "reason-config-v1", "run": run})
    shell.env["GEMINI_API_KEY"] = ""
    assert "GEMINI_API_KEY" in shell.run("ask", "Is it?", "--config", config, "--provider", "Gemini").stderr
