"""The names that a sentence may leave out, because any reader would take them as meant."""

from collections.abc import Iterator

from reason.kernel.sentences.meaning.arithmetic import GAPS
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.scope import is_of_baseline, periods_beside
from reason.kernel.sentences.text.names import Name
from reason.kernel.sentences.text.periods import Period
from reason.kernel.sentences.text.sentence import Sentence


def implied_by(term: Term, sentence: Sentence) -> Iterator[Name]:
    """A change need not name the period just before, or its baseline. A total over every period need name none."""
    names, is_gap = [name for part in term.parts for name in _scope_names(part)], term.kind in GAPS
    for name in names:
        read = sorted(
            {each.period for each in names if each.period and each.dimension is name.dimension}, key=_in_order
        )
        if name.is_baseline:
            yield from [name] if is_gap and not all(map(is_of_baseline, term.parts)) else ()
        elif name.period and len(read) > 1 and _is_period_implied(sentence, name, read, is_gap=is_gap):
            yield name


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
