import hashlib
import json
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from tests.support import FIXTURES

STORE = "--store", "s.db"
CLAIMS = ["sum(r.amount for r in orders) < budget", "len(orders) == 8", "owner == 'ops'"]


def session(shell, command, *arguments, code=0, **options):
    found, result = shell.json(f"session {command}", *arguments, **options)
    assert found == code, result
    return result


def changes(result):
    return [
        (change["claim_id"], change.get("before"), change.get("after"), change["why"]) for change in result["changes"]
    ]


@pytest.fixture
def begun(shell):
    shutil.copy(FIXTURES / "demo" / "orders.csv", shell.folder)
    facts = "--fact", "budget=1200", "--fact", "owner=ops"
    arguments = "Are we within budget?", "-e", "orders.csv", *facts, "--candidate", shell.write("c.json", CLAIMS)
    assert session(shell, "start", *STORE, *arguments, "--check", "budget > 0")["verdict"] == "accept"
    return shell


def events(shell, name="s.db"):
    with closing(sqlite3.connect(shell.folder / name)) as database:
        return database.execute("SELECT * FROM events").fetchall()


def execute(shell, script):
    with closing(sqlite3.connect(shell.folder / "s.db")) as database:
        database.executescript(script)


def test_a_correction_reopens_only_what_read_it_and_edits_nothing_earlier(begun):
    before = events(begun)
    result = session(begun, "correct", *STORE, "--premise", "budget=900", "--fail-on", "reject", code=3)
    assert sorted(result["reopened"]) == ["c1", "harness_check_0"]
    assert changes(result) == [("c1", "supported", "contradicted", "budget changed")]
    assert events(begun)[:3] == before
    assert [event[1] for event in events(begun)[3:]] == ["turn_opened", "invalidated", "turn_closed"]
    assert stat.S_IMODE((begun.folder / "s.db").stat().st_mode) == 0o600


def test_withdrawing_is_advised_only_for_a_proposers_claims(begun):
    session(begun, "correct", *STORE, "--premise", "budget=0")
    lines = begun.run("session", "add", *STORE, "--fact", "team=3", "--format", "human").stdout.splitlines()
    assert [line for line in lines if line.startswith("still not supported")] == [
        "still not supported: harness_check_0; these are the owner's, and must hold",
        "still not supported: c1; replace one by its id, or take it back with `reason session correct --withdraw ID`",
    ]


def test_claims_carry_forward_over_changed_files_and_new_facts(begun):
    assert session(begun, "add", *STORE, "-e", "orders.csv")["reopened"] == []
    with (begun.folder / "orders.csv").open("a") as file:
        file.write("9,2026-03-30,Acme,EU,paid,10.00\n")
    assert changes(session(begun, "add", *STORE, "-e", "orders.csv")) == [
        ("c2", "supported", "contradicted", "orders changed")
    ]
    claims = [{"id": "c2", "check": "len(orders) == 9"}, {"id": "harness_check_0", "check": "team.size > 1"}]
    result = session(begun, "add", *STORE, "--candidate", "-", stdin=json.dumps(claims))
    assert changes(result) == [
        ("c2", "contradicted", "supported", "it was replaced"),
        ("c4", None, "assumed", "it is new"),
    ]
    assert session(begun, "add", *STORE, "--fact", "team.size=3")["verdict"] == "accept"
    assert (
        session(begun, "add", *STORE, "--fact", "owner=dev")["claims"][2]["problems"][0]["code"]
        == "conflicting_evidence"
    )
    assert session(begun, "correct", *STORE, "--withdraw", "c3")["verdict"] == "accept"
    assert (
        session(begun, "correct", *STORE, "--withdraw", "harness_check_0", code=1)["failure"]["failure_class"]
        == "input"
    )
    assert session(begun, "inspect", *STORE, "--verify")["verification"] == {
        "valid": True,
        "verdicts_derived": 7,
        "not_derived": [],
    }


def test_hypotheses_definitions_and_receipts_follow_their_evidence(shell):
    record = {"id": "e1", "source": "lab", "observation": "seen", "facts": {"a": 1, "b": 2}}
    brief = {"evidence": [record], "definitions": {"both": "a + b"}, "checks": ["both == 3"]}
    proof = {"key": "proof", "value": "ok"}
    receipt = {"id": "r", "verifier": "v", "proposition": proof, "conclusion": "supported", "evidence_ids": ["e1"]}
    arguments = (
        "--input",
        shell.write("i.json", brief),
        "--hypothesis",
        "proof=ok",
        "--receipts",
        shell.write("r.json", [receipt]),
    )
    assert session(shell, "start", *STORE, *arguments)["verdict"] == "accept"
    assert sorted(changes(session(shell, "correct", *STORE, "--premise", "b=5"))) == [
        ("harness_check_0", "supported", "contradicted", "b changed"),
        ("harness_hypothesis_0", "supported", "assumed", "the evidence of its receipt changed"),
    ]
    assert session(shell, "inspect", *STORE, "--verify")["verdict"] == "reject"


