"""The words of a page, in the order in which they are drawn, each with its place."""

import re
from collections.abc import Iterator
from ctypes import byref, c_double
from typing import Any, NamedTuple

from pypdfium2 import raw

from reason.readers.documents.extracts import SUBSCRIPTS, SUPERSCRIPTS
from reason.readers.documents.pdf.drawings import Box, Drawings

# U+FFFE is a hyphen at the end of a line.
_WORD = re.compile(r"[^\s\ufffe]+\ufffe?")
_RAISED_LETTERS = str.maketrans("abcdefgh", "ᵃᵇᶜᵈᵉᶠᵍʰ")
_INNER_DIGIT = re.compile(r"\S\d\S")
_MARK = re.compile(r"\d{1,3}(?:[,–-]\d{1,3})*|[a-h]")


class Word(NamedTuple):
    """A word that is not `is_level` is turned, and its box says nothing of lines or columns."""

    text: str
    box: Box
    height: float
    baseline: float
    is_level: bool


class Words:
    """`has_hidden` is set once a word has been passed over because it cannot be seen."""

    def __init__(self, page: Any, drawings: Drawings) -> None:
        self._page, self._drawings, self.has_hidden = page.get_textpage(), drawings, False
        self._handle, self._rectangle, self._y = self._page.raw, raw.FS_RECTF(), c_double()
        self._rectangle_pointer, self._x_pointer, self._y_pointer = map(byref, (self._rectangle, c_double(), self._y))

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
        # The library counts in UTF-16, and also counts characters that the text leaves out. Most pages have neither.
        is_one_to_one = _units(text) == len(text) and self._index(len(text) - 1) == len(text) - 1
        for found in _WORD.finditer(text):
            own = found[0]
            if is_one_to_one:
                first, last = found.start(), found.end() - 1
                offset = first
            else:
                offset += _units(text[done : found.start()])
                done = found.start()
                first, last = self._index(offset), self._index(offset + _units(own) - 1)
            left, bottom, right, top, baseline = start = self._place(first)
            end_left, end_bottom, end_right, end_top, end_baseline = start if last == first else self._place(last)
            is_stepped = baseline != end_baseline
            if end_top - end_bottom > top - bottom:
                bottom, top, baseline = end_bottom, end_top, end_baseline
            box = Box(min(left, end_left), bottom, max(right, end_right), top)
            if first >= 0 and last >= 0 and self._drawings.hide(raw.FPDFText_GetTextObject(self._handle, first), box):
                self.has_hidden = True
                continue
            is_level = raw.FPDFText_GetCharAngle(self._handle, first) < 0.5
            if is_level and (is_stepped or _INNER_DIGIT.search(own)) and len(own) == _units(own):
                own = self._with_raised(own, offset)
            yield Word(own, box, top - bottom, baseline, is_level)

    def _index(self, offset: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _place(self, index: int) -> tuple[float, float, float, float, float]:
        """A character's left, bottom, right and top, as tall as its font, and its baseline."""
        raw.FPDFText_GetLooseCharBox(self._handle, index, self._rectangle_pointer)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x_pointer, self._y_pointer)
        rectangle = self._rectangle
        return rectangle.left, rectangle.bottom, rectangle.right, rectangle.top, self._y.value

    def _with_raised(self, word: str, offset: int) -> str:
        """Write raised and lowered digits as super- and subscripts. Otherwise 10² would read as 102."""
        places = [self._place(self._index(offset + at)) for at in range(len(word))]
        heights, lines = [top - bottom for _, bottom, _, top, _ in places], [line for *_, line in places]
        tallest = max(heights)
        # An asterisk is often set off the line by itself.
        base = lines[min((not c.isalnum(), at) for at, c in enumerate(word) if heights[at] >= 0.95 * tallest)[1]]
        shifts = [0 if abs(line - base) <= 0.1 * tallest else 1 if line > base else -1 for line in lines]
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
