"""All, most, only and none, and words such as "pass" that say that nothing failed."""

from collections.abc import Iterator
from fractions import Fraction

from reason.kernel.language.comparison import attempt
from reason.kernel.sentences.meaning.terms import Condition, Term
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.narrowing import Narrowing, use_first
from reason.kernel.sentences.rules.scope import bears
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.names import Name
from reason.kernel.sentences.text.sentence import LogicWord, Sentence


def bind_all(binding: Binding, word: LogicWord) -> None:
    sentence = binding.sentence
    outcome = next((w for w in sentence.logic_in_clause(word.start) if w.sense.kind == "success"), None)
    if (outcome and attempt(bind_outcome, binding, outcome) is None) or _is_covered(binding, word):
        binding.tie(word, states=True)
        return
    hint = "use all(...), or take the word out"
    term = use_first(binding, word, _universals(binding), "does not test them all", hint, findings=True)
    _require_subject(binding, word, term)


def _is_covered(binding: Binding, word: LogicWord) -> bool:
    """Whether a figure has already been held to the word: "all 41 tests", "all regions together", "5 each"."""
    sentence, kinds = binding.sentence, {term.kind for term in binding.used if not term.filters}
    if (figure := sentence.figure_at.get(word.end)) and figure.digits in binding.figures:
        return binding.figures[figure.digits].kind == "read"
    if sentence.words[word.start] == "each":
        before = sentence.mention_at.get(word.start - 1)
        is_listed = before is not None and len(before.group) > 1
        return any(term.kind == "mean" for term in binding.used) or (is_listed and len(binding.used) > 1)
    is_together = not lexicon.TOTALLING.isdisjoint(set(sentence.words) - {"all"}) or "mean" in kinds
    is_together = is_together or sentence.word(word.start - 1) in lexicon.PREPOSITIONS
    return sentence.words[word.start] == "all" and is_together and bool(kinds - {"read", "all", "any", "test"})


def _universals(binding: Binding) -> Iterator[Term]:
    """Each way in which the check finds something of every row."""
    for root in binding.roots:
        tests = (*root.filters, *root.findings)
        if root.kind == "all" and root.value is True:
            yield root
        elif _is_none(root) and tests and (opposite := _opposite(tests[-1])):
            yield root.but(kind="all", filters=tests[:-1], findings=(opposite,), rows=None)
    yield from (_as_quantified(part, whole) for part, whole in _parts_of_wholes(binding) if part.value == whole.value)


def _opposite(condition: Condition) -> Condition | None:
    if condition.relation in lexicon.OPPOSITE_BOUNDS:
        return condition._replace(relation=lexicon.OPPOSITE_BOUNDS[condition.relation])
    return condition._replace(negated=False) if condition.negated else None


def _parts_of_wholes(binding: Binding) -> Iterator[tuple[Term, Term]]:
    for contrast in (*binding.contrasts, *binding.pairs):
        for part, whole in ((contrast.first, contrast.second), (contrast.second, contrast.first)):
            is_alike = (part.kind, part.fields) == (whole.kind, whole.fields)
            is_narrower = is_alike and set(whole.filters) < set(part.filters)
            is_total = part.kind == "read" and any(field.is_one_of(lexicon.TOTAL) for field in whole.fields)
            if (is_narrower or is_total) and type(part.value) is Fraction and type(whole.value) is Fraction:
                yield part, whole
    for root in binding.roots:
        if root.kind == "count" and len(root.filters) == 1 and root.vocabulary and not root.parts:
            yield root, Term("count", Fraction(len(root.vocabulary.rows)))


def _as_quantified(part: Term, whole: Term) -> Term:
    """What sets the part off from the whole is what is found of most or all of the whole."""
    findings = tuple(condition for condition in part.filters if condition not in whole.filters)
    return part.but(filters=whole.filters, findings=findings, rows=whole.rows)


def _require_subject(binding: Binding, word: LogicWord, term: Term) -> None:
    """All refunded orders may be in the EU, without all EU orders being refunded."""
    sentence = binding.sentence
    subject = sentence.following(word.end + (sentence.word(word.end) == "of"))
    found = {name for condition in term.findings for name in condition.names}
    selected = {name for condition in term.filters for name in condition.names}
    for mention in (m for m in sentence.mentions if m.start >= word.end and not selected.isdisjoint(m.names)):
        if _is_main_verb(sentence, word, mention):
            message = f"the sentence says {sentence.quoted(mention)} of {sentence.quoted(word)}"
            raise misfit(f"{message}, and the check only looks at those rows")
    later = [m for m in sentence.mentions if m not in subject and m.names and not m.is_field and m.start > word.start]
    if later and all(found.isdisjoint(mention.names) for mention in later):
        for mention in (each for each in subject if not found.isdisjoint(each.names)):
            quantified = f"{sentence.quoted(word)} that are {sentence.quoted(mention)}"
            raise misfit(f"the sentence speaks of {quantified}, and the check tests how many are")


def _is_main_verb(sentence: Sentence, quantifier: LogicWord, mention: Mention) -> bool:
    """As "failed" is in "everyone failed Maths", but not in "all failed tests" or "all who failed"."""
    between = sentence.words[quantifier.end : mention.start]
    has_noun = sentence.words[quantifier.start].endswith(("one", "body", "thing")) or set(between) - lexicon.FILLERS
    has_other_verb = not lexicon.AUXILIARIES.isdisjoint(sentence.words[mention.end :])
    is_verb = sentence.words[mention.start].endswith("ed") or (between and between[-1] in lexicon.AUXILIARIES)
    return bool(has_noun and is_verb) and not (has_other_verb or {"that", *lexicon.RELATIVES} & set(between))


