"""Release 0.1.0 writes each stored format, and today's code opens all of it and goes on working with it."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.real.released import SOURCE, lost, released_shell
from tests.scripted import claiming
from tests.serving import Served

pytestmark = pytest.mark.real

QUESTION, EU = "What did EU orders total?", "sum(r.amount for r in orders if r.region == 'EU')"
ORDERS = ("-e", "orders.csv")
MAST = "quote(library, 'The mast is 330 metres tall')"
RESOLVER = """
import json, time
now = int(time.time())
about = {"observed_at_unix_seconds": now, "retrieved_at_unix_seconds": now, "claimed_authority_class": "system"}
found = {"id": "d", "source": "store", "observation": "Counted", "facts": {"stock.desks": 12}}
given = {"kind": "acquired_evidence", "evidence": [found | {"acquisition_metadata": about}]}
print(json.dumps({"schema_version": "reason-external-resolver-response-v1", "contribution": given}))
"""
ADMISSION = {
    "authority_ranks": {"system": 1},
    "sources": {"store": {"authority_class": "system", "max_age_seconds": 60}},
}
COMMAND = {"program": sys.executable, "args": ["stock.py"], "admission": ADMISSION}
INVESTIGATION = {"capabilities": [{"kind": "external_command", "id": "depot", "read_only": True} | COMMAND]}
OPINION = {
    "request": {
        "id": "r1",
        "task": "Is the limit right?",
        "kind": "contradiction",
        "target": {"type": "proposition", "proposition": {"key": "limit", "value": "100"}},
        "context": ["The log gives the limit as 200."],
    },
    "artifact": {},
}


@pytest.fixture
def old(shell):
    """The released program, in the folder and the home of `shell`."""
    shutil.copy(SOURCE / "fixtures/demo/orders.csv", shell.folder)
    shutil.copy(SOURCE / "fixtures/formats/artifact-v1/junit.xml", shell.folder)
    shell.write("stock.py", RESOLVER)
    shell.write("notes/mast.md", "# Mast\n\nThe mast is 330 metres tall.\n")
    shell.write("notes/survey.txt", "Surveyors came in spring, and found that the mast rises 330 metres.\n")
    return released_shell(shell.folder)


def result(shell, *arguments, code=0):
    done = shell.run(*arguments, "--format", "json")
    assert done.returncode == code, done.stdout + done.stderr
    return json.loads(done.stdout)["result"]


def assert_reads_alike(old, new, *arguments, ignored=()):
    """Today's result, which has all that the released program finds in the same files."""
    before, after = result(old, *arguments), result(new, *arguments)
    assert lost(before, after, ignored) == []
    return after


def configuration(**blocks):
    return {"schema_version": "reason-config-v1", **blocks}


def rivals(request):
    """A model for an inquiry of either release."""
    ideas = [{"statement": "Nine orders.", "checks": ["len(orders) == 9"], "builds_on": ""}]
    ideas.append({"statement": "Eight orders.", "checks": ["len(orders) == 8"], "builds_on": ""})
    replies = {
        "Propose": {"conjectures": ideas},
        "Test": {"objection": "It is surely wrong.", "checks": ["len(orders) > 100"]},
        "You": {"accepted": [False]},
        "Criticise": {"criticisms": []},
        "Reply": {"replies": []},
        "Close": {"summary": "That is why."},
    }
    return replies[request["messages"][0]["content"].split()[0]]


