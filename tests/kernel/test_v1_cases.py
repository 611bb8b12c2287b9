"""The public v1 cases give the results that they expect."""

import json

import pytest

import reason
from tests.support import CORPORA, needs_corpora

pytestmark = needs_corpora
V1 = CORPORA / "v1"
CAUSAL_REASONS = {
    "01": [],
    "02": ["explicit_refutation"],
    "03": ["association_only"],
    "04": ["direction_mismatch"],
    "05": ["conflicting_evidence"],
    "06": ["missing_proposition_binding"],
    "07": ["partial_support"],
    "08": ["missing_causal_evidence"],
}


def cases(folder):
    return pytest.mark.parametrize("path", sorted((V1 / "fixtures" / folder).glob("*.json")), ids=lambda p: p.stem)


def run(shell, brief, candidate):
    arguments = ("--input", shell.write("input.json", brief), "--candidate", shell.write("claims.json", candidate))
    assert shell.run("run", *arguments, "-o", "a.json").returncode == 0
    verified = reason.verify(shell.folder / "a.json")
    assert verified.valid, verified.diagnostics
    return verified.verdict, shell.read("a.json")


def assert_strengths(findings, case):
    expected = ["hard"] * case["expected_hard_findings"] + ["soft"] * case["expected_soft_findings"]
    assert sorted(finding["strength"] for finding in findings) == expected


@cases(".")
def test_claims(shell, path):
    case = json.loads(path.read_text())
    verdict, artifact = run(shell, case["input"], case["recorded_candidate"])
    kinds = {finding["kind"] for finding in artifact["adversarial_findings"]}
    assert verdict == case["expected_verdict"]
    assert bool(kinds) == case.get("expect_contradiction_finding", False)
    assert "counterexample" in kinds or not case.get("expect_counterexample_finding")
    assert {step["id"] for step in artifact["inferences"]}.isdisjoint(case.get("bad_inference_ids", ()))


@cases("assumptions")
def test_assumptions(shell, path):
    case = json.loads(path.read_text())
    findings = run(shell, case["input"], case["recorded_candidate"])[1]["assumption_findings"]
    assert_strengths(findings, case)
    assert [len(finding["inference_ids"]) for finding in findings] == case["expected_finding_inference_references"]


@cases("evidence-qualification")
def test_qualification(shell, path):
    case = json.loads(path.read_text())
    claims = [{"proposition": need["proposition"]} for need in case["input"]["evidence_requirements"]]
    verdict, artifact = run(shell, case["input"], claims)
    assert_strengths(artifact["evidence_qualification_findings"], case)
    assert [finding["reason"] for finding in artifact["evidence_qualification_findings"]] == case["expected_reasons"]
    assert verdict == ("accept" if case["expected_statuses"] == ["qualified"] else "unknown")


@cases("causal")
def test_causes(shell, path):
    case = json.loads(path.read_text())
    given = case["artifact"]
    brief = {"task": given["task"], "causal_evidence": case["evidence"]}
    findings = run(shell, brief, {"claims": given["claims"], "inferences": given["inferences"]})[1]["causal_findings"]
    assert_strengths(findings, case)
    assert [finding["reason"] for finding in findings] == CAUSAL_REASONS[path.name[:2]]


def test_examples(shell):
    flags = [
        part for name in ("input", "candidate", "receipts") for part in (f"--{name}", V1 / f"examples/{name}.json")
    ]
    code, result = shell.json("run", *flags, "-o", "a.json")
    artifact = result["outcome"]["artifact"]
    assert (code, result["outcome"]["verdict"]) == (0, "unknown")
    assert [claim["state"] for claim in artifact["claims"]] == ["supported", "unknown"]
    assert [receipt["id"] for receipt in artifact["verification_receipts"]] == ["structured_fact_equality:c1", "vr1"]
    assert shell.run("verify", "a.json").returncode == 0
    assert reason.verify(json.loads((V1 / "examples/semantic-check.json").read_text())["artifact"]).valid


def test_eval_scores_them(shell):
    code, scores = shell.json("eval", V1 / "fixtures", "--fail-on", "unknown")
    cases = [*(V1 / "fixtures").glob("*.json"), *(V1 / "fixtures" / "resolution").glob("*.json")]
    assert (code, scores["correct"]) == (0, len(cases))
