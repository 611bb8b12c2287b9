"""Some rows of a large column."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine.arrays import Array, integer, integers
from reason.kernel.language.columns import Picker, Positions
from reason.kernel.language.values import Value

_FIRST_ROWS, _FIRST_FOUND = 2**14, 256


class Indices(Picker):
    def __init__(self, indices: Array) -> None:
        self.indices = indices

    def __len__(self) -> int:
        return len(self.indices)

    def __iter__(self) -> Iterator[int]:
        yield from self.indices.to_pylist()

    def __getitem__(self, index: Value) -> Value:
        if isinstance(index, slice):
            return self.indices[index].to_pylist()
        return self._first[index] if 0 <= index < len(self._first) else self.indices[index].as_py()

    @cached_property
    def _first(self) -> list[int]:
        """Witnesses need only these."""
        return self.indices[:4].to_pylist()  # type: ignore[no-any-return]

    def of(self, array: Array) -> Array:
        return array.take(self.indices)

    def pick(self, values: Sequence[Value]) -> list[Value]:
        return list(map(values.__getitem__, self))

    def among(self, outer: Positions) -> Positions:
        if isinstance(outer, range) and outer.step == 1:
            return Indices(pc.add(self.indices.cast(pa.int64()), integer(outer.start)))
        return Indices(self.of(outer.indices)) if isinstance(outer, Indices) else self.pick(outer)


class Mask(Indices):
    """The rows whose bit is set."""

    def __init__(self, bits: Array) -> None:
        self.bits, self._count = bits, int(bits.true_count)

    def __len__(self) -> int:
        return self._count

    @cached_property
    def indices(self) -> Array:
        return pc.indices_nonzero(self.bits)

    @cached_property
    def _first(self) -> list[int]:
        return pc.indices_nonzero(self.bits[:_FIRST_ROWS])[:_FIRST_FOUND].to_pylist()  # type: ignore[no-any-return]

    def of(self, array: Array) -> Array:
        return array.filter(self.bits)


class MaskWithin(Mask):
    """Of the rows of an `outer` mask, those that are also in one over the whole column."""

    def __init__(self, outer: Mask, both: Mask) -> None:
        self._outer, self._both, self._count = outer, both, len(both)

    @cached_property
    def bits(self) -> Array:
        return self._outer.of(self._both.bits)

    def among(self, outer: Positions) -> Positions:
        return self._both if outer is self._outer else super().among(outer)


def where(bits: Array) -> Positions:
    """A null bit is not set."""
    mask = Mask(pc.and_kleene(bits, bits.is_valid()) if bits.null_count else bits)
    if len(mask) == len(bits):
        return range(len(bits))
    return mask if len(mask) * 64 > len(bits) else Indices(mask.indices)


def taken(array: Array, positions: Positions | None) -> Array:
    if positions is None:
        return array
    if isinstance(positions, Indices):
        return positions.of(array)
    if isinstance(positions, range) and positions.step == 1:
        return array.slice(positions.start, len(positions))
    return array.take(integers(positions))
