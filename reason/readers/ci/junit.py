"""Read JUnit XML."""

import re
from collections.abc import Sequence

from reason.readers.ci.test_results import FAILING, Results, declared, read_results
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_STATUS_BY_CHILD = {"error": "error", "failure": "failed", "skipped": "skipped"}
_STATUS_BY_ATTRIBUTE = {
    **dict.fromkeys(("error", "errored"), "error"),
    **dict.fromkeys(("fail", "failed", "failure"), "failed"),
    **dict.fromkeys(("skip", "skipped", "disabled", "notrun", "suppressed", "ignored", "pending"), "skipped"),
}
_RETRIES = ("flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun")


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return read_results(files, ("testsuites", "testcase", "testsuite"), _add)


def _add(results: Results, root: Element) -> None:
    shown = _add_below(results, root, "")
    # Node lists no case for a test that has subtests. Only its closing comments show that such a test failed.
    if not shown and re.search(rb"<!-- (?:fail|cancelled) [1-9]\d* -->", results.file.data[-400:]):
        results.doubt(root, "admits to more failures than its cases show")


def _add_below(results: Results, element: Element, suite: str) -> int:
    """Add the cases at or below `element`, and return how many failures they show."""
    if element.tag == "testcase" and set(element.attributes) == {"time"} and not element.children:
        # pytest leaves this stub for the test that it was stopped in, and omits all that never started.
        results.doubt(element, "shows a run that was interrupted", hint="run the tests to their end")
        return 0
    if element.tag == "testcase":
        failures = max(len(element.children_named("failure", "error")), _add_case(results, element, suite) in FAILING)
        nested = element.children_named("testcase", "testsuite")
        return failures + sum(_add_below(results, child, suite) for child in nested)
    suite, first = element.attributes.get("name", suite) if element.tag == "testsuite" else suite, len(results.cases)
    shown = sum(_add_below(results, child, suite) for child in element.children)
    if declared(element, "failures", "errors") > shown or (not shown and element.children_named("failure", "error")):
        results.doubt(element, "admits to more failures than its cases show")
    if element.tag in ("testsuite", "testsuites"):
        # pytest counts each subtest, and lists only the test that it is in.
        total = 0 if suite == "pytest" and len(results.cases) > first else declared(element, "tests")
        results.compare(element, first, total=total, skipped=declared(element, "skipped", "skips"))
    return shown


def _add_case(results: Results, element: Element, suite: str) -> str:
    attributes = element.attributes
    marks = [child for tag in _STATUS_BY_CHILD for child in element.children_named(tag)]
    own = (_STATUS_BY_ATTRIBUTE.get(attributes.get(name, "").lower()) for name in ("status", "result"))
    statuses = {*(_STATUS_BY_CHILD[mark.tag] for mark in marks), *own}
    status = next((worst for worst in _STATUS_BY_CHILD.values() if worst in statuses), "passed")
    message = (marks[0].attributes.get("message") or marks[0].text) if marks else ""
    if any(mark.tag == "skipped" and mark.attributes.get("type") == "todo" for mark in marks):
        # Node runs a test that is still to do, and lets it fail.
        status = "skipped"
    elif attributes.get("status") == "notrun" and "result" not in attributes and message and "SKIP_" not in message:
        # CTest could not start it, and fails the run.
        status = "error"
    flaky = status == "passed" and bool(element.children_named(*_RETRIES))
    results.add(
        element, (attributes.get("name", ""), attributes.get("classname", ""), suite), status, message, flaky=flaky
    )
    return status
