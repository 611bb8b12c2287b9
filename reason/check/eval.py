"""Scoring a folder of cases against the verdicts that they expect."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from reason.check.eval_judges import as_opinion_cases
from reason.check.run import CheckRequest, run_check
from reason.evidence.case import OwnersSide
from reason.evidence.disk import StrPath, read_document
from reason.evidence.globs import Walk
from reason.evidence.load import load
from reason_contracts.claims import Verdict
from reason_contracts.errors import InputError, ProviderError
from reason_contracts.results.checks import Grade, ScoredCase, ScoredOpinion, Scores, SemanticScores
from reason_contracts.semantics import Decision, SemanticInput

Decide = Callable[[SemanticInput], Decision]
Kind = Literal["verdict", "resolution", "opinion"]

_NEEDS: dict[Kind, str] = {
    "verdict": '"input", "candidate" and "expected_verdict"',
    "resolution": '"resolver_steps"',
    "opinion": 'a "request" with an "expected_decision" or a "label"',
}
_WRONG: dict[Verdict, Grade] = {
    "accept": "false_accept",
    "reject": "false_reject",
    "unknown": "needless_unknown",
}


def score(folder: StrPath, decide: Decide | None = None, only: Kind | None = None) -> Scores:
    """Each JSON file with an `expected_verdict` is a case. Its paths are relative to its own folder.

    One with an `expected_decision` is a semantic-check case, which goes to `decide`, or else by what it recorded.
    With `only`, cases of the other kinds are skipped.
    """
    cases, skipped = [], []
    opinions: list[ScoredOpinion] = []
    walk = Walk(Path(folder))
    paths = sorted(walk.files(["**", "*.json"]))
    for path, cause in walk.unread.items():
        cases.append(ScoredCase(path.stem, path.relative_to(folder).as_posix(), "failed", message=f"it {cause}"))
    for path in sorted([*paths, *walk.hidden_files()]):
        name = path.relative_to(folder).as_posix()
        try:
            document = read_document(path)
            kind = _kind_of(document)
            if kind is None or only not in (None, kind):
                skipped.append(name)
            elif kind == "resolution":
                cases.append(_score_resolution(document, path, name))
            elif kind == "verdict":
                cases.append(_score_case(document, path, name))
            elif "expected_decision" in document:
                opinions.append(_score_opinion(document, path, name, decide))
            else:
                labelled = as_opinion_cases(document, name, live=decide is not None)
                opinions += (_score_opinion(each, path, name, decide, is_gated=False) for each in labelled)
        except InputError as error:
            cases.append(ScoredCase(path.stem, name, "failed", message=str(error)))
    if not cases and not opinions:
        raise InputError(f"{folder}: no JSON file in it has {_NEEDS[only or 'verdict']}")
    grades = Counter(case.grade for case in cases)
    return Scores(
        total=len(cases),
        correct=grades["correct"],
        false_accepts=grades["false_accept"],
        false_rejects=grades["false_reject"],
        needless_unknowns=grades["needless_unknown"],
        failed=grades["failed"],
        cases=tuple(cases),
        skipped=tuple(skipped),
        semantic=_tally(opinions) if opinions else None,
    )


def _kind_of(document: Any) -> Kind | None:
    fields = set(document) if isinstance(document, dict) else set()
    if "resolver_steps" in fields:
        return "resolution"
    if "expected_verdict" in fields:
        return "verdict"
    return "opinion" if "expected_decision" in fields or {"request", "label"} <= fields else None


def _tally(opinions: Sequence[ScoredOpinion]) -> SemanticScores:
    wrong = Counter(case.decision for case in opinions if case.decision is None or case.decision != case.expected)
    kinds = wrong["finding"], wrong["no_finding"], wrong["abstain"], wrong[None]
    return SemanticScores(len(opinions), len(opinions) - wrong.total(), *kinds, tuple(opinions))


def _score_opinion(
    case: dict[str, Any], path: Path, name: str, decide: Decide | None, *, is_gated: bool = True
) -> ScoredOpinion:
    from reason.ask import semantic_check

    scored = ScoredOpinion(str(case.get("id", path.stem)), name)
    try:
        scored.expected = _decision(case, "expected_decision")
        parts = {part: case[part] for part in ("request", "artifact") if part in case}
        given = semantic_check.read_input(parts if is_gated else parts | {"artifact": {"task": name}}, "the case")
        semantic_check.refuse_invalid(given)
        if not decide and "recorded_decision" not in case:
            raise InputError("it has no recorded_decision; add one, or give --provider to ask a model")
        decision = decide(given) if decide else _decision(case, "recorded_decision")
        scored.decision = semantic_check.gated(given, decision) if is_gated else decision
    except (InputError, ProviderError) as error:
        # An outage would only fail each of the other cases in turn.
        if error.failure_class not in ("input", "invalid_request", "protocol", "materialization_protocol"):
            raise
        scored.message = str(error)
    return scored


def _decision(case: dict[str, Any], field: str) -> Decision:
    decision: Decision = case[field]
    if decision not in get_args(Decision):
        raise InputError(f"{field}: write finding, no_finding or abstain")
    return decision


def _score_resolution(case: dict[str, Any], path: Path, name: str) -> ScoredCase:
    from reason.check.eval_resolution import replay_resolution

    done, expected = replay_resolution(case, path), case.get("expected_final_verdict")
    scored = ScoredCase(str(case.get("id", path.stem)), name, "correct", expected, done.final_verdict)
    found = {"expected_terminal_status": done.terminal_status, "expected_finalization_status": done.finalization.status}
    if expected not in get_args(Verdict):
        raise InputError(f"{name}: expected_final_verdict: write accept, reject or unknown")
    if done.final_verdict != expected:
        scored.grade = _WRONG[done.final_verdict]
    elif wrong := [field for field, status in found.items() if case.get(field, status) != status]:
        scored.grade, scored.message = "failed", f"{wrong[0]} is {case[wrong[0]]}, but it ended as {found[wrong[0]]}"
    return scored


def _score_case(case: dict[str, Any], path: Path, name: str) -> ScoredCase:
    expected, given = case["expected_verdict"], case.get("input")
    candidate = case.get("candidate", case.get("recorded_candidate", []))
    if expected not in get_args(Verdict):
        raise InputError(f"{name}: expected_verdict: write accept, reject or unknown")
    if (
        not isinstance(given, dict)
        or not isinstance(candidate, dict | list)
        or not isinstance(case.get("receipts", []), list)
    ):
        raise InputError(f'{name}: "input" must be an object, "candidate" an object or a list, and "receipts" a list')
    owner = OwnersSide(load(given, root=path.parent), (), case.get("receipts", ()))
    verdict = run_check(CheckRequest(owner, candidate))[0].verdict
    grade: Grade = "correct" if verdict == expected else _WRONG[verdict]
    return ScoredCase(str(case.get("id", path.stem)), name, grade, expected, verdict)


def outcomes(scores: Scores) -> Counter[str]:
    """The scores as a gate counts them: a wrong result as a `reject`, and a needless unknown as an `unknown`."""
    wrong, needless, right = scores.false_accepts + scores.false_rejects, scores.needless_unknowns, scores.correct
    if opinions := scores.semantic:
        wrong += opinions.false_findings + opinions.missed_findings
        needless, right = needless + opinions.needless_abstentions, right + opinions.correct
    return Counter(accept=right, reject=wrong, unknown=needless)
