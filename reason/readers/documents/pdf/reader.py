"""Read a PDF, page by page."""

import re
from collections.abc import Sequence
from contextlib import closing
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from reason.readers.documents.extracts import Extract, RawTable, to_reading
from reason.readers.documents.isolation import extract_in_child
from reason.readers.file import File, Reading

if TYPE_CHECKING:
    from reason.readers.documents.pdf.order import Text

_PAGES_NAMED = 20


def read(file: File, *, text_only: bool = False) -> Reading:
    """`text_only` saves the time of finding tables, and of reading each page a second time, row by row."""
    if b"%PDF-" not in file.data[:1024]:
        raise file.refusal("this is no PDF; convert or rename it", code="wrong_format")
    # The parser would recover part of a truncated file, and silently drop the rest.
    if b"%%EOF" not in file.data.rstrip(b"\0 \r\n")[-1024:]:
        raise file.refusal("this PDF is cut short")
    return to_reading(file, extract_in_child(__name__, file, text_only=text_only))


def extract(file: File, *, text_only: bool = False) -> Extract:
    import pypdfium2 as pdfium

    from reason.readers.documents.pdf import drawings, order, tables, words

    drawn, rows, found, unread, hiding = [], [], list[RawTable](), [], []
    try:
        with closing(pdfium.PdfDocument(file.data)) as document:
            for number, page in enumerate(document, 1):
                with closing(page):
                    shapes = drawings.Drawings(page)
                    visible = (reader := words.Words(page, shapes)).visible()
                    drawn.append(order.as_drawn(visible))
                    unread += [number] if not visible and _has_graphics(page) else []
                    hiding += [number] if reader.has_hidden else []
                    if not text_only:
                        rows.append(order.as_rows(visible))
                        for table in tables.tables_of(shapes, visible):
                            found.append(RawTable(table, [*range(1, len(table) + 1)], "", number))
    except pdfium.PdfiumError as error:
        if re.search("(?i)password|security", str(error)):
            raise file.refusal("this PDF is encrypted; save it without a password", code="encrypted") from None
        raise file.refusal("this PDF is damaged") from None
    if not any(page.text for page in drawn):
        raise file.refusal("this PDF has no text; if it is a scan, run OCR on it first", code="no_text")
    notes = [
        *_note("pages that show something but have no text", unread),
        *_note("pages with hidden text, which is left out", hiding),
    ]
    text, starts, seams = _joined(drawn)
    return Extract(text, None, found, starts, unread, notes, seams, None if text_only else _joined(rows))


def _joined(pages: "Sequence[Text]") -> tuple[str, list[int], list[int]]:
    """The text of all the pages, the offset at which each starts, and their seams."""
    starts = [0, *accumulate(len(page.text) + 1 for page in pages[:-1])]
    seams = [start + seam for start, page in zip(starts, pages, strict=True) for seam in page.seams]
    return "\n".join(page.text for page in pages), starts, seams


def _note(what: str, pages: Sequence[int]) -> list[str]:
    listed = ", ".join(map(str, pages[:_PAGES_NAMED])) + (", ..." if len(pages) > _PAGES_NAMED else "")
    return [f"{what}: {listed}"] if pages else []


def _has_graphics(page: Any) -> bool:
    from pypdfium2 import raw

    drawn = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_SHADING)
    return any(True for _ in page.get_objects(drawn, max_depth=32))
