"""The words of a page, in the order in which they are drawn, each with its place."""

import re
from collections.abc import Iterator
from ctypes import c_double
from typing import Any, NamedTuple

from pypdfium2 import raw

from reason.readers.documents.extracts import SUBSCRIPTS, SUPERSCRIPTS
from reason.readers.documents.pdf.drawings import Box, Drawings

# U+FFFE is a hyphen at the end of a line.
_WORD = re.compile(r"[^\s\ufffe]+\ufffe?")
_RAISED_LETTERS = str.maketrans("abcdefgh", "ᵃᵇᶜᵈᵉᶠᵍʰ")
_MARK = re.compile(r"\d{1,3}(?:[,–-]\d{1,3})*|[a-h]")


class Word(NamedTuple):
    """A word that is not `is_level` is turned, and its box says nothing of lines or columns."""

    text: str
    box: Box
    baseline: float
    is_level: bool

    @property
    def height(self) -> float:
        return self.box.top - self.box.bottom


class Words:
    """`has_hidden` is set once a word has been passed over because it cannot be seen."""

    def __init__(self, page: Any, drawings: Drawings) -> None:
        self._page, self._drawings, self.has_hidden = page.get_textpage(), drawings, False
        self._handle, self._rectangle, self._x, self._y = self._page.raw, raw.FS_RECTF(), c_double(), c_double()

    def visible(self) -> list[Word]:
        words: list[Word] = []
        for word in self._all():
            last = words[-1] if words else None
            if last and _is_mark_of(word, last):
                box = last.box._replace(right=word.box.right)
                words[-1] = last._replace(text=last.text + word.text.translate(SUPERSCRIPTS | _RAISED_LETTERS), box=box)
            else:
                words.append(word)
        return words

    def _all(self) -> Iterator[Word]:
        text, offset, done = self._page.get_text_range(errors="replace"), 0, 0
        for found in _WORD.finditer(text):
            # The library counts in UTF-16.
            offset += _units(text[done : found.start()])
            done, own = found.start(), found[0]
            first, last = self._index(offset), self._index(offset + _units(own) - 1)
            (start, baseline), (end, last_baseline) = self._place(first), self._place(last)
            tallest = max(start, end, key=lambda box: box.top - box.bottom)
            box = tallest._replace(left=min(start.left, end.left), right=max(start.right, end.right))
            is_level = raw.FPDFText_GetCharAngle(self._handle, first) < 0.5
            if min(first, last) >= 0 and self._drawings.hide(raw.FPDFText_GetTextObject(self._handle, first), box):
                self.has_hidden = True
                continue
            if is_level and len(own) == _units(own) and (baseline != last_baseline or re.search(r"\S\d\S", own)):
                own = self._with_raised(own, offset)
            yield Word(own, box, baseline if tallest is start else last_baseline, is_level)

    def _index(self, offset: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _place(self, index: int) -> tuple[Box, float]:
        """A character's box, as tall as its font, and its baseline."""
        raw.FPDFText_GetLooseCharBox(self._handle, index, rectangle := self._rectangle)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top), self._y.value

    def _with_raised(self, word: str, offset: int) -> str:
        """Write raised and lowered digits as super- and subscripts. Otherwise 10² would read as 102."""
        places = [self._place(self._index(offset + at)) for at in range(len(word))]
        tallest = max(box.top - box.bottom for box, _ in places)
        # An asterisk is often set off the line by itself.
        full = [
            (not c.isalnum(), at)
            for at, c in enumerate(word)
            if places[at][0].top - places[at][0].bottom >= 0.95 * tallest
        ]
        base = places[min(full)[1]][1]
        shifts = [0 if abs(line - base) <= 0.1 * tallest else 1 if line > base else -1 for _, line in places]
        # A lone letter after a word is a footnote's mark, but the "nd" of "2nd" is not.
        letters = _RAISED_LETTERS if sum(map(bool, shifts)) == 1 else {}
        tables = {0: {}, 1: SUPERSCRIPTS | letters, -1: SUBSCRIPTS}
        return "".join(character.translate(tables[shift]) for character, shift in zip(word, shifts, strict=True))


def _units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def _is_mark_of(word: Word, last: Word) -> bool:
    """Whether it is small, raised, and right after the other."""
    is_raised = (
        0.15 * last.height < word.baseline - last.baseline < 0.7 * last.height and word.height < 0.9 * last.height
    )
    return is_raised and abs(word.box.left - last.box.right) < 0.2 * last.height and bool(_MARK.fullmatch(word.text))
