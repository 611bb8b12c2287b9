"""The small rules that turn states into a verdict, each as a whole table. Mutation showed where they lacked one."""

from collections import Counter
from typing import get_args

import pytest

import reason
from reason.kernel import gate_rules
from reason.kernel.admission import admit
from reason.kernel.conjectures import Commitments, resolution_of, standings
from reason.kernel.decidability import decidability
from reason.kernel.verdict import Ruling, exit_code, rule, rule_on_cases, verdict_of_inquiry
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Inference
from reason_contracts.claims import Claim, Problem
from reason_contracts.config import Admission, SourcePolicy
from reason_contracts.errors import Exit
from reason_contracts.gate import Finding, FindingKind
from reason_contracts.inputs import AuthorityPolicy, Evidence, Metadata, Proposition, Relation, Requirement
from reason_contracts.resolution import Acquired, Acquisition
from reason_contracts.semantics import SemanticTarget
from reason_contracts.withholding import Withholding


def claims(*states, **fields):
    return [Claim("c", "words", state, **fields) for state in states]


def test_a_ruling_follows_from_the_states():
    assert rule([]) == Ruling("unknown") == ("unknown", 0)
    assert rule(claims("supported", required=True)) == ("accept", 0)
    assert rule([], has_one_survivor=True) == ("accept", 0)
    assert rule(claims("assumed"), has_one_survivor=True) == ("unknown", 0)
    assert rule(claims("supported", "assumed")) == ("unknown", 0)
    assert rule(claims("contradicted", "assumed", "unknown", required=True), owners_pending=3) == ("reject", 5)


@pytest.mark.parametrize(
    ("code", "if_contradicted", "blocking"),
    [
        ("stale_evidence", "reject", 1),
        ("engine_changed", "reject", 1),
        ("invalid_artifact", "reject", 1),
        ("turn_unfinished", "unknown", 0),
        ("inquiry_unsettled", "reject", 0),
        ("run_incomplete", "reject", 0),
    ],
)
def test_what_is_withheld_is_never_accepted(code, if_contradicted, blocking):
    withheld = [Withholding(code, "why")]
    assert rule(claims("supported"), withheld) == ("unknown", blocking)
    assert rule(claims("contradicted"), withheld) == (if_contradicted, blocking)


@pytest.mark.parametrize(
    ("code", "fix", "blocking"),
    [
        ("crowded_out", "check", 1),
        ("unqualified_evidence", "work", 1),
        ("unqualified_evidence", "evidence", 0),
        ("missing_evidence", "work", 0),
    ],
)
def test_what_a_proposer_could_hide_behind_fails_either_gate(code, fix, blocking):
    assert rule(claims("assumed", problems=(Problem(code, "why", "how", fix),))) == ("unknown", blocking)


def test_many_cases_are_accepted_only_if_each_is():
    expected = {"": "unknown", "accept": "accept", "accept unknown": "unknown", "accept unknown reject": "reject"}
    for verdicts, verdict in expected.items():
        assert rule_on_cases(Counter(verdicts.split())) == (verdict, 0)
    assert rule_on_cases(Counter(unknown=1), 2) == ("unknown", 2)


@pytest.mark.parametrize(
    ("ruling", "on_reject", "on_unknown"),
    [
        (Ruling("accept"), Exit.COMPLETED, Exit.COMPLETED),
        (Ruling("reject"), Exit.REJECT, Exit.REJECT),
        (Ruling("unknown"), Exit.COMPLETED, Exit.UNKNOWN),
        (Ruling("unknown", 1), Exit.UNKNOWN, Exit.UNKNOWN),
    ],
)
def test_exit_codes(ruling, on_reject, on_unknown):
    codes = [exit_code(ruling, fail_on) for fail_on in (None, "reject", "unknown")]
    assert codes == [Exit.COMPLETED, on_reject, on_unknown]


HELD, FELL = Commitments(["true"]), Commitments(["false"])


