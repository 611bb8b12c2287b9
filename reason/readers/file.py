"""The input and the output of every reader."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from reason.kernel.language.values import Value
from reason_contracts.errors import InputError
from reason_contracts.inputs import ReaderOptions

MAX_FILE_BYTES = 256 * 2**20
# Of a table that the engine reads.
MAX_TABLE_BYTES = 8 * 2**30
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# A letter in UTF-8; or what no Western word has: four accented letters in a row, or a sign such as £ among letters.
_NOT_WESTERN = (
    rb"[\xc2-\xc5\xce-\xd1\xd7-\xd9][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}"
    rb"|[\xc0-\xff]{4}|[\xa3\xb3][\xe0-\xff]|[a-zA-Z][\x9f\xa5\xb9][a-z]"
)


class Streamed(Protocol):
    """A large file that stays on disk."""

    size: int

    @property
    def digest(self) -> str: ...

    def blocks(self, size: int) -> Iterator[bytes]: ...


def has_engine() -> bool:
    return find_spec("pyarrow") is not None


def too_large(path: str) -> str:
    cause = f"it is larger than {MAX_FILE_BYTES // 2**20} MiB"
    if has_engine() or not re.search(r"(?i)\.(?:[ct]sv|tab)\b", path):
        return f"{cause}; split it"
    from reason_contracts.extras import install_command

    return f"{cause}, which needs the tables extra; install it with: {install_command('tables')}"


class File(NamedTuple):
    """A file to read. `path` is its name in messages. Paths inside a report are made relative to `root`.

    Of one that is `streamed`, `data` is only the opening.
    """

    data: bytes
    path: str
    options: ReaderOptions = ReaderOptions()
    root: str = ""
    private: bool = False
    streamed: Streamed | None = None

    @property
    def size(self) -> int:
        return self.streamed.size if self.streamed else len(self.data)

    def digest(self) -> str:
        from hashlib import sha256

        return self.streamed.digest if self.streamed else sha256(self.data).hexdigest()

    def blocks(self, size: int) -> Iterator[bytes]:
        if self.streamed:
            return self.streamed.blocks(size)
        return (self.data[start : start + size] for start in range(0, len(self.data), size))

    def whole(self) -> "File":
        """The same, with all of its bytes in `data`."""
        if self.size > MAX_FILE_BYTES:
            raise self.refusal(too_large(self.path), code="too_large")
        return self._replace(data=b"".join(self.blocks(MAX_FILE_BYTES)), streamed=None) if self.streamed else self

    def refusal(self, cause: str, line: int | None = None, *, code: str = "malformed") -> InputError:
        """Return an error. `code` is malformed, wrong_format, too_large, too_slow, encrypted or no_text."""
        return InputError(f"{self.path}{f':{line}' if line else ''}: {cause}", code)

    def text(self) -> str:
        from charset_normalizer import from_bytes

        encodings = [self.options.encoding] if self.options.encoding else _ENCODINGS
        found = from_bytes(self.data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False)
        best = min(found, key=lambda match: match.encoding == "cp1252", default=None)
        if best is None or "\0" in (text := str(best)):
            raise self.refusal("this is not text in a known encoding; if it is text, set the reader option encoding")
        if best.encoding == "cp1252" and not self.options.encoding and re.search(_NOT_WESTERN, self.data):
            cause = "this is UTF-8 with stray bytes, or in another encoding than Windows-1252"
            raise self.refusal(f"{cause}; mend it, or set the reader option encoding")
        return text


class Reading(NamedTuple):
    """The value read from a file. `notes` say what was left out, and why.

    If the file is compressed, `size` is about what it would take as text.
    """

    value: Value
    notes: tuple[str, ...] = ()
    size: int = 0
