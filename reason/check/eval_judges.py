"""Read a labelled case for `eval-judges`: a request, and what each judge was recorded to say about it."""

from typing import Any

from reason_contracts.errors import InputError

_EXPECTED = {"positive": "finding", "negative": "no_finding", "ambiguous": "abstain"}


def as_opinion_cases(case: dict[str, Any], name: str, *, live: bool) -> list[dict[str, Any]]:
    """Return one case for each recorded judge, or a single one if a model is to be asked. None has an artifact."""
    try:
        common = {"id": case["id"], "request": case["request"], "expected_decision": _EXPECTED[case["label"]]}
        recorded = [
            common | {"id": f"{case['id']}/{each['judge']['judge_id']}", "recorded_decision": each["decision"]}
            for each in case.get("recorded_observations", ())
        ]
    except (KeyError, TypeError):
        raise InputError(
            f"{name}: give an id, a label of positive, negative or ambiguous, "
            "and in each recorded observation a judge.judge_id and a decision"
        ) from None
    return recorded if recorded and not live else [common]
