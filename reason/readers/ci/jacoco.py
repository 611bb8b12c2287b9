"""JaCoCo XML. As in JaCoCo's own totals, a line is covered when any of its instructions ran."""

from collections.abc import Iterator, Sequence

from reason.readers import xml_tree
from reason.readers.ci.coverage import Count, Report, added, reading, whole
from reason.readers.ci.report_paths import joined, relative
from reason.readers.file import File, Reading
from reason.readers.xml_tree import Element

_COUNTERS = {"LINE": "lines", "BRANCH": "branches"}


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return reading([_report(file) for file in files])


def _report(file: File) -> Report:
    root = xml_tree.parse(file)
    if root.tag != "report":
        raise file.refusal(f"this is no JaCoCo report: its root is <{root.tag}>, not <report>", code="wrong_format")
    report = Report(file, measures_branches=True)
    for path, element in _source_files(root, ""):
        source = report.source(relative(path, file.root), element.line)
        for line in element.named("line"):
            number = whole(file, line.attributes.get("nr"), line.line)
            ran, taken, missed = _counts(file, line, "ci", "cb", "mb")
            source.add("lines", number, Count(int(ran > 0), 1))
            if taken + missed:
                source.add("branches", number, Count(taken, taken + missed))
    for counter in root.named("counter"):
        if measure := _COUNTERS.get(counter.attributes.get("type", "")):
            covered, missed = _counts(file, counter, "covered", "missed")
            listed = added(count for source in report.sources.values() for count in source.points[measure].values())
            report.compare(measure, Count(covered, covered + missed), listed)
    return report


def _counts(file: File, element: Element, *names: str) -> list[int]:
    counts = [whole(file, element.attributes.get(name, "0"), element.line) for name in names]
    if min(counts) < 0:
        raise file.refusal("a count is negative", element.line)
    return counts


def _source_files(parent: Element, folder: str) -> Iterator[tuple[str, Element]]:
    """Groups are part of a path, since two modules may each have a file of one name in one package."""
    for child in parent.named("group", "package", "sourcefile"):
        path = joined(folder, child.attributes.get("name", ""))
        yield from [(path, child)] if child.tag == "sourcefile" else _source_files(child, path)
