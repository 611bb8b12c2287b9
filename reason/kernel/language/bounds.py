"""A number that is known only to lie between two exact ones, as a square root is."""

import operator
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from reason.kernel.language.undecided import Undecided

# Ends are kept to about this many digits, and always rounded outwards.
DIGITS = 60
_BITS = 256
_NARROW = Fraction(1, 10**30)
NAME_A_METHOD = 'name a method, as in percentile(x, 90, method="linear")'


class Bounds(Fraction):
    """As a Fraction it is the value to show. It compares only where every number between its ends would agree.

    Two with the same `origin` were computed alike, and so are equal.
    """

    __slots__ = ("high", "low", "origin")
    low: Fraction
    high: Fraction
    origin: Hashable

    @property
    def is_wide(self) -> bool:
        """Its ends are the answers of different methods, and not the limits of a computation."""
        return self.high - self.low > (abs(self.low) + 1) * _NARROW

    def doubt(self) -> Undecided:
        if self.is_wide:
            return Undecided(
                "ambiguous_value", "the usual methods for a percentile give different answers", NAME_A_METHOD
            )
        return Undecided("ambiguous_value", "a value's digits never end, and it is too close to call", "use about()")

    def _compare(self, other: Any, relation: Callable[[Any, Any], bool]) -> bool:
        if type(other) is Bounds and self.origin == other.origin:
            return relation(0, 0)
        low, high = ends(other)
        if relation(self.low, high) != relation(self.high, low) or (
            relation is operator.eq and self.low <= high and low <= self.high
        ):
            raise (other if type(other) is Bounds and other.is_wide else self).doubt()
        return relation(self.low, high)

    def __eq__(self, other: object) -> bool:
        return hasattr(other, "as_integer_ratio") and self._compare(other, operator.eq)

    def __lt__(self, other: Any) -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: Any) -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: Any) -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: Any) -> bool:
        return self._compare(other, operator.ge)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.origin)


def ends(number: Any) -> tuple[Fraction, Fraction]:
    return (number.low, number.high) if type(number) is Bounds else (Fraction(number), Fraction(number))


def origin_of(number: Any) -> Hashable:
    return number.origin if type(number) is Bounds else Fraction(number)


def between(low: Fraction, high: Fraction, origin: Hashable, shown: Fraction | None = None) -> Fraction:
    if low == high:
        return low
    low, high = _shorter(low), -_shorter(-high)
    number = Bounds(_shorter((low + high) / 2 if shown is None else shown))
    # A long chain of sums would otherwise nest its origin without limit.
    number.low, number.high, number.origin = low, high, _Origin(origin)
    return number


def _shorter(number: Fraction) -> Fraction:
    """No greater, and with few enough digits to go on computing with."""
    if number.denominator.bit_length() <= 2 * _BITS:
        return number
    scale = Fraction(2) ** (_BITS - number.numerator.bit_length() + number.denominator.bit_length())
    return number * scale // 1 / scale


class _Origin:
    """A digest of how a number was computed."""

    __slots__ = ("_digest",)

    def __init__(self, steps: Hashable) -> None:
        from hashlib import sha256

        self._digest = sha256(repr(steps).encode()).hexdigest()

    def __repr__(self) -> str:
        return self._digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Origin) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


def combine(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Fraction:
    """Arithmetic where either side has bounds."""
    unsure = left if type(left) is Bounds else right
    (a, b), (c, d) = ends(left), ends(right)
    is_division = operation in (operator.truediv, operator.floordiv, operator.mod)
    if is_division and c <= 0 <= d and c != d:
        raise right.doubt()
    if operation is operator.mod:
        return combine(operator.sub, left, combine(operator.mul, combine(operator.floordiv, left, right), right))
    if operation is operator.sub and origin_of(left) == origin_of(right):
        return Fraction(0)
    results = [Fraction(operation(x, y)) for x in (a, b) for y in (c, d)]
    if operation is operator.floordiv and len(set(results)) > 1:
        raise unsure.doubt()
    origin = operation.__name__, origin_of(left), origin_of(right)
    return between(min(results), max(results), origin, Fraction(operation(Fraction(left), Fraction(right))))
