"""What a figure is said to be (a level, a change, a share, a whole, an average), and its sign, against its term."""

from collections.abc import Iterator
from typing import Literal

from reason.kernel.language.operations import OPERATIONS
from reason.kernel.sentences.meaning.terms import Contrast, Term
from reason.kernel.sentences.rules.amounts import matching_value
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.comparisons import is_named_change, oriented
from reason.kernel.sentences.rules.ordering import direction, measures
from reason.kernel.sentences.rules.scope import bears, period_of
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.sentence import LogicWord, Sentence

# A gap is how much more or less; a whole is the 36 of "34 of the 36".
Role = Literal["level", "gap", "whole"]

GAP_KINDS = ("difference", "change")
_RESTATING = (["or"], [",", "or"], ["("], ["(", "or"])


def role_of(sentence: Sentence, figure: Figure) -> Role:
    before = figure.start - 1
    while sentence.word(before) in lexicon.DETERMINERS or sentence.word(before) in ("all", "total"):
        before -= 1
    has_part = any(0 <= before - other.end <= 2 for other in sentence.figures)
    if (sentence.word(before) in ("of", "/") and has_part) or sentence.word(figure.start - 1) == "all":
        return "whole"
    # "Rose by 12, or 26%".
    earlier = next(
        (other for other in sentence.figures if sentence.words[other.end : figure.start] in _RESTATING), None
    )
    if earlier and figure.form != earlier.form and role_of(sentence, earlier) == "gap":
        return "gap"
    is_gap = figure.form != "multiple" and any(_makes_a_gap(sentence, word, figure) for word in sentence.logic)
    return "gap" if is_gap else "level"


def _makes_a_gap(sentence: Sentence, word: LogicWord, figure: Figure) -> bool:
    """As in "rose by 5", "up 5", "a 5% rise" and "5 points more"."""
    if word.sense.kind not in ("change", "comparative") or not sentence.in_clause(figure.start, [word]):
        return False
    if sentence.word(figure.start - 1) == "by":
        return True
    if word.end <= figure.start:
        is_level = sentence.words[figure.start] in ("below", "above")
        return word.sense.kind == "change" and not is_level and sentence.words[word.end : figure.start] in ([], ["of"])
    between = sentence.words[figure.end : word.start]
    if word.sense.kind == "change":
        return not between and sentence.words[word.start] in lexicon.CHANGE_NOUNS
    return len(between) <= 1 and (lexicon.FILLERS | lexicon.PART_OPENERS).isdisjoint(between)


def require_role(binding: Binding, figure: Figure, term: Term, role: Role) -> None:
    _require_gap_or_level(binding, figure, term, role)
    _require_statistic(binding, figure, term)
    if term.kind in ("ratio", "change"):
        _require_base(binding, figure, term)
    if role == "whole" and not _is_whole(binding, figure, term):
        raise misfit(f"the sentence gives {binding.sentence.quoted(figure)} as the whole, and the check does not")
    _require_losses_said(binding, term)
    if term.kind in GAP_KINDS:
        _require_sign_of_gap(binding, figure, term)
    else:
        _require_sign_of_level(binding, figure, term, role)


def _require_gap_or_level(binding: Binding, figure: Figure, term: Term, role: Role) -> None:
    sentence, quoted = binding.sentence, binding.sentence.quoted(figure)
    kinds = {sense.kind for sense in sentence.senses(figure.start)}
    is_named_gap = is_named_change(term)
    if role == "gap" and not (is_named_gap or any(part.kind in GAP_KINDS for part in (term, *term.parts[:1]))):
        raise misfit(f"the sentence gives {quoted} as a change or a gap, and the check computed it as a level")
    if term.kind in GAP_KINDS and role != "gap" and not term.definition and figure.form != "multiple":
        is_net = not lexicon.SUBTRACTING.isdisjoint(sentence.free_words(figure.start))
        is_net = is_net and period_of(term.parts[0]) == period_of(term.parts[1])
        is_level = sentence.word(figure.start - 1) in ("to", "from") and not figure.range_end
        if is_level or not (is_net or kinds & {"change", "difference"}):
            raise misfit(
                f"the check computed {quoted} as a change or a gap", 'say so, as with "rose by" or "more than"'
            )
    if term.kind == "difference" and figure.form == "percent" and (role == "gap" or "difference" not in kinds):
        raise misfit(f"{quoted} is a difference between two percentages", 'say "percentage points"')
    if figure.form == "points" and (term.kind == "change" or not (term.kind == "difference" or is_named_gap)):
        raise misfit(f"the sentence gives {quoted} in points, and the check computed no difference of percentages")
    is_rate = kinds & {"share", "statistic", "rate"} or (lexicon.RATE_NAMES | lexicon.PERCENT_NAMES) & {*sentence.words}
    if term.kind == "ratio" and figure.form == "number" and not (is_rate or term.definition or figure.per > 1):
        raise misfit(f"the check computed {quoted} as a ratio", 'say so, as with "%", "share" or "per"')


