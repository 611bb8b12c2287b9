"""The same case gets the same verdict through every command, Python, HTTP and MCP."""

import json
import sys

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client

import reason
from tests.benchmarks.incidents import INCIDENTS
from tests.inquire.test_inquire import arguments, script
from tests.scripted import claiming
from tests.server.test_mcp import with_client

EVIDENCE = "-e", "orders.json", "-e", "run.json"
QUESTION = "How did it go?"
CASES = {
    "accept": ("There are 2 orders.", "len(orders) == 2", "accept"),
    "reject": ("There are 3 orders.", "len(orders) == 3", "reject"),
    "unknown": ("There are 2 refunds.", "len(refunds) == 2", "unknown"),
    "stale": ("The exit code is 0.", "run.exit_code == 0", "unknown"),
    "withheld": ("There are 3 orders.", "len(orders) == 2", "unknown"),
}
VERDICTS = {0: "accept", 3: "reject", 4: "unknown"}


@pytest.fixture
def work(shell, monkeypatch):
    """A folder with a capture that an edit has made stale."""
    shell.write("orders.json", [{"amount": 1}, {"amount": 2}])
    shell.run("capture", "-o", "run.json", "--", sys.executable, "-c", "pass")
    shell.write("edited.py", "")
    monkeypatch.chdir(shell.folder)
    monkeypatch.setenv("REASON_HOME", shell.env["REASON_HOME"])
    return shell


def by_commands(shell, name, claim, model_flags):
    def gate(*command):
        return VERDICTS[shell.run(*command, "--fail-on", "unknown").returncode]

    candidate, store = ("--candidate", shell.write(f"{name}.json", [claim])), ("--store", f"{name}.db")
    files = {"orders": {"path": "orders.json"}, "run": {"path": "run.json"}}
    return {
        "check": gate("check", *EVIDENCE, *candidate, "-o", f"{name}-artifact.json"),
        "verify": gate("verify", f"{name}-artifact.json", *EVIDENCE, "--check", "len(orders) > 0"),
        "batch": gate("batch", shell.write("cases.jsonl", {"input": {"files": files}, "candidate": [claim]})),
        "ask": gate("ask", QUESTION, *EVIDENCE, *model_flags),
        "think": gate("think", QUESTION, "-p", "proofguard", *EVIDENCE, *model_flags),
        "session start": gate("session", "start", *store, *EVIDENCE, *candidate),
        "session inspect": gate("session", "inspect", *store),
    }


def by_python(claim, model):
    evidence = reason.load(files=["orders.json", "run.json"])
    run = {"provider": "openai-compatible", "base_url": model.url, "model": "scripted"}
    checked = reason.check(evidence=evidence, candidate=[claim])
    results = {
        "reason.check": checked,
        "reason.ask": reason.ask(QUESTION, evidence=evidence, **run),
        "reason.think": reason.think(QUESTION, evidence=evidence, protocol="proofguard", **run),
        "reason.verify": reason.verify(checked.artifact, "len(orders) > 0", anchor=evidence),
    }
    assert all(bool(results[f"reason.{name}"]) == bool(checked) for name in ("ask", "think"))
    return {route: result.verdict for route, result in results.items()}


def by_server(server, claim):
    checked = server("check", claims=[claim], artifact=True)
    found = {
        "HTTP check": checked["verdict"],
        "HTTP verify": server("verify", artifact=checked["artifact"])["verdict"],
        "HTTP ask": server("ask", question=QUESTION)["verdict"],
        "HTTP think": server("think", question=QUESTION, protocol="proofguard")["verdict"],
        "HTTP start": server("start", kind="session", question=QUESTION, claims=[claim])["verdict"],
    }

    async def call(client):
        found["MCP check"] = (await client.call_tool("check", {"claims": [claim]})).structured_content["verdict"]

    http = httpx2.AsyncClient(headers=server.headers, trust_env=False, timeout=60)
    with_client(streamable_http_client(f"{server.url}/mcp", http_client=http), call)
    return found


