"""`quote`: whether a document holds some words, in that order, splitting no word and no number."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

from reason.kernel.language.documents import Document, Excerpts, Folder, Readout
from reason.kernel.language.numbers import CURRENCY, SCALES
from reason.kernel.language.prose import Prose
from reason.kernel.language.splitting import sentence_spans
from reason.kernel.language.texts import as_text
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show, unfit
from reason.kernel.language.work import Budget, Work
from reason_contracts.claims import Witness

_DIGITS = r"(?:\d|(?<![\w.])\.\d)(?:[.,:/'-]?\d)*"
_SCALE = rf"(?: ?(?i:{'|'.join(SCALES)}|bn|mn)s?\b)?"
_NUMBER = (
    rf"(?:[-+±](?:(?:{CURRENCY}) ?)?)?{_DIGITS}{_SCALE}"
    rf"|\((?:(?:{CURRENCY}) ?)?{_DIGITS}(?: ?%)?{_SCALE}\){_SCALE}"
)
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces.
_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_WINDOW = 60
_CONTEXT = 160
_PAGE_MARGIN = 400
_STEPS_PER_HIT = 20
_LEAST_WORDS = 2


@lru_cache(maxsize=8)
def _loose_document(text: str) -> Document:
    return Document("", text)


def _documents(source: Value) -> Sequence[Document]:
    if isinstance(source, Folder):
        return source.documents
    if isinstance(source, Readout):
        return [source.document]
    return [source if isinstance(source, Document) else _loose_document(str(as_text(source)))]


def _is_word(character: str) -> bool:
    return bool(character) and (character == "_" or unicodedata.category(character)[0] in "LNM")


def _is_boundary(prose: Prose, offset: int) -> bool | None:
    """Whether a match may begin or end here. None: it depends on what a space or a raised digit means."""
    bare = prose.bare
    before, after = bare[offset - 1 : offset], bare[offset : offset + 1]
    if prose.joins.get(offset) == "dash" or prose.original[prose.source(offset) - 1 : prose.source(offset)] == "—":
        return True
    if _is_word(before) and _is_word(after):
        # A raised digit is a power after 2 or 10, and could as well be a footnote's mark after 450.
        if unicodedata.category(after) == "No" and not re.search(r"(?<!\d)(\d|10)$", bare[max(offset - 3, 0) : offset]):
            return None
        return bool(re.search(_UNSPACED, before + after)) and unicodedata.category(after)[0] != "M"
    start = max(offset - _WINDOW, 0)
    left, right = bare[start:offset], bare[offset : offset + _WINDOW]
    if (before.isalpha() and re.match(r"'(?!s\b)[^\W\d]", right)) or (after.isalpha() and re.search(r"\w'$", left)):
        return False
    if after and after in "⁺⁻":
        return False
    if any(number.start() < len(left) < number.end() for number in re.finditer(_NUMBER, left + right)):
        return False
    for grouped in re.finditer(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?!\d)", left + right):
        if grouped.start() < len(left) < grouped.end():
            return None
    return True


def _hits(prose: Prose, words: Prose, work: Work, *, any_case: bool = False) -> Iterator[tuple[int, bool | None]]:
    """Each place that holds the words, and whether that is sure."""
    text, wanted = (prose.lowered, words.lowered) if any_case else (prose.bare, words.bare)
    work.spend(len(text) // 256)
    start = text.find(wanted)
    while start >= 0:
        work.spend(_STEPS_PER_HIT + len(wanted) // 64)
        end = start + len(wanted)
        joins = prose.joins_within(start, end)
        hyphens_agree = all((joins | words.joins)[o] == "soft" for o in joins.keys() ^ words.joins.keys())
        borrows_sign = re.match(r"[-+.]\d", wanted) and _is_word(text[start - 1 : start])
        cuts = (
            (_is_boundary(prose, start), _is_boundary(prose, end)) if hyphens_agree and not borrows_sign else (False,)
        )
        if False not in cuts:
            yield start, (None if None in cuts else True)
        start = text.find(wanted, start + 1)


def _words(words: Value) -> Prose:
    prose = Prose(as_text(words).strip())
    if not prose.bare.strip():
        raise unfit(None, "words")
    return prose


def _find(work: Work, documents: Sequence[Document], words: Prose) -> tuple[Document, int] | None:
    for document in _in_each_order(documents):
        for start, is_sure in _hits(document.prose, words, work):
            if is_sure and not document.has_seam(start, start + len(words.bare)):
                return document, start
    return None


def _in_each_order(documents: Sequence[Document]) -> list[Document]:
    return [*documents, *(document.across for document in documents if document.across)]


def quote(work: Work, source: Value, words: Value) -> bool:
    if isinstance(source, str):
        work.handle(source, 8)
    documents, wanted = _documents(source), _words(words)
    if _find(work, documents, wanted):
        return True
    raised = Prose(
        re.sub(r"(?<=[^\W\d_])[-.,;:)]?\d{1,3}(?!\d)", lambda end: end[0].translate(_RAISED), wanted.original)
    )
    for document in _in_each_order(documents):
        if hit := next(_hits(document.prose, wanted, work), None):
            if hit[1]:
                raise _doubt(
                    words, "may run across a column's edge or a break in the layout", "quote each part by itself"
                )
            raise _doubt(words, "may be part of a longer number or word there", "quote more of the sentence")
        if raised.bare != wanted.bare and any(_hits(document.prose, raised, work)):
            raise _doubt(words, "is there with a raised digit", "write a power as ², and leave a footnote's mark out")
        if any(_hits(document.prose, wanted, work, any_case=True)):
            raise _doubt(words, "is there only in another letter case", "copy it letter for letter")
        if document.page_starts and _is_interrupted(document.prose, wanted, work):
            raise _doubt(words, "may run on past other lines, such as a footnote", "quote each part by itself")
        if page := _broken_at(document, wanted, work):
            raise _doubt(words, f"may run on from page {page}", "quote the part on each page by itself")
        if document.unread_pages:
            message = f"{show(words)} was not found, but page {document.unread_pages[0]} of {document.file} has no text"
            raise Undecided("missing_evidence", message, "run the document through OCR")
    if isinstance(source, Excerpts):
        raise Undecided("missing_evidence", "no retrieved passage has these words", "copy them from one", "check")
    return False


def _doubt(words: str, what: str, hint: str) -> Undecided:
    return Undecided("ambiguous_value", f"{show(words)} {what}", hint)


def _is_interrupted(prose: Prose, words: Prose, work: Work) -> bool:
    """Whether the first words end a line, and the rest begin another a little further on."""
    parts = words.bare.split(" ")
    for count in range(_LEAST_WORDS, len(parts) - _LEAST_WORDS + 1):
        head, tail = " ".join(parts[:count]) + " ", " " + " ".join(parts[count:])
        work.spend(_STEPS_PER_HIT)
        if (start := prose.bare.find(head)) < 0:
            break
        end = start + len(head) - 1
        resumed = prose.bare.find(tail, end + 1, end + _PAGE_MARGIN + len(tail))
        if resumed > 0 and all(prose.original[prose.source(gap)] == "\n" for gap in (end, resumed)):
            return True
    return False


def _broken_at(document: Document, words: Prose, work: Work) -> int | None:
    """The page that ends with the first of the words, if the next begins with the rest."""
    prose, parts = document.prose, words.bare.split(" ")
    work.spend(len(document.page_starts))
    for page, turn in enumerate(document.page_turns if len(parts) > 1 else (), 1):
        reach = _PAGE_MARGIN + len(words.bare)
        if (
            prose.bare.find(parts[0], max(turn - reach, 0), turn) < 0
            or prose.bare.find(parts[-1], turn, turn + reach) < 0
        ):
            continue
        tail, head = f" {prose.bare[max(turn - reach, 0) : turn]} ", f" {prose.bare[turn : turn + reach]}"
        work.spend(len(parts))
        for count in range(1, len(parts)):
            if f" {' '.join(parts[:count])} " not in tail:
                break
            if f" {' '.join(parts[count:])}" in head:
                return page
    return None


def quoted(work: Work, source: Value, words: Value) -> str:
    """The words of a true quote, for `number` and `date` to read."""
    if not quote(work, source, words):
        raise Undecided("missing_evidence", f"{show(words)} is not there", lambda: advice(source, words), "check")
    return _words(words).bare


def witness(label: str, source: Value, words: Value) -> Witness | None:
    """Where the words stand; or, if nowhere, the passage that shares the longest opening or ending with them."""
    documents, wanted = _documents(source), _words(words)
    if found := _find(Work(Budget(lambda: 2**60)), documents, wanted):
        return _passage(*found, len(wanted.bare), label)
    nearest = [(*_longest_end(doc.prose, wanted), position) for position, doc in enumerate(documents[:200])]
    length, start, position = max(nearest, key=lambda near: near[0], default=(0, 0, 0))
    if length < min(len(wanted.bare) / 2, 12):
        return None
    near = _passage(documents[position], start, len(wanted.bare), label)
    return Witness(near.file, f"nearest: {near.sentence}", near.line, near.page)


def advice(source: Value, words: Value) -> str:
    near = witness("", source, words)
    return near.value if near else "copy the words from the document"


def _longest_end(prose: Prose, words: Prose) -> tuple[int, int]:
    """How much of the words' opening or ending is there, and where the whole would then start."""
    text, wanted = prose.lowered, words.lowered
    sizes = range(1, min(len(wanted), 64) + 1)
    opening = bisect_left(sizes, True, key=lambda size: wanted[:size] not in text)
    ending = bisect_left(sizes, True, key=lambda size: wanted[-size:] not in text) if opening < 32 else 0
    if opening >= ending:
        return opening, text.find(wanted[:opening])
    return ending, max(text.find(wanted[-ending:]) + ending - len(wanted), 0)


def _passage(document: Document, offset: int, length: int, label: str) -> Witness:
    prose = document.prose
    text, start, end = prose.original, prose.source(offset), prose.source(offset + length - 1) + 1
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    spans = list(sentence_spans(before + text[start:end] + after))
    before = before[max(first for first, _ in spans if first <= len(before)) :]
    after = after[: min(last for _, last in spans if last >= spans[-1][1] - len(after)) - spans[-1][1] + len(after)]
    # A short line with no stop, above a capital, is a heading.
    before = re.sub(r"\A\s*[^\n.,]{1,40}\n(?=[A-Z\d])", "", before + text[start])[:-1]
    if "entries" in document:
        before, after = (
            text[text.rfind("\n", 0, start) + 1 : start][-_CONTEXT:],
            text[end : end + _CONTEXT].partition("\n")[0],
        )
    page = document.page_at(start)
    line = None if page or not document.file else document.line_at(start)
    passage = _tidy(text[start:end][:400])
    return Witness(
        document.file or label, passage, line, page, start, end, _tidy(before + text[start:end][:400] + after)
    )


def _tidy(text: str) -> str:
    return " ".join(re.sub("[\ufffe\xad]\\s*", "", text).split())
