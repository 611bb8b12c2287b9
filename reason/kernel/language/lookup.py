"""The rows of a column by their value, so that a filter such as `r.customer == "Acme"` need not read the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, product
from math import prod

from reason.kernel.language.sets import Index
from reason.kernel.language.tables import Column
from reason.kernel.language.values import Value

_MOST_COMBINATIONS = 64
_JOINT_KEPT = 4


class Lookup:
    def __init__(self, column: Column) -> None:
        self._positions: list[list[int]]
        self._rows = len(column)
        self.joint: dict[tuple[Lookup, ...], JointLookup] = {}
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

    @cached_property
    def group_of_each_row(self) -> list[int]:
        groups = [0] * self._rows
        for group, positions in enumerate(self._positions):
            for position in positions:
                groups[position] = group
        return groups

    def groups_for(self, value: Value) -> Iterator[int]:
        return self._index.candidates_for(value)

    def candidates_for(self, value: Value) -> list[int]:
        """In order, the rows that are not plainly different from `value`."""
        groups = [self._positions[at] for at in self._index.candidates_for(value)]
        return groups[0] if len(groups) == 1 else sorted(chain.from_iterable(groups))


def lookup_of(column: Column) -> Lookup:
    """It stays with the column. No claim pays for that of a table's column, so none depends on which came first."""
    if column.lookup is None:
        column.lookup = Lookup(column)
    return column.lookup  # type: ignore[no-any-return]


class JointLookup:
    """The rows by their values in several columns."""

    def __init__(self, lookups: Sequence[Lookup]) -> None:
        self._lookups = lookups
        self._positions: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for position, groups in enumerate(zip(*(lookup.group_of_each_row for lookup in lookups), strict=True)):
            self._positions[groups].append(position)

    def candidates_for(self, *values: Value) -> list[int]:
        choices = [list(each.groups_for(value)) for each, value in zip(self._lookups, values, strict=True)]
        if prod(map(len, choices)) > _MOST_COMBINATIONS:
            return self._lookups[0].candidates_for(values[0])
        found = [self._positions[groups] for groups in product(*choices) if groups in self._positions]
        return found[0] if len(found) == 1 else sorted(chain.from_iterable(found))


def joint_lookup_of(columns: Sequence[Column]) -> JointLookup:
    """It stays with the first column, which keeps only a few."""
    first, *others = lookups = list(map(lookup_of, columns))
    if (key := tuple(others)) not in first.joint:
        if len(first.joint) >= _JOINT_KEPT:
            first.joint.clear()
        first.joint[key] = JointLookup(lookups)
    return first.joint[key]
