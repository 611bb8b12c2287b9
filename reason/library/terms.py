"""Prepare text for the full-text index, and turn a query into search phrases."""

import re
import unicodedata

MAX_TERMS = 64
# Kana, Han, Thai and others are written without spaces, so each letter is a word, and a query looks for pairs.
_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_COMMON = """
    a about after also an and any are as at be been being between both but by can could did do does for from had has
    have how i if in into is it its many may me more most much must my no not of on or other our should so some such
    than that the their them then there these they this those to under us was we were what when where whether which
    while who whom why will with would you your
"""
COMMON = frozenset(_COMMON.split())


def normalize(text: str) -> str:
    """Expand ligatures, join words hyphenated at a line end, and put spaces in scripts that have none."""
    if text.isascii():
        return text
    return re.sub(_UNSPACED, r" \g<0> ", unicodedata.normalize("NFKC", re.sub("[\ufffe\xad]\\s*", "", text)))


def _query_words(query: str) -> list[str]:
    return "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in normalize(query).lower()).split()


def whole_phrase(query: str) -> str:
    """Return the query as one phrase, which matches its words in a row."""
    return f'"{" ".join(_query_words(query)[:MAX_TERMS])}"'


def holds_exactly(text: str, query: str) -> bool:
    """Return whether `text` has the query as it was typed, apart from case, spacing and the marks around it."""
    text, query = (" ".join(normalize(each).casefold().split()) for each in (text, query))
    query = query.strip("\"'“”‘’.,?! ")
    return query in text and bool(re.search(rf"(?<!\w){re.escape(query)}(?!\w)", text))


def query_phrases(query: str) -> list[str]:
    """Return the phrases to search for, each in quotes so that FTS5 reads none as syntax."""
    words = _query_words(query)
    unspaced = [bool(re.match(_UNSPACED, word)) for word in words]
    found = [
        f"{word} {words[index + 1]}" if unspaced[index : index + 2] == [True, True] else word
        for index, word in enumerate(words)
    ]
    distinctive = [phrase for phrase in found if phrase not in COMMON] or found
    return [f'"{phrase}"' for phrase in dict.fromkeys(distinctive)][:MAX_TERMS]
