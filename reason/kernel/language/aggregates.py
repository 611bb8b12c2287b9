"""Functions of a whole collection."""

import decimal
import operator
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial, reduce
from itertools import groupby, pairwise
from types import NoneType

from reason.kernel.language import numbers
from reason.kernel.language.access import items_of
from reason.kernel.language.comparison import (
    BOOLEANS,
    as_truth,
    attempt,
    equal,
    first_decisive,
    is_numeric,
    refuse_version_order,
    settled,
)
from reason.kernel.language.dates import is_version, kind_of_moment, read_date
from reason.kernel.language.documents import Document
from reason.kernel.language.sets import identity
from reason.kernel.language.tables import Row, Selection, pick
from reason.kernel.language.undecided import Refused, Undecided, too_many_digits
from reason.kernel.language.values import Sheets, Value, XmlText, composed, show, unfit
from reason.kernel.language.work import Work


def counts_booleans() -> Refused:
    return Refused("counting true and false counts both", "move the test to a filter: count(r for r in rows if ...)")


def _each(convert: Callable[[Value], Value], selection: Selection) -> list[Value]:
    """Every item converted, or the first failure with its row."""
    items = selection.certain()
    if items.distinct is None:
        converted = [attempt(convert, item) for item in items.values]
    else:
        by_item = {item: attempt(convert, item) for item in items.distinct}
        converted = [by_item[item] for item in items.values]
    for position, value in enumerate(converted):
        if type(value) is Undecided:
            raise value.at(selection.origin.place(position))
    return converted


def _present(value: Value) -> Value:
    if value is None:
        raise unfit(value, "a value")
    return value


def _some(value: Value, function: str) -> Selection:
    selection = items_of(value)
    if not len(selection.certain()):
        raise Undecided("empty_selection", f"{function} has nothing to work on", selection.advice)
    return selection


def length(work: Work, value: Value) -> int:
    if type(value) is XmlText:
        hint = "write len(x.strip()) for its characters; it is one element"
        raise Undecided("ambiguous_value", f"{show(value)} is a lone XML element, not a list of them", hint)
    if isinstance(value, str):
        if not value.isascii():
            work.handle(value)
        return len(composed(value))
    if type(value) is Sheets:
        raise value.not_rows()
    if type(value) is list:
        # A list written in a check is short, and a misspelt name in it must not count as an item.
        for item in value[:100]:
            if type(item) is Undecided and item.code == "missing_evidence":
                raise item
    if isinstance(value, Selection):
        work.spend(len(value.items))
    return (
        len(value)
        if (isinstance(value, dict) and not isinstance(value, Document)) or type(value) is list
        else count(value)
    )


def count(value: Value) -> int:
    if isinstance(value, dict) and type(value) is not Sheets:
        raise unfit(value, "a list", "count the list in it, or its keys with count(x.keys())")
    selection = items_of(value)
    items = selection.items
    first = items.at(0) if len(items) else None
    spells_booleans = isinstance(first, str) and first.lower() in BOOLEANS
    if bool in items.types or (spells_booleans and all(str(v).lower() in BOOLEANS for v in items.values if v)):
        raise counts_booleans()
    if items.types & {NoneType, Undecided}:
        _each(_present, selection)
    return len(selection.certain())


def only(value: Value) -> Value:
    items = _some(value, "only").items
    if len(items) > 1:
        raise Undecided(
            "ambiguous_value", f"there are {len(items):,} items, not one: {show(value)}", "narrow the filter"
        )
    return items.at(0)


def quantify(decisive: bool, value: Value) -> bool:
    """`any`, for which True is decisive, and `all`."""
    selection = items_of(value)
    items = selection.items
    truths = items.values if items.types <= {bool, Undecided} else list(map(as_truth, items.values))
    if decisive in truths:
        return decisive
    outcome = first_decisive(decisive, truths) if items.types != {bool} else not decisive
    if isinstance(outcome, Undecided):
        raise outcome.at(selection.origin.place(truths.index(outcome)))
    if len(items) and selection.possible and all(item is (not decisive) for item in selection.possible.values):
        return outcome
    if decisive:
        selection.certain()
    else:
        _some(selection, "all")
    return outcome


def total(value: Value, function: str = "sum") -> Value:
    selection = _some(value, function)
    if (plain := selection.items.numbers) is None:
        numbers.require_one_unit(items := _each(numbers.as_number, selection))
        return reduce(partial(numbers.additive, operator.add), items)
    try:
        with decimal.localcontext(numbers.EXACT):
            return numbers.bounded(sum(plain))
    except decimal.DecimalException:
        raise too_many_digits() from None


