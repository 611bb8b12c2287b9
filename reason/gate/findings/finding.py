"""Making a finding, and telling a new line from an old one that was touched."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from reason_contracts.gate import Finding, FindingKind

T = TypeVar("T")

_ALIKE = 0.6
_MOST_COMPARED = 50


def finding(kind: FindingKind, file: str, line: int, subject: str, message: str, seen: object = "") -> Finding:
    """The id follows from what was `seen`, and not from its line, so a waiver lasts until that changes."""
    digest = hashlib.sha256(repr((kind, file, subject, seen)).encode()).hexdigest()
    return Finding(digest[:8], kind, file, line, subject, message)


def code(text: str, limit: int = 60) -> str:
    return f"`{text if len(text) <= limit else text[: limit - 1] + '…'}`"


def newly(now: Sequence[T], before: Sequence[T], key: Callable[[T], Hashable], line: Callable[[T], str]) -> list[T]:
    """The items that have no partner `before` with the same key, on the same line of code or on a similar one."""
    same = Counter((key(each), line(each)) for each in before)
    left = []
    for each in now:
        same[key(each), line(each)] -= 1
        if same[key(each), line(each)] < 0:
            left.append(each)
    gone: dict[Hashable, list[str]] = {}
    for name, text in same.elements():
        gone.setdefault(name, []).append(text)
    new = []
    for each in left:
        texts = gone.get(key(each), [])
        alike = (text for text in texts[:_MOST_COMPARED] if SequenceMatcher(None, text, line(each)).ratio() > _ALIKE)
        if (partner := next(alike, None)) is None:
            new.append(each)
        else:
            texts.remove(partner)
    return new


def telling_line(output: str) -> str:
    """The line of a failed command's output that most likely gives the cause."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"(?i)error\b|fail", line) and "http" not in line]
    placed = [line for line in errors if re.search(r"\.\w+[:(]\[?\d", line)]
    return "".join(placed[:1] or errors[-1:] or lines[-1:])[:160]
