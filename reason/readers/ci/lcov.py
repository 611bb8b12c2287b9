"""Read LCOV trace files. Several records of one source file, one for each test, are merged."""

import re
from collections.abc import Sequence

from reason.readers.ci.coverage import Count, Report, parse_int, sum_counts, to_reading
from reason.readers.ci.report_paths import is_absolute, relative_path
from reason.readers.file import File, Reading

_SUMMARIES = {"lines": ("LH", "LF"), "branches": ("BRH", "BRF")}
_COUNTED = ("DA", "BRDA", "LH", "LF", "BRH", "BRF")

_Entry = tuple[int, str, str]


def read(file: File) -> Reading:
    return read_merged([file])


def read_merged(files: Sequence[File]) -> Reading:
    return to_reading([_report(file) for file in files])


def _report(file: File) -> Report:
    report = Report(file)
    record: list[_Entry] = []
    for number, line in enumerate(file.text().splitlines(), 1):
        key, _, rest = line.strip().partition(":")
        key = key.strip().upper()
        if key == "END_OF_RECORD" and record:
            _add_record(report, record)
            record = []
        elif key == "SF" and record:
            break
        elif key == "SF" or (key in _COUNTED and record):
            record.append((number, key, rest))
        elif key in _COUNTED:
            raise file.refusal(f"{key} stands outside a record; an SF line must come first", number)
    if record:
        raise file.refusal("this record has no end_of_record; the file may be cut short", record[0][0])
    return report


def _add_record(report: Report, record: list[_Entry]) -> None:
    file, (start, _, path) = report.file, record[0]
    source = report.source(relative_path(path, file.root), start, is_anchored=is_absolute(path.strip()))
    listed: dict[str, list[Count]] = {measure: [] for measure in _SUMMARIES}
    summary = {}
    for number, key, rest in record[1:]:
        first, *fields = map(str.strip, rest.split(","))
        value = parse_int(file, first, number)
        if key not in ("DA", "BRDA"):
            summary[key] = value
            continue
        if len(fields) < (1 if key == "DA" else 3):
            raise file.refusal(f"this {key} line has too few fields", number)
        # A branch that is marked as unreachable is left out of the totals.
        if key == "BRDA" and re.fullmatch(r"[ef]*U[ef]*\d+", fields[0]):
            continue
        measure, hits, branch = ("lines", fields[0], []) if key == "DA" else ("branches", fields[-1], fields[:-1])
        count = Count(int(hits != "-" and parse_int(file, hits, number) > 0), 1)
        source.add(measure, (value, *branch), count)
        listed[measure].append(count)
    for measure, (hit, found) in _SUMMARIES.items():
        if hit in summary and found in summary:
            report.check_summary(measure, Count(summary[hit], summary[found]), sum_counts(listed[measure]))
