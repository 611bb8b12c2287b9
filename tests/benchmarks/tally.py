"""Running true claims beside their false twins, and counting what came of them."""

import csv
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import reason

CORPORA = Path(__file__).parents[3] / "shared" / "corpora"


class NotStrict(Exception):
    """A case does not hold under a strict reading; the argument says why."""


class Case(NamedTuple):
    """`twin` is the check made false, and is only there if the case holds under a strict reading."""

    rows: list
    check: str | None
    twin: str | None = None
    why_not: str | None = None


class Tally(NamedTuple):
    cases: int
    strict: int
    supported: int
    false_twins_supported: int
    decided: int
    reasons: Counter
    misses: list

    def __str__(self):
        reasons = "; ".join(f"{why} {count}" for why, count in self.reasons.most_common(5))
        return (
            f"{self.supported} of {self.strict} strict cases supported ({self.supported / self.strict:.1%}), "
            f"{self.false_twins_supported} false twins supported\n"
            f"  {self.decided} of all {self.cases} decided ({self.decided / self.cases:.1%}); the rest: {reasons}"
        )


def tally(cases):
    counts, reasons, misses = Counter(), Counter(), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.csv")
        for case in cases:
            counts["cases"] += 1
            if case.check is None:
                reasons[case.why_not] += 1
                continue
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(case.rows)
            checks = filter(None, (case.check, case.twin))
            claim, *twin = reason.check(evidence=reason.load(files=[path]), candidate=list(checks)).claims
            if claim.state in ("supported", "contradicted"):
                counts["decided"] += 1
            else:
                reasons[claim.problems[0].code] += 1
            if twin:
                counts.update(strict=1, supported=claim.state == "supported", false=twin[0].state == "supported")
                misses += [(case, claim)] * (claim.state != "supported")
    return Tally(*(counts[name] for name in ("cases", "strict", "supported", "false", "decided")), reasons, misses)
