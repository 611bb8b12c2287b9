"""Reading again the files that an artifact names, and saying which are not as they were."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from reason.evidence.databases import PREFIX, query_for
from reason.evidence.disk import StrPath, read_bytes
from reason.evidence.files import Loaded, expand, path_from_label, read_recorded
from reason.evidence.privacy import NONE_PRIVATE, PrivateFiles, is_env_file
from reason.evidence.streaming import opened
from reason.readers.file import File
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Diagnostic
from reason_contracts.errors import InputError
from reason_contracts.inputs import FileRecord, ReaderOptions


def records_by_name(artifact: Artifact) -> dict[str, list[FileRecord]]:
    by_name: dict[str, list[FileRecord]] = {}
    for record in artifact.evidence:
        if record.file:
            by_name.setdefault(record.file.name, []).append(record.file)
    return by_name


def private_files_of(artifact: Artifact, root: Path) -> PrivateFiles:
    secret = [record.file for record in artifact.evidence if record.file and record.file.private]
    paths = (path_from_label(root, record.path) for record in secret)
    inside = (path for path in paths if Path(os.path.realpath(path)).is_relative_to(root.resolve()))
    return NONE_PRIVATE.adding(digests=(record.sha256 for record in secret)).adding_unread(inside)


class Reloader:
    """Files are looked for under `root`, if there is one, and among those that the verifier has `offered`."""

    def __init__(
        self, root: Path | None, offered: Mapping[str, Loaded], private: PrivateFiles, own_files: Sequence[StrPath]
    ) -> None:
        self._root, self._offered, self._private = root, offered, private
        self._own_files = {Path(path).resolve() for path in own_files}
        self._by_digest = {digest: file for files in offered.values() for digest, file in files.contents.items()}

    def reload(self, name: str, records: Sequence[FileRecord], changes: list[Diagnostic]) -> Loaded | None:
        if name in self._offered and [record.file for record in self._offered[name].records] == records:
            return self._offered[name]
        files = []
        for position, record in enumerate(records):
            try:
                files.append(file := self._file(record, position))
            except InputError as error:
                changes.append(Diagnostic("evidence_file_missing", str(error)))
                continue
            # Whether a guess at a private file's hash was right is not told.
            is_guess = file.private and not record.private
            if is_guess or record.sha256 not in (None, file.digest()):
                cause = "is private now" if is_guess else "has changed"
                changes.append(Diagnostic("evidence_file_changed", f"{record.path} {cause}"))
        if len(files) < len(records):
            return None
        first = records[0]
        if self._has_more_files(records):
            changes.append(Diagnostic("evidence_file_added", f"{first.pattern} holds more files than were read"))
        try:
            loaded = read_recorded(name, files, records)
        except InputError:
            # The reader's own message may quote the file, which an artifact must not be able to ask for.
            changes.append(Diagnostic("evidence_file_unreadable", f"{first.path} cannot be read as the artifact says"))
            return None
        return loaded._replace(paths=tuple(path_from_label(self._root or Path(), r.path) for r in records))

    def _has_more_files(self, records: Sequence[FileRecord]) -> bool:
        if not (self._root and records[0].pattern):
            return False
        pattern = os.path.relpath(path_from_label(self._root, records[0].pattern), self._root)
        try:
            found = expand(pattern, self._root, within=self._root.resolve())
        except InputError as error:
            return error.code != "no_match"
        read = {path_from_label(self._root, record.path).resolve() for record in records}
        is_less_whole = len(found.unread) > len(records[0].unread or ())
        return is_less_whole or not {path.resolve() for path in found.paths} <= read | self._own_files

    def _file(self, record: FileRecord, position: int) -> File:
        path = path_from_label(self._root or Path(), record.path)
        # A private file has no hash to be found by, so it is the one that is offered under its name.
        namesake = self._offered.get(record.name) if record.sha256 is None else None
        digest = namesake.digests[position] if namesake and position < len(namesake.digests) else record.sha256
        if (file := self._by_digest.get(digest or "")) is None and self._root and record.path.startswith(PREFIX):
            from reason.evidence.querying import rows_of

            if (query := query_for(record.path)).sql != (record.query or query.sql):
                raise InputError(f"{record.path} is now another query than the one that was run")
            file = File(rows_of(query), record.path)
        elif file is None:
            file = opened(_within(self._root, record.path), record.path, record.reader)
        private = bool(record.private) or is_env_file(path) or self._private.holds(path, digest)
        return File(
            file.data, record.path, record.options or ReaderOptions(), str(self._root or ""), private, file.streamed
        )

    def report_changes(self, artifact: Artifact, given: Sequence[bytes]) -> Iterator[Diagnostic]:
        """How the report that the claims came from differs from what was checked. It may be among those `given`."""
        if report := artifact.report:
            digests = [hashlib.sha256(data).hexdigest() for data in given or self._copies(report.path)]
            if report.sha256 not in digests:
                yield _report_flaw(report.path, is_there=bool(digests))
        elif artifact.engine is None:
            # Engine 1 kept no hash of a report, only its sentences and where they stood.
            places = ((claim.location or "").rpartition(":")[0] for claim in artifact.claims)
            for path in dict.fromkeys(place for place in places if place.lower().endswith((".md", ".markdown"))):
                copies = list(given or self._copies(path))
                if not any(_has_same_claims(artifact, File(data, path)) for data in copies):
                    yield _report_flaw(path, is_there=bool(copies))

    def _copies(self, label: str) -> Iterator[bytes]:
        """A report is named from the root or, if it lay outside that, from the current folder."""
        for folder in dict.fromkeys((self._root, Path.cwd())) if self._root else ():
            with suppress(InputError):
                if not (is_env_file(path := path_from_label(folder, label)) or self._private.holds(path)):
                    yield read_bytes(_within(folder, label), label)


def _report_flaw(path: str, *, is_there: bool) -> Diagnostic:
    if is_there:
        return Diagnostic("report_changed", f"{path} has been edited since its claims were checked; check it again")
    return Diagnostic("report_missing", f"{path}, which the claims came from, is not there; give it with --candidate")


def _has_same_claims(artifact: Artifact, report: File) -> bool:
    from reason.readers import markdown_report

    try:
        sentences = markdown_report.read(report, report.text())
    except InputError:
        return False
    said = {claim.proposed_statement or claim.statement for claim in artifact.claims if claim.location}
    checks = " ".join(claim.check or "" for claim in artifact.claims)
    written = {text for each in sentences for text in (each.words, each.claimed, *(c.check for c in each.comments))}
    claiming = [each for each in sentences if each.claimed and (each.comments or re.search(r"(?<!\w)\d", each.claimed))]
    has_checks = all(
        (comment.check or "") in checks for each in sentences for comment in each.comments if not comment.fault
    )
    return said <= written and has_checks and all({each.words, each.claimed} & said for each in claiming)


def _within(root: Path | None, label: str) -> Path:
    if root is None:
        raise InputError(f"{label} has changed, or is none of the evidence that is offered")
    real = Path(os.path.realpath(path_from_label(root, label)))
    if not real.is_relative_to(root.resolve()):
        raise InputError(f"{label} leads outside the root; pass --root, or give the file with -e")
    if not os.path.lexists(real):
        raise InputError(f"{label} is not under the root; pass --root, or give the file with -e")
    return real
