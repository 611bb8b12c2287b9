"""Each figure of a sentence is a value that the check computed, and goes with the names nearest to it."""

from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction

from reason.kernel.language.comparison import attempt
from reason.kernel.language.numbers import split
from reason.kernel.language.undecided import Undecided
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.meaning.vocabulary import notation_for, number_in
from reason.kernel.sentences.rules.amounts import describe, matching_value, require_units
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.narrowing import Narrowing
from reason.kernel.sentences.rules.roles import GAP_KINDS, Role, require_role, role_of
from reason.kernel.sentences.rules.scope import bears
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.lexicon import Relation
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.sentence import Sentence, Span


def bind_figure(binding: Binding, figure: Figure) -> None:
    """Raises why the likeliest term does not fit, if none does."""
    sentence, first_misfit = binding.sentence, None
    for reading, words in _readings(sentence, figure):
        for scopes in _scopes(sentence, figure):
            fits = [_first_fit(binding, figure, reading, *scope) for scope in scopes]
            if all(isinstance(fit, tuple) for fit in fits):
                for term, spans in (fit for fit in fits if isinstance(fit, tuple)):
                    binding.use(term, spans)
                    binding.figures[figure.digits] = term
                binding.tie(figure, *words, states=True)
                return
            first_misfit = first_misfit or next((fit for fit in fits if isinstance(fit, Undecided)), None)
    computed = [describe(root) for root in binding.roots[:4] if type(root.value) is Fraction]
    found = f"; it finds {' and '.join(computed)}" if computed else ""
    raise first_misfit or misfit(
        f"the sentence has {sentence.quoted(figure)}, which is no value that the check computed{found}"
    )


def _with_relation(figure: Figure, relation: Relation) -> Figure:
    other = copy(figure)
    other.relation = relation
    return other


def _readings(sentence: Sentence, figure: Figure) -> Iterator[tuple[Figure, list[Span]]]:
    """Each way to take the figure, with any other words that this uses up."""
    if figure.relation in lexicon.OPPOSITE_BOUNDS and (negation := sentence.negation_before(figure)):
        # "Never fell below 36" and "no month was below 36" both give a minimum.
        limit = _with_relation(figure, lexicon.OPPOSITE_BOUNDS[figure.relation])
        limit.is_limit = True
        yield limit, [negation, *(w for w in sentence.logic if w.end == figure.start and w.sense.kind == "change")]
    if figure.relation != "!=":
        yield figure, []
    if figure.range_end and figure.relation == "==" and _has_one_subject(sentence, figure):
        # "Between 2 and 4" may bound one value, rather than give two.
        yield _with_relation(figure, ">=" if figure.range_end < 0 else "<="), []
    if sentence.words[figure.start] == "over" and sentence.word(figure.digits + 1) in lexicon.CALENDAR_UNITS:
        yield _with_relation(figure, "=="), []


def _has_one_subject(sentence: Sentence, figure: Figure) -> bool:
    """Whether both ends of a range go with the same names, as they do not in "York beat Leeds, 120 to 110"."""
    at = sentence.figures.index(figure) - figure.range_end
    return all(sentence.attached(other)[0] == sentence.attached(figure)[0] for other in sentence.figures[at : at + 1])


Scope = tuple[Sequence[Mention], Sequence[Mention]]


def _scopes(sentence: Sentence, figure: Figure) -> Iterator[list[Scope]]:
    """The names that go with the figure. In "the EU and the US each had 6", it must fit each by itself."""
    if role_of(sentence, figure) == "whole":
        yield [(sentence.following(figure.end), [])]
        return
    own, inherited = sentence.attached(figure)
    if not lexicon.TOTALLING.isdisjoint(sentence.words_in_part(figure.start)):
        inherited = [mention for mention in inherited if mention.is_field or mention.stretch]
    yield [(own, inherited)]
    group = next((mention.group for mention in own if len(mention.group) > 1), [])
    if group and not {"each", "both"}.isdisjoint(sentence.words):
        yield [([m for m in own if m is member or m not in group], inherited) for member in group]


def _first_fit(
    binding: Binding, figure: Figure, reading: Figure, own: Sequence[Mention], inherited: Sequence[Mention]
) -> tuple[Term, list[Span]] | Undecided | None:
    role, first_misfit = role_of(binding.sentence, figure), None
    for term in _candidates(binding, reading, role):
        if (term.kind == "rank" or not reading.is_limit) and _is_value(binding, reading, term):
            spans = attempt(_fit, binding, figure, reading, term, (own, inherited))
            if not isinstance(spans, Undecided):
                return term, spans
            first_misfit = first_misfit or spans
    return first_misfit


