"""Read JaCoCo XML. As in JaCoCo's own totals, a line is covered if any of its instructions ran."""

from collections.abc import Iterator, Sequence

from reason.readers.ci.coverage import Count, Report, parse_int, sum_counts, to_reading
from reason.readers.ci.report_paths import join_path, relative_path
from reason.readers.data import xml_tree
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_COUNTERS = {"LINE": "lines", "BRANCH": "branches"}


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return to_reading([_report(file) for file in files])


def _report(file: File) -> Report:
    root = xml_tree.parse(file)
    if root.tag != "report":
        raise file.refusal(f"this is no JaCoCo report: its root is <{root.tag}>, not <report>", code="wrong_format")
    report = Report(file, measures_branches=True)
    for path, element in _source_files(root, ""):
        source = report.source(relative_path(path, file.root), element.line)
        for line in element.children_named("line"):
            number = parse_int(file, line.attributes.get("nr"), line.line)
            ran, taken, missed = _counts(file, line, "ci", "cb", "mb")
            source.add("lines", number, Count(int(ran > 0), 1))
            if taken + missed:
                source.add("branches", number, Count(taken, taken + missed))
    for counter in root.children_named("counter"):
        if measure := _COUNTERS.get(counter.attributes.get("type", "")):
            covered, missed = _counts(file, counter, "covered", "missed")
            listed = sum_counts(
                count for source in report.sources.values() for count in source.points[measure].values()
            )
            report.check_summary(measure, Count(covered, covered + missed), listed)
    return report


def _counts(file: File, element: Element, *names: str) -> list[int]:
    counts = [parse_int(file, element.attributes.get(name, "0"), element.line) for name in names]
    if min(counts) < 0:
        raise file.refusal("a count is negative", element.line)
    return counts


def _source_files(parent: Element, folder: str) -> Iterator[tuple[str, Element]]:
    """Yield each source file's path and element. Paths include groups, since modules can repeat a file name."""
    for child in parent.children_named("group", "package", "sourcefile"):
        path = join_path(folder, child.attributes.get("name", ""))
        yield from [(path, child)] if child.tag == "sourcefile" else _source_files(child, path)
