"""Code shared by the coverage readers. Totals are counted from the lines, and merging never overstates them."""

from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from posixpath import dirname
from typing import NamedTuple

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Quantity, Record, Value
from reason.readers.ci.report_paths import is_absolute
from reason.readers.file import File, Reading
from reason_contracts.claims import Witness

MEASURES = ("lines", "branches")
_MAX_WITNESSES = 5
_LEAST_SHARED = 3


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
    """One source file's coverage. `origin` tells apart files that reports list under the same path.

    It `is_anchored` if its path is known to start at the root, and not in whichever folder the tool ran in.
    """

    def __init__(self, path: str, report: str, line: int, origin: str = "", *, is_anchored: bool = False) -> None:
        self.path, self.report, self.line, self.origin, self.is_anchored = path, report, line, origin, is_anchored
        self.points: dict[str, dict[Hashable, Count]] = {measure: {} for measure in MEASURES}
        self.doubts: dict[str, Undecided] = {}

    def add(self, measure: str, point: Hashable, count: Count) -> None:
        # Two runs that each took one branch of two may have taken the same one.
        before = self.points[measure].get(point)
        self.points[measure][point] = Count(*map(max, before, count)) if before else count

    def merge(self, other: "Source", *, is_same_code: bool) -> None:
        for measure in MEASURES:
            ours, theirs = ({point: n.total for point, n in s.points[measure].items()} for s in (self, other))
            if not is_same_code or (ours and theirs and ours != theirs):
                message = f"{self.report} and {other.report} may not mean the same code by {self.path}"
                hint = 'set the reader option overlap to "same" or "different", or merge them with the coverage tool'
                self.doubts = dict.fromkeys(MEASURES[MEASURES.index(measure) :], _conflict(message, hint)) | self.doubts
            for point, count in other.points[measure].items():
                self.add(measure, point, count)
        self.doubts = other.doubts | self.doubts

    def count(self, measure: str) -> Count | Undecided:
        return self.doubts.get(measure) or sum_counts(self.points[measure].values())


class CoverageReport(Record):
    """With the lines of each source file."""

    sources: Sequence[Source]


class Report:
    """The source files of one coverage report."""

    def __init__(self, file: File, *, measures_branches: bool = False) -> None:
        self.file, self.measures_branches = file, measures_branches
        self.sources: dict[str, Source] = {}
        self.omissions: dict[str, Undecided] = {}

    def source(self, path: str, line: int, origin: str = "", *, is_anchored: bool = False, owner: str = "") -> Source:
        """`owner` is the package or module that tells it from another file with this path in this report."""
        if not path:
            raise self.file.refusal("a source file has no name", line)
        source = Source(path, self.file.path, line, origin, is_anchored=is_anchored)
        return self.sources.setdefault(f"{path} in {owner}" if owner else path, source)

    def check_summary(self, measure: str, declared: Count, listed: Count) -> None:
        """Mark a measure as undecided if the report's summary has more uncovered code than its details."""
        if declared.total > listed.total and declared.missed > listed.missed:
            self._omits(measure)

    def check_rate(self, measure: str, declared: Decimal, listed: Count) -> None:
        """The same, for a summary that gives only the share that is covered. Its last digit may be cut off."""
        slack = Decimal(1).scaleb(min(int(declared.as_tuple().exponent), -2))
        if listed.total and (declared + slack) * listed.total < listed.covered:
            self._omits(measure)

    def _omits(self, measure: str) -> None:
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
    record, behind, notes = CoverageReport(), {}, []
    record.sources = list(sources.values())
    empty = next((report.file.path for report in reports if not report.sources), None)
    for measure in MEASURES:
        known = {path: count for path, own in counts.items() if isinstance(count := own[measure], Count)}
        doubts = (doubt for own in counts.values() if isinstance(doubt := own[measure], Undecided))
        total = next(doubts, None) or sum_counts(known.values())
        if empty or total == (0, 0):
            total = _unmeasured(measure, empty or reports[0].file.path)
        omission = next((r.omissions[measure] for r in reports if measure in r.omissions), None)
        record.update(fields := _fields(measure, omission or total, ""))
        if isinstance(record[measure], Undecided):
            notes.append(record[measure].message)
        behind.update(dict.fromkeys(fields, _least_covered(measure, known, sources)))

    rows = [
        [
            sources[path].path,
            *(value for measure in MEASURES for value in _fields(measure, own[measure], path).values()),
        ]
        for path, own in counts.items()
    ]
    places = [source.report for source in sources.values()], [source.line for source in sources.values()]
    unlisted = next((report.omissions["lines"] for report in reports if "lines" in report.omissions), None)
    record["files"] = _unmeasured("lines", empty) if empty else Table(("path", *record), rows, *places, doubt=unlisted)
    record.behind, record.subject, record.main_key = behind, "coverage", "lines"
    if outside := sum(is_absolute(source.path) for source in sources.values()):
        notes.append(f"{outside:,} path(s) lie outside the root, and stay absolute")
    if len(sources) < sum(len(report.sources) for report in reports):
        notes.append("the reports overlap; where they only count a line's branches, the best count is taken")
    return Reading(record, tuple(notes))


def _merge_sources(reports: Sequence[Report]) -> dict[str, Source]:
    sources: dict[str, Source] = {}
    with_branches: set[str] = set()
    overlap = reports[0].file.options.overlap
    for report in reports:
        own = {
            f"{key} in {report.file.path}" if overlap == "different" else key: each
            for key, each in report.sources.items()
        }
        if report.measures_branches or any(source.points["branches"] for source in own.values()):
            with_branches.update(own)
        # Runs of one project have most of their files in common. Packages share only a name such as src/index.js.
        shared = len(own.keys() & sources.keys())
        is_one_project = shared >= _LEAST_SHARED and 2 * shared > min(len(own), len(sources))
        for key, source in own.items():
            if (earlier := sources.setdefault(key, source)) is not source:
                is_beside = dirname(earlier.report) == dirname(source.report)
                is_placed = is_beside or is_one_project or (earlier.is_anchored and source.is_anchored)
                earlier.merge(source, is_same_code=overlap == "same" or (is_placed and earlier.origin == source.origin))
    for key in sources.keys() - with_branches:
        sources[key].doubts.setdefault("branches", _unmeasured("branches", sources[key].report))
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