def _require_statistic(binding: Binding, figure: Figure, term: Term) -> None:
    """An "average" is no sum, and a "total" no mean. Either may name what a single cell holds."""
    sentence = binding.sentence
    computed = {each.kind for each in term.walk()} & {*OPERATIONS, "distinct"}
    words = [word for word in sentence.logic if word.sense.kind == "statistic"]
    for word in words:
        wanted = word.sense.operation
        if wanted in computed or sentence.nearest(word, sentence.figures) is not figure:
            continue
        if wanted == "sum":
            # In "the average total" or "of the total", it names what each row holds.
            is_noun = any(0 <= word.start - w.end <= 2 for w in words) or "of" in sentence.words[: word.start][-2:]
            is_wrong = bool(computed - {"count", "distinct"}) and not is_noun
        else:
            is_wrong = bool(computed) and not (wanted == "mean" and _could_be_a_mean(term))
        if is_wrong:
            raise misfit(f"the sentence says {sentence.quoted(word)}, and {sentence.quoted(figure)} is no {wanted}")


def _could_be_a_mean(term: Term) -> bool:
    """A ratio could, unless it divides the sum of some rows by the count of others."""
    if term.kind != "ratio":
        return False
    top, base = term.parts
    is_sum_over_count = (top.kind, base.kind) == ("sum", "count") and top.vocabulary is base.vocabulary
    return not is_sum_over_count or set(top.filters) == set(base.filters)


def _require_base(binding: Binding, figure: Figure, term: Term) -> None:
    """What a share or a change is measured against must be what the sentence measures it against."""
    sentence, quoted = binding.sentence, binding.sentence.quoted(figure)
    top, base = term.parts[::-1] if figure.form == "one in" and term.value > 1 else term.parts
    if term.kind == "change" or figure.form == "multiple" or sentence.word(figure.end) == "as":
        is_verb = sentence.words[figure.digits].endswith(("ed", "s"))
        is_compared = any(sense.kind == "comparative" for sense in sentence.senses(figure.start))
        over_time = is_verb or (term.kind == "change" and not is_compared)
        wanted = top if figure.form == "multiple" and _is_inverse(sentence, figure, term) else base
        if oriented(binding, Contrast(top, base), figure, over_time=over_time).baseline is not wanted:
            message = f"the check measures {quoted} against the other value than the sentence does"
            raise misfit(message, "divide by the one that it is compared with")
        return
    for start in _starts_of_base(sentence, figure):
        for mention in sentence.following(start):
            is_verb = mention.start > start and sentence.words[mention.end - 1].endswith("ed")
            if not (is_verb or bears(base, mention)) and (mention.is_amount or bears(top, mention)):
                named = sentence.quoted(mention)
                raise misfit(f"the sentence takes {quoted} of {named}, and the check divides by something else")
    if figure.form == "percent" and (setting := _setting_of_share(sentence, figure, top, base)):
        message = f"the sentence is all about {sentence.quoted(setting)}, and the check divides by more than that"
        raise misfit(message, "narrow the divisor in the same way")


def _setting_of_share(sentence: Sentence, figure: Figure, top: Term, base: Term) -> Mention | None:
    """In "wind made 9% of the power in 2017", wind is the part, so 2017 must hold of the whole too."""
    own = [m for m in sentence.mentions if not m.is_field and bears(top, m) and not bears(base, m)]
    own = [m for m in own if sentence.in_clause(figure.start, [m]) or (m.stretch and m.start == 1)]
    part = next((m for m in own if m.end <= figure.start and not m.stretch), None)
    if part is None or sentence.word(figure.end) != "of" or not {*top.filters} > {*base.filters}:
        return None
    return next((m for m in own if m.topics.isdisjoint(part.topics) and (m.start >= figure.end or m.start == 1)), None)


def _is_inverse(sentence: Sentence, figure: Figure, term: Term) -> bool:
    """Twice as fast, or three times smaller, is less of what is measured."""
    senses = [word.sense for word in sentence.logic if word.start == figure.end and word.sense.kind == "comparative"]
    sense = lexicon.ADJECTIVES.get(sentence.word(figure.end + 1)) or next(iter(senses), None)
    return sense is not None and direction(sense, measures(term)) < 0


def _starts_of_base(sentence: Sentence, figure: Figure) -> Iterator[int]:
    """Where the base is named: after "5% of", "1 in 5", "per" or "as a share of"."""
    yield from [figure.end] if figure.form == "one in" else ()
    for at, word in enumerate(sentence.words):
        is_share_of = sentence.word(at - 1) in lexicon.SHARE_NOUNS and sentence.word(at - 3) == "as"
        if word == "per" or (word == "of" and (at == figure.end or is_share_of)):
            yield at + 1 + sentence.word(at + 1)[:1].isdecimal()


