"""A web page, as its reader sees it."""

import re
from contextlib import suppress

from reason.readers.documents.extracts import Extract, to_reading
from reason.readers.documents.line_marks import marked
from reason.readers.documents.page import Page
from reason.readers.file import File, Reading
from reason.readers.isolation import extract_in_child

_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:-]*)((?:\s[^<>]*)?)/>")
_CHARSET = re.compile(rb"""(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w-]+)""")


def is_small(file: File) -> bool:
    """Parsing can take the square of the markup, so only a small file is safe without a child's limits."""
    return len(file.data) < 100_000 and file.data.count(b"<") < 2_000


def read(file: File) -> Reading:
    return to_reading(file, extract(file) if is_small(file) else extract_in_child(__name__, file))


def extract(file: File) -> Extract:
    markup = decoded(file)
    if file.path.lower().endswith(".xhtml") or markup.startswith("<?xml"):
        markup = from_xhtml(markup)
    page = Page(file, every_line_marked=True)
    page.add(marked(markup))
    return page.extract()


def decoded(file: File) -> str:
    """A page that was saved again as UTF-8 often keeps its old declaration, so UTF-8 comes first."""
    if not file.options.encoding and b"\0" not in file.data and (declared := _CHARSET.search(file.data[:2048])):
        name = declared[1].decode().lower()
        for encoding in ("utf-8-sig", "cp1252" if name in ("iso-8859-1", "latin1") else name):
            with suppress(LookupError, UnicodeError):
                return file.data.decode(encoding)
    return file.text().removeprefix("\ufeff") if file.data else ""


def from_xhtml(markup: str) -> str:
    """To an HTML parser, `<script/>` opens an element that swallows the rest."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
