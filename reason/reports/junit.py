"""JUnit XML: a test case a claim. Nothing is `skipped`, which CI servers count as a pass."""

from collections import Counter
from collections.abc import Iterator

from reason.reports.report import Entry, Report, entries
from reason.reports.wording import escaped

_ELEMENTS = {"supported": "system-out", "contradicted": "failure"}


def render(report: Report) -> str:
    cases = list(entries(report))
    counts = Counter(_ELEMENTS.get(case.state, "error") for case in cases)
    totals = f'name="reason" tests="{len(cases)}" failures="{counts["failure"]}" errors="{counts["error"]}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f"<testsuites {totals}>",
        f'  <testsuite {totals} skipped="0">',
        *_cases(cases),
        f"    <system-out>{'&#10;'.join(map(escaped, [report.headline, *report.notes]))}</system-out>",
        "  </testsuite>",
        "</testsuites>",
    ]
    return "\n".join(lines) + "\n"


def _cases(cases: list[Entry]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for case in cases:
        # Servers merge cases of one name, and a pass could then hide a failure.
        seen[case.title] += 1
        group = "verdict" if case.claim is None else "required" if case.claim.required else "proposed"
        if seen[case.title] > 1:
            group += f".{seen[case.title]}"
        element, attributes = _ELEMENTS.get(case.state, "error"), ""
        if case.state != "supported":
            message = ": ".join([case.state, *case.details[:1]])
            attributes = f' type="{case.state}" message="{escaped(message)}"'
        yield f'    <testcase classname="reason.{group}" name="{escaped(case.title)}">'
        yield f"      <{element}{attributes}>{'&#10;'.join(map(escaped, case.details))}</{element}>"
        yield "    </testcase>"
