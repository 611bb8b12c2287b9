"""Read the visible text and the tables of an HTML page."""

import re
from contextlib import suppress

from reason.readers.documents.extracts import Extract, to_reading
from reason.readers.documents.isolation import extract_in_child
from reason.readers.documents.line_marks import add_line_marks
from reason.readers.documents.page import Page
from reason.readers.file import File, Reading

_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:-]*)((?:\s[^<>]*)?)/>")
_CHARSET = re.compile(rb"""(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w-]+)""")


def is_small(file: File) -> bool:
    """Return whether the file is safe to parse without a child process. Parsing can take quadratic time."""
    return len(file.data) < 100_000 and file.data.count(b"<") < 2_000


def read(file: File) -> Reading:
    return to_reading(file, extract(file) if is_small(file) else extract_in_child(__name__, file))


def extract(file: File) -> Extract:
    markup = decode_markup(file)
    if file.path.lower().endswith(".xhtml") or markup.startswith("<?xml"):
        markup = from_xhtml(markup)
    page = Page(file, every_line_marked=True)
    page.add(add_line_marks(markup))
    return page.extract()


def decode_markup(file: File) -> str:
    """Decode a page. UTF-8 is tried before the declared charset, which is often out of date."""
    if not file.options.encoding and b"\0" not in file.data and (declared := _CHARSET.search(file.data[:2048])):
        name = declared[1].decode().lower()
        for encoding in ("utf-8-sig", "cp1252" if name in ("iso-8859-1", "latin1") else name):
            with suppress(LookupError, UnicodeError):
                return file.data.decode(encoding)
    return file.text().removeprefix("\ufeff") if file.data else ""


def from_xhtml(markup: str) -> str:
    """Expand self-closing tags. To an HTML parser, `<script/>` opens an element that never closes."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
