"""What a check can hold, besides Python's own text, exact numbers, booleans, None, lists and dicts."""

import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from reason.kernel.language.bounds import Bounds
from reason.kernel.language.undecided import Undecided
from reason_contracts.claims import Witness
from reason_contracts.errors import suggest
from reason_contracts.names import loose_name

Value = Any
Number = int | Decimal | Fraction
Truth = bool | Undecided

NUMBER_TYPES = frozenset({int, Decimal, Fraction})
BLANKS = frozenset({"", "-", "‐", "–", "—", "−"})
_MARKERS = ("NA", "N/A", "N.A.", "#N/A", "<NA>", "NaN", "NaT", "NULL", "(null)", "None", "nil", "missing", "N/D", "\\N")
# What programs write for a value that is missing. In a column of text, one may as well be a value.
MISSING_MARKERS = frozenset(
    {
        ":",
        ".",
        "..",
        "...",
        "…",
        "--",
        "?",
        *(case(m) for m in _MARKERS for case in (str, str.lower, str.upper, str.title)),
    }
)
# The units of a time or a duration. "1:30" counts sixtieths of an hour or of a minute, and "1:30:00" seconds.
SIXTIETHS, SECONDS = "h:mm or m:ss", "h:mm:ss"
CLOCK_UNITS = (SIXTIETHS, SECONDS)


class Quantity:
    """A number that keeps its `%` or its currency, or a time."""

    __slots__ = ("number", "unit")

    def __init__(self, number: Number, unit: str) -> None:
        self.number, self.unit = number, unit


class StringLiteral(str):
    """Text that stands in the check itself. All other text came from evidence."""

    __slots__ = ()


class XmlText(str):
    """The text of an XML element that stands alone, and so might as well be a list of one."""

    __slots__ = ()


class Style(NamedTuple):
    """How a column writes numbers and dates. A mark or an order of None means that both readings remain.

    With `has_markers`, nothing shows whether a cell such as "NA" is a value or stands for a missing one.
    With `is_ranked`, its labels have an order of their own, such as low, medium and high.
    """

    decimal: str | None = "."
    date_order: str | None = None
    choices: tuple[str, ...] = ()
    has_markers: bool = False
    is_ranked: bool = False


PLAIN = Style()


@cache
def styled(style: Style) -> type[str]:
    """The kind of text that remembers `style`, so that a cell keeps it wherever it goes."""
    return str if style == PLAIN else type("Cell", (str,), {"style": style, "__slots__": ()})


def style_of(text: str) -> Style:
    return getattr(text, "style", PLAIN)


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def cell_text(cell: Value) -> str:
    return "" if cell is None else composed(str(cell).strip())


class Names:
    """Finds a key by its exact name, else by the one that matches apart from case and separators."""

    def __init__(self, names: Iterable[str]) -> None:
        self._loose: dict[str, list[str]] = {}
        for name in names:
            self._loose.setdefault(loose_name(name), []).append(name)

    def find(self, wanted: str) -> str | None:
        matches = self._loose.get(loose_name(wanted), [])
        exact = [name for name in matches if name == wanted]
        if len(exact or matches) > 1:
            listed = " and ".join(f'"{name}"' for name in (exact or matches)[:3])
            hint = "rename one of them in the file" if exact else 'write the exact name, as in r["Unit Price"]'
            raise Undecided("ambiguous_value", f'"{wanted}" could be {listed}', hint)
        return next(iter(exact or matches), None)

    def advice(self, wanted: str) -> str:
        from bisect import bisect

        # Only alphabetical neighbours are compared, so that a miss is cheap among any number of names.
        middle = bisect(self._sorted, loose_name(wanted))
        near = self._loose if len(self._loose) <= 60 else self._sorted[max(middle - 4, 0) : middle + 4]
        return suggest(wanted, [self._loose[name][0] for name in near])

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._loose)


class Record(dict[str, Value]):
    """A dict that also gives the source of each value."""

    behind: Mapping[str, tuple[Witness, ...]] = {}
    # For sentences: what a report is about, whatever it is named, and the key that is meant if none is said.
    subject = main_key = ""


class Sheets(Record):
    """The sheets and tables of a workbook, by name. It has no rows of its own to count."""

    def not_rows(self) -> Undecided:
        hint = f"name one: {', '.join(map(show, islice(self, 8)))}"
        return Undecided("ambiguous_value", "this file has several tables", hint)


