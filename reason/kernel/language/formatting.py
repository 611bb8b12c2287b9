"""Text that a check puts together: f-strings, `str`, `join` and `replace`."""

import re
from fractions import Fraction

from reason.kernel.language.access import items_of
from reason.kernel.language.bounds import ends
from reason.kernel.language.numbers import as_number, rounded, split, whole
from reason.kernel.language.sets import Set
from reason.kernel.language.texts import as_text, like, text
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import Value, composed, show
from reason.kernel.language.work import CHARACTERS_PER_STEP, Work

_SPECIFICATION = r"(\+?(?:0\d{1,2})?,?)(?:\.(\d{1,2})([f%])|(d)?)"


def as_str(value: Value) -> str:
    return str(value) if type(value) is bool else text(value)


def concatenated(*parts: Value) -> str:
    return "".join(map(as_str, parts))


def formatted(value: Value, specification: str) -> str:
    if "%" in specification[:-1]:
        from reason.kernel.language import date_parts

        return date_parts.formatted(value, specification)
    if not (parts := re.fullmatch(_SPECIFICATION, specification)):
        raise Refused(f"an f-string cannot format with {show(specification)}", "use ones like .1f, ,d, 02d or .0%")
    if not parts[3]:
        return format(whole(value), f"{parts[1]}d")
    number, places = split(as_number(value))[0], int(parts[2]) + 2 * (parts[3] == "%")
    if any(end * 10**places % 1 == Fraction(1, 2) for end in ends(number)):
        raise Undecided("ambiguous_value", f"{show(value)} lies halfway, and may round either way", "use round()")
    return format(split(rounded(number, places))[0], specification)


def joined(work: Work, separator: Value, value: Value) -> str:
    if isinstance(value, Set) and len(value.items) > 1:
        raise Undecided("type_mismatch", "a set has no order", "sort it first")
    parts = list(map(as_text, items_of(value).certain().values))
    work.spend(len(parts) * len(as_text(separator)) // CHARACTERS_PER_STEP)
    return as_text(separator).join(parts)


def replaced(work: Work, value: Value, old: Value, new: Value) -> str:
    original, before, after = (composed(as_text(each)) for each in (value, old, new))
    work.spend(original.count(before) * len(after) // CHARACTERS_PER_STEP)
    return like(as_text(value), original.replace(before, after))