def test_an_artifact_with_every_kind_of_evidence_and_claim(old, shell):
    limit = {"key": "limit", "value": "100"}
    owners = {
        "task": "Is all well?",
        "files": {"orders": "orders.csv", "tests": "junit.xml", "notes": "notes", "keys": ".env"},
        "data": {"plan": {"budget": 1200.5}},
        "documents": {"memo": "The plan held."},
        "definitions": {"total": "sum(r.amount for r in orders)"},
        "checks": ["total < plan.budget", "len(keys.TOKEN) > 3", "stock.desks == 12"],
        "evidence": [{"id": "log", "source": "log", "observation": "Seen", "facts": {"limit": 100}}],
        "hypotheses": [limit],
    }
    claims = [
        {"statement": "EU orders total 420.", "check": f"{EU} == 420"},
        {"check": "tests.total == 99"},
        {"check": "quote(notes, 'The mast is 330 metres tall') and quote(memo, 'plan held')"},
        {"check": "orders[0].colour == 'red'"},
        {"check": "import os"},
        {"statement": "It was reviewed."},
    ]
    inference = {"id": "i", "premise_claim_ids": ["c4"], "conclusion_claim_id": "c1", "method": "deduction"}
    receipt = {"id": "r", "verifier": "ci", "conclusion": "supported", "claim_statement": "It was reviewed."}
    shell.write(".env", "TOKEN=hunter2hunter2\n")
    flags = (
        *("--input", shell.write("input.json", owners)),
        *("--candidate", shell.write("claims.json", {"claims": claims, "inferences": [inference]})),
        *("--receipts", shell.write("receipts.json", [receipt | {"evidence_ids": ["log"]}])),
        *("--config", shell.write("ci.json", configuration(resolution={"external_command": COMMAND}))),
    )
    shell.write("output.json", old.run("run", *flags, "-o", "artifact.json", "--format", "json").stdout)
    states = {claim["state"] for claim in shell.read("artifact.json")["claims"]}
    assert states == {"supported", "contradicted", "assumed"}
    for name in ("artifact.json", "output.json"):
        verified = assert_reads_alike(old, shell, "verify", name)
        assert (verified["valid"], verified["verdict"]) == (True, "reject")
    shell.write("orders.csv", "id,region,amount\n1,EU,5\n")
    assert "orders.csv has changed" in result(shell, "verify", "artifact.json", code=1)["diagnostics"][0]["message"]


def test_what_the_new_rules_decide_otherwise_opens_and_says_so(old, shell):
    shell.write("claims.json", [{"statement": "US orders total 420.", "check": f"{EU} == 420"}])
    given = *ORDERS, "--candidate", "claims.json"
    assert result(old, "check", *given, "-o", "a.json")["outcome"]["verdict"] == "accept"
    assert [each["code"] for each in result(shell, "verify", "a.json", code=1)["diagnostics"]] == ["engine_changed"]
    result(old, "session", "start", "Who sold?", "--id", "s", *given)
    replay = result(shell, "session", "inspect", "s", "--verify", code=1)["verification"]
    assert "under engine 1" in replay["engine_changes"][0]
    assert result(shell, "session", "add", "s", "--fact", "year=2026")["verdict"] == "unknown"
    assert result(shell, "session", "correct", "s", "--withdraw", "c1", "--check", f"{EU} > 0")["verdict"] == "accept"


def test_a_signed_artifact(old, shell):
    for command in ("genpkey -algorithm ed25519 -out ci.pem", "pkey -in ci.pem -pubout -out ci.pub"):
        subprocess.run(["openssl", *command.split()], cwd=shell.folder, check=True)
    result(old, "check", "len(orders) == 8", *ORDERS, "-o", "signed.json", "--sign", "ci.pem")
    gate = "verify", "signed.json", "--key", "ci.pub", "--fail-on", "unknown"
    assert assert_reads_alike(old, shell, *gate)["verdict"] == "accept"
    shell.write("orders.csv", "id\n1\n")
    assert not result(shell, *gate, code=1)["valid"]


@pytest.mark.parametrize("in_git", [False, True])
def test_a_capture(old, shell, in_git):
    if in_git:
        subprocess.run("git init -q && git add -A", shell=True, cwd=shell.folder, check=True)
    command = "sh", "-c", "cp junit.xml report.xml; echo out; echo err >&2; exit 7"
    assert old.run("capture", "-o", "run.json", "--take", "tests=report.xml", "--", *command).returncode == 7
    checks = "run.exit_code == 7", "'out' in run.stdout", "'err' in run.stderr", "run.command[0] == 'sh'"
    gate = "check", *checks, "run.tests.total > 0", "-e", "run.json"
    assert_reads_alike(old, shell, *gate)
    shell.write("stock.py", "")
    assert "stock.py changed" in json.dumps(result(shell, *gate, code=4))


