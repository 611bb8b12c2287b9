"""A value for each of some keys: what a dict, `groups` and `Counter` give."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, zip_longest

from reason.kernel.language.comparison import attempt, equal, first_decisive, settled
from reason.kernel.language.sets import Index, Spend, identity
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Truth, Value, show, unfit
from reason_contracts.errors import suggest

_STEPS_PER_KEY = 4
_MOST_ROWS, _MOST_COLUMNS = 100, 6


class Breakdown:
    """Its keys are certainly different, and are matched as `==` matches. One that `counts` has 0 for any other key."""

    def __init__(self, keys: Sequence[Value], values: Sequence[Value], *, counts: bool = False) -> None:
        self.keys, self.values, self.counts = keys, values, counts

    def __len__(self) -> int:
        return len(self.keys)

    def __str__(self) -> str:
        return self.shown(80)

    def shown(self, room: int) -> str:
        entries: list[str] = []
        for key, value in self.entries():
            if (room := room - len(entry := f"{show(key, 40)}: {show(value, 40)}") - 2) < 0 and entries:
                return f"{{{', '.join(entries)}, … {len(self) - len(entries):,} more}}"
            entries.append(entry)
        return f"{{{', '.join(entries)}}}"

    def entries(self) -> Iterator[tuple[Value, Value]]:
        return zip(self.keys, self.values, strict=True)

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    @cached_property
    def _by_identity(self) -> dict[object, int]:
        return {identity(key): position for position, key in enumerate(self.keys)}

    def position(self, key: Value, spend: Spend = lambda steps: None) -> int | None:
        if key is None or type(key) is Undecided:
            raise unfit(key, "a key")
        if (position := self._by_identity.get(identity(key))) is not None:
            return position
        doubt: Truth = False
        for position in self._index.candidates_for(key):
            spend(_STEPS_PER_KEY)
            if (verdict := attempt(equal, key, self.keys[position])) is True:
                return position
            doubt = doubt or verdict
        settled(doubt)
        return None

    def at(self, key: Value, spend: Spend = lambda steps: None) -> Value:
        if (position := self.position(key, spend)) is not None:
            return self.values[position]
        if self.counts:
            return 0
        names = [each if isinstance(each, str) else show(each) for each in self.keys[:500]]
        raise Undecided("missing_evidence", f"there is no key {show(key)}", lambda: suggest(str(key), names), "check")

    def differences(self, other: Value) -> Iterator[tuple[Value, Truth]]:
        """Each key of either, and whether the two agree on it."""
        if not isinstance(other, Breakdown | dict):
            raise unfit(other, "a dict", 'compare it with one, as in {"EU": 3, "US": 5}')
        theirs = Breakdown(list(other), list(other.values())) if isinstance(other, dict) else other
        for key, value in self.entries():
            position = attempt(theirs.position, key)
            yield key, attempt(equal, value, theirs.values[position]) if type(position) is int else position or False
        for key in theirs.keys:
            if type(position := attempt(self.position, key)) is not int:
                yield key, position or False

    def equals(self, other: Value) -> bool:
        return bool(settled(first_decisive(False, (agrees for _, agrees in self.differences(other)))))


def as_table(breakdown: Breakdown) -> str:
    """One line for each key, in aligned columns."""

    def cells(value: Value) -> list[str]:
        parts = value if isinstance(value, list) and len(value) <= _MOST_COLUMNS else [value]
        return [" ".join(part.split())[:60] if isinstance(part, str) else show(part, 60) for part in parts]

    rows = [[*cells(key), *cells(value)] for key, value in islice(breakdown.entries(), _MOST_ROWS)]
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    more = [f"… and {len(breakdown) - len(rows):,} more"] if len(breakdown) > len(rows) else []
    return "\n".join([*lines, *more]) or "{}"
