"""What a check found of a text or a truth, and that there are some rows of a kind."""

from fractions import Fraction

from reason.kernel.language.comparison import attempt
from reason.kernel.language.undecided import Undecided
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.narrowing import Narrowing
from reason.kernel.sentences.rules.scope import bears, is_of_baseline
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.mentions import Mention


def bind_findings(binding: Binding) -> Undecided | None:
    """A finding must be said if the sentence speaks of its subject at all. Returns why the first other one was not."""
    passed_over = None
    for root in (each for each in binding.roots if each.findings and each.kind not in ("all", "any")):
        narrowing = Narrowing(binding)
        subject = attempt(lambda: list(narrowing.of(root)))  # noqa: B023 - it is called at once
        spans = subject if isinstance(subject, Undecided) else attempt(narrowing.findings, root)
        if isinstance(spans, Undecided):
            if not isinstance(subject, Undecided) and _is_spoken_of(binding, root):
                raise spans
            passed_over = passed_over or spans
            continue
        found = spans[len(subject) :]
        for mention in (span for span in found if isinstance(span, Mention) and not span.is_field):
            _require_beside_its_subject(binding, root, mention)
        binding.use(root, spans)
        binding.tie(*found, states=True)
    return passed_over or (None if binding.stated else _bind_existence(binding))


def _is_spoken_of(binding: Binding, root: Term) -> bool:
    if any(finding.names for finding in root.findings):
        return any((term.filters, term.vocabulary) == (root.filters, root.vocabulary) for term in binding.used_terms())
    names = {*root.labels, *(field for field in root.fields if not field.is_generic)}
    return any(not names.isdisjoint(mention.names) for mention in binding.sentence.mentions)


def _require_beside_its_subject(binding: Binding, root: Term, value: Mention) -> None:
    """In "A is green and B is red", each colour must be that of the name beside it."""
    sentence = binding.sentence
    rivals = [other for other in binding.roots if other is not root and other.findings and other.rows is not None]
    subjects = {name for other in rivals for name in (*other.labels, *(n for c in other.filters for n in c.names))}
    beside = sentence.attached(value)[0]
    is_earlier = lexicon.EARLIER & {*sentence.words_in_part(value.start)} or any(
        n.is_baseline for m in beside for n in m.names
    )
    if any(map(is_of_baseline, binding.roots)) and bool(is_earlier) != is_of_baseline(root):
        when = "before" if is_of_baseline(root) else "now"
        raise misfit(f"the check finds {sentence.quoted(value)} {when}, which the sentence does not say")
    for mention in beside:
        if not subjects.isdisjoint(mention.names) and not any(bears(root, each) for each in mention.group):
            pair = f"{sentence.quoted(value)} with {sentence.quoted(mention)}"
            raise misfit(f"the sentence puts {pair}, and the check found it of something else")


def _bind_existence(binding: Binding) -> Undecided | None:
    """For "some orders were refunded", it is enough that there are some."""
    words, passed_over = binding.sentence.words, None
    is_denied = any(word.sense.kind == "negation" and word.start not in binding.tied for word in binding.sentence.logic)
    if is_denied and not any(each.negated for term in binding.terms for each in (*term.filters, *term.findings)):
        return None
    for root in binding.roots:
        is_positive = root.value is True or (type(root.value) is Fraction and root.value > 0)
        is_some = root.kind in ("any", "count") and not lexicon.EXISTENTIALS.isdisjoint(words)
        is_counted = root.kind == "read" and any(field.is_one_of(lexicon.COUNTED) for field in root.fields)
        if is_positive and (is_some or is_counted or root.kind == "all"):
            narrowing = Narrowing(binding)
            spans = attempt(narrowing.of, root)
            spans = spans if isinstance(spans, Undecided) else attempt(narrowing.findings, root)
            if isinstance(spans, Undecided):
                passed_over = passed_over or spans
            elif spans:
                binding.use(root, spans)
                binding.tie(*spans, states=True)
                return None
    return passed_over
