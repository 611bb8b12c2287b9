"""The parts of dates, times and durations, and arithmetic with them."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from fractions import Fraction

from reason.kernel.language.dates import MONTH_NAMES, MONTHS, WEEKDAYS, as_moment, date_readings, days
from reason.kernel.language.numbers import exactly, read_clock, whole
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import SECONDS, Quantity, Value, show, unfit

_DAY = 86_400
_OF_A_DAY: dict[str, Callable[[date], int]] = {
    "year": lambda day: day.year,
    "quarter": lambda day: (day.month + 2) // 3,
    "month": lambda day: day.month,
    "day": lambda day: day.day,
    "weekday": date.weekday,
    "isoweekday": date.isoweekday,
}
_OF_A_TIME = ("hour", "minute", "second")
PARTS = frozenset({*_OF_A_DAY, *_OF_A_TIME, "days"})
# Dates that lack a day or a year still have their other parts.
_PARTIAL = (
    r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])",
    r"(?P<month>[a-z]{3,9})\.?,? (?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9})\.? (?P<day>[0-3]?\d)",
    r"(?P<day>[0-3]?\d) (?P<month>[a-z]{3,9})",
)
_SECONDS_IN = (_DAY, 1, 60, 3_600, 7 * _DAY)
_LONGEST_FORMAT = 100


def part(name: str, value: Value) -> int:
    """As it is written, in whatever time zone that is."""
    if name == "days":
        return int(total_seconds(value) // _DAY)
    if name in _OF_A_TIME:
        return _of_a_time(name, value)
    if isinstance(value, str):
        if len(agreed := {_OF_A_DAY[name](day) for day in date_readings(value).values()}) == 1:
            return agreed.pop()
        if (found := _of_a_partial_date(name, value)) is not None:
            return found
    return _OF_A_DAY[name](as_moment(value))


def _of_a_partial_date(name: str, text: str) -> int | None:
    match = next(filter(None, (re.fullmatch(layout, text.strip().lower()) for layout in _PARTIAL)), None)
    if not match or not (month := int(match["month"]) if match["month"].isdigit() else MONTHS.get(match["month"])):
        return None
    found = {**match.groupdict(), "month": month, "quarter": (month + 2) // 3}.get(name)
    return None if found is None else int(found)


def _of_a_time(name: str, value: Value) -> int:
    clock = read_clock(value) if isinstance(value, str) else value
    if type(clock) is Quantity and ":" in clock.unit:
        seconds = int(clock.number) * (1 if clock.unit == SECONDS else 60)
        if 0 <= seconds < _DAY:
            return (seconds // 3_600, seconds // 60 % 60, seconds % 60)[_OF_A_TIME.index(name)]
    elif isinstance(moment := as_moment(value), datetime):
        return int(getattr(moment, name))
    raise unfit(value, "a time of day")


def total_seconds(value: Value) -> Fraction:
    duration = read_clock(value) if isinstance(value, str) else value
    if type(duration) is not Quantity or ":" not in duration.unit:
        raise unfit(value, "a duration", "subtract two dates or times first")
    if duration.unit != SECONDS:
        hint = 'take its parts, as in int(x.split(":")[0]) * 60 + int(x.split(":")[1])'
        raise Undecided("ambiguous_value", f"{show(value)} may be hours and minutes, or minutes and seconds", hint)
    return Fraction(duration.number)


def duration(*amounts: Value) -> Quantity:
    """`timedelta`, from days, seconds, minutes, hours and weeks."""
    given = zip(amounts, _SECONDS_IN, strict=False)
    return Quantity(sum((exactly(amount) * size for amount, size in given if amount is not ...), Fraction()), SECONDS)


def made(*parts: Value) -> date:
    """`date(y, m, d)` and `datetime(y, m, d, h, m, s)`."""
    try:
        return (date if len(parts) == 3 else datetime)(*map(whole, parts))
    except (ValueError, OverflowError, TypeError):
        raise unfit(list(parts), "a date") from None


def shifted(operation: Callable[[Value, Value], Value], left: Value, right: Value) -> Value:
    """`+` and `-`, where the left side is a date."""
    if operation is operator.sub and (isinstance(right, date) or (isinstance(right, str) and date_readings(right))):
        return Quantity(days(right, left) * _DAY, SECONDS)
    if type(right) is not Quantity:
        raise unfit(right, "a duration", "write timedelta(days=n)")
    moment, seconds = as_moment(left), total_seconds(right)
    if (seconds % 1 if isinstance(moment, datetime) else seconds % _DAY) or hasattr(moment, "rest"):
        raise unfit(right, "a whole number of days, or of seconds after a time")
    try:
        return operation(moment, timedelta(seconds=int(seconds)))
    except OverflowError:
        raise unfit(right, "a duration that the calendar has room for") from None


def parsed(text: Value, layout: Value) -> date:
    """`strptime`. A layout with no time gives a day."""
    if not isinstance(text, str):
        raise unfit(text, "text")
    codes = _codes(layout, "YyBbmdAajHIMSpfz%")
    # As in Python, the year is 1900 if none is given. Saying so spares a warning in later versions.
    year = ("", "") if {"Y", "y"} & codes else ("1900 ", "%Y ")
    try:
        moment = datetime.strptime(year[0] + text, year[1] + layout)
    except (ValueError, re.error):
        raise unfit(text, f"a date like {show(layout)}", "give the layout that the cells have") from None
    return moment if set("HIMS") & codes else moment.date()


def formatted(value: Value, layout: Value) -> str:
    """`strftime`, in English."""
    _codes(layout, "YyBbmdAaHMS%")

    def spelt(code: re.Match[str]) -> str:
        letter = code[1]
        if letter in "AaBb":
            name = (
                WEEKDAYS[part("weekday", value)].title()
                if letter in "Aa"
                else MONTH_NAMES[part("month", value) - 1].title()
            )
            return name if letter.isupper() else name[:3]
        names = {"Y": "year", "y": "year", "m": "month", "d": "day", "H": "hour", "M": "minute", "S": "second"}
        return "%" if letter == "%" else f"{part(names[letter], value):04}"[0 if letter == "Y" else 2 :]

    return re.sub("%(.)", spelt, layout)


def _codes(layout: Value, known: str) -> set[str]:
    if not isinstance(layout, str) or len(layout) > _LONGEST_FORMAT:
        raise unfit(layout, "a layout", 'write one like "%Y-%m"')
    if unknown := (codes := set(re.findall("%(.?)", layout))) - set(known):
        raise Refused(f"a layout cannot hold %{min(unknown)}", f"use {' '.join(f'%{code}' for code in known[:-1])}")
    return codes
