"""Small helpers over Arrow's arrays."""

import os
from array import array
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

Array = Any
T = TypeVar("T")

THREADS = min(os.cpu_count() or 1, 8)
# Arrow sorts by counting where the values span no more than this.
_RADIX_BITS = 12


# `pa.array` and `pa.scalar` import pandas if it is installed, which takes longer than most checks.
def integers(values: Iterable[int]) -> Array:
    held = array("q", values)
    return pa.Array.from_buffers(pa.int64(), len(held), [None, pa.py_buffer(held)])


def integer(value: int) -> Any:
    return integers([value])[0]


def texts(values: Sequence[str]) -> Array:
    encoded = [value.encode() for value in values]
    ends = array("i", accumulate(map(len, encoded), initial=0))
    return pa.Array.from_buffers(pa.string(), len(values), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))])


def truths(values: Iterable[bool]) -> Array:
    return integers(values).cast(pa.bool_())


def starts_of(cells: Array) -> Array:
    """Where each text begins in the array's bytes, and last where they end."""
    return pa.Array.from_buffers(pa.int32(), len(cells) + 1, [None, cells.buffers()[1]], offset=cells.offset)


def end_to_end(cells: Array) -> bytes:
    starts = starts_of(cells)
    return bytes(memoryview(cells.buffers()[2])[starts[0].as_py() : starts[-1].as_py()])


def has_empty(cells: Array) -> bool:
    starts = starts_of(cells)
    return bool(pc.equal(starts[1:], starts[:-1]).true_count)


def has_match(text: bytes, pattern: str, kind: Any) -> bool:
    whole = pa.Array.from_buffers(kind, 1, [None, integers([0, len(text)]).buffers()[1], pa.py_buffer(text)])
    return bool(pc.match_substring_regex(whole, pattern).true_count)


def nearest_whole(floats: Array, bound: int) -> Array:
    """Of floats that are all but whole. Adding and taking away a large number is quicker than Arrow's rounding."""
    large = integer(3 * 2**51).cast(pa.float64(), safe=False)
    return narrowest(pc.subtract(pc.add(floats, large), large), bound)


def only_where(keep: Array, values: Array) -> Array:
    """With nulls in the other rows."""
    # Given one null in place of an array of them, Arrow 21 and earlier garble a slice of texts.
    return pc.if_else(keep, values, pa.nulls(len(values), values.type))


def narrowest(whole_numbers: Array, bound: int) -> Array:
    """`bound` is at least the size of each."""
    kind = next((kind for kind in (pa.int8(), pa.int16(), pa.int32()) if bound < 2 ** (kind.bit_width - 1)), pa.int64())
    return whole_numbers.cast(kind, safe=False)


def largest_size(whole_numbers: Array) -> int:
    ends = pc.min_max(whole_numbers).as_py()
    return max(abs(end or 0) for end in ends.values())


def numbered(keys: Array) -> tuple[Array, Array]:
    """Each distinct key, in the order in which they first appear, and for every row which of those it has."""
    encoded = pc.dictionary_encode(keys, null_encoding="encode")
    return encoded.dictionary, narrowest(encoded.indices, len(encoded.dictionary))


def in_order_of(codes: Array, count: int) -> Array:
    """The positions sorted by their codes, which are below `count`. Rows with one code keep their order."""
    if count <= 2**_RADIX_BITS or count > 2 ** (2 * _RADIX_BITS):
        return pc.array_sort_indices(codes)
    codes = codes.cast(pa.int32())
    low, bits = integers([2**_RADIX_BITS - 1, _RADIX_BITS]).cast(pa.int32())
    order = pc.array_sort_indices(pc.bit_wise_and(codes, low))
    return order.take(pc.array_sort_indices(pc.shift_right(codes.take(order), bits)))


def in_threads(function: Callable[[Any], T], items: Sequence[Any]) -> list[T]:
    if len(items) < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(function, items))
