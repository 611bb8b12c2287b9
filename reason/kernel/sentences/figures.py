"""Whether a true check covers the figures in the sentence that it is offered for."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from reason.kernel.explanation import Explanation
from reason.kernel.language.comparison import attempt, is_numeric
from reason.kernel.language.dates import MONTHS, read_date
from reason.kernel.language.numbers import SCALES, read_number, readings, split
from reason.kernel.language.syntax import Node
from reason.kernel.language.tables import Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import StringLiteral, Value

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
_MONTH_STARTS = "|".join(name.title() for name in MONTHS if len(name) == 3)
_MONTH = rf"(?:{_MONTH_STARTS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_WRITTEN_DAY = re.compile(
    rf"(?:(?<![\w.,])(?P<day>[0-3]?\d)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})"
    rf"|\b(?P<month_first>{_MONTH})\.? (?P<day_last>[0-3]?\d)(?:st|nd|rd|th)?(?![\w%]|[.,]\d))"
    r"(?:,? (?P<year>\d{4})\b)?"
)
_CONVERSIONS = (100, 10**3, 10**6, 10**9, 10**12)

# Year, month and day. The year is 0 where none is written.
Day = tuple[int, int, int]


class Figure(NamedTuple):
    """A figure in a sentence, with each (value, rounding step) that it could stand for.

    `sign` is 1 or -1 where one is written, and 0 where it is left to words such as "fell".
    """

    text: str
    meanings: list[tuple[Fraction, Fraction]]
    sign: int


def figures_in(sentence: str, *, rescaled: bool = True) -> Iterator[Figure]:
    """With `rescaled`, 1.2 million may also be 1.2 or 1200, as in a table that is in millions or thousands."""
    for match in _FIGURE.finditer(sentence):
        found = attempt(readings, match["digits"] or _in_digits(match["spelt"]))
        found = {} if isinstance(found, Undecided) else found
        scale = match["scale"] or ""
        shifts = {0, -2 if match["percent"] else SCALES.get(scale.lower()) or _SHORT_SCALES.get(scale, 0)}
        shifts.update(range(3, max(shifts), 3))
        before = sentence[max(match.start() - 3, 0) : match.start()]
        # A lone letter may be a unit, as in 5 m, unless the figure is money.
        if not rescaled and (len(scale) > 1 or (scale and re.search("[$€£¥] ?$", before))):
            shifts = {max(shifts)}
        meanings = []
        if found:
            number = Decimal(str(found.get(".", found.get(","))))
            step = Fraction(10) ** int(number.as_tuple().exponent)
            meanings = [(Fraction(number) * Fraction(10) ** s, step * Fraction(10) ** s) for s in shifts]
        signed = re.search(r"(?<![^\s(|:])([-+−])[$€£¥]?$", before)
        yield Figure(match[0], meanings, 0 if not signed else 1 if signed[1] == "+" else -1)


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
    spelt = {(figure.text, sign) for figure in texts for sign in (0, figure.sign)}
    numbers = [Fraction(split(value)[0]) for value in used if is_numeric(value)]
    numbers += (value * (figure.sign or 1) for figure in texts for value, _ in figure.meanings)
    by_sign = {sign: sorted(abs(number) for number in numbers if number * sign >= 0) for sign in (-1, 0, 1)}
    rescaled = any(not _SCALE_NAMES.isdisjoint(_words(value)) for value in used if isinstance(value, str))
    for text, meanings, sign in figures_in(statement, rescaled=rescaled):
        if (text, sign) not in spelt and not any(_rounds_to(by_sign[sign], *meaning) for meaning in meanings):
            return _unused(f"the figure {['', '+', '-'][sign]}{text[:40]}")
    days = {day for value in used if isinstance(value, str) for day in _days_in(value)}
    for text, (year, month, day) in _written_days(statement) if days else ():
        if not any((month, day) == known[1:] and (not year or known[0] in (0, year)) for known in days):
            return _unused(f"the date {text}")
    return None


def _unused(what: str) -> Undecided:
    hint = "correct it, or check that too, or take it out of the statement"
    return Undecided("unchecked_statement", f"the statement has {what}, which the check never used", hint)


def _written_days(text: str) -> Iterator[tuple[str, Day]]:
    for match in _WRITTEN_DAY.finditer(text):
        month, day = match["month"] or match["month_first"], match["day"] or match["day_last"]
        yield match[0], (int(match["year"] or 0), MONTHS[month[:3].lower()], int(day))


def _days_in(text: str) -> Iterator[Day]:
    yield from (day for _, day in _written_days(text))
    yield from ((int(y), int(m), int(d)) for y, m, d in re.findall(r"(\d{4})-(\d\d)-(\d\d)", text))
    if isinstance(moment := attempt(read_date, text), date):
        yield moment.year, moment.month, moment.day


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


def _conversion_nodes(node: Node) -> Sequence[Node]:
    """What only converts or rounds a figure, and so must vouch for none: in `(a / b - 1) * 100`, 1, 100 and a / b."""
    constants = [arg for arg in node.args if arg.op == "const"]
    if node.op in ("*", "/"):
        return [arg for arg in constants if arg.value in _CONVERSIONS]
    if node.op in ("+", "-") and [arg.value for arg in constants] == [1] and any(arg.op == "/" for arg in node.args):
        return node.args
    return node.args[1:] if node.op == "round" else ()


def _used_values(explanation: Explanation) -> Iterator[Value]:
    for condition in explanation.deciding():
        parts = list(explanation.parts(condition))
        if not any(part.op == "path" for part in parts):
            continue
        searched = {part.args[1] for part in parts if part.op in ("in", "not in")}
        searched |= {part.args[0] for part in parts if part.op in ("matches", "quote", "quoted")}
        scaffolding = {id(node) for part in parts for node in _conversion_nodes(part)}
        for part in (part for part in parts if id(part) not in scaffolding):
            value = explanation.value(part)
            if part.op == "path":
                yield from part.value
            if part.op == "cell":
                yield from _headers(explanation.value(part.args[0]))
            if isinstance(value, Table):
                yield from (*value.titles, *value.header)
            elif isinstance(value, date):
                yield str(value)
            elif type(value) is StringLiteral or is_numeric(value):
                yield value
            elif isinstance(value, str) and len(value) <= _LONGEST_VALUE and part not in searched:
                number = attempt(read_number, value)
                yield number if is_numeric(number) else value
