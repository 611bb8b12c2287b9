"""The words and figures with which a sentence states one condition of a check."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from reason.kernel.sentences.meaning.terms import Condition, Term
from reason.kernel.sentences.rules import ordering
from reason.kernel.sentences.rules.binding import Binding, shown
from reason.kernel.sentences.rules.scope import bears, earlier_of
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.lexicon import Sense
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.names import PLAIN, Name
from reason.kernel.sentences.text.sentence import LogicWord, Sentence, Span

_RELATION_WORDS = {">": "over", ">=": "at least", "<": "under", "<=": "at most", "==": ""}
# Of whole numbers, "at least 11" is "over 10". By the figure's relation, and the condition's.
_STEPS = {(">=", ">"): 1, (">", ">="): -1, ("<=", "<"): -1, ("<", "<="): 1}


def described(condition: Condition) -> str:
    values = [f'"{name.text[:40]}"' for name in condition.names] + list(map(shown, condition.numbers))
    field = condition.field.text[:40] if condition.field else ""
    relation = _RELATION_WORDS.get(condition.relation, "")
    other = "another value" if condition.other else ""
    return " ".join(filter(None, (field, relation, " or ".join(values[:4]), other)))


def needs_field(condition: Condition, term: Term) -> bool:
    """A value says its field too, unless another field also holds it."""
    field, vocabulary = condition.field, term.vocabulary
    if field is None or field.is_time:
        return False
    if not condition.names:
        return not (condition.other and condition.relation == "==")
    if vocabulary is None or field.dimension is not vocabulary.fields:
        return False
    holders = (vocabulary.index.by_spelling.get(name.spelling, ()) for name in condition.names)
    return any(dimension.field not in (None, field) for holder in holders for dimension, _ in holder)


def period_for(condition: Condition, mentions: Iterable[Mention]) -> Mention | None:
    """A period such as "since 2019", for a filter such as `year >= 2019`."""
    for mention in mentions:
        if mention.span and mention.span.exclusive != ("=" in condition.relation):
            edge = mention.span.first if ">" in condition.relation else mention.span.last
            if edge and edge.filled() == condition.names[0].period:
                return mention
    return None


def comparative_for(condition: Condition, other: Term, sentence: Sentence) -> LogicWord | None:
    """A word such as "exceeded", for a filter such as `cost > budget`."""
    subject = next((mention for mention in sentence.mentions if condition.field in mention.names), None)
    others = [m for m in sentence.mentions if m is not subject and set(other.fields) & set(m.names)]
    for word in (word for word in sentence.logic if word.sense.kind == "comparative"):
        direction = ordering.direction(word.sense, [condition.field] if condition.field else [])
        if subject and subject.start > word.start:
            is_turned = sentence.is_baseline(subject) or any(mention.start < word.start for mention in others)
            direction *= -1 if is_turned else 1
        if direction == (1 if ">" in condition.relation else -1):
            return word
    return None


def change_for(sentence: Sentence, first: Term, second: Term, relation: str) -> LogicWord | None:
    """A word such as "fell", for a filter such as `after - before < 0`."""
    earlier = earlier_of(first, second)
    if earlier is None or relation not in ("<", ">") or first.fields != second.fields:
        return None
    start, end = (second, first) if earlier else (first, second)
    if any(sentence.is_baseline(m) and bears(end, m) and not bears(start, m) for m in sentence.mentions):
        return None
    wanted, fields = 1 if (relation == ">") == (end is first) else -1, ordering.measures(first)
    changes = (word for word in sentence.logic if word.sense.kind == "change")
    return next((word for word in changes if ordering.direction(word.sense, fields) == wanted), None)


def figure_for_constant(number: Fraction, figures: Iterable[Figure]) -> Figure | None:
    """Times 0.5 may be "half", a division by 2, or "50% less"."""
    forms = abs(number), 1 / number if number else 0, abs(number - 1) * 100
    return next((figure for figure in figures if figure.value in forms), None)


def states_bound(binding: Binding, figure: Figure, number: Fraction, condition: Condition, term: Term) -> bool:
    scale = condition.field.notation.scale if condition.field else 0
    amounts = {number, number * 10**scale, number * 100 if figure.form == "percent" else number}
    unit = condition.field.notation.unit if condition.field else None
    if unit and figure.unit and unit.kind == figure.unit.kind:
        amounts = {number * unit.size / figure.unit.size}
    return (
        any(_is_same_bound(figure, amount, condition, term) for amount in amounts)
        and _stands_by(binding.sentence, figure, condition.field)
        and _is_in_unit(binding, figure, condition)
    )


def _is_same_bound(figure: Figure, amount: Fraction, condition: Condition, term: Term) -> bool:
    value, relation, wanted = figure.value * (figure.sign or 1), figure.relation, condition.relation
    if figure.range_end and wanted != "==":
        return value == amount and (figure.range_end < 0) == (">" in wanted)
    if relation == wanted or (wanted == "==" and relation == "!=" and condition.negated):
        return value == amount
    step = _STEPS.get((relation, wanted))
    if step is None or value != amount + step or not (condition.field and term.vocabulary):
        return False
    numbers = term.vocabulary.column(condition.field).numbers
    return numbers is not None and all(type(number) is int for number in numbers)


def _stands_by(sentence: Sentence, figure: Figure, field: Name | None) -> bool:
    """Whether no other figure is nearer to where the field is named."""

    def distance(other: Figure, mention: Mention) -> int:
        return max(mention.start - other.end, other.start - mention.end)

    named = [mention for mention in sentence.mentions if field in mention.names]
    others = [f for f in sentence.figures if not (f.range_end and figure.range_end) and f.digits not in sentence.years]
    # In "four scores were over 80", the first figure only counts them.
    nearest = [mention for mention in sentence.mentions if mention.is_field and mention.end <= figure.start][-1:]
    if figure.relation != "==" and nearest and nearest[0] in named:
        others = [other for other in others if other.end != nearest[0].start or other.relation != "=="]
    return not named or any(all(distance(other, m) >= distance(figure, m) for other in others) for m in named)


def _is_in_unit(binding: Binding, figure: Figure, condition: Condition) -> bool:
    notation = (condition.field.notation if condition.field else PLAIN).over(binding.task_notation)
    if figure.form in ("percent", "points"):
        return notation.percent or notation.rate or any(part.kind in ("ratio", "change") for part in condition.parts)
    is_scaled = bool(figure.value) or not figure.scale
    own = condition.field.notation.unit if condition.field else None
    has_unit = figure.unit in (None, notation.unit) or bool(own and figure.unit and own.kind == figure.unit.kind)
    return is_scaled and has_unit and figure.currency in (None, notation.currency)


def negation_of(sentence: Sentence, named: Sequence[Span], taken: Sequence[Span], *, is_finding: bool) -> Span | None:
    """A negation that belongs to these names: just before them, or for a finding anywhere in their clause."""
    values = [mention for mention in sentence.mentions if not mention.is_field and mention not in named]
    for word in (word for word in sentence.logic if word.sense.kind == "negation" and word not in taken):
        for span in named:
            is_near = 0 <= span.start - word.end <= 4 and sentence.parts[span.start] == sentence.parts[word.start]
            is_next = is_near and not any(word.end <= other.start < span.start for other in values)
            if is_next or (is_finding and sentence.in_clause(word.start, [span])):
                return word
    figures = (span for span in named if isinstance(span, Figure) and span.relation == "!=")
    return next((LogicWord(figure.start, figure.end, Sense("negation")) for figure in figures), None)


def word_for_empty(sentence: Sentence, named: Sequence[Span]) -> Span | None:
    """As in "the delay is missing" and "the delay was not recorded"."""
    places = (
        at
        for at, word in enumerate(sentence.words)
        if word in ("missing", "empty", "blank", "null", "unknown", "unrecorded")
        or (word == "not" and sentence.word(at + 1) in ("recorded", "known", "given", "reported", "available"))
    )
    return next((LogicWord(at, at + 1, Sense("neutral")) for at in places if sentence.in_clause(at, named)), None)


def is_turned_round(sentence: Sentence, condition: Condition) -> bool:
    """As "flights to Oslo" is for those whose origin is Oslo."""
    field = condition.field
    named = (mention for mention in sentence.mentions if not set(condition.names).isdisjoint(mention.names))
    before = {sentence.word(each.start - 1 - (sentence.word(each.start - 1) == "the")) for each in named}
    if field and field.is_one_of(lexicon.ORIGIN_NAMES):
        return bool(before) and before <= {"to", "into"} and not _is_compared_to(sentence)
    return bool(field and field.is_one_of(lexicon.DESTINATION_NAMES)) and before == {"from"}


def _is_compared_to(sentence: Sentence) -> bool:
    return not {"compared", "relative", "next", "second", "equal", "similar"}.isdisjoint(sentence.words)
