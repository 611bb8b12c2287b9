"""Every operator, function and method of the language, each with its traits. To add one, add it here."""

import operator
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from itertools import compress, count
from typing import Any

from reason.kernel.language import access, aggregates, dates, mistakes, numbers, texts
from reason.kernel.language.comparison import (
    ORDERS,
    as_truth,
    attempt,
    equal,
    first_decisive,
    ordered,
    settled,
)
from reason.kernel.language.operation import Operation
from reason.kernel.language.sets import Set
from reason.kernel.language.syntax import Node, free_in
from reason.kernel.language.tables import Selection
from reason.kernel.language.values import Truth, Value, unfit
from reason.kernel.language.work import Work


def _connective(decisive: bool, *operands: Value) -> Truth:
    return first_decisive(decisive, [as_truth(operand) for operand in operands])


def _not(operand: Value) -> bool:
    return not settled(as_truth(operand))


def _choose(condition: Value, chosen: Value, otherwise: Value) -> Value:
    return chosen if settled(as_truth(condition)) else otherwise


def _sets(left: Value, right: Value) -> tuple[Set, Set]:
    for side in (left, right):
        if not isinstance(side, Set):
            raise unfit(side, "a set", "make it one with set(x)")
    return left, right


def _equal(left: Value, right: Value) -> Truth:
    if type(left) is Set and type(right) is Set:
        return first_decisive(False, [attempt(left.within, right), attempt(right.within, left)])
    return equal(left, right)


def _ordered(symbol: str, left: Value, right: Value) -> Truth:
    if type(left) is not Set and type(right) is not Set:
        return ordered(symbol, left, right)
    smaller, larger = _sets(left, right) if symbol[0] == "<" else _sets(right, left)
    proper = "=" in symbol or attempt(lambda: not larger.within(smaller))
    return first_decisive(False, [attempt(smaller.within, larger), proper])


def _subtract(left: Value, right: Value) -> Value:
    if type(left) is Set or type(right) is Set:
        return Set.those(*_sets(left, right), held=False)
    return numbers.additive(operator.sub, left, right)


def _on_demand(module: str, name: str) -> Callable[..., Value]:
    """A function of a module that most runs never need, and so do not load."""
    function = cache(lambda: getattr(import_module(f"{__package__}.{module}"), name))
    return lambda *arguments: function()(*arguments)


def _arithmetic(function: Callable[..., Value], arity: tuple[int, int] = (1, 1), **traits: Any) -> Operation:
    """An operation that pays for the digits of what it takes and gives."""

    def compute(work: Work, *arguments: Value) -> Value:
        result = attempt(function, *arguments)
        work.handle_digits((*arguments, result))
        return result

    return Operation(compute, arity, metered=True, **traits)


def _first_rows(rows: Selection, _: Value) -> Iterable[int]:
    return range(len(rows.origin))


def _rows_that_are(decisive: bool, rows: Selection, _: Value) -> Iterable[int]:
    return compress(count(), (item is decisive for item in rows.items.values))


def _row_of_result(rows: Selection, result: Value) -> Iterable[int]:
    plain = rows.items.numbers
    return [plain.index(result)] if plain and result in plain else ()


_comparison = partial(Operation, gives="truth", shown_as="comparison")
_connective_of = partial(Operation, gives="truth", shown_as="connective", walks=False)
_test = partial(Operation, arity=(2, 2), gives="truth", shown_as="call", selects=True)
_aggregate = partial(Operation, rows_shown=_first_rows)
_quoting = partial(Operation, walks=False, metered=True, selects=True, witness=_on_demand("quotes", "witness"))

