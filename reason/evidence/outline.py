"""What the evidence offers to checks, and the value of one expression."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from keyword import iskeyword
from types import NoneType

from reason.evidence.case import fresh
from reason.evidence.load import Evidence
from reason.kernel.checks import evaluate
from reason.kernel.indexed import owners_mistake
from reason.kernel.judge import Judgement
from reason.kernel.language.access import items_of
from reason.kernel.language.aggregates import each_kind
from reason.kernel.language.bounds import Bounds
from reason.kernel.language.breakdown import Breakdown, as_table
from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import BOOLEANS, attempt, is_numeric
from reason.kernel.language.dates import read_date
from reason.kernel.language.documents import Document
from reason.kernel.language.numbers import read_number, split
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.sets import Set
from reason.kernel.language.syntax import CONSTANTS
from reason.kernel.language.tables import Row, Selection, Table
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import Value, digits, show
from reason_contracts.candidate import Candidate
from reason_contracts.names import counted
from reason_contracts.results.checks import Computed, Field, Offer, Outline

MAX_FIELDS = 60
_SAMPLES, _MOST_LABELS, _LONGEST_SAMPLE = 4, 50, 60
_ROWS_SAMPLED = 2_000
_DEPTH = 4
_ABOUT_XML = "an element with attributes or children is in a list even when alone: read it with [0] or only()"


def compute(expression: str, evidence: Evidence) -> Computed:
    """The value of one expression. Private evidence stays closed, since the value would be shown."""
    evidence = fresh(evidence)
    try:
        tree = parse_expression(expression)
        value, explanation = evaluate(tree, evidence, evidence.budget(), owners=False)
    except Refused as refused:
        raise owners_mistake("the expression", expression, refused) from None
    plain = attempt(_plain, value)
    if isinstance(plain, Undecided):
        return Computed(expression, problems=(plain.problem(),))
    return Computed(
        expression,
        plain,
        as_table(value) if isinstance(value, Breakdown) else show(value, 2_000),
        explanation.witnesses(),
    )


def _plain(value: Value) -> Value:
    """A value as JSON can hold it. A number whose digits never end is cut."""
    if isinstance(value, Undecided):
        raise value
    if is_numeric(value):
        if type(number := split(value)[0]) is Bounds and number.is_wide:
            raise Undecided("ambiguous_value", f"it is {show(value)}, by the usual methods", number.doubt().hint)
        return Decimal(digits(number).rstrip("…")) if isinstance(number, Fraction) else number
    if isinstance(value, Breakdown):
        return {key if isinstance(key, str) else show(key, 400): _plain(each) for key, each in value.entries()}
    if isinstance(value, dict | Row):
        return {key: _plain(field) for key, field in (value.items() if isinstance(value, dict) else value.cells())}
    if isinstance(value, list | Selection | Table | Set):
        return list(map(_plain, items_of(value).certain().values))
    return value if value is None or isinstance(value, bool) else str(value)


def outline(evidence: Evidence, *, examples: bool = True) -> Outline:
    evidence = fresh(evidence)
    namespace = evidence.namespace
    offers, tried_on = [], evidence if examples else None
    for name, source in namespace.sources.items():
        if source.private:
            is_env = [record.reader for record, _, _ in evidence.loaded[name].files()] == ["env"]
            keys = _variable_names(source.value)[:MAX_FIELDS] if is_env and isinstance(source.value, dict) else []
            fields = tuple(Field(_access(_root(name), key), "private") for key in keys)
            offers.append(
                Offer(name, source.label, "private", fields, ("only the owner's checks can read it", *source.notes))
            )
        else:
            is_xml = name in evidence.loaded and any(r.reader == "xml" for r, _, _ in evidence.loaded[name].files())
            notes = (*source.notes, _ABOUT_XML) if is_xml else source.notes
            offers.append(_offer(name, source.label, namespace.read((name,)), notes, tried_on))
    for name in dict.fromkeys(key.split(".")[0] for key in namespace.holders):
        if not namespace.source((name,)):
            offers.append(_offer(name, "facts", namespace.read((name,)), (), tried_on))
    for name, text in evidence.brief.definitions.items():
        offers.append(Offer(name, "over private evidence" if names_private(text, evidence) else text, "definition"))
    return Outline(tuple(offers))


def _variable_names(env: dict[str, str | None]) -> list[str]:
    """The names that are plainly variables. Any other may be a line of a multi-line value, such as base64."""
    return [
        name
        for name, value in env.items()
        if re.fullmatch(r"[A-Z][A-Z0-9_]*", name) and ("_" in name or (value or "").strip("="))
    ]


def names_private(expression: str, evidence: Evidence) -> bool:
    """Whether an expression reads private evidence, and so may spell out the private value."""
    texts, definitions = [expression] if evidence.has_private else [], dict(evidence.brief.definitions)
    for text in texts:
        for word in re.findall(r"\w+", text) + re.findall(r"[\w-]+", text):
            if (source := evidence.namespace.source((word,))) and source.private:
                return True
            texts += [definitions.pop(word)] if word in definitions else []
    return False


def _offer(name: str, label: str, value: Value, notes: tuple[str, ...], evidence: Evidence | None) -> Offer:
    fields = list(islice(_fields(_root(name), value, 0), MAX_FIELDS + 1))
    if len(fields) > MAX_FIELDS:
        notes += (f"only the first {MAX_FIELDS} fields are listed",)
    example = None
    if evidence is not None:
        examples = islice(_examples(_root(name), value, evidence), 8)
        example = next((text for text in examples if Judgement(evidence, Candidate((text,)))), None)
    return Offer(name, label, _kind(value), tuple(fields[:MAX_FIELDS]), notes, example)


def _is_name(key: str) -> bool:
    return key.isidentifier() and not iskeyword(key) and key not in CONSTANTS


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _root(name: str) -> str:
    return name if _is_name(name) else f"fact({_quoted(name)})"


def _access(owner: str, key: str) -> str:
    return f"{owner}.{key}" if _is_name(key) else f"{owner}[{_quoted(key)}]"


def _columns(value: Value) -> dict[str, Sequence[Value]]:
    """The first cells of each column of a table, or of a list of records."""
    if isinstance(value, Table):
        first = range(min(len(value), _ROWS_SAMPLED))
        return {name: value.column_at(i).picked(first) for i, name in enumerate(value.header[:MAX_FIELDS])}
    rows = value[:_ROWS_SAMPLED] if isinstance(value, list) else []
    if not all(isinstance(row, dict) for row in rows):
        return {}
    return {key: [row.get(key) for row in rows] for key in islice({k: 0 for row in rows for k in row}, MAX_FIELDS)}


def _fields(path: str, value: Value, depth: int) -> Iterator[Field]:
    if isinstance(value, dict) and depth < _DEPTH and value:
        for key, field in value.items():
            yield from _fields(_access(path, key), field, depth + 1)
        return
    columns = _columns(value)
    if depth or not columns:
        samples = () if columns else (value.message,) if isinstance(value, Undecided) else (show(value, 60),)
        yield Field(path, _kind(value), samples)
    if isinstance(value, list) and value and isinstance(value[0], Table):
        for position, table in enumerate(value):
            yield from _fields(f"{path}[{position}]", table, depth + 1)
    for name, cells in columns.items():
        kinds = Counter(_kind(cell) for cell in cells if cell is not None)
        kind = " or ".join(kind for kind, _ in kinds.most_common(3)) or "empty"
        column = _whole_column(value, name)
        gaps = len(column.where_is(None)) if NoneType in column.types else 0
        kind += f", {gaps:,} empty" if 0 < gaps < len(column) else ""
        yield Field(_access("r", name), kind, *_samples(cells, column, are_labels="text" in kinds))
    for name, part in value.parts.items() if isinstance(value, Table) else ():
        yield from _fields(_access(path, name), part, depth + 1) if part is not value else ()


def _whole_column(rows: Value, name: str) -> Column:
    return (
        rows.column_at(rows.header.index(name)) if isinstance(rows, Table) else Column([_cell(r, name) for r in rows])
    )


def _samples(first: Sequence[Value], column: Column, *, are_labels: bool) -> tuple[tuple[str, ...], bool]:
    """Every label of a column that has few, or else the first and some of other shapes; and whether that is all."""
    shown = list(dict.fromkeys(show(cell, _LONGEST_SAMPLE) for cell in first if cell is not None))
    most = _MOST_LABELS if are_labels else _SAMPLES
    if len(shown) <= most and len(first) < len(column) and set(map(type, first)).isdisjoint((list, dict)):
        others = islice(
            dict.fromkeys(cell for cell in each_kind(column) if isinstance(cell, str | int | Decimal)), most + 1
        )
        shown = list(dict.fromkeys([*shown, *(show(cell, _LONGEST_SAMPLE) for cell in others)]))
    if len(shown) <= most and sum(map(len, shown)) <= _MOST_LABELS * _LONGEST_SAMPLE // 2:
        return tuple(shown), True
    by_shape = {
        re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"\d[\d,.]*", "9", each)): each for each in reversed(shown)
    }
    odd = [each for each in shown[_SAMPLES:] if each in by_shape.values()]
    return (*shown[:_SAMPLES], *odd[:_SAMPLES]), False


def _cell(row: Value, name: str) -> Value:
    return row.get(name) if isinstance(row, dict) else ...


def _kind(value: Value) -> str:
    if isinstance(value, str):
        for kind, read in (("number", read_number), ("date", read_date)):
            if (reading := attempt(read, value)) is not None:
                is_time = kind == "number" and ":" in value
                return f"ambiguous {kind}" if isinstance(reading, Undecided) else "time" if is_time else kind
        return "boolean" if value.lower() in BOOLEANS else "text"
    if isinstance(value, Table | list):
        noun = "row" if isinstance(value, Table) or (value and isinstance(value[0], dict)) else "item"
        return counted(len(value), noun)
    kinds = {
        Document: "document",
        dict: "record",
        bool: "boolean",
        Undecided: "undecided",
        type(None): "empty",
    }
    return next((kind for cls, kind in kinds.items() if isinstance(value, cls)), "number")


def _examples(path: str, value: Value, evidence: Evidence) -> Iterator[str]:
    """Checks that may well hold, the most instructive first."""
    for expression in _expressions(path, value, 0):
        found = compute(expression, evidence) if len(expression) < 500 else None
        if found and isinstance(found.value, str | int | Decimal):
            plain = found.value
            yield f"{expression} == {_quoted(plain) if isinstance(plain, str) else show(plain)}"


def _expressions(path: str, value: Value, depth: int) -> Iterable[str]:
    if isinstance(value, Document):
        return [f"len({path}.lines)"]
    if isinstance(value, dict):
        keys = sorted(islice(value, 8), key=lambda key: key != "failed") if depth < _DEPTH else []
        return (text for key in keys for text in _expressions(_access(path, key), value[key], depth + 1))
    if not isinstance(value, Table | list):
        return [path]
    figures = [name for name, cells in _columns(value).items() if set(map(_kind, cells)) == {"number"}]
    return [*(f"sum({_access('r', name)} for r in {path})" for name in figures[-1:]), f"len({path})"]
