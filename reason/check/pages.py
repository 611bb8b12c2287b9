"""All the rows that a check selected, or the lines around its quote, a page at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reason.evidence.load import Evidence
from reason.kernel.checks import evaluate
from reason.kernel.explanation import Explanation
from reason.kernel.indexed import owners_mistake
from reason.kernel.language import quotes
from reason.kernel.language.comparison import attempt
from reason.kernel.language.documents import Document
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.tables import Row, Rows, Selection, Table
from reason.kernel.language.undecided import Refused
from reason.kernel.language.values import cell_text
from reason_contracts.claims import Witness
from reason_contracts.results.audit import Page

ROWS_A_PAGE = 10
_MOST_PARTS, _MOST_COLUMNS, _LONGEST_CELL, _LONGEST_LINE = 4, 60, 200, 2_000


class _Selected(NamedTuple):
    table: Table
    indexes: Sequence[int]

    def page(self, part: int, start: int | None) -> Page:
        table, shown = self.table, self.indexes[start or 0 : (start or 0) + ROWS_A_PAGE]
        rows = tuple(
            (str(table.lines[at]), *(cell_text(cell)[:_LONGEST_CELL] for cell in table.peek(at)[:_MOST_COLUMNS]))
            for at in shown
        )
        file, header = table.file_of(self.indexes[0]), ("line", *table.header[:_MOST_COLUMNS])
        return Page(part=part, file=file, total=len(self.indexes), start=start or 0, header=header, rows=rows)


class _Passage(NamedTuple):
    document: Document
    offset: int

    def page(self, part: int, start: int | None) -> Page:
        lines, at = self.document["lines"], self.document["text"].count("\n", 0, self.offset)
        start = max(at - ROWS_A_PAGE // 3, 0) if start is None else start
        shown = enumerate(lines[start : start + ROWS_A_PAGE], start + 1)
        rows = tuple((str(number), line[:_LONGEST_LINE]) for number, line in shown)
        file = self.document.file
        return Page(part=part, file=file, total=len(lines), start=start, header=(), rows=rows, marked=at + 1)


def pages_of(check: str, evidence: Evidence, part: int | None = None, start: int | None = None) -> tuple[Page, ...]:
    """The first page of each part, or one from `start` of one `part`. Private evidence stays closed."""
    try:
        _, explanation = evaluate(parse_expression(check), evidence, evidence.budget(), owners=False)
    except Refused as refused:
        raise owners_mistake("the check", check, refused) from None
    parts: list[_Selected | _Passage] = []
    for found in _parts(explanation):
        if len(parts) < _MOST_PARTS and not any(found[0] is each[0] and found[1] == each[1] for each in parts):
            parts.append(found)
    return tuple(each.page(number, start) for number, each in enumerate(parts) if part in (None, number))


def _parts(explanation: Explanation) -> Iterator[_Selected | _Passage]:
    nodes = list(explanation.parts(explanation.tree))
    looped_over = {loop.source for node in nodes if node.op == "each" for loop in node.value}
    for node in (each for each in nodes if each not in looped_over):
        value = explanation.value(node)
        if isinstance(value, Row):
            yield _Selected(value.table, [value.index])
        elif isinstance(value, Selection) and isinstance(value.origin, Rows) and len(value.origin):
            yield _Selected(value.origin.table, value.origin.positions)
        elif isinstance(value, Table) and len(value):
            yield _Selected(value, range(len(value)))
        elif node.op in ("quote", "quoted") and isinstance(document := explanation.value(node.args[0]), Document):
            found = attempt(quotes.witness, "", document, explanation.value(node.args[1]))
            if isinstance(found, Witness) and found.start is not None:
                yield _Passage(document, found.start)
