"""Text with its typesetting taken out, so that a retyped passage can be found, and traced back."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property

from reason.kernel.language.values import composed

# All that is forgiven, besides runs of space, hyphenation and footnotes' marks. Digits, signs and powers are not.
_SAME_LENGTH = {
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\x85\xa0\u2002\u2003\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u3000", " "),
}
_RESPELT = {
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
    "ﬅ": "st",
    "ﬆ": "st",
    "…": "...",
    **dict.fromkeys("\u200b\u2060\ufeff", ""),
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ"
_MARKS = rf"[{_RAISED}]+(?:[,⁻][{_RAISED}]+)*"
# After one of these, what is raised is a footnote's mark, and no power: a word, a stop, a year, money or a percentage.
_TAKES_A_NOTE = re.compile(r"(?:[^\W\d_]{4}[.,;:\"')]*|[^\W\d_][.,;:][\"')]*|%|\b(?:19|20)\d\d|[$€£¥] ?\d[\d.,]*)$")
# U+FFFE is how a PDF's hyphen at a line end arrives, and U+00AD is a soft hyphen.
_IRREGULAR = rf"{_MARKS}|[-\ufffe\xad]+\s*|\s\s+|[{''.join(_RESPELT)}]|[\u0300-\u036f\u3099\u309a]+"
_ASCII_SPACES = str.maketrans("\t\n\r\f\v", "     ")


class Prose:
    """`bare` is the text to search. It has no hyphen between two letters: `joins` remembers each by offset, as

    - "soft": it ended a line, and may or may not belong to the word
    - "hard": it belongs to the word
    - "dash": it parts two words
    """

    def __init__(self, original: str) -> None:
        self.original = original
        self.joins: dict[int, str] = {}
        self._marks, self._sources = [0], [0]
        text = original if original.isascii() else re.sub(f"[{''.join(_SAME_LENGTH)}]", _normalized, original)
        pieces, done, length = [], 0, 0
        for match in re.finditer(_IRREGULAR, text):
            start, end = match.span()
            accented = bool(unicodedata.combining(match[0][0]))
            start -= accented and start > done
            length += start - done
            piece = composed(text[start:end]) if accented else self._respell(text, start, end, length)
            pieces += [text[done:start], piece]
            done, length = end, length + len(piece)
            self._marks.append(length)
            self._sources.append(end)
        bare = "".join([*pieces, text[done:]])
        self.bare = bare.translate(_ASCII_SPACES) if bare.isascii() else re.sub(r"[\t\n\r\f\v]", " ", bare)

    def _respell(self, text: str, start: int, end: int, offset: int) -> str:
        found, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
        if found.isspace():
            return " "
        if found[0] in _RAISED:
            return "" if _TAKES_A_NOTE.search(text[max(start - 24, 0) : start]) else found
        if found in _RESPELT:
            return _RESPELT[found]
        hyphens = found.rstrip()
        if before.isalpha() and after.isalpha() and len(hyphens) <= 2:
            parts_words = hyphens == "--" or self.original[start] in "–—―" or (found != hyphens and "\n" not in found)
            ends_line = hyphens in "\ufffe\xad" or "\n" in found
            self.joins[offset] = (
                "dash" if parts_words and hyphens not in "\ufffe\xad" else "soft" if ends_line else "hard"
            )
            return ""
        gap = " " if found != hyphens and not (before.isalnum() and after.isalnum()) else ""
        return hyphens.replace("\xad", "").replace("\ufffe", "-") + gap

    @cached_property
    def lowered(self) -> str:
        """`bare` in lower case, offset for offset."""
        return self.bare.replace("İ", "i").lower()

    @cached_property
    def _join_offsets(self) -> list[int]:
        return list(self.joins)

    def joins_within(self, start: int, end: int) -> dict[int, str]:
        offsets = self._join_offsets
        return {o - start: self.joins[o] for o in offsets[bisect_right(offsets, start) : bisect_left(offsets, end)]}

    def source(self, offset: int) -> int:
        """Where an offset of `bare` stands in the original."""
        mark = bisect_right(self._marks, offset) - 1
        return min(self._sources[mark] + offset - self._marks[mark], len(self.original))

    def offset(self, source: int) -> int:
        """The reverse of `source`."""
        mark = bisect_right(self._sources, source) - 1
        return self._marks[mark] + source - self._sources[mark]


def _normalized(match: re.Match[str]) -> str:
    return _SAME_LENGTH[match[0]]
