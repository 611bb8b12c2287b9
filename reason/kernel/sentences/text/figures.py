"""The figures in a sentence: in digits or words, with their sign, scale, unit and the words that bound them."""

import re
from collections.abc import Container, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from reason.kernel.language.comparison import attempt
from reason.kernel.language.numbers import readings
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.lexicon import Relation, Unit
from reason.kernel.sentences.text.names import Notation, notation_of
from reason.kernel.sentences.text.tokens import Phrases, Token, tokenize

_BEFORE, _AFTER = Phrases(lexicon.BEFORE_A_FIGURE), Phrases(lexicon.AFTER_A_FIGURE)
_PLAIN_NUMBER = re.compile(r"(?:[0-9]{1,30}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9})(?:\.([0-9]{1,30}))?").fullmatch
_BEFORE_A_UNIT = ("-", "business", "working", "calendar", "full", "metric")
_NOT_COUNTING = frozenset({"no", "the", "this", "that", "each", "every", "any", "which", "only", "a"})
_COMPARED = frozenset({"as", "more", "higher", "larger", "greater", "bigger", "faster", "longer", "that", "the"})
_BEFORE_A_RANK = lexicon.AUXILIARIES | {
    *("the", "our", "its", "their", "s", "at", "as", "now", "still"),
    *("rank", "ranks", "ranked", "ranking", "came", "became", "placed", "finished", "remains", "remained", "stayed"),
}
_AMOUNTS = (
    *lexicon.NUMBER_WORDS,
    *lexicon.ORDINALS,
    *lexicon.MULTIPLES,
    *lexicon.VAGUE_AMOUNTS,
    *("a", "an", "half", "once"),
)
_OPENS_A_FIGURE = frozenset(_AMOUNTS)
# How far a figure in words, such as "a third" or "doubled", may be off.
_LEEWAY = Fraction(1, 20)

Form = Literal["number", "ordinal", "percent", "points", "fraction", "one in", "multiple", "vague"]


class Figure:
    """`value` is the whole amount, and `step` its last digit: 1.2 million is 1,200,000 in steps of 100,000.

    It covers the tokens from `start` to `end`, and its own number stands at `digits`.
    """

    def __init__(self, start: int, end: int, value: Fraction, step: Fraction, form: Form = "number") -> None:
        self.start, self.digits, self.end, self.value, self.step, self.form = start, start, end, value, step, form
        self.relation: Relation = "=="
        # 1 or -1 where a sign is written. 0 leaves it to words such as "fell".
        self.sign = 0
        self.scale = 0
        self.currency: str | None = None
        self.unit: Unit | None = None
        # The 1,000 of "per 1,000".
        self.per = 1
        # -1 for the lower end of a range, and 1 for the upper.
        self.range_end = 0
        # As in "Table 2" or "#482".
        self.is_reference = False
        # It bounds every value, as in "never above 9".
        self.is_limit = False

    @property
    def is_bare(self) -> bool:
        return self.form == "number" and not (self.scale or self.currency or self.unit)

    def rescale(self, power: int) -> None:
        self.value, self.step, self.scale = self.value * 10**power, self.step * 10**power, self.scale + power

    def fits(self, amount: Fraction) -> bool:
        """Whether the figure, with its relation, is true of `amount`."""
        value, relation = self.value * (self.sign or 1), self.relation
        if relation in lexicon.OPPOSITE_BOUNDS:
            return (amount == value and "=" in relation) or (amount != value and (amount > value) == (">" in relation))
        off = abs(amount - value)
        if relation == "!=":
            return False
        if relation == "==":
            return 2 * off < self.step or (2 * off == self.step and abs(amount) < abs(value))
        is_below = abs(amount) < abs(value)
        return off <= self.margin() and (relation == "about" or (off > 0 and is_below == (relation == "nearly")))

    def margin(self) -> Fraction:
        """How far off an approximation may be. "About 121,000" is to the nearest thousand, but 140 is not about 100."""
        step = self.step
        while self.value and self.value % (step * 10) == 0:
            step *= 10
        least = self.value / 50 if self.relation in ("nearly", "just over") else 0
        return max(self.step / 2, min(step / 2, self.value / 10), Fraction(least))


