"""Read plain text, logs and source code."""

import re

from reason.kernel.language.documents import Document
from reason.readers.documents.logs import Entries, is_log
from reason.readers.file import File, Reading

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def read(file: File) -> Reading:
    text, colours = _COLOUR.subn("", file.text() if file.data else "")
    notes = ("terminal colour codes are left out",) if colours else ()
    document = Document(file.path, text.removeprefix("\ufeff"))
    if is_log(document["lines"]):
        document["entries"] = Entries(file.path, document["lines"])
    return Reading(document, notes)