def events(shell, name):
    with closing(sqlite3.connect(Path(shell.env["REASON_HOME"], "sessions", f"{name}.sqlite"))) as file:
        return file.execute("SELECT * FROM events ORDER BY number").fetchall()


def test_a_session_with_its_history_notes_and_fork(old, shell, model):
    owners = *ORDERS, "--fact", "budget=1200", "--check", "sum(r.amount for r in orders) < budget"
    result(old, "session", "start", QUESTION, "--id", "s", *owners, *model.says([EU]))
    result(old, "session", "correct", "s", "--premise", "budget=900")
    result(old, "session", "note", "s", "Ask finance.", "--rating", "4")
    result(old, "session", "fork", "s", "--checkpoint", "session-checkpoint-1", "--new-id", "closed")
    result(old, "session", "close", "closed")
    (shell.folder / "orders.csv").unlink()
    history = events(shell, "s")
    for reading in ("inspect s --verify", "inspect closed --verify", "list", "metrics", "note --search finance"):
        assert_reads_alike(old, shell, "session", *reading.split())
    assert_reads_alike(old, shell, "session", "trace", "s", ignored={"summary"})
    calls = len(model.requests)
    assert result(shell, "session", "correct", "s", "--premise", "budget=1100")["verdict"] == "accept"
    assert len(model.requests) > calls
    assert result(shell, "session", "inspect", "s", "--verify")["verification"]["verdicts_derived"] == 3
    assert events(shell, "s")[: len(history)] == history
    assert result(shell, "session", "fork", "closed", "--new-id", "again")["verdict"] == "accept"


def test_an_inquiry_and_its_dossier(old, shell, model):
    flags = model.says(rivals)
    begun = result(old, "inquire", "How many?", "--attach", "orders.csv", "--id", "why", "--cycles", "1", *flags)
    # The changelog says how an inquiry's own verdict has changed.
    inquiry = assert_reads_alike(old, shell, "session", "inspect", "why", "--verify", ignored={"verdict"})["inquiry"]
    assert (len(inquiry["surviving"]), len(inquiry["refuted"])) == (1, 1)
    assert result(shell, "verify", shell.write("a.json", begun["refuted"][0]["artifact"]))["verdict"] == "reject"
    assert result(shell, "session", "continue", "why")["resolution"] == "one_survivor"
    assert result(shell, "session", "inspect", "why", "--verify")["verification"]["valid"]
    (shell.folder / "orders.csv").unlink()
    assert result(shell, "inquire", "And now?", "--dossier", begun["dossier"], *flags)["resolution"] == "one_survivor"


def test_the_trace_of_a_thought(old, shell, model):
    flags = model.says(claiming("len(orders) == 8", "There are 8 orders."))
    result(old, "think", "How many?", "-p", "bedrock", *ORDERS, "--save-trace", *flags)
    (kept,) = result(shell, "session", "list")["sessions"]
    assert_reads_alike(old, shell, "session", "inspect", kept["thread_id"], "--verify")
    steps = assert_reads_alike(old, shell, "session", "trace", kept["thread_id"], ignored={"summary"})["steps"]
    assert len([step for step in steps if step.get("reply")]) == len(model.requests)


def test_a_server_still_reaches_the_sessions_that_it_began(old, shell, serve):
    owners = *ORDERS, "--option", "orders.decimal=.", "--check", "len(orders) == 8"
    with closing(Served(old, *owners)) as released:
        name = released("start", question="How much?", kind="session", claims=[f"{EU} == 420"])["progress"]["id"]
        before = released("result", id=name)
    served = serve(*owners)
    assert lost(before, served("result", id=name)) == []
    assert served("amend", id=name, claims=[{"id": "more", "check": "len(orders) > 9"}])["verdict"] == "reject"


