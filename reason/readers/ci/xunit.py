"""Read xUnit.net's XML."""

from collections.abc import Sequence

from reason.readers.ci.test_results import Results, declared, message_in, read_results
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_STATUSES = {"Pass": "passed", "Fail": "failed", "Skip": "skipped", "NotRun": "skipped"}


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return read_results(files, ("assemblies", "assembly"), _add)


def _add(results: Results, root: Element) -> None:
    for assembly in [root] if root.tag == "assembly" else root.descendants("assembly"):
        first, suite = len(results.cases), assembly.attributes.get("name", "").replace("\\", "/").rpartition("/")[2]
        for test in assembly.descendants("test"):
            names = test.attributes.get("name", ""), test.attributes.get("type", ""), suite
            status = _STATUSES.get(test.attributes.get("result", ""), "error")
            results.add(test, names, status, message_in(test) or message_in(test, "reason"))
        # An error outside any test, as in a fixture's clean-up.
        for error in (error for errors in assembly.children_named("errors") for error in errors.children):
            results.add(error, (error.attributes.get("name", ""), "", suite), "error", message_in(error))
        failed, skipped = declared(assembly, "failed", "errors"), declared(assembly, "skipped", "not-run")
        results.compare(assembly, first, total=declared(assembly, "total"), failed=failed, skipped=skipped)