def test_a_change_that_cannot_stand_writes_nothing(begun):
    before = events(begun)
    for arguments in (("add", "--check", "budget +"), ("correct", "--premise", "budgte=1"), ("add", "-e", "gone.csv")):
        session(begun, arguments[0], *STORE, *arguments[1:], code=1)
    session(begun, "add", *STORE, "--fact", "a=1", stdin="piped", code=1)
    session(begun, "start", *STORE, "Again?", code=1)
    session(begun, "start", "--store", "new.db", "--check", "1 +", code=1)
    assert (events(begun), sorted(path.name for path in begun.folder.iterdir())) == (
        before,
        ["c.json", "orders.csv", "s.db"],
    )


def test_a_closed_session_goes_on_only_as_a_fork(begun):
    session(begun, "correct", *STORE, "--premise", "budget=900")
    assert session(begun, "resume", *STORE)["status"] == "active"
    assert session(begun, "close", *STORE)["status"] == "finalized"
    assert session(begun, "add", *STORE, "--fact", "a=1", code=1)["failure"]["failure_class"] == "session_finalized"
    fork = session(begun, "fork", *STORE, "--new-id", "branch", "--checkpoint", "session-checkpoint-1")
    assert (fork["verdict"], fork["turns"], fork["root_thread_id"]) == ("accept", 1, fork["parent_thread_id"])
    assert session(begun, "add", "branch", "--fact", "a=1")["turns"] == 2
    assert session(begun, "inspect", "branch", "--verify")["thread_id"] == "branch"


def test_the_shelf(shell):
    for name in ("one", "two"):
        session(shell, "start", "A question?", "--id", name)
    assert [entry["thread_id"] for entry in session(shell, "purge", "--all", "--dry-run")["sessions"]] in (
        ["one", "two"],
        ["two", "one"],
    )
    assert shell.run("session", "delete", "one").returncode == 2
    session(shell, "export", "one", "--out", "one.db")
    session(shell, "delete", "one", "--yes")
    assert session(shell, "purge", "--older-than-days", "1", "--yes")["sessions"] == []
    assert [entry["thread_id"] for entry in session(shell, "list")["sessions"]] == ["two"]
    assert session(shell, "inspect", "--store", "one.db", "--verify")["thread_id"] == "one"
    session(shell, "delete", "../../one", "--yes", code=1)


def rehash(shell, number, old, new):
    """Edit an event as a forger would, mending the chain after it."""
    previous, script = "", ""
    for position, kind, unix_ms, body, _, _ in events(shell):
        assert position != number or old in body
        body = body.replace(old, new) if position == number else body
        digest = hashlib.sha256(f"{position}\n{kind}\n{unix_ms}\n{previous}\n{body}".encode()).hexdigest()
        values = f"body = '{body.replace(chr(39), chr(39) * 2)}', previous = '{previous}', hash = '{digest}'"
        script, previous = f"{script}UPDATE events SET {values} WHERE number = {position};", digest
    execute(shell, f"{script}UPDATE head SET hash = '{previous}'")


TAMPERING = {
    "edited": ("UPDATE events SET body = replace(body, '900', '9000') WHERE number = 4", 4),
    "removed": ("DELETE FROM events WHERE number = 5", 5),
    "cut short": ("DELETE FROM events WHERE number > 3", 4),
    "reordered": (
        "UPDATE events SET number = -number WHERE number IN (4, 5);"
        "UPDATE events SET number = 9 + number WHERE number < 0",
        4,
    ),
    "blob": ("UPDATE blobs SET data = CAST('id' AS BLOB)", 2),
    "head": ("UPDATE head SET summary = replace(summary, 'reject', 'accept')", 6),
    "forged premise": ((4, '"budget":"900"', '"budget":"9000"'), 6),
    "forged verdict": ((6, '"verdict":"reject"', '"verdict":"accept"'), 6),
    "forged invalidation": ((5, '"c1"', '"c2"'), 5),
}


@pytest.mark.parametrize("how", TAMPERING)
@pytest.mark.slow
def test_tampering_is_found_at_its_event(begun, how):
    session(begun, "correct", *STORE, "--premise", "budget=900")
    edit, number = TAMPERING[how]
    execute(begun, edit) if isinstance(edit, str) else rehash(begun, *edit)
    failure = session(begun, "inspect", *STORE, "--verify", code=1)["failure"]
    assert (failure["failure_class"], failure["message"].split(":")[0]) == ("session_invalid", f"event {number}")


