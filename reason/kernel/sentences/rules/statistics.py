"""The words that go with a percentile or a correlation."""

from fractions import Fraction

from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.binding import misfit, shown
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.lexicon import Sense
from reason.kernel.sentences.text.sentence import LogicWord, Sentence, Span

_SIGNS = {"positive": 1, "negative": -1, "inverse": -1}
# People differ on where one ends and the other begins, so these words can only be found wrong.
_IS_STRONG = {"strong": True, "high": True, "close": True, "weak": False, "slight": False, "bare": False}


def rank_given_with(sentence: Sentence, value: Figure) -> list[Figure]:
    """The "90th" that goes with a value, in a sentence that may give several percentiles."""

    def is_rank(figure: Figure) -> bool:
        return figure.form == "ordinal" or "percentile" in (sentence.word(figure.end), sentence.word(figure.start - 1))

    ranks = list(filter(is_rank, sentence.figures))
    values = [each for each in sentence.figures if each not in ranks and each.digits not in sentence.years]
    if not ranks:
        return [each for each in values if each is not value]
    if value not in values:
        return []
    if len(values) == len(ranks):
        return [ranks[values.index(value)]]
    return [rank for rank in ranks if rank.start < value.start][-1:] or ranks[:1]


def words_for_correlation(sentence: Sentence, term: Term) -> list[Span]:
    """Raises if a word gives it another sign or strength than it has."""
    words: list[Span] = []
    for at, word in enumerate(sentence.words if type(term.value) is Fraction else ()):
        plain, is_strong = word.removesuffix("ly"), 2 * abs(term.value) >= 1
        is_about_it = any(each.startswith("correlat") for each in sentence.words[at + 1 : at + 4])
        has_other_strength = is_about_it and _IS_STRONG.get(plain, is_strong) != is_strong
        if has_other_strength or _SIGNS.get(plain, 0) * term.value < 0:
            raise misfit(f'the sentence says "{word}", and the correlation is {shown(round(term.value, 2))}')
        words += [LogicWord(at, at + 1, Sense("neutral"))] if plain in _SIGNS else []
    return words
