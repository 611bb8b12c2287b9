"""The verdict, and a gate's result. Nothing outside this module makes or lowers either."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from reason_contracts.claims import Claim, Problem, Verdict

if TYPE_CHECKING:
    from reason_contracts.withholding import Withholding
from reason_contracts.errors import Exit

FailOn = Literal["reject", "unknown"]

# What is withheld for one of these reasons fails even `--fail-on reject`, as an undecided check of the owner's does.
_FAILS_EITHER_GATE = ("crowded_out", "stale_evidence", "engine_changed", "invalid_artifact")


class Ruling(NamedTuple):
    """`required_open` counts what is undecided and fails either gate."""

    verdict: Verdict
    required_open: int = 0


def verdict_of(
    states: Collection[str], withheld: Collection["Withholding"] = (), *, has_one_survivor: bool = False
) -> Verdict:
    """A reason to withhold takes away an `accept`. It takes away a `reject` only if the states are out of date.

    An inquiry that `has_one_survivor` has checked something, even with no claim besides.
    """
    states = {*states, "supported"} if has_one_survivor else states
    if "contradicted" in states:
        return "unknown" if any(each.code == "turn_unfinished" for each in withheld) else "reject"
    # Checking nothing must not count as passing.
    return "accept" if set(states) == {"supported"} and not withheld else "unknown"


def rule(
    claims: Collection[Claim],
    withheld: Collection["Withholding"] = (),
    *,
    owners_pending: int = 0,
    has_one_survivor: bool = False,
) -> Ruling:
    """`owners_pending` counts the owner's checks that have no state yet, and so are not among the `claims`."""
    blocking = owners_pending + required_open(claims) + sum(each.code in _FAILS_EITHER_GATE for each in withheld)
    return Ruling(verdict_of({claim.state for claim in claims}, withheld, has_one_survivor=has_one_survivor), blocking)


def required_open(claims: Iterable[Claim]) -> int:
    undecided = (claim for claim in claims if claim.state in ("assumed", "unknown"))
    return sum(claim.required or any(map(_fails_either_gate, claim.problems)) for claim in undecided)


def _fails_either_gate(problem: Problem) -> bool:
    """Otherwise a proposer could hide a false claim by padding its candidate, or by making a capture stale."""
    return problem.code in _FAILS_EITHER_GATE or (problem.code, problem.fix) == ("unqualified_evidence", "work")


def rule_on_cases(verdicts: Counter[str], required_open: int = 0) -> Ruling:
    """For many cases at once, given how many had each verdict."""
    states = {"accept": "supported", "reject": "contradicted", "unknown": "unknown"}
    return Ruling(verdict_of({state for verdict, state in states.items() if verdicts[verdict]}), required_open)


def verdict_of_inquiry(resolution: str) -> Verdict:
    return "accept" if resolution == "one_survivor" else "unknown"


def exit_code(ruling: Ruling, fail_on: FailOn | None) -> Exit:
    if fail_on is None or ruling.verdict == "accept":
        return Exit.COMPLETED
    if ruling.verdict == "reject":
        return Exit.REJECT
    return Exit.UNKNOWN if fail_on == "unknown" or ruling.required_open else Exit.COMPLETED
