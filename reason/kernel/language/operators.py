"""The operators and functions whose work depends on the kinds of their operands."""

import operator
from fractions import Fraction

from reason.kernel.language import access, date_parts, dates, numbers, sequences
from reason.kernel.language.bounds import Bounds
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.comparison import (
    as_truth,
    attempt,
    equal,
    first_decisive,
    ordered,
    settled,
)
from reason.kernel.language.habits import JOIN_TEXTS
from reason.kernel.language.sets import Set
from reason.kernel.language.tables import Selection, Table
from reason.kernel.language.undecided import MAX_EXPONENT, Refused, Undecided
from reason.kernel.language.values import StringLiteral, Truth, Value, show, unfit


def connective(decisive: bool, *operands: Value) -> Truth:
    return first_decisive(decisive, [as_truth(operand) for operand in operands])


def negation(operand: Value) -> bool:
    return not settled(as_truth(operand))


def choose(condition: Value, chosen: Value, otherwise: Value) -> Value:
    return chosen if settled(as_truth(condition)) else otherwise


def sets(left: Value, right: Value) -> tuple[Set, Set]:
    for side in (left, right):
        if not isinstance(side, Set):
            raise unfit(side, "a set", "make it one with set(x)")
    return left, right


def equals(left: Value, right: Value) -> Truth:
    if type(left) is Set and type(right) is Set:
        return first_decisive(False, [attempt(left.within, right), attempt(right.within, left)])
    return equal(left, right)


def in_order(symbol: str, left: Value, right: Value) -> Truth:
    if type(left) is not Set and type(right) is not Set:
        return ordered(symbol, left, right)
    smaller, larger = sets(left, right) if symbol[0] == "<" else sets(right, left)
    proper = "=" in symbol or attempt(lambda: not larger.within(smaller))
    return first_decisive(False, [attempt(smaller.within, larger), proper])


def add(left: Value, right: Value) -> Value:
    if isinstance(left, list | Selection) and isinstance(right, list | Selection):
        return sequences.joined(left, right)
    if dates.is_moment(left):
        return date_parts.shifted(operator.add, left, right)
    if any(type(side) is StringLiteral and numbers.read_number(side) is None for side in (left, right)):
        raise Refused("+ does not join texts", JOIN_TEXTS)
    if all(isinstance(side, str) and attempt(numbers.read_number, side) is None for side in (left, right)):
        raise unfit(left, "a number", f"to join texts, {JOIN_TEXTS}")
    return numbers.additive(operator.add, left, right)


def subtract(left: Value, right: Value) -> Value:
    if type(left) is Set or type(right) is Set:
        return Set.those(*sets(left, right), held=False)
    if dates.is_moment(left):
        return date_parts.shifted(operator.sub, left, right)
    return numbers.additive(operator.sub, left, right)


def is_there(value: Value) -> bool:
    """`(x := ...) and ...`, where Python would stop at a value that is empty or zero."""
    if type(value) is bool or value is None:
        return value is True
    is_collection = isinstance(value, list | dict | Selection | Table | Set | Breakdown)
    if not len(access.items_of(value).items) if is_collection else attempt(equal, value, 0) is True or value == "":
        hint = "name it where it is first used, as in (x := ...) >= 0"
        raise Undecided("ambiguous_value", f"{show(value)} was named with :=, and would be false in Python", hint)
    return True


def make_date(*parts: Value) -> Value:
    return dates.as_date(parts[0]) if len(parts) == 1 else date_parts.made(*parts)


def make_datetime(*parts: Value) -> Value:
    return dates.as_moment(parts[0]) if len(parts) == 1 else date_parts.made(*parts)


def power(base: Value, exponent: Value) -> Value:
    times = numbers.split(numbers.as_number(exponent))[0]
    if abs(Fraction(times)) > MAX_EXPONENT:
        raise Undecided("too_costly", f"an exponent is above {MAX_EXPONENT}", "use a smaller exponent")
    if type(times) is not Bounds and times == int(times):
        return numbers.power(base, int(times))
    from reason.kernel.language import irrational

    return irrational.power(numbers.split(numbers.as_number(base))[0], times)