def mean(value: Value) -> Value:
    return numbers.divide(operator.truediv, total(value, "mean"), len(items_of(value).items))


def median(value: Value) -> Value:
    ranked, ranks = _ranked(_some(value, "median"))
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    return mean(pick(ranked, order[(len(order) - 1) // 2 : len(order) // 2 + 1]))


def _rankable(value: Value) -> Value:
    if isinstance(value, Row | dict):
        hint = "name the field to go by, as in max(rows, key=lambda r: r.amount).name"
        raise Undecided("type_mismatch", "rows have no order", hint)
    if isinstance(value, str):
        reading = numbers.read_number(value)
        value = (read_date(value) or value) if reading is None else reading
    if not (is_numeric(value) or isinstance(value, date) or is_version(value)):
        raise unfit(value, "a number or a date", "plain text has no order; compare sets, or use version(x)")
    return value


def _ranked(selection: Selection) -> tuple[Sequence[Value], Sequence[Value]]:
    """The items as numbers, dates or versions, and keys that Python orders rightly."""
    if (plain := selection.certain().numbers) is not None:
        return plain, plain
    ranked = _each(_rankable, selection)
    if ranked and all(map(is_numeric, ranked)):
        numbers.require_one_unit(ranked)
        return ranked, [numbers.split(item)[0] for item in ranked]
    if len(set(map(kind_of_moment, ranked))) > 1:
        raise Undecided("type_mismatch", "the items are not all of one kind", "convert each, as with date(x)")
    return ranked, ranked


def _best(choose: Callable[..., Value], selection: Selection) -> tuple[Sequence[Value], Sequence[Value], int]:
    ranked, ranks = _ranked(selection)
    position = ranks.index(choose(ranks))
    if isinstance(winner := selection.items.at(position), str) and "." in winner:
        major = winner.partition(".")[0] + "."
        for rival in [v for v in selection.items.values if isinstance(v, str) and v.startswith(major)]:
            refuse_version_order(winner, rival)
    return ranked, ranks, position


def extreme(choose: Callable[..., Value], *values: Value) -> Value:
    """`min` and `max`."""
    ranked, _, position = _best(choose, _some(values[0] if len(values) == 1 else list(values), choose.__name__))
    return ranked[position]


def _tie(keyed: Selection, position: int, other: int) -> Undecided | None:
    first, second = keyed.origin.at(position), keyed.origin.at(other)
    if identity(first) == identity(second) and attempt(equal, first, second) is True:
        return None
    rivals = " and ".join(keyed.origin.place(p) or show(keyed.origin.at(p)) for p in (position, other))
    hint = "test the value itself, as in any(r.x == max(s.x for s in rows) for r in rows if ...)"
    return Undecided("ambiguous_value", f"{rivals} tie at {show(keyed.items.at(position))}", hint)


def extreme_by(choose: Callable[..., Value], keyed: Selection) -> Value:
    """`min` and `max` with `key=`: the selection's items are the keys, and its origin what they are keys of."""
    _, ranks, position = _best(choose, _some(keyed, choose.__name__))
    if ranks.count(ranks[position]) > 1:
        for other in range(position + 1, len(ranks)):
            if ranks[other] == ranks[position]:
                settled(_tie(keyed, position, other))
    return keyed.origin.at(position)


def _order(selection: Selection, reverse: Value) -> tuple[list[int], Sequence[Value]]:
    _, ranks = _ranked(selection)
    order = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=settled(as_truth(reverse)))
    if any(issubclass(kind, str) for kind in selection.items.types):
        for first, second in pairwise(pick(selection.items.values, order)):
            if isinstance(first, str) and isinstance(second, str) and len(first) != len(second):
                refuse_version_order(first, second)
    return order, ranks


def in_order(value: Value, reverse: Value) -> list[Value]:
    """`sorted`."""
    selection = items_of(value)
    return pick(selection.items.values, _order(selection, reverse)[0])


def in_order_by(keyed: Selection, reverse: Value) -> list[Value]:
    """`sorted` with `key=`. Only the places that a tie would have to settle are undecided."""
    order, ranks = _order(items_of(keyed), reverse)
    result: list[Value] = []
    for _, group in groupby(order, ranks.__getitem__):
        first, *others = group
        tie = next(filter(None, (_tie(keyed, first, other) for other in others)), None)
        result += [tie or keyed.origin.at(first)] * (1 + len(others))
    return result
