"""The order in which a page is read. That is mostly the order in which it is drawn."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reason.readers.documents.pdf.words import Word

# The words of a line between two wide gaps: a table's cell, or a column's line.
Run = list[Word]
Line = list[Run]

# As shares of the height of the type.
_WIDE_GAP, _SAME_LINE = 0.7, 0.45
_LEAST_WORDS_OF_PROSE = 3


class Text(NamedTuple):
    """At each of the `seams`, the words on one side may not run on into those on the other."""

    text: str
    seams: list[int]


def as_drawn(words: Sequence[Word]) -> Text:
    """Columns that are drawn line by line, across the gutter, are put one after the other."""
    return _text(list(_by_column(_lines(words))))


def as_rows(words: Sequence[Word]) -> Text:
    """Line by line across the whole page, as a table is read."""
    rows: list[list[Word]] = []
    for word in sorted((word for word in words if word.is_level), key=lambda word: -word.baseline):
        if rows and rows[-1][0].baseline - word.baseline < _SAME_LINE * word.height:
            rows[-1].append(word)
        else:
            rows.append([word])
    lines = [line for row in rows for line in _lines(sorted(row, key=lambda word: word.box.left))]
    return _text(lines, only_cells=True)


def _lines(words: Sequence[Word]) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        last = lines[-1][-1][-1] if lines else None
        if last is None or (
            word.is_level and abs(word.baseline - last.baseline) > _SAME_LINE * max(word.height, last.height)
        ):
            lines.append([[word]])
        elif word.is_level and word.box.left - last.box.right > _WIDE_GAP * word.height:
            lines[-1].append([word])
        else:
            lines[-1][-1].append(word)
    return lines


def _is_prose(run: Run) -> bool:
    return sum(any(map(str.isalpha, word.text)) for word in run) >= _LEAST_WORDS_OF_PROSE


def _runs_on(run: Run) -> bool:
    return run[0].text[0].islower()


def _is_aligned(run: Run, other: Run) -> bool:
    return abs(run[0].box.left - other[0].box.left) < 0.2 * run[0].height


def _by_column(lines: list[Line]) -> Iterator[Line]:
    start = 0
    while start < len(lines):
        gutters = (_columns_from(lines, start, run[0].box.left) for run in lines[start][1:])
        left, right, end = next(filter(None, gutters), ([lines[start]], [], start + 1))
        yield from left
        yield from _by_column(right)
        start = end


def _columns_from(lines: list[Line], start: int, edge: float) -> tuple[list[Line], list[Line], int] | None:
    """The lines on each side of a gutter that ends at `edge`, and where they stop, if both sides are flowing prose."""
    left, right, end = list[Line](), list[Line](), start
    edge -= 2 * lines[start][0][0].height
    while end < len(lines):
        line = lines[end]
        is_below = end == start or line[0][0].baseline < lines[end - 1][0][0].baseline
        sides = [run for run in line if run[0].box.left < edge], [run for run in line if run[0].box.left >= edge]
        if not is_below or any(run[-1].box.right > edge + 2 * run[0].height for run in sides[0]):
            break
        left += filter(None, sides[:1])
        right += filter(None, sides[1:])
        end += 1
    is_aligned = any(_is_aligned(above[0], below[0]) for above, below in pairwise(right))
    return (left, right, end) if is_aligned and _flows(left) and _flows(right) else None


def _flows(column: list[Line]) -> bool:
    is_prose = 3 * sum(_is_prose(line[0]) for line in column) >= 2 * len(column) > 2
    return is_prose and 3 * sum(_runs_on(line[0]) for line in column[1:]) >= len(column) - 1


def _text(lines: Sequence[Line], *, only_cells: bool = False) -> Text:
    """With `only_cells`, nothing but a table's row is trusted to run on."""
    pieces, seams, length = list[str](), list[int](), 0
    for above, line in zip([None, *lines], lines, strict=False):
        for before, run in zip([None, *line], line, strict=False):
            if before:
                is_wide = run[0].box.left - before[-1].box.right > 2 * run[0].height
                is_seam = _is_prose(before) and _is_prose(run) and (only_cells or (is_wide and _runs_on(run)))
                gap = " "
            elif above:
                is_seam = only_cells or _jumps(above, line)
                gap = "" if above[-1][-1].text.endswith("\ufffe") else "\n"
            else:
                is_seam, gap = False, ""
            seams += [length] if is_seam else []
            pieces.append(gap + " ".join(word.text for word in run))
            length += len(pieces[-1])
    return Text("".join(pieces), seams)


def _jumps(above: Line, line: Line) -> bool:
    """Whether the text moves up the page, other than from one column of prose to the next."""
    last, first = above[-1][-1], line[0][0]
    if not (last.is_level and first.is_level) or first.baseline < last.baseline + _SAME_LINE * first.height:
        return False
    return not (first.box.left > last.box.right and len(above) == 1 and _is_prose(line[0]))
