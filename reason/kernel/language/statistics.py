"""Spread, percentiles and correlation, computed exactly."""

import decimal
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor

from reason.kernel.language import numbers
from reason.kernel.language.aggregates import at_least_one, converted
from reason.kernel.language.bounds import Bounds, between, combine
from reason.kernel.language.columns import Column, PlainNumbers
from reason.kernel.language.irrational import sqrt
from reason.kernel.language.undecided import MAX_DIGITS, Refused, Undecided, too_many_digits
from reason.kernel.language.values import Number, Value, show, unfit
from reason_contracts.errors import suggest

# Where each method puts a share `p` of `n` sorted values, counting from 0.
_POSITIONS: dict[str, Callable[[Fraction, int], Fraction | int]] = {
    "linear": lambda p, n: p * (n - 1),
    "exclusive": lambda p, n: p * (n + 1) - 1,
    "nearest_rank": lambda p, n: ceil(p * n) - 1,
    "lower": lambda p, n: floor(p * (n - 1)),
    "higher": lambda p, n: ceil(p * (n - 1)),
}
_USUAL = ("linear", "exclusive", "nearest_rank")
_ALIASES = {"inclusive": "linear", "weibull": "exclusive", "inverted_cdf": "nearest_rank"}


def _amounts(value: Value, function: str, least: int = 1) -> tuple[Sequence[Number], str | None]:
    selection = at_least_one(value, function)
    if len(selection.items) < least:
        raise Undecided("empty_selection", f"{function} needs at least {least} values", "widen the filter")
    if (plain := selection.items.numbers) is not None:
        return plain, None
    numbers.require_one_unit(items := converted(numbers.as_number, selection))
    amounts, units = zip(*map(numbers.split, items), strict=True)
    if Bounds in set(map(type, amounts)):
        raise Undecided("type_mismatch", f"{function} needs exact values", "round each first")
    unit = next(filter(None, units), None)
    return [Fraction(each) for each in amounts] if Fraction in set(map(type, amounts)) else amounts, unit


def _comoment(first: Sequence[Number], second: Sequence[Number]) -> Fraction:
    """The sum of the products of the deviations from the means."""
    first, second = list(first), list(second)
    if Fraction in (type(first[0]), type(second[0])):
        sums = [
            _total(Fraction(a) * Fraction(b) for a, b in zip(first, second, strict=True)),
            _total(first),
            _total(second),
        ]
    else:
        exact = numbers.EXACT.copy()
        exact.prec, exact.Emax = 3 * MAX_DIGITS, 3 * MAX_DIGITS
        try:
            with decimal.localcontext(exact):
                sums = [Fraction(sum(each)) for each in (map(operator.mul, first, second), first, second)]
        except decimal.DecimalException:
            raise too_many_digits() from None
    return Fraction(numbers.bounded(sums[0] - sums[1] * sums[2] / len(first)))


def _total(amounts: Value) -> Fraction:
    """Unlike fractions make a sum whose digits grow with each, so it is bounded at each step."""
    total = Fraction(0)
    for amount in amounts:
        numbers.bounded(total := total + Fraction(amount))
    return total


def variance(value: Value) -> Fraction:
    amounts, _ = _amounts(value, "variance", 2)
    return _comoment(amounts, amounts) / (len(amounts) - 1)


def pvariance(value: Value) -> Fraction:
    amounts, _ = _amounts(value, "pvariance")
    return _comoment(amounts, amounts) / len(amounts)


def stdev(value: Value) -> Value:
    amounts, unit = _amounts(value, "stdev", 2)
    return numbers.with_unit(sqrt(_comoment(amounts, amounts) / (len(amounts) - 1)), unit)


def pstdev(value: Value) -> Value:
    amounts, unit = _amounts(value, "pstdev")
    return numbers.with_unit(sqrt(_comoment(amounts, amounts) / len(amounts)), unit)


def correlation(first: Value, second: Value) -> Fraction:
    """Pearson's."""
    (xs, _), (ys, _) = _amounts(first, "correlation", 2), _amounts(second, "correlation", 2)
    origins = [getattr(each, "origin", None) for each in (first, second)]
    tables = {getattr(origin, "table", None) for origin in origins}
    is_shifted = len(tables) == 1 and None not in tables and len({tuple(o.positions) for o in origins if o}) > 1
    if len(xs) != len(ys) or is_shifted:
        raise Undecided("type_mismatch", "the two lists are not of the same rows", "give both the same filter")
    if not (spread := _comoment(xs, xs) * _comoment(ys, ys)):
        raise Undecided("type_mismatch", "a list that never varies has no correlation", "check its filter")
    return combine(operator.truediv, _comoment(xs, ys), sqrt(spread))


def percentile(value: Value, rank: Value, method: Value = ...) -> Value:
    if method is not ... and _ALIASES.get(str(method), str(method)) not in _POSITIONS:
        raise Refused(f"there is no method {show(method)}", suggest(str(method), _POSITIONS))
    if not 0 <= (percent := numbers.exactly(rank)) <= 100:
        raise unfit(rank, "a percentage from 0 to 100")
    if 0 < percent < 1:
        hint = f"write {show(percent * 100)} for that share of the values"
        raise Undecided("ambiguous_value", f"{show(rank)} may be a share or a percentage", hint)
    amounts, unit = _amounts(value, "percentile")
    ordered = Column(amounts).take(amounts.order()) if isinstance(amounts, PlainNumbers) else Column(sorted(amounts))
    methods = _USUAL if method is ... else [_ALIASES.get(str(method), str(method))]
    found = [_at(ordered, _POSITIONS[name](percent / 100, len(ordered))) for name in methods]
    return numbers.with_unit(between(min(found), max(found), ("percentile", *found), found[0]), unit)


def _at(ordered: Column, position: Fraction | int) -> Fraction:
    position = min(max(position, 0), len(ordered) - 1)
    below, above = Fraction(ordered.at(floor(position))), Fraction(ordered.at(ceil(position)))
    return below + (above - below) * (position - floor(position))