def _candidates(binding: Binding, figure: Figure, role: Role) -> Iterator[Term]:
    # A bound is true of too many values to be tried on the parts of a calculation.
    is_bound = figure.relation in lexicon.OPPOSITE_BOUNDS
    terms = dict.fromkeys([*binding.roots, *(() if is_bound else binding.terms)])
    yield from (term for term in terms if type(term.value) is Fraction and term.kind != "constant")
    for first, second in (each[:2] for each in (*binding.contrasts, *binding.pairs)):
        yield from _between(first, second, figure, role)
        yield from _between(second, first, figure, role)
    for term in () if is_bound else binding.terms:
        yield from _cells_beside(binding, term)


def _between(first: Term, second: Term, figure: Figure, role: Role) -> Iterator[Term]:
    """How two values that the check computed stand to each other."""
    if type(first.value) is not Fraction or type(second.value) is not Fraction:
        return
    if role == "gap" and figure.form in ("number", "points"):
        yield Term("difference", first.value - second.value, (first, second), notation=first.notation)
    elif figure.form in ("percent", "fraction", "multiple") and second.value > 0 <= first.value:
        ratio = first.value / second.value
        yield Term("change", ratio - 1, (first, second)) if role == "gap" else Term("ratio", ratio, (first, second))


def _cells_beside(binding: Binding, term: Term) -> Iterator[Term]:
    """The other numbers in a row or a record that the check read, where the sentence names their field."""
    vocabulary, rows = term.vocabulary, term.rows
    if vocabulary is None or rows is None or len(rows) != 1:
        return
    row = Term("row", parts=(term,), vocabulary=vocabulary, rows=rows) if term.kind == "rank" else term
    for field in dict.fromkeys(name for mention in binding.sentence.mentions for name in mention.names):
        number = number_in(vocabulary.cells(rows, field).at(0)) if field.dimension is vocabulary.fields else None
        if number is not None:
            amount, unit = split(number)
            notation = notation_for(unit).over(field.notation).over(vocabulary.notation)
            cell = Term("read", Fraction(amount), fields=(field,), vocabulary=vocabulary, rows=rows, notation=notation)
            parts = row.parts if row.kind in ("read", "row") else ()
            cell = cell.but(labels=row.labels, filters=row.filters, titles=row.titles, is_picked=row.is_picked)
            yield cell.but(parts=parts)


def _is_value(binding: Binding, figure: Figure, term: Term) -> bool:
    # Words may give the sign, and say which way round a difference is taken.
    if term.kind in GAP_KINDS:
        values = [term.value, -term.value] if figure.sign or figure.form == "multiple" else [abs(term.value)]
    else:
        values = [term.value] if figure.sign or term.value >= 0 else [term.value, -term.value]
    if not any(matching_value(binding, figure, term, value) for value in values):
        return False
    if figure.relation not in lexicon.OPPOSITE_BOUNDS:
        return True
    # A bound must be the check's own, or near the value: "under a million" is true of nearly any count.
    exact = _with_relation(figure, "==")
    is_own = any(matching_value(binding, exact, term, abs(bound)) for bound in term.bounds)
    exact.step = figure.value
    return is_own or matching_value(binding, exact, term, abs(term.value))


def _fit(binding: Binding, figure: Figure, reading: Figure, term: Term, scope: Scope) -> list[Span]:
    sentence, (own, inherited) = binding.sentence, scope
    role = role_of(sentence, figure)
    require_role(binding, figure, term, role)
    require_units(binding, figure, term)
    for mention in (*own, *inherited):
        if binding.is_checked(mention) and not _goes_with(binding, figure, term, mention, own):
            pair = f"{sentence.quoted(figure)} with {sentence.quoted(mention)}"
            raise misfit(f"the sentence puts {pair}, and the check computed it for something else")
    # A level must be of just the names beside it, and of none that another figure has.
    topics = {topic for mention in own if not mention.is_field for topic in mention.topics}
    is_level = term.kind not in (*GAP_KINDS, "ratio") and role != "whole"
    mentions = [m for m in sentence.mentions if m in own or topics.isdisjoint(m.topics)] if is_level else None
    # Where a change starts from need not have its period named.
    periods = [name for each in term.walk() for name in each.own_names() if name.stretch]
    narrowing = Narrowing(binding, figure, mentions, reading)
    return narrowing.of(term, periods if sentence.is_baseline(figure) else ())


def _goes_with(binding: Binding, figure: Figure, term: Term, mention: Mention, own: Sequence[Mention]) -> bool:
    if bears(term, mention):
        return True
    is_inherited = mention not in own
    if term.kind == "distinct" and mention.start == figure.end:
        return False
    if mention.is_field:
        # One of the measures beside the figure must be its own.
        has_own = any(bears(term, each) for each in own if each.is_field and any(name.is_number for name in each.names))
        return not mention.is_amount or has_own or (is_inherited and not term.fields)
    if is_inherited and binding.sentence.is_baseline(figure):
        return any(bears(other, mention) for other in binding.terms if other is not term and other.kind == term.kind)
    is_finding = any(name in mention.names for root in binding.roots for each in root.findings for name in each.names)
    return is_inherited and is_finding and not term.filters and term.kind == "read" and not term.parts
