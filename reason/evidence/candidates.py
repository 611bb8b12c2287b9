"""Reading a candidate, in whichever form it is given."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from reason.evidence.disk import STDIN, StrPath, is_path, read_bytes, read_document, shown
from reason.evidence.files import labels
from reason.evidence.load import Evidence
from reason.evidence.privacy import is_env_file
from reason.readers.file import File
from reason.readers.json_text import parse_text
from reason_contracts.candidate import Candidate, Diagnostic, read_candidate
from reason_contracts.errors import InputError

if TYPE_CHECKING:
    from reason_contracts.artifact import ReportRecord

# A list of checks or claims, a candidate document, the JSON or the path of either, or the path of a Markdown report.
Proposal = Candidate | StrPath | Sequence[Any] | Mapping[str, Any]


def read_proposal(given: Proposal, evidence: Evidence) -> tuple[Candidate, list[Diagnostic], "ReportRecord | None"]:
    """The candidate, notes on whatever was left out of it, and the record of the report that it came from."""
    if isinstance(given, Candidate):
        return given, [], None
    if isinstance(given, list | tuple) or not is_path(given):
        return *read_candidate(given), None
    if isinstance(given, str) and re.match(r'\s*(?:\[\s*["{\]]|\{\s*["}])', given):
        return *read_candidate(parse_text(given, "the candidate")), None
    if is_report(given):
        from reason.evidence.report_claims import claims_of

        file, record = read_report(given, evidence)
        candidate, not_checked = claims_of(file, evidence)
        return candidate, [], record and attrs.evolve(record, not_checked=not_checked)
    try:
        document = read_document(given)
    except InputError as error:
        if given == STDIN and "not valid JSON" in str(error):
            raise InputError(f"{error}; a Markdown report is given as a .md file", error.code) from None
        raise
    return *read_candidate(document, shown(given)), None


def is_markdown(path: StrPath) -> bool:
    return Path(path).suffix.lower() in (".md", ".markdown")


def is_report(path: StrPath) -> bool:
    return is_markdown(path) or Path(path).suffix.lower() in (".docx", ".ipynb")


def read_report(path: StrPath, evidence: Evidence) -> tuple[File, "ReportRecord | None"]:
    """A text whose sentences are claims, and the record by which `verify` finds it again."""
    from hashlib import sha256

    from reason_contracts.artifact import ReportRecord

    data = read_bytes(path)
    digest = sha256(data).hexdigest()
    if evidence.private_files.holds(path, digest) or is_env_file(path):
        raise InputError(f"{shown(path)}: it is private, and its sentences would be shown; give it only as evidence")
    if path == STDIN:
        return File(data, shown(path)), None
    root = next((files.root for files in evidence.loaded.values()), Path.cwd())
    # Locations are saved in artifacts, which must not tell of this machine's folders.
    (location,), (label,) = labels([Path(path)], Path(), Path()), labels([Path(path)], root, Path())
    return File(data, location), ReportRecord(label, digest)
