"""Extract the text and the tables that a browser would show for HTML."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from reason.readers.documents.extracts import SUBSCRIPTS, SUPERSCRIPTS, Extract, RawTable
from reason.readers.documents.line_marks import MARK, decode_mark
from reason.readers.documents.spans import MAX_CELLS, Cell, Row, expand_spans
from reason.readers.documents.styles import Style, is_hidden, styles_of
from reason.readers.file import File

MAX_DEPTH = 200
STRUCK = "[struck out]"
_INVISIBLE_TAGS = re.compile(
    "head|title|script|style|template|noscript|noembed|noframes|iframe|object|canvas|audio|video|datalist|rp|"
    "desc|defs|metadata|annotation|annotation-xml"
)
_BLOCK_TAGS = re.compile(
    "address|article|aside|blockquote|body|br|caption|center|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure|"
    "footer|form|h[1-6]|header|hgroup|hr|legend|li|main|menu|nav|ol|option|p|pre|section|summary|table|textarea|tr|ul"
)
_SPACED_TAGS = re.compile("img|input|button|select|svg|text|rt|mi|mn|mo|mtext")
# The separators between pieces of text. Where two meet, the later in this list wins.
_GAPS = ("", " ", "\t", "\n")


class Page:
    """Collects text and tables from one or more HTML documents.

    Set `every_line_marked` if each source line has a mark. A jump in the marks then means that some were lost inside a
    tag or a comment.
    """

    def __init__(self, file: File, *, every_line_marked: bool = False) -> None:
        self._file, self._every_line_marked = file, every_line_marked
        self._pieces: list[str] = []
        self._gap = ""
        self._line, self._lines_at_mark = 1, 0
        self._lines: list[int | None] = []
        self._tables: list[RawTable] = []
        self._cells_left = MAX_CELLS
        self._rows: list[Row] = []
        self._caption = ""
        self._styles: dict[int, Style] = {}
        self._notes: dict[str, None] = {}

    def add(self, markup: str, read_sheet: Callable[[str], str] = lambda _: "") -> None:
        tree = LexborHTMLParser(markup)
        try:
            self._styles = styles_of(tree, read_sheet)
        except (RecursionError, ValueError):
            # Ignoring the styles would let hidden text be quoted.
            raise self._file.refusal("its styles nest too deeply, or hold a huge number", code="too_large") from None
        if tree.root:
            self._add_element(tree.root, 0, False)

    def extract(self) -> Extract:
        tables = [table for table in self._tables if table.rows]
        return Extract("".join(self._pieces), self._lines, tables, notes=list(self._notes))

    def _separate(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_GAPS.index)

    def _write(self, text: str) -> None:
        if not self._pieces or self._gap == "\n":
            self._lines.append(self._line)
        self._pieces += [self._gap if self._pieces else "", text]
        self._gap = ""

    def _add_text(self, text: str, preformatted: bool) -> None:
        lines_before = len(self._lines)
        for position, part in enumerate(MARK.split(text.replace("\xad", ""))):
            if position % 2:
                self._advance_to_line(decode_mark(part), lines_before)
                continue
            for number, line in enumerate(part.split("\n") if preformatted else [re.sub(r"[ \t\r\n\f]+", " ", part)]):
                self._separate("\n" if number else " " if line[:1] == " " and not preformatted else "")
                if words := line if preformatted else line.strip(" "):
                    self._write(words.replace("\r", " "))
                self._separate(" " if line[-1:] == " " and not preformatted else "")

    def _advance_to_line(self, line: int, lines_before_node: int) -> None:
        if self._every_line_marked and line != self._line + 1:
            for index in range(self._lines_at_mark, len(self._lines)):
                self._lines[index] = line - 1 if index >= lines_before_node else None
        self._line, self._lines_at_mark = line, len(self._lines)

    def _skip(self, node: LexborNode) -> None:
        """Leave a node out of the text, but keep count of its lines."""
        if marks := MARK.findall(node.html or ""):
            self._line, self._lines_at_mark = decode_mark(marks[-1]), len(self._lines)

    def _add_element(self, node: LexborNode, depth: int, preformatted: bool) -> None:
        if depth > MAX_DEPTH:
            raise self._file.refusal(f"its elements nest over {MAX_DEPTH} deep", code="too_large")
        tag, style, attributes = node.tag or "", self._styles.get(node.mem_id, {}), node.attributes
        if _INVISIBLE_TAGS.fullmatch(tag):
            return self._skip(node)
        if is_hidden(style) or "hidden" in attributes or (tag == "dialog" and "open" not in attributes):
            self._notes["hidden elements are left out"] = None
            return self._skip(node)
        is_spaced = _SPACED_TAGS.fullmatch(tag) or style.get("display", "inline") not in ("inline", "contents")
        gap = "\t" if tag in ("td", "th") else "\n" if _BLOCK_TAGS.fullmatch(tag) else " " if is_spaced else ""
        self._separate(gap)
        start, outer, slot = len(self._pieces), (self._rows, self._caption), len(self._tables)
        if tag == "table":
            self._rows, self._caption = [], ""
        elif tag == "tr":
            self._rows.append(Row(self._line, node.parent.mem_id if node.parent else 0, []))

        has_zero_size = re.fullmatch(r"[0.]+[a-z%]*", style.get("font-size", ""))
        for child in node.iter(include_text=True):
            if child.tag == "-text" and not has_zero_size:
                self._add_text(child.text_content or "", preformatted or tag == "pre")
            elif (child.tag or "-").startswith("-"):
                self._skip(child)
            else:
                self._add_element(child, depth + 1, preformatted or tag == "pre")

        self._apply_style(tag, style, start)
        if tag in ("td", "th") and self._rows:
            self._rows[-1].cells.append(
                Cell(self._text_since(start), attributes.get("colspan"), attributes.get("rowspan"))
            )
        elif tag == "caption":
            self._caption = self._text_since(start)
        elif tag == "table":
            self._tables.insert(slot, table := expand_spans(self._file, self._rows, self._caption, self._cells_left))
            self._cells_left -= sum(map(len, table.rows))
            self._rows, self._caption = outer
        if _is_struck(tag, style):
            self._strike_cells(tag, node, slot)
        return self._separate(gap)

    def _text_since(self, start: int) -> str:
        return re.sub(r"[ \t\n]+", " ", "".join(self._pieces[start:])).strip()

    def _apply_style(self, tag: str, style: Style, start: int) -> None:
        """Strike out, raise or lower the text from piece `start` on. Gaps and words alternate; only words change."""
        words, height = slice(start + 1, None, 2), style.get("vertical-align")
        if len(self._pieces) == start:
            return
        if _is_struck(tag, style):
            self._notes[f"struck-out text reads as {STRUCK}"] = None
            self._pieces[words] = [STRUCK] * len(self._pieces[words])
        elif tag == "sup" or height == "super":
            self._pieces[words] = [_as_script(text, SUPERSCRIPTS, "^") for text in self._pieces[words]]
        elif tag == "sub" or height == "sub":
            self._pieces[words] = [_as_script(text, SUBSCRIPTS, "_") for text in self._pieces[words]]

    def _strike_cells(self, tag: str, node: LexborNode, slot: int) -> None:
        """Strike out the cells already collected from a struck-out row or row group, and drop struck-out tables."""
        del self._tables[slot:]
        for row in self._rows[-1:] if tag == "tr" else self._rows if tag in ("thead", "tbody", "tfoot") else ():
            if tag == "tr" or row.group == node.mem_id:
                row.cells[:] = [cell._replace(text=STRUCK) for cell in row.cells]


def _is_struck(tag: str, style: Style) -> bool:
    return tag in ("s", "del", "strike") or "line-through" in style.get("text-decoration", "")


def _as_script(text: str, digits: dict[int, int], sign: str) -> str:
    """Write text as a super- or subscript: with `digits` if it is a number, or else after `sign`."""
    if re.fullmatch(r"[0-9+−()-]+", text):
        return text.translate(digits)
    # Ordinals, footnote signs and whole phrases cannot be taken for part of a number.
    if re.fullmatch(r"st|nd|rd|th|\W+|\[.*\]|[^\W\d]{2}.* .*[^\d]", text):
        return text
    return f"{sign}{text}" if text.isalpha() else f"{sign}({text})"
