"""The rows of a large CSV file: plain stretches held by Arrow, and the others as any `Grid` holds them."""

import re
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial, reduce
from itertools import accumulate, chain

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine import arrays, from_text
from reason.engine.arrays import Array, in_threads
from reason.engine.positions import taken
from reason.kernel.language.columns import Column, Positions
from reason.kernel.language.values import Value
from reason.readers.tables.conventions import Cells, Conventions, is_quantity
from reason.readers.tables.grid import Grid, is_odd

_ROWS_LISTED = 256


class Stretch:
    """Rows of one width. A column with few labels is a dictionary. If it is `packed`, any other is compressed."""

    def __init__(self, columns: Sequence[Array], *, packed: bool) -> None:
        self.width, self._length = len(columns), len(columns[0])
        self._columns = [_packed(each) if packed else each for each in columns]

    def __len__(self) -> int:
        return self._length

    def array(self, index: int) -> Array:
        held = self._columns[index]
        return pa.ipc.open_stream(held).read_next_batch()[0] if isinstance(held, pa.Buffer) else held

    def rows(self, start: int, count: int) -> list[Cells]:
        columns = (self.array(index).slice(start, count).cast(pa.string()) for index in range(self.width))
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    def matching(self, index: int, pattern: str) -> Array:
        cells = self.array(index)
        if not pa.types.is_dictionary(cells.type):
            return pc.match_substring_regex(cells, pattern)
        return pc.match_substring_regex(cells.dictionary, pattern).take(cells.indices)

    def labels(self, index: int) -> Array:
        """Its cells, though perhaps each only once."""
        cells = self.array(index)
        return cells.dictionary if pa.types.is_dictionary(cells.type) else cells


