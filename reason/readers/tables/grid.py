"""Rows of cells, as they were saved, in little more memory than the file took."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import overload

from reason.kernel.language.values import Value

Cells = Sequence[Value]

_BLOCK = 512
_GAP = "\0"


class Grid(Sequence[Cells]):
    """A full block of equally wide rows of text is packed into one string a column.

    Millions of small strings would otherwise cost more time, in page faults alone, than all the checks.
    Text that holds a NUL must not be packed.
    """

    def __init__(self, rows: Iterable[Cells], *, pack: bool = False) -> None:
        self._blocks: list[list[Cells] | tuple[str, ...]] = []
        self._length = 0
        self._unpacked = lru_cache(maxsize=2)(self._unpack)
        remaining = iter(rows)
        while block := list(islice(remaining, _BLOCK)):
            self._length += len(block)
            even = pack and len(block) == _BLOCK and block[0] and len(set(map(len, block))) == 1
            self._blocks.append(tuple(map(_GAP.join, zip(*block, strict=True))) if even else block)

    def _unpack(self, number: int) -> Sequence[Cells]:
        block = self._blocks[number]
        return block if isinstance(block, list) else list(zip(*(text.split(_GAP) for text in block), strict=True))

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, position: int) -> Cells: ...
    @overload
    def __getitem__(self, position: slice) -> list[Cells]: ...
    def __getitem__(self, position: int | slice) -> Cells | list[Cells]:
        found = range(self._length)[position]
        return [self[p] for p in found] if isinstance(found, range) else self._unpacked(found // _BLOCK)[found % _BLOCK]

    def column(self, index: int) -> list[Value]:
        """One cell of each row. A row that ends before it gives an empty one."""
        cells: list[Value] = []
        shared: dict[str, str] = {}
        for block in self._blocks:
            if isinstance(block, list):
                cells += [row[index] if index < len(row) else "" for row in block]
                continue
            texts = block[index].split(_GAP) if index < len(block) else [""] * _BLOCK
            # Cells that repeat share one string, for as long as they go on repeating.
            cells += map(shared.setdefault, texts, texts) if len(shared) < _BLOCK + len(cells) // 8 else texts
        return cells

    def unlike(self, header: Cells) -> Iterator[int]:
        """The positions of rows that are not as wide as `header`, or begin with nothing, or as it does."""
        openings = {None, "", *header[:1]}
        for number, block in enumerate(self._blocks):
            if isinstance(block, list) or len(block) != len(header) or openings & set(block[0].split(_GAP)):
                rows = enumerate(self._unpacked(number), number * _BLOCK)
                yield from (p for p, row in rows if not row or len(row) != len(header) or row[0] in openings)

    def holding(self, words: Sequence[str]) -> Iterator[int]:
        """The positions of rows that hold one of the lower-case `words`, in any case."""

        def holds(cells: Iterable[Value]) -> bool:
            text = " ".join(map(str, cells)).lower()
            return any(word in text for word in words)

        for number, block in enumerate(self._blocks):
            if holds(block):
                yield from (p for p, row in enumerate(self._unpacked(number), number * _BLOCK) if holds(row))
