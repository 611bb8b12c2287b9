"""The functions and methods on text."""

from collections.abc import Callable
from datetime import date
from fractions import Fraction

from reason.kernel.language.comparison import attempt, first_decisive, is_numeric, settled
from reason.kernel.language.dates import is_version
from reason.kernel.language.documents import Document
from reason.kernel.language.numbers import as_decimal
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
    if type(value) is Fraction or (type(value) is Quantity and type(value.number) is Fraction):
        value = as_decimal(value)
    if is_numeric(value) or is_version(value) or isinstance(value, date):
        return show(value, 4_000)
    return as_text(value)


def changed(method: Callable[..., str], value: Value, *arguments: Value) -> str:
    """`lower`, `upper` and `strip`."""
    return like(as_text(value), method(composed(as_text(value)), *map(as_text, arguments)))


def split(work: Work, value: Value, separator: Value = ...) -> list[str]:
    if separator == "":
        raise Refused("text cannot be split at nothing", "give a separator")
    parts = composed(as_text(value)).split(None if separator is ... else composed(as_text(separator)))
    work.spend(len(parts))
    kind = type(like(as_text(value), ""))
    return list(map(kind, parts))


def holds_text(test: Callable[[str, str], bool], value: Value, piece: Value) -> bool:
    """`in`, `startswith` and `endswith`."""
    whole, part = composed(as_text(value)), composed(as_text(piece))
    if not part:
        raise unfit(None, "text")
    if test(whole, part):
        return True
    if test(whole.casefold(), part.casefold()):
        message = f"{show(piece)} is there only in another letter case"
        raise Undecided("ambiguous_value", message, "use .lower() on both sides, or matches(text, pattern)")
    return False


def has_end(test: Callable[[str, str], bool], value: Value, ends: Value) -> bool:
    """`startswith` and `endswith`, which also take a tuple of texts."""
    options = ends if isinstance(ends, list) else [ends]
    return bool(settled(first_decisive(True, [attempt(holds_text, test, value, end) for end in options])))


def exact(left: Value, right: Value) -> bool:
    return composed(as_text(left)) == composed(as_text(right))
