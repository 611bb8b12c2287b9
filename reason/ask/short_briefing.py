"""What a small model is shown of the evidence: a short outline, and what little a question touches."""

import re
from collections.abc import Iterator, Mapping

from reason.ask.briefing import describe_context, excerpt, fenced, is_laid_out, on_one_line, public_offers, words
from reason.evidence.load import Evidence
from reason.kernel.language.cells import layout_of
from reason.kernel.language.documents import Document, Excerpts, Folder, Readout
from reason.kernel.language.numbers import is_figure
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Value
from reason.kernel.sentences.question import is_ruled_out
from reason.library.ranking import best_texts
from reason_contracts.results.checks import Field, Offer

MAX_CHARACTERS = 24_000
DOCUMENT_CHARACTERS = 1_600
_SAMPLES = 2
_LABELS = 12
_VALUES_SEARCHED = 50_000


def brief_model(question: str, evidence: Evidence, context: Mapping[str, str]) -> str:
    """The evidence's outline, as `facts` gives it. Nothing private is in it."""
    parts = ["\n".join(describe(question, offer, value)) for offer, value in public_offers(evidence)]
    parts += (describe_context(question, name, text) for name, text in context.items())
    if sum(map(len, parts)) > MAX_CHARACTERS:
        parts = [part[: max(MAX_CHARACTERS // len(parts), 200)] for part in best_texts(question, parts, 100)]
    return "\n".join(parts) or "There is no evidence."


def named_in(question: str, evidence: Evidence) -> list[str]:
    return [field for offer, value in public_offers(evidence) for field in named_fields(question, offer, value)]


def named_values(question: str, table: Table) -> dict[str, list[str]]:
    """By column, the cells that stand in the question as whole words. A number must stand there with its column."""
    asked, found = f" {_spelling(question)} ", {}
    shares_a_word = re.compile("|".join(set(asked.split()))).search
    for index, name in enumerate(table.header[:60]):
        cells = [cell for cell in (table.column_at(index).distinct or [])[:_VALUES_SEARCHED] if isinstance(cell, str)]
        spellings = ((cell, _spelling(cell)) for cell in cells if len(cell) <= 100 and shares_a_word(cell.casefold()))
        named = [cell for cell, spelling in spellings if f" {spelling} " in asked and words(spelling)]
        named = [cell for cell in named if not is_ruled_out(asked.partition(f" {_spelling(cell)} ")[0].split())]
        if named := [cell for cell in named if not is_figure(cell) or set(words(name)) <= set(words(question))]:
            found[name] = sorted(named, key=len, reverse=True)[:3]
    return found


def named_fields(question: str, offer: Offer, table: Value) -> list[str]:
    """The columns and cells that the question names. Such cells are seldom among the samples."""
    if not isinstance(table, Table) or isinstance(table, Folder) or is_laid_out(table):
        return []
    fields, asked = dict(zip(table.header, map(_single_quoted, offer.fields), strict=False)), set(words(question))
    values = {name: cells[0] for name, cells in named_values(question, table).items() if name in fields}
    columns = (fields[name] for name in fields if name not in values and words(name) and asked.issuperset(words(name)))
    return [*columns, *(f"{fields[name]} == {cell!r}" for name, cell in values.items())]


def describe(question: str, offer: Offer, value: Value) -> Iterator[str]:
    if isinstance(value, Excerpts):
        passages = dict.fromkeys(map(on_one_line, value.documents))
        yield f"{offer.name} is a document. It says:"
        yield fenced("\n[...]\n".join(passages))
    elif isinstance(value, Document | Folder):
        documents = value.documents if isinstance(value, Folder) else [value]
        yield f"{offer.name} is a document. It says:"
        yield fenced(excerpt(question, "\n\n".join(document["text"] for document in documents), DOCUMENT_CHARACTERS))
    elif is_laid_out(value):
        layout = layout_of(value)
        labels = [layout.texts(found[0].position)[0][:100] for label, found in layout.entries.items() if label]
        headings = dict.fromkeys(str(h)[:100] for block in layout.blocks for h in block.headings.values() if h.sure)
        yield f"{offer.name} is a statement, read with cell({offer.name}, row, column)."
        yield f"  rows: {', '.join(map(repr, best_texts(question, labels, _LABELS)))}"
        yield f"  columns: {', '.join(map(repr, list(headings)[:30]))}"
    else:
        yield f"{offer.name} is {_what(offer)}:"
        for field in offer.fields:
            samples = ", ".join(field.samples[:_SAMPLES])
            yield f"  {_single_quoted(field)}: {field.kind}" + (
                f", like {samples}".replace('"', "'") if samples else ""
            )
        if isinstance(value, Readout):
            yield fenced(excerpt(question, value.document["text"], DOCUMENT_CHARACTERS))


def _single_quoted(field: Field) -> str:
    """Inside JSON, a double quote needs an escape, which small models get wrong."""
    return field.name if "'" in field.name else field.name.replace('"', "'")


def _what(offer: Offer) -> str:
    if offer.kind == "definition":
        return "a defined value"
    return "a table" if offer.kind.endswith(("rows", "row")) else f"a {offer.kind}"


def _spelling(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