def _is_whole(binding: Binding, figure: Figure, term: Term) -> bool:
    if any(other.kind == "ratio" and other.parts[1] is term for other in binding.terms):
        return True
    figures = reversed(binding.sentence.figures)
    earlier = (binding.figures.get(other.digits) for other in figures if other.end <= figure.start)
    part = next(earlier, None)
    if part is None or binding.sentence.word(figure.start - 1) == "all":
        return term.kind != "read" or total_of(term) in (None, term.value)
    if term.kind == part.kind == "count":
        return set(term.filters) < set(part.filters)
    return not term.is_like(part) and (term in binding.roots or term.value == total_of(term))


def total_of(term: Term) -> int | None:
    """The `total` of the record that a term was read from, as a test report has one."""
    record = term.rows.at(0) if term.rows is not None and len(term.rows) == 1 else None
    return record["total"] if isinstance(record, dict) and type(record.get("total")) is int else None


def _require_losses_said(binding: Binding, term: Term) -> None:
    """A loss whose sign the check dropped must not go into a result as if it were income."""
    dropped = (part for each in term.parts for part in each.walk() if part.was_negative)
    gain = next((name for part in dropped for name in measures(part) if name.is_one_of(lexicon.GAINS)), None)
    if gain and (lexicon.LOSSES | lexicon.OUTGOINGS).isdisjoint(binding.sentence.words):
        raise misfit(f'the check drops the minus sign of "{gain.text[:60]}"', 'keep the sign, or say "loss"')


def _require_sign_of_gap(binding: Binding, figure: Figure, term: Term) -> None:
    """A word such as "fell" is held to the two values by itself. Without one, the figure's own sign must be right."""
    sentence = binding.sentence
    words, kinds = set(sentence.free_words(figure.start)), {sense.kind for sense in sentence.senses(figure.start)}
    is_unsigned = not words.isdisjoint(lexicon.UNSIGNED_GAPS)
    is_in_words = not figure.sign and (is_unsigned or kinds & {"change", "comparative"})
    if not term.value or figure.form == "multiple" or is_in_words:
        return
    stated = figure.sign or (-1 if words & lexicon.LOSSES and "difference" not in kinds else 1)
    # A difference between two periods may be taken in the order of time, or in that of the sentence.
    contrast = Contrast(*term.parts)
    subjects = [oriented(binding, contrast, figure, over_time=each).subject for each in {True, not is_unsigned}]
    values = [term.value if subject is term.parts[0] else -term.value for subject in subjects]
    if all(value * stated < 0 for value in values):
        raise misfit(
            f"the sentence has {sentence.quoted(figure)}, and the check finds a {'rise' if stated < 0 else 'fall'}"
        )


def _require_sign_of_level(binding: Binding, figure: Figure, term: Term, role: Role) -> None:
    sentence, quoted = binding.sentence, binding.sentence.quoted(figure)
    words = {word for at, word in enumerate(sentence.words) if sentence.clauses[at] == sentence.clauses[figure.start]}
    polarity = _polarity(sentence, figure)
    is_gain, is_loss = polarity > 0, polarity < 0
    is_falling = role == "gap" and any(sense.direction < 0 for sense in sentence.senses(figure.start))
    is_negative = term.was_negative or (term.value < 0 and not matching_value(binding, figure, term, term.value))
    if is_negative and not (figure.sign or is_loss or is_falling or (words & lexicon.OUTGOINGS and not is_gain)):
        raise misfit(f"the sentence has {quoted}, and the value is negative", 'give its sign, or say "loss"')
    is_of_losses = any(name.is_one_of(lexicon.LOSSES) and not name.is_one_of(lexicon.GAINS) for name in measures(term))
    if is_loss and term.value > 0 and not (term.was_negative or is_of_losses or term.kind in ("count", "distinct")):
        raise misfit(f"the sentence gives {quoted} as a loss, and the value is positive")


def _polarity(sentence: Sentence, figure: Figure) -> int:
    """1 if the nearest such word calls the figure a gain, and -1 if a loss. "Income (loss)" calls it neither."""
    signs = {at: (word in lexicon.GAINS) - (word in lexicon.LOSSES) for at, word in enumerate(sentence.words)}
    places = [at for at, sign in signs.items() if sign and sentence.clauses[at] == sentence.clauses[figure.start]]
    if not places:
        return 0
    part = sentence.parts[figure.start]
    nearest = min(places, key=lambda at: (sentence.parts[at] != part, max(figure.start - at, at - figure.end + 1)))
    is_paired = any(signs[at] != signs[nearest] and abs(at - nearest) <= 2 for at in places)
    return 1 if is_paired else signs[nearest]
