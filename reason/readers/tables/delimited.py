"""Read CSV and TSV, and detect the separator."""

import codecs
import csv
import io
import re
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice

from reason.kernel.language.values import Value
from reason.readers.file import MAX_FILE_BYTES, File, Reading, has_engine
from reason.readers.tables.grid import Grid
from reason.readers.tables.layout import to_table

# Where two fit equally well, the rarer character is the likelier separator.
_SEPARATORS = "\t;|,"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 200
# Below this size, the file is read before Arrow is imported.
LEAST_BYTES_FOR_ENGINE = 2 * 2**20
BLOCK_BYTES, _BLOCKS_READ_AHEAD = 2 * 2**20, 12

csv.field_size_limit(2**31 - 1)


def read(file: File) -> Reading:
    if file.size >= LEAST_BYTES_FOR_ENGINE and has_engine() and (reading := _read_by_blocks(file)):
        return reading
    whole = file.whole()
    text, separator, skipped = _opening(whole, whole.text())
    if '\\"' in text and _escapes_with_backslash(file, text, separator):
        text = _with_doubled_quotes(text)
    return _as_table(file, separator, *_split(file, text, separator, skipped))


def _as_table(file: File, separator: str, rows: Grid, lines: Sequence[int]) -> Reading:
    return to_table(file, rows, lines, default_mark=None if separator == ";" else ".")


def _read_by_blocks(file: File) -> Reading | None:
    from concurrent.futures import ThreadPoolExecutor

    blocks = file.blocks(BLOCK_BYTES)
    # The first blocks are read and hashed while Arrow is being imported.
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(lambda: deque(islice(blocks, _BLOCKS_READ_AHEAD)))
        from reason.readers.tables import large_delimited
    ahead = first.result()
    blocks = chain((ahead.popleft() for _ in range(len(ahead))), blocks)
    try:
        opening = codecs.getincrementaldecoder("utf-8-sig")().decode(file.data[: 4 * _SAMPLE_CHARACTERS + 64])
        if file.options.encoding or "\0" in opening:
            raise large_delimited.NotPlainError("it is not read as UTF-8")
        text, separator, skipped = _opening(file, opening)
        if not separator.isascii() or separator == " ":
            raise large_delimited.NotPlainError("its separator is an unusual one")
        start = len(opening[: len(opening) - len(text)].encode()) + 3 * file.data.startswith(codecs.BOM_UTF8)
        rows_of = partial(_reader, separator=separator, strict=True)
        splitter = large_delimited.Splitter(separator, rows_of, text[:_SAMPLE_CHARACTERS], file.size)
        rows, lines = large_delimited.split(blocks, splitter, start, 1 + skipped)
    except (large_delimited.NotPlainError, UnicodeDecodeError) as error:
        if file.size > MAX_FILE_BYTES:
            cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else error
            advice = "save it again as plain CSV or as Parquet, or split it"
            raise file.refusal(f"a file of this size must be plain, and {cause}; {advice}", code="too_large") from None
        return None
    return _as_table(file, separator, rows, lines)


def _opening(file: File, text: str) -> tuple[str, str, int]:
    """The text below any line that declares the separator, the separator, and how many lines were skipped."""
    skipped = 0
    if re.match(r'\s*(<\?xml|<!doctype html|<html|\[\s*\{\s*"|\{\s*"[^"\n]*"\s*:)', text[:200], re.IGNORECASE):
        raise file.refusal("this holds JSON, XML or HTML, not a table; rename it, or set the reader option reader")
    separator = file.options.separator
    if declared := re.match(r'"?sep=(.)"?(?:\r\n|\r|\n)', text):
        text, skipped, separator = text[declared.end() :], 1, separator or declared[1]
    separator = {"tab": "\t", "\\t": "\t"}.get(separator or "", separator or "")
    if not separator and _could_be_one_column(text, separator := _likeliest_separator(text)):
        cause = (
            f'this is one column, or a title above a table; set the reader option separator to tab, or to "{separator}"'
        )
        raise file.refusal(cause, 2)
    if len(separator) != 1 or separator in '"\r\n':
        raise file.refusal('the reader option separator takes one character, or "tab"')
    return text, separator, skipped


