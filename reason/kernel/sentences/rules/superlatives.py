"""A superlative needs a maximum or a minimum, of the measure and among the rows that the sentence means."""

from collections.abc import Iterator
from itertools import permutations

from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.terms import Condition, Term
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.comparisons import Comparison
from reason.kernel.sentences.rules.narrowing import Narrowing, use_first
from reason.kernel.sentences.rules.ordering import tells_time
from reason.kernel.sentences.rules.scope import bears, is_true_of_rows
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.sentence import LogicWord, Sentence


def ranks_of(binding: Binding) -> list[Term]:
    return [*(term for term in binding.terms if term.kind == "rank"), *_among_all(binding), *_among_each(binding)]


def bind_superlative(binding: Binding, word: LogicWord) -> None:
    own, inherited = binding.sentence.attached(word)
    named = [mention for mention in (*own, *inherited) if not mention.is_field and binding.is_checked(mention)]
    ranks = [rank for rank in ranks_of(binding) if all(_is_about(binding, rank, mention) for mention in named)]
    rank = use_first(binding, word, ranks, "finds no such extreme", "find it with max or min, or take the word out")
    _require_measure(binding, word, rank)
    _require_field_of_rivals(binding, word, rank)
    holders = [root for root in binding.roots if rank in root.walk() and root.kind != "all"]
    for holder in holders:
        binding.use(holder, Narrowing(binding, word).findings(holder))
    is_named = any(holder.findings for holder in holders)
    is_named = is_named or any(is_true_of_rows(rank, mention) for mention in binding.sentence.mentions)
    if not (is_named or rank.is_between_groups or rank.is_top or binding.figures):
        raise misfit(f"the sentence says {binding.sentence.quoted(word)}, and gives neither the value nor what has it")


def _is_about(binding: Binding, rank: Term, mention: Mention) -> bool:
    holders = [rank, *(root for root in binding.roots if rank in root.walk())]
    return any(bears(holder, each) for holder in holders for each in mention.group)


def _require_measure(binding: Binding, word: LogicWord, rank: Term) -> None:
    """In "the highest cost", it must be the cost that was ranked."""
    sentence = binding.sentence
    is_number_of = sentence.words[word.end : word.end + 2] in (["number", "of"], ["amount", "of"])
    after = sentence.following(word.end + 2 if is_number_of else word.end)
    if any(bears(rank, mention) for mention in after if mention.is_field) or any(map(tells_time, rank.fields)):
        return
    for mention in after:
        is_next = mention.start == word.end and any(name.is_number and not name.is_time for name in mention.whole)
        if (is_next and not binding.is_in_task(mention)) or (mention.is_amount and binding.is_checked(mention)):
            raise misfit(f"the sentence ranks by {sentence.quoted(mention)}, and the check by something else")


def _require_field_of_rivals(binding: Binding, word: LogicWord, rank: Term) -> None:
    """What is ranked against what must be the same in the sentence and in the check."""
    sentence = binding.sentence
    filters = {name for term in rank.walk() for condition in term.filters for name in condition.names}
    subject = _subject_of(sentence, word)
    if subject and not rank.is_between_groups and not filters.isdisjoint(subject.names):
        raise misfit(f"the sentence ranks {sentence.quoted(subject)} against others, and the check looks at it alone")
    # The best of all is also the best of its own group, but the second best need not be second there.
    own = {name for term in binding.terms for name in term.own_names()}
    for mention in sentence.mentions if rank.place > 1 else ():
        is_within = sentence.word(mention.start - 1) in ("for", "among", "within")
        is_within = is_within or (sentence.word(mention.start - 1) == "in" and _is_shared(binding, rank, mention))
        is_limit = is_within and mention.whole and not mention.is_field
        if is_limit and own.isdisjoint(mention.names):
            raise misfit(f"the sentence ranks within {sentence.quoted(mention)}, and the check is not limited to that")


def _is_shared(binding: Binding, rank: Term, mention: Mention) -> bool:
    """Whether it is a value that several rows have, and so could be a group to rank within."""
    vocabulary = rank.vocabulary
    for name in mention.whole if not binding.is_in_task(mention) else ():
        field = name.dimension.field
        if vocabulary and field and field.dimension is vocabulary.fields:
            return sum(cell == name.key for cell in vocabulary.column(field).values) > 1
    return False


def _subject_of(sentence: Sentence, word: LogicWord) -> Mention | None:
    """The EU of "the EU had the highest", but not of "in the EU, the highest" or "the EU's highest"."""
    article = next((at for at in range(word.start, max(word.start - 4, 0), -1) if sentence.words[at] == "the"), 0)
    if not article or sentence.word(article - 1) in lexicon.PREPOSITIONS | {",", "s"}:
        return None
    subject = sentence.mention_at.get(article - 2)
    subject = sentence.mention_at.get(subject.start - 1) if subject and subject.is_field else subject
    before = [word for word in sentence.words[: subject.start if subject else 0][-2:] if word != "the"]
    return None if before and before[-1] in lexicon.PREPOSITIONS else subject


def _among_all(binding: Binding) -> Iterator[Term]:
    """A value that `all` compares with that of every row or group."""
    for root in binding.roots:
        if root.kind != "all" or root.value is not True or len(root.findings) != 1:
            continue
        test = root.findings[0]
        if test.other is None or test.relation not in lexicon.OPPOSITE_BOUNDS:
            continue
        left = test.parts[0] if test.parts else Term("read", fields=(test.field,) if test.field else ())
        fixed, each = (test.other, left) if left.value is None else (left, test.other)
        is_alike = (fixed.kind, fixed.fields) == (each.kind, each.fields) and set(each.filters) <= set(fixed.filters)
        if is_alike and fixed.value is not None and each.value is None:
            direction = 1 if (">" in test.relation) == (fixed is left) else -1
            # Leaving the value itself out of the comparison narrows nothing.
            own = {name for condition in fixed.filters for name in condition.names}
            filters = tuple(c for c in root.filters if not (c.negated and c.names and own.issuperset(c.names)))
            yield Term("rank", parts=(fixed,), filters=filters, direction=direction, is_between_groups=True)


def _among_each(binding: Binding) -> Iterator[Term]:
    """A value that is compared with that of each other group in turn."""
    sides = [Comparison(*pair) for each in binding.contrasts for pair in permutations((each.first, each.second))]
    for subject in {(each.subject.kind, each.subject.filters): each.subject for each in sides}.values():
        comparisons = [each for each in sides if each.subject.is_like(subject)]
        for condition in subject.filters:
            if not (subject.vocabulary and condition.field and len(condition.names) == 1):
                continue
            orders = {key: each.order() for each in comparisons if (key := _rival(each, condition)) is not None}
            others = set(subject.vocabulary.distinct(condition.field)) - {condition.names[0].key}
            for direction in (1, -1) if others and others == set(orders) and all(orders.values()) else ():
                place = 1 + list(orders.values()).count(-direction)
                yield Term("rank", parts=(subject,), direction=direction, place=place, is_between_groups=True)


def _rival(comparison: Comparison, condition: Condition) -> Value:
    """The value that the baseline has in place of the subject's, if that is all that they differ in."""
    subject, baseline = comparison
    for rival in baseline.filters if (baseline.kind, baseline.fields) == (subject.kind, subject.fields) else ():
        is_alike = len(rival.names) == 1 and rival == condition._replace(names=rival.names)
        if is_alike and {*baseline.filters, condition} == {*subject.filters, rival}:
            return rival.names[0].key
    return None
