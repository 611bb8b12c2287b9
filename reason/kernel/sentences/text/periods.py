"""Periods of time, as a sentence, a header or a cell names them."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from reason.kernel.language.comparison import attempt
from reason.kernel.language.dates import MONTHS, read_date
from reason.kernel.language.values import Value
from reason.kernel.sentences.text.lexicon import ORDINALS, WEEKDAYS
from reason.kernel.sentences.text.tokens import Token, tokenize

_YEAR = re.compile(r"1[5-9]\d\d|20\d\d").fullmatch
_CODE = re.compile(r"([qh])([1-4])|fy(\d\d|\d{4})").fullmatch
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_OPENERS = frozenset({*MONTHS, *ORDINALS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)})
_LONGEST_CELL = 60


class Period(NamedTuple):
    """Each field that is known, from the widest to the narrowest. The others are 0."""

    year: int = 0
    half: int = 0
    quarter: int = 0
    month: int = 0
    day: int = 0
    weekday: int = 0

    def filled(self) -> "Period":
        """With the fields that follow from the others: a month gives its quarter."""
        quarter = self.quarter or (self.month + 2) // 3
        weekday = self.weekday
        if self.year and self.month and self.day:
            try:
                weekday = date(self.year, self.month, self.day).isoweekday()
            except ValueError:
                weekday = 0
        return self._replace(half=self.half or (quarter + 1) // 2, quarter=quarter, weekday=weekday)

    def fields(self) -> frozenset[int]:
        return frozenset(index for index, value in enumerate(self) if value)

    def containing(self, unit: str) -> tuple[int, ...] | None:
        """What tells its day, week, month, quarter or year from any other. None if it does not give that."""
        if unit == "week":
            is_date = self.year and self.day and self.weekday
            return date(self.year, self.month, self.day).isocalendar()[:2] if is_date else None
        field = self._fields.index(unit)
        return self[: field + 1] if self[field] else None

    def months(self) -> int:
        """Its start, counted in months, for telling how far apart two periods are."""
        return 12 * self.year + (self.month or 3 * self.quarter or 6 * self.half)


class Stretch(NamedTuple):
    """The periods from `first` to `last`. An end that is None is open, and an `exclusive` end is left out."""

    first: Period | None
    last: Period | None
    exclusive: bool = False

    def fields(self) -> frozenset[int]:
        return frozenset().union(*(end.fields() for end in (self.first, self.last) if end))

    def is_same_time(self, other: "Stretch") -> bool:
        """Whether it is a shorter way to say `other`, as "March" is for "March 2025"."""
        ends = [end for end in (other.first, other.last) if end]
        is_as_narrow = max(self.fields()) == max(other.fields()) and self.fields() <= other.fields()
        return is_as_narrow and self.first == self.last and len(ends) == 2 and all(map(self.admits, ends))

    def admits(self, period: Period) -> bool:
        """Whether `period` lies in it, as far as the fields that both have can tell."""
        for end, sign in ((self.first, 1), (self.last, -1)):
            steps = (mine - theirs for mine, theirs in zip(period, end or (), strict=False) if mine and theirs)
            offset = next(filter(None, steps), 0) * sign
            if end and (offset < 0 or (self.exclusive and not offset)):
                return False
        return True


class Found(NamedTuple):
    start: int
    end: int
    stretch: Stretch


def _day_at(words: Sequence[str], at: int) -> tuple[int, int] | None:
    if at < len(words) and words[at].isdecimal() and len(words[at]) <= 2 and 1 <= int(words[at]) <= 31:
        return int(words[at]), at + 1 + (words[at + 1] in _ORDINAL_ENDINGS)
    return None


def _month_at(tokens: Sequence[Token], words: Sequence[str], at: int) -> int:
    word = words[at]
    if word in ("may", "mar", "sat") and not tokens[at].text[0].isupper() and len(tokens) > 1:
        beside = (words[at - 1] if at else "", words[at + 1])
        return MONTHS.get(word, 0) if beside[0] in ("in", "of") or any(w[:1].isdecimal() for w in beside) else 0
    return MONTHS.get(word, 0)


def _piece_at(tokens: Sequence[Token], words: Sequence[str], at: int) -> tuple[Period, int] | None:
    """One part of a period, such as its year or its day and month, and where that ends."""
    word, following = words[at], words[at + 1]
    if _YEAR(word):
        if following == "-" and re.fullmatch(r"0[1-9]|1[0-2]", words[at + 2]):
            if words[at + 3] == "-" and (day := _day_at(words, at + 4)):
                return Period(int(word), month=int(words[at + 2]), day=day[0]), at + 5
            if int(words[at + 2]) != (int(word) + 1) % 100:
                return Period(int(word), month=int(words[at + 2])), at + 3
        return Period(int(word)), at + 1
    if code := _CODE(word):
        if code[3]:
            return Period(int(code[3]) % 2000 + 2000 if len(code[3]) == 2 else int(code[3])), at + 1
        return Period(quarter=int(code[2])) if code[1] == "q" else Period(half=int(code[2])), at + 1
    if word in ORDINALS and following in ("quarter", "half") and ORDINALS[word] <= (2 if following == "half" else 4):
        return Period(half=ORDINALS[word]) if following == "half" else Period(quarter=ORDINALS[word]), at + 2
    # "In the first quarter, against 90 in the second."
    if ORDINALS.get(word, 5) <= 4 and not following.isalnum() and words[at - 1] == "the" and "quarter" in words[:at]:
        return Period(quarter=ORDINALS[word]), at + 1
    if word.removesuffix("s") in WEEKDAYS:
        return Period(weekday=WEEKDAYS.index(word.removesuffix("s")) + 1), at + 1
    if day := _day_at(words, at):
        after = day[1] + (words[day[1]] == "of")
        if after < len(tokens) and words[after] in MONTHS:
            return Period(month=MONTHS[words[after]], day=day[0]), after + 1
    elif word in MONTHS and (month := _month_at(tokens, words, at)):
        day = _day_at(words, at + 1 + (following == "." and len(word) <= 4))
        if day and words[day[1]] != "%":
            return Period(month=month, day=day[0]), day[1]
        return Period(month=month), at + 1
    return None


def _period_at(tokens: Sequence[Token], words: Sequence[str], at: int) -> tuple[Period, int] | None:
    if not (piece := _piece_at(tokens, words, at)):
        return None
    period, end = piece
    while (after := end + (words[end] in (",", "of", "-"))) < len(tokens):
        piece = _piece_at(tokens, words, after)
        if not piece or period.filled().fields() & piece[0].filled().fields():
            break
        period, end = Period(*map(max, period, piece[0])), piece[1]
    return period, end


def periods_in(tokens: Sequence[Token]) -> Iterator[Found]:
    """A decade, and a season such as 2008-09, are each one stretch."""
    words, at = [*(token.word for token in tokens), *[""] * 6], 0
    while at < len(tokens):
        found = _period_at(tokens, words, at) if words[at] in _OPENERS or not words[at].isalpha() else None
        if not found:
            at += 1
            continue
        (first, end), last = found, found[0]
        if first.fields() == {0} and words[end] == "s" and first.year % 10 == 0:
            last, end = Period(first.year + 9), end + 1
        elif first.fields() == {0} and words[end] in ("-", "/") and words[end + 1].isdecimal():
            year = int(words[at][: 4 - len(words[end + 1][:4])] + words[end + 1][:4])
            if first.year < year < first.year + 100 and len(words[end + 1]) in (2, 4):
                last, end = Period(year), end + 2
        yield Found(at, end, Stretch(first, last))
        at = end


@lru_cache(maxsize=16_384, typed=True)
def period_of(cell: Value) -> Period | None:
    """The period that a whole cell is, if it is one. A season goes by its first year."""
    if isinstance(cell, str):
        if len(cell) > _LONGEST_CELL:
            return None
        if not isinstance(moment := attempt(read_date, cell), date):
            tokens = tokenize(cell)
            found = next(periods_in(tokens), None)
            is_whole = found and not any(token.stem for token in (*tokens[: found.start], *tokens[found.end :]))
            return found.stretch.first.filled() if found and found.stretch.first and is_whole else None
        cell = moment
    if isinstance(cell, date):
        return Period(cell.year, month=cell.month, day=cell.day).filled()
    return Period(cell) if type(cell) is int and 1500 <= cell < 2100 else None
