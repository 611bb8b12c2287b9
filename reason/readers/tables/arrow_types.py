"""What each of Arrow's types means. A type that is not known to mean what it holds is undecided."""

from datetime import timedelta
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine.arrays import Array
from reason.kernel.language.values import Value
from reason.readers.json_text import parse_text
from reason.readers.tables.declared import plain_cell, unreadable
from reason_contracts.errors import InputError

_UUID, _JSON = "arrow.uuid", "arrow.json"


def extension_of(field: Value) -> str:
    """The name of the type that a program keeps in this field's storage, as pandas keeps a month in a number."""
    declared = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    return str(getattr(field.type, "extension_name", declared))


def simplified(cells: Array, field: Value) -> Array:
    """In types that Arrow can group, and give to Python without pandas."""
    kind = cells.type
    if isinstance(kind, pa.BaseExtensionType):
        cells = pa.chunked_array([chunk.storage for chunk in cells.chunks], kind.storage_type)
    if extension_of(field) not in ("", _UUID, _JSON):
        return pc.is_valid(cells)
    if pa.types.is_dictionary(kind := cells.type):
        is_text = pa.types.is_string(kind.value_type) or pa.types.is_large_string(kind.value_type)
        if is_text and not any(chunk.dictionary.null_count for chunk in cells.chunks):
            return cells
        chunks = [simplified(pa.chunked_array([c.dictionary]), field).chunk(0).take(c.indices) for c in cells.chunks]
        return pa.chunked_array(chunks) if chunks else cells
    if pa.types.is_string_view(kind) or pa.types.is_binary_view(kind):
        return cells.cast(pa.large_string() if pa.types.is_string_view(kind) else pa.large_binary())
    if pa.types.is_timestamp(kind) and not kind.tz:
        # pandas has no type for a day, and keeps one as its midnight.
        others = pc.not_equal(cells, pc.floor_temporal(cells, unit="day")).combine_chunks().true_count
        return cells if others else cells.cast(pa.date32())
    if pa.types.is_decimal(kind) and kind.bit_width < 128:
        return cells.cast(pa.decimal128(kind.precision, kind.scale))
    return cells.cast(pa.float32()) if pa.types.is_float16(kind) else cells


def values_of(cells: Array, field: Value) -> list[Value]:
    """Of cells that have been `simplified`."""
    kind, extension = cells.type, extension_of(field)
    if extension == _UUID:
        return [each and str(UUID(bytes=each)) for each in cells.to_pylist()]
    if extension == _JSON:
        return [each and _from_json(each) for each in cells.to_pylist()]
    if extension:
        name = getattr(field.type, "type_name", extension)
        return [unreadable(f"a value of the type {name}") if is_there else None for is_there in cells.to_pylist()]
    if pa.types.is_floating(kind):
        return [text and plain_cell(Decimal(text)) for text in cells.cast(pa.string()).to_pylist()]
    if pa.types.is_interval(kind):
        return [each and _interval(*each) for each in cells.to_pylist()]
    if pa.types.is_temporal(kind):
        return _times(cells)
    return list(map(plain_cell, cells.to_pylist()))


def _from_json(text: str) -> Value:
    try:
        return parse_text(text, "")
    except InputError:
        return unreadable("text that is no JSON")


def _interval(months: int, days: int, nanoseconds: int) -> Value:
    if months:
        return unreadable("an interval of months, which have no one length")
    return plain_cell(timedelta(days=days, microseconds=nanoseconds // 1_000))


def _times(cells: Array) -> list[Value]:
    """Python's types stop at the microsecond, so any digits after that are put back into the text."""
    kind, finer = cells.type, [0] * len(cells)
    if getattr(kind, "unit", None) == "ns":
        counts = cells.cast(pa.int64()).to_pylist()
        finer = [(count or 0) % 1_000 for count in counts]
        make = pa.duration if pa.types.is_duration(kind) else pa.time64
        coarse = pa.timestamp("us", kind.tz) if pa.types.is_timestamp(kind) else make("us")
        cells = pa.array([count and count // 1_000 for count in counts], pa.int64()).cast(coarse)
    return list(map(_time, cells, finer))


def _time(cell: Value, nanoseconds: int) -> Value:
    try:
        moment = cell.as_py()
    except (OverflowError, ValueError):
        return unreadable("a date outside the calendar, such as infinity")
    if not nanoseconds or isinstance(moment, timedelta):
        return unreadable("a duration finer than a microsecond") if nanoseconds else plain_cell(moment)
    whole, _, rest = moment.isoformat(timespec="microseconds").partition(".")
    return f"{whole}.{rest[:6]}{nanoseconds:03}{rest[6:]}"
