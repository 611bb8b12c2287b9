"""Making a breakdown, in one pass over its rows."""

from collections.abc import Sequence
from itertools import chain
from types import NoneType

from reason.kernel.language.access import items_of, pairs, unpack
from reason.kernel.language.aggregates import at_least_one, converted
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.columns import Column, Positions, parts_of, pick
from reason.kernel.language.comparison import attempt, equal
from reason.kernel.language.numbers import whole
from reason.kernel.language.ranking import extreme_by, in_order_by
from reason.kernel.language.sets import Set, identity
from reason.kernel.language.tables import Row, Selection
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show, unfit
from reason.kernel.language.work import Work


def _key(value: Value) -> Value:
    if value is None:
        raise Undecided("empty_value", "a key is empty", "leave such rows out with `is not None`")
    if type(value) is Undecided or isinstance(value, Row | dict | Selection):
        raise unfit(value, "a key", "go by a field, as in key=lambda r: r.region")
    return value


def _labels(work: Work, keys: Selection) -> list[Column]:
    """Columns in all of which just those rows agree whose keys are equal."""
    column = keys.certain()
    if parts := parts_of(column):
        labels = [attempt(_labels, work, Selection(part, keys.origin)) for part in parts]
        doubts = [each for each in labels if type(each) is Undecided]
        if not doubts:
            return list(chain.from_iterable(labels))
        # Keys that are alike in one part may plainly differ in another.
        for doubt in doubts:
            if doubt.code != "ambiguous_value":
                raise doubt
    if not column.has_distinct or column.types & {NoneType, Undecided}:
        converted(_key, keys)
    distinct = Set(column, None, work.spend)
    if len(distinct.distinct()) < len(distinct.items):
        raise Undecided("ambiguous_value", "some keys are one value in two forms", "convert each, as with number(x)")
    if column.distinct is not None and len(column.distinct) == len(distinct.items):
        return [column]
    return [Column(list(map(identity, column.values)))]


def _positions(work: Work, keys: Selection) -> Sequence[Positions]:
    """Of the items with each key, in the order in which the keys first appear."""
    first, *others = _labels(work, keys)
    found = first.grouped(*others) if others else first.groups
    work.spend(4 * len(found))
    return found


def groups(work: Work, keyed: Value) -> Breakdown:
    """The selection's items are the keys, and its origin what they are keys of."""
    found = _positions(work, keyed := items_of(keyed))
    return Breakdown(
        [keyed.items.at(each[0]) for each in found], [Selection(keyed.origin.take(each)) for each in found]
    )


def counter(work: Work, value: Value) -> Breakdown:
    if isinstance(value, Breakdown | dict):
        same = as_dict(work, value)
        return Breakdown(same.keys, same.values, counts=True)
    found = _positions(work, keys := items_of(value))
    return Breakdown([keys.items.at(each[0]) for each in found], list(map(len, found)), counts=True)


def as_dict(work: Work, value: Value) -> Breakdown:
    """Python keeps the last of two values for one key. Here, if they differ, that entry is undecided."""
    entries = items_of(pairs(value) if isinstance(value, Breakdown | dict | Row) else value)
    if len(parts := parts_of(entries.certain())) != 2:
        listed = converted(lambda entry: unpack(entry, 2), entries)
        parts = [Column([entry[at] for entry in listed]) for at in (0, 1)]
    keys, values, given = [], [], parts[1].values
    for positions in _positions(work, Selection(parts[0], entries.origin)):
        key, (first, *others) = parts[0].at(positions[0]), pick(given, positions)
        rival = next(
            (other for other in others if other is not first and attempt(equal, first, other) is not True), ...
        )
        if rival is not ... and type(first) is not Undecided:
            message = f"the key {show(key)} has both {show(first)} and {show(rival)}"
            first = Undecided("ambiguous_value", message, "gather its rows with groups(rows, key=...)")
        keys.append(key)
        values.append(first.untied() if type(first) is Undecided else first)
    return Breakdown(keys, values)


def mode(work: Work, value: Value) -> Value:
    counts = counter(work, at_least_one(value, "mode"))
    return extreme_by(max, Selection(Column(counts.values), Column(counts.keys)))


def most_common(counts: Value, number: Value = None) -> list[Value]:
    if not isinstance(counts, Breakdown):
        raise unfit(counts, "a Counter", "make one, as in Counter(r.region for r in rows)")
    ranked = in_order_by(Selection(Column(counts.values), Column(pairs(counts))), True)
    return ranked if number is None else ranked[: max(whole(number), 0)]
