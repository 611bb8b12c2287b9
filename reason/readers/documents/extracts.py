"""The text and tables extracted from a document, as plain data that a child process can return."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import attrs

from reason.kernel.language.documents import Document
from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.readers.file import File, Reading
from reason.readers.tables.grid import Grid
from reason.readers.tables.layout import Declared, to_table

SUPERSCRIPTS = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
SUBSCRIPTS = str.maketrans("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎")


class RawTable(NamedTuple):
    rows: list[list[str]]
    lines: list[int]
    caption: str
    page: int | None = None


class Extract(NamedTuple):
    """A document's content. `source_lines` gives the file's line for each line of `text`, where it is known."""

    text: str
    source_lines: Sequence[int | None] | None = None
    tables: Sequence[RawTable] = ()
    page_starts: Sequence[int] = ()
    unread_pages: Sequence[int] = ()
    notes: Sequence[str] = ()
    seams: Sequence[int] = ()
    # The text as it reads across each page, with its page starts and its seams.
    across: tuple[str, Sequence[int], Sequence[int]] | None = None


def to_reading(file: File, extract: Extract) -> Reading:
    """Build the kernel's document from an extract."""
    tables, notes = [], list(extract.notes)
    for index, (rows, lines, caption, page) in enumerate(extract.tables):
        # header_line names one line of the file, so it concerns only the table that has that line.
        applies = not file.options.header_line or file.options.header_line in lines
        own = file if applies else _without_header_line(file)
        table, table_notes, _ = to_table(own, Grid(rows), lines, declared=Declared(f"page {page}" if page else None))
        table.titles = [caption, *table.titles] if caption else table.titles
        tables.append(table)
        notes += [f"tables[{index}]: {note}" for note in table_notes]
    _question_page_breaks(file, tables, [page for *_, page in extract.tables])
    document = Document(
        file.path,
        extract.text,
        tables=tables,
        page_starts=extract.page_starts,
        unread_pages=extract.unread_pages,
        source_lines=extract.source_lines,
    )
    document.seams = extract.seams
    if extract.across:
        text, page_starts, seams = extract.across
        document.across = Document(file.path, text, page_starts=page_starts)
        document.across.seams = seams
    return Reading(document, tuple(notes[:20]))


def _question_page_breaks(file: File, tables: Sequence[Table], pages: Sequence[int | None]) -> None:
    """Two tables of one width, on pages that follow each other, may be the halves of one."""
    for (first, page), (second, next_page) in pairwise(zip(tables, pages, strict=True)):
        if page and next_page == page + 1 and len(first.header) == len(second.header):
            message = f"a table of {file.path} may run on from page {page} to the next"
            for table in (first, second):
                table.doubt, table.unsure = Undecided("ambiguous_value", message, "read its cells with cell()"), None


def _without_header_line(file: File) -> File:
    return file._replace(options=attrs.evolve(file.options, header_line=None))
