"""The input and the output of every reader."""

import re
from typing import NamedTuple

from reason.kernel.language.values import Value
from reason_contracts.errors import InputError
from reason_contracts.inputs import ReaderOptions

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# A letter in UTF-8; or what no Western word has: four accented letters in a row, or a sign such as £ among letters.
_NOT_WESTERN = (
    rb"[\xc2-\xc5\xce-\xd1\xd7-\xd9][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}"
    rb"|[\xc0-\xff]{4}|[\xa3\xb3][\xe0-\xff]|[a-zA-Z][\x9f\xa5\xb9][a-z]"
)


class File(NamedTuple):
    """A file to read. `path` is its name in messages. Paths inside a report are made relative to `root`."""

    data: bytes
    path: str
    options: ReaderOptions = ReaderOptions()
    root: str = ""
    private: bool = False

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
    """The value read from a file. `notes` say what was left out, and why."""

    value: Value
    notes: tuple[str, ...] = ()
