"""Reading text as a date or a version."""

import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Number, Value, show, style_of, unfit

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:length]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 9)} | {"sept": 9}

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_ZONE = r"(?P<zone>z|utc|gmt|[-+]\d\d(?::?[0-5]\d)?)"
_TIME = rf"(?:,?[t\s]\s*(?P<time>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)\s*(?P<half>[ap]m)?\s*{_ZONE}?)?"
_LAYOUTS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)",
    rf"{_WEEKDAY}{_DAY}(?:\s+of)?[-/\s]*(?P<month>[a-z]{{3,9}})\.?[-/,\s]+(?P<year>\d{{4}}|\d\d)",
    rf"{_WEEKDAY}(?P<month>[a-z]{{3,9}})\.?[-\s]+{_DAY}[-,\s]+(?P<year>\d{{4}})",
)


@lru_cache(maxsize=16_384)
def date_readings(text: str) -> dict[str, date]:
    """What `text` says as a date, under each order of day and month that makes it one."""
    if not 6 <= len(text) <= 60 or not re.search(r"\d[-/.\s,a-zA-Z].*\d", text):
        return {}
    spelling = text.strip().lower()
    match = next(filter(None, (re.fullmatch(layout + _TIME, spelling, re.ASCII) for layout in _LAYOUTS)), None)
    if not match:
        return {}
    parts = match.groupdict()
    if "first" in parts:
        orders = {"dmy": (parts["first"], parts["second"]), "mdy": (parts["second"], parts["first"])}
    else:
        orders = dict.fromkeys(("dmy", "mdy"), (parts["day"], parts["month"]))
    found = {order: _moment(parts, day, month) for order, (day, month) in orders.items()}
    if "first" in parts and len(parts["year"]) == 2:
        found["ymd"] = _moment(parts | {"year": parts["first"].zfill(2)}, parts["year"], parts["second"])
    return {order: moment for order, moment in found.items() if moment}


def _moment(parts: dict[str, str], day: str, month: str) -> date | None:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900  # The pivot that POSIX gives %y.
    try:
        day_only = date(year, MONTHS.get(month) or int(month), int(day))
        if not parts["time"]:
            return day_only
        hour, rest = parts["time"].split(":", 1)
        hours = int(hour) % 12 + 12 * (parts["half"] == "pm") if parts["half"] else int(hour)
        if int(hour) > 12 and hours != int(hour):
            return None
        zone = "Z" if parts["zone"] in ("z", "utc", "gmt") else parts["zone"] or ""
        return datetime.fromisoformat(f"{day_only}T{hours:02}:{rest}{zone}")
    except ValueError:
        return None


def read_date(text: str) -> date | None:
    """The date or time that `text` is, or None if it is neither."""
    found = date_readings(text)
    if len(set(found.values())) <= 1:
        return next(iter(found.values()), None)
    if (order := style_of(text).date_order) in found:
        return found[order]
    message = f"{show(text)} could be {' or '.join(map(str, dict.fromkeys(found.values())))}"
    raise Undecided("ambiguous_value", message, 'set the reader option date_order to "dmy" or "mdy"', "evidence")


def as_moment(value: Value) -> date:
    moment = read_date(value) if isinstance(value, str) else value
    if not isinstance(moment, date):
        raise unfit(value, "a date", 'write dates as text, like "2026-03-31"')
    return moment


def as_date(value: Value) -> date:
    """The function `date`: the day, as written, without any time."""
    moment = as_moment(value)
    return moment.date() if isinstance(moment, datetime) else moment


def _past_microseconds(value: Value) -> list[str]:
    """The digits of a second that a `datetime` drops."""
    return re.findall(r":\d\d[.,]\d{6}(\d*[1-9])", str(value))


def comparable_moments(left: Value, right: Value) -> tuple[date, date]:
    first, second = as_moment(left), as_moment(right)
    if isinstance(first, datetime) and isinstance(second, datetime):
        if first == second and _past_microseconds(left) != _past_microseconds(right):
            raise Undecided("ambiguous_value", f"both times are {first} to the microsecond", "use exact(a, b)")
        if (first.tzinfo is None) == (second.tzinfo is None):
            return first, second
        if abs(first.date() - second.date()) <= timedelta(days=2):
            raise Undecided("ambiguous_value", f"only one of {first} and {second} has a time zone", "use date(x)")
    elif type(first) is not type(second) and as_date(first) == as_date(second):
        raise Undecided("ambiguous_value", f"{first} and {second} are a day and a time in it", "use date(x)")
    return as_date(first), as_date(second)


def days(start: Value, end: Value) -> Number:
    first, second = as_moment(start), as_moment(end)
    if type(first) is not type(second) or (
        isinstance(first, datetime) and isinstance(second, datetime) and bool(first.tzinfo) != bool(second.tzinfo)
    ):
        raise Undecided("ambiguous_value", f"{first} and {second} are not alike in time and zone", "use date(x)")
    return Fraction((second - first) // timedelta(microseconds=1), 86_400_000_000)


def is_version(value: Value) -> bool:
    return type(value).__name__ == "Version"


def as_version(value: Value) -> Value:
    from packaging.version import InvalidVersion, Version

    if is_version(value):
        return value
    if not isinstance(value, str) and type(value) not in (int, Decimal):
        raise unfit(value, "a version")
    if re.search(r"\d-\d", text := str(value)[:200]):
        message = f"{show(value)} comes before its release in SemVer, and after it in Python"
        raise Undecided("ambiguous_value", message, 'compare the part before the dash: x.split("-")[0]')
    try:
        return Version(text if len(text) < 200 else "")
    except InvalidVersion:
        raise unfit(value, "a PEP 440 version", 'cut off its suffix, as in version(x.split("-")[0])') from None
