"""The words that are tied to nothing. Most are only marked, but a stray name or a whole clause of them is a misfit."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from reason.kernel.sentences.rules.binding import OR_ALIAS, Binding, misfit
from reason.kernel.sentences.rules.names import NOT_IN_EVIDENCE
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.tokens import stems_of

_QUANTITIES = stems_of(lexicon.QUANTITIES)
_PLAIN = lexicon.FILLERS | lexicon.PLAIN_VERBS | (lexicon.CLAUSE_OPENERS - {"because"})

# What changes the meaning of a figure or a word, and is not read.
_UNREAD_SIGN = re.compile(
    r"[≠≮≯≰≱≉≢≪≫\u0338\u202d\u202e]"  # a denied or a vast inequality, or text that is shown reversed
    r"|(?<=\d)(?: ?[‰‱十百千万萬亿億兆만억]|[eE][-+]?\d+\b)"  # a scale
    r"|(?<=[a-zA-Z\d])[\xad\u200b-\u200f\u2060-\u2064\ufeff]++(?=[a-zA-Z\d])"  # an unseen break in a word
)


def require_no_unread_signs(binding: Binding) -> None:
    """Those in a name or a quote are the evidence's own."""
    sentence = binding.sentence
    for sign in _UNREAD_SIGN.finditer(sentence.text):
        at = next(at for at, token in enumerate(sentence.tokens) if token.end > sign.start())
        if at not in binding.quoted and at not in sentence.mention_at:
            shown = f'"{sign[0].strip()}"' if sign[0].isprintable() else f"the unseen character U+{ord(sign[0][0]):04X}"
            raise misfit(f"the sentence holds {shown}, which may change what it says", "say it in words and digits")


def loose_tokens(binding: Binding) -> list[int]:
    tokens = enumerate(binding.sentence.tokens)
    return [at for at, token in tokens if token.stem and at not in binding.tied and token.word not in _PLAIN]


def unverified_words(binding: Binding) -> tuple[str, ...]:
    sentence, loose = binding.sentence, set(loose_tokens(binding))
    runs = [list(run) for is_loose, run in groupby(range(len(sentence.tokens)), loose.__contains__) if is_loose]
    return tuple(sentence.text[sentence.tokens[run[0]].start : sentence.tokens[run[-1]].end] for run in runs)


def require_no_stray_names(binding: Binding) -> None:
    """A proper name or a quantity that the evidence lacks would make the sentence about what nothing read."""
    sentence = binding.sentence
    initials = [token.text[0].isupper() for token in sentence.tokens if token.text[0].isalpha()]
    is_title_case = len(initials) > 4 and 4 * sum(initials) > 3 * len(initials)
    minds_capitals = not is_title_case and lexicon.GERMAN.isdisjoint(sentence.words)
    # A profit or a margin may be what the check works out from other measures.
    is_derived = any(term.kind in ("difference", "ratio", "change") for term in binding.used)
    for at in loose_tokens(binding):
        token = sentence.tokens[at]
        if token.stem in binding.background or at in sentence.mention_at or token.word in lexicon.REFERENCES:
            continue
        if minds_capitals and _is_proper_name(binding, at):
            raise misfit(
                f'the sentence names "{token.text[:60]}", which the evidence that was read does not', NOT_IN_EVIDENCE
            )
        if token.stem in _QUANTITIES and not is_derived:
            raise misfit(
                f'the sentence names "{token.text[:60]}", and the check measures something else', NOT_IN_EVIDENCE
            )
        if _narrows(binding, at) and not is_derived:
            raise misfit(
                f'the sentence says "{token.text[:60]}", and the check is not limited to that', NOT_IN_EVIDENCE
            )
    _require_some_name(binding)


def _narrows(binding: Binding, at: int) -> bool:
    """As in "8 new tests", "unauthorised absences", "its urban population" and "the average for visitors"."""
    sentence, word = binding.sentence, binding.sentence.words[at]
    is_group = (
        word.endswith("s")
        and sentence.word(at - 1) in ("for", "among")
        and sentence.word(at + 1) in ("", ".", ",", "was")
    )
    is_compared = sentence.word(at - 1) == "any"
    measure = sentence.mention_at.get(at + 1)
    is_in_phrase = sentence.word(at - 1) in lexicon.DETERMINERS | {"s"} or at - 1 in sentence.mention_at
    is_verb = word.endswith(("ed", "ing", "ly", "s")) or sentence.word(at - 1) in ("a", "an")
    if measure and measure.is_amount and is_in_phrase and not is_verb and word not in lexicon.OPENING_WORDS:
        return True
    return (
        (word in lexicon.NARROWING and not is_compared) or is_group or (word.startswith("un") and word.endswith("ed"))
    )


