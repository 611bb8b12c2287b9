"""Where one sentence ends and the next begins."""

import re
from collections.abc import Iterator
from functools import cache

_ABBREVIATIONS = ("e.g", "i.e", "vs", "approx", "Fig", "No", "Mr", "Mrs", "Ms", "Dr", "St")


@cache
def _ends(attached: str) -> re.Pattern[str]:
    no_abbreviation = "".join(rf"(?<!\b{re.escape(word)})" for word in _ABBREVIATIONS)
    stop = rf"{no_abbreviation}[.!?][\"'\u201d\u2019)]*+(?=\s|{attached})|[。！？]"
    return re.compile(rf"(?=[.!?。！？\n])(?:(?:{stop})(?:(?:\s*{attached})++|(?!\s*[a-z]))|\n\s*\n)")


def sentence_spans(text: str, attached: str = "(?!)") -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, which together cover the text.

    `attached` is a pattern for marks that belong to the sentence before them, even after its full stop.
    """
    start = 0
    for match in _ends(attached).finditer(text):
        yield start, match.end()
        start = match.end()
    yield start, len(text)


def sentences(text: str) -> list[str]:
    """Each on one line, without the hyphens of line ends."""
    text = re.sub("[\ufffe\xad]\\s*", "", text)
    return list(filter(None, (" ".join(text[start:end].split()) for start, end in sentence_spans(text))))
