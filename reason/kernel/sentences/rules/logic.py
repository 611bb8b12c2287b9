"""Each logic word has its operation in the check, or is there in an everyday sense that claims nothing."""

from collections.abc import Callable

from reason.kernel.language.comparison import attempt
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.comparisons import bind_comparison, bind_step, months_apart
from reason.kernel.sentences.rules.quantifiers import bind_all, bind_most, bind_none, bind_only, bind_outcome
from reason.kernel.sentences.rules.superlatives import bind_superlative, ranks_of
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.lexicon import Kind, Sense
from reason.kernel.sentences.text.sentence import LogicWord
from reason.kernel.sentences.text.tokens import stems_of

# By the direction of a rate.
_MONTHS = {0: 12, 2: 3, 3: 1}


def bind_results(binding: Binding) -> None:
    """Try the words that state a result. One that fits nothing may yet be a filter's, and so is only refused later."""
    sentence = binding.sentence
    for kind in _RESULTS:
        for word in [each for each in sentence.logic if each.sense.kind == kind]:
            was_tied, is_denied = word.start in binding.tied, (kind, sentence.word(word.start - 1)) == ("all", "not")
            if is_denied or (was_tied and kind != "superlative"):
                continue
            problem = attempt(_RULES[kind], binding, word)
            if problem and word.start in binding.tied and not (was_tied and _says_other_than_a_rank(binding)):
                raise problem


def _says_other_than_a_rank(binding: Binding) -> bool:
    """As "first" does where a row is taken by its position."""
    return any(term.is_picked for term in binding.used_terms())


def require_logic_bound(binding: Binding) -> None:
    for word in list(binding.sentence.logic):
        if word.start not in binding.tied or word.sense.kind == "rate":
            problem = attempt(_RULES[word.sense.kind], binding, word)
            if problem and not _claims_nothing(binding, word):
                raise problem


def _claims_nothing(binding: Binding, word: LogicWord) -> bool:
    """Whether the word is part of a name or a title, or has an everyday sense, as in "after the fix"."""
    sentence = binding.sentence
    stems = {token.stem for token in sentence.tokens[word.start : word.end]}
    is_in_name = any(stems <= field.stems for term in binding.used_terms() for field in (*term.fields, *term.labels))
    if binding.is_in_task(word) or (is_in_name and word.sense.kind in ("superlative", "rate")):
        return True
    if word.end - word.start > 1 or sentence.words[word.start] not in lexicon.EVERYDAY:
        return False
    figure = sentence.figure_at.get(word.end) or sentence.figure_at.get(word.start - 1)
    is_compared = any(not mention.is_field for mention in sentence.following(word.end))
    if word.sense.kind == "all" and any(term.kind == "sum" for term in binding.used_terms()):
        return False
    is_predicate = sentence.word(word.start - 1) in lexicon.AUXILIARIES | {"went"}
    is_measured = figure is not None and not (figure.unit and word.sense.axis == "time")
    has_object = sentence.word(word.end) in ("than", "from", "by", "on", "in")
    return not (is_measured or is_compared or is_predicate or has_object)


def _bind_most(binding: Binding, word: LogicWord) -> None:
    """Without "the", as in "scored most", it may still be a superlative."""
    sentence = binding.sentence
    if sentence.words[word.start] == "most" and word.start and sentence.word(word.end) != "of" and ranks_of(binding):
        superlative = sentence.logic[sentence.logic.index(word)] = word._replace(sense=Sense("superlative", 1))
        bind_superlative(binding, superlative)
    else:
        bind_most(binding, word)


def _bind_statistic(binding: Binding, word: LogicWord) -> None:
    wanted, kinds = word.sense.operation, {term.kind for term in binding.used_terms()}
    if wanted in kinds or wanted == "sum":
        binding.tie(word)
    elif kinds & {"sum", "mean", "median", *(() if binding.figures else ["count"])} and "ratio" not in kinds:
        raise misfit(f"the sentence says {binding.sentence.quoted(word)}, and the check takes no {wanted}")


def _bind_rate(binding: Binding, word: LogicWord) -> None:
    """So much "a month" is no sum over several months, no mean of weeks, and no change over a year."""
    is_ratio = any(term.kind == "ratio" for term in binding.used)
    for term in () if is_ratio else binding.used_terms():
        is_aggregate = term.kind in ("sum", "count", "mean", "median")
        is_other_step = months_apart(term) not in (0, _MONTHS.get(word.sense.direction))
        if is_other_step or (is_aggregate and not _is_for_each(binding, term, word.sense)):
            quoted = binding.sentence.quoted(word)
            raise misfit(f"the sentence says {quoted}, and the check's {term.kind} is not for that period")
    binding.tie(word)


def _is_for_each(binding: Binding, term: Term, rate: Sense) -> bool:
    vocabulary, field = term.vocabulary, rate.direction
    if vocabulary is None or term.rows is None or not vocabulary.time_fields:
        # With no dates to go by, the task or a name must say what the amounts are for.
        words = frozenset(phrase[-1] for phrase, sense in lexicon.LOGIC.items() if sense == rate)
        return term.kind in ("mean", "median") or not binding.background.isdisjoint(stems_of(words))
    read = []
    for each in vocabulary.time_fields:
        periods = map(vocabulary.periods(each).get, vocabulary.distinct(each, term.rows))
        read.append([period for period in periods if period])
    if term.kind in ("mean", "median"):
        finest = max((max(period.fields() - {5}, default=0) for each in read for period in each[:1]), default=field)
        return finest == field or (field == 5 and any(each.stems == {"week"} for each in vocabulary.all_fields))
    return all(len({period[: field + 1] for period in periods}) <= 1 for periods in read)


def _bind_share(binding: Binding, word: LogicWord) -> None:
    is_share = any(t.kind == "ratio" or t.notation.percent or t.notation.rate for t in binding.used_terms())
    if binding.figures and not is_share:
        raise misfit(f"the sentence says {binding.sentence.quoted(word)}, and the check divides nothing")
    binding.tie(word)


def _refuse(binding: Binding, word: LogicWord) -> None:
    message = f"the sentence says {binding.sentence.quoted(word)}, which no check can bear out"
    raise misfit(message, "take it out, or say it with names and figures")


def _affirm(binding: Binding, word: LogicWord) -> None:
    if any(term.findings for term in binding.used):
        binding.tie(word, states=True)


def _pass_over(binding: Binding, word: LogicWord) -> None:
    binding.tie(word)


_RESULTS: dict[Kind, Callable[[Binding, LogicWord], None]] = {
    "superlative": bind_superlative,
    "change": bind_comparison,
    "comparative": bind_comparison,
    "same": bind_comparison,
    "most": _bind_most,
    "all": bind_all,
    "only": bind_only,
    "success": bind_outcome,
    "failure": bind_outcome,
}
_RULES: dict[Kind, Callable[[Binding, LogicWord], None]] = {
    **_RESULTS,
    "difference": bind_comparison,
    "negation": bind_none,
    "step": bind_step,
    "statistic": _bind_statistic,
    "rate": _bind_rate,
    "share": _bind_share,
    "unprovable": _refuse,
    "affirmation": _affirm,
    "range": _pass_over,
    "neutral": _pass_over,
}
# With a name from the evidence, one of these makes a sentence a claim.
CLAIMING = frozenset({*_RESULTS, "negation"})
