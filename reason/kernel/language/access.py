"""Reaching into values: keys, positions, slices, items and membership."""

from datetime import date

from reason.kernel.language import date_parts
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import settled
from reason.kernel.language.documents import Document
from reason.kernel.language.numbers import whole
from reason.kernel.language.sets import Set
from reason.kernel.language.tables import Row, Rows, Selection, Table
from reason.kernel.language.texts import holds_text, like
from reason.kernel.language.ties import untangled
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import (
    MISSING_MARKERS,
    Lines,
    Quantity,
    Sheets,
    Value,
    names_of,
    show,
    style_of,
    unfit,
)
from reason.kernel.language.work import Work

_OF_A_FRAME = {"iloc": "t[0]", "loc": "[r for r in t if ...]", "shape": "len(t)", "columns": "t[0].keys()"}


def get(container: Value, key: Value) -> Value:
    """`a.b`, `a["b"]` and `a[0]`."""
    if isinstance(container, dict):
        name = key if isinstance(key, str) else str(whole(key))
        if name in container:
            return container[name]
        names = names_of(container)
        if (found := names.find(name)) is None:
            raise Undecided("missing_evidence", f"there is no key {show(name)}", lambda: names.advice(name))
        return container[found]
    if isinstance(container, Row):
        return container.table.column(key if isinstance(key, str) else str(whole(key))).at(container.index)
    if isinstance(container, Breakdown):
        return container.at(key)
    if isinstance(key, str) and key in date_parts.PARTS and isinstance(container, str | date | Quantity):
        return date_parts.part(key, container)
    if isinstance(container, Set) or not isinstance(container, str | list | Table | Selection):
        if container is None or isinstance(container, Undecided | Set):
            raise unfit(container, "a record or a list")
        raise Undecided("missing_evidence", f"{show(container)} has no {show(key)}", "see `reason facts`", "check")
    if isinstance(container, Table) and isinstance(key, str) and (inner := names_of(container.parts).find(key)):
        return container.parts[inner]
    if isinstance(key, str) and not key.lstrip("-").isdecimal():
        if isinstance(container, str):
            raise Undecided("missing_evidence", f"text has no key {show(key)}", "see `reason facts`", "check")
        return _column(items_of(container), key)
    if isinstance(container, Table) and container.unsure and 0 <= whole(key) < container.unsure.after:
        return Row(container, whole(key))
    items = Column(container) if isinstance(container, str) else items_of(container).certain()
    if not -len(items) <= (position := whole(key)) < len(items):
        message = f"there is no item {show(position)} among {len(items):,}"
        raise Undecided("missing_evidence", message, "positions count from 0; test len(x) first")
    return items.at(position)


def _column(rows: Selection, key: str) -> Selection:
    """`t.amount`: that field of every row."""
    if key in _OF_A_FRAME and not (isinstance(rows.items, Rows) and rows.items.table.names.find(key)):
        raise Undecided("missing_evidence", f"a table has no {show(key)}", f"write {_OF_A_FRAME[key]}", "check")
    if isinstance(rows.items, Rows):
        return Selection(rows.items.field(key), rows.items, rows.doubt, rows.advice)
    if not len(rows.items) or not all(issubclass(kind, dict | Row) for kind in rows.items.types):
        hint = f"read it row by row, as in [r.{key[:40]} for r in rows]"
        raise Undecided("missing_evidence", f"a list has no key {show(key)}", hint, "check")
    return Selection(Column([get(row, key) for row in rows.items.values]), rows.items, rows.doubt, rows.advice)


def is_empty(value: Value) -> bool:
    """`value is None`."""
    if isinstance(value, str) and style_of(value).has_markers and value in MISSING_MARKERS:
        hint = f'set the reader option missing to {show(value)}, or to "" if it is a value'
        raise Undecided("ambiguous_value", f"{show(value)} may stand for a missing value", hint, "evidence")
    return value is None


def part(container: Value, *bounds: Value) -> Value:
    """`a[start:stop:step]`, where a bound that was left out is an ellipsis."""
    start, stop, step = (None if bound is ... else whole(bound) for bound in bounds)
    if step == 0:
        raise unfit(step, "a step")
    if isinstance(container, str):
        return like(container, container[start:stop:step])
    if isinstance(container, list):
        return type(container)(container[start:stop:step])
    if isinstance(container, dict | Set | Breakdown):
        raise unfit(container, "a list")
    items = items_of(container).certain()
    return Selection(items.take(range(len(items))[start:stop:step]))


def unpack(value: Value, count: int) -> Value:
    value = list(value.certain().values) if isinstance(value, Selection) and len(value.items) == count else value
    if not isinstance(value, list) or len(value) != count:
        raise unfit(value, f"a list of {count}")
    return value


def items_of(value: Value) -> Selection:
    """What iterating over `value` yields."""
    if isinstance(value, Selection):
        return value
    if isinstance(value, Table):
        return Selection(Rows(value), doubt=value.doubt)
    if isinstance(value, list):
        return Selection(Column(value))
    if isinstance(value, Set):
        return Selection(value.distinct())
    if isinstance(value, Breakdown):
        return Selection(Column(value.keys))
    if type(value) is Sheets:
        raise value.not_rows()
    if isinstance(value, dict | Row) and not isinstance(value, Document):
        return Selection(Column(keys(value)))
    raise unfit(value, "a list", "iterate over a table, a list or a document's .lines")


def pairs(record: Value) -> list[list[Value]]:
    if isinstance(record, Breakdown):
        return list(map(list, record.entries()))
    if not isinstance(record, dict | Row):
        raise unfit(record, "a record")
    return list(map(list, record.items() if isinstance(record, dict) else record.cells()))


def keys(record: Value) -> list[str]:
    return list(record.table.header) if isinstance(record, Row) else [key for key, _ in pairs(record)]


def values(record: Value) -> list[Value]:
    return [value for _, value in pairs(record)]


def as_set(work: Work, value: Value) -> Set:
    """`value` as a set, indexed once for the whole check."""
    if isinstance(value, Set):
        return value
    if id(value) not in work.kept:
        work.handle(value)
        selection = items_of(value)
        column = selection.items
        items = untangled(column.values) if Undecided in column.types else column
        # The value is kept beside its index, so that its id cannot pass to another.
        work.kept[id(value)] = Set(items, selection.doubt, work.spend), value
    return work.kept[id(value)][0]  # type: ignore[no-any-return]


def contains(work: Work, item: Value, container: Value) -> bool:
    """`item in container`."""
    if isinstance(container, Document):
        container = settled(container["text"])
    if isinstance(container, str):
        work.handle(container)
        return holds_text(str.__contains__, container, item)
    if isinstance(container, Breakdown):
        return container.position(item, work.spend) is not None
    if isinstance(container, dict | Row):
        name = item if isinstance(item, str) else str(whole(item))
        if isinstance(container, Row):
            return container.table.names.find(name) is not None
        if name not in container and (name := names_of(container).find(name)) is None:  # type: ignore[assignment]
            return False
        settled(container[name])
        return True
    if isinstance(item, list | dict):
        work.handle(item)
    if as_set(work, container).holds(item):
        return True
    if isinstance(container, Lines) and isinstance(item, str) and contains(work, item, "\n".join(container)):
        raise Undecided("ambiguous_value", f"{show(item)} is only part of a line", "look in .text, not in .lines")
    return False
