"""Read TestNG's own XML."""

from collections.abc import Sequence

from reason.readers.ci.test_results import Results, declared, message_in, read_results
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_STATUSES = {"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return read_results(files, ("testng-results",), _add)


def _add(results: Results, root: Element) -> None:
    first = len(results.cases)
    for suite in root.descendants("suite"):
        for owner in suite.descendants("class"):
            _add_class(results, owner, suite.attributes.get("name", ""))
    # Its total also counts retries, and tests that are disabled or in no chosen group.
    total = declared(root, "passed", "failed", "skipped")
    results.compare(root, first, total=total, failed=declared(root, "failed"), skipped=declared(root, "skipped"))
    if declared(root, "ignored"):
        results.doubt(
            root, "counts ignored tests that it does not list", "skipped", "total", hint="enable or remove them"
        )


def _add_class(results: Results, owner: Element, suite: str) -> None:
    methods = owner.children_named("test-method")
    retried = {method.attributes.get("name") for method in methods if method.attributes.get("retried") == "true"}
    for method in (method for method in methods if method.attributes.get("retried") != "true"):
        name, status = method.attributes.get("name", ""), _STATUSES.get(method.attributes.get("status", ""), "error")
        # A set-up or tear-down is no test, but its failure is an error.
        is_set_up = method.attributes.get("is-config") == "true"
        if not is_set_up or status in ("failed", "error"):
            names, flaky = (name, owner.attributes.get("name", ""), suite), status == "passed" and name in retried
            results.add(method, names, "error" if is_set_up else status, message_in(method), flaky=flaky)
