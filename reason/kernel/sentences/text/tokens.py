"""A text as words, numbers and marks."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from reason.kernel.sentences.text.lexicon import NUMBER_WORDS, ORDINALS, WORD_FORMS

T = TypeVar("T")

# Thai, kana and Han are written without spaces, so each of their characters is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_TOKEN = re.compile(
    r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?![\d%]|[.,]\d)|"
    # A capital starts a new word, as in unitPrice, except in a unit.
    r"(?:kWh?|[KMGT]iB|kHz|mAh|kB|mL|dB)(?![a-zA-Z])|(?i:per(?=cap))|"
    rf"\d+(?:[.,'’\u202f\xa0]\d+)*|(?:(?!n['’]t\b){_LETTER}[\u0300-\u036f]*)(?:(?!n['’]t\b|(?<=[a-z])[A-Z])"
    rf"(?:{_LETTER}|[\d\u0300-\u036f]))*|n['’]t\b|['’]s\b|[^\s_]"
)
_FORMS = {word: forms[0] for forms in WORD_FORMS for word in forms}
_NUMBERS = {word: str(value) for word, value in (NUMBER_WORDS | ORDINALS).items()}
_SPELLINGS = {
    "n't": "not",
    "n’t": "not",
    "'s": "s",
    "’s": "s",
    **dict.fromkeys("−–‐‑‒⁻➖", "-"),
    **dict.fromkeys("↑▲⬆↗", "up"),
    **dict.fromkeys("↓▼⬇↘", "down"),
}
_PLURAL = re.compile(r"(?<=...)(?<!s)s$")
_SUFFIX = re.compile(
    r"(?<=...)(?:(?<=....)at(?:ion|ing|ed|e)|ance|ment|ure|ion|ing|ship|ic|ee|ie|ied|ed|e|(?<![aeou])y)$"
)


class Token(NamedTuple):
    """`word` is `text` in lower case, without accents. A mark has no `stem`."""

    text: str
    word: str
    stem: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.word[0].isdecimal()


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


@lru_cache(maxsize=65_536)
def _word_and_stem(text: str) -> tuple[str, str]:
    word = _SPELLINGS.get(text.lower()) or folded(text).strip() or text
    if not word[0].isalnum():
        return word, ""
    if word[0].isdecimal() or word in _NUMBERS:
        return word, _NUMBERS.get(word) or word.replace(",", "")
    stem = _SUFFIX.sub("", _PLURAL.sub("", _FORMS.get(word, word)))
    if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1].isalpha():
        stem = stem[:-1]
    # So that "admission" is "admit", and "conversion" is "convert".
    return word, f"{stem[:-1]}t" if word.endswith(("mission", "missions", "version", "versions")) else stem


def stem_of(word: str) -> str:
    return _word_and_stem(word)[1]


@lru_cache(maxsize=64)
def stems_of(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(stem_of, words))


def tokenize(text: str) -> list[Token]:
    return [Token(match[0], *_word_and_stem(match[0]), *match.span()) for match in _TOKEN.finditer(text)]


class Phrases(Generic[T]):
    """Phrases with what each means. Hyphens between their words are passed over."""

    def __init__(self, meanings: Mapping[tuple[str, ...], T]) -> None:
        self._by_first: dict[str, list[tuple[tuple[str, ...], T]]] = {}
        for phrase in sorted(meanings, key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append((phrase, meanings[phrase]))

    def at(self, words: Sequence[str], start: int) -> tuple[int, T] | None:
        """The end and the meaning of the longest phrase that begins at `start`."""
        for phrase, meaning in self._by_first.get(words[start], ()) if start < len(words) else ():
            end = start + 1
            for word in phrase[1:]:
                end += end < len(words) and words[end] == "-"
                if end >= len(words) or words[end] != word:
                    break
                end += 1
            else:
                return end, meaning
        return None

    def ending_at(self, words: Sequence[str], end: int) -> tuple[int, T] | None:
        """The start and the meaning of the longest phrase that ends just before `end`."""
        for start in range(max(end - 4, 0), end):
            if words[start] in self._by_first and (found := self.at(words[:end], start)) and found[0] == end:
                return start, found[1]
        return None
