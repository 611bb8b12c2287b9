"""Roots, logarithms and fractional powers: exact where they can be, and otherwise between bounds."""

import decimal
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import isqrt

from reason.kernel.language.bounds import DIGITS, between, combine, ends, origin_of
from reason.kernel.language.numbers import as_number, bounded, split
from reason.kernel.language.undecided import MAX_DIGITS, MAX_EXPONENT, Undecided, too_many_digits
from reason.kernel.language.values import Number, Value, show

_SLACK = Fraction(1, 10 ** (DIGITS - 2))


def _positive(value: Value, function: str, *, or_zero: bool = False) -> Number:
    number = split(as_number(value))[0]
    if number < 0 or (not or_zero and number <= 0):
        raise Undecided("type_mismatch", f"{show(value)} has no {function}", "test its sign first")
    return number


def _root_ends(number: Fraction) -> tuple[Fraction, Fraction]:
    square, scale = number.numerator * number.denominator, 10**DIGITS
    if (root := isqrt(square)) ** 2 == square:
        return (Fraction(root, number.denominator),) * 2
    root = isqrt(square * scale**2)
    return Fraction(root, number.denominator * scale), Fraction(root + 1, number.denominator * scale)


def sqrt(value: Value) -> Fraction:
    low, high = ends(number := _positive(value, "square root", or_zero=True))
    return between(_root_ends(low)[0], _root_ends(high)[1], ("sqrt", origin_of(number)))


def _rising(function: Callable[[decimal.Context, Decimal], Decimal], number: Number) -> Fraction:
    """A rising function of the decimal module's, whose results are correctly rounded."""
    results = []
    for end, rounding, sign in zip(ends(number), (decimal.ROUND_FLOOR, decimal.ROUND_CEILING), (-1, 1), strict=True):
        context = decimal.Context(
            DIGITS, rounding, -MAX_DIGITS, MAX_DIGITS, traps=[decimal.Overflow, decimal.Subnormal]
        )
        try:
            result = Fraction(function(context, context.divide(end.numerator, end.denominator)))
        except decimal.DecimalException:
            raise too_many_digits() from None
        results.append(result + sign * abs(result) * _SLACK if context.flags[decimal.Inexact] else result)
    return between(results[0], results[1], (function.__name__, origin_of(number)))


def exp(value: Value) -> Fraction:
    return _rising(decimal.Context.exp, split(as_number(value))[0])


def log(value: Value, base: Value = None) -> Fraction:
    number = _positive(value, "logarithm")
    natural = _rising(decimal.Context.ln, number)
    if base is None:
        return natural
    if (radix := _positive(base, "logarithm")) == 1:
        raise Undecided("type_mismatch", "1 is no base of a logarithm", "use another base")
    result = combine(operator.truediv, natural, _rising(decimal.Context.ln, radix))
    whole = round(Fraction(result))
    is_whole = abs(whole) <= 4 * MAX_DIGITS and _is_power(Fraction(radix), whole, number)
    return Fraction(whole) if is_whole else result


def _is_power(base: Fraction, exponent: int, number: Number) -> bool:
    low, high = ends(number)
    size = max(base.numerator, base.denominator).bit_length() * abs(exponent)
    return size < 16 * MAX_DIGITS and low == high == base**exponent


def power(base: Number, exponent: Number) -> Fraction:
    """Where the exponent is not whole."""
    number = _positive(base, "fractional power", or_zero=exponent > 0)
    if number == 0:
        return Fraction(0)
    result = exp(combine(operator.mul, log(number), exponent))
    (top, bottom), (low, high) = Fraction(exponent).as_integer_ratio(), ends(number)
    if bottom <= MAX_EXPONENT and abs(top) <= MAX_EXPONENT and low == high and len(set(ends(exponent))) == 1:
        # A root that is rational, as that of 27 ** (1 / 3) is, is the simplest fraction near the result.
        near = Fraction(result).limit_denominator(10 ** (DIGITS // 3))
        if _is_power(near, bottom, Fraction(bounded(low**top))):
            return near
    return result
