"""Split a large CSV file into rows, block by block. Arrow gets only those that it is sure to split as `csv` does."""

import csv
import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate, pairwise
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reason.engine.arrays import THREADS, Array, has_empty, has_match
from reason.readers.file import MAX_FILE_BYTES
from reason.readers.tables.grid import Grid
from reason.readers.tables.large_grid import LargeGrid, Stretch

_LONGEST_LINE = 16 * 2**20
# A block that is not plain is halved down to this size, so that one odd line slows only its neighbours.
LEAST_BLOCK_BYTES = 8_192
PACKED_FROM_BYTES = 192 * 2**20
_MOST_LINES_BACK = 200
_LABELS = pa.dictionary(pa.int32(), pa.string())

# Python's reader of some text.
Rows = Callable[[str], Iterable[list[str]]]


class NotPlainError(Exception):
    """Only the whole file shows how it is to be read."""


class _Piece(NamedTuple):
    """`heights` are the lines that each row takes, unless each takes one."""

    rows: Stretch | Grid
    heights: Sequence[int] | None = None
    bytes_in_python: int = 0


def split(blocks: Iterable[bytes], splitter: "Splitter", start: int, line: int) -> tuple[LargeGrid, Sequence[int]]:
    """The rows from the byte `start` on, which is on this `line`, and the line that each starts on."""
    pieces: list[_Piece] = []
    with ThreadPoolExecutor(THREADS) as pool:
        pending: deque[Future[list[_Piece]]] = deque()
        for block in _whole_rows(blocks, start):
            pending.append(pool.submit(splitter.pieces, block))
            if len(pending) > 2 * THREADS:
                pieces += pending.popleft().result()
                if sum(piece.bytes_in_python for piece in pieces) > MAX_FILE_BYTES:
                    raise NotPlainError("too many of its rows are empty, or of another width than the rest")
        pieces += (piece for future in pending for piece in future.result())
    grid = LargeGrid([piece.rows for piece in pieces], splitter.has_labels)
    if all(piece.heights is None for piece in pieces):
        return grid, range(line, line + len(grid))
    heights = (height for piece in pieces for height in piece.heights or [1] * len(piece.rows))
    return grid, array("q", accumulate(heights, initial=line))[:-1]


def _whole_rows(blocks: Iterable[bytes], start: int) -> Iterator[bytes]:
    rest = b""
    for block in blocks:
        block, start = rest + block[start:], max(start - len(block), 0)
        end = _last_row_end(block, len(block))
        rest = block[end:]
        if len(rest) > _LONGEST_LINE:
            raise NotPlainError("a line is too long")
        if end:
            yield block[:end]
    if rest:
        yield rest


def _last_row_end(block: bytes, before: int) -> int:
    """The end of the last line that no quote runs on from, or 0. It is a guess, which the parser bears out."""
    last = end = block.rfind(b"\n", 0, before) + 1
    quotes = block.count(b'"', 0, end) if b'"' in block else 0
    for _ in range(_MOST_LINES_BACK):
        if quotes % 2 == 0:
            return end
        earlier = block.rfind(b"\n", 0, end - 1) + 1
        quotes, end = quotes - block.count(b'"', earlier, end), earlier
    return last


class Splitter:
    """`sample` is the opening of the file, and `size` its length in bytes."""

    def __init__(self, separator: str, rows_of: Rows, sample: str, size: int) -> None:
        self._separator, self._rows_of, self._packed = separator, rows_of, size >= PACKED_FROM_BYTES
        rows = list(csv.reader(sample.splitlines()[:2_000], delimiter=separator))
        width = max(Counter(map(len, filter(None, rows))).most_common(1), default=(1, 0))[0]
        columns = list(zip(*(row for row in rows if len(row) == width), strict=True)) or [()]
        self.has_labels = [2 * len(set(column)) < len(column) for column in columns]
        names = list(map(str, range(width)))
        types = {name: _LABELS if few else pa.string() for name, few in zip(names, self.has_labels, strict=True)}
        self._names, self._types = names, pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False)
        sign = f"\\x{ord(separator):02x}"
        cell = rf'(?:"(?:[^"\r]|""|\r\n)*"|[^ "\r\n{sign}][^\r\n{sign}]*)?'
        self._quoted_plainly = rf"^(?:{cell}(?:{sign}|\r?\n))*{cell}$"

    def pieces(self, block: bytes) -> list[_Piece]:
        if b"\0" in block or (b"\\" in block and b'\\"' in block):
            raise NotPlainError("it has a NUL, or a backslash before a quote")
        try:
            block.isascii() or block.decode()
        except UnicodeDecodeError:
            raise NotPlainError("it is not UTF-8") from None
        return self._pieces(block)

    def _pieces(self, block: bytes) -> list[_Piece]:
        if piece := self._by_arrow(block):
            return [piece]
        if len(block) > LEAST_BLOCK_BYTES and (middle := _last_row_end(block, len(block) // 2)):
            return [*self._pieces(block[:middle]), *self._pieces(block[middle:])]
        return [self._by_python(block)]

    def _by_python(self, block: bytes) -> _Piece:
        reader, rows, ends = self._rows_of(block.decode()), [], [0]
        try:
            for row in reader:
                rows.append(row)
                ends.append(reader.line_num)  # type: ignore[attr-defined]
        except csv.Error:
            raise NotPlainError("its quotes do not pair up") from None
        heights = None if ends[-1] == len(rows) else [end - start for start, end in pairwise(ends)]
        if heights and self._separator == "\t":
            raise NotPlainError("a quote runs over several lines")
        return _Piece(Grid(rows, pack=True), heights, len(block))

    def _by_arrow(self, block: bytes) -> _Piece | None:
        has_quotes = b'"' in block
        # Arrow would drop a byte order mark.
        if block.startswith(b"\xef\xbb\xbf") or (
            has_quotes and not has_match(block, self._quoted_plainly, pa.large_binary())
        ):
            return None
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self._separator,
            quote_char='"' if has_quotes else False,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
        )
        reading = pyarrow.csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=self._names)
        try:
            table = pyarrow.csv.read_csv(pa.BufferReader(block), reading, parsing, self._types)
        except pa.ArrowInvalid:
            return None
        columns = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]
        # To Arrow an empty line is a row of empty cells.
        if all(map(_has_empty, columns)) and re.search(rb"(?:^|\n|\r(?!\n))[\r\n]", block):
            return None
        if not has_quotes and b" " in block:
            columns = list(map(_without_leading_spaces, columns))
        heights = None
        if has_quotes and block.count(b"\n", 0, -1) + 1 != len(table):
            if self._separator == "\t":
                return None
            breaks = [pc.count_substring(column.cast(pa.string()), "\n").to_pylist() for column in columns]
            heights = [1 + sum(each) for each in zip(*breaks, strict=True)]
        return _Piece(Stretch(columns, packed=self._packed), heights)


def _has_empty(column: Array) -> bool:
    return has_empty(column.dictionary if column.type == _LABELS else column)


def _without_leading_spaces(column: Array) -> Array:
    cells = column.dictionary if column.type == _LABELS else column
    if not pc.starts_with(cells, " ").true_count:
        return column
    trimmed = pc.ascii_ltrim(column.cast(pa.string()), " ")
    return trimmed.dictionary_encode() if column.type == _LABELS else trimmed
