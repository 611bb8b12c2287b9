"""Reading text as a number, and exact arithmetic."""

import decimal
import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce

from reason.kernel.language.bounds import Bounds, combine, ends
from reason.kernel.language.undecided import MAX_DIGITS, Undecided, too_many_digits
from reason.kernel.language.values import (
    BLANKS,
    CLOCK_UNITS,
    NUMBER_TYPES,
    SECONDS,
    SIXTIETHS,
    Number,
    Quantity,
    Value,
    cell_text,
    show,
    style_of,
    styled,
    unfit,
)

# Every way of losing a digit is an error, so a Decimal here is as exact as a Fraction, and far quicker.
EXACT = decimal.Context(
    prec=MAX_DIGITS,
    Emax=MAX_DIGITS - 1,
    Emin=-MAX_DIGITS,
    traps=[decimal.Inexact, decimal.Overflow, decimal.Subnormal, decimal.InvalidOperation],
)
_LIMIT = 10**MAX_DIGITS

SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
CURRENCY = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪₫฿₴₦]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|BRL"
_SIMPLE = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
# A space may group digits, but a tab or a line break stands between two numbers.
_SPACES = r" \xa0\u2000-\u200a\u202f\u205f\u3000"
# These patterns are compiled on first use: most runs meet only simple numbers.
_DRESSED = rf"""(?x)
    (?P<before>(?:[-+−–(\s]|{CURRENCY}){{0,8}})
    (?P<digits>[.,]?[0-9](?:[0-9.,'’{_SPACES}]*[0-9])?)
    (?:[eE](?P<exponent>[-+]?[0-9]+))?
    (?P<after>(?:[-−%)\s]|{CURRENCY}|(?i:{"|".join(SCALES)})){{0,8}})"""
_CLOCK = r"(-?)([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9]))?(?:[.,]([0-9]{1,9}))?(?: ?([ap])\.?m\.?)?"
_WIDE = str.maketrans("０１２３４５６７８９．，％－＋（）＄￥", "0123456789.,%-+()$¥")
_MARKS = rf"{CURRENCY}|[A-Za-z]+|\S"
_GROUPED = {
    ".": r"([0-9]*|[1-9][0-9]{0,2}([,'’\s])[0-9]{3}(?:\2[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(\.[0-9]+)?",
    ",": r"([0-9]*|[1-9][0-9]{0,2}([.'’\s])[0-9]{3}(?:\2[0-9]{3})*)(,[0-9]+)?",
}


def readings(text: str) -> dict[str, Number | Quantity]:
    """What the whole of `text` says as a number, under each decimal mark that makes it one."""
    if len(text) > 2 * MAX_DIGITS:
        if text.isdigit():
            raise too_many_digits()
        return {}
    match = re.fullmatch(_DRESSED, text.strip() if text.isascii() else text.strip().translate(_WIDE))
    dress = match and _read_marks(match["before"], match["after"])
    # A minus may follow an amount, but "2019-" is the start of a range.
    if not match or not dress or re.fullmatch(r"(?:1[5-9]|20)\d\d ?-", match[0]):
        return {}
    sign, unit, scale = dress
    found: dict[str, Number | Quantity] = {}
    for mark, pattern in _GROUPED.items():
        if parts := re.fullmatch(pattern, match["digits"]):
            whole, fraction = re.sub(r"\D", "", parts[1]), (parts[3] or "")[1:]
            number = exact(f"{sign}{whole or 0}.{fraction}e{int(match['exponent'] or 0) + scale}")
            found[mark] = with_unit(number, unit)
    return found


def _read_marks(before: str, after: str) -> tuple[str, str | None, int] | None:
    """The sign, unit and power of ten that the marks around the digits give, if they make sense."""
    marks = re.findall(_MARKS, f"{before} {after}")
    signs = [mark for mark in marks if mark in "-+−–("]
    scales = [SCALES[mark.lower()] for mark in marks if mark.lower() in SCALES]
    units = [mark for mark in marks if mark not in "-+−–()" and mark.lower() not in SCALES]
    if max(len(signs), len(scales), len(units)) > 1 or marks.count("(") != marks.count(")"):
        return None
    return ("-" if signs and signs != ["+"] else ""), next(iter(units), None), sum(scales)


def is_figure(cell: Value) -> bool:
    """Whether a cell holds a number that is no year."""
    text = cell_text(cell)
    try:
        return bool(_SIMPLE.fullmatch(text) or readings(text)) and not re.fullmatch(r"(19|20)\d\d", text)
    except Undecided:
        return False


def exact(literal: str) -> Decimal:
    try:
        return EXACT.create_decimal(literal)
    except decimal.DecimalException:
        raise too_many_digits() from None


