"""GitHub Actions: annotations for the log, and the job summary."""

from pathlib import Path

from reason.reports import markdown
from reason.reports.locations import locate
from reason.reports.report import Entry, Report, entries
from reason.reports.wording import clipped, log_safe

# GitHub shows ten errors a step, and drops a step's whole summary at 1 MiB.
MAX_ANNOTATIONS = 10
_MAX_SUMMARY = 1024 * 1024 - 1024
_MAX_MESSAGE = 4_000


def render(report: Report) -> str:
    found = [entry for entry in entries(report) if entry.state != "supported"]
    if len(found) > MAX_ANNOTATIONS:
        hidden = f"… and {len(found) - MAX_ANNOTATIONS + 1:,} more that are not supported; see the job summary"
        found[MAX_ANNOTATIONS - 1 :] = [Entry(found[MAX_ANNOTATIONS - 1].state, hidden, ())]
    return "".join(f"{line}\n" for line in [*map(_annotation, found), report.headline])


def append_summary(report: Report, path: Path) -> None:
    with path.open("ab") as file:
        room = _MAX_SUMMARY - path.stat().st_size
        # The blank lines end whatever an earlier command of the step left open.
        text = f"\n\n{markdown.render(report, min(room, markdown.MAX_BYTES))}".encode()
        if len(text) > room:
            raise OSError(0, "it is full")
        file.write(text)


def _annotation(entry: Entry) -> str:
    file, line = locate(entry.claim) or (None, None)
    properties = {"title": f"reason: {entry.state}", "file": file, "line": line}
    written = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    message = "\n".join([entry.title, *entry.details])[:_MAX_MESSAGE]
    return f"::error {written}::{_data(message)}"


def _data(text: str) -> str:
    return "%0A".join(log_safe(line).replace("%", "%25") for line in text.split("\n"))


def _property(text: str) -> str:
    return _data(clipped(text, 1000)).replace(":", "%3A").replace(",", "%2C")