@pytest.mark.parametrize(
    ("conjectures", "resolution"),
    [
        ({"a": HELD, "z": FELL}, "one_survivor"),
        ({"a": HELD}, "underdetermined"),
        ({"z": FELL, "a": HELD._replace(premises=["z"])}, "no_survivor"),
        ({"a": HELD, "b": HELD, "z": FELL}, "underdetermined"),
        ({"a": HELD, "b": Commitments(["open"]), "z": FELL}, "underdetermined"),
        ({"a": Commitments(["open"]), "z": FELL}, "underdetermined"),
        ({"a": HELD._replace(idle=["true"]), "z": FELL}, "underdetermined"),
        ({"a": HELD._replace(awaits_criticism=True), "z": FELL}, "underdetermined"),
        (
            {"a": HELD, "b": HELD._replace(premises=["a"]), "c": HELD._replace(premises=["b"]), "z": FELL},
            "one_survivor",
        ),
        ({"a": HELD._replace(together=["b"]), "b": HELD, "z": FELL}, "one_survivor"),
        ({"a": HELD._replace(together=["b"]), "b": HELD, "c": HELD, "z": FELL}, "underdetermined"),
        ({"a": HELD._replace(together=["z"]), "b": HELD._replace(together=["z"]), "z": FELL}, "underdetermined"),
    ],
)
def test_an_inquiry_is_settled_only_by_one_tested_explanation(conjectures, resolution):
    standing = standings(conjectures, {"true": "supported", "false": "contradicted", "open": "assumed"})
    assert resolution_of(conjectures, standing) == resolution
    assert verdict_of_inquiry(resolution) == ("accept" if resolution == "one_survivor" else "unknown")


@pytest.mark.parametrize("kind", get_args(FindingKind))
def test_only_a_note_passes_the_gate(kind):
    finding = Finding("id", kind, "a.py", 1, "subject", "what was seen")
    outcome, advice = gate_rules.passes(finding), gate_rules.advice(finding)
    if kind == "note":
        assert (outcome, advice) == (True, "")
    elif kind in ("job_fails", "test_fails", "test_skipped", "test_removed", "new_warning"):
        assert outcome is False and advice
    else:
        assert outcome.problem() == Problem("needs_review", "what was seen", advice, "work") and advice


def test_admission_at_its_edges():
    policy = Admission({"press": 1}, {"s": SourcePolicy("press", 10)})

    def admitted(acquisition, policy=policy):
        return admit(Acquired("a", "s", "o", {}, acquisition), policy, None, {"press": 1}, 100)

    assert isinstance(admitted(just_now := Acquisition(100, 100, "press")), Metadata)
    assert admitted(just_now, None) == "untrusted_source"
    assert admitted(None) == "missing_observation_time"


ON, OTHER = Proposition("pump.on", "true"), Proposition("valve", "open")


def doubts(target, *facts):
    """Why no opinion on the target is worth having. Each fact is a value of `pump.on`, with its authority."""
    artifact = Artifact(
        schema_version="reasoning-artifact-v1",
        evidence=(
            Evidence("other", "s", "o", {"valve": "open"}),
            *(Evidence("e", "s", "o", {ON.key: value}, Metadata(provenance_class=rank)) for value, rank in facts),
        ),
        evidence_requirements=(Requirement(ON, minimum_authority_class="audit"),),
        authority_policy=AuthorityPolicy({"press": 1, "audit": 2}),
        claims=(Claim("on", "", "assumed", ON), Claim("other", "", "assumed", OTHER), Claim("bare", "", "assumed")),
        inferences=tuple(
            Inference(f"from {name}", (name,), conclusion_claim_id="other", method="deduction")
            for name in ("on", "other", "bare")
        ),
    )
    found = decidability(target, artifact)
    assert found.disposition == ("force_abstain" if found.reasons else "permit")
    return list(found.reasons)


NO_EVIDENCE = "no_evidence_for_explicit_requirement"


