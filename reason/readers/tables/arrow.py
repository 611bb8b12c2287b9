"""Read Arrow's own format, as a file or a stream. Feather is the same."""

import re

from reason.readers.file import File, Reading
from reason_contracts.extras import require

# A compressed buffer is its unpacked size, then a frame of zstd or LZ4.
_FRAME = re.compile(rb"\0\0(?:\x28\xb5\x2f\xfd|\x04\x22\x4d\x18)")
_MAX_RATIO = 100
_ALWAYS_ALLOWED_BYTES = 256 * 2**20


def read(file: File) -> Reading:
    pa = require("pyarrow", extra="tables")
    from reason.readers.tables.typed import MAX_ROWS, TypedTable

    data = file.data
    starts = (found.start() + 2 for found in _FRAME.finditer(data))
    size = sum(int.from_bytes(data[start - 8 : start], "little") for start in starts if start % 8 == 0)
    if size > max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * len(data)):
        raise file.refusal(f"it would unpack to {size // 2**20:,} MiB, which is too large", code="too_large")
    try:
        is_file = data.startswith(b"ARROW1")
        table = (pa.ipc.open_file if is_file else pa.ipc.open_stream)(pa.py_buffer(data)).read_all()
        table.validate(full=True)
    except (pa.ArrowException, OSError, ValueError, TypeError):
        raise file.refusal("this is no Arrow or Feather 2 file, or a damaged one; save it again") from None
    # A stream that stops between two batches would otherwise pass for a shorter table.
    if not (is_file or data.endswith(b"\xff\xff\xff\xff\0\0\0\0")):
        raise file.refusal("this stream has no end mark, and may be cut short; save it again")
    if len(table) > min(MAX_ROWS, 8 * max(size, len(data), 2**20)):
        raise file.refusal(f"it has {len(table):,} rows, which is too many for its size", code="too_large")
    return TypedTable(file, table.schema, len(table), table.column, lambda at: table.slice(at, 1)).reading()


def as_bytes(table: object) -> bytes:
    """The same rows give the same bytes, however they were split into batches."""
    pa = require("pyarrow", extra="tables")
    whole = pa.table(table)
    for at, field in enumerate(whole.schema):
        # Arrow cannot read back a dictionary of such a type, which is what `pandas.cut` gives.
        if pa.types.is_dictionary(field.type) and isinstance(field.type.value_type, pa.BaseExtensionType):
            chunks = [chunk.dictionary.take(chunk.indices) for chunk in whole.column(at).chunks]
            whole = whole.set_column(at, field.name, pa.chunked_array(chunks, field.type.value_type))
    whole = whole.replace_schema_metadata().unify_dictionaries().combine_chunks()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, whole.schema) as writer:
        writer.write_table(whole)
    return bytes(sink.getvalue())