def test_a_library_and_an_answer_that_cites_it(old, shell, model):
    result(old, "library", "add", "notes", "--keywords", "--doc-type", "survey")
    result(old, "ask", "How tall is the mast?", "--library", "-o", "answer.json", *model.says([MAST]))
    search = "library", "search", "how tall is the mast", "--doc-type", "survey"
    before = result(old, "library", "stats"), result(old, *search), result(old, "verify", "answer.json")
    after = result(shell, "library", "stats"), result(shell, *search), result(shell, "verify", "answer.json")
    assert (len(before[1]["hits"]), lost(list(before), list(after), {"score", "bytes"})) == (2, [])
    shell.write("notes/pump.md", "The warranty lasts 24 months.\n")
    added = result(shell, "library", "add", "notes", "--keywords", "--doc-type", "survey")
    assert (added["added"], added["unchanged"]) == (1, 2)
    result(shell, "library", "remove", "notes/survey.txt")
    found = result(shell, "library", "search", "mast warranty")["hits"]
    assert {hit["source"] for hit in found} == {"notes/mast.md", "notes/pump.md"}


def test_a_batch_is_resumed(old, shell):
    lines = [json.dumps({"input": {"files": {"o": "orders.csv"}}, "candidate": [f"len(o) == {n}"]}) for n in (9, 8)]
    old.run("batch", shell.write("cases.jsonl", lines[0] + "\n"), "-o", "results.jsonl")
    shell.write("cases.jsonl", "\n".join(lines) + "\n")
    assert shell.run("batch", "cases.jsonl", "-o", "results.jsonl", "--resume", "--fail-on", "reject").returncode == 3
    results = (shell.folder / "results.jsonl").read_text().splitlines()
    assert [json.loads(line)["verdict"] for line in results] == ["reject", "accept"]


FINDING = {"decision": "finding", "advisory_note": "It is 200."}
AGREEMENT = {"sentence": 1, "stance": "agrees"}
PLAN = {"targets": [{"id": "desks", "question": "How many desks?", "expected_fact_key": "stock.desks"}]}
MORE_EVIDENCE = "-e", "tests=junit.xml", "-e", "notes/mast.md", "--file", "summary.md", "--fact", "year=2026"
# A command, and what the model replies to it.
RECORDED = {
    "ask": (("ask", QUESTION, *ORDERS, *MORE_EVIDENCE), [[EU]]),
    "repairs": (("ask", QUESTION, *ORDERS), ["No JSON.", [EU.replace("amount", "amuont")], [EU]]),
    "samples": (("ask", QUESTION, *ORDERS, "--samples", "2", "--seed", "3"), [[EU]]),
    "audit": (("ask", "--answer", "summary.md", *ORDERS), [["len(orders) == 8", ""]]),
    "sources": (("ask", "How tall is the mast?", "--library", "--sources", "2"), [[MAST], AGREEMENT]),
    "investigation": (("ask", "How many desks?", "--config", "ci.json"), [[], PLAN, ["stock.desks"]]),
    "run": (("run", "--input", "input.json"), [[EU]]),
    "session": (("session", "start", QUESTION, *ORDERS), [[EU]]),
    "semantic-check": (("semantic-check", "--input", "opinion.json"), [FINDING]),
    "eval": (("eval", "cases"), [FINDING]),
}
REPLAY = "--provider", "replay", "--model", "calls.json"
OF_THE_MODEL = {"provider", "model", "requested_model", "model_id", "base_url", "max_tokens"}
OF_THE_RUN = {
    "latency_ms",
    "elapsed_ms",
    "resolution_rounds",
    "metadata",
    "thread_id",
    "root_thread_id",
    "store",
    "head",
}


@pytest.mark.parametrize("name", RECORDED)
def test_a_recording_replays(old, shell, model, name):
    arguments, replies = RECORDED[name]
    shell.write("summary.md", "There were 8 orders. Business is good.\n")
    shell.write("input.json", {"task": QUESTION, "files": {"orders": "orders.csv"}})
    shell.write("ci.json", configuration(resolution={"investigation": INVESTIGATION}))
    shell.write("opinion.json", OPINION)
    shell.write("cases/one.json", OPINION | {"expected_decision": "finding"})
    if "--library" in arguments:
        result(old, "library", "add", "notes", "--keywords")
    before = result(old, *arguments, *model.says(*replies), "--record", "calls.json")
    assert len(shell.read("calls.json")["calls"]) >= len(replies)
    assert lost(before, result(shell, *arguments, *REPLAY), OF_THE_MODEL | OF_THE_RUN) == []


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [(("think", "Should we?", "-p", "bedrock"), "Yes."), (("inquire", "Why?", "--attach", "orders.csv"), rivals)],
    ids=["think", "inquire"],
)
def test_a_recording_of_prompts_that_have_changed_opens_and_says_what_to_do(old, shell, model, arguments, reply):
    result(old, *arguments, *model.says(reply), "--record", "calls.json")
    recording = shell.read("calls.json")
    message = result(shell, *arguments, *REPLAY, code=1)["failure"]["message"]
    assert ("recorded by reason 0.1.0" in message, "--record" in message) == (True, True)
    assert shell.read("calls.json") == recording