def read_number(text: str) -> Number | Quantity | None:
    """The number that `text` is, or None if it is none."""
    mark = style_of(text).decimal
    if simple := _SIMPLE.fullmatch(text):
        if not simple[1]:
            return int(text)
        if mark == "." or len(simple[1]) != 4:
            return Decimal(text)
    if ":" in text:
        return read_clock(text)
    found = readings(text)
    if len(found) == 2 and split(found["."])[0] != split(found[","])[0]:
        if mark is None:
            message = f"{show(text)} could be {show(found['.'])} or {show(found[','])}"
            raise Undecided("ambiguous_value", message, 'set the reader option decimal to "." or ","', "evidence")
        return found[mark]
    return next(iter(found.values()), None)


def read_clock(text: str) -> Quantity | None:
    """A time of day or a duration."""
    if not (match := re.fullmatch(_CLOCK, text.strip(), re.IGNORECASE)):
        return None
    sign, lead, middle, last, fraction, half = match.groups()
    if half and (sign or not 1 <= int(lead) <= 12):
        return None
    whole = int(lead) % 12 + (12 if half.lower() == "p" else 0) if half else int(lead)
    count = whole * 60 + int(middle)
    # "1:23.4" is minutes and seconds, and "1:23 pm" hours and minutes.
    count = count * 60 + int(last or 0) if last or half else count
    number = exact(f"{sign}{count}.{fraction}") if fraction else -count if sign else count
    return Quantity(number, SECONDS if last or half or fraction else SIXTIETHS)


def as_number(value: Value) -> Number | Quantity:
    if type(value) in NUMBER_TYPES or type(value) is Quantity or type(value) is Bounds:
        return value  # type: ignore[no-any-return]
    if isinstance(value, bool):
        raise unfit(value, "a number", "to count, write count(r for r in rows if ...)")
    if not isinstance(value, str):
        raise unfit(value, "a number")
    if (number := read_number(value)) is None:
        raise no_number(None if value.strip() in BLANKS else value)
    return number


def no_number(value: Value, wanted: str = "a number") -> Undecided:
    if isinstance(value, str) and re.search(r"\d", value):
        return unfit(value, wanted, 'take its number with extract(x, "[\\d.,]+"), or its unit with number(x, "W")')
    return unfit(value, wanted, 'compare it with text, or leave such rows out with matches(x, "\\d")')


def number(value: Value, suffix: Value = "") -> Number | Quantity:
    """The function `number`: a value as a number, once the suffix that it must have is taken off."""
    if suffix == "":
        return as_number(value)
    if not isinstance(value, str) or not isinstance(suffix, str) or not value.endswith(suffix):
        raise unfit(value, f"a number that ends in {show(suffix)}")
    return as_number(styled(style_of(value))(value.removesuffix(suffix).strip()))


def split(value: Number | Quantity) -> tuple[Number, str | None]:
    return (value.number, value.unit) if isinstance(value, Quantity) else (value, None)


def with_unit(number: Number, unit: str | None) -> Number | Quantity:
    return Quantity(number, unit) if unit else number


def shared_unit(first: str | None, second: str | None) -> str | None:
    if first and second and first != second:
        hint = 'give both times seconds, as in "10:30:00"' if ":" in first and ":" in second else "keep to one unit"
        raise Undecided("type_mismatch", f"{first} and {second} are different units", hint)
    return first or second


def alike(left: Value, right: Value) -> tuple[Number, Number, str | None]:
    """Two values as numbers that may be added or compared, and their unit."""
    (first, first_unit), (second, second_unit) = split(as_number(left)), split(as_number(right))
    unit = shared_unit(first_unit, second_unit)
    if unit in CLOCK_UNITS and ((first and not first_unit) or (second and not second_unit)):
        raise _time_as_number()
    return first, second, unit


def _time_as_number() -> Undecided:
    hint = 'write it as text, like "1:30:00"; a duration has .days and .total_seconds()'
    return Undecided("type_mismatch", "a time is not a plain number", hint)


def require_one_unit(values: Sequence[Number | Quantity]) -> None:
    """Of the items of an aggregate. Among amounts a bare number is one too, but 0.25 beside 50% could be 25%."""
    units = dict.fromkeys(unit for number, unit in map(split, values) if unit or type(number) is Bounds or number)
    unit = reduce(shared_unit, units, None)
    if None in units and unit in CLOCK_UNITS:
        raise _time_as_number()
    if None in units and unit == "%":
        raise Undecided(
            "ambiguous_value", "some items are percentages, and others are not", "write all alike", "evidence"
        )


def bounded(number: Number) -> Number:
    if not isinstance(number, Decimal) and max(abs(number.numerator), number.denominator) >= _LIMIT:
        raise too_many_digits()
    return number


_DECIMAL = {operator.add: EXACT.add, operator.sub: EXACT.subtract, operator.mul: EXACT.multiply}


