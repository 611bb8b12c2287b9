"""A figure in a report that is bound to an expression: the check that this makes, and the figure as it should be."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from reason.kernel.checks import evaluate
from reason.kernel.completion import completed
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.numbers import rounded
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import digits
from reason.kernel.sentences.meaning.reader import meaning_of
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.amounts import in_figures_terms
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure, figures_of, header_notation
from reason.kernel.sentences.text.periods import periods_in
from reason.kernel.sentences.text.tokens import Token, tokenize

_BINDABLE = ("number", "percent", "points", "multiple")
_IN_WORDS = {value: word for word, value in lexicon.NUMBER_WORDS.items()}


class BoundFigure(NamedTuple):
    """`written` is the figure's number as it stands in the text, with any sign, and `right` what it should be now."""

    check: str
    written: str = ""
    right: str = ""
    holds: bool = False


def bound_figure(expression: str, words_before: str, evidence: IndexedEvidence, free_from: int = 0) -> BoundFigure:
    """The expression gives the last figure of `words_before`, unless it is just the value of an earlier one.

    The figures before the position `free_from` have other expressions. A value that is no number is stated as it is.
    """
    term = _term_of(expression, evidence)
    tokens = tokenize(words_before)
    is_year = term is not None and type(term.value) is Fraction and any(field.is_time for field in term.fields)
    timed = {at for found in periods_in(tokens) if not is_year for at in range(found.start, found.end)}
    figures = [each for each in reversed(figures_of(tokens)) if each.form in _BINDABLE]
    # In "$20,000 in 2026", the year is not what the expression gives.
    amounts = [each for each in figures if each.digits not in timed or not each.is_bare]
    if not amounts and figures and not _follows_a_preposition(tokens, figures[0]):
        amounts = figures[:1]
    is_number = term is None or term.value is None or type(term.value) is Fraction
    if term is None or not amounts or not is_number:
        return BoundFigure(_stated(expression, term, evidence))
    last = _bound_to(amounts[0], expression, term, tokens, words_before)
    free = (f for f in amounts[1:] if f.relation == "==" and tokens[f.start].start >= free_from and not f.is_reference)
    earlier = (_bound_to(each, expression, term, tokens, words_before) for each in free if last.right)
    return next((each for each in earlier if each.holds), last)


def as_value(check: str, words: str, evidence: IndexedEvidence) -> str:
    """A check that repeats its sentence's last figure, as the value alone. The figure can then be corrected."""
    found = re.fullmatch(r"(?s)(.+?) *== *(-?[\d.]+)|about\((.+), *(-?[\d.]+)\)", check.strip())
    expression, number = filter(None, found.groups()) if found else ("", "")
    try:
        if not found or parse_expression(expression).operation.is_condition:
            return check
        bound = bound_figure(expression, words, evidence).check
        outcomes = [evaluate(parse_expression(c), evidence, evidence.budget(), owners=False)[0] for c in (check, bound)]
    except Refused:
        return check
    return expression if bound.endswith(f", {number})") and outcomes[0] is outcomes[1] else check


def _bound_to(figure: Figure, expression: str, term: Term, tokens: list[Token], words_before: str) -> BoundFigure:
    header, unit = header_notation(tokens, figure), Fraction(10) ** figure.scale
    value = term.value if term.value is not None else Fraction(1)
    # How much the number that is written is for each 1 of the term's value.
    rates = [amount / (value or 1) for amount in in_figures_terms(figure, term, value or Fraction(1), header)]
    rates = rates or [Fraction(100 if figure.form == "percent" and abs(value) <= 1 else 1)]
    rate = next((each for each in rates if figure.fits(each * (value if figure.sign else abs(value)))), rates[0]) / unit
    is_size = not figure.sign and value * term.factor < 0
    source = f"({expression})" if parse_expression(expression).operation.is_infix else expression
    source = f"abs({expression})" if is_size else source
    scaled = _times(source, abs(rate / term.factor))
    places = -int(Decimal(digits(figure.step / unit)).normalize().as_tuple().exponent)
    check = _check(scaled, figure, unit, max(places, 0))
    if term.value is None or figure.relation not in ("==", "about"):
        return BoundFigure(check)
    written = tokens[figure.digits].text
    amount = value * term.factor * abs(rate / term.factor)
    holds = figure.fits((amount if figure.sign else abs(amount)) * unit)
    if holds or not _is_rewritable(written, figure):
        return BoundFigure(check, holds=holds)
    if figure.relation == "about" and not places:
        places = len(str(int(figure.value / unit)).rstrip("0") or "0") - len(str(int(figure.value / unit)))
    before = words_before[tokens[figure.start].start : tokens[figure.digits].start]
    return BoundFigure(check, *_rewritten(written, before, amount, places))


def _follows_a_preposition(tokens: list[Token], figure: Figure) -> bool:
    return figure.start > 0 and tokens[figure.start - 1].word in ("in", "during", "since", "for", "until")


def _is_rewritable(written: str, figure: Figure) -> bool:
    """Digits, or a number in one word. "Doubled" and "twenty-one" are left to the author."""
    return written[0].isdecimal() or lexicon.NUMBER_WORDS.get(written.lower()) == figure.value / 10**figure.scale


def _term_of(expression: str, evidence: IndexedEvidence) -> Term | None:
    try:
        _, explanation = evaluate(parse_expression(expression), evidence, evidence.budget(), owners=False)
    except Refused:
        return None
    return next(iter(meaning_of(explanation, evidence).roots), None)


def _stated(expression: str, term: Term | None, evidence: IndexedEvidence) -> str:
    if term is None or term.value is None or type(term.value) in (bool, Fraction):
        return expression
    try:
        return completed(expression, evidence).check
    except Undecided:
        return expression


def _times(source: str, factor: Fraction) -> str:
    source += f" * {factor.numerator}" if factor.numerator != 1 else ""
    return source + (f" / {factor.denominator}" if factor.denominator != 1 else "")


def _check(scaled: str, figure: Figure, unit: Fraction, places: int) -> str:
    number = figure.value * (figure.sign or 1) / unit
    literal = digits(rounded(number, places))  # type: ignore[arg-type]
    if figure.relation == "==" and figure.step / unit == Fraction(1, 10**places):
        return f"about({scaled}, {literal})"
    if figure.relation in (*lexicon.OPPOSITE_BOUNDS, "!="):
        return f"{scaled} {figure.relation} {literal}"
    margin = figure.margin() / unit
    return f"{digits(number - margin)} <= {scaled} <= {digits(number + margin)}"


def _rewritten(written: str, before: str, amount: Fraction, places: int) -> tuple[str, str]:
    """The number as it was, from any sign on, and as it is now in the same format."""
    size = digits(rounded(abs(amount), places))  # type: ignore[arg-type]
    if not written[0].isdecimal():
        word = _IN_WORDS.get(int(size), size)
        return written, word.capitalize() if written[0].isupper() else word
    marks = re.findall(r"\D", written)
    point = marks.pop() if places > 0 and marks else "."
    whole, _, fraction = size.partition(".")
    # A figure under a thousand does not show how a larger one would be grouped.
    is_ungrouped = not marks and len(written.partition(point)[0]) > 3
    group = "" if is_ungrouped else marks[0] if marks else "." if point == "," else ","
    number = f"{int(whole):,}".replace(",", group) + (point + fraction if fraction else "")
    if signed := re.search(r"[-+−–](\S?)$", before):
        sign = ("-" if signed[0][0] == "+" else signed[0][0]) if amount < 0 else "+" if signed[0][0] == "+" else ""
        return signed[0] + written, sign + signed[1] + number
    return written, number
