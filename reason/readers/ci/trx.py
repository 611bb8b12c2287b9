"""Read Visual Studio's TRX, as `dotnet test` writes it."""

from collections.abc import Sequence

from reason.readers.ci.test_results import Results, declared, message_in, read_results
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_STATUSES = {
    **dict.fromkeys(("Passed", "Warning", "Completed"), "passed"),
    "Failed": "failed",
    **dict.fromkeys(("NotExecuted", "Inconclusive", "Pending"), "skipped"),
}


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return read_results(files, ("TestRun",), _add)


def _add(results: Results, root: Element) -> None:
    first = len(results.cases)
    tests = (test for definitions in root.children_named("TestDefinitions") for test in definitions.children)
    methods = {
        test.attributes.get("id"): each.attributes for test in tests for each in test.children_named("TestMethod")
    }
    for result in (result for listing in root.children_named("Results") for result in listing.children):
        classname = methods.get(result.attributes.get("testId"), {}).get("className", "").partition(",")[0]
        _add_result(results, result, classname)
    if len(summaries := root.children_named("ResultSummary")) > 1:
        raise results.file.refusal("it has several summaries; give each run a file of its own", summaries[1].line)
    for summary in summaries:
        has_failed = _STATUSES.get(summary.attributes.get("outcome", "Completed"), "error") in ("failed", "error")
        results.compare(summary, first, failed=int(has_failed))
        if len(listed := summary.children_named("Counters")) > 1:
            raise results.file.refusal("its summary counts the tests twice", listed[1].line)
        for counters in listed:
            # A data-driven test is counted beside its rows.
            parents = sum(1 for _ in root.descendants("InnerResults"))
            failed = declared(counters, "failed", "error", "timeout", "aborted") - parents
            results.compare(counters, first, total=declared(counters, "total") - parents, failed=failed)


def _add_result(results: Results, result: Element, classname: str) -> None:
    """A data-driven test stands for its rows."""
    first, status = len(results.cases), _STATUSES.get(result.attributes.get("outcome", ""), "error")
    for row in (row for inner in result.children_named("InnerResults") for row in inner.children):
        _add_result(results, row, classname)
    if len(results.cases) == first:
        results.add(
            result, (result.attributes.get("testName", ""), classname, ""), status, message_in(result, "Message")
        )
    else:
        results.compare(result, first, failed=int(status in ("failed", "error")))
