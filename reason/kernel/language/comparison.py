"""Equality and order between two values: forgive format, never meaning."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date

from reason.kernel.language.alphabet import Word
from reason.kernel.language.bounds import Bounds
from reason.kernel.language.dates import as_version, comparable_moments, date_readings, is_version, read_date
from reason.kernel.language.numbers import alike, read_clock, read_number, readings, split
from reason.kernel.language.tables import Row, Rows, Selection, Table
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import (
    NUMBER_TYPES,
    SIXTIETHS,
    Quantity,
    StringLiteral,
    Truth,
    Value,
    composed,
    show,
    style_of,
    unfit,
)
from reason_contracts.errors import suggest

ORDERS: dict[str, Callable[[Value, Value], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
BOOLEANS = {"true": True, "false": False}
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# Marks between two letters, between a word and a number, and at the end. Those of "1.5", "A-" and "C++" all count.
_INCIDENTAL = re.compile(r"(?<=[^\W\d_])(?:[-‐–.,'’\s]+(?=[^\W\d_])|\s+(?=\d))|(?<=\w)[.,;:!*†\s]+$|(?<=\s)\s+")

WORDINGS = {
    "==": "{0} is {1}",
    "!=": "{0} is not {1}",
    "<": "{0} is less than {1}",
    "<=": "{0} is at most {1}",
    ">": "{0} is more than {1}",
    ">=": "{0} is at least {1}",
}


def attempt(function: Callable[..., Value], *arguments: Value) -> Value:
    """Call `function`, turning an undecided outcome into a value."""
    try:
        return function(*arguments)
    except Undecided as undecided:
        return undecided.with_traceback(None)


def settled(value: Value) -> Value:
    """Raise `value` if it is undecided, and otherwise return it."""
    if type(value) is Undecided:
        raise value
    return value


def as_truth(value: Value) -> Truth:
    if type(value) is bool or type(value) is Undecided:
        return value
    if value is None:
        return unfit(value, "true or false")
    if isinstance(value, str) and value.strip().lower() in BOOLEANS:
        return BOOLEANS[value.strip().lower()]
    raise Refused(
        "a value that is neither true nor false is used as a condition", "compare it, as in x > 0 or x is not None"
    )


def first_decisive(decisive: bool, truths: Iterable[Truth]) -> Truth:
    """Three-valued `or` (when True is decisive) and `and` (when False is)."""
    outcome: Truth = not decisive
    for truth in truths:
        if truth is decisive:
            return decisive
        if type(outcome) is bool:
            outcome = truth
    return outcome


def folded(text: str) -> str:
    return composed(text).strip().casefold()


def label_key(text: str) -> str:
    """What is left of a label without its letter case, width and accents, and the punctuation that people vary."""
    if text.isascii() and text.isalnum():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold().strip())
    return _INCIDENTAL.sub("", bare).replace("’", "'")


def is_numeric(value: Value) -> bool:
    return type(value) in NUMBER_TYPES or type(value) is Quantity or type(value) is Bounds


def equal(left: Value, right: Value) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return _equal_texts(left, right)
    kind = type(left)
    if kind is type(right) and (kind in NUMBER_TYPES or kind is bool):
        return bool(left == right)
    for side in (left, right):
        if side is None or type(side) is Undecided:
            raise unfit(side, "a value")
    if kind is bool or type(right) is bool:
        return _as_boolean(left) == _as_boolean(right)
    if _is_scalar(left) and _is_scalar(right):
        first, second = _comparable(left, right)
        return bool(first == second)
    return _equal_collections(left, right)


def _is_scalar(value: Value) -> bool:
    return isinstance(value, str | date) or is_numeric(value) or is_version(value)


def _as_boolean(value: Value) -> bool:
    if isinstance(value, str) and folded(value) in BOOLEANS:
        return BOOLEANS[folded(value)]
    if type(value) is not bool:
        raise unfit(value, "true or false")
    return value


def refuse_other_choice(choices: tuple[str, ...], text: Value) -> None:
    if choices and type(text) is StringLiteral and text not in choices:
        raise Refused(f"this field is never {show(text)}", suggest(text, choices))


def _equal_texts(left: str, right: str) -> bool:
    if left == right:
        return True
    refuse_other_choice(style_of(left).choices, right)
    refuse_other_choice(style_of(right).choices, left)
    if label_key(left) == label_key(right):
        if composed(left) == composed(right):
            return True
        if folded(left) == folded(right):
            raise _two_spellings(left, right, "differ only in letter case or space", "use .lower(), or exact(a, b)")
        raise _two_spellings(
            left, right, "differ only in punctuation, accents or width", "test for both with exact(a, b)"
        )
    if ":" in left and ":" in right and numbers_in(left) & numbers_in(right):
        raise _two_spellings(left, right, "may be one time in two spellings", "use number(a) == number(b)")
    if (dates := date_readings(right)) and set(dates.values()) & set(date_readings(left).values()):
        if read_date(left) == read_date(right):
            raise _two_spellings(left, right, "are one date in two spellings", "use date(a) == date(b)")
    elif type(left) is not StringLiteral and type(right) is not StringLiteral and numbers_in(left) & numbers_in(right):
        first, second = read_number(left), read_number(right)
        if first is not None and second is not None and split(first)[0] == split(second)[0]:
            raise _two_spellings(left, right, "are one number in two spellings", "use number(a), or exact(a, b)")
    return False


def numbers_in(text: str) -> set[Value]:
    """Each number that the whole of `text` could be."""
    if text.isascii() and text.isdigit() and len(text) < 30:
        return {int(text)}
    if not re.match(r"[^a-z0-9]*\d", text):
        return set()
    if time := read_clock(text):
        return {time.number, time.number * 60} if time.unit == SIXTIETHS else {time.number}
    try:
        return {split(reading)[0] for reading in readings(text).values()}
    except Undecided:  # A hash such as 123e4567 is too large to be meant as a number.
        return set()


def _two_spellings(left: str, right: str, relation: str, hint: str) -> Undecided:
    return Undecided("ambiguous_value", f"{show(left)} and {show(right)} {relation}", hint)


def _equal_collections(left: Value, right: Value) -> bool:
    if hasattr(left, "equals") or hasattr(right, "equals"):
        return bool(left.equals(right) if hasattr(left, "equals") else right.equals(left))
    if type(left) is Row and type(right) is Row and (left.table, left.index) == (right.table, right.index):
        return True
    first, second = _opened(left), _opened(right)
    if isinstance(first, dict) and isinstance(second, dict):
        if first.keys() != second.keys():
            return False
        first, second = list(first.values()), [second[key] for key in first]
    if not isinstance(first, list) or not isinstance(second, list):
        message = f"{show(left)} and {show(right)} are different kinds of value"
        raise Undecided("type_mismatch", message, "only(x) gives a list's single item, and all() tests each")
    if len(first) != len(second):
        return False
    return bool(settled(first_decisive(False, (attempt(equal, a, b) for a, b in zip(first, second, strict=True)))))


def _opened(value: Value) -> Value:
    if isinstance(value, Table):
        value = Selection(Rows(value), doubt=value.doubt)
    if isinstance(value, Selection):
        return list(value.certain().values)
    return value.fields() if isinstance(value, Row) else value


def ordered(symbol: str, left: Value, right: Value) -> bool:
    if type(left) is list and type(right) is list:
        unlike = next(((a, b) for a, b in zip(left, right, strict=False) if not equal(a, b)), None)
        return ordered(symbol, *(unlike or (len(left), len(right))))
    if type(left) not in NUMBER_TYPES or type(right) not in NUMBER_TYPES:
        left, right = _comparable(left, right)
    return ORDERS[symbol](left, right)


def _comparable(left: Value, right: Value) -> tuple[Value, Value]:
    """Two values as numbers, dates, versions or words."""
    if is_version(left) or is_version(right):
        return as_version(left), as_version(right)
    if isinstance(left, date) or isinstance(right, date):
        return comparable_moments(left, right)
    if isinstance(left, str) and isinstance(right, str):
        if read_number(left) is None or read_number(right) is None:
            if date_readings(left) or date_readings(right):
                return comparable_moments(left, right)
            return Word(left), Word(right)
        refuse_version_order(left, right)
    return alike(left, right)[:2]


def refuse_version_order(left: str, right: str) -> None:
    """Refuse two texts, such as 1.10 and 1.9, that stand one way as numbers and another as versions."""
    (major, _, minor), (other_major, _, other_minor) = left.partition("."), right.partition(".")
    if major != other_major or len(minor) == len(other_minor) or not (minor.isdecimal() and other_minor.isdecimal()):
        return
    shorter, longer = sorted((minor, other_minor), key=len)
    # Cells such as 10.5 and 10.25 are plain figures. A figure with a needless zero may not be.
    suspect = type(left) is StringLiteral or type(right) is StringLiteral or longer.endswith("0")
    if suspect and not longer.startswith("0") and longer <= shorter.ljust(len(longer), "0"):
        raise _two_spellings(left, right, "may be numbers or versions", "use number(x) or version(x)")