def _is_proper_name(binding: Binding, at: int) -> bool:
    sentence, token = binding.sentence, binding.sentence.tokens[at]
    if not token.text[0].isupper() or token.word in lexicon.ORDINARY_CAPITALS:
        return False
    if (at and sentence.word(at - 1) not in (":", "|", '"', "“", ".", "(")) or token.text[1:2].isupper():
        return True
    # A first word has its capital anyway. It is a name where it is the subject, or narrows that: "Online revenue".
    if token.word.endswith(("ed", "ly", "ing")) or token.word in lexicon.ROW_NOUNS | lexicon.OPENING_WORDS:
        return False
    following, mention = sentence.word(at + 1), sentence.mention_at.get(at + 1)
    has_verb = following in ("had", "has") or following.endswith("ed") or following in lexicon.PLAIN_VERBS - {"run"}
    fields = (field for term in binding.used_terms() for field in term.fields)
    has_measure = any(field.is_amount and not field.is_generic for field in fields)
    is_subject = has_verb and (has_measure or not token.word.endswith("s"))
    return is_subject or following == "s" or bool(mention and mention.names)


def _require_some_name(binding: Binding) -> None:
    """A count or an amount says nothing until the sentence names what it is of."""
    if binding.inherited or binding.quoted or any(m.start in binding.tied for m in binding.sentence.mentions):
        return
    titles = (name for term in binding.used_terms() for name in term.titles)
    source = next((name for name in titles if len(name.text) > 2 and not name.is_one_of(lexicon.GENERIC_SOURCES)), None)
    loose = [binding.sentence.tokens[at] for at in loose_tokens(binding)]
    has_noun = any(token.stem in binding.background or token.word in lexicon.ROW_NOUNS for token in loose)
    has_noun = has_noun or ("the", "record") in pairwise(binding.sentence.words)
    if source and loose and not has_noun:
        raise misfit(f'the check reads "{source.text[:60]}", which the sentence does not name', f"name it; {OR_ALIAS}")


def require_clauses_tied(binding: Binding) -> None:
    sentence = binding.sentence
    loose = {at for at in loose_tokens(binding) if sentence.tokens[at].stem not in binding.background}
    # A figure or a logic word that is tied, or a quote, is a result of the check's.
    results = binding.quoted | (binding.tied - sentence.mention_at.keys())
    for numbers, is_untied in ((sentence.clauses, _is_untied_clause), (sentence.parts, _is_untied_part)):
        for span in (list(run) for _, run in groupby(range(len(numbers)), numbers.__getitem__)):
            if (
                (own := [at for at in span if at in loose])
                and results.isdisjoint(span)
                and is_untied(binding, span, own)
            ):
                words = sentence.text[sentence.tokens[span[0]].start : sentence.tokens[span[-1]].end].strip(" ,;.|")
                message = f'nothing that the check computed bears on "{words[:80]}"'
                raise misfit(message, "check that too, or give it a sentence of its own")


def _is_untied_clause(binding: Binding, span: Sequence[int], loose: Sequence[int]) -> bool:
    sentence = binding.sentence
    words = [sentence.words[at] for at in span]
    verbs = [at for at in span if sentence.words[at] in lexicon.AUXILIARIES]
    if not binding.stated.isdisjoint(span):
        # That there are EU orders does not bear out "EU orders were terrible".
        has_finding = any(term.findings and term.kind not in ("any", "all") for term in binding.used)
        is_figure = not binding.figures.keys().isdisjoint(span)
        is_predicate = bool(verbs) and max(binding.stated.intersection(span)) < verbs[-1] < loose[-1]
        return is_predicate and not (has_finding or is_figure)
    if words[:2] == ["because", "of"] or words[0] == "|":
        return False
    # As in "nobody died or was readmitted", a second verb of the same subject.
    if words[0] in ("and", "or") and verbs[:1] == [span[0] + 1] and loose[0] == span[0] + 2:
        return True
    has_verb, is_opening = bool(verbs) or any(word.endswith("ed") for word in words[1:]), max(binding.stated) > span[-1]
    if names := [sentence.mention_at[at] for at in span if at in binding.tied]:
        earlier = [mention.names for mention in sentence.mentions if mention.start < span[0]]
        is_filter = any(not mention.is_field and mention.names not in earlier for mention in names)
        return has_verb and loose[-1] > names[-1].start and not (is_opening or is_filter)
    return has_verb or not is_opening


def _is_untied_part(binding: Binding, span: Sequence[int], loose: Sequence[int]) -> bool:
    """A clause that only a comma sets off."""
    words = [binding.sentence.words[at] for at in span]
    has_verb = not lexicon.AUXILIARIES.isdisjoint(words)
    is_clause = words[0] == "," and has_verb and lexicon.RELATIVES.isdisjoint(words[:2])
    return is_clause and binding.tied.isdisjoint(span)