@pytest.mark.slow
def test_every_route_gives_the_same_verdict(work, model, serve):
    server, differing = serve(*EVIDENCE, *model.says()), {}
    for name, (statement, check, expected) in CASES.items():
        claim = {"statement": statement, "check": check}
        flags = model.says(claiming(check, statement))
        found = by_commands(work, name, claim, flags) | by_python(claim, model) | by_server(server, claim)
        differing |= {(name, route): verdict for route, verdict in found.items() if verdict != expected}
    assert differing == {}


def test_an_inquiry_that_settled_nothing_passes_no_gate(shell, model):
    ideas = [{"statement": "It just happened.", "checks": [], "builds_on": ""}]
    shell.run("inquire", *arguments(shell, INCIDENTS[0]), *model.says(script(INCIDENTS[0], ideas=ideas)), "--cycles=1")
    code, result = shell.json("session add", "why", "--fact", "n=1", "--check", "n == 1", "--fail-on", "unknown")
    assert (code, result["verdict"], result["withheld"][0]["code"]) == (4, "unknown", "inquiry_unsettled")
    assert shell.json("session list")[1]["sessions"][0]["verdict"] == "unknown"


def test_a_session_on_a_stale_capture_is_unknown_with_no_gate_asked_for(shell):
    shell.run("capture", "-o", "run.json", "--", sys.executable, "-c", "pass")
    started = shell.json("session start", "--id", "s", "-e", "run.json", "--check", "run.exit_code == 0")[1]
    shell.write("edited.py", "")
    verdicts = [shell.json(f"session {command}", "s")[1]["verdict"] for command in ("inspect", "resume", "close")]
    verdicts.append(shell.json("session list")[1]["sessions"][0]["verdict"])
    assert (started["verdict"], verdicts) == ("accept", ["unknown"] * 4)


def test_a_served_session_loses_its_accept_when_the_owners_file_changes(shell, serve):
    server = serve("-e", shell.write("t.json", {"failed": 0}), "--check", "t.failed == 0")
    started = server("start", kind="session", question=QUESTION)
    shell.write("t.json", {"failed": 10})
    named = {"id": started["progress"]["id"]}
    verdicts = [started["verdict"], server("result", **named)["verdict"], server("amend", **named)["verdict"]]
    assert verdicts == ["accept", "unknown", "reject"]


def test_samples_that_disagree_are_reported_as_that(shell, model):
    flags = model.says(["min(t)"], ["max(t)"])
    done = shell.run("ask", QUESTION, "-e", shell.write("t.json", [1, 2]), "--samples", "2", *flags, "--format=json")
    claims = json.loads(done.stdout)["result"]["final_outcome"]["artifact"]["claims"]
    assert {problem["code"] for claim in claims for problem in claim["problems"]} == {"samples_disagree"}


def test_a_session_keeps_its_samples_and_withdraws_the_answer_to_an_old_question(shell, model):
    flags, evidence = model.says(["max(t)"]), ("-e", shell.write("t.json", [1, 2]))
    started = shell.json("session start", QUESTION, "--id", "s", *evidence, "--samples", "2", *flags)[1]
    model.says(["min(t)"], ["len(t) + 1"])
    asked = shell.json("session add", "s", "--question", "And the least?")[1]
    assert (started["verdict"], asked["verdict"], len(model.requests)) == ("accept", "unknown", 5)


def test_a_served_session_asks_the_owners_resolver(shell, serve):
    config = {"schema_version": "reason-config-v1", "resolution": {"external_command": {"program": "false"}}}
    server = serve("-e", shell.write("t.json", [1]), "--config", shell.write("c.json", config))
    claim = {"statement": "", "check": "missing == 1", "proposed_state": "supported", "evidence_ids": []}
    assert server.post("start", kind="session", question=QUESTION, claims=[claim])[0] == 502