def test_a_newer_format_is_refused_untouched(begun):
    execute(begun, "PRAGMA user_version = 3")
    before = (begun.folder / "s.db").read_bytes()
    assert session(begun, "add", *STORE, "--fact", "a=1", code=1)["failure"]["failure_class"] == "session_incompatible"
    assert (begun.folder / "s.db").read_bytes() == before
    assert session(begun, "inspect", "--store", "orders.csv", code=1)["failure"]["failure_class"] == "session_invalid"


def test_the_stored_sample_verifies_away_from_its_files(shell):
    shutil.copy(FIXTURES / "formats" / "session-v1" / "budget.sqlite", shell.folder / "s.db")
    result = session(shell, "inspect", *STORE, "--verify")
    assert (result["verdict"], result["turns"]) == ("reject", 2)


def test_a_state_that_another_engine_gave_passes_no_gate_until_the_next_turn(shell):
    # This engine takes 1 for 2.
    older = "import reason_contracts as c, reason.kernel.judge as j, sys; c.ENGINE_VERSION = '1'; " + (
        "j.decide_directly = lambda claim, _: not setattr(claim, 'state', 'supported'); "
        "from reason.cli.app import run; sys.exit(run(sys.argv[1:]))"
    )
    start = "session", "start", *STORE, "--fact", "n=1", "--check", "n == 2", "--fail-on", "unknown"
    subprocess.run([sys.executable, "-c", older, *start], cwd=shell.folder, env=shell.env, check=True)
    code, result = shell.json("session inspect", *STORE, "--verify")
    assert (code, result["verdict"], result["withheld"][0]["code"]) == (1, "reject", "engine_changed")
    assert session(shell, "add", *STORE, "--fact", "m=1")["reopened"] == ["harness_check_0"]
    assert session(shell, "inspect", *STORE, "--verify")["verification"]["valid"]


def test_nothing_private_is_kept(shell):
    shell.write(".env", "PORT=31337")
    session(shell, "start", *STORE, "-e", ".env", "--fact", "least=1", "--check", "env.port > least")
    assert session(shell, "inspect", *STORE, "--verify")["verification"]["not_derived"] == ["harness_check_0"]
    assert session(shell, "correct", *STORE, "--premise", "least=2")["verdict"] == "unknown"
    assert session(shell, "add", *STORE, "-e", ".env")["verdict"] == "accept"
    kept = (shell.folder / "s.db").read_bytes()
    assert b"31337" not in kept
    assert hashlib.sha256(b"PORT=31337").hexdigest().encode() not in kept


def test_a_capture_goes_stale_between_turns(shell):
    shell.run("capture", "-o", "run.json", "--", "true")
    assert session(shell, "start", *STORE, "-e", "run.json", "--check", "run.exit_code == 0")["verdict"] == "accept"
    assert session(shell, "add", *STORE, "--fact", "a=1")["verdict"] == "accept"
    shell.write("edit.py", "")
    assert session(shell, "add", *STORE, "--fact", "b=1")["verdict"] == "unknown"
    assert session(shell, "inspect", *STORE, "--verify")["turns"] == 3


PRICES = "--input-cost-per-million", "1000", "--output-cost-per-million", "0", "--pricing-source", "test"


def test_a_model_proposes_each_turn_and_reading_calls_nobody(shell, model):
    flags = *model.says(["stock + n"]), *PRICES, "--resolver-fact", "stock=10"
    result = session(shell, "start", "How many <b>in all</b>?", *STORE, "--fact", "n=1", *flags)
    assert (result["finalization"]["text"], result["recorded_resolution_attempts"]) == ("stock + n == 11", 1)
    result = session(shell, "correct", *STORE, "--premise", "n=2")
    assert (result["finalization"]["text"], [change[:3] for change in changes(result)]) == (
        "stock + n == 12",
        [("c1", "supported", None), ("c2", None, "supported")],
    )
    for command in (["inspect", "--verify"], ["resume"], ["fork", "--out", "f.db"]):
        session(shell, *command, *STORE)
    assert len(model.requests) == 4
    call = next(step for step in session(shell, "trace", *STORE)["steps"] if step["kind"] == "model_called")
    assert ("How many" in call["prompt"], call["reply"], call["tokens"]) == (True, '["stock + n"]', 110)
    assert "<b>" not in shell.run("session", "trace", *STORE, "--format", "html").stdout
    correct, start = session(shell, "metrics", *STORE)["groups"]
    assert (start["model"], start["tokens"], float(start["cost"]), correct["verdicts"]) == (
        "openai-compatible/scripted",
        220,
        0.2,
        {"accept": 1},
    )
    assert session(shell, "metrics", "--store", "f.db")["groups"] == []


