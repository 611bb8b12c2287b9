"""The output of `reason capture`: a command's exit code, what it printed, and the reports that it wrote."""

from base64 import b64decode
from hashlib import sha256

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Record, Value
from reason.readers import json_text, registry
from reason.readers.documents.text import without_colour
from reason.readers.file import File, Reading
from reason_contracts.capture import Capture, Stream, Taken
from reason_contracts.codec import structure
from reason_contracts.errors import InputError

FIELDS = ("command", "exit_code", "stdout", "stderr", "stdout_tail", "stderr_tail", "fingerprint")


class Run(Record):
    """A capture as checks see it, with what is needed to tell whether it is stale."""

    tree: dict[str, str]
    report_paths: set[str]
    report_digests: set[str]


def read(file: File) -> Reading:
    capture = structure(json_text.parse(file.data, file.path), Capture, file.path)
    run = Run(command=list(capture.command), exit_code=capture.exit_code)
    for name, stream in (("stdout", capture.stdout), ("stderr", capture.stderr)):
        run |= _printed(name, stream)
    notes: list[str] = []
    digests: set[str] = set()
    for name, taken in capture.reports.items():
        run[name], found, _ = _report(file, taken, digests)
        notes += (f"{name}: {note}" for note in found)
    run["fingerprint"] = capture.fingerprint
    run.tree, run.report_paths = capture.tree, {f.path for taken in capture.reports.values() for f in taken.files}
    run.report_digests = digests
    return Reading(run, tuple(notes))


def _printed(name: str, stream: Stream) -> dict[str, Value]:
    if not stream.omitted:
        return {name: without_colour(stream.head)}
    # What was left out could hold the very words that a check says are absent.
    cut = Undecided("missing_evidence", f"{name} was too long to keep whole", f"test {name}_tail, or take a report")
    return {name: cut, f"{name}_tail": without_colour(stream.tail)}


def _report(capture: File, taken: Taken, digests: set[str]) -> Reading:
    """The hash of each of its files is added to `digests`."""
    try:
        if taken.refused or not taken.files:
            raise InputError(taken.refused or "no report was taken")
        # The base's reports have the same paths as this tree's, and a witness must not seem to be from those.
        folder = f"{capture.path}/" if capture.options.base else ""
        contents = [b64decode(f.base64 or "") if f.text is None else f.text.encode() for f in taken.files]
        digests.update(sha256(data).hexdigest() for data in contents)
        files = [
            File(data, folder + f.path, capture.options, capture.root)
            for f, data in zip(taken.files, contents, strict=True)
        ]
        readers = [registry.reader_for(file) for file in files]
        if {"capture", "gate", "env"}.intersection(readers):
            raise InputError(f"{files[0].path} is no report")
        return registry.read(files, readers, merged=taken.merged)
    except (InputError, ValueError) as error:
        cause = str(error) if isinstance(error, InputError) else "the report was damaged in the capture"
        return Reading(
            Undecided("missing_evidence", cause, "make the command write it, and capture again", "work"), (cause,)
        )
