"""Store rows of raw cells in little more memory than the file takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import overload

from reason.kernel.language.columns import Column, Positions, pick
from reason.kernel.language.values import Value
from reason.readers.tables.conventions import Cells, Conventions

_BLOCK_ROWS = 512
_CELL_SEPARATOR = "\0"


class Grid(Sequence[Cells]):
    """A sequence of rows, stored in blocks.

    With `pack`, a full block of equally wide rows is stored as one string for each column, since millions of small
    strings cost more time in page faults than all the checks. Do not pack text that holds a NUL.
    """

    def __init__(self, rows: Iterable[Cells], *, pack: bool = False) -> None:
        self._blocks: list[list[Cells] | tuple[str, ...]] = []
        self._length = self._peeks = 0
        self._split: dict[int, list[list[str]]] = {}
        self._unpacked = lru_cache(maxsize=2)(self._unpack)
        remaining = iter(rows)
        while block := list(islice(remaining, _BLOCK_ROWS)):
            self._length += len(block)
            can_pack = pack and len(block) == _BLOCK_ROWS and block[0] and len(set(map(len, block))) == 1
            self._blocks.append(tuple(map(_CELL_SEPARATOR.join, zip(*block, strict=True))) if can_pack else block)

    def _unpack(self, number: int) -> Sequence[Cells]:
        block = self._blocks[number]
        return (
            block
            if isinstance(block, list)
            else list(zip(*(text.split(_CELL_SEPARATOR) for text in block), strict=True))
        )

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, position: int) -> Cells: ...
    @overload
    def __getitem__(self, position: slice) -> list[Cells]: ...
    def __getitem__(self, position: int | slice) -> Cells | list[Cells]:
        found = range(self._length)[position]
        return list(map(self.row, found)) if isinstance(found, range) else self.row(found)

    def row(self, position: int) -> Cells:
        return self._unpacked(position // _BLOCK_ROWS)[position % _BLOCK_ROWS]

    def peek(self, position: int) -> Cells:
        """Return one row, without unpacking those around it."""
        number, at = divmod(position, _BLOCK_ROWS)
        if isinstance(block := self._blocks[number], list):
            return block[at]
        self._peeks += 1
        if self._peeks > len(self._blocks):
            # So many rows are wanted that it is quicker to keep the blocks that they are in.
            if number not in self._split:
                self._split[number] = [text.split(_CELL_SEPARATOR) for text in block]
            return [cells[at] for cells in self._split[number]]
        if 2 * at < _BLOCK_ROWS:
            return [text.split(_CELL_SEPARATOR, at + 1)[at] for text in block]
        return [text.rsplit(_CELL_SEPARATOR, _BLOCK_ROWS - at)[1] for text in block]

    def column(self, index: int) -> list[Value]:
        """Return one cell of each row. A row that is too short gives an empty cell."""
        cells: list[Value] = []
        shared: dict[str, str] = {}
        for block in self._blocks:
            if isinstance(block, list):
                cells += [row[index] if index < len(row) else "" for row in block]
                continue
            texts = block[index].split(_CELL_SEPARATOR) if index < len(block) else [""] * _BLOCK_ROWS
            # Equal cells share one string, until so many differ that sharing saves nothing.
            cells += map(shared.setdefault, texts, texts) if len(shared) < _BLOCK_ROWS + len(cells) // 8 else texts
        return cells

    def settled(self, index: int, conventions: Conventions, *runs: Positions) -> Column:
        """The values of one column, in the rows of each run. A run is in order."""
        cells = self.column(index)
        parts = [cells[run.start : run.stop] if isinstance(run, range) else pick(cells, run) for run in runs]
        return conventions.column(parts[0] if len(parts) == 1 else list(chain.from_iterable(parts)))

    def odd_rows(self, header: Cells, marks: tuple[str, ...]) -> Iterator[int]:
        """Yield the position of each row that `is_odd`. It is quick to pass over a block that has none."""
        for number, block in enumerate(self._blocks):
            if isinstance(block, list) or len(block) != len(header) or _may_be_odd(block, header[0], marks):
                rows = enumerate(self._unpacked(number), number * _BLOCK_ROWS)
                yield from (position for position, row in rows if is_odd(row, header, marks))

    def rows_labelled(self, words: Sequence[str], is_label: Callable[[str], bool]) -> Iterator[int]:
        """Yield the position of each row with such a label. Each label has one of the lower-case `words`."""

        def has_word(text: str) -> bool:
            return any(map(text.lower().__contains__, words))

        for number, block in enumerate(self._blocks):
            if isinstance(block, list):
                cells = {cell for row in block for cell in row if isinstance(cell, str)}
            else:
                cells = {cell for text in block if has_word(text) for cell in text.split(_CELL_SEPARATOR)}
            if has_word(" ".join(cells)) and (labels := set(filter(is_label, filter(has_word, cells)))):
                rows = enumerate(self._unpacked(number), number * _BLOCK_ROWS)
                yield from (position for position, row in rows if not labels.isdisjoint(row))


def is_odd(row: Cells, header: Cells, marks: tuple[str, ...]) -> bool:
    """It is of another width than the header, begins like it or with a mark, lacks its first cell, or has only one."""
    if len(row) != len(header) or row[0] in (None, "", header[0]):
        return True
    is_sparse = row[-1] in (None, "") and row.count(None) + row.count("") >= len(row) - 1
    return is_sparse or (isinstance(row[0], str) and row[0].startswith(marks))


def _may_be_odd(block: tuple[str, ...], first: Value, marks: tuple[str, ...]) -> bool:
    def has_cell(column: int, start: str) -> bool:
        return _CELL_SEPARATOR + start in f"{_CELL_SEPARATOR}{block[column]}{_CELL_SEPARATOR}"

    is_sparse = len(block) > 1 and all(has_cell(column, _CELL_SEPARATOR) for column in range(1, len(block)))
    return is_sparse or any(has_cell(0, start) for start in (_CELL_SEPARATOR, f"{first}{_CELL_SEPARATOR}", *marks))
