"""Holding words such as "rose", "fewer" and "the same" to the two values that the check compares."""

from datetime import date
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from reason.kernel.language.comparison import attempt, equal, ordered
from reason.kernel.language.undecided import Undecided
from reason.kernel.sentences.meaning.arithmetic import GAPS
from reason.kernel.sentences.meaning.terms import Contrast, Term
from reason.kernel.sentences.rules import ordering
from reason.kernel.sentences.rules.binding import Binding, misfit, shown
from reason.kernel.sentences.rules.narrowing import Narrowing
from reason.kernel.sentences.rules.scope import bears, earlier_of, period_of
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.names import Name, lone_name
from reason.kernel.sentences.text.sentence import LogicWord, Sentence, Span


class Comparison(NamedTuple):
    """A contrast, the way round that the sentence has it."""

    subject: Term
    baseline: Term

    def order(self) -> int | None:
        """1 if the subject is the greater, -1 if it is the smaller, 0 if they are equal. None if nothing tells."""
        first, second = self.subject.value, self.baseline.value
        if first is None or second is None:
            return None
        if type(first) is Fraction and type(second) is Fraction:
            return (first > second) - (first < second)
        if attempt(equal, first, second) is True:
            return 0
        is_greater = attempt(ordered, ">", first, second)
        return None if isinstance(is_greater, Undecided) else 1 if is_greater else -1


def months_apart(term: Term) -> int:
    """Of the two periods that a change is between. 0 for any other term."""
    first, second = map(period_of, term.parts) if term.kind in GAPS else (None, None)
    return abs(first.months() - second.months()) if first and second else 0


def oriented(binding: Binding, contrast: Contrast, at: Span, *, over_time: bool) -> Comparison:
    """The subject is what is named first, unless the sentence marks it as the baseline, or it is the earlier."""
    sentence, sides = binding.sentence, (contrast.first, contrast.second)
    places: list[list[Span]] = [[], []]
    for mention in sentence.mentions:
        borne = [bears(side, mention) for side in sides]
        if borne[0] != borne[1]:
            places[borne[1]].append(mention)
        elif mention.span and mention.stretch and borne[0]:
            exact = [bears(side, Mention(0, 0, stretch=mention.stretch)) for side in sides]
            places[exact[1]] += [mention] if exact[0] != exact[1] else []
    for figure in sentence.figures:
        for side, term in enumerate(sides):
            given = binding.figures.get(figure.digits)
            places[side] += [figure] if given and given.is_like(term) else []
    marked = [any(map(sentence.is_baseline, spans)) for spans in places]
    earlier = earlier_of(*sides)
    if marked[0] != marked[1]:
        baseline = marked.index(True)
        if over_time and earlier not in (None, baseline):
            raise misfit(f"the sentence starts from the later period, and {sentence.quoted(at)} runs forward in time")
    elif earlier is not None and (over_time or not all(places)):
        baseline = earlier
    elif over_time and (start := _start_of_passage(sentence, places)) is not None:
        baseline = start
    else:
        near = [[s.start for s in sentence.in_clause(at.start, spans)] or [s.start for s in spans] for spans in places]
        baseline = int(min(near[0], default=10**6) <= min(near[1], default=10**6))
    return Comparison(sides[1 - baseline], sides[baseline])


def _start_of_passage(sentence: Sentence, places: list[list[Span]]) -> int | None:
    """The side that is named first in "from Autumn to Spring" or "between Autumn and Spring"."""
    for side, spans in enumerate(places):
        for first, second in product(spans, places[1 - side]):
            between = set(sentence.words[first.end : second.start]) if first.end < second.start else set()
            opener = sentence.words[: first.start][-2:]
            if (between & {"to", "→", ">"} and ("from" in opener or len(between) < 3)) or (
                "and" in between and "between" in opener
            ):
                return side
    return None


def _is_about(binding: Binding, contrast: Contrast, word: Span) -> bool:
    """Whether it has the names that the word goes with, as far as the check has them at all."""
    own, inherited = binding.sentence.attached(word)
    for mention in (*own, *inherited):
        is_borne = any(bears(side, each) for side in contrast[:2] for each in mention.group)
        is_measure = mention in own and any(name.is_number for name in mention.names)
        if binding.is_checked(mention) and not is_borne and (is_measure or not mention.is_field):
            return False
    return True


