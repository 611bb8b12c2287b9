"""The text and tables extracted from a document, as plain data that a child process can return."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from reason.kernel.language.documents import Document
from reason.readers.file import File, Reading
from reason.readers.tables.grid import Grid
from reason.readers.tables.layout import to_table

SUPERSCRIPTS = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
SUBSCRIPTS = str.maketrans("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎")


class RawTable(NamedTuple):
    rows: list[list[str]]
    lines: list[int]
    caption: str


class Extract(NamedTuple):
    """A document's content. `source_lines` gives the file's line for each line of `text`, where it is known."""

    text: str
    source_lines: Sequence[int | None] | None = None
    tables: Sequence[RawTable] = ()
    page_starts: Sequence[int] = ()
    unread_pages: Sequence[int] = ()
    notes: Sequence[str] = ()


def to_reading(file: File, extract: Extract) -> Reading:
    """Build the kernel's document from an extract."""
    tables, notes = [], list(extract.notes)
    for index, (rows, lines, caption) in enumerate(extract.tables):
        # header_line names one line of the file, so it concerns only the table that has that line.
        applies = not file.options.header_line or file.options.header_line in lines
        table, table_notes = to_table(file if applies else _without_header_line(file), Grid(rows), lines)
        table.titles = [caption, *table.titles] if caption else table.titles
        tables.append(table)
        notes += [f"tables[{index}]: {note}" for note in table_notes]
    document = Document(
        file.path,
        extract.text,
        tables=tables,
        page_starts=extract.page_starts,
        unread_pages=extract.unread_pages,
        source_lines=extract.source_lines,
    )
    return Reading(document, tuple(notes[:20]))


def _without_header_line(file: File) -> File:
    return file._replace(options=attrs.evolve(file.options, header_line=None))
