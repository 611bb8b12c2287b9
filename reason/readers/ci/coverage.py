"""Code shared by the coverage readers. Totals are counted from the lines, and merging never overstates them."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Quantity, Record, Value
from reason.readers.ci.report_paths import is_absolute
from reason.readers.file import File, Reading
from reason_contracts.claims import Witness

MEASURES = ("lines", "branches")
_MAX_WITNESSES = 5


class Count(NamedTuple):
    covered: int
    total: int

    @property
    def missed(self) -> int:
        return self.total - self.covered


def sum_counts(counts: Iterable[Count]) -> Count:
    return Count(*map(sum, zip((0, 0), *counts, strict=True)))


def parse_int(file: File, text: str | None, line: int) -> int:
    try:
        return int(text or "")
    except ValueError:
        raise file.refusal(f'a count or a line number is "{(text or "")[:40]}", not a whole number', line) from None


class Source:
    """One source file's coverage. `origin` distinguishes different files that reports list under the same path."""

    def __init__(self, report: str, line: int, origin: str = "") -> None:
        self.report, self.line, self.origin = report, line, origin
        self.points: dict[str, dict[Hashable, Count]] = {measure: {} for measure in MEASURES}
        self.doubts: dict[str, Undecided] = {}

    def add(self, measure: str, point: Hashable, count: Count) -> None:
        # Two runs that each took one branch of two may have taken the same one.
        before = self.points[measure].get(point)
        self.points[measure][point] = Count(*map(max, before, count)) if before else count

    def merge(self, other: "Source", path: str) -> None:
        for measure in MEASURES:
            ours, theirs = ({point: n.total for point, n in s.points[measure].items()} for s in (self, other))
            if self.origin != other.origin or (ours and theirs and ours != theirs):
                message = f"{self.report} and {other.report} may not mean the same code by {path}"
                hint = "merge them with the coverage tool, or give each a name of its own"
                self.doubts = dict.fromkeys(MEASURES[MEASURES.index(measure) :], _conflict(message, hint)) | self.doubts
            for point, count in other.points[measure].items():
                self.add(measure, point, count)
        self.doubts = other.doubts | self.doubts

    def count(self, measure: str) -> Count | Undecided:
        return self.doubts.get(measure) or sum_counts(self.points[measure].values())


class Report:
    """The source files of one coverage report."""

    def __init__(self, file: File, *, measures_branches: bool = False) -> None:
        self.file, self.measures_branches = file, measures_branches
        self.sources: dict[str, Source] = {}
        self.omissions: dict[str, Undecided] = {}

    def source(self, path: str, line: int, origin: str = "") -> Source:
        if not path:
            raise self.file.refusal("a source file has no name", line)
        return self.sources.setdefault(path, Source(self.file.path, line, origin))

    def check_summary(self, measure: str, declared: Count, listed: Count) -> None:
        """Mark a measure as undecided if the report's summary has more uncovered code than its details."""
        if declared.total > listed.total and declared.missed > listed.missed:
            message = f"{self.file.path} admits to more uncovered {measure} than it lists"
            self.omissions[measure] = _conflict(message, "write the report again, with every line of every file")


def _conflict(message: str, hint: str) -> Undecided:
    return Undecided("conflicting_evidence", message, hint)


def _unmeasured(measure: str, where: str) -> Undecided:
    hint = "turn on branch coverage" if measure == "branches" else "check that the tests run the measured code"
    return Undecided("missing_evidence", f"no {measure} were measured in {where}", hint, "work")


def to_reading(reports: Sequence[Report]) -> Reading:
    """Merge reports into one record of totals, with a table of files."""
    sources = _merge_sources(reports)
    counts = {path: {measure: source.count(measure) for measure in MEASURES} for path, source in sources.items()}
    record, behind, notes = Record(), {}, []
    empty = next((report.file.path for report in reports if not report.sources), None)
    for measure in MEASURES:
        known = {path: count for path, own in counts.items() if isinstance(count := own[measure], Count)}
        doubts = (doubt for own in counts.values() if isinstance(doubt := own[measure], Undecided))
        total = next(doubts, None) or sum_counts(known.values())
        if empty or total == (0, 0):
            total = _unmeasured(measure, empty or reports[0].file.path)
        record.update(fields := _fields(measure, total, ""))
        if omission := next((r.omissions[measure] for r in reports if measure in r.omissions), None):
            record[measure] = omission
        if isinstance(record[measure], Undecided):
            notes.append(record[measure].message)
        behind.update(dict.fromkeys(fields, _least_covered(measure, known, sources)))

    rows = [
        [path, *(value for measure in MEASURES for value in _fields(measure, own[measure], path).values())]
        for path, own in counts.items()
    ]
    places = [source.report for source in sources.values()], [source.line for source in sources.values()]
    record["files"] = _unmeasured("lines", empty) if empty else Table(("path", *record), rows, *places)
    record.behind, record.subject, record.main_key = behind, "coverage", "lines"
    if outside := sum(map(is_absolute, sources)):
        notes.append(f"{outside:,} path(s) lie outside the root, and stay absolute")
    if len(sources) < sum(len(report.sources) for report in reports):
        notes.append("the reports overlap; where they only count a line's branches, the best count is taken")
    return Reading(record, tuple(notes))


def _merge_sources(reports: Sequence[Report]) -> dict[str, Source]:
    sources: dict[str, Source] = {}
    with_branches: set[str] = set()
    for report in reports:
        if report.measures_branches or any(source.points["branches"] for source in report.sources.values()):
            with_branches.update(report.sources)
        for path, source in report.sources.items():
            if sources.setdefault(path, source) is not source:
                sources[path].merge(source, path)
    for path in sources.keys() - with_branches:
        sources[path].doubts.setdefault("branches", _unmeasured("branches", sources[path].report))
    return dict(sorted(sources.items()))


def _fields(measure: str, count: Count | Undecided, path: str) -> dict[str, Value]:
    names = measure, f"{measure}_covered", f"{measure}_total"
    if isinstance(count, Undecided):
        return dict.fromkeys(names, count)
    if not count.total:
        message, hint = f"{path} has no {measure}", f"leave such files out with `if f.{measure}_total > 0`"
        return dict(zip(names, (Undecided("empty_value", message, hint, "check"), 0, 0), strict=True))
    return dict(zip(names, (Quantity(Fraction(100 * count.covered, count.total), "%"), *count), strict=True))


def _least_covered(measure: str, counts: dict[str, Count], sources: dict[str, Source]) -> tuple[Witness, ...]:
    """Return the least covered files, as witnesses for a total."""
    incomplete = sorted((n.covered / n.total, -n.missed, path, n) for path, n in counts.items() if n.missed)
    return tuple(
        Witness(sources[path].report, f"{path}: {n.covered:,} of {n.total:,} {measure} covered", sources[path].line)
        for _, _, path, n in incomplete[:_MAX_WITNESSES]
    )
