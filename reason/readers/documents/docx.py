"""Read a Word file as a document with its tables. A line is a paragraph, or a row of a table."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, groupby, takewhile

from reason.readers.documents.extracts import Extract, to_reading
from reason.readers.documents.isolation import extract_in_child
from reason.readers.documents.line_marks import mark
from reason.readers.documents.page import Page
from reason.readers.documents.word import Paragraph, Run, TableRow, blocks_of
from reason.readers.file import File, Reading


def read(file: File) -> Reading:
    return to_reading(file, extract_in_child(__name__, file))


def extract(file: File) -> Extract:
    parts = (
        f"{mark(block.number)}<p>{_markup(block.runs)}</p>" if isinstance(block, Paragraph) else "".join(_table(block))
        for block in blocks_of(file)
    )
    page = Page(file)
    page.add(f"<body>{''.join(parts)}")
    return page.extract()


def _markup(runs: Sequence[Run]) -> str:
    alike = groupby((run for run in runs if run.style != "comment"), lambda run: run.style)
    texts = ((style, escape("".join(run.text for run in group).replace("\f", " "))) for style, group in alike)
    return "".join(f"<{style}>{text}</{style}>" if style else text for style, text in texts)


def _table(rows: Sequence[TableRow]) -> Iterator[str]:
    by_column = [
        dict(zip(accumulate((c.width for c in row.cells), initial=0), row.cells, strict=False)) for row in rows
    ]
    yield "<table><tbody>"
    for at, row in enumerate(rows):
        yield f"{mark(row.number)}<tr>"
        for column, cell in by_column[at].items():
            if not (cell.continues and at and column in by_column[at - 1]):
                below = (by_column[each].get(column) for each in range(at + 1, len(rows)))
                height = 1 + sum(1 for _ in takewhile(lambda other: other and other.continues, below))
                yield f'<td colspan="{cell.width}" rowspan="{height}">{_markup(cell.runs)}</td>'
        yield "</tr>"
    yield "</tbody></table>"
