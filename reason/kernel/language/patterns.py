"""`matches`, `extract` and `findall`: RE2 searches, paid for by what the pattern could cost at worst."""

import re
from functools import lru_cache
from typing import NamedTuple

from reason.kernel.language.comparison import is_numeric
from reason.kernel.language.numbers import whole
from reason.kernel.language.texts import as_text, like, text
from reason.kernel.language.undecided import Refused
from reason.kernel.language.values import Value, composed, show
from reason.kernel.language.work import Work

_TOKEN = r"""(?sx)
    (?P<quoted>\\Q.*?(?:\\E|\Z))
    | (?P<choice>\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]? | \\[pP](?:\{[^}]*+\}?|.) | \\[dDsSwWC] | \.)
    | \{(?P<least>\d{1,4})(?:,(?P<most>\d{0,4}))?\}
    | \\x\{\w*+\} | \\. | ."""
_STEPS_PER_UNICODE_CLASS = 300
_CHOICE_CHARACTERS_PER_STEP = 256
_STEPS_PER_MATCH = 8


class _Size(NamedTuple):
    """A pattern with its counted repeats written out: the steps to compile it, and its places that offer a choice."""

    steps: int = 0
    choices: int = 0

    def plus(self, other: "_Size", times: int = 1) -> "_Size":
        return _Size(self.steps + other.steps * times, self.choices + other.choices * times)


@lru_cache(maxsize=256)
def _size(pattern: str) -> _Size:
    """RE2 can tell its program's size, but that differs between its releases, and a verdict must not."""
    outer: list[tuple[_Size, bool]] = []
    total, last, has_branches = _Size(), _Size(), False
    for token in re.finditer(_TOKEN, pattern):
        if token["least"]:
            times = max(int(token["most"] or token["least"]), 1)
            total, last = total.plus(last, times - 1), _Size().plus(last, times)
        elif token[0] == "(":
            outer.append((total, has_branches))
            total, has_branches = _Size(), False
        elif token[0] == ")" and outer:
            last = total.plus(_Size(1, int(has_branches)))
            total, has_branches = outer.pop()
            total = total.plus(last)
        else:
            has_branches |= token[0] == "|"
            steps = len(token[0]) + _STEPS_PER_UNICODE_CLASS * len(re.findall(r"\\[pP]", token[0]))
            last = _Size(steps, int(bool(token["choice"]) or token[0] in "?*+"))
            total = total.plus(last)
    return total


@lru_cache(maxsize=64)
def compiled(pattern: str) -> Value:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(errors="replace"), options)
    except re2.error:
        hint = "RE2 has no look-around or back-references; escape ( [ and \\ to match them"
        raise Refused(f"{show(pattern)} is not an RE2 pattern", hint) from None


def prepare(work: Work, pattern: str) -> tuple[Value, _Size]:
    """A pattern is program, and paid for, once a check."""
    if pattern not in work.kept:
        work.spend(len(pattern))
        work.spend((size := _size(pattern)).steps)
        work.kept[pattern] = compiled(pattern), size
    return work.kept[pattern]  # type: ignore[no-any-return]


def _search(work: Work, subject: str, pattern: Value) -> tuple[Value, bytes]:
    data = composed(subject).encode(errors="replace")
    program, size = prepare(work, str(as_text(pattern)))
    work.spend(len(data) * size.choices // _CHOICE_CHARACTERS_PER_STEP)
    return program, data


def matches(work: Work, value: Value, pattern: Value) -> bool:
    program, data = _search(work, text(value) if is_numeric(value) else as_text(value), pattern)
    return program.search(data) is not None


def extract(work: Work, value: Value, pattern: Value, group: Value = ...) -> str | None:
    """The first match, or its first group if it has one. It is empty if there is none, or if `value` is."""
    subject = "" if value is None else text(value)
    program, data = _search(work, subject, pattern)
    number = min(program.groups, 1) if group is ... else whole(group)
    if not 0 <= number <= program.groups:
        raise Refused(f"the pattern has no group {number}", "put brackets around the part that you want")
    work.spend(_STEPS_PER_MATCH)
    found = program.search(data) if value is not None else None
    return _cut(subject, found[number]) if found and found[number] else None


def findall(work: Work, value: Value, pattern: Value) -> list[Value]:
    program, data = _search(work, subject := text(value), pattern)
    results: list[Value] = []
    for found in program.finditer(data):
        # Each search may read to the end of the text.
        work.spend(_STEPS_PER_MATCH + (len(data) - found.end()) // _CHOICE_CHARACTERS_PER_STEP**2)
        parts = [_cut(subject, part or b"") for part in found.groups() or (found[0],)]
        results.append(parts if len(parts) > 1 else parts[0])
    return results


def _cut(subject: str, part: bytes) -> str:
    return like(subject, part.decode(errors="replace"))