def _compute(operation: Callable[[Value, Value], Number], left: Number, right: Number) -> Number:
    try:
        if type(left) is Bounds or type(right) is Bounds:
            return bounded(combine(operation, left, right))
        if type(left) is Fraction or type(right) is Fraction or operation not in _DECIMAL:
            return bounded(operation(Fraction(left), Fraction(right)))
        if type(left) is int and type(right) is int:
            return bounded(operation(left, right))
        return _DECIMAL[operation](left, right)  # type: ignore[arg-type]
    except ZeroDivisionError:
        raise Undecided("type_mismatch", "division by zero", "test the divisor first") from None
    except decimal.DecimalException:
        raise too_many_digits() from None


def additive(operation: Callable[[Value, Value], Number], left: Value, right: Value) -> Number | Quantity:
    first, second, unit = alike(left, right)
    return with_unit(_compute(operation, first, second), unit)


def multiply(left: Value, right: Value) -> Number | Quantity:
    (first, first_unit), (second, second_unit) = split(as_number(left)), split(as_number(right))
    # A percentage of an amount is still an amount.
    currency = shared_unit(*(None if unit == "%" else unit for unit in (first_unit, second_unit)))
    return with_unit(_compute(operator.mul, first, second), currency or first_unit or second_unit)


def divide(operation: Callable[[Value, Value], Number], left: Value, right: Value) -> Number | Quantity:
    (first, first_unit), (second, second_unit) = split(as_number(left)), split(as_number(right))
    if second_unit != "%":
        shared_unit(first_unit, second_unit)
    return with_unit(_compute(operation, first, second), None if first_unit == second_unit else first_unit)


def as_decimal(value: Number | Quantity) -> Number | Quantity:
    number, unit = split(value)
    try:
        if type(number) is Bounds:
            raise decimal.Inexact
        return with_unit(EXACT.divide(*number.as_integer_ratio()), unit)
    except decimal.DecimalException:
        raise Undecided("type_mismatch", "the digits of a quotient never end", "round it first") from None


def exactly(value: Value) -> Fraction:
    if type(number := split(as_number(value))[0]) is Bounds:
        raise number.doubt()
    return Fraction(number)


def whole(value: Value) -> int:
    number = split(as_number(value))[0]
    if number != int(number):
        raise unfit(value, "a whole number")
    return int(number)


def power(base: Value, times: int) -> Number | Quantity:
    number, unit = split(as_number(base))
    if type(number) is Bounds:
        product = reduce(multiply, [number] * abs(times), 1)  # type: ignore[arg-type]
        return product if times >= 0 else divide(operator.truediv, 1, product)
    # Refuse before computing: a power far past the limit is slow to make.
    if (max(map(int.bit_length, number.as_integer_ratio())) - 1) * abs(times) > _LIMIT.bit_length():
        raise too_many_digits()
    return with_unit(_compute(operator.pow, number, times), unit)


def negate(value: Value) -> Number | Quantity:
    return additive(operator.sub, 0, value)


def absolute(value: Value) -> Number | Quantity:
    return negate(value) if split(as_number(value))[0] < 0 else as_number(value)


def rounded(value: Value, places: Value = 0) -> Number | Quantity:
    """Round half away from zero."""
    number, unit = split(as_number(value))
    if unit in CLOCK_UNITS:
        raise _time_as_number()
    if abs(whole(places)) > MAX_DIGITS:
        raise too_many_digits()
    scale = Fraction(10) ** whole(places)
    steps = _stepped(number, lambda end: int(abs(end) * scale + Fraction(1, 2)) * (-1 if end < 0 else 1))
    return with_unit(exact(f"{steps}e{-whole(places)}"), unit)


def _stepped(number: Number, step: Callable[[Fraction], int]) -> int:
    low, high = ends(number)
    if (result := step(low)) != step(high):
        assert isinstance(number, Bounds)
        raise number.doubt()
    bounded(result)
    return result


def to_whole(step: Callable[[Fraction], int], value: Value) -> Number | Quantity:
    """`int`, `floor` and `ceil`."""
    number, unit = (int(value), None) if type(value) is bool else split(as_number(value))
    if unit in CLOCK_UNITS:
        raise _time_as_number()
    return with_unit(_stepped(number, step), unit)


def about(value: Value, literal: Value, tolerance: Value = ...) -> bool:
    """Whether `value` is within the tolerance of `literal`, or else rounds to it at the digits written."""
    if tolerance is not ...:
        gap, most, _ = alike(additive(operator.sub, value, literal), tolerance)
        return -most <= gap <= most
    places = 0 if isinstance(literal, int) else -int(literal.as_tuple().exponent)
    number, unit = split(as_number(value))
    if type(number) is not Bounds:
        return bool(split(rounded(value, places))[0] == literal)
    low, high = (split(rounded(with_unit(end, unit), places))[0] for end in ends(number))
    if low != high and low <= literal <= high:
        raise number.doubt()
    return bool(low == literal)
