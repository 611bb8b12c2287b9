"""A log with its repeated lines folded, so that the rare one shows."""

import re
from collections.abc import Iterable

_VARYING = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b|\b(?=[a-f-]*\d)[0-9a-f-]{6,}\b|\d+")
_SEVERE = re.compile(r"(?i)\b(?:warn(?:ing)?|err(?:or)?|crit(?:ical)?|fatal|panic|severe|exception|fail\w*)\b")
_LONGEST_LINE = 300


def folded(numbered: Iterable[tuple[int, str]], room: int) -> str:
    """The first line of each kind, in order. If there is no room for all, the commonest, severest and rarest."""
    kinds: dict[str, list[tuple[int, str]]] = {}
    for number, line in numbered:
        if line.strip():
            kinds.setdefault(_VARYING.sub("0", line[:_LONGEST_LINE]), []).append((number, line))
    by_count = sorted(kinds.values(), key=len)
    ranked = [*by_count[-3:], *sorted(by_count[:-3], key=lambda lines: not _SEVERE.search(lines[0][1]))]
    shown: dict[int, str] = {}
    for lines in ranked:
        # A few lines that differ only in their figures, as two releases do, are each worth seeing.
        texts = {
            number: f"{number}: {line[:_LONGEST_LINE]}" for number, line in (lines if len(lines) < 4 else lines[:1])
        }
        if len(lines) >= 4:
            texts[lines[0][0]] += f"  [and {len(lines) - 1:,} like it, the last on line {lines[-1][0]}]"
        if (room := room - sum(map(len, texts.values()))) < 0 and shown:
            return "\n".join([*(shown[number] for number in sorted(shown)), "[other kinds of line are left out]"])
        shown |= texts
    return "\n".join(shown[number] for number in sorted(shown))
