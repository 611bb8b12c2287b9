"""Split a document into short passages, at the end of a paragraph or sentence where possible."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from reason.kernel.language.documents import Document
from reason_contracts.inputs import Passage

MAX_CHARACTERS = 1_200
PASSAGES_PER_SECTION = 8
# From the best place to end a passage to the worst. None is beside a digit: "3" must not be cut from "3 million".
_BREAKS = [
    re.compile(rf"(?s).*(?:{pattern})")
    for pattern in (r"\n\s*\n", r"[.!?][\"”')]?\s|[。！？]", r"\D\n(?=\D)", r"\D\s(?=\D)", r"\n", r"\s", r"\D(?=\D)")
]
_HEADINGS = {"markdown": re.compile(rb"^ {0,3}#{1,6}\s"), "html": re.compile(rb"(?i)<h[1-6][\s>]")}


class Cut(NamedTuple):
    """A passage and the number of its section. A section's passages are under one heading, or on one page."""

    passage: Passage
    section: int


def heading_lines(data: bytes, reader: str) -> set[int]:
    pattern = _HEADINGS.get(reader)
    return {number for number, line in enumerate(data.splitlines(), 1) if pattern.search(line)} if pattern else set()


def paragraphed(document: Document, headings: set[int], reader: str) -> Document:
    """Put a blank line between a page's blocks, so that a heading or a menu does not join the next sentence."""
    if reader not in _HEADINGS:
        return document
    rows: list[tuple[str, int | None]] = []
    for line, number in zip(document["lines"], document.source_lines, strict=False):
        before = rows[-1][1] if rows else None
        is_wrapped = reader == "markdown" and before and before + 1 == number and before not in headings
        if rows and not is_wrapped:
            rows.append(("", None))
        rows.append((line, number))
    return Document(document.file, "\n".join(line for line, _ in rows), source_lines=[number for _, number in rows])


def cut(document: Document, headings: set[int]) -> Iterator[Cut]:
    """Yield a document's passages. `headings` holds the source lines of its headings."""
    text, numbers = document["text"], document.source_lines
    starts = list(accumulate((len(line) + 1 for line in document["lines"]), initial=0))
    # A heading stays with the text below it, so of several in a row only the first begins a section.
    is_heading = [number in headings for number in numbers[: len(starts) - 1]] if headings else []
    filled = [index for index in range(len(is_heading)) if document["lines"][index].strip()]
    opening = (starts[now] for before, now in pairwise(filled) if is_heading[now] and not is_heading[before])
    section = 0
    for start, end in pairwise(sorted({0, len(text), *document.page_starts, *opening})):
        for position, (left, right) in enumerate(_spans(text, start, end)):
            if position % PASSAGES_PER_SECTION == 0:
                section += 1
            page = document.page_at(left)
            lines = () if page else numbers[bisect_right(starts, left) - 1 : bisect_right(starts, right - 1)]
            yield Cut(Passage(text[left:right], page, tuple(lines)), section)


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each passage in `text[start:end]`, without surrounding white space."""
    while start < end:
        stop = min(start + MAX_CHARACTERS, end)
        if stop < end:
            # Stop early if the last passage would otherwise be very short.
            stop = min(stop, end - MAX_CHARACTERS // 4)
            found = (pattern.match(text, start + MAX_CHARACTERS // 3, stop) for pattern in _BREAKS)
            stop = next((match.end() for match in found if match), stop)
        piece = text[start:stop]
        if piece.strip():
            yield stop - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop


def location(passage: Passage) -> str:
    if passage.page:
        return f"p. {passage.page}"
    return next((f"line {line}" for line in passage.lines if line), "")
