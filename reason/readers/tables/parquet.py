"""Read Parquet, one column at a time."""

import threading

from reason.readers.file import File, Reading
from reason_contracts.extras import require

_MAX_RATIO = 100
_ALWAYS_ALLOWED_BYTES, _ALWAYS_ALLOWED_ROWS = 256 * 2**20, 5_000_000


def read(file: File) -> Reading:
    pa = require("pyarrow", extra="tables")
    # `pyarrow.parquet` also loads every cloud file system, which takes as long as reading a million rows.
    from pyarrow._parquet import ParquetReader

    from reason.readers.tables.typed import MAX_ROWS, TypedTable

    reader, lock = ParquetReader(), threading.Lock()
    try:
        reader.open(pa.BufferReader(file.data))
        about, paths = reader.metadata, reader.column_paths
        texts = [at for at in range(len(paths)) if len(paths[at]) == 1 and _is_text(about.schema.column(at))]
        # As dictionaries, a long text that every row repeats is held only once.
        reader.open(pa.BufferReader(file.data), metadata=about, read_dictionary=texts, page_checksum_verification=True)
        groups = map(about.row_group, range(about.num_row_groups))
        size = sum(group.column(at).total_uncompressed_size for group in groups for at in range(group.num_columns))
        names = reader.schema_arrow.names
    except (pa.ArrowException, OSError, ValueError):
        raise file.refusal("this is no Parquet file, or one that is cut short or encrypted; save it again") from None
    most_rows = min(MAX_ROWS, max(_ALWAYS_ALLOWED_ROWS, _MAX_RATIO * file.size))
    if size > max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * file.size) or not 0 <= about.num_rows <= most_rows:
        cause = f"it would unpack to {about.num_rows:,} rows and {size // 2**20:,} MiB, which is too large for its size"
        raise file.refusal(cause, code="too_large")

    def fetch(index: int) -> object:
        with lock:
            return reader.read_column(index)

    return TypedTable(file, names, about.num_rows, fetch).reading()


def _is_text(column: object) -> bool:
    return getattr(getattr(column, "logical_type", None), "type", None) == "STRING"
