"""SARIF 2.1.0: an error for all that is not supported. Passes are left out, as viewers show any result as an alert."""

import json
import re
from typing import Any
from urllib.parse import quote

from reason.reports.locations import locate
from reason.reports.report import Entry, Report, entries
from reason_contracts import __version__

# GitHub keeps 5,000 results of a run, and takes 10 MB.
MAX_RESULTS = 5_000
_MAX_MESSAGE = 1_500
_RULES = {
    "contradicted": "The evidence contradicts a check",
    "undecided": "A check could not be decided, or nothing was checked",
    "invalid": "The artifact does not follow from its evidence",
    "failed": "The command failed",
}


def render(report: Report) -> str:
    found = [entry for entry in entries(report) if entry.state != "supported"]
    notes = [report.headline, *report.notes]
    if len(found) > MAX_RESULTS:
        notes.append(f"{len(found) - MAX_RESULTS:,} more results are left out; --format json has them all")
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    invocation = {
        "executionSuccessful": report.state not in ("invalid", "failed"),
        "toolExecutionNotifications": [{"level": "note", "message": _message(note)} for note in notes],
    }
    run = {
        "tool": {"driver": {"name": "reason", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [_result(entry) for entry in found[:MAX_RESULTS]],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(entry: Entry) -> dict[str, Any]:
    # Code scanning wants a location for each result, so the root stands in for an unknown one.
    file, line = locate(entry.claim) or (".", None)
    where: dict[str, Any] = {"artifactLocation": {"uri": quote(re.sub("^/+", "/", file), errors="replace")}}
    if line:
        where["region"] = {"startLine": line}
    title = f"{entry.state}: {entry.title}" if entry.claim else entry.title
    return {
        "ruleId": entry.state,
        "level": "error",
        "message": _message("\n".join([title, *entry.details])),
        "locations": [{"physicalLocation": where}],
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    text = text if len(text) <= _MAX_MESSAGE else text[:_MAX_MESSAGE] + "…"
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
