"""Columns of values, as Python lists. `reason.engine` has subclasses that give the same answers for large tables."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain, compress, count, islice
from types import NoneType

from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Number, Value

_NO_SIMPLE_NUMBER = r"\n(?!-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:\n|\Z))"
_NO_WHOLE_NUMBER = r"\n(?!(?:0|-?[1-9][0-9]{0,28})(?:\n|\Z))"

Positions = Sequence[int]
# Applies one operation to its arguments, of which some are columns.
Operate = Callable[[list[Value]], "Column"]


class Column:
    """One value for each row. What is learnt about it is kept, and shared by the checks that read it."""

    choices: tuple[str, ...] = ()
    lookup: Value = None
    # Whether going through all of its rows is quicker than keeping an index of them.
    scans_quickly = False

    def __init__(self, values: Sequence[Value], types: set[type] | None = None) -> None:
        self.values = values
        if types is not None:
            self.types = types

    def __len__(self) -> int:
        return len(self.values)

    def at(self, position: int) -> Value:
        return self.values[position]

    def picked(self, positions: Positions) -> list[Value]:
        return pick(self.values, positions)

    def take(self, positions: Positions) -> "Column":
        return Part(self, positions)

    def place(self, position: int) -> str:
        """Where a row stands in its file, if that is known."""
        return ""

    def where_is(self, value: bool | None) -> Positions:
        """The rows that hold True, False or None."""
        if value is True and self.types == {bool}:
            return Passing(self.values)
        return Passing([each is value for each in self.values])

    def first_of(self, kind: type) -> int:
        """The first row that holds a value of this type. There must be one."""
        return list(map(type, self.values)).index(kind)

    def mapped(self, results: Sequence[Value]) -> "Column":
        """The column with each of its `distinct` values replaced by one of the `results`."""
        if len(results) == len(self):
            return Column(results)
        by_value = dict(zip(self.distinct or (), results, strict=True))
        return Column(list(map(by_value.__getitem__, self.values)), set(map(type, results)))

    def grouped(self, *others: "Column") -> Sequence[Positions]:
        """The rows that agree in this column and the `others`, in the order in which each kind first appears."""
        found: dict[Value, list[int]] = defaultdict(list)
        keys = zip(self.values, *(other.values for other in others), strict=True) if others else self.values
        for position, key in enumerate(keys):
            found[key].append(position)
        return list(found.values())

    def rows_with(self, kinds: Sequence[int]) -> Positions:
        """In order, the rows that hold the `distinct` values at these places."""
        groups = [self.groups[kind] for kind in kinds]
        return groups[0] if len(groups) == 1 else sorted(chain.from_iterable(groups))

    def distinct_whole_numbers(self) -> "Column | None":
        """If all are whole numbers in their one plain spelling, as ids are. No two can be taken for each other."""
        if self.types == {str}:
            text = "\n" + "\n".join(self.distinct or ())
            if text.count("\n") > len(self.distinct or ()) or re.search(_NO_WHOLE_NUMBER, text):
                return None
        return Column(self.distinct or [], self.types) if self.types in ({str}, {int}) else None

    def in_bulk(self, name: str, arguments: list[Value], operate: Operate) -> "Column | None":
        """An operation's result, if this kind of column has a quicker way to it that takes no further steps."""
        return None

    @cached_property
    def groups(self) -> Sequence[Positions]:
        """The rows of each `distinct` value."""
        return self.grouped()

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.values))

    @property
    def has_distinct(self) -> bool:
        """Whether Python's equality cannot confuse two of its values that a check tells apart."""
        kinds = self.types - {NoneType, Undecided}
        return len(kinds) <= 1 and all(issubclass(kind, str | int) for kind in kinds)

    @cached_property
    def distinct(self) -> list[Value] | None:
        """Each value once, if it `has_distinct`."""
        return list(dict.fromkeys(self.values)) if self.has_distinct else None

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        """The whole column as numbers, if each is plainly one."""
        if self.types <= {int, Decimal}:
            return self.values
        if self.types != {str}:
            return None
        text = "\n" + "\n".join(self.values)
        if text.count("\n") != len(self) or re.search(_NO_SIMPLE_NUMBER, text):
            return None
        convert = Decimal if "." in text else int
        if len(set(self.values[:1_000])) < 100 < len(self):
            return list(map({cell: convert(cell) for cell in self.distinct or ()}.__getitem__, self.values))
        return list(map(convert, self.values))

    @cached_property
    def characters(self) -> int:
        texts = {kind for kind in self.types if issubclass(kind, str)}
        if texts == self.types:
            return sum(map(len, self.values))
        return sum(len(value) for value in self.values if isinstance(value, str)) if texts else 0

    @cached_property
    def answers(self) -> dict[object, "Column"]:
        """The results of recent tests on this column."""
        return {}


