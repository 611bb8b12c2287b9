"""Every operator, function and method of the language, as a function of single values."""

import operator
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

from reason.kernel.language import access, aggregates, dates, numbers, texts
from reason.kernel.language.comparison import (
    ORDERS,
    as_truth,
    attempt,
    equal,
    first_decisive,
    ordered,
    settled,
)
from reason.kernel.language.sets import Set
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Truth, Value, unfit
from reason.kernel.language.work import Work


class Operation(NamedTuple):
    """`arity` is the least and the most arguments, a method's receiver included.

    An undecided argument makes a `strict` operation undecided. One that `walks` its arguments pays
    for their whole size; one that is `metered` is handed the meter, and pays for itself.
    """

    function: Callable[..., Value]
    arity: tuple[int, int] = (1, 1)
    strict: bool = True
    walks: bool = True
    metered: bool = False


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


def _arithmetic(function: Callable[..., Value], arity: tuple[int, int] = (1, 1)) -> Operation:
    """An operation that pays for the digits of what it takes and gives."""

    def compute(work: Work, *arguments: Value) -> Value:
        result = attempt(function, *arguments)
        work.handle_digits((*arguments, result))
        return result

    return Operation(compute, arity, metered=True)


OPERATORS = {
    "quoted": Operation(_on_demand("quotes", "quoted"), walks=False, metered=True),
    "and": Operation(partial(_connective, False), strict=False, walks=False),
    "or": Operation(partial(_connective, True), strict=False, walks=False),
    "not": Operation(_not, walks=False),
    "if": Operation(_choose, strict=False, walks=False),
    "==": Operation(_equal),
    "!=": Operation(lambda left, right: not settled(_equal(left, right))),
    **{symbol: Operation(partial(_ordered, symbol)) for symbol in ORDERS},
    "in": Operation(access.contains, walks=False, metered=True),
    "not in": Operation(lambda *arguments: not access.contains(*arguments), walks=False, metered=True),
    "is": Operation(lambda value, _: value is None, walks=False),
    "is not": Operation(lambda value, _: value is not None, walks=False),
    "+": _arithmetic(partial(numbers.additive, operator.add)),
    "-": _arithmetic(_subtract),
    "*": _arithmetic(numbers.multiply),
    "/": _arithmetic(partial(numbers.divide, operator.truediv)),
    "//": _arithmetic(partial(numbers.divide, operator.floordiv)),
    "%": _arithmetic(partial(numbers.additive, operator.mod)),
    "**": _arithmetic(numbers.power),
    "&": Operation(lambda left, right: Set.those(*_sets(left, right), held=True)),
    "|": Operation(lambda left, right: Set.union(*_sets(left, right))),
    "negate": _arithmetic(numbers.negate),
    "get": Operation(access.get, walks=False),
    "slice": Operation(access.part),
    "unpack": Operation(access.unpack, walks=False),
    "list": Operation(lambda *items: list(items), strict=False),
    "min by": Operation(partial(aggregates.extreme_by, min)),
    "max by": Operation(partial(aggregates.extreme_by, max)),
    "sorted by": Operation(aggregates.in_order_by),
}

FUNCTIONS = {
    "len": Operation(aggregates.length, walks=False, metered=True),
    "count": Operation(aggregates.count),
    "sum": Operation(aggregates.total),
    "min": Operation(partial(aggregates.extreme, min), (1, 1_000)),
    "max": Operation(partial(aggregates.extreme, max), (1, 1_000)),
    "mean": Operation(aggregates.mean),
    "median": Operation(aggregates.median),
    "abs": _arithmetic(numbers.absolute),
    "round": _arithmetic(numbers.rounded, (1, 2)),
    "about": _arithmetic(numbers.about, (2, 2)),
    "all": Operation(partial(aggregates.quantify, False)),
    "any": Operation(partial(aggregates.quantify, True)),
    "sorted": Operation(aggregates.in_order),
    "set": Operation(access.as_set, (0, 1), walks=False, metered=True),
    "cell": Operation(_on_demand("cells", "cell"), (3, 4)),
    "quote": Operation(_on_demand("quotes", "quote"), (2, 2), walks=False, metered=True),
    "only": Operation(aggregates.only),
    "number": Operation(numbers.number, (1, 2)),
    "text": Operation(texts.text),
    "date": Operation(dates.as_date),
    "days": Operation(dates.days, (2, 2)),
    "version": Operation(dates.as_version),
    "exact": Operation(texts.exact, (2, 2)),
    "matches": Operation(_on_demand("patterns", "matches"), (2, 2), metered=True),
}

METHODS = {
    "lower": Operation(partial(texts.changed, str.lower)),
    "upper": Operation(partial(texts.changed, str.upper)),
    "strip": Operation(partial(texts.changed, str.strip), (1, 2)),
    "startswith": Operation(partial(texts.has_end, str.startswith), (2, 2)),
    "endswith": Operation(partial(texts.has_end, str.endswith), (2, 2)),
    "split": Operation(texts.split, (1, 2), metered=True),
    "keys": Operation(access.keys),
    "values": Operation(access.values),
    "items": Operation(access.pairs),
}

OPERATIONS = OPERATORS | FUNCTIONS | METHODS
COMPARISONS = frozenset({"==", "!=", *ORDERS, "in", "not in", "is", "is not"})
CONDITIONS = COMPARISONS | {
    "and",
    "or",
    "not",
    "all",
    "any",
    "about",
    "exact",
    "matches",
    "quote",
    "startswith",
    "endswith",
}


def apply(operation: Operation, work: Work, *arguments: Value) -> Value:
    """One operation on single values."""
    if operation.strict:
        for argument in arguments:
            if type(argument) is Undecided:
                return argument
    try:
        return operation.function(work, *arguments) if operation.metered else operation.function(*arguments)
    except Undecided as undecided:
        return undecided.with_traceback(None)
