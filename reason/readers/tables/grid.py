"""Store rows of raw cells in little more memory than the file takes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import overload

from reason.kernel.language.values import Value

Cells = Sequence[Value]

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
        return (
            [self[p] for p in found]
            if isinstance(found, range)
            else self._unpacked(found // _BLOCK_ROWS)[found % _BLOCK_ROWS]
        )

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

    def odd_rows(self, header: Cells) -> Iterator[int]:
        """Yield the positions of rows that may be no data. It is quick to pass over a block that has none.

        These are of another width than `header`, or begin like it or like a comment, or lack their first or last cell.
        """
        first = header[0] if header else ""
        for number, block in enumerate(self._blocks):
            if isinstance(block, list) or len(block) != len(header) or _may_be_odd(block, first):
                for position, row in enumerate(self._unpacked(number), number * _BLOCK_ROWS):
                    if len(row) != len(header) or row[0] in (None, "", first) or not row[-1] or _is_marked(row[0]):
                        yield position

    def rows_containing(self, words: Sequence[str]) -> Iterator[int]:
        """Yield the positions of rows that contain one of the lower-case `words`, ignoring case."""

        def contains_word(cells: Iterable[Value]) -> bool:
            text = " ".join(map(str, cells)).lower()
            return any(word in text for word in words)

        for number, block in enumerate(self._blocks):
            if contains_word(block):
                yield from (
                    p for p, row in enumerate(self._unpacked(number), number * _BLOCK_ROWS) if contains_word(row)
                )


def _is_marked(cell: Value) -> bool:
    return isinstance(cell, str) and cell.startswith(("#", "//"))


def _may_be_odd(block: tuple[str, ...], first: Value) -> bool:
    def has_cell(column: int, start: str) -> bool:
        return _CELL_SEPARATOR + start in f"{_CELL_SEPARATOR}{block[column]}{_CELL_SEPARATOR}"

    starts = _CELL_SEPARATOR, f"{first}{_CELL_SEPARATOR}", "# ", "##", "// "
    is_sparse = len(block) > 2 and all(has_cell(column, _CELL_SEPARATOR) for column in range(1, len(block)))
    return is_sparse or any(has_cell(0, start) for start in starts)
