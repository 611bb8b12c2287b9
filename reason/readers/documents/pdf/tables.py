"""The tables of a page that has ruled every cell. Without rules, where a column ends would be a guess."""

from collections.abc import Iterator, Sequence
from typing import Any

from reason.readers.documents.pdf.drawings import Box, Drawings
from reason.readers.documents.pdf.order import as_rows
from reason.readers.documents.pdf.words import Word

# In points: how far two rules may miss each other.
_TOLERANCE = 3
_MOST_RULES = 400


def tables_of(drawings: Drawings, words: Sequence[Word]) -> Iterator[list[list[str]]]:
    edges = [edge for ends in drawings.rules() if (edge := _edge(*ends[0], *ends[1]))]
    if any(sum(edge["orientation"] == way for edge in edges) < 3 for way in "hv"):
        return
    from pdfplumber import table as finder

    edges = finder.merge_edges(edges, *[_TOLERANCE] * 4)
    crossings = finder.edges_to_intersections(edges, _TOLERANCE, _TOLERANCE) if len(edges) <= _MOST_RULES else {}
    for cells in finder.cells_to_tables(finder.intersections_to_cells(crossings)):
        lefts, tops = (sorted({cell[side] for cell in cells}) for side in (0, 1))
        rows = [[""] * len(lefts) for _ in tops]
        for left, top, right, bottom in cells:
            inside = [word for word in words if Box(left, -bottom, right, -top).holds(*word.box.middle)]
            rows[tops.index(top)][lefts.index(left)] = " ".join(as_rows(inside).text.replace("\ufffe", "-").split())
        # A chart has a grid too, but few words in it.
        if len(lefts) > 1 < len(tops) and 2 * sum(bool(cell) for row in rows for cell in row) > len(cells):
            yield rows


def _edge(x0: float, y0: float, x1: float, y1: float) -> dict[str, Any] | None:
    """A level or upright rule as pdfplumber has it, which measures down the page."""
    (left, right), (top, bottom) = sorted((x0, x1)), sorted((-y0, -y1))
    width, height = right - left, bottom - top
    if min(width, height) > 1 or max(width, height) < _TOLERANCE:
        return None
    place = {"x0": left, "x1": right, "top": top, "bottom": bottom, "doctop": top, "width": width, "height": height}
    return place | {"orientation": "h" if width > height else "v", "object_type": "line"}
