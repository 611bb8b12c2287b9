"""The kinds of column that Arrow holds: labels by their codes, truths by their bits, and parts of any."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import ClassVar

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine.arrays import Array, in_order_of, integer, integers, narrowest, numbered, only_where, truths
from reason.engine.positions import Indices, Mask, MaskWithin, taken, where
from reason.kernel.language.columns import Column, Operate, Part, Positions, among, pick
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Number, Value

# With fewer rows, a list is quicker than a call to Arrow.
LEAST_ROWS = 32
# After so many, it is quicker to sort the rows once.
_MOST_SCANS = 12


class Held(Column, ABC):
    """Anything that it has no quicker way to is worked out from its `values`, as for any column."""

    scans_quickly = True
    # `reason.engine.bulk` sets it, since that needs every kind of column.
    bulk: ClassVar[Callable[[str, list[Value], Operate], Column | None]]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def only(self, positions: Positions) -> "Held":
        """A copy of these rows."""

    @abstractmethod
    def listed(self) -> list[Value]: ...

    @property
    @abstractmethod
    def coded(self) -> "Coded": ...

    @property
    def own(self) -> "Held":
        """The column as arrays of just its own rows."""
        return self

    def numbers_of(self, positions: Positions, like: Sequence[Number] | None) -> Sequence[Number] | None:
        """The `numbers` of some rows. They are of the same type as those that they are `like`, if any are given."""
        return self.only(positions).numbers

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return self.listed()

    def at(self, position: int) -> Value:
        if "values" in self.__dict__:
            return self.values[position]
        position = range(len(self))[position]
        return self.picked(range(position, position + 1))[0]

    def picked(self, positions: Positions) -> list[Value]:
        return pick(self.values, positions) if "values" in self.__dict__ else self.only(positions).listed()

    def take(self, positions: Positions) -> Column:
        return Part(self, positions) if len(positions) < LEAST_ROWS else HeldPart(self, positions)

    def in_bulk(self, name: str, arguments: list[Value], operate: Operate) -> Column | None:
        return Held.bulk(name, arguments, operate)

    @cached_property
    def distinct(self) -> list[Value] | None:
        return self.coded.distinct if self.has_distinct else None

    def mapped(self, results: Sequence[Value]) -> Column:
        return self.coded.mapped(results)

    def where_is(self, value: bool | None) -> Positions:
        return self.coded.where_is(value)

    def first_of(self, kind: type) -> int:
        return self.coded.first_of(kind)

    def rows_with(self, kinds: Sequence[int]) -> Positions:
        return self.coded.rows_with(kinds)

    def grouped(self, *others: Column) -> Sequence[Positions]:
        held = [column for column in (self, *others) if isinstance(column, Held) and column.has_distinct]
        if len(held) <= len(others):
            return super().grouped(*others)
        return kinds_of_row([column.coded for column in held]).groups


class Coded(Held):
    """Each row has the code of one of the `labels`. All are in use, in the order in which they first appear."""

    def __init__(self, labels: Sequence[Value], codes: Array) -> None:
        self.labels, self.codes, self.types, self._scans = labels, codes, set(map(type, labels)), 0

    @staticmethod
    def of(labels: Sequence[Value], codes: Array) -> Held:
        """The labels may repeat."""
        types, doubts = set(map(type, labels)), {id(label): label for label in labels if type(label) is Undecided}
        if types == {bool} and 1 in (labels.count(True), labels.count(False)):
            is_rare = labels.count(True) == 1
            test, code = pc.equal if is_rare else pc.not_equal, integer(labels.index(is_rare)).cast(codes.type)
            return Truths(test(codes, code))
        if bool in types and types <= {bool, Undecided} and len(doubts) <= 1:
            bits = only_where(truths(type(each) is bool for each in labels), truths(each is True for each in labels))
            return Truths(bits.take(codes), next(iter(doubts.values()), None))
        column = Coded(labels, codes)
        if column.has_distinct and len(distinct := dict.fromkeys(labels)) < len(labels):
            places = {label: place for place, label in enumerate(distinct)}
            return Coded(list(distinct), narrowest(integers(map(places.__getitem__, labels)), len(places)).take(codes))
        return column

    def __len__(self) -> int:
        return len(self.codes)

    def at(self, position: int) -> Value:
        return self.labels[self.codes[position].as_py()]

    def picked(self, positions: Positions) -> list[Value]:
        return pick(self.labels, taken(self.codes, positions).to_pylist())

    def only(self, positions: Positions) -> "Coded":
        used, codes = numbered(taken(self.codes, positions))
        return Coded(pick(self.labels, used.to_pylist()), codes)

    def listed(self) -> list[Value]:
        return pick(self.labels, self.codes.to_pylist())

    @property
    def coded(self) -> "Coded":
        return self

    @cached_property
    def distinct(self) -> list[Value] | None:
        return list(self.labels) if self.has_distinct else None

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        numbers = Column(self.labels, self.types).numbers
        return None if numbers is None else pick(numbers, self.codes.to_pylist())

    @cached_property
    def characters(self) -> int:
        if not any(issubclass(kind, str) for kind in self.types):
            return 0
        lengths = [len(label) if isinstance(label, str) else 0 for label in self.labels]
        return int(pc.sum(narrowest(integers(lengths), max(lengths)).take(self.codes)).as_py())

    def mapped(self, results: Sequence[Value]) -> Column:
        return Coded.of(results, self.codes)

    def _has(self, kinds: Sequence[int]) -> Array:
        if len(kinds) == 1:
            return pc.equal(self.codes, integer(kinds[0]).cast(self.codes.type))
        return pc.is_in(self.codes, integers(kinds).cast(self.codes.type))

    def where_is(self, value: bool | None) -> Positions:
        kinds = [kind for kind, label in enumerate(self.labels) if label is value]
        return where(self._has(kinds)) if kinds else []

    def first_of(self, kind: type) -> int:
        return where(self._has([list(map(type, self.labels)).index(kind)]))[0]

    def rows_with(self, kinds: Sequence[int]) -> Positions:
        self._scans += 1
        if len(kinds) == 1 and self._scans > _MOST_SCANS and len(self.labels) > _MOST_SCANS:
            return self.groups[kinds[0]]
        return where(self._has(kinds)) if kinds else []

    @cached_property
    def groups(self) -> Sequence[Positions]:
        sizes = pc.value_counts(self.codes).field("counts").to_pylist()
        order = narrowest(in_order_of(self.codes, len(self.labels)), len(self))
        return [Indices(order[start:end]) for start, end in pairwise(accumulate(sizes, initial=0))]


class Truths(Held):
    """A null bit stands for the one `doubt`."""

    characters = 0
    numbers = None

    def __init__(self, bits: Array, doubt: Undecided | None = None) -> None:
        self.bits, self.doubt = bits, doubt
        self.types = {*([bool] if bits.null_count < len(bits) else []), *([Undecided] if bits.null_count else [])}

    def __len__(self) -> int:
        return len(self.bits)

    def only(self, positions: Positions) -> "Truths":
        return Truths(taken(self.bits, positions), self.doubt)

    def listed(self) -> list[Value]:
        return [self.doubt if bit is None else bit for bit in self.bits.to_pylist()]

    @cached_property
    def coded(self) -> Coded:
        labels, codes = numbered(self.bits)
        return Coded(Truths(labels, self.doubt).listed(), codes)

    def bits_of(self, value: bool) -> Array:
        return self.bits if value else pc.invert(self.bits)

    def where_is(self, value: bool | None) -> Positions:
        return [] if value is None else where(self.bits_of(value))

    def first_of(self, kind: type) -> int:
        return where(self.bits.is_valid() if kind is bool else self.bits.is_null())[0]


class HeldPart(Part, Held):
    """Some `rows` of a `root` column. It keeps no copy of a large part, since checks keep their parts."""

    root: Held
    rows: Positions

    def __init__(self, whole: Held, positions: Positions) -> None:
        super().__init__(whole, positions)
        self.root = whole.root if isinstance(whole, HeldPart) else whole
        self.rows = among(whole.rows, positions) if isinstance(whole, HeldPart) else positions

    def only(self, positions: Positions) -> Held:
        return self.root.only(among(self.rows, positions))

    def listed(self) -> list[Value]:
        return self.root.picked(self.rows)

    @property
    def own(self) -> Held:
        return self.root if self.rows == range(len(self.root)) else self.root.only(self.rows)

    @cached_property
    def coded(self) -> Coded:
        return self.own.coded

    @cached_property
    def values(self) -> Sequence[Value]:  # type: ignore[override]
        return self.listed()

    def distinct_whole_numbers(self) -> Column | None:
        return self.own.distinct_whole_numbers()

    @cached_property
    def types(self) -> set[type]:
        return self.root.types if len(self.root.types) == 1 else self.own.types

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        like = self.whole.numbers if self.is_dense else None
        return pick(like, self.positions) if type(like) is list else self.root.numbers_of(self.rows, like)

    def where_is(self, value: bool | None) -> Positions:
        if value is None or not (isinstance(self.root, Truths) and isinstance(self.rows, Mask)):
            return self.own.where_is(value)
        both = where(pc.and_(self.rows.bits, self.root.bits_of(value)))
        if len(both) == len(self):
            return range(len(self))
        return MaskWithin(self.rows, both) if isinstance(both, Mask) else self.own.where_is(value)


def kinds_of_row(columns: Sequence[Coded]) -> Coded:
    """The rows by their codes in all the columns. Each label has one value for each column."""
    first, *others = columns
    labels, codes = [(label,) for label in first.labels], first.codes
    for other in others:
        size = len(other.labels)
        pairs, codes = numbered(pc.add(pc.multiply(codes.cast(pa.int64()), integer(size)), other.codes))
        labels = [(*labels[pair // size], other.labels[pair % size]) for pair in pairs.to_pylist()]
    return Coded(labels, codes)
