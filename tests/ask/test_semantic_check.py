import json

import pytest

from tests.support import CORPORA, needs_corpora

LIMIT = {"key": "limit", "value": "100"}
CLAIM = {"id": "c1", "statement": "The limit is 100.", "state": "unknown", "proposition": LIMIT}
TARGET = {"type": "claim", "claim_id": "c1"}
FINDING = {"decision": "finding", "advisory_note": "It is 200."}
NEED = [{"proposition": LIMIT}]


def case(target=TARGET, **artifact):
    request = {"id": "r", "task": "Is it so?", "kind": "contradiction", "target": target, "context": ["It is 200."]}
    return {"request": request, "artifact": {"claims": [CLAIM]} | artifact}


def seen(value):
    return {"id": value, "source": "log", "observation": "Seen", "facts": {"limit": value}}


def run(shell, *arguments):
    done = shell.run(*arguments)
    return done.returncode, json.loads(done.stdout)["result"]


def check(shell, given, *arguments):
    return run(shell, "semantic-check", "--input", shell.write("in.json", given), *arguments)


def test_a_finding_has_the_kind_and_target_of_the_request(shell, model):
    code, result = check(shell, case(evidence=[seen("314")], evidence_requirements=NEED), *model.says(FINDING))
    finding = result["observation"]["observation"]["finding"]
    assert (code, finding) == (0, {"kind": "contradiction", "target": TARGET, "note": "It is 200."})
    assert result["configuration"]["max_tokens"] == 8_000
    assert "The limit is 100." in model.prompt()
    assert "314" not in model.prompt()


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (case({"type": "inference", "inference_id": "i"}), "missing_target_binding"),
        (case(claims=[CLAIM | {"proposition": None}]), "missing_proposition_binding"),
        (
            case(evidence=[seen("1")], evidence_requirements=[NEED[0] | {"as_of_unix_seconds": 1}]),
            "no_qualified_evidence_for_explicit_requirement",
        ),
        (case(evidence=[seen("1"), seen("2")], evidence_requirements=NEED), "conflicting_qualified_evidence"),
    ],
)
def test_what_cannot_be_decided_is_an_abstention(shell, model, given, reason):
    observed = check(shell, given, *model.says(FINDING))[1]["observation"]
    assert observed["decidability"] == {"disposition": "force_abstain", "reasons": [reason]}
    assert (observed["base_decision"], observed["observation"]["decision"]) == ("finding", "abstain")
    assert "finding" not in observed["observation"]


def test_rollback_has_no_gate_and_asks_again(shell, model):
    _, result = check(shell, case(evidence_requirements=NEED), "--profile", "v3", *model.says("Hm.", FINDING))
    assert result["observation"]["observation"]["decision"] == "finding"
    assert result["observation"]["fallback_reason"] == "invalid_primary_structured_output"


@pytest.mark.parametrize(
    ("given", "reply", "failure"),
    [
        (case(), FINDING | {"state": "supported"}, "materialization_protocol"),
        (case(), '{"decision": "fin…', "truncation_protocol"),
        (case(claims=[CLAIM, CLAIM]), FINDING, "invalid_request"),
    ],
)
def test_a_failure_is_no_decision(shell, model, given, reply, failure):
    code, result = check(shell, given, *model.says(reply))
    assert (code, result["operational_failure"]["failure_class"], "observation" in result) == (1, failure, False)


@needs_corpora
def test_the_public_example_runs(shell, model):
    example = CORPORA / "v1/examples/semantic-check.json"
    done = shell.run("semantic-check", "--input", example, "--format", "human", *model.says(FINDING))
    assert done.stdout == "finding (a model's opinion, not verified)\n  counterexample: It is 200.\n"


def test_eval_scores_opinions_apart_from_verdicts(shell, model):
    recorded = {"recorded_decision": "no_finding"}
    shell.write("cases/a.json", case() | recorded | {"expected_decision": "finding"})
    shell.write("cases/b.json", case(evidence_requirements=NEED) | recorded | {"expected_decision": "abstain"})
    code, result = run(shell, "eval", "cases", "--format", "json", "--fail-on", "unknown")
    assert (code, result["total"], result["semantic"]["correct"], result["semantic"]["missed_findings"]) == (3, 0, 1, 1)
    shell.write("cases/c.json", case() | {"expected_decision": "finding"})
    assert "3 of 3 semantic checks correct" in shell.run("eval", "cases", *model.says(FINDING)).stdout
    done = shell.run("eval", "cases")
    assert (done.returncode, "c.json: it has no recorded_decision" in done.stdout) == (1, True)