@pytest.mark.parametrize(
    ("target", "reasons"),
    [
        (SemanticTarget("proposition", ON), [NO_EVIDENCE]),
        (SemanticTarget("proposition", OTHER), []),
        (SemanticTarget("causal_relation", relation=Relation((ON,), OTHER)), [NO_EVIDENCE]),
        (SemanticTarget("causal_relation", relation=Relation((OTHER,), ON)), [NO_EVIDENCE]),
        (SemanticTarget("claim", claim_id="on"), [NO_EVIDENCE]),
        (SemanticTarget("claim", claim_id="absent"), ["missing_target_binding"]),
        (SemanticTarget("inference", inference_id="from on"), [NO_EVIDENCE]),
        (SemanticTarget("inference", inference_id="from other"), []),
        (SemanticTarget("inference", inference_id="from bare"), ["missing_proposition_binding"]),
        (SemanticTarget("inference", inference_id="absent"), ["missing_target_binding"]),
        (SemanticTarget("claim", ON, claim_id="absent"), ["missing_target_binding", NO_EVIDENCE]),
    ],
)
def test_an_opinion_needs_all_that_its_target_rests_on(target, reasons):
    assert doubts(target) == reasons


@pytest.mark.parametrize(
    ("facts", "reasons"),
    [
        ([(True, "press")], ["no_qualified_evidence_for_explicit_requirement"]),
        ([(True, "audit"), (False, "press")], []),
        ([(True, "audit"), ("true", "audit")], []),
        ([(True, "audit"), (False, "audit")], ["conflicting_qualified_evidence"]),
        ([("On", "audit"), ("on", "audit")], ["conflicting_qualified_evidence"]),
    ],
)
def test_an_opinion_needs_qualified_evidence_that_agrees(facts, reasons):
    assert doubts(SemanticTarget("proposition", ON), *facts) == reasons


def test_the_owners_check_that_cannot_be_decided_fails_either_gate():
    judgement = reason.check("n == 1", "absent == 1", evidence=reason.load(data={"n": 1}), candidate=["other == 1"])
    assert judgement.ruling == ("unknown", 1)


def test_only_the_owners_invalid_check_is_an_error():
    evidence = reason.load(data={"n": 1})
    with pytest.raises(reason.InputError, match="the check"):
        reason.check("n ==", evidence=evidence)
    assert reason.check(evidence=evidence, candidate=["n =="]).verdict == "unknown"


def test_a_withheld_claim_is_not_evaluated():
    claim = {"check": "n == 1", "withheld": {"code": "disputed", "message": "why", "hint": "how"}}
    judgement = reason.check(evidence=reason.load(data={"n": 1}), candidate=[claim])
    assert (judgement.verdict, judgement.artifact.verification_receipts) == ("unknown", ())


def test_a_true_proposition_supports_only_its_own_words():
    def state(statement, **more):
        claim = {"statement": statement, "proposition": {"key": "workers", "value": "8"}} | more
        return reason.check(evidence=reason.load(facts=[("workers", "8")]), candidate=[claim]).claims[0].state

    assert state("There are 8 workers.") == "supported"
    assert state("There are 9 workers.") == "assumed"
    assert state("There are 8 workers.", check="workers > 9") == "contradicted"
    assert state("Morale is high.", proposition={"key": "workers", "value": "9"}) == "contradicted"
    assert state("Morale is high.", proposition={"key": "absent", "value": "9"}) == "assumed"
    assert state("There are 9 workers.", check="workers == 8") == "assumed"


def test_only_the_owners_allowance_of_work_grows_with_private_evidence(tmp_path, monkeypatch):
    monkeypatch.setattr("reason.kernel.language.work.allowance", lambda evidence_bytes: 20 * evidence_bytes)
    (tmp_path / "secret.txt").write_text("word " * 100_000)
    files = {"secret": {"path": "secret.txt", "private": True}}
    evidence = reason.load(files=files, data={"ns": list(range(150))}, root=tmp_path)
    owners, proposers = (f"all(a + b + {n} > 0 for a in ns for b in ns)" for n in (1, 2))
    judged = reason.check(owners, evidence=evidence, candidate=[proposers]).claims
    assert {claim.required: claim.state for claim in judged} == {True: "supported", False: "assumed"}