def test_a_configuration(old, shell, model):
    home = Path(shell.env["REASON_HOME"])
    run = {"max_tokens": 500, "timeout_ms": 9000, "max_model_calls": 9}
    shell.write(home / "config.json", configuration(run=run, resolution={"external_command": COMMAND}))
    result(old, "model", "set", "openai-compatible", "scripted", "--base-url", model.url)
    assert_reads_alike(old, shell, "config")
    model.says([EU])
    assert result(shell, "ask", QUESTION, *ORDERS)["verdict"] == "accept"
    assert (model.requests[0]["model"], model.requests[0]["max_tokens"]) == ("scripted", 500)
    written = shell.read(home / "config.json")
    result(shell, "model", "set", "openai-compatible", "other", "--base-url", model.url)
    assert lost(written, shell.read(home / "config.json")) == [("run.model", "scripted", "other")]


MCP = {"server_id": "s", "source": "store", "tool": "t", "allowed_tools": ["t"], "admission": ADMISSION}
MCP |= {"read_only": True, "resolver_class": "evidence_acquisition"}
LOCAL_MCP = MCP | {"program": sys.executable, "args": ["stock.py"]}
CAPABILITIES = [*INVESTIGATION["capabilities"], LOCAL_MCP | {"kind": "mcp_readonly", "id": "tool"}]
TRUSTED = {
    "command": {"resolution": {"external_command": COMMAND}},
    "investigation": {"resolution": {"investigation": {"capabilities": CAPABILITIES}}},
    "mcp": {"resolution": {"mcp_readonly": LOCAL_MCP}},
    "remote mcp": {"resolution": {"mcp_remote_readonly": MCP | {"endpoint": "http://127.0.0.1:9/mcp"}}},
    "web": {"resolution": {"web": {"service": "searxng", "endpoint": "http://127.0.0.1:9"}}},
    "model": {"run": {"provider": "openai-compatible", "model": "m", "base_url": "http://127.0.0.1:9/v1"}},
}


@pytest.mark.parametrize("name", TRUSTED)
def test_a_trusted_project_stays_trusted_until_it_changes(old, shell, name):
    shell.write(".reason/config.json", configuration(**TRUSTED[name]))
    before = result(old, "trust", "add")
    assert lost(before, result(shell, "trust", "status"), {"operation"}) == []
    if name == "command":
        result(shell, "check", "stock.desks == 12")
        shell.write("stock.py", RESOLVER.replace("12", "13"))
        assert "trust" in result(shell, "check", "stock.desks == 13", code=1)["failure"]["message"]


LOOKUPS = ["service.port", "service.database.pool_size", "len(orders)"]
CALCULATIONS = [EU, "len([r for r in orders if r.amount > 100])", "max(orders, key=lambda r: r.amount).customer"]


@pytest.mark.parametrize(("tier", "answers"), [("full", LOOKUPS + CALCULATIONS), ("shallow", LOOKUPS)])
def test_a_model_keeps_its_tier(old, shell, model, tier, answers):
    model.says(*([answer] for answer in answers))
    result(old, "model", "set", "openai-compatible", "scripted", "--base-url", model.url)
    assert result(old, "models", "qualify")["qualification"]["tier"] == tier
    assert_reads_alike(old, shell, "models", "--configured", ignored={"recommended"})
    model.says(rivals)
    result(shell, "inquire", "How many?", "--attach", "orders.csv", code=0 if tier == "full" else 1)