OPERATORS = {
    "and": _connective_of(partial(_connective, False), strict=False),
    "or": _connective_of(partial(_connective, True), strict=False, misleads=mistakes.offers_alternatives),
    "not": _connective_of(_not),
    "if": Operation(_choose, gives="either", strict=False, walks=False, misleads=mistakes.offers_alternatives),
    "==": _comparison(_equal),
    "!=": _comparison(lambda left, right: not settled(_equal(left, right))),
    **{symbol: _comparison(partial(_ordered, symbol)) for symbol in ORDERS},
    "in": _comparison(access.contains, walks=False, metered=True),
    "not in": _comparison(lambda *arguments: not access.contains(*arguments), walks=False, metered=True),
    "is": _comparison(lambda value, _: value is None, walks=False),
    "is not": _comparison(lambda value, _: value is not None, walks=False),
    "+": _arithmetic(partial(numbers.additive, operator.add)),
    "-": _arithmetic(_subtract),
    "*": _arithmetic(numbers.multiply, misleads=mistakes.cancels_by_zero),
    "/": _arithmetic(partial(numbers.divide, operator.truediv)),
    "//": _arithmetic(partial(numbers.divide, operator.floordiv)),
    "%": _arithmetic(partial(numbers.additive, operator.mod)),
    "**": _arithmetic(numbers.power, misleads=mistakes.cancels_by_zero),
    "negate": _arithmetic(numbers.negate),
    "&": Operation(lambda left, right: Set.those(*_sets(left, right), held=True)),
    "|": Operation(lambda left, right: Set.union(*_sets(left, right))),
    "get": Operation(access.get, gives="either", walks=False, selects=True),
    "slice": Operation(access.part, selects=True),
    "unpack": Operation(access.unpack, walks=False),
    "list": Operation(lambda *items: list(items), strict=False),
    # These stand for calls that the parser rewrites: with `key=`, and a quote inside `number` or `date`.
    "min by": Operation(partial(aggregates.extreme_by, min), gives="either"),
    "max by": Operation(partial(aggregates.extreme_by, max), gives="either"),
    "sorted by": Operation(aggregates.in_order_by),
    "quoted": _quoting(_on_demand("quotes", "quoted")),
}

FUNCTIONS = {
    "len": _aggregate(aggregates.length, walks=False, metered=True, validate=mistakes.refuse_counted_conditions),
    "count": _aggregate(aggregates.count, validate=mistakes.refuse_counted_conditions),
    "sum": _aggregate(aggregates.total),
    "min": Operation(partial(aggregates.extreme, min), (1, 1_000), ("key",), rows_shown=_row_of_result),
    "max": Operation(partial(aggregates.extreme, max), (1, 1_000), ("key",), rows_shown=_row_of_result),
    "mean": _aggregate(aggregates.mean),
    "median": _aggregate(aggregates.median),
    "abs": _arithmetic(numbers.absolute),
    "round": _arithmetic(numbers.rounded, (1, 2), selects=True),
    "about": _arithmetic(
        numbers.about, (2, 2), gives="truth", shown_as="call", selects=True, validate=mistakes.require_written_number
    ),
    **{
        name: Operation(
            partial(aggregates.quantify, decisive),
            gives="truth",
            selects=True,
            validate=mistakes.require_conditions,
            rows_shown=partial(_rows_that_are, decisive),
        )
        for name, decisive in (("all", False), ("any", True))
    },
    "sorted": Operation(aggregates.in_order, keywords=("key", "reverse")),
    "set": Operation(access.as_set, (0, 1), walks=False, metered=True),
    "cell": Operation(
        _on_demand("cells", "cell"), (3, 4), ("section",), selects=True, witness=_on_demand("cells", "witness")
    ),
    "quote": _quoting(_on_demand("quotes", "quote"), (2, 2), gives="truth", validate=mistakes.refuse_blank_quote),
    "only": _aggregate(aggregates.only, gives="either"),
    "number": Operation(numbers.number, (1, 2), selects=True),
    "text": Operation(texts.text),
    "date": Operation(dates.as_date),
    "days": Operation(dates.days, (2, 2), selects=True),
    "version": Operation(dates.as_version),
    "exact": _test(texts.exact),
    "matches": _test(_on_demand("patterns", "matches"), takes_pattern=True, metered=True),
}

METHODS = {
    "lower": Operation(partial(texts.changed, str.lower)),
    "upper": Operation(partial(texts.changed, str.upper)),
    "strip": Operation(partial(texts.changed, str.strip), (1, 2), selects=True),
    "startswith": _test(partial(texts.has_end, str.startswith), shown_as="method"),
    "endswith": _test(partial(texts.has_end, str.endswith), shown_as="method"),
    "split": Operation(texts.split, (1, 2), metered=True, selects=True),
    "keys": Operation(access.keys),
    "values": Operation(access.values),
    "items": Operation(access.pairs),
}

OPERATIONS = OPERATORS | FUNCTIONS | METHODS


def combine(op: str, *args: Node) -> Node:
    return Node(op, args, None, free_in(args), OPERATIONS[op])
