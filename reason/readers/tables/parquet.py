"""Read Parquet, one column at a time."""

import threading
from bisect import bisect
from functools import lru_cache
from itertools import accumulate

from reason.kernel.language.values import Value
from reason.readers.file import File, Reading
from reason_contracts.extras import require

_FIRST_ROWS = 1_024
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
        about, paths, fields = reader.metadata, reader.column_paths, reader.schema_arrow
        texts = [at for at in range(len(paths)) if len(paths[at]) == 1 and _is_text(about.schema.column(at))]
        # As dictionaries, a long text that every row repeats is held only once.
        reader.open(pa.BufferReader(file.data), metadata=about, read_dictionary=texts, page_checksum_verification=True)
        groups = list(map(about.row_group, range(about.num_row_groups)))
        # Not from `group.column`, which aborts the process if that column's metadata is damaged.
        size = sum(max(group.total_byte_size, 0) for group in groups)
    except (pa.ArrowException, OSError, ValueError):
        raise file.refusal("this is no Parquet file, or one that is cut short or encrypted; save it again") from None
    most_rows = min(MAX_ROWS, max(_ALWAYS_ALLOWED_ROWS, _MAX_RATIO * file.size))
    if size > max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * file.size) or not 0 <= about.num_rows <= most_rows:
        cause = f"it would unpack to {about.num_rows:,} rows and {size // 2**20:,} MiB, which is too large for its size"
        raise file.refusal(cause, code="too_large")

    def fetch(index: int) -> Value:
        with lock:
            return reader.read_column(index)

    starts = list(accumulate((group.num_rows for group in groups), initial=0))

    @lru_cache(maxsize=4)
    def opening(group: int, rows: int) -> Value:
        with lock:
            return pa.Table.from_batches([next(reader.iter_batches(rows, [group]))])

    def row(position: int) -> Value:
        at = position - starts[group := bisect(starts, position) - 1]
        # Most witnesses are among the first rows, so that little need be read for them.
        return opening(group, _FIRST_ROWS if at < _FIRST_ROWS else groups[group].num_rows).slice(at, 1)

    return TypedTable(file, fields, about.num_rows, fetch, row).reading()


def _is_text(column: Value) -> bool:
    return bool(column.logical_type.type == "STRING")
