"""Read an EPUB's chapters, in reading order."""

import posixpath
import zlib
from functools import partial
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from reason.readers.archives import open_zip
from reason.readers.data import xml_tree
from reason.readers.documents.extracts import Extract, to_reading
from reason.readers.documents.html import decode_markup, from_xhtml
from reason.readers.documents.isolation import extract_in_child
from reason.readers.documents.page import Page
from reason.readers.file import File, Reading

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_PAGE_TYPES = ("application/xhtml+xml", "text/html", "image/svg+xml")


def read(file: File) -> Reading:
    return to_reading(file, extract_in_child(__name__, file))


def extract(file: File) -> Extract:
    book, page = _Book(file, open_zip(file)), Page(file)
    for name in book.chapters():
        page.add(from_xhtml(decode_markup(book.part(name))), partial(book.style_sheet, name))
    found = page.extract()
    if not found.text.strip():
        raise file.refusal("this EPUB has no text", code="no_text")
    # A book has no lines of its own, so text and rows are counted as they are read.
    tables = [table._replace(lines=list(range(1, len(table.rows) + 1))) for table in found.tables]
    return found._replace(source_lines=None, tables=tables)


def _resolve_link(name: str, link: str) -> str:
    """Return the archive path that `link` means, in the part called `name`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link.partition("#")[0])))


class _Book:
    def __init__(self, file: File, archive: ZipFile) -> None:
        self._file, self._archive, self._names = file, archive, set(archive.namelist())

    def part(self, name: str) -> File:
        if name not in self._names:
            raise self._file.refusal(f"this EPUB lacks its part {name}")
        try:
            return File(self._archive.read(name), f"{self._file.path}: {name}")
        except (BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise self._file.refusal(f"its part {name} is damaged") from None

    def style_sheet(self, chapter: str, link: str) -> str:
        name = _resolve_link(chapter, link)
        return self.part(name).data.decode("utf-8-sig", "replace") if name in self._names else ""

    def _attributes_of(self, name: str, tag: str) -> list[dict[str, str]]:
        return [element.attributes for element in xml_tree.parse(self.part(name)).descendants(tag)]

    def chapters(self) -> list[str]:
        """Return the chapters' archive paths, in reading order."""
        if _CONTAINER not in self._names or not (roots := self._attributes_of(_CONTAINER, "rootfile")):
            raise self._file.refusal("this archive is no EPUB; convert or rename it", code="wrong_format")
        package = roots[0].get("full-path", "")
        items = {item.get("id"): item for item in self._attributes_of(package, "item")}
        spine = [items.get(entry.get("idref"), {}) for entry in self._attributes_of(package, "itemref")]
        if not all(item.get("media-type") in _PAGE_TYPES for item in spine):
            raise self._file.refusal("its reading order names a part that is missing, or is no page")
        names = [_resolve_link(package, item.get("href", "")) for item in spine]
        # Many free books encrypt their fonts, which does no harm.
        encrypted = self._attributes_of(_ENCRYPTION, "CipherReference") if _ENCRYPTION in self._names else []
        if not {unquote(entry.get("URI", "")) for entry in encrypted}.isdisjoint(names):
            raise self._file.refusal("this EPUB is encrypted; use a copy without DRM", code="encrypted")
        return list(dict.fromkeys(names))
