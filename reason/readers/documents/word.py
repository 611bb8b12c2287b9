"""The paragraphs and tables of a Word file, as they stand with its tracked changes accepted."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from reason.readers.archives import ZIP_ERRORS
from reason.readers.file import File
from reason.readers.package import Package, local

_PARSE_ERRORS = (*ZIP_ERRORS, ParseError, LookupError, RecursionError)
# Deleted or moved text, properties, and the second copy of a text box.
_UNSEEN = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt"})
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


class Run(NamedTuple):
    """`style` is "sup", "sub", "s" for struck out, or "comment" for the text of one that ends here."""

    text: str
    style: str = ""


class Paragraph(NamedTuple):
    """Paragraphs that hold anything are numbered from 1, and so is each row of a table. `level` is a heading's."""

    number: int
    runs: list[Run]
    level: int = 0


class Cell(NamedTuple):
    """One that `continues` is merged with the cell above it."""

    runs: list[Run]
    width: int = 1
    continues: bool = False


class TableRow(NamedTuple):
    number: int
    cells: list[Cell]


Block = Paragraph | list[TableRow]


def blocks_of(file: File) -> list[Block]:
    """The body, then the notes, headers and footers."""
    package = Package(file)
    try:
        main = package.linked("", "officeDocument")[0]
        reader = _Reader(package, main)
        notes = [part for kind in ("footnotes", "endnotes", "header", "footer") for part in package.linked(main, kind)]
        bodies = [
            deepcopy(each)
            for part in (main, *notes)
            for each in package.elements(part, "body", "footnote", "endnote", "hdr", "ftr")
        ]
        if not bodies:
            raise LookupError
        return [block for body in bodies for block in reader.blocks(body)]
    except _PARSE_ERRORS:
        raise file.refusal("this is no Word document, or a damaged one; save it as .docx") from None


def _attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.attrib.items() if local(key) == name), None)


def _setting(element: Element, path: str) -> str | None:
    """The value of a property, which is "true" if it is merely there."""
    found = element.find("/".join(f"{{*}}{tag}" for tag in path.split("/")))
    return None if found is None else _attribute(found, "val") or "true"


def _is_on(element: Element, path: str) -> bool:
    return _setting(element, path) not in (None, "0", "false", "off")


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through wrappers such as links and content controls."""
    for child in element:
        if (tag := local(child.tag)) in tags:
            yield child
        elif tag not in _UNSEEN:
            yield from _within(child, *tags)


class _Reader:
    def __init__(self, package: Package, main: str) -> None:
        self._count, self._levels, self._hidden, self._comments = 0, dict[str, int](), set[str](), dict[str, str]()
        for style in (each for part in package.linked(main, "styles") for each in package.elements(part, "style")):
            key, name = _attribute(style, "styleId") or "", (_setting(style, "name") or "").lower()
            if heading := re.fullmatch(r"heading ([1-9])|title", name):
                self._levels[key] = min(int(heading[1] or 0) + 1, 6)
            self._hidden.update([key] if _is_on(style, "rPr/vanish") else ())
        for comment in (
            each for part in package.linked(main, "comments") for each in package.elements(part, "comment")
        ):
            texts = ("".join(run.text for run in self._runs(each)) for each in _within(comment, "p"))
            self._comments[_attribute(comment, "id") or ""] = " ".join(texts)

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _within(parent, "p", "tbl"):
            if local(element.tag) == "tbl":
                yield [self._row(row) for row in _within(element, "tr") if _setting(row, "trPr/del") is None]
                continue
            style = _setting(element, "pPr/pStyle") or ""
            runs = [] if style in self._hidden else list(self._runs(element))
            has_page = any("PAGE" in (each.text or "") for each in element.iterfind(".//{*}instrText"))
            is_page_number = has_page and re.fullmatch(r"(?i)(?:\W|\d|page|of)*", "".join(r.text for r in runs))
            if any(run.text.strip() for run in runs) and not is_page_number:
                self._count += 1
                yield Paragraph(self._count, runs, self._levels.get(style, 0))
            for box in _within(element, "txbxContent"):
                yield from self.blocks(box)

    def _row(self, row: Element) -> TableRow:
        self._count += 1
        cells = [Cell([])] * min(int(_setting(row, "trPr/gridBefore") or 0), 64)
        for cell in _within(row, "tc"):
            runs = [run for each in _within(cell, "p") for run in (*self._runs(each), Run(" "))]
            width, merge = int(_setting(cell, "tcPr/gridSpan") or 1), _setting(cell, "tcPr/vMerge")
            cells.append(Cell(runs, min(max(width, 1), 64), merge not in (None, "restart")))
        return TableRow(self._count, cells)

    def _runs(self, paragraph: Element) -> Iterator[Run]:
        for run in _within(paragraph, "r"):
            is_hidden = _is_on(run, "rPr/vanish") or _setting(run, "rPr/rStyle") in self._hidden
            style = {"superscript": "sup", "subscript": "sub"}.get(_setting(run, "rPr/vertAlign") or "", "")
            style = "s" if _is_on(run, "rPr/strike") or _is_on(run, "rPr/dstrike") else style
            for part in run:
                if (tag := local(part.tag)) == "commentReference":
                    yield Run(self._comments.get(_attribute(part, "id") or "", ""), "comment")
                elif (tag == "t" or tag in _SIGNS) and not is_hidden:
                    yield Run(_SIGNS.get(tag) or part.text or "", style)