def bind_most(binding: Binding, word: LogicWord) -> None:
    direction, parts = word.sense.direction, _parts_of_wholes(binding)
    options = [_as_quantified(part, whole) for part, whole in parts if (2 * part.value - whole.value) * direction > 0]
    options += (root for root in binding.roots if root.kind == "all" and root.value is True and direction > 0)
    lack = f"does not find {'more' if direction > 0 else 'less'} than half"
    hint = "compare the part with the whole, or take the word out"
    term = use_first(binding, word, options, lack, hint, findings=True)
    _require_subject(binding, word, term)


def bind_only(binding: Binding, word: LogicWord) -> None:
    if (figure := binding.sentence.figure_at.get(word.end)) and figure.digits in binding.figures:
        binding.tie(word)
        return
    options = [term for term in binding.terms if term.kind in ("count", "distinct") and term.value == 1]
    # The whole list of those that pass.
    options += (root for root in binding.roots if root.kind == "rows" and root.findings and root.is_exhaustive)
    hint = "add that the count is 1, or take the word out"
    use_first(binding, word, options, "does not count how many there are", hint)


def _is_none(term: Term) -> bool:
    if term.kind == "any":
        return term.value is False
    return type(term.value) is Fraction and term.value == 0 and term.kind in ("count", "read", "sum", "distinct")


def bind_none(binding: Binding, word: LogicWord) -> None:
    sentence = binding.sentence
    if quantifier := next((w for w in sentence.logic if w.start == word.end and w.sense.kind == "all"), None):
        failed = (root for root in binding.roots if root.kind == "all" and root.value is False)
        use_first(binding, word, failed, "finds no exception", "check that with `not all(...)`", findings=True)
        binding.tie(quantifier)
        return
    named = [mention for mention in sentence.in_clause(word.start, sentence.mentions) if binding.is_checked(mention)]
    stated = {*binding.spent, *binding.figures.values()}
    absent = [root for root in binding.roots if _is_none(root) and root not in stated]
    denied = [root for root in absent if all(any(bears(root, each) for each in mention.group) for mention in named)]
    lack, hint = "finds nothing absent", "take the negation out, or check what it says"
    use_first(binding, word, map(_as_count, denied), lack, hint)
    # In "nothing failed or was skipped", one negation denies both.
    for root in absent if {"or", "nor"} & set(sentence.words[word.end :]) else ():
        attempt(use_first, binding, word, [_as_count(root)], lack, hint)
    binding.spent.update(denied[:1])


def _as_count(term: Term) -> Term:
    """What `any` tests selects rows, as a filter does."""
    return term.but(filters=(*term.filters, *term.findings), findings=(), rows=None) if term.kind == "any" else term


def bind_outcome(binding: Binding, word: LogicWord) -> None:
    """That the tests pass is borne out by no failures, and that they fail by some."""
    sentence, words = binding.sentence, binding.sentence.logic_in_clause(word.start)
    negations = [w for w in words if w.sense.kind == "negation" and w.start < word.start]
    universals = [w for w in words if w.sense.kind == "all"]
    is_success = (word.sense.kind == "success") == (not negations)
    # "No test passed" and "all tests failed" say more than that some failed.
    is_none = any(sentence.words[w.start] in ("no", "none", "nothing") for w in negations)
    says_more = len(negations) > 1 or (not is_success and (is_none or (bool(universals) and not negations)))
    given = (term for at, term in binding.figures.items() if sentence.clauses[at] == sentence.clauses[word.start])
    if word.sense.kind == "failure" and not negations and any(map(_is_of_http_errors, given)):
        binding.tie(word)
        return
    earlier = [m for m in sentence.mentions if sentence.clauses[m.start] <= sentence.clauses[word.start]]
    for root in () if says_more else binding.roots:
        is_named = any(name in mention.names for mention in earlier for name in (*root.titles, *root.labels))
        agrees = type(root.value) is Fraction and (root.value == 0) == is_success
        if is_named and agrees and (failures := _failures(root)):
            binding.use(root, Narrowing(binding, word).of(root, failures))
            binding.tie(word, *negations, *(universals if negations else ()), states=True)
            binding.spent.add(root)
            return
    raise misfit(
        f"the sentence says {sentence.quoted(word)}, and the check does not find that of what it names",
        "check that the failures or the exit code are 0, and name what was run",
    )


def _is_of_http_errors(term: Term) -> bool:
    """Requests "failed" if the check keeps only those with a status from 400 to 599."""
    for test in term.filters:
        is_status = test.field and test.field.is_one_of(lexicon.STATUS_NAMES) and test.numbers
        if is_status and "<" not in test.relation and not test.negated:
            return all(400 <= number < 600 for number in test.numbers)
    return False


def _failures(term: Term) -> list[Name]:
    """Its measure, if that counts all of what went wrong."""
    record = term.rows.at(0) if term.rows is not None and len(term.rows) == 1 else None
    if isinstance(record, dict) and "failed" in record:
        return [field for field in term.fields if field.key == "failed"]
    is_of_failures = any(title.is_one_of(lexicon.FAILURE_NAMES) for title in term.titles)
    return [f for f in term.fields if f.is_one_of(lexicon.FAILURE_NAMES) or (f.is_generic and is_of_failures)]
