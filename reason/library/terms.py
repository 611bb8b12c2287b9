"""The words that are indexed, and those that a query looks for."""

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


def searchable(text: str) -> str:
    """Without ligatures and the hyphens of line ends, which would hide a word."""
    if text.isascii():
        return text
    return re.sub(_UNSPACED, r" \g<0> ", unicodedata.normalize("NFKC", re.sub("[\ufffe\xad]\\s*", "", text)))


def phrases(query: str) -> list[str]:
    """Each in quotes, so that nothing in a query is taken for syntax."""
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in searchable(query).lower())
    words = spaced.split()
    unspaced = [bool(re.match(_UNSPACED, word)) for word in words]
    found = [
        f"{word} {words[index + 1]}" if unspaced[index : index + 2] == [True, True] else word
        for index, word in enumerate(words)
    ]
    telling = [phrase for phrase in found if phrase not in COMMON] or found
    return [f'"{phrase}"' for phrase in dict.fromkeys(telling)][:MAX_TERMS]
