"""Functions of a whole collection."""

import decimal
import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from types import NoneType

from reason.kernel.language import numbers
from reason.kernel.language.access import items_of
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.columns import Column, PlainNumbers
from reason.kernel.language.comparison import (
    BOOLEANS,
    as_truth,
    attempt,
)
from reason.kernel.language.documents import Document
from reason.kernel.language.tables import Selection
from reason.kernel.language.ties import untangled
from reason.kernel.language.undecided import Refused, Undecided, too_many_digits
from reason.kernel.language.values import Sheets, Value, XmlText, composed, show, unfit
from reason.kernel.language.work import Work

_LEAST_REPEATS = 10


def counts_booleans() -> Refused:
    return Refused("counting true and false counts both", "move the test to a filter: count(r for r in rows if ...)")


def converted(convert: Callable[[Value], Value], selection: Selection) -> Sequence[Value]:
    """Every item converted, or the first failure with its row."""
    return _converted(convert, selection).values


def _converted(convert: Callable[[Value], Value], selection: Selection) -> Column:
    items = selection.certain()
    if items.has_distinct and Undecided not in items.types:
        results = items.mapped([attempt(convert, item) for item in items.distinct or ()])
    else:
        results = Column([attempt(convert, item) for item in items.values])
    if Undecided in results.types:
        position = results.first_of(Undecided)
        raise results.at(position).at(selection.origin.place(position))
    return results


def _present(value: Value) -> Value:
    if type(value) is Undecided and value.tie:
        return None not in value.tie.options or value
    if value is None:
        raise unfit(value, "a value")
    return value


def at_least_one(value: Value, function: str) -> Selection:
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
    if isinstance(value, Breakdown):
        return len(value)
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
    if bool in items.types or (spells_booleans and all(str(v).lower() in BOOLEANS for v in each_kind(items) if v)):
        raise counts_booleans()
    if items.types & {NoneType, Undecided}:
        _converted(_present, selection)
    return len(selection.certain())


def only(value: Value) -> Value:
    items = at_least_one(value, "only").items
    if len(items) > 1:
        raise Undecided(
            "ambiguous_value", f"there are {len(items):,} items, not one: {show(value)}", "narrow the filter"
        )
    return items.at(0)


def each_kind(column: Column) -> Sequence[Value]:
    """Its values, with no more repeats than must be."""
    return column.values if column.distinct is None else column.distinct


def as_truths(column: Column) -> Column:
    if column.types <= {bool, Undecided}:
        return column
    truths = list(map(as_truth, each_kind(column)))
    return column.mapped(truths) if column.has_distinct else Column(truths)


def quantify(decisive: bool, value: Value) -> bool:
    """`any`, for which True is decisive, and `all`."""
    selection = items_of(value)
    items = selection.items
    truths = as_truths(items)
    if truths.where_is(decisive):
        return decisive
    if Undecided in truths.types:
        position = truths.first_of(Undecided)
        raise truths.at(position).at(selection.origin.place(position))
    outcome = not decisive
    if len(items) and selection.possible and all(item is (not decisive) for item in selection.possible.values):
        return outcome
    if decisive:
        selection.certain()
    else:
        at_least_one(selection, "all")
    return outcome


def _as_one_or_zero(value: Value) -> int:
    if type(value) is not bool and not (isinstance(value, str) and value.lower() in BOOLEANS):
        raise unfit(value, "true or false")
    return int(as_truth(value) is True)


def total_from(value: Value, start: Value = ...) -> Value:
    """`sum`. With a start, the sum of nothing is meant to be that."""
    if start is ...:
        return total(value)
    return numbers.additive(operator.add, start, total(value)) if len(items_of(value).certain()) else start


def total(value: Value, function: str = "sum") -> Value:
    selection = at_least_one(value, function)
    if (plain := selection.items.numbers) is None:
        if Undecided in selection.items.types:
            selection = Selection(Column(untangled(selection.items.values)), selection.origin)
        is_counting = type(attempt(_as_one_or_zero, selection.items.at(0))) is int
        return _added(_as_one_or_zero if is_counting else numbers.as_number, selection)
    if isinstance(plain, PlainNumbers):
        return plain.total()
    try:
        with decimal.localcontext(numbers.EXACT):
            return numbers.bounded(sum(plain))
    except decimal.DecimalException:
        raise too_many_digits() from None


def _added(convert: Callable[[Value], Value], selection: Selection) -> Value:
    """Cells that repeat, such as prices with their currency, are read and added once for all their rows."""
    column, items = selection.items, _converted(convert, selection)
    if column.has_distinct and len(column.distinct or ()) * _LEAST_REPEATS < len(column):
        amounts = [items.at(rows[0]) for rows in column.groups]
        numbers.require_one_unit(amounts)
        return reduce(partial(numbers.additive, operator.add), map(numbers.multiply, amounts, map(len, column.groups)))
    numbers.require_one_unit(items.values)
    return reduce(partial(numbers.additive, operator.add), items.values)


def mean(value: Value) -> Value:
    return numbers.divide(operator.truediv, total(value, "mean"), len(items_of(value).items))
