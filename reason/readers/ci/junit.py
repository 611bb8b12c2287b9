"""Read JUnit XML. Totals are counted from the cases, and are undecided if a suite declares more failures."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Record, Value
from reason.readers.data import xml_tree
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading
from reason_contracts.claims import Witness

STATUSES = ("passed", "failed", "error", "skipped")
_COLUMNS = ("name", "classname", "suite", "status", "message")
_STATUS_BY_CHILD = {"error": "error", "failure": "failed", "skipped": "skipped"}
_STATUS_BY_ATTRIBUTE = {
    **dict.fromkeys(("error", "errored"), "error"),
    **dict.fromkeys(("fail", "failed", "failure"), "failed"),
    **dict.fromkeys(("skip", "skipped", "disabled", "notrun", "suppressed", "ignored", "pending"), "skipped"),
}
_RETRIES = ("flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun")
_MAX_WITNESSES = 5


class _Case(NamedTuple):
    name: str
    classname: str
    suite: str
    status: str
    message: str
    flaky: bool
    file: str
    line: int


class _Report:
    def __init__(self) -> None:
        self.cases: list[_Case] = []
        self.doubt: Undecided | None = None

    def add(self, file: File, element: Element, suite: str) -> int:
        """Add the cases at or below `element`, and return how many failures they show."""
        if element.tag == "testcase" and set(element.attributes) == {"time"} and not element.children:
            # pytest leaves this stub for the test that it was stopped in, and omits all that never started.
            message = f"{file.path}:{element.line} shows a run that was interrupted"
            self.doubt = Undecided("missing_evidence", message, "run the tests to their end", "work")
            return 0
        if element.tag == "testcase":
            self.cases.append(case := _case(file, element, suite))
            nested = sum(self.add(file, child, suite) for child in element.children_named("testcase", "testsuite"))
            return nested + max(len(element.children_named("failure", "error")), case.status in ("failed", "error"))
        suite = element.attributes.get("name", suite) if element.tag == "testsuite" else suite
        shown = sum(self.add(file, child, suite) for child in element.children)
        counts = (element.attributes.get(name, "").strip() for name in ("failures", "errors"))
        declared_failures = sum(int(count[:18]) for count in counts if count.isdecimal())
        if not self.doubt and (declared_failures > shown or (not shown and element.children_named("failure", "error"))):
            message = f"{file.path}:{element.line} admits to more failures than its cases show"
            self.doubt = Undecided("conflicting_evidence", message, "run the tests again; a suite may have crashed")
        return shown


def _case(file: File, element: Element, suite: str) -> _Case:
    attributes = element.attributes
    marks = [child for tag in _STATUS_BY_CHILD for child in element.children_named(tag)]
    declared = (_STATUS_BY_ATTRIBUTE.get(attributes.get(name, "").lower()) for name in ("status", "result"))
    statuses = {*(_STATUS_BY_CHILD[mark.tag] for mark in marks), *declared}
    status = next((worst for worst in _STATUS_BY_CHILD.values() if worst in statuses), "passed")
    message = (marks[0].attributes.get("message") or marks[0].text) if marks else ""
    flaky = status == "passed" and bool(element.children_named(*_RETRIES))
    name, classname = attributes.get("name", "").strip(), attributes.get("classname", "").strip()
    return _Case(name, classname, suite, status, message, flaky, file.path, element.line)


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    report = _Report()
    for file in files:
        root = xml_tree.parse(file)
        if root.tag not in ("testsuites", "testsuite", "testcase") and not any(root.descendants("testsuite")):
            raise file.refusal(f"this is no JUnit report: its root is <{root.tag}>, not <testsuites>")
        report.add(file, root, "")

    cases, doubt = report.cases, report.doubt
    counts = Counter(case.status for case in cases)
    if not doubt and counts["skipped"] == len(cases):
        message = f"no test ran in {files[0].path}" + (f": all {len(cases)} were skipped" if cases else "")
        doubt = Undecided("missing_evidence", message, "run the tests, and check that they are collected", "work")
    places = [case.file for case in cases], [case.line for case in cases]
    totals: dict[str, Value] = {
        "total": len(cases),
        # `passed == total` must be undecided too when `failed` is.
        "passed": doubt if doubt and counts["passed"] == len(cases) else counts["passed"],
        "failed": doubt or counts["failed"] + counts["error"],
        "errors": doubt or counts["error"],
        "skipped": counts["skipped"],
        "flaky": sum(case.flaky for case in cases),
        "cases": doubt or Table(_COLUMNS, cases, *places, choices={"status": STATUSES}),
    }
    record = Record(totals)
    record.subject = "tests suite"
    record.behind = {
        "failed": _witnesses([case for case in cases if case.status in ("failed", "error")]),
        "errors": _witnesses([case for case in cases if case.status == "error"]),
        "skipped": _witnesses([case for case in cases if case.status == "skipped"]),
        "flaky": _witnesses([case for case in cases if case.flaky]),
    }
    return Reading(record, (doubt.message,) if doubt else ())


def _witnesses(cases: list[_Case]) -> tuple[Witness, ...]:
    def summary(case: _Case) -> str:
        return ": ".join(filter(None, (case.name, *case.message.splitlines()[:1])))[:200]

    shown = [Witness(case.file, summary(case), case.line) for case in cases[:_MAX_WITNESSES]]
    if len(cases) > len(shown):
        shown.append(Witness(cases[-1].file, f"and {len(cases) - len(shown):,} more"))
    return tuple(shown)
