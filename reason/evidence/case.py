"""Judging checks and a candidate against loaded evidence."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reason.evidence.disk import STDIN, StrPath, read_bytes, read_document, shown
from reason.evidence.files import labels
from reason.evidence.load import Evidence
from reason.evidence.privacy import is_env_file
from reason.kernel.judge import Judgement
from reason.readers.data.json_data import parse_text
from reason.readers.file import File
from reason_contracts.candidate import Candidate, Diagnostic, read_candidate
from reason_contracts.codec import structure
from reason_contracts.errors import InputError
from reason_contracts.inputs import Receipt, RequiredCheck

if TYPE_CHECKING:
    from reason_contracts.artifact import ReportRecord

Proposal = StrPath | Sequence[Any] | Mapping[str, Any]
Receipts = StrPath | Sequence[Mapping[str, Any]]


class Case(NamedTuple):
    """All that a verdict follows from. Loops change a part of it, and judge again."""

    evidence: Evidence
    candidate: Candidate
    checks: Sequence[str | RequiredCheck] = ()
    receipts: Sequence[Receipt] = ()
    notes: Sequence[Diagnostic] = ()
    report: "ReportRecord | None" = None

    def judge(self) -> Judgement:
        return Judgement(*self)


def check(
    *checks: str,
    evidence: Evidence,
    candidate: Proposal = (),
    receipts: Receipts = (),
    outputs: Sequence[StrPath] = (),
    config: StrPath | None = None,
) -> Judgement:
    """Judge the owner's `checks`, and the claims of a proposer's `candidate`.

    The candidate is a list of checks or claims, a candidate document, the JSON or the path of either,
    or the path of a Markdown report with checks in comments. Neither it nor the `outputs`, which the caller is
    about to write, make a capture stale, unless git tracks them. `config` is a file whose resolvers may be asked.
    """
    case = prepare(checks, evidence, candidate, receipts, outputs)
    if config is None:
        return case.judge()
    from reason.resolution.loop import resolve
    from reason.settings.load import load_settings

    return resolve(case, load_settings(config, discover=False).config.resolution).judgement


def prepare(
    checks: Sequence[str], evidence: Evidence, candidate: Proposal, receipts: Receipts, outputs: Sequence[StrPath] = ()
) -> Case:
    refuse_misuse(checks, evidence)
    report = None
    if isinstance(candidate, str | os.PathLike) and is_report(candidate):
        from reason.readers import markdown_report

        file, report = read_report(candidate, evidence)
        proposed, notes = markdown_report.read(file), list[Diagnostic]()
    else:
        proposed, notes = as_candidate(candidate)
    if evidence.loaded:
        evidence = fresh(evidence, [*outputs, *[candidate] * isinstance(candidate, str | os.PathLike)])
    return Case(evidence, proposed, checks, as_receipts(receipts) if receipts else (), notes, report)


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


def is_report(path: StrPath) -> bool:
    return Path(path).suffix.lower() in (".md", ".markdown")


def fresh(evidence: Evidence, own_files: Sequence[Any] = ()) -> Evidence:
    """The evidence as it stands now, which for a capture depends on the working tree."""
    if not evidence.has_captures:
        return evidence
    from reason.evidence import freshness

    return freshness.as_of_now(evidence, freshness.named(own_files))


def refuse_misuse(checks: Sequence[object], evidence: object) -> None:
    if not isinstance(evidence, Evidence):
        raise InputError("evidence must be loaded first, as in reason.load(files=[...])")
    for given in checks:
        if not isinstance(given, str):
            raise InputError("each check is an argument of its own, as text; unpack a list with *")


def as_candidate(candidate: Proposal) -> tuple[Candidate, list[Diagnostic]]:
    if isinstance(candidate, list):
        return read_candidate(candidate)
    if isinstance(candidate, str) and re.match(r'\s*(?:\[\s*["{\]]|\{\s*["}])', candidate):
        return read_candidate(parse_text(candidate, "the candidate"))
    if isinstance(candidate, str | os.PathLike):
        if is_report(candidate):
            from reason.readers import markdown_report

            return markdown_report.read(File(read_bytes(candidate), shown(candidate))), []
        return read_candidate(read_document(candidate), shown(candidate))
    return read_candidate(candidate)


def as_receipts(receipts: Receipts) -> tuple[Receipt, ...]:
    if isinstance(receipts, str | os.PathLike):
        return structure(read_document(receipts), tuple[Receipt, ...], shown(receipts))
    return structure(receipts, tuple[Receipt, ...], "receipts") if receipts else ()
