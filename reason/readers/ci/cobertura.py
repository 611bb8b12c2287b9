"""Read Cobertura XML, as coverage.py, Istanbul, Coverlet, gcovr and others write it."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from reason.kernel.language.undecided import Undecided
from reason.readers.ci.coverage import MEASURES, Count, Report, parse_int, sum_counts, to_reading
from reason.readers.ci.report_paths import is_absolute, join_path, relative_path
from reason.readers.data import xml_tree
from reason.readers.data.xml_tree import Element
from reason.readers.file import File, Reading

_RATES = {"lines": "line-rate", "branches": "branch-rate"}
_CONDITIONS = re.compile(r"\(\s*(\d{1,9})\s*/\s*(\d{1,9})\s*\)")


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return to_reading([_report(file) for file in files])


def _report(file: File) -> Report:
    root = xml_tree.parse(file)
    if root.tag != "coverage" or root.children_named("project"):
        raise file.refusal("this is no Cobertura report; to read it as data, use the reader xml", code="wrong_format")
    report = Report(file)
    bases = sorted({source.text for source in root.descendants("source")} - {""})
    listed: dict[str, list[Count]] = {measure: [] for measure in MEASURES}
    packages = [
        (each.attributes.get("name", ""), list(each.descendants("class"))) for each in root.descendants("package")
    ]
    units = [(package, unit) for package, own in packages or [("", list(root.descendants("class")))] for unit in own]
    owners = Counter(name for name, _ in {(unit.attributes.get("filename", ""), package) for package, unit in units})
    for package, unit in units:
        name = unit.attributes.get("filename", "")
        path, origin = _path(name, bases, file.root)
        is_anchored = is_absolute(name) or any(map(is_absolute, bases))
        # Two packages may each have their own util.java.
        owner = package if owners[name] > 1 and not is_absolute(name) else ""
        path = path or f"(unnamed, {file.path}:{unit.line})"
        source = report.source(path, unit.line, origin, is_anchored=is_anchored, owner=owner)
        for line in _lines(unit):
            number, hits = (parse_int(file, line.attributes.get(name), line.line) for name in ("number", "hits"))
            source.add("lines", number, count := Count(int(hits > 0), 1))
            listed["lines"].append(count)
            found = _CONDITIONS.search(line.attributes.get("condition-coverage", ""))
            if found and (count := Count(int(found[1]), int(found[2]))).missed >= 0:
                # Classes that share a line, as a lambda and its owner do, each have their own branches.
                source.add("branches", (number, unit.attributes.get("name")), count)
                listed["branches"].append(count)
            elif found or line.attributes.get("branch", "").lower() == "true":
                message = f"{file.path}:{line.line} has a branch without a usable count"
                source.doubts.setdefault("branches", Undecided("missing_evidence", message, "write the report again"))
    for measure in MEASURES:
        declared = [root.attributes.get(f"{measure}-{name}", "").strip() for name in ("covered", "valid")]
        rate, counted = root.attributes.get(_RATES[measure], "").strip().replace(",", "."), sum_counts(listed[measure])
        if all(map(str.isdecimal, declared)):
            report.check_summary(measure, Count(*(parse_int(file, n, root.line) for n in declared)), counted)
        elif re.fullmatch(r"[01]?\.?\d{1,30}", rate):
            report.check_rate(measure, Decimal(rate), counted)
    return report


def _lines(unit: Element) -> list[Element]:
    """Return a class's lines. Its methods repeat them, so theirs are used only if the class lists none."""
    return [line for lines in unit.children_named("lines") for line in lines.children_named("line")] or list(
        unit.descendants("line")
    )


def _path(name: str, bases: list[str], root: str) -> tuple[str, str]:
    """Return a file's path and, unless that is known to start at the root, the report's source folders."""
    if name and len(bases) == 1 and not is_absolute(path := relative_path(join_path(bases[0], name), root)):
        return path, ""
    return relative_path(name, root), "" if is_absolute(name) else "\n".join(bases)
