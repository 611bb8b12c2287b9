"""From a typed Arrow column, as of a Parquet file, a data frame or a database, to the kernel's column."""

from collections.abc import Callable
from decimal import Decimal
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine import bulk  # noqa: F401 - it gives the columns their operations
from reason.engine.arrays import Array, integer, largest_size, narrowest, nearest_whole, numbered, only_where
from reason.engine.columns import Coded
from reason.engine.figures import LIMIT, MOST_PLACES, Figures
from reason.engine.from_text import MOST_DIGITS
from reason.kernel.language.columns import Column
from reason.kernel.language.values import Value

_MOST_FLOAT_PLACES, _MOST_DIGITS_HELD = 6, 17

# Gives the values of an array, which are each different unless they are nested.
Convert = Callable[[Array], list[Value]]


def column_of(chunked: Array, convert: Convert) -> Column:
    if not len(chunked):
        return Column([])
    if pa.types.is_dictionary(chunked.type):
        whole = chunked.unify_dictionaries().combine_chunks()
        used, codes = numbered(whole.indices)
        return Coded.of(convert(whole.dictionary.take(used)), codes)
    whole = chunked.combine_chunks()
    if pa.types.is_nested(whole.type) or pa.types.is_null(whole.type) or isinstance(whole.type, pa.BaseExtensionType):
        return Column(convert(whole))
    if (figures := _figures(whole)) is not None:
        return figures
    labels, codes = numbered(whole)
    return Coded.of(convert(labels), codes)


def _figures(whole: Array) -> Figures | None:
    kind = whole.type
    if pa.types.is_integer(kind):
        bound = largest_size(whole)
        return Figures(narrowest(whole, bound), 0, None, int, bound) if bound < LIMIT else None
    if pa.types.is_decimal(kind) and 0 <= kind.scale <= MOST_PLACES:
        if kind.precision > _MOST_DIGITS_HELD and largest_size(whole) >= 10 ** (_MOST_DIGITS_HELD - kind.scale):
            return None
        scaled = whole.cast(pa.decimal64(18, kind.scale), safe=False).view(pa.int64())
        return Figures(narrowest(scaled, bound := largest_size(scaled)), kind.scale, None, Decimal, bound)
    return _of_floats(whole) if pa.types.is_float64(kind) else None


def _of_floats(floats: Array) -> Figures | None:
    """If each prints with few places. A decimal of 15 digits is the only one that gives its float."""
    if pc.any(is_nan := pc.is_nan(floats)).as_py():
        floats = only_where(pc.invert(is_nan), floats)
    size, misses = largest_size(floats), []
    for scale in range(_MOST_FLOAT_PLACES + 1):
        if size * 10**scale >= 10**MOST_DIGITS:
            break
        factor = integer(10**scale).cast(pa.float64())
        scaled = nearest_whole(pc.multiply(floats, factor), LIMIT)
        if (missed := pc.not_equal(pc.divide(scaled.cast(pa.float64(), safe=False), factor), floats)).true_count:
            misses.append(missed.cast(pa.int8()))
            continue
        bound = round(size * 10**scale)
        return Figures(narrowest(scaled, bound), scale, reduce(pc.add, misses) if misses else None, Decimal, bound)
    return None
