"""The entries of a log: each line with its time and its level."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from reason.kernel.language.columns import Column
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Value

_TIME = re.compile(
    r"(?P<iso>\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z| ?[-+]\d\d:?\d\d\b)?)"
    r"|(?P<day>\d\d/[A-Z][a-z]{2}/\d{4}):(?P<clock>\d\d:\d\d:\d\d(?: [-+]\d{4})?)"
    r"|(?:[A-Z][a-z]{2} +\d\d? )?\b\d\d:\d\d:\d\d(?:[.,]\d+)?(?: \d{4}\b)?"
)
_LEVELS = "TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|CRIT(?:ICAL)?|SEVERE|FATAL|PANIC"
_LEVEL = re.compile(rf'\b({_LEVELS})\b|(?i:(?:\[|\blevel"?[=:] ?"?)({_LEVELS})\b)')
_SPELLINGS = {"WARNING": "WARN", "ERR": "ERROR", "CRIT": "CRITICAL"}
# The time and the level stand within so many characters of a line's start.
_OPENING = 100
_SAMPLE = 200


def is_log(lines: Sequence[str]) -> bool:
    """A third of the lines are enough, since a traceback has no times."""
    sample = list(islice(filter(str.strip, lines), _SAMPLE))
    timed = sum(bool((found := _TIME.search(line, 0, _OPENING)) and found.start() < 60) for line in sample)
    return timed > 1 and 3 * timed >= len(sample)


class Entries(Table):
    """A line with no time, such as one of a traceback, belongs to the entry above it."""

    def __init__(self, path: str, lines: Sequence[str]) -> None:
        self._texts = lines
        starts = [number for number, line in enumerate(lines, 1) if _TIME.search(line, 0, _OPENING)]
        super().__init__(("line", "time", "level", "text"), [], path, starts)

    def peek(self, row: int) -> Sequence[Value]:
        start = self.lines[row] or 0
        end = (self.lines[row + 1] or 0) - 1 if row + 1 < len(self) else len(self._texts)
        first = self._texts[start - 1]
        time, level = _TIME.search(first, 0, _OPENING), _LEVEL.search(first, 0, _OPENING)
        assert time
        moment = f"{time['day']} {time['clock']}" if time["day"] else time[0]
        name = level and (level[1] or level[2]).upper()
        return start, moment, name and _SPELLINGS.get(name, name), "\n".join(self._texts[start - 1 : end]).rstrip()

    @cached_property
    def _cells(self) -> list[Sequence[Value]]:
        return list(zip(*map(self.peek, range(len(self))), strict=True))

    def column_at(self, index: int) -> Column:
        return self._columns.setdefault(index, Column(self._cells[index]))
