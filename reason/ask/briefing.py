"""What a model is shown of the evidence: its outline, and the few values and passages that a question touches."""

import re
from collections.abc import Iterator, Mapping

from reason.evidence.load import Evidence
from reason.evidence.outline import outline
from reason.kernel.language.cells import layout_of
from reason.kernel.language.documents import Document, Excerpts, Folder, Readout
from reason.kernel.language.numbers import is_figure
from reason.kernel.language.splitting import sentences
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Value
from reason.library.ranking import best_texts
from reason_contracts.results.checks import Field, Offer

MAX_CHARACTERS = 24_000
PASSAGE_CHARACTERS = 400
DOCUMENT_CHARACTERS = 1_600
_SAMPLES = 2
_LABELS = 12
_VALUES_SEARCHED = 50_000
_COMMON = frozenset("a an and are as at be by did do does for from how in is it many much of on or the to was were what which who with".split())  # fmt: skip  # noqa: E501, SIM905


def brief_model(question: str, evidence: Evidence, context: Mapping[str, str]) -> str:
    """The evidence's outline, as `facts` gives it. Nothing private is in it."""
    parts = ["\n".join(describe(question, offer, value)) for offer, value in _public(evidence)]
    parts += (describe_context(question, name, text) for name, text in context.items())
    if sum(map(len, parts)) > MAX_CHARACTERS:
        parts = [part[: max(MAX_CHARACTERS // len(parts), 200)] for part in best_texts(question, parts, 100)]
    return "\n".join(parts) or "There is no evidence."


def named_in(question: str, evidence: Evidence) -> list[str]:
    return [field for offer, value in _public(evidence) for field in named_fields(question, offer, value)]


def _public(evidence: Evidence) -> Iterator[tuple[Offer, Value]]:
    for offer in outline(evidence, examples=False).offers:
        if offer.kind != "private":
            yield offer, evidence.namespace.read_public((offer.name,))


def words(text: str) -> list[str]:
    return [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", text.casefold()) if word not in _COMMON]


def excerpt(question: str, text: str, room: int = DOCUMENT_CHARACTERS) -> str:
    """A short text whole, and of a long one its best passages."""
    text = text.replace("\ufffe", "")
    if len(text) <= room:
        return text.strip()
    passages = [""]
    for sentence in sentences(text):
        for piece in re.findall(rf".{{1,{PASSAGE_CHARACTERS}}}(?=\s|$)|\S{{{PASSAGE_CHARACTERS}}}", sentence):
            if len(passages[-1]) + len(piece) > PASSAGE_CHARACTERS:
                passages.append("")
            passages[-1] = f"{passages[-1]} {piece.strip()}".lstrip()
    return "\n[...]\n".join(best_texts(question, passages, room // PASSAGE_CHARACTERS))


def years(text: str) -> list[str]:
    return re.findall(r"\b(?:19|20)\d\d\b", text)


def is_laid_out(value: Value) -> bool:
    """A table with labels down its side and periods across its top, which `cell` reads better than a loop does."""
    if (
        not isinstance(value, Table)
        or value.sheet is None
        or not 1 < len(value.sheet.rows) <= 2_000
        or len(value.header) < 2
    ):
        return False
    return not value.header[0] or any(map(years, value.header[1:]))


def named_values(question: str, table: Table) -> dict[str, list[str]]:
    """By column, the cells that stand in the question as whole words. A number must stand there with its column."""
    asked, found = f" {_spelling(question)} ", {}
    shares_a_word = re.compile("|".join(set(asked.split()))).search
    for index, name in enumerate(table.header[:60]):
        cells = [cell for cell in (table.column_at(index).distinct or [])[:_VALUES_SEARCHED] if isinstance(cell, str)]
        spellings = ((cell, _spelling(cell)) for cell in cells if len(cell) <= 100 and shares_a_word(cell.casefold()))
        named = [cell for cell, spelling in spellings if f" {spelling} " in asked and words(spelling)]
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
        passages = dict.fromkeys(" ".join(each["text"].replace("\ufffe", "").split()) for each in value.documents)
        yield f"{offer.name} is a document. It says:"
        yield _fenced("\n[...]\n".join(passages))
    elif isinstance(value, Document | Folder):
        documents = value.documents if isinstance(value, Folder) else [value]
        yield f"{offer.name} is a document. It says:"
        yield _fenced(excerpt(question, "\n\n".join(document["text"] for document in documents)))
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
            yield _fenced(excerpt(question, value.document["text"]))


def _single_quoted(field: Field) -> str:
    """Inside JSON, a double quote needs an escape, which small models get wrong."""
    return field.name if "'" in field.name else field.name.replace('"', "'")


def _what(offer: Offer) -> str:
    if offer.kind == "definition":
        return "a defined value"
    return "a table" if offer.kind.endswith(("rows", "row")) else f"a {offer.kind}"


def _fenced(text: str) -> str:
    return f"<data>\n{text.replace('</data>', '< /data>')}\n</data>"


def describe_context(question: str, name: str, text: str) -> str:
    passages = excerpt(question, text, 4 * DOCUMENT_CHARACTERS)
    return f"Background from {name}, which no expression can read:\n{_fenced(passages)}"


def _spelling(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