def _spelt(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """A whole number in words, below a thousand, and where it ends."""
    if words[at] == "a" and (words[at + 1] in lexicon.SCALES or words[at + 1] == "dozen"):
        value = 1
    elif words[at] in lexicon.NUMBER_WORDS:
        value = lexicon.NUMBER_WORDS[words[at]]
    else:
        return None
    at += 1
    if words[at] == "dozen":
        return 12 * value, at + 1
    if words[at] == "hundred":
        rest = _spelt(words, at + 1 + (words[at + 1] == "and"))
        return (100 * value + rest[0], rest[1]) if rest and rest[0] < 100 else (100 * value, at + 1)
    units = at + (words[at] == "-")
    if value >= 20 and 0 < lexicon.NUMBER_WORDS.get(words[units], 0) < 10:
        return value + lexicon.NUMBER_WORDS[words[units]], units + 1
    return value, at


def _compares(words: Sequence[str], at: int) -> bool:
    """Whether a multiple compares, as "twice as many" does, or counts, as "twice as a guest" does."""
    return words[at] in _COMPARED and not (words[at] == "as" and words[at + 1] in lexicon.ARTICLES)


def _approximate(start: int, end: int, value: Fraction, form: Form) -> Figure:
    return Figure(start, end, value, 2 * value * _LEEWAY, form)


def _in_words(words: Sequence[str], at: int) -> Figure | None:
    word, before = words[at], words[at - 1] if at else ""
    if word in lexicon.MULTIPLES:
        is_count = word == "twice" and not _compares(words, at + 1)
        figure = Figure(at, at + 1, Fraction(2), Fraction(1))
        return figure if is_count else _approximate(at, at + 1, lexicon.MULTIPLES[word], "multiple")
    if word == "once":
        return Figure(at, at + 1, Fraction(1), Fraction(1)) if at else None
    if word == "half":
        form: Form = "multiple" if words[at + 1] in ("as", "that") else "fraction"
        return None if before in ("the", "first", "second") else _approximate(at, at + 1, Fraction(1, 2), form)
    if word in lexicon.VAGUE_AMOUNTS:
        is_amount = words[at + 1] == "of" and before != "in"
        return Figure(at, at + 1, Fraction(0), Fraction(1), "vague") if is_amount else None
    if word in lexicon.ORDINALS:
        return Figure(at, at + 1, Fraction(lexicon.ORDINALS[word]), Fraction(1), "ordinal") if word != "first" else None
    count, end = _spelt(words, at) or (int(word == "a"), at + 1)
    parts = end + (words[end] == "-")
    denominator = lexicon.FRACTIONS.get(words[parts].removesuffix("s"), 0)
    if 0 < count < denominator and (count > 1) == words[parts].endswith("s") and words[parts + 1] != "time":
        return _approximate(at, parts + 1, Fraction(count, denominator), "fraction")
    if word in ("a", "an") and end == at + 1 and words[end] not in lexicon.SCALES:
        is_bounded = words[end] in lexicon.UNITS and _BEFORE.ending_at(words, at)
        return Figure(at, end, Fraction(1), Fraction(1)) if is_bounded else None
    # "One" is as often a pronoun: no one, the one, one of them.
    if word == "one" and end == at + 1 and words[end] not in lexicon.SCALES:
        is_part = words[end] == "of" and any(
            w[:1].isdecimal() or w in ("them", "which") for w in words[end + 1 : end + 3]
        )
        is_pronoun = before in _NOT_COUNTING and (before != "only" or words[at - 2] == "the")
        if is_pronoun or (words[end] in ("of", "with", "that") and not is_part):
            return None
    return Figure(at, end, Fraction(count), Fraction(1))


def _in_digits(token: Token, at: int) -> Figure:
    if plain := _PLAIN_NUMBER(token.word):
        step = Fraction(1, 10 ** len(plain[1] or ""))
        return Figure(at, at + 1, int(token.word.replace(",", "").replace(".", "")) * step, step)
    found = attempt(readings, token.word)
    if not (isinstance(found, dict) and found):
        return Figure(at, at + 1, Fraction(0), Fraction(1), "vague")
    number = Decimal(str(found.get(".", found.get(","))))
    return Figure(at, at + 1, Fraction(number), Fraction(10) ** int(number.as_tuple().exponent))


def _read_before(figure: Figure, tokens: Sequence[Token], words: Sequence[str]) -> None:
    for _ in range(3):
        at = figure.start - 1
        if at < 0:
            return
        touches, is_apart = tokens[at].end == tokens[at + 1].start, not at or tokens[at - 1].end < tokens[at].start
        if words[at] in lexicon.CURRENCIES and (len(words[at]) == 1 or words[at + 1][0].isdecimal()):
            figure.currency = figure.currency or lexicon.CURRENCIES[words[at]]
        elif words[at] in ("-", "+") and touches and (is_apart or words[at - 1] in "(|:=$€£") and not figure.sign:
            figure.sign = 1 if words[at] == "+" else -1
        elif words[at] in ("minus", "negative"):
            figure.sign = -1
        elif words[at] == "." and touches and is_apart and figure.step == 1 and tokens[at + 1].is_number:
            figure.value, figure.step = (each / 10 ** len(words[at + 1]) for each in (figure.value, figure.step))
        elif not (words[at] in ("us", "u") and touches):
            return
        figure.start = at


def _read_after(figure: Figure, tokens: Sequence[Token], words: Sequence[str], taken: Container[int]) -> None:
    at = figure.end
    word, touches = words[at], at < len(tokens) and tokens[at].start == tokens[at - 1].end
    if word in ("st", "nd", "rd", "th") and touches:
        figure.form, figure.end = "ordinal", at + 1
        return
    is_letter = word in lexicon.SCALE_LETTERS and (touches or figure.currency)
    if word in lexicon.SCALES or (is_letter and (figure.currency or tokens[at].text not in ("m", "mm"))):
        figure.rescale(lexicon.SCALES.get(word) or lexicon.SCALE_LETTERS[word])
        at += 1
    elif word == "+" and touches:
        figure.relation, at = ">=", at + 1
    first, second = words[at], words[at + 1]
    if first in ("pp", "ppt") or (first in ("percentage", "%", "percent") and second in ("point", "points")):
        figure.form, at = "points", at + (1 if first[:2] == "pp" else 2)
    elif first == "bps" or (first == "basis" and second in ("point", "points")):
        figure.form, at = "points", at + (1 if first == "bps" else 2)
        figure.value, figure.step = figure.value / 100, figure.step / 100
    elif first in ("%", "percent", "pct") or (first, second) == ("per", "cent"):
        figure.form, at = "percent", at + (2 if first == "per" else 1)
    elif (
        first in ("x", "×", "fold")
        or (first, second) == ("-", "fold")
        or (first == "times" and _compares(words, at + 1))
    ):
        figure.form, at = "multiple", at + (2 if first == "-" else 1)
    elif first in lexicon.CURRENCIES and not second[:1].isdecimal():
        figure.currency, at = lexicon.CURRENCIES[first], at + 1
    elif (
        (unit := at + (first in _BEFORE_A_UNIT)) < len(tokens)
        and words[unit] in lexicon.UNITS
        and tokens[unit].text[0] not in "'’"
    ):
        # A unit that is also a column's name stays a name too.
        figure.unit, at = lexicon.UNITS[words[unit]], at if unit in taken else unit + 1
    figure.end = at


def _read_relation(figure: Figure, words: Sequence[str]) -> None:
    if found := _BEFORE.ending_at(words, figure.start):
        figure.start, figure.relation = found
        if figure.relation in lexicon.OPPOSITE_BOUNDS and figure.start and words[figure.start - 1] in ("not", "no"):
            figure.start, figure.relation = figure.start - 1, lexicon.OPPOSITE_BOUNDS[figure.relation]
    elif (found := _AFTER.at(words, figure.end)) and words[figure.end] != "+":
        figure.end, figure.relation = found


def _is_reference(figure: Figure, tokens: Sequence[Token], words: Sequence[str]) -> bool:
    """As in "Table 2", "Fig. 3b", "#482" or "[4]", but not in "a figure 40% higher" or "it was #1"."""
    at = figure.digits
    earlier, before = ["", "", *words[max(at - 2, 0) : at]][-2:]
    is_lettered = len(words[at + 1]) == 1 and words[at + 1].isalpha() and tokens[at].end == tokens[at + 1].start
    if not (figure.is_bare or (is_lettered and figure.form == "number")):
        return False
    if before == "#":
        return tokens[at - 1].end == tokens[at].start and earlier not in _BEFORE_A_RANK
    if before in lexicon.REFERENCES:
        return earlier not in ("a", "an")
    return (earlier, before) == ("fig", ".") or (before, words[at + 1]) == ("[", "]")


def _join(first: Figure, second: Figure, words: Sequence[str]) -> bool:
    """Read two figures that stand together. True if `second` has become a part of `first`."""
    between = tuple(words[first.end : second.start])
    if second.start and words[second.start - 1] == "per" and second.value in (100, 10**3, 10**4, 10**5, 10**6):
        first.per = int(second.value)
        return True
    if first.value == 1 and between in (("in",), ("in", "every")) and first.is_bare and second.is_bare:
        first.form, first.value, first.step, first.end = "one in", second.value, second.step, second.end
        return True
    opener = words[first.start - 1] if first.start else ""
    if between in (("-",), ("to",)) or (between == ("and",) and opener == "between"):
        if between != ("to",) or opener != "from":
            first.range_end, second.range_end = -1, 1
        if first.form == "number" and not (first.scale or first.unit):
            first.rescale(second.scale if first.value * 10**second.scale < 1_000 * second.value else 0)
            first.form = second.form if second.form == "percent" else first.form
            first.unit, first.currency = second.unit, first.currency or second.currency
    return False


def figures_of(tokens: Sequence[Token], taken: Container[int] = ()) -> list[Figure]:
    """The tokens that are `taken` are parts of names."""
    words, figures, at = [*(token.word for token in tokens), "", "", "", ""], list[Figure](), 0
    while at < len(tokens):
        word, figure = words[at], None
        if at in taken:
            pass
        elif word[0].isdecimal():
            figure = _in_digits(tokens[at], at)
        elif word in _OPENS_A_FIGURE:
            figure = _in_words(words, at)
        if figure is None:
            at += 1
            continue
        if figure.form == "number":
            _read_before(figure, tokens, words)
            _read_after(figure, tokens, words, taken)
        figure.is_reference = _is_reference(figure, tokens, words)
        if at and words[at - 1] == "#" and figure.is_bare and not figure.is_reference:
            figure.form = "ordinal"
        _read_relation(figure, words)
        figure.start = max(figure.start, figures[-1].end if figures else 0)
        if not (figures and _join(figures[-1], figure, words)):
            figures.append(figure)
        at = figure.end
    return figures


def figures_in(text: str) -> Iterator[tuple[str, Figure]]:
    """Each figure of a text by itself, with the way that it is written there."""
    tokens = tokenize(text)
    for figure in figures_of(tokens) if re.search(r"\w", text) else ():
        yield text[tokens[figure.start].start : tokens[figure.end - 1].end], figure


def header_notation(tokens: Sequence[Token], figure: Figure) -> Notation:
    """What the words before a bare figure say of it, as a table's header does in "Share (%): 40"."""
    before = [token.word for token in tokens[: figure.start]]
    if not figure.is_bare or before[-1:] != [":"]:
        return Notation()
    start = len(before) - before[::-1].index("|") if "|" in before else 0
    return notation_of(tokens[start : figure.start - 1])[0]._replace(rate=False)
