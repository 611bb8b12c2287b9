"""Read the text of a PDF, page by page."""

import re
from contextlib import closing
from ctypes import c_double
from itertools import accumulate
from typing import Any

from reason.readers.documents.extracts import SUBSCRIPTS, SUPERSCRIPTS, Extract, to_reading
from reason.readers.documents.isolation import extract_in_child
from reason.readers.file import File, Reading

_DIGITS = re.compile(r"[0-9][0-9.,+−-]*[0-9]")


def read(file: File) -> Reading:
    if b"%PDF-" not in file.data[:1024]:
        raise file.refusal("this is no PDF; convert or rename it", code="wrong_format")
    # The parser would recover part of a truncated file, and silently drop the rest.
    if b"%%EOF" not in file.data.rstrip(b"\0 \r\n")[-1024:]:
        raise file.refusal("this PDF is cut short")
    return to_reading(file, extract_in_child(__name__, file))


def extract(file: File) -> Extract:
    import pypdfium2 as pdfium

    texts, unread = [], []
    try:
        for number, page in enumerate(pdfium.PdfDocument(file.data), 1):
            with closing(page):
                texts.append(_text_of(page.get_textpage()))
                if not texts[-1].strip() and _has_graphics(page):
                    unread.append(number)
    except pdfium.PdfiumError as error:
        if re.search("(?i)password|security", str(error)):
            raise file.refusal("this PDF is encrypted; save it without a password", code="encrypted") from None
        raise file.refusal("this PDF is damaged") from None
    if not any(map(str.strip, texts)):
        raise file.refusal("this PDF has no text; if it is a scan, run OCR on it first", code="no_text")
    starts = [0, *accumulate(len(text) + 1 for text in texts[:-1])]
    listed = ", ".join(map(str, unread[:20])) + (", ..." if len(unread) > 20 else "")
    notes = [f"pages that show something but have no text: {listed}"] if unread else []
    return Extract("\n".join(texts), page_starts=starts, unread_pages=unread, notes=notes)


def _has_graphics(page: Any) -> bool:
    from pypdfium2 import raw

    drawn = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_SHADING)
    return any(True for _ in page.get_objects(drawn, max_depth=32))


def _text_of(page: Any) -> str:
    text = _DIGITS.sub(lambda digits: _mark_raised_digits(page, digits), page.get_text_range(errors="replace"))
    return re.sub(r"\r\n?", "\n", text)


def _mark_raised_digits(page: Any, digits: re.Match[str]) -> str:
    """Write raised and lowered digits as super- and subscripts. Otherwise 10² would read as 102."""
    from pypdfium2 import raw

    start = len(digits.string[: digits.start()].encode("utf-16-le")) // 2
    indexes = [raw.FPDFText_GetCharIndexFromTextIndex(page, start + n) for n in range(len(digits[0]))]
    baselines, x, y = [], c_double(), c_double()
    for index in indexes:
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        baselines.append(y.value)
    if min(indexes) < 0 or len(set(baselines)) == 1 or raw.FPDFText_GetCharAngle(page, indexes[0]) > 0.5:
        return digits[0]
    heights = [top - bottom for _, bottom, _, top in (page.get_charbox(index, loose=True) for index in indexes)]
    tallest = max(heights)
    base = baselines[next(n for n, height in enumerate(heights) if height > 0.95 * tallest)]
    return "".join(
        char.translate(SUPERSCRIPTS if line > base else SUBSCRIPTS) if abs(line - base) > 0.1 * tallest else char
        for char, line in zip(digits[0], baselines, strict=True)
    )