class Part(Column):
    """Some rows of a column. It reuses what was computed for the whole column."""

    def __init__(self, whole: Column, positions: Positions) -> None:
        self.whole, self.positions, self.choices = whole, positions, whole.choices

    def __len__(self) -> int:
        return len(self.positions)

    def at(self, position: int) -> Value:
        if "values" in self.__dict__:
            return self.values[position]
        return self.whole.at(self.positions[position])

    @property
    def is_dense(self) -> bool:
        """Whether it has so many of the rows that it is worth working on them all."""
        return len(self) * 20 > len(self.whole)

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return self.whole.picked(self.positions)

    @cached_property
    def types(self) -> set[type]:
        return self.whole.types if len(self.whole.types) == 1 and len(self) else set(map(type, self.values))

    @cached_property
    def characters(self) -> int:
        return self.whole.characters * len(self) // (len(self.whole) or 1)

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        if self.is_dense and self.whole.numbers is not None:
            return pick(self.whole.numbers, self.positions)
        return Column(self.values, self.types).numbers


class Tuples(Column):
    """A list of the same length for each row, kept as one column for each of its `parts`."""

    def __init__(self, parts: Sequence[Column]) -> None:
        self.parts, self.types = parts, {list}

    def __len__(self) -> int:
        return len(self.parts[0])

    def at(self, position: int) -> list[Value]:
        return [part.at(position) for part in self.parts]

    def take(self, positions: Positions) -> "Tuples":
        return Tuples([part.take(positions) for part in self.parts])

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return list(map(list, zip(*(part.values for part in self.parts), strict=True)))


def parts_of(column: Column) -> Sequence[Column]:
    """Of a column of lists that all have one length. Any other has no parts."""
    if isinstance(column, Tuples):
        return column.parts
    if column.types != {list} or len(set(map(len, column.values))) != 1:
        return ()
    return [Column(part) for part in zip(*column.values, strict=True)]


class Picker(Sequence[int]):
    """Positions that have a quicker way to pick by than being listed."""

    @abstractmethod
    def pick(self, values: Sequence[Value]) -> list[Value]: ...

    def among(self, outer: Positions) -> Positions:
        return self.pick(outer)


class Passing(Picker):
    """The positions at which a test is true."""

    def __init__(self, passes: Sequence[bool]) -> None:
        self.passes, self._count = passes, passes.count(True)
        self._found: list[int] = []
        self._rest = iter(self)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[int]:
        return compress(count(), self.passes)

    def __getitem__(self, index: Value) -> Value:
        needed = index + 1 if isinstance(index, int) and index >= 0 else self._count
        self._found += islice(self._rest, max(needed - len(self._found), 0))
        return self._found[index]

    def pick(self, values: Sequence[Value]) -> list[Value]:
        return list(compress(values, self.passes))


class PlainNumbers(Sequence[Number]):
    """The numbers of a large column, which need not be listed to be added or put in order."""

    @abstractmethod
    def picked(self, positions: Positions) -> list[Number]: ...

    @abstractmethod
    def total(self) -> Number: ...

    @abstractmethod
    def extreme(self, choose: Callable[..., Value]) -> Number:
        """`choose` is min or max."""

    @abstractmethod
    def order(self) -> Positions:
        """From the lowest number up. Equal ones keep their order."""

    @abstractmethod
    def within(self, low: Number, high: Number) -> Positions:
        """The rows whose number is one of these, or lies between them."""


def pick(values: Sequence[Value], positions: Positions) -> list[Value]:
    if type(values) is not list and isinstance(values, PlainNumbers):
        return values.picked(positions)
    if type(positions) is not list and isinstance(positions, Picker):
        return positions.pick(values)
    return [values[position] for position in positions]


def among(outer: Positions, inner: Positions) -> Positions:
    """The positions in a whole column of some rows of a part."""
    if inner == range(len(outer)):
        return outer
    return inner.among(outer) if isinstance(inner, Picker) else pick(outer, inner)
