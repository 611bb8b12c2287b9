import sys

import pytest

from tests.resolvers import mcp_server

STORE = """
import json, sys, time
name, answer = sys.argv[1:]
asked = json.load(sys.stdin)
print(json.dumps(asked), file=open(name + ".log", "a"))
if answer == "crash":
    sys.exit(1)
now = int(time.time())
about = {"observed_at_unix_seconds": now, "retrieved_at_unix_seconds": now, "claimed_authority_class": "system"}
found = {"id": name, "source": "store", "observation": "Counted", "facts": {"stock.desks": 12}}
given = {"evidence": [found | {"acquisition_metadata": about}]} if answer == "acquired_evidence" else {}
print(json.dumps({"schema_version": "reason-external-resolver-response-v1", "contribution": {"kind": answer} | given}))
"""
VERIFIER = """
import json
result = {"conclusion": "supported", "evidence_ids": ["depot"]}
print(json.dumps({"schema_version": "reason-trusted-verifier-response-v1", "result": result}))
"""
ADMISSION = {
    "authority_ranks": {"system": 1},
    "sources": {"store": {"authority_class": "system", "max_age_seconds": 60}},
}
PLAN = {"targets": [{"id": "desks", "question": "How many desks?", "expected_fact_key": "stock.desks"}]}
CLAIM, NOTHING = {"claims": ["stock.desks"]}, {"claims": []}


def capability(name, answer="acquired_evidence", **fields):
    program = {"program": sys.executable, "args": ["store.py", name, answer], "admission": ADMISSION}
    return {"kind": "external_command", "id": name, "read_only": True} | program | fields


def configure(shell, *capabilities, **blocks):
    shell.write("store.py", STORE)
    resolution = {"investigation": {"capabilities": capabilities}} | blocks
    return "--config", shell.write("c.json", {"schema_version": "reason-config-v1", "resolution": resolution})


def ask(shell, *arguments):
    return shell.json("ask", "How many desks are there?", *arguments)


def asked(shell):
    return sorted(path.stem for path in shell.folder.glob("*.log"))


def test_admitted_evidence_has_the_claims_written_again(shell, model):
    config = configure(shell, capability("depot"), capability("hr", supported_fact_keys=["staff"]))
    _, result = ask(shell, *config, *model.says(NOTHING, PLAN, CLAIM))
    telemetry, request = result["investigation"]["telemetry"], shell.read("depot.log")
    assert "12" in result["finalization"]["text"]
    assert (telemetry["stop_reason"], telemetry["harness_unique_selections"]) == ("resolved", 1)
    assert request["schema_version"] == "reason-investigation-external-resolver-request-v1"
    assert request["request"]["id"] == "investigation:desks:depot"
    assert asked(shell) == ["depot"]


def test_priority_and_then_the_last_capability_need_no_choice(shell, model):
    config = configure(shell, capability("depot"), capability("cache", "no_result", selection_priority=5))
    _, result = ask(shell, *config, *model.says(CLAIM, PLAN))
    telemetry = result["investigation"]["telemetry"]
    assert [step["action"]["capability_id"] for step in telemetry["actions"]] == ["cache", "depot"]
    assert telemetry["harness_precedence_selections"] == telemetry["harness_no_result_followup_selections"] == 1
    assert (result["verdict"], len(model.requests)) == ("accept", 2)


def test_the_model_breaks_a_tie_even_after_a_bad_plan(shell, model):
    choice = {"action": "acquire", "target_id": "stock.desks", "capability_id": "b"}
    config = configure(shell, capability("a"), capability("b"))
    _, result = ask(shell, *config, *model.says(CLAIM, {"targets": PLAN["targets"] * 2}, choice))
    assert result["investigation"]["plan_rejection"] == "invalid_target_identity"
    assert (result["verdict"], asked(shell)) == ("accept", ["b"])


def test_the_model_can_name_no_other_capability_and_no_argument(shell, model):
    choice = {"action": "acquire", "target_id": "desks", "capability_id": "a"}
    replies = model.says(CLAIM, PLAN, choice | {"capability_id": "other"}, choice | {"args": ["more"]})
    _, result = ask(shell, *configure(shell, capability("a"), capability("b")), *replies)
    telemetry = result["investigation"]["telemetry"]
    assert telemetry["rejected_actions"] == {"unknown_capability": 1, "invalid_shape": 1}
    assert (telemetry["stop_reason"], result["verdict"], asked(shell)) == ("no_progress", "unknown", [])


@pytest.mark.parametrize(
    ("claims", "answer", "failure"), [(NOTHING, "crash", "protocol"), (CLAIM, "human_review_required", "policy_denied")]
)
def test_a_needed_failure_is_no_answer(shell, model, claims, answer, failure):
    code, result = ask(shell, *configure(shell, capability("depot", answer)), *model.says(claims, PLAN))
    assert (code, result["failure"]["failure_class"]) == (1, failure)


def test_a_verifier_still_runs(shell, model):
    verifier = {"program": sys.executable, "args": ["-c", VERIFIER], "trusted": True, "verifier_id": "audit"}
    config = configure(shell, capability("depot", supported_fact_keys=["stock.desks"]), trusted_command=verifier)
    given = shell.write("in.json", {"hypotheses": [{"key": "stock.audited", "value": "yes"}]})
    _, result = ask(shell, "--input", given, *config, *model.says(CLAIM, PLAN, CLAIM))
    statuses = [attempt["status"] for attempt in result["resolution_rounds"][0]["attempts"]]
    assert (statuses, result["verdict"]) == (["applied_evidence", "applied_verification"], "accept")


def test_check_needs_no_model_and_goes_on_after_a_failure(shell):
    config = configure(shell, capability("a", "crash"), capability("b"), capability("c"))
    code, result = shell.json("check", "stock.desks == 12", *config)
    assert (code, result["outcome"]["verdict"], asked(shell)) == (0, "accept", ["a", "b"])


def test_a_tool_is_called_once_and_hears_no_word_of_the_model(shell, model):
    tool = {"kind": "mcp_readonly", "server_id": "s", "tool": "t", "allowed_tools": ["t"], "source": "store"}
    block = capability("depot", args=[mcp_server.__file__, "{}"], provenance_argument="asker") | tool
    plan = {"targets": [*PLAN["targets"], {"id": "lamps", "question": "How many lamps?"}]}
    _, result = ask(shell, *configure(shell, block), *model.says(CLAIM, plan, CLAIM))
    heard = (shell.folder / "heard.jsonl").read_text()
    assert (heard.count("tools/call"), "investigation:1:depot" in heard, "desks" in heard) == (1, True, False)
    assert result["investigation"]["telemetry"]["actions"][0]["admitted_evidence"] == 1
