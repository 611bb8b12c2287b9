"""Every operator, function and method of the language, each with its traits. To add one, add it here."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib import import_module
from itertools import compress, count
from typing import Any

from reason.kernel.language import access, aggregates, dates, mistakes, numbers, texts
from reason.kernel.language.comparison import (
    ORDERS,
    WORDINGS,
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


def _by_count(*wordings: str) -> Callable[[Sequence[Node]], str]:
    """One wording for each number of arguments, from the least. The last is for any more."""
    least = len(re.findall(r"\{\d\}", wordings[0]))
    return lambda args: wordings[min(max(len(args) - least, 0), len(wordings) - 1)]


def _word_item(args: Sequence[Node]) -> str:
    position = args[1].value if args[1].op == "const" else None
    if type(position) is not int:
        return "the {1} of {0}" if args[1].op != "const" else f"the {_escaped(str(position))} of {{0}}"
    return {0: "the first of {0}", -1: "the last of {0}"}.get(position) or (
        f"number {position + 1} of {{0}}" if position > 0 else f"number {-position} from the end of {{0}}"
    )


def _word_slice(args: Sequence[Node]) -> str:
    bounds = zip((" from position {1}", " up to position {2}", " in steps of {3}"), args[1:], strict=True)
    return "the part of {0}" + "".join(words for words, bound in bounds if bound.value is not ...)


def _word_order(key: str, args: Sequence[Node]) -> str:
    return f"{key} in {'falling' if args[-1].value is True else 'rising'} order"


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


_comparison = partial(Operation, gives="truth", shown_as="comparison")
_connective_of = partial(Operation, gives="truth", shown_as="connective", walks=False)
_test = partial(Operation, arity=(2, 2), gives="truth", shown_as="call", selects=True)
_aggregate = partial(Operation, rows_shown=_first_rows)
_quoting = partial(Operation, walks=False, metered=True, selects=True, witness=_on_demand("quotes", "witness"))
_infix = partial(_arithmetic, is_infix=True)
_conversion = partial(Operation, keeps_meaning=True)

OPERATORS = {
    "and": _connective_of(partial(_connective, False), strict=False),
    "or": _connective_of(partial(_connective, True), strict=False, misleads=mistakes.offers_alternatives),
    "not": _connective_of(_not),
    "if": Operation(
        _choose,
        gives="either",
        strict=False,
        walks=False,
        misleads=mistakes.offers_alternatives,
        wording="{1} if {0}, and otherwise {2}",
        is_infix=True,
    ),
    "==": _comparison(_equal, wording=WORDINGS["=="]),
    "!=": _comparison(lambda left, right: not settled(_equal(left, right)), wording=WORDINGS["!="]),
    **{symbol: _comparison(partial(_ordered, symbol), wording=WORDINGS[symbol]) for symbol in ORDERS},
    "in": _comparison(access.contains, walks=False, metered=True, wording="{0} is in {1}"),
    "not in": _comparison(
        lambda *arguments: not access.contains(*arguments), walks=False, metered=True, wording="{0} is not in {1}"
    ),
    "is": _comparison(lambda value, _: access.is_empty(value), walks=False, wording="{0} is empty"),
    "is not": _comparison(lambda value, _: not access.is_empty(value), walks=False, wording="{0} is not empty"),
    "+": _infix(partial(numbers.additive, operator.add), wording="{0} plus {1}"),
    "-": _infix(_subtract, wording="{0} minus {1}"),
    "*": _infix(numbers.multiply, misleads=mistakes.cancels_by_zero, wording="{0} times {1}"),
    "/": _infix(partial(numbers.divide, operator.truediv), wording="{0} divided by {1}"),
    "//": _infix(partial(numbers.divide, operator.floordiv), wording="{0} divided by {1}, rounded down"),
    "%": _infix(partial(numbers.additive, operator.mod), wording="the remainder of {0} divided by {1}"),
    "**": _infix(numbers.power, misleads=mistakes.cancels_by_zero, wording="{0} to the power of {1}"),
    "negate": _infix(numbers.negate, wording="minus {0}"),
    "&": Operation(lambda left, right: Set.those(*_sets(left, right), held=True), wording="those in both {0} and {1}"),
    "|": Operation(lambda left, right: Set.union(*_sets(left, right)), wording="those in {0} or {1}"),
    "get": Operation(access.get, gives="either", walks=False, selects=True, wording=_word_item),
    "slice": Operation(access.part, selects=True, wording=_word_slice),
    "unpack": _conversion(access.unpack, walks=False, wording="{0}"),
    "list": Operation(lambda *items: list(items), strict=False, wording="[{all}]"),
    # These stand for calls that the parser rewrites: with `key=`, and a quote inside `number` or `date`.
    "min by": Operation(
        partial(aggregates.extreme_by, min), gives="either", wording="the one with the lowest {item} among {rows}"
    ),
    "max by": Operation(
        partial(aggregates.extreme_by, max), gives="either", wording="the one with the highest {item} among {rows}"
    ),
    "sorted by": Operation(aggregates.in_order_by, wording=partial(_word_order, "{rows} by {item},")),
    "quoted": _quoting(_on_demand("quotes", "quoted"), wording="{1}, as {0} has it"),
}

FUNCTIONS = {
    "len": _aggregate(
        aggregates.length,
        walks=False,
        metered=True,
        validate=mistakes.refuse_counted_conditions,
        wording="the number of items in {0}",
    ),
    "count": _aggregate(
        aggregates.count, validate=mistakes.refuse_counted_conditions, wording="the number of items in {0}"
    ),
    "sum": _aggregate(
        aggregates.total,
        wording="the sum of {0}",
        said_as=("total", "totalled", "totaled", "totals", "sum", "combined"),
        is_implied=True,
    ),
    **{
        name: Operation(
            partial(aggregates.extreme, choose), (1, 1_000), ("key",), rows_shown=_row_of_result, wording=wording
        )
        for name, choose, wording in (("min", min, "the lowest of {all}"), ("max", max, "the highest of {all}"))
    },
    "mean": _aggregate(
        aggregates.mean,
        wording="the mean of {0}",
        said_as=("average", "averaged", "averages", "averaging", "mean", "avg", "typical", "per", "apiece"),
    ),
    "median": _aggregate(aggregates.median, wording="the median of {0}", said_as=("median",)),
    "abs": _arithmetic(numbers.absolute, wording="the size of ({0})"),
    "round": _infix(
        numbers.rounded, (1, 2), selects=True, wording=_by_count("{0}, rounded", "{0}, rounded to {1} places")
    ),
    "about": _arithmetic(
        numbers.about,
        (2, 2),
        gives="truth",
        shown_as="call",
        selects=True,
        validate=mistakes.require_written_number,
        wording="{0} rounds to {1}",
    ),
    **{
        name: Operation(
            partial(aggregates.quantify, decisive),
            gives="truth",
            selects=True,
            validate=mistakes.require_conditions,
            rows_shown=partial(_rows_that_are, decisive),
            wording=f"for {which} of {{rows}}, {{item}}",
        )
        for name, decisive, which in (("all", False, "each"), ("any", True, "at least one"))
    },
    "sorted": Operation(aggregates.in_order, keywords=("key", "reverse"), wording=partial(_word_order, "{0},")),
    "set": _conversion(access.as_set, (0, 1), walks=False, metered=True, wording="the distinct values of {0}"),
    "cell": Operation(
        _on_demand("cells", "cell"),
        (3, 4),
        ("section",),
        selects=True,
        witness=_on_demand("cells", "witness"),
        wording=_by_count("{1} under {2} in {0}", "{1} in the section {3}, under {2} in {0}"),
    ),
    "quote": _quoting(
        _on_demand("quotes", "quote"),
        (2, 2),
        gives="truth",
        validate=mistakes.refuse_blank_quote,
        wording="{0} says {1}",
    ),
    "only": _aggregate(aggregates.only, gives="either", keeps_meaning=True, wording="{0}"),
    "number": _conversion(numbers.number, (1, 2), selects=True, wording=_by_count("{0}", "{0} in {1}")),
    "text": _conversion(texts.text, wording="{0} as text"),
    "date": _conversion(dates.as_date, wording="the date {0}"),
    "days": Operation(dates.days, (2, 2), selects=True, wording="the number of days from {0} to {1}"),
    "version": _conversion(dates.as_version, wording="the version {0}"),
    "exact": _test(texts.exact, wording="{0} is exactly {1}"),
    "matches": _test(
        _on_demand("patterns", "matches"), takes_pattern=True, metered=True, wording="{0} matches the pattern {1}"
    ),
}

METHODS = {
    "lower": _conversion(partial(texts.changed, str.lower), wording="{0} in lower case"),
    "upper": _conversion(partial(texts.changed, str.upper), wording="{0} in upper case"),
    "strip": _conversion(
        partial(texts.changed, str.strip),
        (1, 2),
        selects=True,
        wording=_by_count("{0}, trimmed", "{0}, trimmed of {1}"),
    ),
    "startswith": _test(partial(texts.has_end, str.startswith), shown_as="method", wording="{0} starts with {1}"),
    "endswith": _test(partial(texts.has_end, str.endswith), shown_as="method", wording="{0} ends with {1}"),
    "split": Operation(
        texts.split, (1, 2), metered=True, selects=True, wording=_by_count("the words of {0}", "{0}, split at {1}")
    ),
    "keys": _conversion(access.keys, wording="the keys of {0}"),
    "values": _conversion(access.values, wording="the values of {0}"),
    "items": _conversion(access.pairs, wording="the pairs of {0}"),
}

OPERATIONS = OPERATORS | FUNCTIONS | METHODS


def combine(op: str, *args: Node) -> Node:
    return Node(op, args, None, free_in(args), OPERATIONS[op])
