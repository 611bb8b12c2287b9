"""Read the XML of NUnit 2 and 3, which Pester and Unity also write."""

from collections.abc import Sequence

from reason.readers.ci.test_results import FAILING, Results, declared, message_in, read_results
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_STATUSES = {
    **dict.fromkeys(("passed", "success", "warning"), "passed"),
    **dict.fromkeys(("failed", "failure"), "failed"),
    **dict.fromkeys(("skipped", "ignored", "inconclusive", "explicit"), "skipped"),
}
_ERROR_LABELS = ("Error", "Invalid", "Cancelled")


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return read_results(files, ("test-run", "test-results", "test-suite"), _add)


def _add(results: Results, root: Element) -> None:
    _add_below(results, root, "")


def _add_below(results: Results, element: Element, suite: str) -> None:
    attributes, first = element.attributes, len(results.cases)
    if element.tag == "test-case":
        names = attributes.get("name", ""), attributes.get("classname", ""), suite
        results.add(element, names, _status(attributes), message_in(element))
        return
    suite = attributes.get("name", suite) if element.tag == "test-suite" else suite
    for child in element.children_named("test-suite", "test-case", "results"):
        _add_below(results, child, suite)
    # A suite also fails by itself, when it cannot be loaded or its tear-down throws.
    has_failed = ("result" in attributes or "success" in attributes) and _status(attributes) in FAILING
    failed = max(declared(element, "failed", "failures", "errors"), has_failed)
    results.compare(
        element, first, total=declared(element, "total"), failed=failed, skipped=declared(element, "skipped")
    )


def _status(attributes: dict[str, str]) -> str:
    if attributes.get("label") in _ERROR_LABELS or attributes.get("runstate") == "NotRunnable":
        return "error"
    if result := attributes.get("result"):
        return _STATUSES.get(result.lower().partition("(")[0].partition(":")[0], "error")
    if attributes.get("executed", "").lower() == "false":
        return "skipped"
    return "passed" if attributes.get("success", "").lower() == "true" else "failed"
