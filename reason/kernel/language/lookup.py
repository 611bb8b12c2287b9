"""The rows of a column by their value, so that a filter such as `r.customer == "Acme"` need not read the others."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, product
from math import prod

from reason.kernel.language.columns import Column, PlainNumbers, Positions, among
from reason.kernel.language.sets import Index
from reason.kernel.language.values import NUMBER_TYPES, Value

_MOST_COMBINATIONS = 64
_JOINT_KEPT = 4
# After so many, an index of all the rows is the quicker.
_MOST_SCANS = 2_000


class Lookup:
    def __init__(self, column: Column) -> None:
        self.column, self._scans = column, 0
        self.joint: dict[tuple[Lookup, ...], JointLookup] = {}

    @cached_property
    def _index(self) -> Index:
        return Index(self.column.values if self.column.distinct is None else self.column.distinct)

    @property
    def variety(self) -> int:
        return len(self._index.items)

    @cached_property
    def kind_of_each_row(self) -> Sequence[int]:
        return self.column.mapped(range(self.variety)).values if self.column.has_distinct else range(self.variety)

    def kinds_for(self, value: Value) -> list[int]:
        return list(self._index.candidates_for(value))

    @cached_property
    def _by_number(self) -> dict[Value, list[int]]:
        rows: dict[Value, list[int]] = defaultdict(list)
        for position, number in enumerate(self.column.numbers or ()):
            rows[number].append(position)
        return rows

    def candidates_for(self, value: Value) -> Positions:
        """In order, the rows that are not plainly different from `value`."""
        if type(value) in NUMBER_TYPES and (numbers := self.column.numbers) is not None:
            self._scans += 1
            if self._scans <= _MOST_SCANS and isinstance(numbers, PlainNumbers):
                return numbers.within(value, value)
            return self._by_number.get(value, [])
        kinds = self.kinds_for(value)
        return self.column.rows_with(kinds) if self.column.has_distinct else sorted(kinds)


def lookup_of(column: Column) -> Lookup:
    """It stays with the column. No claim pays for that of a table's column, so none depends on which came first."""
    if column.lookup is None:
        column.lookup = Lookup(column)
    return column.lookup  # type: ignore[no-any-return]


class JointLookup:
    """The rows by their values in several columns."""

    def __init__(self, lookups: Sequence[Lookup]) -> None:
        self._lookups = lookups

    @cached_property
    def _positions(self) -> dict[tuple[int, ...], list[int]]:
        positions: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for position, kinds in enumerate(zip(*(lookup.kind_of_each_row for lookup in self._lookups), strict=True)):
            positions[kinds].append(position)
        return positions

    def candidates_for(self, *values: Value) -> Positions:
        choices = [each.kinds_for(value) for each, value in zip(self._lookups, values, strict=True)]
        if prod(map(len, choices)) > _MOST_COMBINATIONS:
            return self._lookups[0].candidates_for(values[0])
        return self._rows_with(choices)

    def _rows_with(self, choices: Sequence[Sequence[int]]) -> Positions:
        found = [self._positions[kinds] for kinds in product(*choices) if kinds in self._positions]
        return found[0] if len(found) == 1 else sorted(chain.from_iterable(found))


class _JointScan(JointLookup):
    """It keeps no index, and narrows the rows down by one column after another."""

    def _rows_with(self, choices: Sequence[Sequence[int]]) -> Positions:
        rows = self._lookups[0].column.rows_with(choices[0])
        for lookup, kinds in zip(self._lookups[1:], choices[1:], strict=True):
            passes = lookup.column.mapped([kind in kinds for kind in range(lookup.variety)])
            rows = among(rows, passes.take(rows).where_is(True))
        return rows


def joint_lookup_of(columns: Sequence[Column], *, once: bool) -> JointLookup:
    """It stays with the first column, which keeps only a few. `once` says that it is asked just once."""
    first, *others = lookups = list(map(lookup_of, columns))
    if once and all(column.scans_quickly and column.has_distinct for column in columns):
        return _JointScan(lookups)
    if (key := tuple(others)) not in first.joint:
        if len(first.joint) >= _JOINT_KEPT:
            first.joint.clear()
        first.joint[key] = JointLookup(lookups)
    return first.joint[key]