@lru_cache(maxsize=256)
def _shared_names(keys: tuple[str, ...]) -> Names:
    return Names(keys)


class _RecordKey:
    """A record as a cache key. Evidence never changes once it is loaded, so its identity will do."""

    def __init__(self, record: dict[str, Value]) -> None:
        self.record = record

    def __hash__(self) -> int:
        return id(self.record)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _RecordKey) and other.record is self.record


@lru_cache(maxsize=16)
def _own_names(held: _RecordKey) -> Names:
    return Names(held.record)


def names_of(record: dict[str, Value]) -> Names:
    """Small records share an index by their keys, as the rows of a table do. A large one keeps its own."""
    return _shared_names(tuple(record)) if len(record) <= 64 else _own_names(_RecordKey(record))


class Lines(list[str]):
    """A document's lines. Testing for part of a line with `in` is undecided, since it is likely a mistake."""


def show(value: Value, room: int = 80) -> str:
    """A value as a check would write it, cut to about `room` characters."""
    kind = type(value)
    if kind is int or kind is bool or value is None:
        text = str(value)
    elif isinstance(value, str):
        return f'"{value}"' if len(value) <= room else f'"{value[:room]}…"'
    elif kind is Bounds and value.is_wide:
        text = f"between {digits(value.low)} and {digits(value.high)}"
    elif kind is Decimal or kind is Fraction or kind is Bounds:
        text = digits(value)
    elif kind is Quantity and value.unit in CLOCK_UNITS:
        text = _clock(value)
    elif kind is Quantity:
        text = show(value.number, room)
        unit: str = value.unit
        return f"{text}%" if unit == "%" else f"{text} {unit}" if unit.isalpha() else unit + text
    elif isinstance(value, list):
        return f"[{show_items(value, len(value), room)}]"
    elif hasattr(value, "shown"):
        return str(value.shown(room))
    elif isinstance(value, dict):
        fields = (f"{key}: {show(field, room // 3)}" for key, field in islice(value.items(), 6) if room > 8)
        text = "{" + ", ".join(fields) + (", …}" if len(value) > 6 else "}")
    else:
        text = "?" if kind is Undecided else str(value)
    return text if len(text) <= room else text[:room] + "…"


def _clock(time: Quantity) -> str:
    rest, last = divmod(abs(Fraction(time.number)), 60)
    lead = f"{int(rest) // 60}:{int(rest) % 60:02}" if time.unit == SECONDS else int(rest)
    return f"{'-' if Fraction(time.number) < 0 else ''}{lead}:{'0' if last < 10 else ''}{digits(last)}"


def worded(value: Value) -> str:
    """A constant as a reading gives it. A single plain word needs no quotation marks."""
    if isinstance(value, str):
        return value if value.isalpha() and value[0].isupper() and len(value) <= 80 else show(value)
    return "empty" if value is None else str(value).lower() if type(value) is bool else show(value)


def show_items(items: Iterable[Value], count: int, room: int = 80) -> str:
    shown: list[str] = []
    for item in items:
        if room <= 0:
            break
        shown.append(show(item, room - 4 if isinstance(item, list) else max(60, room // min(count, 30))))
        room -= len(shown[-1]) + 2
    return ", ".join(shown if len(shown) == count else [*shown, f"… {count - len(shown):,} more"])


def digits(number: Number) -> str:
    """A number in plain digits. One whose digits never end is cut, and ends in an ellipsis."""
    if not isinstance(number, Fraction):
        return format(number, "f") if isinstance(number, Decimal) else str(number)
    is_cut, number, places = type(number) is Bounds, Fraction(number), 6
    while number and abs(number) * 10**places < 100_000:
        places += 1
    scaled, rest = divmod(abs(number) * 10**places, 1)
    whole, fraction = divmod(scaled, 10**places)
    text = f"{'-' if number < 0 else ''}{whole}.{fraction:0{places}d}"
    return text + "…" if rest or is_cut else text.rstrip("0").rstrip(".")


def unfit(value: Value, wanted: str, hint: str = "") -> Undecided:
    """The undecided result for a `value` that is not of the `wanted` kind."""
    if isinstance(value, Undecided):
        return value
    if value is None:
        return Undecided(
            "empty_value", "a value is empty", "fill it in, or test for it with `is None` or `is not None`"
        )
    return Undecided("type_mismatch", f"{show(value)} is not {wanted}", hint or f"use {wanted} here")
