"""What all test reports share. Totals are counted from the cases, and are undecided where the report admits to more."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Record, Value
from reason.readers.data import xml_tree
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading
from reason_contracts.claims import Witness

STATUSES = ("passed", "failed", "error", "skipped")
FAILING = ("failed", "error")
_COLUMNS = ("name", "classname", "suite", "status", "message")
_MAX_WITNESSES = 5
_RUN_AGAIN = "run the tests again; a suite may have crashed"


class Case(NamedTuple):
    """`file` and `line` are the report's. `source` is the test's own file, and `detail` what it raised."""

    name: str
    classname: str
    suite: str
    status: str
    message: str
    flaky: bool
    file: str
    line: int
    source: str = ""
    detail: str = ""


class TestReport(Record):
    """With each case as it was `listed`, whatever doubt there is about the totals."""

    listed: Sequence[Case]


class Results:
    """The cases of one or more reports. `doubts` holds why a total is undecided, by its key."""

    file: File

    def __init__(self) -> None:
        self.cases: list[Case] = []
        self.doubts: dict[str, Undecided] = {}

    def add(
        self, element: Element, names: tuple[str, str, str], status: str, message: str, *, flaky: bool = False
    ) -> None:
        """`names` are those of the case, its class and its suite."""
        name, classname, suite = map(str.strip, names)
        raised = re.findall(r"(?m)^E +(\w.*)", message_in(element, "error")) if status == "error" else []
        about = element.attributes.get("file", ""), "".join(raised[-1:])
        self.cases.append(Case(name, classname, suite, status, message, flaky, self.file.path, element.line, *about))

    def doubt(self, element: Element, what: str, *keys: str, hint: str = _RUN_AGAIN) -> None:
        code = "conflicting_evidence" if hint is _RUN_AGAIN else "missing_evidence"
        doubt = Undecided(code, f"{self.file.path}:{element.line} {what}", hint, None if hint is _RUN_AGAIN else "work")
        self.doubts = dict.fromkeys(keys or ("failed",), doubt) | self.doubts

    def compare(self, element: Element, first: int, *, total: int = 0, failed: int = 0, skipped: int = 0) -> None:
        """Hold the counts that an element declares to its cases, which are those from the `first` on."""
        counts = Counter(case.status for case in self.cases[first:])
        if failed > counts["failed"] + counts["error"]:
            self.doubt(element, "admits to more failures than its cases show")
        if skipped > counts.total() - counts["passed"]:
            self.doubt(element, "counts more skipped tests than its cases show", "skipped", "passed")
        if total > counts.total():
            what = f"counts {total:,} tests, and lists {counts.total():,}"
            self.doubt(element, what, "total", "passed", "skipped", "failed")


def declared(element: Element, *names: str) -> int:
    """The sum of these attributes."""
    counts = (element.attributes.get(name, "").strip() for name in names)
    return sum(int(count[:18]) for count in counts if count.isdecimal())


def message_in(element: Element, tag: str = "message") -> str:
    return next((each.text for each in element.descendants(tag)), "")


def read_results(files: Sequence[File], roots: Sequence[str], add: Callable[[Results, Element], None]) -> Reading:
    """`add` takes in the cases below a root, whose tag must be one of `roots`."""
    results = Results()
    for results.file in files:
        root = xml_tree.parse(results.file)
        if root.tag not in roots and not any(root.descendants(roots[-1])):
            raise results.file.refusal(f"this is no such test report: its root is <{root.tag}>, not <{roots[0]}>")
        add(results, root)

    cases, doubts = results.cases, results.doubts
    counts = Counter(case.status for case in cases)
    if "failed" not in doubts and counts["skipped"] == len(cases):
        message = f"no test ran in {files[0].path}" + (f": all {len(cases)} were skipped" if cases else "")
        hint = "run the tests, and check that they are collected"
        doubts["failed"] = Undecided("missing_evidence", message, hint, "work")
    doubt, places = doubts.get("failed"), ([case.file for case in cases], [case.line for case in cases])
    totals: dict[str, Value] = {
        "total": len(cases),
        # `passed == total` must be undecided too when `failed` is.
        "passed": doubt if doubt and counts["passed"] == len(cases) else counts["passed"],
        "failed": counts["failed"] + counts["error"],
        "errors": doubt or counts["error"],
        "skipped": counts["skipped"],
        "flaky": sum(case.flaky for case in cases),
        "cases": doubt or Table(_COLUMNS, cases, *places, doubt=doubts.get("skipped"), choices={"status": STATUSES}),
    }
    record = TestReport(totals | doubts)
    record.subject, record.listed = "tests suite", cases
    record.behind = {
        "failed": _witnesses([case for case in cases if case.status in FAILING]),
        "errors": _witnesses([case for case in cases if case.status == "error"]),
        "skipped": _witnesses([case for case in cases if case.status == "skipped"]),
        "flaky": _witnesses([case for case in cases if case.flaky]),
    }
    return Reading(record, tuple(dict.fromkeys(doubt.message for doubt in doubts.values())))


def _witnesses(cases: list[Case]) -> tuple[Witness, ...]:
    def summary(case: Case) -> str:
        return ": ".join(filter(None, (case.name, *case.message.splitlines()[:1])))[:200]

    shown = [Witness(case.file, summary(case), case.line) for case in cases[:_MAX_WITNESSES]]
    if len(cases) > len(shown):
        shown.append(Witness(cases[-1].file, f"and {len(cases) - len(shown):,} more"))
    return tuple(shown)
