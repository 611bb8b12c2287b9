"""Holding a sentence to its check.

The kernel cannot understand English. It ties each figure, logic word and name to something that the check computed,
and leaves the claim undecided at the first that it cannot.
"""

from collections.abc import Sequence
from itertools import islice

from reason.kernel.explanation import Explanation
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.comparison import attempt
from reason.kernel.language.undecided import Undecided
from reason.kernel.sentences.meaning.reader import meaning_of
from reason.kernel.sentences.meaning.sources import indexes_of, indexes_read
from reason.kernel.sentences.meaning.terms import Meaning
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.figures import bind_figure
from reason.kernel.sentences.rules.findings import bind_findings
from reason.kernel.sentences.rules.groups import counts_groups
from reason.kernel.sentences.rules.leftovers import (
    require_clauses_tied,
    require_no_stray_names,
    require_no_unread_signs,
    unverified_words,
)
from reason.kernel.sentences.rules.logic import CLAIMING, bind_results, require_logic_bound
from reason.kernel.sentences.rules.names import require_names_borne
from reason.kernel.sentences.rules.ordering import words_for_rank
from reason.kernel.sentences.rules.quotation import require_only_quoted, tie_quoted
from reason.kernel.sentences.text.figures import Figure, figures_of
from reason.kernel.sentences.text.sentence import Sentence
from reason.kernel.sentences.text.tokens import tokenize
from reason_contracts.inputs import DEFAULT_TASK

MAX_CHARACTERS = 2_000
_MOST_FIGURES = 60
_MOST_TERMS = 400
_NO_TASK = Sentence("", (), (), {})


def hold_to_check(
    text: str, context: Sequence[str], explanation: Explanation, evidence: IndexedEvidence
) -> tuple[str, ...]:
    """The words that nothing verified. Raises Undecided if the sentence does not say what its true check found."""
    meaning = meaning_of(explanation, evidence)
    if not meaning.roots:
        require_only_quoted(text, meaning.quotes)
        return ()
    binding = bind(text, context, meaning, evidence)
    if len(text) > MAX_CHARACTERS or len(binding.sentence.figures) > _MOST_FIGURES:
        raise _too_long()
    tie_quoted(binding)
    require_no_unread_signs(binding)
    # A figure that is no value may yet be a filter's, which only shows once the words have been tied.
    unbound = {figure: problem for figure in binding.sentence.figures if (problem := _try_figure(binding, figure))}
    bind_results(binding)
    unsaid = bind_findings(binding)
    logic_problem = attempt(require_logic_bound, binding)
    for figure, problem in unbound.items():
        if figure.digits not in binding.tied and not _is_incidental(binding, figure):
            raise problem
    if logic_problem:
        raise logic_problem
    if not (binding.used and binding.stated):
        hint = "give the figure or the finding, or check what it does state"
        raise unsaid or misfit("the sentence states nothing that the check computed", hint)
    require_names_borne(binding)
    require_no_stray_names(binding)
    require_clauses_tied(binding)
    return unverified_words(binding)


def bind(text: str, context: Sequence[str], meaning: Meaning, evidence: IndexedEvidence) -> Binding:
    """The sentence, its context and the task, read with the names of what the check read. Nothing is tied yet."""
    terms = list(islice((term for root in meaning.roots for term in root.walk()), _MOST_TERMS + 1))
    if len(terms) > _MOST_TERMS:
        raise _too_long()
    own = dict.fromkeys(name for term in terms for name in term.own_names())
    indexes, brief = indexes_read(terms, evidence), evidence.brief

    def read(each: str) -> Sentence:
        return Sentence(each[:MAX_CHARACTERS], indexes, own, brief.aliases)

    task = _NO_TASK if brief.task == DEFAULT_TASK else read(brief.task)
    return Binding(read(text), meaning, list(map(read, context)), task)


def _too_long() -> Undecided:
    return misfit("the sentence or its check is too long to hold one to the other", "split it into several claims")


def _try_figure(binding: Binding, figure: Figure) -> Undecided | None:
    if figure.digits in binding.stated:
        return None
    problem: Undecided | None = attempt(bind_figure, binding, figure)
    if problem is None and (year := binding.sentence.years.get(figure.digits)):
        binding.sentence.mentions.remove(year)
    return problem


def _is_incidental(binding: Binding, figure: Figure) -> bool:
    """Whether a figure that is no value is a year, a reference, a rank, a number of groups, or part of a name."""
    sentence, terms = binding.sentence, list(binding.used_terms())
    is_pronoun = sentence.words[figure.digits] == "one" and figure.is_bare and not sentence.following(figure.end)
    if figure.digits in sentence.years or figure.is_reference or (is_pronoun and sentence.word(figure.end) != "of"):
        return True
    stem = sentence.tokens[figure.digits].stem
    is_in_name = figure.unit is not None and any(stem in field.stems for term in terms for field in term.fields)
    places = (attempt(words_for_rank, binding, term, None) for term in terms if term.kind == "rank")
    is_place = figure.form == "ordinal" and any(isinstance(words, list) and figure in words for words in places)
    if is_in_name or is_place or counts_groups(binding, figure) or binding.is_in_task(figure):
        binding.tie(figure)
    return figure.digits in binding.tied


def needs_check(text: str, evidence: IndexedEvidence) -> bool:
    """Whether a sentence has a figure, or a name from the evidence together with a logic word."""
    tokens = tokenize(text)
    for figure in figures_of(tokens):
        token = tokens[figure.digits]
        is_order = not token.is_number and (figure.form == "ordinal" or token.word == "once")
        if not (is_order or (figure.is_reference and figure.is_bare)):
            return True
    if len(text) > MAX_CHARACTERS:
        return True
    if CLAIMING.isdisjoint(word.sense.kind for word in Sentence(text, (), (), {}).logic):
        return False
    return any(m.whole or m.stretch for m in Sentence(text, indexes_of(evidence), (), evidence.brief.aliases).mentions)
