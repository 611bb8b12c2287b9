"""The rows of a column by their value, so that a filter such as `r.customer == "Acme"` need not read the others."""

from collections import defaultdict
from itertools import chain

from reason.kernel.language.sets import Index
from reason.kernel.language.tables import Column
from reason.kernel.language.values import Value


class Lookup:
    def __init__(self, column: Column) -> None:
        self._positions: list[list[int]]
        if column.distinct is None:
            self._index, self._positions = Index(column.values), [[at] for at in range(len(column))]
            return
        by_value: dict[Value, list[int]] = defaultdict(list)
        for position, value in enumerate(column.values):
            by_value[value].append(position)
        self._index, self._positions = Index(list(by_value)), list(by_value.values())

    @property
    def variety(self) -> int:
        return len(self._positions)

    def candidates_for(self, value: Value) -> list[int]:
        """In order, the rows that are not plainly different from `value`."""
        groups = [self._positions[at] for at in self._index.candidates_for(value)]
        return groups[0] if len(groups) == 1 else sorted(chain.from_iterable(groups))


def lookup_of(column: Column) -> Lookup:
    """It stays with the column. No claim pays for that of a table's column, so none depends on which came first."""
    if column.lookup is None:
        column.lookup = Lookup(column)
    return column.lookup  # type: ignore[no-any-return]
