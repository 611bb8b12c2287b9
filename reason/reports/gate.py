"""A gate's result for a person or an agent: one line a finding, with what to do."""

from collections import Counter
from collections.abc import Iterable, Iterator

from reason.reports.wording import MARKS
from reason_contracts.results.gate import GateResult, RuledClaim, RuledFinding

_MOST_OF_A_KIND = 10
_MOST_NOT_CHECKED = 10


def lines(result: GateResult) -> Iterator[tuple[str, str]]:
    """Each with the standing that gives it its colour."""
    found = [*finding_lines(result.findings), *((claim.standing, claim_line(claim)) for claim in result.claims)]
    yield from sorted(found, key=lambda line: [*MARKS, "note"].index(line[0]))
    yield from (("note", f"· not checked: “{sentence}”") for sentence in result.not_checked[:_MOST_NOT_CHECKED])
    if (hidden := len(result.not_checked) - _MOST_NOT_CHECKED) > 0:
        yield "note", f"… and {hidden:,} more not checked"
    yield result.verdict, f"{result.verdict}: {result.summary}"


def finding_lines(findings: Iterable[RuledFinding]) -> Iterator[tuple[str, str]]:
    seen: Counter[str] = Counter()
    for each in findings:
        seen[each.kind] += 1
        if seen[each.kind] > _MOST_OF_A_KIND:
            continue
        head = f"{each.file}:{each.line}: {each.message}"
        if each.standing in MARKS:
            yield each.standing, f"{MARKS[each.standing]} {head} → {each.advice} [{each.id}]"
        else:
            yield "note", f"· {head}" + (f" [{each.id}, waived]" if each.standing == "waived" else "")
    for kind, count in seen.items():
        if count > _MOST_OF_A_KIND:
            yield "note", f"… and {count - _MOST_OF_A_KIND:,} more of the kind {kind}; --format json has them all"


def claim_line(claim: RuledClaim) -> str:
    words = claim.words if claim.required else f"“{claim.words}”"
    return f"{MARKS[claim.standing]} {words}" + (f": {claim.found}" if claim.found else "")
