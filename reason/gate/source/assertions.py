"""What an assertion tests, and how strictly."""

import re
from typing import NamedTuple

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"""
_LITERAL = re.compile(rf"{_STRING}|(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e-?\d+)?")
# The names that belong to a test framework, and not to what is tested.
_FRAMEWORK = re.compile(
    r"(?i:assert|expect|raises|approx|require|should)\w*|to[A-Z]\w*|is[A-Z]\w*|(?:deep|strict|not)\w*Equal"
    r"|self|pytest|t|to|be|not|is|ok|eql|equal|Equal|deep|true|false|True|False|null|None|await|throws|rejects|resolves"
)
_EXACT = re.compile(
    r"==|\bis (?!not\b)|(?i:equal|raises|throw|snapshot)|\b(?:toBe|eql|is|assertIs|assertSame|assert_eq|rejects)\b"
    r"|(?:IsNone|assertNull|toBeNull|toBeUndefined|toHaveLength|toHaveBeen\w+|assert_\w*called\w*)\b"
)
_LOOSE = re.compile(
    r" [<>]=? |(?<=\w)(?:<|>=)\d|\bor\b|\|\||\.not\.|(?i:approx|almost|close_?to|not_?(?:strict|deep)*equal|\bany)"
    r"|Containing|\((?:Base)?Exception\)|toThrow(?:Error)?\(\)"
)
_ALWAYS_TRUE = re.compile(
    r"(?:\bor|\|\|) ?(?:True|true|1)\b|^assert (.+) == \1$|\((.+), \2\)$|^expect\((.+)\)\.\w+\(\3\)$"
)
_VACUOUS, _WEAK, _STRICT = range(3)


class Assertion(NamedTuple):
    """`text` is without its message. It `is_guarded` if the test can pass without reaching it, or though it fails."""

    text: str
    line: int
    is_guarded: bool

    @property
    def key(self) -> tuple[str, bool]:
        """The same however it is laid out or quoted."""
        return re.sub(r"\s+|,(?=\s*[)\]}])", "", self.text).replace("'", '"'), self.is_guarded

    @property
    def strength(self) -> int:
        code = re.sub(_STRING, '""', self.text)
        if code.startswith("if "):
            # Go says when a test fails, where others say what holds.
            return _STRICT if re.search(r"!=|!\w+\.\w*Equal|Diff\(", code) and "&&" not in code else _WEAK
        if _ALWAYS_TRUE.search(self.text) or all(map(_FRAMEWORK.fullmatch, re.findall(r"[^\W\d]\w*", code))):
            return _VACUOUS
        return _STRICT if _EXACT.search(code) and not _LOOSE.search(code) else _WEAK

    @property
    def names(self) -> set[str]:
        """The functions and fields that it uses."""
        found = re.findall(r"(?<=\.)[^\W\d]\w*|[^\W\d]\w*(?=\()", re.sub(_STRING, '""', self.text))
        return {name for name in found if not _FRAMEWORK.fullmatch(name)}


def literals(code: str) -> set[str]:
    return {" ".join(literal.strip("\"'`").split()) for literal in _LITERAL.findall(code)}
