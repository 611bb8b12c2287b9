"""Every operator, function and method of the language, each with its traits. To add one, add it here."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from typing import Any

from reason.kernel.language import (
    access,
    aggregates,
    date_parts,
    dates,
    mistakes,
    numbers,
    operators,
    ranking,
    sequences,
    texts,
    wordings,
)
from reason.kernel.language.comparison import (
    ORDERS,
    WORDINGS,
    attempt,
    settled,
)
from reason.kernel.language.operation import Operation
from reason.kernel.language.sets import Set
from reason.kernel.language.syntax import Node, free_in
from reason.kernel.language.tables import Selection
from reason.kernel.language.values import Value
from reason.kernel.language.wordings import by_count
from reason.kernel.language.work import Work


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


def _test(function: Callable[..., Value], arity: tuple[int, int] = (2, 2), **traits: Any) -> Operation:
    return Operation(function, arity, **{"gives": "truth", "shown_as": "call", "selects": True, **traits})


def _first_rows(rows: Selection, _: Value) -> Iterable[int]:
    return range(len(rows.origin))


def _rows_that_are(decisive: bool, rows: Selection, _: Value) -> Iterable[int]:
    found = rows.items.where_is(decisive)
    return map(found.__getitem__, range(len(found)))


def _row_of_result(rows: Selection, result: Value) -> Iterable[int]:
    plain = rows.items.numbers
    return [plain.index(result)] if plain and result in plain else ()


_comparison = partial(Operation, gives="truth", shown_as="comparison")
_connective_of = partial(Operation, gives="truth", shown_as="connective", walks=False)
_aggregate = partial(Operation, rows_shown=_first_rows)
_quoting = partial(Operation, walks=False, metered=True, selects=True, witness=_on_demand("quotes", "witness"))
_infix = partial(_arithmetic, is_infix=True)
_conversion = partial(Operation, keeps_meaning=True)
_picking = partial(Operation, gives="either", picks=True)
_searching = partial(_conversion, takes_pattern=True, metered=True, selects=True)
_DEVIATION = ("standard deviation", "stdev", "std dev", "sd")


OPERATORS = {
    "and": _connective_of(partial(operators.connective, False), strict=False),
    "or": _connective_of(partial(operators.connective, True), strict=False, misleads=mistakes.offers_alternatives),
    "not": _connective_of(operators.negation),
    "if": Operation(
        operators.choose,
        gives="either",
        strict=False,
        walks=False,
        misleads=mistakes.offers_alternatives,
        wording="{1} if {0}, and otherwise {2}",
        is_infix=True,
    ),
    "==": _comparison(operators.equals, wording=WORDINGS["=="]),
    "!=": _comparison(lambda left, right: not settled(operators.equals(left, right)), wording=WORDINGS["!="]),
    **{symbol: _comparison(partial(operators.in_order, symbol), wording=WORDINGS[symbol]) for symbol in ORDERS},
    "in": _comparison(access.contains, walks=False, metered=True, wording="{0} is in {1}"),
    "not in": _comparison(
        lambda *arguments: not access.contains(*arguments), walks=False, metered=True, wording="{0} is not in {1}"
    ),
    "is": _comparison(lambda value, _: access.is_empty(value), walks=False, wording="{0} is empty"),
    "is not": _comparison(lambda value, _: not access.is_empty(value), walks=False, wording="{0} is not empty"),
    "+": _infix(operators.add, wording="{0} plus {1}"),
    "-": _infix(operators.subtract, wording="{0} minus {1}"),
    "*": _infix(numbers.multiply, misleads=mistakes.cancels_by_zero, wording="{0} times {1}"),
    "/": _infix(partial(numbers.divide, operator.truediv), wording="{0} divided by {1}"),
    "//": _infix(partial(numbers.divide, operator.floordiv), wording="{0} divided by {1}, rounded down"),
    "%": _infix(partial(numbers.additive, operator.mod), wording="the remainder of {0} divided by {1}"),
    "**": _infix(operators.power, misleads=mistakes.cancels_by_zero, wording="{0} to the power of {1}"),
    "negate": _infix(numbers.negate, wording="minus {0}"),
    "&": Operation(
        lambda left, right: Set.those(*operators.sets(left, right), held=True), wording="those in both {0} and {1}"
    ),
    "|": Operation(lambda left, right: Set.union(*operators.sets(left, right)), wording="those in {0} or {1}"),
    "get": Operation(access.get, gives="either", picks=True, walks=False, selects=True, wording=wordings.of_item),
    "slice": Operation(access.part, selects=True, wording=wordings.of_slice),
    "unpack": _conversion(access.unpack, walks=False, wording="{0}"),
    "[]": Operation(lambda *items: list(items), strict=False, wording="[{all}]"),
    # These stand for calls that the parser rewrites: with `key=` or `default=`, f-strings, and the like.
    "min by": _picking(partial(ranking.extreme_by, min), wording="the one with the lowest {item} among {rows}"),
    "max by": _picking(partial(ranking.extreme_by, max), wording="the one with the highest {item} among {rows}"),
    "sorted by": Operation(ranking.in_order_by, wording=partial(wordings.of_order, "{rows} by {item},")),
    "is nothing": Operation(sequences.is_nothing, gives="truth", walks=False, wording="{0} has no items"),
    "named": Operation(operators.is_there, gives="truth", walks=False, wording="there is {0}"),
    "f-string": Operation(
        _on_demand("formatting", "concatenated"), misleads=mistakes.brings_own_words, wording="the text made of {all}"
    ),
    "formatted": _conversion(
        _on_demand("formatting", "formatted"),
        selects=True,
        misleads=mistakes.has_own_layout,
        wording="{0}, written as {1}",
    ),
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
        aggregates.total_from,
        (1, 2),
        named=("start",),
        wording=by_count("the sum of {0}", "the sum of {0}, plus {1}"),
        said_as=("total", "totalled", "totaled", "totals", "sum", "combined"),
        is_implied=True,
    ),
    **{
        name: Operation(
            partial(ranking.extreme, choose), (1, 1_000), ("key", "default"), rows_shown=_row_of_result, wording=wording
        )
        for name, choose, wording in (("min", min, "the lowest of {all}"), ("max", max, "the highest of {all}"))
    },
    "mean": _aggregate(
        aggregates.mean,
        wording="the mean of {0}",
        said_as=("average", "averaged", "averages", "averaging", "mean", "avg", "typical", "per", "apiece"),
    ),
    "median": _aggregate(ranking.median, wording="the median of {0}", said_as=("median",)),
    **{
        name: _aggregate(_on_demand("statistics", name), wording=f"the {words} of {{0}}", said_as=said_as)
        for name, words, said_as in (
            ("stdev", "standard deviation, as of a sample,", _DEVIATION),
            ("pstdev", "standard deviation, as of a population,", _DEVIATION),
            ("variance", "variance, as of a sample,", ("variance",)),
            ("pvariance", "variance, as of a population,", ("variance",)),
        )
    },
    "percentile": _aggregate(
        _on_demand("statistics", "percentile"),
        (2, 3),
        named=("method",),
        selects=True,
        wording=by_count("percentile {1} of {0}", "percentile {1} of {0}, by the method {2}"),
        said_as=("percentile", "quartile", "decile", "quantile"),
    ),
    "correlation": _aggregate(
        _on_demand("statistics", "correlation"),
        (2, 2),
        wording="Pearson's correlation of {0} with {1}",
        said_as=("correlation", "correlated", "correlate", "correlates"),
    ),
    "mode": _picking(_on_demand("grouping", "mode"), metered=True, wording="the most common of {0}"),
    "groups": Operation(
        _on_demand("grouping", "groups"), (1, 2), ("key",), metered=True, wording="{rows}, grouped by {item}"
    ),
    "Counter": Operation(_on_demand("grouping", "counter"), metered=True, wording="the count of each of {0}"),
    "dict": Operation(_on_demand("grouping", "as_dict"), (0, 1), metered=True, wording=wordings.of_dict),
    "sqrt": _arithmetic(_on_demand("irrational", "sqrt"), wording="the square root of ({0})"),
    "exp": _arithmetic(_on_demand("irrational", "exp"), wording="e to the power of ({0})"),
    "log": _arithmetic(
        _on_demand("irrational", "log"),
        (1, 2),
        selects=True,
        wording=by_count("the natural logarithm of ({0})", "the logarithm of ({0}) to base {1}"),
    ),
    **{
        name: _infix(partial(numbers.to_whole, step), wording=f"{{0}}, {words}")
        for name, step, words in (
            ("int", math.trunc, "as a whole number"),
            ("floor", math.floor, "rounded down"),
            ("ceil", math.ceil, "rounded up"),
        )
    },
    "abs": _arithmetic(numbers.absolute, wording="the size of ({0})"),
    "round": _infix(
        numbers.rounded,
        (1, 2),
        named=("ndigits",),
        selects=True,
        wording=by_count("{0}, rounded", "{0}, rounded to {1} places"),
    ),
    "about": _arithmetic(
        numbers.about,
        (2, 3),
        named=("tolerance",),
        gives="truth",
        shown_as="call",
        selects=True,
        validate=mistakes.require_written_number,
        wording=by_count("{0} rounds to {1}", "{0} is within {2} of {1}"),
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
    "sorted": Operation(ranking.in_order, keywords=("key", "reverse"), wording=partial(wordings.of_order, "{0},")),
    "set": _conversion(access.as_set, (0, 1), walks=False, metered=True, wording="the distinct values of {0}"),
    "cell": Operation(
        _on_demand("cells", "cell"),
        (3, 4),
        named=("section",),
        selects=True,
        witness=_on_demand("cells", "witness"),
        wording=by_count("{1} under {2} in {0}", "{1} in the section {3}, under {2} in {0}"),
    ),
    "quote": _quoting(
        _on_demand("quotes", "quote"),
        (2, 2),
        gives="truth",
        validate=mistakes.refuse_blank_quote,
        wording="{0} says {1}",
    ),
    "list": _conversion(sequences.as_list, (0, 1), wording="{0}"),
    "next": _picking(
        sequences.first,
        (1, 2),
        walks=False,
        selects=True,
        misleads=partial(mistakes.has_own_default, position=1),
        rows_shown=lambda rows, _: range(min(len(rows.origin), 1)),
        wording=by_count("the first of {0}", "the first of {0}, or else {1}"),
    ),
    "enumerate": Operation(
        sequences.enumerated,
        (1, 2),
        named=("start",),
        wording=by_count("{0}, numbered from 0", "{0}, numbered from {1}"),
    ),
    "zip": Operation(sequences.zipped, (1, 100), wording="{all}, side by side"),
    "pairwise": Operation(sequences.pairwise, wording="each two neighbours in {0}"),
    "reversed": Operation(sequences.backwards, wording="{0}, backwards"),
    "range": Operation(
        sequences.counting,
        (1, 3),
        metered=True,
        wording=by_count(
            "the numbers below {0}",
            "the numbers from {0} to before {1}",
            "those from {0} to before {1}, in steps of {2}",
        ),
    ),
    "only": _aggregate(aggregates.only, gives="either", picks=True, keeps_meaning=True, wording="{0}"),
    "number": _conversion(numbers.number, (1, 2), selects=True, wording=by_count("{0}", "{0} in {1}")),
    "text": _conversion(texts.text, wording="{0} as text"),
    "str": _conversion(_on_demand("formatting", "as_str"), wording="{0} as text"),
    "date": _conversion(
        operators.make_date,
        (1, 3),
        validate=mistakes.require_whole_date,
        wording=by_count("the date {0}", "the date {0}-{1}-{2}"),
    ),
    "datetime": _conversion(operators.make_datetime, (1, 6), wording="the time {all}"),
    "strptime": _conversion(date_parts.parsed, (2, 2), selects=True, wording="the date {0}"),
    "timedelta": Operation(date_parts.duration, (1, 5), named=wordings.DURATIONS, wording=wordings.of_duration),
    "days": Operation(dates.days, (2, 2), selects=True, wording="the number of days from {0} to {1}"),
    "version": _conversion(dates.as_version, wording="the version {0}"),
    "exact": _test(texts.exact, wording="{0} is exactly {1}"),
    "matches": _test(
        _on_demand("patterns", "matches"), takes_pattern=True, metered=True, wording="{0} matches the pattern {1}"
    ),
    "extract": _searching(_on_demand("patterns", "extract"), (2, 3), wording="the part of {0} that matches {1}"),
    "findall": _searching(_on_demand("patterns", "findall"), (2, 2), wording="the parts of {0} that match {1}"),
    "conforms": _test(
        _on_demand("schemas", "conforms"),
        metered=True,
        validate=mistakes.require_owners_schema,
        witness=_on_demand("schemas", "witness"),
        wording="{0} conforms to the schema {1}",
    ),
}

METHODS = {
    **{
        name: _conversion(partial(texts.changed, getattr(str, name)), wording=f"{{0}} in {case} case")
        for name, case in (("lower", "lower"), ("casefold", "lower"), ("upper", "upper"), ("title", "title"))
    },
    **{
        name: _conversion(
            partial(texts.changed, getattr(str, name)),
            (1, 2),
            selects=True,
            wording=by_count(f"{{0}}, trimmed{where}", f"{{0}}, trimmed{where} of {{1}}"),
        )
        for name, where in (("strip", ""), ("lstrip", " at its start"), ("rstrip", " at its end"))
    },
    **{
        name: _conversion(
            partial(texts.changed, getattr(str, name)), (2, 2), selects=True, wording=f"{{0}} {words} {{1}}"
        )
        for name, words in (("removeprefix", "without a leading"), ("removesuffix", "without a closing"))
    },
    **{
        name: _test(
            partial(texts.is_all, getattr(str, name)), (1, 1), shown_as="result", wording=f"{{0}} is all {what}"
        )
        for name, what in (("isdigit", "digits"), ("isnumeric", "digits"), ("isalpha", "letters"))
    },
    "replace": _conversion(
        _on_demand("formatting", "replaced"),
        (3, 3),
        metered=True,
        selects=True,
        misleads=lambda args: mistakes.brings_own_words(args[2:]),
        wording="{0}, with {2} for each {1}",
    ),
    "join": Operation(
        _on_demand("formatting", "joined"),
        (2, 2),
        metered=True,
        misleads=mistakes.brings_own_words,
        wording="{1}, joined by {0}",
    ),
    "startswith": _test(partial(texts.has_end, str.startswith), shown_as="method", wording="{0} starts with {1}"),
    "endswith": _test(partial(texts.has_end, str.endswith), shown_as="method", wording="{0} ends with {1}"),
    **{
        name: Operation(
            partial(texts.split, getattr(str, name)),
            (1, 3),
            named=("sep", "maxsplit"),
            metered=True,
            selects=True,
            wording=by_count("the words of {0}", "{0}, split at {1}", "{0}, split at {1} at most {2} times"),
        )
        for name in ("split", "rsplit")
    },
    "splitlines": Operation(texts.lines, metered=True, wording="the lines of {0}"),
    "count": Operation(sequences.occurrences, (2, 2), metered=True, selects=True, wording="how often {0} has {1}"),
    "index": Operation(
        sequences.index, (2, 2), metered=True, selects=True, wording="the position of {1} in {0}, counting from 0"
    ),
    "get": _picking(
        sequences.get_or,
        (2, 3),
        walks=False,
        metered=True,
        selects=True,
        misleads=partial(mistakes.has_own_default, position=2),
        wording=by_count("the {1} of {0}", "the {1} of {0}, or else {2}"),
    ),
    "most_common": Operation(
        _on_demand("grouping", "most_common"),
        (1, 2),
        selects=True,
        wording=by_count("{0}, from the most common down", "the {1} most common in {0}"),
    ),
    "weekday": Operation(partial(date_parts.part, "weekday"), wording="the weekday of {0}, with Monday as 0"),
    "isoweekday": Operation(partial(date_parts.part, "isoweekday"), wording="the weekday of {0}, with Monday as 1"),
    "date": _conversion(dates.as_date, wording="the date {0}"),
    "isoformat": _conversion(lambda value: dates.as_moment(value).isoformat(), wording="the date {0}"),
    "strftime": _conversion(
        date_parts.formatted, (2, 2), selects=True, misleads=mistakes.has_own_layout, wording="{0}, written as {1}"
    ),
    "total_seconds": Operation(date_parts.total_seconds, wording="the seconds in ({0})"),
    "keys": _conversion(access.keys, wording="the keys of {0}"),
    "values": _conversion(access.values, wording="the values of {0}"),
    "items": _conversion(access.pairs, wording="the pairs of {0}"),
}

OPERATIONS = OPERATORS | FUNCTIONS | {f".{name}": method for name, method in METHODS.items()}


def combine(op: str, *args: Node) -> Node:
    return Node(op, args, None, free_in(args), OPERATIONS[op])