def _packed(column: Array) -> Array:
    if pa.types.is_dictionary(column.type):
        codes = arrays.narrowest(column.indices, len(column.dictionary))
        column = pa.DictionaryArray.from_arrays(codes, column.dictionary, safe=False)
    sink, batch = pa.BufferOutputStream(), pa.RecordBatch.from_arrays([column], [""])
    with pa.ipc.new_stream(sink, batch.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_batch(batch)
    return pa.py_buffer(sink.getvalue().to_pybytes())


class LargeGrid(Grid):
    """`has_labels` says of each column whether the stretches hold it as a dictionary."""

    def __init__(self, parts: Sequence[Stretch | Grid], has_labels: Sequence[bool]) -> None:
        self._parts, self._has_labels = parts, has_labels
        self._starts = list(accumulate(map(len, parts), initial=0))
        self._length = self._starts.pop()
        self._listed = lru_cache(maxsize=8)(lambda part, page: part.rows(page * _ROWS_LISTED, _ROWS_LISTED))

    def _place(self, position: int) -> tuple[Stretch | Grid, int]:
        number = bisect(self._starts, position) - 1
        return self._parts[number], position - self._starts[number]

    def row(self, position: int) -> Cells:
        part, at = self._place(position)
        return part.row(at) if isinstance(part, Grid) else self._listed(part, at // _ROWS_LISTED)[at % _ROWS_LISTED]

    def peek(self, position: int) -> Cells:
        part, at = self._place(position)
        return part.peek(at) if isinstance(part, Grid) else [part.array(i)[at].as_py() for i in range(part.width)]

    def _chunk(self, part: Stretch | Grid, index: int, positions: Positions) -> Array:
        has_labels = index < len(self._has_labels) and self._has_labels[index]
        if isinstance(part, Grid) or index >= part.width:
            cells = arrays.texts(part.column(index) if isinstance(part, Grid) else [""] * len(part))
        elif len(positions) == len(part):
            cells = part.array(index)
            return cells.cast(pa.dictionary(pa.int32(), pa.string())) if has_labels else cells
        else:
            cells = part.array(index).cast(pa.string())
        return taken(cells, positions).dictionary_encode() if has_labels else taken(cells, positions)

    def _chunks(self, index: int, positions: Positions) -> from_text.Chunks:
        """The `positions` are in order."""
        chunks = []
        for start, part in zip(self._starts, self._parts, strict=True):
            if own := positions[bisect_left(positions, start) : bisect_left(positions, start + len(part))]:
                is_run = own[-1] - own[0] == len(own) - 1
                within = range(own[0] - start, own[-1] - start + 1) if is_run else [each - start for each in own]
                chunks.append(partial(self._chunk, part, index, within))
        return chunks

    def column(self, index: int) -> list[Value]:
        chunks = self._chunks(index, range(len(self)))
        return list(chain.from_iterable(fetch().cast(pa.string()).to_pylist() for fetch in chunks))

    def settled(self, index: int, conventions: Conventions, *runs: Positions) -> Column:
        chunks = [chunk for positions in runs for chunk in self._chunks(index, positions)]
        if not chunks:
            return Column([])
        return from_text.column_of(
            chunks,
            lambda cells, whole: list(conventions.column(cells, whole).values),
            may_be_figures=not any(map(is_quantity, conventions.declared_missing or ())),
        )

    def _found(self, search: Callable[[Stretch | Grid], list[int]]) -> Iterator[int]:
        for start, found in zip(self._starts, in_threads(search, self._parts), strict=True):
            yield from (start + position for position in found)

    def odd_rows(self, header: Cells, marks: tuple[str, ...]) -> Iterator[int]:
        first = _escaped(header[0]) if header else ""
        opening = f"^(?:$|{first}$|{'|'.join(map(_escaped, marks))})"

        def search(part: Stretch | Grid) -> list[int]:
            if isinstance(part, Grid):
                return list(part.odd_rows(header, marks))
            if part.width != len(header):
                return list(range(len(part)))
            bits = [part.matching(0, opening)] if _may_open_with(part.labels(0), [header[0], *marks]) else []
            if part.width > 1 and arrays.has_empty(part.labels(part.width - 1)):
                filled = reduce(pc.add, (part.matching(at, "(?s).").cast(pa.int32()) for at in range(part.width)))
                bits.append(pc.less_equal(filled, arrays.integer(1)))
            return pc.indices_nonzero(reduce(pc.or_, bits)).to_pylist() if bits else []

        return (position for position in self._found(search) if is_odd(self.row(position), header, marks))

    def rows_labelled(self, words: Sequence[str], is_label: Callable[[str], bool]) -> Iterator[int]:
        pattern = f"(?i){'|'.join(words)}"

        def search(part: Stretch | Grid) -> list[int]:
            if isinstance(part, Grid):
                return list(part.rows_labelled(words, is_label))
            found: set[int] = set()
            for index in range(part.width):
                if _may_have(cells := part.labels(index), words):
                    cells = cells.filter(pc.match_substring_regex(cells, pattern)).unique()
                    labels = arrays.texts(list(filter(is_label, cells.to_pylist())))
                    found.update(pc.indices_nonzero(pc.is_in(part.array(index), labels)).to_pylist())
            return sorted(found)

        return self._found(search)


def _escaped(text: str) -> str:
    return re.sub(r"[^\w]", lambda sign: f"\\x{{{ord(sign[0]):x}}}", text)


def _may_open_with(cells: Array, openings: Sequence[str]) -> bool:
    """A quick test that rules out a column of ids. A cell that is empty counts."""
    text = arrays.end_to_end(cells)
    return arrays.has_empty(cells) or any(all(byte in text for byte in each.encode()) for each in openings)


def _may_have(cells: Array, words: Sequence[str]) -> bool:
    """A quick test of all the cells end to end, in any letter case."""
    text = arrays.end_to_end(cells)
    if text.isascii():
        words = [w for w in words if w.isascii() and all(ord(c) in text or ord(c.upper()) in text for c in w)]
    return bool(words) and arrays.has_match(text, f"(?i){'|'.join(words)}", pa.large_string())
