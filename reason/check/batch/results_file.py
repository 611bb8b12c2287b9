"""A batch's results file, and going on from what it holds."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, cast

from reason.check.batch.cases import Line, id_of, read_case
from reason.evidence.disk import write_atomically
from reason.evidence.files import expand
from reason.evidence.load import as_spec, read_input
from reason.evidence.locks import try_lock
from reason.readers.json_text import parse
from reason_contracts.codec import to_json
from reason_contracts.errors import InputError

_OPENING = b'{"id":'
_RESULT = re.compile(
    rb'\{"id":(?:-?\d+|"(?:[^"\\]|\\.)*+"),'
    rb'"(?:verdict":"(?:accept|reject|unknown)","claims":|failure":\{"failure_class":)'
)
_LONGEST_OPENING = 2**16


def open_results(
    path: str, cases: Path | None, lines: Iterator[Line], *, resume: bool
) -> tuple[BinaryIO, Counter[str]]:
    """The results file, locked and ready to append to. To `resume`, its cases are counted and taken off `lines`."""
    try:
        mode = "ab" if Path(path).exists() and not Path(path).is_file() else "a+b"
        file = cast(BinaryIO, Path(path).open(mode))  # noqa: SIM115 - the caller closes it
    except OSError as error:
        raise InputError(f"{path}: it cannot be written: {error.strerror}") from None
    counts = Counter[str]()
    try:
        if Path(path).is_file():
            _lock(file, path)
            file.seek(0)
            if not _is_results(opening := file.read(_LONGEST_OPENING), Path(path)):
                raise InputError(
                    f"{path}: it holds no results, and -o would overwrite it; remove it, or choose another"
                )
            goes_on, stamp = resume and bool(opening), stamp_of(Path(path))
            if goes_on and cases:
                _refuse_other_cases(Path(path), cases)
            began = stamp.stat().st_mtime_ns if goes_on and stamp.is_file() else None
            lines = _on_unchanged_files(lines, cases.parent, began) if cases and began else lines
            file.truncate(_take_done(file, path, lines, counts) if resume else 0)
            if cases:
                write_atomically(stamp, _stamp(cases, cases.stat().st_size))
            elif not goes_on:
                stamp.unlink(missing_ok=True)
    except BaseException:
        file.close()
        raise
    return file, counts


def _is_results(opening: bytes, path: Path) -> bool:
    """Whether a file holds results and not cases. One that was cut short in its first id is known by its stamp."""
    is_cut_short = b"\n" not in opening and stamp_of(path).exists() and _OPENING.startswith(opening[: len(_OPENING)])
    return _OPENING.startswith(opening) or is_cut_short or bool(_RESULT.match(opening))


def _lock(file: BinaryIO, path: str) -> None:
    if not try_lock(file.fileno()):
        raise InputError(f"{path}: another batch is writing to it; wait for that one")


def _take_done(file: BinaryIO, path: str, lines: Iterator[Line], counts: Counter[str]) -> int:
    """Returns where the last whole result ends. Only a line that a kill cut short may follow it."""
    file.seek(0)
    end = 0
    for position, written in enumerate(file, 1):
        if not written.endswith(b"\n") and _OPENING.startswith(written[: len(_OPENING)]):
            break
        result, case = parse(written, f"{path}:{position}"), None
        number, line = next(lines, (0, b""))
        with suppress(InputError):
            case = read_case(number, line)
        expected = parse(to_json(id_of(case, number)), path)
        match result:
            case {"id": given, "failure": _} if number and given == expected:
                counts["failed"] += 1
            case {"id": given, "verdict": str(verdict), "claims": list(claims)} if number and given == id_of(
                case, number
            ):
                counts[verdict] += 1
                counts["required_open"] += verdict == "unknown" and any(map(_is_required_and_open, claims))
            case _:
                raise InputError(f"{path}:{position}: this is not the result of the same case; run without --resume")
        end += len(written)
    return end


def _is_required_and_open(claim: Any) -> bool:
    match claim:
        case {"required": True, "state": "assumed" | "unknown"} | {"problems": [{"code": "crowded_out"}]}:
            return True
    return False


def stamp_of(results: Path) -> Path:
    """The file beside the results that says which cases they are of. Ids alone could be those of another batch."""
    return results.with_name(f".{os.fsdecode(os.fsencode(results.name)[:200])}.cases")


def _stamp(cases: Path, size: int) -> bytes:
    digest = hashlib.sha256()
    with cases.open("rb") as file:
        while chunk := file.read(min(size - file.tell(), 2**20)):
            digest.update(chunk)
    return f"v1 {size} {digest.hexdigest()}\n".encode()


def _refuse_other_cases(results: Path, cases: Path) -> None:
    """Cases may have been added."""
    if stamp_of(results).is_file():
        held = stamp_of(results).read_bytes()
        if not (size := re.match(rb"v1 (\d{1,18}) ", held)) or held != _stamp(cases, int(size[1])):
            raise InputError(f"{results}: it holds the results of other cases; run without --resume")


def _on_unchanged_files(lines: Iterator[Line], folder: Path, began: int) -> Iterator[Line]:
    """The lines, up to a case whose evidence has been written since the last run `began`."""

    @cache
    def written_since(pattern: str) -> Path | None:
        with suppress(InputError, OSError):
            return next((path for path in expand(pattern, folder).paths if path.stat().st_mtime_ns > began), None)
        return None

    for number, line in lines:
        files: Mapping[str, Any] = {}
        with suppress(InputError, AttributeError):
            files = read_input(read_case(number, line).get("input", {}), "").files if b"files" in line else {}
        for name, spec in files.items():
            if path := written_since(as_spec(spec, name).path):
                raise InputError(f"{path}: it has changed since line {number} was judged; run without --resume")
        yield number, line
