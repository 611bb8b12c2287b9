"""What a page draws besides text: the rules of its tables, and whatever hides a text or stands behind it."""

from collections.abc import Iterator
from ctypes import addressof, c_float, c_int, c_uint
from functools import cached_property
from typing import Any, NamedTuple

from pypdfium2 import raw

Colour = tuple[int, ...]
Point = tuple[float, float]

_WHITE = (255, 255, 255, 255)
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_LEAST_CONTRAST = 12
# A page with more is a picture, and is searched for neither rules nor covers.
_MOST_SHAPES = 3_000


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


class _Shape(NamedTuple):
    """`fill` is its colour if it is an opaque rectangle, and otherwise None."""

    order: int
    box: Box
    kind: int
    is_filled: bool
    fill: Colour | None
    handle: Any


def _colour(handle: Any) -> Colour | None:
    parts = [c_uint() for _ in range(4)]
    return tuple(part.value for part in parts) if raw.FPDFPageObj_GetFillColor(handle, *parts) else None


def _shape(order: int, kind: int, handle: Any) -> _Shape:
    edges, mode = [c_float() for _ in range(4)], c_int(1)
    raw.FPDFPageObj_GetBounds(handle, *edges)
    if kind == raw.FPDF_PAGEOBJ_PATH:
        raw.FPDFPath_GetDrawMode(handle, mode, c_int())
    is_plain = kind == raw.FPDF_PAGEOBJ_PATH and mode.value and raw.FPDFPath_CountSegments(handle) in (4, 5)
    fill = _colour(handle) if is_plain and not raw.FPDFPageObj_HasTransparency(handle) else None
    return _Shape(order, Box(*(edge.value for edge in edges)), kind, bool(mode.value), fill, handle)


class Drawings:
    def __init__(self, page: Any) -> None:
        self._area = Box(*page.get_bbox())
        self._texts: dict[int, int] = {}
        self.shapes: list[_Shape] = []
        for order in range(raw.FPDFPage_CountObjects(page)):
            handle = raw.FPDFPage_GetObject(page, order)
            if (kind := raw.FPDFPageObj_GetType(handle)) == raw.FPDF_PAGEOBJ_TEXT:
                self._texts[addressof(handle.contents)] = order
            else:
                self.shapes.append(_shape(order, kind, handle))
        self._paints: dict[int, tuple[int, Colour | None]] = {}
        self._hidden_on_page: dict[int, bool] = {}

    @cached_property
    def _filled(self) -> list[_Shape]:
        """Those that are large enough to hold a word."""
        sizes = ((each, min(each.box.right - each.box.left, each.box.top - each.box.bottom)) for each in self.shapes)
        return [shape for shape, size in sizes if shape.is_filled and size > 3]

    def hide(self, text: Any, box: Box) -> bool:
        """Whether a word of this text object cannot be seen. Where that is unsure, it can."""
        x, y = box.middle
        if box.top - box.bottom < 1 or not self._area.holds(x, y):
            return True
        if not text or len(self._filled) > _MOST_SHAPES:
            return False
        if (key := addressof(text.contents)) not in self._paints:
            self._paints[key] = raw.FPDFTextObj_GetTextRenderMode(text), _colour(text)
        if shapes := [shape for shape in self._filled if shape.box.holds(x, y)]:
            return self._is_hidden_among(shapes, key, box)
        # On the bare page, all the words of a text object are alike.
        if key not in self._hidden_on_page:
            self._hidden_on_page[key] = self._is_hidden_among([], key, box)
        return self._hidden_on_page[key]

    def _is_hidden_among(self, shapes: list[_Shape], key: int, box: Box) -> bool:
        (mode, colour), order = self._paints[key], self._texts.get(key)
        if mode in _UNPAINTED:
            # A scan's text is unpainted, and lies over its picture.
            return all(shape.kind == raw.FPDF_PAGEOBJ_PATH for shape in shapes)
        if order is not None and any(shape.order > order and _covers(shape, box) for shape in shapes):
            return True
        behind = [shape.fill for shape in shapes if order is None or shape.order < order]
        ground = behind[-1] if behind else _WHITE
        if colour is None or mode != raw.FPDF_TEXTRENDERMODE_FILL:
            return False
        is_alike = ground is not None and all(
            abs(a - b) < _LEAST_CONTRAST for a, b in zip(colour, ground[:3], strict=False)
        )
        return is_alike or not colour[3]

    def rules(self) -> Iterator[tuple[Point, Point]]:
        """The ends of each straight line that is stroked, or filled as a thin bar."""
        for shape in self.shapes if len(self.shapes) <= _MOST_SHAPES else ():
            left, bottom, right, top = shape.box
            x, y = shape.box.middle
            if shape.kind != raw.FPDF_PAGEOBJ_PATH:
                continue
            if min(right - left, top - bottom) <= 3:
                yield ((left, y), (right, y)) if right - left > top - bottom else ((x, bottom), (x, top))
            else:
                yield from _stroked_lines(shape.handle)


def _covers(shape: _Shape, box: Box) -> bool:
    """A clip could keep a large shape off the word, so that only a bar is trusted to cover it."""
    is_bar = shape.box.top - shape.box.bottom < 4 * (box.top - box.bottom)
    is_clipped = raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(shape.handle)) > 0
    spans = shape.box.left <= box.left + 1 and box.right - 1 <= shape.box.right
    is_tall = 2 * (shape.box.top - shape.box.bottom) > box.top - box.bottom
    return shape.fill is not None and spans and is_tall and (is_bar or not is_clipped)


def _stroked_lines(path: Any) -> Iterator[tuple[Point, Point]]:
    is_stroked, matrix, x, y = c_int(), raw.FS_MATRIX(), c_float(), c_float()
    raw.FPDFPath_GetDrawMode(path, c_int(), is_stroked)
    raw.FPDFPageObj_GetMatrix(path, matrix)
    last = (0.0, 0.0)
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SHAPES) if is_stroked.value else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point = matrix.a * x.value + matrix.c * y.value + matrix.e, matrix.b * x.value + matrix.d * y.value + matrix.f
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield last, point
        last = point
