"""What a model is shown of the evidence before it looks: the outline, and the parts that its question touches."""

import re
from collections.abc import Collection, Iterator, Mapping

from reason.ask.folding import folded
from reason.evidence.load import Evidence
from reason.evidence.outline import outline
from reason.kernel.language.documents import Document, Excerpts, Folder, Readout
from reason.kernel.language.splitting import sentences
from reason.kernel.language.tables import Row, Table
from reason.kernel.language.values import Value, cell_text
from reason.library.ranking import best_texts
from reason_contracts.results.checks import Offer

MAX_CHARACTERS = 48_000
PASSAGE_CHARACTERS = 400
_ROOM = 6_000
_COMMON = frozenset("a an and are as at be by did do does for from how in is it many much of on or the to was were what which who with".split())  # fmt: skip  # noqa: E501, SIM905


def brief(question: str, evidence: Evidence, context: Mapping[str, str], *, outline_only: bool = False) -> str:
    """Nothing private is in it."""
    parts = list(offer_lines(question, evidence, outline_only=outline_only))
    parts += (describe_context(question, name, text) for name, text in context.items())
    if sum(map(len, parts)) > MAX_CHARACTERS:
        parts = [part[: max(MAX_CHARACTERS // len(parts), 400)] for part in best_texts(question, parts, 100)]
    return "\n\n".join(parts) or "No evidence has been given so far."


def public_offers(evidence: Evidence) -> Iterator[tuple[Offer, Value]]:
    for offer in outline(evidence, examples=False).offers:
        if offer.kind != "private":
            yield offer, evidence.namespace.read_public((offer.name,))


def offer_lines(
    question: str, evidence: Evidence, names: Collection[str] | None = None, *, outline_only: bool = False
) -> Iterator[str]:
    for offer, value in public_offers(evidence):
        if names is None or offer.name in names:
            is_text = isinstance(value, Document | Folder)
            fields = [
                f for f in offer.fields if not (is_text and f.name.endswith((".text", ".lines")) and "r." not in f.name)
            ]
            lines = [f"{offer.name}: {'a defined value' if offer.kind == 'definition' else offer.kind}"]
            for field in () if isinstance(value, Excerpts) else fields:
                samples = "" if outline_only and is_text else ", ".join(field.samples)
                lines.append(
                    f"  {field.name}  {field.kind}  {samples}{'' if field.is_complete or not samples else ', …'}"
                )
            lines += (f"  note: {note}" for note in offer.notes[:5])
            content = "" if outline_only and not isinstance(value, Excerpts) else _content(question, offer.name, value)
            yield "\n".join([fenced("\n".join(line.rstrip() for line in lines)), *filter(None, [content])])


def on_one_line(passage: Document) -> str:
    return " ".join(passage["text"].replace("\ufffe", "").split())


def _content(question: str, name: str, value: Value) -> str:
    value = value.document if isinstance(value, Readout) else value
    if isinstance(value, Excerpts):
        passages = dict.fromkeys(map(on_one_line, value.documents))
        return f"Passages that can be quoted from {name}:\n" + fenced("\n[...]\n".join(passages))
    if isinstance(value, Document) and "entries" in value:
        lines = fenced(folded(enumerate(value["lines"], 1), _ROOM))
        return f"It is a log of {len(value['lines']):,} lines. Here they are by number, with like ones folded:\n{lines}"
    if isinstance(value, Document | Folder):
        text = "\n\n".join(each["text"] for each in (value.documents if isinstance(value, Folder) else [value]))
        opening = "It says:" if len(text) <= _ROOM else f"It has {len(text):,} characters. Some passages:"
        return f"{opening}\n{fenced(excerpt(question, text, _ROOM))}"
    if is_laid_out(value):
        rows = "\n".join(f"{number}: {line}" for number, line in numbered_lines(value) or ())
        return f'It is laid out as a statement; read it with cell({name}, "row", "column"):\n{fenced(rows[:_ROOM])}'
    return ""


def numbered_lines(value: Value) -> Iterator[tuple[int, str]] | None:
    if isinstance(value, Document):
        return enumerate(value["lines"], 1)
    if isinstance(value, Table) and value.sheet:
        rows = zip(value.sheet.lines, value.sheet.rows, strict=True)
        return ((number, " | ".join(map(cell_text, row))) for number, row in rows)
    if isinstance(value, Folder):
        return ((at + 1, "{}:{}: {}".format(*value.peek(at))) for at in range(len(value)))
    return ((at + 1, str(Row(value, at))) for at in range(len(value))) if isinstance(value, Table) else None


def words(text: str) -> list[str]:
    return [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", text.casefold()) if word not in _COMMON]


def excerpt(question: str, text: str, room: int) -> str:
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


def fenced(text: str) -> str:
    return f"<data>\n{text.replace('</data>', '< /data>')}\n</data>"


def describe_context(question: str, name: str, text: str) -> str:
    passages = excerpt(question, text, _ROOM)
    return f"Background from {name}, which no expression can read:\n{fenced(passages)}"
