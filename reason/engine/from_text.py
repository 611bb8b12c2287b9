"""From the cells of a CSV column, in chunks, to the kernel's column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine import bulk  # noqa: F401 - it gives the columns their operations
from reason.engine.arrays import (
    Array,
    end_to_end,
    has_empty,
    in_threads,
    integer,
    integers,
    largest_size,
    narrowest,
    nearest_whole,
    only_where,
    starts_of,
)
from reason.engine.columns import Coded
from reason.engine.figures import Figures
from reason.kernel.language.columns import Column

# A number in the one spelling that it can be given back in.
_PLAIN = r"^(?:-?(?:[1-9][0-9]*(?:\.[0-9]+)?|0\.0*[1-9][0-9]*)|0(?:\.0+)?)$"
# A float holds so many exactly.
MOST_DIGITS = 15
_MOST_OTHERS, _SAMPLE = 30, 200

# Given some cells of a column and a way through all of them, the values of the former.
Settle = Callable[[Sequence[str], Iterable[str]], Sequence[object]]
# Each is fetched when it is needed, so that not all need be unpacked at once.
Chunks = Sequence[Callable[[], Array]]


class _Parsed(NamedTuple):
    """The numbers of one chunk. `others` are the cells that are none. `samples` has one for each count of places."""

    scaled: Array
    scale: int
    places: Array
    bound: int
    characters: int
    others: list[str]
    samples: list[str]


def column_of(chunks: Chunks, settle: Settle, *, may_be_figures: bool) -> Column:
    def cells() -> Iterator[str]:
        for chunk in (fetch() for fetch in chunks):
            for start in range(0, len(chunk), _SAMPLE):
                yield from chunk[start : start + _SAMPLE].to_pylist()

    if may_be_figures and (figures := _figures(chunks, lambda some: settle(some, cells()))) is not None:
        return figures
    whole = pa.chunked_array([fetch() for fetch in chunks])
    whole = whole.unify_dictionaries() if pa.types.is_dictionary(whole.type) else whole.dictionary_encode()
    labels = whole.chunks[-1].dictionary.to_pylist()
    codes = pa.concat_arrays([narrowest(chunk.indices, len(labels)) for chunk in whole.chunks])
    return Coded.of(settle(labels, cells()), codes)


def _figures(chunks: Chunks, settle: Callable[[Sequence[str]], Sequence[object]]) -> Figures | None:
    """If every cell is a plain number or missing, and the column's conventions leave the numbers as they are."""
    opening = _parse(lambda: chunks[0]()[:_SAMPLE].cast(pa.string()))
    if not opening or any(cell is not None for cell in settle(opening.others)):
        return None
    parsed = [each for each in in_threads(_parse, chunks) if each]
    others = list(dict.fromkeys(cell for each in parsed for cell in each.others))
    samples = list(dict.fromkeys(cell for each in parsed for cell in each.samples))
    if len(parsed) < len(chunks) or not samples:
        return None
    settled = settle([*others, *samples])
    if settled != [*[None] * len(others), *samples] or type(settled[-1]) is not str:
        return None
    scale = max(each.scale for each in parsed)
    bound = max(each.bound * 10 ** (scale - each.scale) for each in parsed)
    if bound >= 10**MOST_DIGITS:
        return None
    scaled = pa.concat_arrays(list(map(partial(_rescaled, scale, bound), parsed)))
    places = pa.concat_arrays([each.places for each in parsed])
    column = Figures(scaled, scale, None if pc.min(places).as_py() == scale else places, str, bound)
    column.characters = sum(each.characters for each in parsed)
    return column


def _rescaled(scale: int, bound: int, parsed: _Parsed) -> Array:
    factor = 10 ** (scale - parsed.scale)
    return narrowest(parsed.scaled if factor == 1 else pc.multiply(parsed.scaled, integer(factor)), bound)


def _parse(fetch: Callable[[], Array]) -> _Parsed | None:
    chunk = fetch()
    cells, codes = (chunk.dictionary, chunk.indices) if pa.types.is_dictionary(chunk.type) else (chunk, None)
    others: list[str] = []
    if (floats := _as_floats(cells)) is None:
        is_plain = pc.match_substring_regex(cells, _PLAIN)
        if len(odd := cells.filter(pc.invert(is_plain)).unique()) > _MOST_OTHERS:
            return None
        cells, others = only_where(is_plain, cells), odd.to_pylist()
        floats = cells.cast(pa.float64())
    lengths = pc.binary_length(cells)
    places = _places(cells, lengths)
    ends = pc.min_max(places).as_py()
    if (scale := ends["max"] or 0) > MOST_DIGITS or (pc.max(lengths).as_py() or 0) > MOST_DIGITS + 3:
        return None
    floats = pc.multiply(floats, integer(10**scale).cast(pa.float64()))
    if (bound := round(largest_size(floats))) >= 10**MOST_DIGITS:
        return None
    scaled = nearest_whole(floats, bound)
    counts = [] if ends["max"] is None else [scale] if ends["min"] == scale else places.unique().drop_null().to_pylist()
    samples = [cells[pc.index(places, integer(count).cast(pa.int8())).as_py()].as_py() for count in counts]
    if codes is not None:
        scaled, places, lengths = (each.take(codes) for each in (scaled, places, lengths))
    return _Parsed(scaled, scale, places, bound, pc.sum(lengths).as_py() or 0, others, samples)


def _places(cells: Array, lengths: Array) -> Array:
    zero, one = integers([0, 1]).cast(pa.int32())
    # Most often all have as many as the first, which one byte of each shows.
    if not cells.null_count and (usual := len(cells[0].as_py().partition(".")[2])) < pc.min(lengths).as_py():
        points = _bytes_at(cells, pc.subtract(starts_of(cells)[1:], integer(usual + 1).cast(pa.int32())))
        if not pc.not_equal(points, _byte(".")).true_count if usual else b"." not in end_to_end(cells):
            return pa.repeat(integer(usual).cast(pa.int8(), safe=False), len(cells))
    points = pc.find_substring(cells, ".")
    return pc.if_else(pc.less(points, zero), zero, pc.subtract(pc.subtract(lengths, points), one)).cast(
        pa.int8(), safe=False
    )


def _byte(sign: str) -> Array:
    return integer(ord(sign)).cast(pa.uint8())


def _bytes_at(cells: Array, offsets: Array | None = None) -> Array:
    starts = starts_of(cells)
    text = pa.Array.from_buffers(pa.uint8(), starts[-1].as_py(), [None, cells.buffers()[2]])
    return text[starts[0].as_py() :] if offsets is None else text.take(offsets)


def _as_floats(cells: Array) -> Array | None:
    """If all are plain. Of cells with only digits, signs and points, few need the pattern to show it."""
    if has_empty(cells):
        return None
    low, high = pc.min_max(_bytes_at(cells)).as_py().values()
    if low < ord("-") or high > ord("9"):
        return None
    starts = starts_of(cells)
    first, last = _bytes_at(cells, starts[:-1]), _bytes_at(cells, pc.subtract(starts[1:], integer(1).cast(pa.int32())))
    doubtful = cells.filter(pc.or_(pc.less(first, _byte("1")), pc.less(last, _byte("0"))))
    if doubtful and pc.match_substring_regex(doubtful, _PLAIN).false_count:
        return None
    try:
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
