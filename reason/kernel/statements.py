"""Whether a true check covers the figures in the sentence that it is offered for."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from reason.kernel.explanation import Explanation
from reason.kernel.language.comparison import attempt, is_numeric
from reason.kernel.language.numbers import SCALES, read_number, readings, split
from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, Written

_SHORT_SCALES = {"k": 3, "K": 3, "m": 6, "M": 6, "mn": 6, "b": 9, "B": 9, "bn": 9}
_UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SPELT = dict(zip(_UNITS + _TEENS + _TENS, (*range(20), *range(20, 100, 10)), strict=True))
# "One" is as often a pronoun: no one, the one, one of them.
_COUNTING = "(?!one of)" + "".join(f"(?<!{word} (?=one))" for word in ("no", "the", "this", "that", "each", "every"))
# Digits that follow a letter belong to a name, as in p95 or Q3.
_FIGURE = re.compile(
    r"(?<![^\W_])(?:(?<!\d[.,])(?P<digits>\d+(?:[.,]\d+)*)"
    rf"|(?P<spelt>(?ai:{_COUNTING}(?:(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_UNITS[1:])})|{'|'.join(_SPELT)})"
    r"(?: hundred)?))(?![\w-]))"
    rf"(?:\s*(?P<percent>%|(?i:per\s?cent))|\s*(?P<scale>(?i:{'|'.join(SCALES)})|{'|'.join(_SHORT_SCALES)})\b)?"
)
_SCALE_NAMES = {*SCALES, *(f"{scale}s" for scale in SCALES), *map(str.lower, _SHORT_SCALES), "mm", "000", "000s"}
_ARTICLES = {"a", "an", "the"}
# The "t" is that of "isn't".
_NEGATIONS = {"no", "not", "never", "none", "nor", "neither", "nobody", "nothing", "without", "cannot", "non", "t"}
_LONGEST_VALUE = 200


class Figure(NamedTuple):
    """A figure in a sentence, with each (value, rounding step) that it could stand for. Signs are left to words."""

    text: str
    meanings: list[tuple[Fraction, Fraction]]


def figures_in(sentence: str, *, rescaled: bool = True) -> Iterator[Figure]:
    """With `rescaled`, 1.2 million may also be 1.2 or 1200, as in a table that is in millions or thousands."""
    for match in _FIGURE.finditer(sentence):
        found = attempt(readings, match["digits"] or _in_digits(match["spelt"]))
        found = {} if isinstance(found, Undecided) else found
        scale = match["scale"] or ""
        shifts = {0, -2 if match["percent"] else SCALES.get(scale.lower()) or _SHORT_SCALES.get(scale, 0)}
        shifts.update(range(3, max(shifts), 3))
        if not rescaled and scale.lower() in SCALES:
            shifts = {max(shifts)}
        meanings = []
        if found:
            number = Decimal(str(found.get(".", found.get(","))))
            step = Fraction(10) ** int(number.as_tuple().exponent)
            meanings = [(Fraction(number) * Fraction(10) ** s, step * Fraction(10) ** s) for s in shifts]
        yield Figure(match[0], meanings)


def _in_digits(spelt: str) -> str:
    words = _words(spelt)
    return str(sum(_SPELT.get(word, 0) for word in words) * (100 if "hundred" in words else 1))


def uncovered(statement: str, explanation: Explanation, task: str) -> Undecided | None:
    """Why the check says less than `statement` does, if it does."""
    if beyond := _beyond_quotes(statement, explanation):
        message = f"the check is only a quote, and the statement {beyond}"
        return Undecided("unchecked_statement", message, "state just the quoted words, or quote all that you state")
    if not _FIGURE.search(statement):
        return None
    used: list[Value] = [task, *_used_values(explanation)]
    texts = [figure for value in used if isinstance(value, str) for figure in figures_in(value)]
    spelt = {figure.text for figure in texts}
    numbers = [abs(Fraction(split(value)[0])) for value in used if is_numeric(value)]
    numbers = sorted(numbers + [value for figure in texts for value, _ in figure.meanings])
    rescaled = any(not _SCALE_NAMES.isdisjoint(_words(value)) for value in used if isinstance(value, str))
    for figure in figures_in(statement, rescaled=rescaled):
        if figure.text not in spelt and not any(_rounds_to(numbers, *meaning) for meaning in figure.meanings):
            message = f"the statement has the figure {figure.text[:40]}, which the check never used"
            return Undecided("unchecked_statement", message, "check that figure too, or take it out of the statement")
    return None


def _beyond_quotes(statement: str, explanation: Explanation) -> str | None:
    """Where a check only finds quotes, how the statement departs from them."""
    conditions = list(explanation.deciding())
    if not all(node.op == "quote" and explanation.value(node) is True for node in conditions):
        return None
    quoted = [word for node in conditions for word in _words(explanation.value(node.args[1]))]
    stated, ahead = _words(statement), iter(quoted)
    if added := next((word for word in stated if word not in _ARTICLES and word not in ahead), None):
        return f'{"moves" if added in quoted else "says more:"} "{added[:40]}"'
    if negations(statement) != negations(" ".join(quoted)):
        return "leaves out its negation"
    return None


def negations(text: str) -> int:
    return sum(word in _NEGATIONS for word in _words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def _rounds_to(numbers: list[Fraction], figure: Fraction, step: Fraction) -> bool:
    position = bisect_left(numbers, figure - step / 2)
    return position < len(numbers) and numbers[position] < figure + step / 2


def _headers(table: Value) -> list[str]:
    blocks = table.layout.blocks if isinstance(table, Table) and table.layout else ()
    return [header for block in blocks for row in block.header_rows for header in row]


def _used_values(explanation: Explanation) -> Iterator[Value]:
    for condition in explanation.deciding():
        parts = list(explanation.parts(condition))
        if not any(part.op == "path" for part in parts):
            continue
        searched = {part.args[1] for part in parts if part.op in ("in", "not in")}
        searched |= {part.args[0] for part in parts if part.op in ("matches", "quote", "quoted")}
        for part in parts:
            value = explanation.value(part)
            if part.op == "path":
                yield from part.value
            if part.op == "cell":
                yield from _headers(explanation.value(part.args[0]))
            if isinstance(value, Table):
                yield from (*value.titles, *value.header)
            elif isinstance(value, date):
                yield str(value)
            elif type(value) is Written or is_numeric(value):
                yield value
            elif isinstance(value, str) and len(value) <= _LONGEST_VALUE and part not in searched:
                number = attempt(read_number, value)
                yield number if is_numeric(number) else value
