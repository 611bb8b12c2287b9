"""The files that `-o` and `--record` name. Each replaces only an empty file, or one of its own kind."""

import re
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from reason.evidence.disk import StrPath, write_atomically
from reason_contracts.errors import InputError
from reason_contracts.results.library import REPORT_MARK

_OPENING_BYTES = 2**17


class Kind(NamedTuple):
    """`recognises` tells whether an open file is of this kind."""

    noun: str
    recognises: Callable[[BinaryIO], bool]


def _opens_with(pattern: str) -> Callable[[BinaryIO], bool]:
    return lambda file: bool(re.match(pattern.encode(), file.read(_OPENING_BYTES)))


ANSWER = Kind("saved answer", _opens_with(rf"# .*\n\nVerdict: \*\*\w+\*\*\. {REPORT_MARK}"))
# A report may have been edited since, so none is ever replaced.
REPORT = Kind("new report", _opens_with(r"(?!)"))
CAPTURE = Kind("capture", _opens_with(r'\{\s*"schema_version":\s*"reason-capture-v1"'))
RECORDING = Kind("recording", _opens_with(r'\{\s*"schema_version":\s*"reason-recording-v1"'))


class Destination:
    """Making one finds out that it can be written, so that no work is done in vain."""

    def __init__(self, path: StrPath, kind: Kind) -> None:
        self.path, self._kind = Path(path), kind
        self._refuse_loss()

    def write(self, data: bytes, *, mode: int | None = None) -> None:
        # The work may have taken long enough for something else to be put there.
        self._refuse_loss()
        write_atomically(self.path, data, mode=mode)

    def _refuse_loss(self) -> None:
        try:
            with suppress(FileNotFoundError):
                status = self.path.stat()
                if stat.S_ISCHR(status.st_mode) or stat.S_ISFIFO(status.st_mode):
                    return
                if not (stat.S_ISREG(status.st_mode) and self._is_replaceable(status.st_size)):
                    advice = "remove it, or choose another"
                    raise InputError(f"{self.path}: this is no {self._kind.noun}, and would be overwritten; {advice}")
            tempfile.TemporaryFile(dir=self.path.resolve().parent).close()
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "this is no valid path"
            raise InputError(f"{self.path}: it cannot be written: {cause}") from None

    def _is_replaceable(self, size: int) -> bool:
        with self.path.open("r+b") as file:
            return not size or self._kind.recognises(file)
