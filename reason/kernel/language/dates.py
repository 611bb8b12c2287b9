"""Reading text as a date or a version."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partialmethod

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Number, Value, show, style_of, unfit

_MONTHS = "january february march april may june july august september october november december"
MONTH_NAMES = tuple(_MONTHS.split())
MONTHS = {name[:length]: n for n, name in enumerate(MONTH_NAMES, 1) for length in (3, 9)} | {"sept": 9}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_ZONE = r"(?P<zone>z|utc|gmt|[-+]\d\d(?::?[0-5]\d)?)"
_TIME = rf"(?:,?[t\s]\s*(?P<time>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)\s*(?P<half>[ap]m)?\s*{_ZONE}?)?"
_LAYOUTS = (
    r"(?P<year>\d{4})(?P<mark>[-/.]|\. )(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)\.?",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
    r"(?P<first>\d\d?)(?P<mark>[-/.]|\. )(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}\.?|\d\d)",
    rf"{_WEEKDAY}{_DAY}(?:\s+of)?[-/\s]*(?P<month>[a-z]{{3,9}})\.?[-/,\s]+(?P<year>\d{{4}}|\d\d)",
    rf"{_WEEKDAY}(?P<month>[a-z]{{3,9}})\.?[-\s]+{_DAY}[-,\s]+(?P<year>\d{{4}})",
)
_DAY_OF = "take the day of the time, as with date(r.time), or give both a time"


class PreciseTime(datetime):
    """A time with digits past the microsecond, which a `datetime` would drop. `rest` is them, in microseconds."""

    rest: Decimal

    def _compared(self, other: Value, relation: Callable[[Value, Value], bool]) -> bool:
        if datetime.__eq__(self, other) is True:
            return relation(self.rest, _rest(other))
        return getattr(datetime, f"__{relation.__name__}__")(self, other)  # type: ignore[no-any-return]

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = (
        partialmethod(lambda self, other, relation: self._compared(other, relation), relation=relation)
        for relation in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
    )
    __hash__ = datetime.__hash__

    def __str__(self) -> str:
        text = self.isoformat(" ", "microseconds")
        return f"{text[:26]}{format(self.rest, 'f')[2:]}{text[26:]}"


def _rest(moment: Value) -> Decimal:
    return moment.rest if type(moment) is PreciseTime else Decimal(0)


def kind_of_moment(value: Value) -> tuple[type, bool]:
    """Two moments can be ordered as they are only if this is the same: day or time, and with a zone or not."""
    return datetime if isinstance(value, datetime) else type(value), bool(getattr(value, "tzinfo", None))


@lru_cache(maxsize=16_384)
def date_readings(text: str) -> dict[str, date]:
    """What `text` says as a date, under each order of day and month that makes it one."""
    if not 6 <= len(text) <= 60 or not re.search(r"\d[-/.\s,a-zA-Z年년].*\d", text):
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
    year = int(parts["year"].rstrip("."))
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900  # The pivot that POSIX gives %y.
    try:
        day_only = date(year, MONTHS.get(month) or int(month), int(day))
        if not parts["time"]:
            return day_only
        hour, rest = parts["time"].split(":", 1)
        hours = int(hour) % 12 + (12 if parts["half"] == "pm" else 0) if parts["half"] else int(hour)
        if int(hour) > 12 and hours != int(hour):
            return None
        zone = "Z" if parts["zone"] in ("z", "utc", "gmt") else parts["zone"] or ""
        spelling, finer = f"{day_only}T{hours:02}:{rest}{zone}", rest[len("00:00.000000") :].rstrip("0")
        if not finer:
            return datetime.fromisoformat(spelling)
        moment = PreciseTime.fromisoformat(spelling)
        moment.rest = Decimal(f"0.{finer}")
        return moment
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


def is_moment(value: Value) -> bool:
    return isinstance(value, date) or (isinstance(value, str) and bool(date_readings(value)))


def comparable_moments(left: Value, right: Value) -> tuple[date, date]:
    first, second = as_moment(left), as_moment(right)
    if isinstance(first, datetime) and isinstance(second, datetime):
        if (first.tzinfo is None) == (second.tzinfo is None):
            return first, second
        if abs(first.date() - second.date()) <= timedelta(days=2):
            raise Undecided("ambiguous_value", f"only one of {first} and {second} has a time zone", "use date(x)")
    elif type(first) is not type(second) and as_date(first) == as_date(second):
        raise Undecided("ambiguous_value", f"{first} and {second} are a day and a time in it", _DAY_OF)
    return as_date(first), as_date(second)


def days(start: Value, end: Value) -> Number:
    first, second = as_moment(start), as_moment(end)
    if kind_of_moment(first) != kind_of_moment(second):
        raise Undecided("ambiguous_value", f"{first} and {second} are not alike in time and zone", "use date(x)")
    microseconds = (second - first) // timedelta(microseconds=1) + Fraction(_rest(second)) - Fraction(_rest(first))
    return microseconds / 86_400_000_000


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
