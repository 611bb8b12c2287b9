"""What a check may cost. Work is counted from sizes, not timed, so it is the same on every machine."""

from collections.abc import Callable

from reason.kernel.language.tables import Column, Row, Rows, Selection, Table
from reason.kernel.language.undecided import Refused
from reason.kernel.language.values import Value

BASE_STEPS = 500_000
STEPS_PER_BYTE = 4
FULL_SHARES = 100
LEAST_STEPS = 1_000
CHARACTERS_PER_STEP = 64


def allowance(evidence_bytes: int, claims: int) -> int:
    """Each claim's steps. Past FULL_SHARES, claims split the pool evenly, so their order changes nothing."""
    full = BASE_STEPS + STEPS_PER_BYTE * evidence_bytes
    return max(LEAST_STEPS, full * FULL_SHARES // max(claims, FULL_SHARES))


class Work:
    """Counts one check's steps. The allowance is only asked for once a check is no longer trivial."""

    __slots__ = ("_allowance", "_limit", "_spent", "indexes")

    def __init__(self, allowance: Callable[[], int]) -> None:
        self._allowance, self._limit, self._spent = allowance, LEAST_STEPS, 0
        self.indexes: dict[int, Value] = {}

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > self._limit:
            self._limit = self._allowance()
            if self._spent > self._limit:
                hint = "filter earlier, or join two tables with `in` or `==` in place of nested loops"
                raise Refused(f"the check takes more than {self._limit:,} steps", hint, "too_costly")

    def handle(self, value: Value, times: int = 1) -> None:
        """Pay for going through all of `value`, to any depth."""
        if isinstance(value, str):
            self.spend(len(value) * times // CHARACTERS_PER_STEP)
        elif isinstance(value, list):
            self.handle_each(Column(value), times)
        elif isinstance(value, dict):
            self.handle_each(Column(list(value.values())), times)
        elif isinstance(value, Selection):
            self.handle_each(value.items, times)
        elif isinstance(value, Table):
            self.spend(len(value) * times)
        elif hasattr(value, "holds"):
            self.handle(value.items, times)

    def handle_each(self, column: Column, times: int = 1) -> None:
        self.spend(len(column) * times)
        if isinstance(column, Rows):
            return
        if any(issubclass(kind, list | dict | Selection | Table) or hasattr(kind, "holds") for kind in column.types):
            for value in column.values:
                self.handle(value, times)
        elif Row not in column.types:
            self.spend(column.characters * times // CHARACTERS_PER_STEP)