def _reader(text: str, separator: str, *, strict: bool) -> Value:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _with_doubled_quotes(text: str) -> str:
    return re.sub(r'\\([\\"])', lambda escaped: '""' if escaped[1] == '"' else "\\", text)


def _escapes_with_backslash(file: File, text: str, separator: str) -> bool:
    r"""Whether \" is a quote within a cell, as database exports write it, or a backslash at the end of one."""
    if file.options.escape:
        return file.options.escape == "backslash"

    def widths(text: str) -> Counter[int] | None:
        try:
            return Counter(map(len, filter(None, _reader(text, separator, strict=True))))
        except csv.Error:
            return None

    doubled, backslash = widths(text), widths(_with_doubled_quotes(text))
    if doubled is None or backslash is None or doubled == backslash:
        return doubled is None and backslash is not None
    if len(doubled) == len(backslash):
        cause = 'a backslash may or may not escape a quote; set the reader option escape to "backslash" or "doubled"'
        raise file.refusal(cause, text.count("\n", 0, text.index('\\"')) + 1)
    return len(backslash) < len(doubled)


def _likeliest_separator(text: str) -> str:
    """Return the separator that splits all rows, or else the most rows, into the same number of cells."""

    def score(separator: str) -> tuple[bool, int, int]:
        rows = islice(_reader(text[:_SAMPLE_CHARACTERS], separator, strict=False), _SAMPLE_ROWS)
        widths = [len(row) for row in rows if row]
        counts = Counter(width for width in widths if width > 1)
        usual = max(counts.values(), default=0)
        if counts.total() == 1 and widths[0] == 1:
            return False, 0, 0
        # A wrong separator can find more rows than there are, in the lines of a quoted cell.
        return usual == len(widths) > 1, usual, counts.total()

    best = max(_SEPARATORS, key=score)
    return best if any(score(best)) else ","


def _could_be_one_column(text: str, separator: str) -> bool:
    """Detect a single word above lines such as "Smith; John". It could be a header, or the title of a wider table."""
    first, *others = text[:_SAMPLE_CHARACTERS].strip().splitlines()[:_SAMPLE_ROWS] or [""]
    # A lone word could as well head a list of tags, such as "red;green".
    mark = separator if separator in ";|" and len(first.split()) == 1 else f"{separator} "
    is_prose = [mark in line and not re.search(r'[\d"]', line) for line in others]
    return separator not in first and bool(is_prose) and all(is_prose)


def _split(file: File, text: str, separator: str, skipped: int) -> tuple[Grid, Sequence[int]]:
    """Return the rows, and the line that each starts on."""
    reader = _reader(text, separator, strict=True)
    try:
        rows = Grid(reader, pack=True)
    except csv.Error as error:
        if separator == "\t":
            # Plain TSV has no quoting, so a quote that CSV's rules cannot explain is just a character.
            rows = Grid(csv.reader(io.StringIO(text, newline=""), delimiter="\t", quoting=csv.QUOTE_NONE), pack=True)
            return rows, range(1 + skipped, len(rows) + 1 + skipped)
        cause = "a quote is never closed; the file may be cut short" if "end of data" in str(error) else None
        cause = cause or 'text follows a closing quote; write a quote inside a cell as ""'
        raise file.refusal(cause, reader.line_num + skipped) from None
    if reader.line_num == len(rows):
        return rows, range(1 + skipped, len(rows) + 1 + skipped)
    reader, ends = _reader(text, separator, strict=True), [0]
    for row in reader:
        if separator == "\t" and reader.line_num > ends[-1] + 1 and any("\t" in cell for cell in row):
            cause = "a quote here may open one long cell, or be plain text in several rows; save the table as CSV"
            raise file.refusal(cause, ends[-1] + 1 + skipped)
        ends.append(reader.line_num)
    return rows, [end + 1 + skipped for end in ends[:-1]]
