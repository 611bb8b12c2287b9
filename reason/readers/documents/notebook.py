"""Read a notebook as the document of its outputs, with a record of its cells. A line's number is that of its cell.

What its author wrote in Markdown is not among the text, so that a notebook cannot bear out its own sentences.
"""

import re
from html import escape

from markdown_it import MarkdownIt

from reason.kernel.language.undecided import Undecided
from reason.readers.documents.cells import Output, cells_of
from reason.readers.documents.extracts import Extract, to_reading
from reason.readers.documents.html import is_small
from reason.readers.documents.isolation import extract_in_child
from reason.readers.documents.line_marks import mark
from reason.readers.documents.page import Page
from reason.readers.file import File, Reading

_ELLIPSES = ("...", "…", "⋮")


def read(file: File) -> Reading:
    cells, found = cells_of(file), extract(file) if is_small(file) else extract_in_child(__name__, file)
    reading = to_reading(
        file, found._replace(tables=[each._replace(rows=_as_frame(each.rows)) for each in found.tables])
    )
    document = reading.value
    for raw, table in zip(found.tables, document["tables"], strict=True):
        if any(row and all(cell in (*_ELLIPSES, "") for cell in row) and any(row) for row in raw.rows):
            message = f"the table of cell {raw.lines[0]} in {file.path} shows only some of its rows"
            table.doubt, table.unsure = Undecided("missing_evidence", message, "give the data itself", "evidence"), None
    document["cells"] = [
        {
            "number": cell.number,
            "type": cell.kind,
            "source": cell.source,
            "execution_count": cell.execution_count,
            "error": next((output.text for output in cell.outputs if output.kind == "error"), None),
        }
        for cell in cells
    ]
    return reading


def extract(file: File) -> Extract:
    page = Page(file)
    for cell in cells_of(file):
        for output in cell.outputs:
            page.add(f"<body>{mark(cell.number)}{_markup(output)}")
    return page.extract()


def _markup(output: Output) -> str:
    text = output.text.replace("\f", " ")
    if output.kind == "markdown":
        return str(MarkdownIt("commonmark").enable("table").render(text))
    return text if output.kind == "html" else f"<pre>{escape(text)}</pre>"


def _as_frame(rows: list[list[str]]) -> list[list[str]]:
    """pandas puts the names of an index in a second header row, and Polars the types of the columns."""
    if len(rows) < 2 or len(rows[0]) != len(rows[1]):
        return rows
    first, second = rows[:2]
    if all(re.fullmatch(r"[iuf]\d+|str|bool|date|time|cat|enum|null|\w+\[.*\]", cell) for cell in second):
        return [first, [], *([re.sub(r'^"(.*)"$', r"\1", cell) for cell in row] for row in rows[2:])]
    if any(second) and all(bool(above) != bool(below) for above, below in zip(first, second, strict=True)):
        return [[], [above or below for above, below in zip(first, second, strict=True)], *rows[2:]]
    return [["index", *first[1:]], *rows[1:]] if first[:1] == [""] else rows