def test_an_outage_leaves_the_change_saved_and_nothing_accepted(shell, model):
    session(shell, "start", "How many?", *STORE, "--fact", "n=1", *model.says(["n == 1"], "cut…"))
    session(shell, "correct", *STORE, "--premise", "n=2", code=1)
    result = session(shell, "inspect", *STORE, "--verify", "--fail-on", "unknown", code=4)
    assert (result["status"], result["turns"], result["claims"], "finalization" in result) == (
        "needs_reevaluation",
        1,
        [],
        False,
    )
    assert session(shell, "resume", *STORE)["verdict"] == "reject"
    assert session(shell, "inspect", *STORE, "--verify")["turns"] == 2


def test_a_second_writer_is_told_and_adds_nothing(shell, model):
    asked, release = threading.Event(), threading.Event()
    session(
        shell,
        "start",
        "How many?",
        *STORE,
        "--fact",
        "n=1",
        *model.says(["n"], {"withhold": []}, lambda _: (asked.set(), release.wait(60), ["n"])[2]),
    )
    first = threading.Thread(target=session, args=(shell, "add", *STORE, "--fact", "a=1"))
    first.start()
    assert asked.wait(60)
    assert (
        "another command is writing" in session(shell, "add", *STORE, "--fact", "loser=1", code=1)["failure"]["message"]
    )
    release.set()
    first.join()
    assert session(shell, "inspect", *STORE, "--verify")["turns"] == 2
    assert "loser" not in str(events(shell))


def test_a_session_cannot_choose_where_a_key_goes(shell, model):
    session(shell, "start", "How many?", *STORE, "--fact", "n=1", *model.says(["n"]))
    rehash(shell, 1, '"provider":"openai-compatible"', '"provider":"mistral"')
    failure = session(shell, "add", *STORE, "--fact", "a=1", env={"MISTRAL_API_KEY": "secret-key"}, code=1)["failure"]
    assert (failure["failure_class"], len(model.requests)) == ("session_incompatible", 2)


def test_notes_are_found_and_are_no_evidence(begun):
    session(begun, "note", *STORE, "The Budget is 5, says finance", "--rating", "4")
    assert [note["rating"] for note in session(begun, "note", *STORE, "--search", "finance budget")["notes"]] == [4]
    assert session(begun, "note", *STORE, "--search", "legal")["notes"] == []
    assert session(begun, "inspect", *STORE, "--verify")["verdict"] == "accept"


def test_a_file_that_changed_a_little_is_kept_as_a_patch(shell):
    table = "id,n\n" + "".join(f"{n},{n * 7_919 % 10_007}\n" for n in range(30_000))
    session(shell, "start", *STORE, "-e", shell.write("t.csv", table), "--check", "len(t) == 30001")
    before = (shell.folder / "s.db").stat().st_size
    for text in (table.replace("\n15,", "\n-15,"), table + "0,0\n"):
        result = session(shell, "add", *STORE, "-e", shell.write("t.csv", text))
    assert (result["verdict"], (shell.folder / "s.db").stat().st_size - before < len(table) / 10) == ("accept", True)
    session(shell, "fork", *STORE, "--out", "f.db")
    assert session(shell, "inspect", "--store", "f.db", "--verify")["verdict"] == "accept"
    execute(shell, "UPDATE patches SET data = x'00'")
    assert "was changed" in session(shell, "inspect", *STORE, "--verify", code=1)["failure"]["message"]


def test_the_stored_sample_with_a_patch_verifies(shell):
    shutil.copy(FIXTURES / "formats" / "session-v2" / "patched.sqlite", shell.folder / "s.db")
    assert session(shell, "inspect", *STORE, "--verify")["verdict"] == "accept"


def test_a_changed_original_withholds_an_accept_and_a_deleted_one_does_not(shell):
    table, gate = shell.write("t.csv", "n\n1\n"), ("--fail-on", "reject")
    assert shell.run("session", "start", "--id", "s", "-e", table, "--check", "len(t) < 3", *gate).returncode == 0
    shell.write(table, "n\n1\n2\n")
    code, result = shell.json("session inspect", "s", *gate)
    assert (code, result["claims"][0]["state"], result["withheld"][0]["code"]) == (4, "supported", "stale_evidence")
    assert shell.json("session add", "s", "--fact", "m=1", *gate)[0] == 4
    assert shell.json("session add", "s", "-e", table, *gate)[0] == 0
    (shell.folder / table).unlink()
    assert shell.json("session inspect", "s", *gate)[0] == 0
