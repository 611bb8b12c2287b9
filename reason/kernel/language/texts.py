"""The functions and methods on text."""

from collections.abc import Callable
from datetime import date
from fractions import Fraction

from reason.kernel.language.comparison import attempt, first_decisive, is_numeric, settled
from reason.kernel.language.dates import is_version
from reason.kernel.language.documents import Document
from reason.kernel.language.numbers import as_decimal, whole
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import PLAIN, Quantity, StringLiteral, Value, composed, show, style_of, styled, unfit
from reason.kernel.language.work import Work


def as_text(value: Value) -> str:
    if isinstance(value, Document):
        value = settled(value["text"])
    if not isinstance(value, str):
        raise unfit(value, "text", "text(x) spells out a number")
    return value


def like(original: str, text: str) -> str:
    """Text made from `original`, which keeps where it came from and how its column writes numbers."""
    if (style := style_of(original)) is PLAIN:
        return StringLiteral(text) if type(original) is StringLiteral else text
    return styled(style._replace(choices=()))(text)


def text(value: Value) -> str:
    if type(value) is bool:
        return str(value).lower()
    if isinstance(value.number if type(value) is Quantity and ":" not in value.unit else value, Fraction):
        value = as_decimal(value)
    if is_numeric(value) or is_version(value) or isinstance(value, date):
        return show(value, 4_000)
    return as_text(value)


def changed(method: Callable[..., str], value: Value, *arguments: Value) -> str:
    """`lower`, `strip` and their like."""
    return like(as_text(value), method(composed(as_text(value)), *map(as_text, arguments)))


def is_all(method: Callable[[str], bool], value: Value) -> bool:
    """`isdigit` and its like. An empty cell is not."""
    return value is not None and method(text(value))


def lines(work: Work, value: Value) -> list[str]:
    work.spend(len(parts := as_text(value).splitlines()))
    return parts


def split(
    method: Callable[..., list[str]], work: Work, value: Value, separator: Value = ..., most: Value = -1
) -> list[str]:
    if separator == "":
        raise Refused("text cannot be split at nothing", "give a separator")
    at = None if separator is ... or separator is None else composed(as_text(separator))
    parts = method(composed(as_text(value)), at, max(min(whole(most), len(as_text(value))), -1))
    work.spend(len(parts))
    kind = type(like(as_text(value), ""))
    return list(map(kind, parts))


def holds_text(test: Callable[[str, str], bool], value: Value, piece: Value) -> bool:
    """`in`, `startswith` and `endswith`."""
    subject, part = composed(as_text(value)), composed(as_text(piece))
    if not part:
        raise unfit(None, "text")
    if test(subject, part):
        return True
    if test(subject.casefold(), part.casefold()):
        message = f"{show(piece)} is there only in another letter case"
        raise Undecided("ambiguous_value", message, "use .lower() on both sides, or matches(text, pattern)")
    return False


def has_end(test: Callable[[str, str], bool], value: Value, ends: Value) -> bool:
    """`startswith` and `endswith`, which also take a tuple of texts."""
    options = ends if isinstance(ends, list) else [ends]
    return bool(settled(first_decisive(True, [attempt(holds_text, test, value, end) for end in options])))


def exact(left: Value, right: Value) -> bool:
    return composed(as_text(left)) == composed(as_text(right))