def bind_comparison(binding: Binding, word: LogicWord) -> None:
    sentence, sense = binding.sentence, word.sense
    negation = next((w for w in sentence.logic if w.sense.kind == "negation" and 0 <= word.start - w.end <= 1), None)
    first_misfit: Undecided | None = None
    # Two values that the check only sets side by side serve where it compares none that fit.
    for contrasts in (binding.contrasts, binding.pairs):
        fitted = False
        for contrast in contrasts:
            if contrast.gap and contrast.gap.kind == "ratio" and _is_share(contrast):
                continue
            spans = _is_about(binding, contrast, word) and attempt(_said, binding, contrast, word)
            if isinstance(spans, Undecided):
                first_misfit = first_misfit or spans
            elif spans is not False:
                _require_order(binding, contrast, word, negation is not None)
                binding.use(contrast.first, spans)
                binding.use(contrast.second, ())
                fitted = True
        if fitted:
            binding.tie(word, *filter(None, [negation]), states=True)
            return
    if sense.kind == "change" and not binding.contrasts and _bind_signed(binding, word):
        return
    raise first_misfit or misfit(
        f"the sentence says {sentence.quoted(word)}, and the check compares no two such values",
        "compare them in the check, or take the word out",
    )


def _is_share(contrast: Contrast) -> bool:
    """A part over its whole, or one measure over another, which says nothing of more or less."""
    first, second = contrast.first, contrast.second
    is_other_measure = first.fields != second.fields and not any(field.stretch for field in first.fields)
    return is_other_measure or len(first.filters) != len(second.filters)


def _said(binding: Binding, contrast: Contrast, word: Span) -> list[Span]:
    pair = Term("difference", parts=(contrast.first, contrast.second))
    return Narrowing(binding, word).of(pair)


def _require_order(binding: Binding, contrast: Contrast, word: LogicWord, is_negated: bool) -> None:
    sense, quoted = word.sense, binding.sentence.quoted(word)
    comparison = oriented(binding, contrast, word, over_time=sense.kind == "change")
    order = comparison.order()
    if order and all(type(t.value) is Fraction and t.value < 0 for t in comparison) and _is_outgoing(binding):
        order = -order
    values = f"{shown(comparison.subject.value)} against {shown(comparison.baseline.value)}"
    if sense.kind in ("same", "difference"):
        is_same = order == 0
        holds = is_same if sense.kind == "same" else not is_same or bool(binding.figures)
    elif direction := ordering.direction(sense, _ordered_by(contrast)):
        holds = order == direction
    else:
        raise misfit(
            f"{quoted} could point either way for what the check compares", 'say "better", "earlier" or "more"'
        )
    if (order is None and sense.kind not in ("same", "difference")) or holds == is_negated:
        raise misfit(f"the sentence says {'not ' if is_negated else ''}{quoted}, and the check finds {values}")


def _ordered_by(contrast: Contrast) -> list[Name]:
    names = ordering.measures(contrast.first)
    if isinstance(contrast.first.value, date) and not any(name.is_time for name in names):
        return [*names, lone_name("date", "field")]
    return names


def _is_outgoing(binding: Binding) -> bool:
    """Of a loss or an expense that is printed as a negative number, "rose" means that it grew in size."""
    return not (lexicon.LOSSES | lexicon.OUTGOINGS).difference(["decrease"]).isdisjoint(binding.sentence.words)


def is_named_change(term: Term) -> bool:
    names = (*ordering.measures(term), *filter(None, [term.definition]))
    return any(name.is_one_of(lexicon.CHANGE_NAMES) for name in names)


def _bind_signed(binding: Binding, word: LogicWord) -> bool:
    """A change that the evidence itself gives, as in a field named "growth"."""
    for term in binding.roots:
        is_right_way = type(term.value) is Fraction and term.value * word.sense.direction > 0 and not term.was_negative
        if is_right_way and is_named_change(term):
            binding.use(term, Narrowing(binding, word).of(term))
            binding.tie(word, states=True)
            return True
    return False


def bind_step(binding: Binding, word: LogicWord) -> None:
    """The words "year over year" need two periods that are a year apart."""
    for contrast in (*binding.contrasts, *binding.pairs):
        first, second = period_of(contrast.first), period_of(contrast.second)
        is_used = {contrast.first, contrast.second} <= set(binding.used_terms())
        if is_used and first and second and abs(first.months() - second.months()) == word.sense.direction:
            binding.tie(word)
            return
    quoted = binding.sentence.quoted(word)
    raise misfit(f"the sentence says {quoted}, and the check compares no periods that far apart", "name the periods")
