"""What narrows a check, the sentence must say: its measure, its labels, its filters and its statistic."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from reason.kernel.language.comparison import attempt
from reason.kernel.language.operations import OPERATIONS
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.terms import Condition, Term
from reason.kernel.sentences.rules import filters, ordering, statistics
from reason.kernel.sentences.rules.binding import OR_ALIAS, Binding, misfit, shown
from reason.kernel.sentences.rules.implied import implied_by, is_current, is_said_by_unit
from reason.kernel.sentences.rules.scope import saying, selects_rows
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.names import Name
from reason.kernel.sentences.text.sentence import LOGIC, LogicWord, Span


class Narrowing:
    """Finds the words that say all of one term, or raises the first thing that goes unsaid.

    `subject` is the figure or word that gives the term, and `reading` the way that such a figure is taken.
    `mentions` are the names that may speak for it.
    """

    def __init__(
        self,
        binding: Binding,
        subject: Span | None = None,
        mentions: Sequence[Mention] | None = None,
        reading: Figure | None = None,
    ) -> None:
        self._binding, self._sentence, self._subject, self._reading = binding, binding.sentence, subject, reading
        self._mentions = [*(binding.sentence.mentions if mentions is None else mentions), *binding.inherited]
        self._figures = [each for each in binding.sentence.figures if each is not subject and each.form != "vague"]
        self.spans: list[Span] = []

    def of(self, term: Term, implied: Sequence[Name] = ()) -> list[Span]:
        """The names that are `implied` need no words."""
        if term.definition and self._says(term.definition):
            return self.spans
        self._measure(term, implied)
        for label in term.labels:
            is_earlier = label.is_baseline and self._says_earlier()
            if label not in implied and not (
                self._says(label) or is_earlier or is_current(label, self._sentence, self._subject)
            ):
                raise self._unnamed("reads", label)
        self._selection(term, implied)
        self._operation(term)
        for constant in term.constants:
            figure = filters.figure_for_constant(constant, self._figures_for(term))
            self._add(figure, f"the check computes with {shown(constant)}", "give that figure")
        left_out = [*implied, *implied_by(term, self._sentence)]
        for part in term.parts:
            if not (part.kind == "rank" and term.kind in ("read", "row") and self._is_identified(term)):
                self.of(part, left_out)
        return self.spans

    def _figures_for(self, term: Term) -> list[Figure]:
        if term.kind == "percentile" and isinstance(self._subject, Figure):
            return statistics.rank_given_with(self._sentence, self._subject)
        return self._figures

    def findings(self, term: Term) -> list[Span]:
        for finding in term.findings:
            self._condition(finding, term, is_finding=True)
        return self.spans

    def _add(self, span: Span | None, what: str, advice: str) -> None:
        if span is None:
            raise misfit(f"{what}, which the sentence does not say", advice)
        self.spans.append(span)

    def _keep(self, mentions: Sequence[Mention]) -> None:
        self.spans += (mention for mention in mentions if mention in self._sentence.mentions)

    def _says(self, name: Name, is_finding: bool = False) -> bool:
        """The context can say what is looked at, but not what was found."""
        mentions = self._mentions
        if is_finding:
            finest = max(name.stretch.fields()) if name.stretch else 0
            vaguer = [m for m in self._sentence.mentions if m.stretch and finest > max(m.stretch.fields())]
            mentions = [m for m in self._sentence.mentions if not (m in vaguer and self._binding.is_in_task(m))]
        found = saying(name, mentions, self._binding.stems)
        self._keep(found or ())
        return found is not None

    def _says_earlier(self) -> bool:
        """A baseline is what was so "before", or what a figure changed "from"."""
        sentence, subject = self._sentence, self._subject
        places = [at for at, word in enumerate(sentence.words) if word in lexicon.EARLIER]
        if isinstance(subject, Figure):
            places = [at for at in places if sentence.parts[at] == sentence.parts[subject.start]]
        self.spans += (LogicWord(at, at + 1, lexicon.Sense("neutral")) for at in places)
        return bool(places) or (isinstance(subject, Figure) and sentence.is_baseline(subject))

    def _measure(self, term: Term, implied: Sequence[Name]) -> None:
        for field in term.fields:
            is_required = (field.is_number and not field.is_time) or term.kind == "distinct" or field.stretch
            # A key deep in a record is one of too many for its unit to single it out.
            has_unit = len(term.titles) < 2 and is_said_by_unit(field, self._sentence)
            is_implied = field in implied or has_unit or ordering.implies(self._sentence, field)
            if not self._says(field) and is_required and not is_implied:
                raise self._unnamed("measures", field)

    def _is_identified(self, term: Term) -> bool:
        found = selects_rows(term, self._mentions, {})
        self._keep(found or ())
        return found is not None

    def _is_named_otherwise(self, finding: Condition, term: Term) -> bool:
        """Whether the sentence names the winner of a ranking by another of its fields than the check does."""
        if finding.negated or not any(part.kind == "rank" for part in term.parts):
            return False
        own = {name for each in self._binding.terms for name in each.own_names()}
        mentions = [m for m in self._sentence.mentions if m.whole and own.isdisjoint(m.names)]
        found = selects_rows(term, mentions, {})
        self._keep(found or ())
        return bool(found)

    def _selection(self, term: Term, implied: Sequence[Name]) -> None:
        said: dict[Name, set[Value]] = {}
        first_unsaid: Undecided | None = None
        is_plain = True
        for condition in term.filters:
            if filters.is_turned_round(self._sentence, condition):
                what = _what_it_does(condition, is_finding=False)
                raise misfit(f"{what}, and the sentence has it the other way round", "correct one of them")
            if condition.names and set(condition.names) <= set(implied):
                continue
            if isinstance(unsaid := attempt(self._condition, condition, term), Undecided):
                first_unsaid = first_unsaid or unsaid
            elif condition.field and condition.names and condition.relation == "==" and not condition.negated:
                said[condition.field] = {name.key for name in condition.names}
            else:
                is_plain = False
        if first_unsaid or term.is_picked:
            # That a name has just one row does not show it to be the only one of anything.
            is_only = isinstance(self._subject, LogicWord) and self._subject.sense.kind == "only"
            mentions = [m for m in self._mentions if (m.stretch or not is_only) and not self._is_found(m, term)]
            found = selects_rows(term, mentions, said if is_plain else {})
            if found is None and not (first_unsaid is None and self._says_position(term)):
                raise first_unsaid or misfit(
                    "the check takes rows by their position, and the sentence's names do not single those out",
                    "name what sets them apart, or select them with a filter",
                )
            self._keep(found or ())

    def _is_found(self, mention: Mention, term: Term) -> bool:
        """Whether it is what the check finds of the rows, which cannot also be what selects them."""
        roots = (root for root in self._binding.roots if term.filters and root.filters == term.filters)
        names = [name for root in roots for finding in root.findings for name in finding.names]
        stretch = mention.stretch
        return any(name in mention.names or (stretch and name.period and stretch.admits(name.period)) for name in names)

    def _says_position(self, term: Term) -> bool:
        """ "The first order" and "the last order" are those of the file, if nothing in it tells the time."""
        if term.vocabulary is None or term.rows is None:
            return False
        everything = term.vocabulary.rows
        for word in self._sentence.logic:
            if self._sentence.words[word.start] in ("first", "last") and len(term.rows) == 1 and not term.filters:
                end = everything.take([0 if word.sense.direction < 0 else len(everything) - 1])
                if str(end.at(0)) == str(term.rows.at(0)) and ordering.is_in_time_order(term.vocabulary):
                    self.spans.append(word)
                    return True
        return False

    def _condition(self, condition: Condition, term: Term, *, is_finding: bool = False) -> None:
        field, before = condition.field, len(self.spans)
        try:
            if condition.relation != "is" or condition.negated or (field and field not in term.fields):
                self._stated(condition, term, is_finding=is_finding)
            if condition.negated:
                named = self.spans[before:] or self.spans
                negation = filters.negation_of(self._sentence, named, self.spans, is_finding=is_finding)
                if condition.relation == "is":
                    negation = negation or filters.word_for_empty(self._sentence, named)
                self._add(negation, _what_it_does(condition, is_finding=is_finding), 'say so, as with "not"')
            for part in condition.parts:
                self.of(part, [field] if field else ())
        except Undecided:
            del self.spans[before:]
            raise

    def _stated(self, condition: Condition, term: Term, *, is_finding: bool) -> None:
        field, sentence = condition.field, self._sentence
        what = _what_it_does(condition, is_finding=is_finding)
        advice = f"say that, or change the check; {OR_ALIAS}"
        if condition.names and condition.relation != "==":
            period = filters.period_for(condition, self._mentions)
            is_said = period is not None
            self._keep([period] if period else [])
        else:
            is_said = all(self._says(name, is_finding) for name in condition.names)
        if not (is_said or (is_finding and self._is_named_otherwise(condition, term))):
            self._refuse_rival(condition.names, what)
            self._add(None, what, advice)
        for number in condition.numbers:
            self._add(self._span_for(number, condition, term), what, advice)
        if condition.other:
            self.of(condition.other, [field] if field else ())
            if condition.relation != "==":
                self._add(filters.comparative_for(condition, condition.other, sentence), what, advice)
        if (
            field
            and not (self._says(field) or is_said_by_unit(field, sentence))
            and filters.needs_field(condition, term)
        ):
            raise self._unnamed("tests", field)

    def _span_for(self, number: Fraction, condition: Condition, term: Term) -> Span | None:
        """A figure. For 0, a word such as "fell" or a negation will do."""
        for figure in self._figures:
            if filters.states_bound(self._binding, figure, number, condition, term):
                return figure
        for gap in (part for part in condition.parts if part.kind in ("difference", "change") and not number):
            if gap.factor > 0 and condition.relation != "==":
                return filters.change_for(self._sentence, gap.parts[0], gap.parts[1], condition.relation)
        if number or condition.relation != "==" or condition.negated:
            return None
        named = [mention for mention in self._sentence.mentions if condition.field in mention.names]
        return filters.negation_of(self._sentence, named, self.spans, is_finding=False)

    def _operation(self, term: Term) -> None:
        operation, words = OPERATIONS.get(term.kind), self._sentence.words
        if operation and operation.said_as and not operation.is_implied:
            # The word may be inside a name, as "average" is in "average price".
            found = (LogicWord(at, *word) for at in range(len(words)) if (word := LOGIC.at(words, at)))
            fitting = (w for w in found if term.kind == ("mean" if w.sense.kind == "rate" else w.sense.operation))
            fitting = (word for word in fitting if not self._heads_another_figure(word))
            self._add(next(fitting, None), f"the check takes the {term.kind}", f'say "{operation.said_as[0]}"')
            if term.kind == "correlation":
                self.spans += statistics.words_for_correlation(self._sentence, term)
        elif term.kind == "rank":
            self.spans += ordering.words_for_rank(self._binding, term, self._subject, self._reading)

    def _heads_another_figure(self, word: LogicWord) -> bool:
        """In a table's row, a word of one column's header says nothing of the other columns."""
        sentence, subject = self._sentence, self._subject
        if not isinstance(subject, Figure) or sentence.in_one_cell(word, subject):
            return False
        return any(sentence.in_one_cell(word, figure) for figure in sentence.figures)

    def _unnamed(self, verb: str, name: Name) -> Undecided:
        what = f'the check {verb} "{name.text[:60]}"'
        self._refuse_rival([name], what)
        return misfit(f"{what}, which the sentence does not name", f"name it; {OR_ALIAS}")

    def _refuse_rival(self, unsaid: Sequence[Name], what: str) -> None:
        """Name the word that stands where one of the check's own should."""
        kinds = {(name.dimension, name.is_number) for name in unsaid}
        for mention in self._sentence.mentions:
            if any((n.dimension, n.is_number) in kinds for n in mention.whole) and not self._binding.is_checked(
                mention
            ):
                raise misfit(f"the sentence names {self._sentence.quoted(mention)}, and {what}", "correct one of them")


def _what_it_does(condition: Condition, *, is_finding: bool) -> str:
    verbs = ("finds", "finds no") if is_finding else ("keeps only", "leaves out")
    return f"the check {verbs[condition.negated]} {filters.described(condition)}"


def use_first(
    binding: Binding, word: LogicWord, options: Iterable[Term], lack: str, hint: str, *, findings: bool = False
) -> Term:
    """Tie a word to the first of the terms that the sentence says all of. `lack` is what the check does if none is."""
    first_misfit = None
    for term in options:
        narrowing = Narrowing(binding, word)
        spans = attempt(narrowing.of, term)
        if findings and not isinstance(spans, Undecided):
            spans = attempt(narrowing.findings, term)
        if not isinstance(spans, Undecided):
            binding.use(term, spans)
            binding.tie(word, states=True)
            return term
        first_misfit = first_misfit or spans
    raise first_misfit or misfit(f"the sentence says {binding.sentence.quoted(word)}, and the check {lack}", hint)
