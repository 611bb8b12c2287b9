"""The names that a sentence may leave out, because any reader would take them as meant."""

from collections.abc import Iterator

from reason.kernel.sentences.meaning.arithmetic import GAPS
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.ordering import measures
from reason.kernel.sentences.rules.scope import is_of_baseline, needs_words, periods_beside
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.names import WEAK, Name
from reason.kernel.sentences.text.periods import Period
from reason.kernel.sentences.text.sentence import Sentence, Span
from reason.kernel.sentences.text.tokens import stems_of


def implied_by(term: Term, sentence: Sentence) -> Iterator[Name]:
    """A change need not name the period just before, or its baseline. A total over every period need name none."""
    names, is_gap = [name for part in term.parts for name in _scope_names(part)], term.kind in GAPS
    yield from _of_a_margin(term, sentence)
    yield from _of_a_total(term, sentence)
    for name in names:
        read = sorted(
            {each.period for each in names if each.period and each.dimension is name.dimension}, key=_in_order
        )
        if name.is_baseline:
            yield from [name] if is_gap and not all(map(is_of_baseline, term.parts)) else ()
        elif name.period and len(read) > 1 and _is_period_implied(sentence, name, read, is_gap=is_gap):
            yield name


def _of_a_margin(term: Term, sentence: Sentence) -> Iterator[Name]:
    """The "gross margin" is gross profit over revenue."""
    if term.kind == "ratio" and "margin" in sentence.words:
        stems = {token.stem for token in sentence.tokens} | stems_of(lexicon.PROFIT_NAMES)
        top, base = ([name for name in measures(part) if not name.stretch] for part in term.parts)
        is_profit = all(name.is_one_of(lexicon.PROFIT_NAMES) and name.stems <= stems for name in top)
        if is_profit and all(name.stems - WEAK <= stems_of(lexicon.REVENUE_NAMES) for name in base):
            yield from (*top, *base)


def _of_a_total(term: Term, sentence: Sentence) -> Iterator[Name]:
    """The "total debt" is that of all the rows whose labels have that word."""
    labels = {part.labels[0] for part in term.parts if part.statement} if term.kind == "sum" else set()
    if len(labels) > 1 and not lexicon.TOTALLING.isdisjoint(sentence.words):
        shared = frozenset.intersection(*(label.stems for label in labels))
        alike = {name for name in next(iter(labels)).dimension.names.values() if shared <= name.stems}
        if shared and shared <= {token.stem for token in sentence.tokens} and alike == labels:
            yield from labels


def is_current(name: Name, sentence: Sentence, subject: Span | None) -> bool:
    """Whether it is the latest period there is, and the sentence speaks of the present."""
    is_present = not {"now", "currently", "since"}.isdisjoint(sentence.words)
    if not (name.period and is_present) or (subject and sentence.is_baseline(subject)):
        return False
    return not needs_words(name) and all(_in_order(p) <= _in_order(name.period) for p in periods_beside(name) if p)


def is_said_by_unit(field: Name, sentence: Sentence) -> bool:
    """As "5 km" says a field named "distance (km)", if no other field is in that kind of unit."""
    unit = field.notation.unit
    others = (other.notation.unit for other in field.dimension.names.values() if other is not field)
    if unit is None or any(other and other.kind == unit.kind for other in others):
        return False
    return any(figure.unit and figure.unit.kind == unit.kind for figure in sentence.figures)


def _is_period_implied(sentence: Sentence, name: Name, read: list[Period], *, is_gap: bool) -> bool:
    known = sorted({period for period in (*periods_beside(name), name.period) if period}, key=_in_order)
    if is_gap and len(read) == 2 and read[0] == name.period:
        is_adjacent = known[known.index(read[0]) + 1 :][:1] == read[1:]
        return is_adjacent or any(word.sense.kind == "step" for word in sentence.logic)
    # "Rose in 2018" is no change from 2018 to 2019.
    starts = (m for m in sentence.mentions if m.stretch and m.stretch.admits(read[0]) > m.stretch.admits(read[-1]))
    return read == known and not (is_gap and any(not sentence.is_baseline(mention) for mention in starts))


def _in_order(period: Period) -> tuple[int, int]:
    return period.months(), period.day


def _scope_names(term: Term) -> Iterator[Name]:
    for each in term.walk():
        yield from (*each.labels, *(field for field in each.fields if field.stretch))
        yield from (name for condition in each.filters if condition.relation == "==" for name in condition.names)
