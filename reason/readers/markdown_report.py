"""A Markdown report as sentences, each with its `<!-- check: ... -->` comments and the text that it stands under.

Comments are swapped for marks before parsing, so that Markdown cannot split one at a `|` or drop one unseen.
"""

import html
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reason.kernel.language.splitting import sentence_spans
from reason.readers.file import File

MAX_SENTENCE = 20_000
_MAX_NESTING = 40
_MOST_CONTEXT = 10
# The level that a table's header row has among headings.
_HEADER_ROW = 7
_MARK = re.compile(r"⸢(\d{1,9})⸣")
_COMMENT = re.compile(
    r"\\`|(?<!`)(`++)[^\n]*?(?<!`)\1(?!`)"  # inline code, in which a comment is only shown
    r"|(?P<opening><!--)(?:(?P<body>(?:(?!<!--|-->).)*+)-->)?"
    r"|(?P<broken><(?:!|[ !]*[-\u2013\u2014])[-\u2013\u2014 !]*(?i:check)\b)",
    re.DOTALL,
)
# A no-break space, unless it is in a quoted text.
_PASTED_SPACE = re.compile(r"""("(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?)|\xa0""")
_TAG = re.compile(r"(?is)<(pre|script|style)\b.*?</\1>|</?[a-z][^<>]*>")
_TARGET = re.compile(r"https?://[!-~]*[\w/]|\[\^\w+\]:?", re.ASCII)
_NUMBERING = re.compile(r"^\d{1,2}(?:\.\d{1,2})*[.)]\s")
_YEAR = r"(?:19|20)\d\d(?![\w%]|[.,]\d)"
# In a heading or a header, a year in one of these places names a period, and claims nothing.
_PERIOD = re.compile(
    rf"(?:(?<=\b[QH][1-4] )|(?<=\bFY )|(?<=\bin )|(?<=\bvs )|(?<=\bvs\. ))(?:{_YEAR})"
    rf"|\b{_YEAR} ?(?:to|[-–]) ?{_YEAR}$|(?<=\bsince ){_YEAR}$"
    rf"|(?<=\bfor ){_YEAR}$|^{_YEAR}(?=$|:| [QH][1-4]\b)"
)


_PRONOUN = re.compile(
    r"(?i)(?:\w+ )?(?:it|its|they|their|this|that|these|those|there(?! (?:is|are|was|were|ha))|he|his|she|her)\b"
)
# A superlative with no noun, as in "Chad had the lowest, at 50", takes its measure from the sentence before.
_BARE_SUPERLATIVE = re.compile(
    r"(?i)\bha[sd] the (?:\w+est|most|least)(?:[,.:;]| at\b| with\b| \()|^the (?:\w+est|most|least) (?:was|is)\b"
)


class Comment(NamedTuple):
    """`offset` is where it stands in the text, and `words_before` what its sentence says up to there."""

    line: int
    offset: int
    check: str | None = None
    fault: str | None = None
    words_before: str = ""


class Place(NamedTuple):
    """Which of the parsed tokens a sentence is in, and where it starts in that token's plain text."""

    token: int = -1
    start: int = 0


class Sentence(NamedTuple):
    """In the `words` of a table's row, each cell follows its header. `claimed` has no headers, and no heading's year.

    `context` is any sentence that a pronoun points back to, then the headings above, from the nearest.
    """

    line: int
    words: str
    claimed: str
    comments: list[Comment]
    context: tuple[str, ...] = ()
    is_heading: bool = False
    place: Place = Place()


class _Piece(NamedTuple):
    """A sentence or a row, with marks for its comments. `line` counts from 0, and `level` is that of a heading."""

    line: int
    text: str
    claimed: str
    level: int = 0
    start: int = 0


class Parsed(NamedTuple):
    """`lines` has the line of the text that each line of the tokens came from."""

    tokens: list[Token]
    comments: dict[str, Comment]
    lines: list[int]


def parse(file: File, text: str) -> Parsed:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("table")
    source = text.replace("\r\n", " \n").replace("\r", "\n").replace("⸢", "[").replace("\ufeff", " ")
    blocks = [token.map for token in parser.parse(source) if token.type in ("fence", "code_block") and token.map]
    marked, comments, lines = _marked(source, {line + 1 for block in blocks for line in range(*block)})
    tokens = parser.parse(marked)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise file.refusal("its lists or quotations nest too deeply to be read; flatten them")
    return Parsed(tokens, comments, lines)


def read(file: File, text: str) -> list[Sentence]:
    """`text` is the file's, and is what offsets count in."""
    tokens, comments, lines = parse(file, text)
    sentences: list[Sentence] = []
    headings: dict[int, str] = {}
    for position, piece in _pieces(tokens):
        words, last = _words(piece.text), sentences[-1] if sentences else None
        is_trailing = bool(_MARK.search(piece.text) and not words and last and last.words)
        own = [
            comments.pop(mark[1])._replace(
                words_before=last.words if last and is_trailing else _words(piece.text[: mark.start()][-MAX_SENTENCE:])
            )
            for mark in _MARK.finditer(piece.text)
            if mark[1] in comments
        ]
        if last and is_trailing:
            last.comments.extend(own)
            continue
        headings = {level: text for level, text in headings.items() if level < piece.level} if piece.level else headings
        context = tuple(reversed(headings.values()))
        if last and piece.start and (_PRONOUN.match(words) or _BARE_SUPERLATIVE.search(words)):
            context = (last.words, *last.context)[:_MOST_CONTEXT]
        line = lines[min(piece.line, len(lines) - 1)]
        place = Place(position, piece.start)
        sentences.append(Sentence(line, words, _words(piece.claimed), own, context, piece.level > 0, place))
        if 0 < piece.level < _HEADER_ROW:
            headings[piece.level] = words
    for lost in comments.values():
        fault = lost.fault or "this check stands where no sentence is, such as in a link or a spare table cell"
        sentences.append(Sentence(lost.line, "", "", [lost._replace(fault=fault)]))
    return sentences


def without_marks(text: str) -> str:
    return re.sub(rf" ?{_MARK.pattern}", "", text)


def _words(text: str) -> str:
    words = " ".join(_TARGET.sub("", _MARK.sub("", text)).split())
    return re.sub(r" (?=[.,;:!?](?: |$))", "", words)


def _marked(source: str, code: set[int]) -> tuple[str, dict[str, Comment], list[int]]:
    """The text with marks for comments, the comments that matter, and the line that each new line came from."""
    parts: list[str] = []
    comments, swallowed = {}, set[int]()
    copied = position = counted = 0
    line = 1
    while match := _COMMENT.search(source, position):
        line, counted = line + source.count("\n", counted, match.start()), match.start()
        position = match.start() + 1 if line in code else match.end()
        if line in code or not (match["opening"] or match["broken"]):
            continue
        mark = str(len(parts))
        if comment := _comment(match["body"], line, match.start()):
            comments[mark] = comment
        parts.append(f"{source[copied : match.start()]}⸢{mark}⸣")
        swallowed.update(range(line + 1, line + 1 + match[0].count("\n")))
        copied = position
    # A table drops what follows the last bar of a row.
    text = re.sub(r"(?m)\|((?:[ \t]*⸢\d+⸣)+)[ \t]*$", r"\1|", "".join(parts) + source[copied:])
    return text, comments, [line for line in range(1, source.count("\n") + 2) if line not in swallowed]


def _comment(body: str | None, line: int, offset: int) -> Comment | None:
    if body is None:
        return Comment(line, offset, fault="a comment is not opened with <!-- and closed with -->")
    if found := re.fullmatch(r"(?is)\s*check\s*:\s*(\S.*)", body):
        check = _PASTED_SPACE.sub(lambda space: space[1] or " ", found[1])
        return Comment(line, offset, " ".join(part.strip() for part in check.strip().split("\n")))
    word = "".join(re.findall(r"[^\W\d_]+", body.lower())[:1])
    if get_close_matches(word, ["check"], cutoff=0.7) or re.search(
        r"(?i)\bcheck\s*:|[\w)\]] *(?:[=!<>]=| [<>] )", body
    ):
        return Comment(line, offset, fault="a comment looks like a check, but does not read check: EXPRESSION")
    return None


def _pieces(tokens: Sequence[Token]) -> Iterator[tuple[int, _Piece]]:
    """Each with the position of its token. A blank one keeps a check from reaching back over code."""
    headers, cells, row = list[str](), list[str](), 0
    for position, token in enumerate(tokens):
        line, opener = token.map[0] if token.map else 0, tokens[position - 1]
        if token.type == "tr_open":
            row, cells = line, []
        elif token.type == "tr_close" and opener.type == "th_close":
            headers = [_words(cell) for cell in cells]
            claimed = _row([_PERIOD.sub("", cell).strip() for cell in cells])
            yield position, _Piece(row, _row(cells), claimed if re.search(r"(?<!\w)\d", claimed) else "", _HEADER_ROW)
        elif token.type == "tr_close":
            headed = [f"{h}: {cell}" if h and _words(cell) else cell for h, cell in zip(headers, cells, strict=False)]
            yield position, _Piece(row, _row(headed), _row(cells))
        elif token.type == "inline" and opener.type in ("th_open", "td_open"):
            cells.append(_plain(token).strip())
        elif token.type == "inline" and opener.type == "heading_open":
            text = _NUMBERING.sub("", _plain(token))
            yield position, _Piece(line, text, _PERIOD.sub("", text), int(opener.tag[1]))
        elif token.type == "inline":
            yield from ((position, piece) for piece in _sentences(_plain(token), line))
        elif token.type == "html_block":
            text = _TAG.sub(lambda tag: " " + "\n" * tag[0].count("\n"), token.content)
            yield from ((position, piece) for piece in _sentences(html.unescape(text), line))
        elif token.type in ("fence", "code_block", "hr"):
            yield position, _Piece(line, "", "")


def _row(cells: Sequence[str]) -> str:
    return "".join(cell if _MARK.fullmatch(cell) else f" | {cell}" for cell in cells if cell).replace(" | ", "", 1)


def plain_parts(token: Token) -> Iterator[tuple[Token, str]]:
    """Each child of an inline token, with what it adds to the plain text."""
    in_address = False
    for child in token.children or ():
        if child.markup == "autolink":
            in_address = child.type == "link_open"
        elif child.type in ("softbreak", "hardbreak"):
            yield child, "\n"
        elif child.type == "html_inline":
            yield child, " " if re.match(r"(?i)<(br|sup|sub)\b", child.content) else ""
        else:
            yield child, "" if in_address else _plain(child) if child.type == "image" else child.content


def _plain(token: Token) -> str:
    return "".join(text for _, text in plain_parts(token))


def _sentences(text: str, line: int) -> Iterator[_Piece]:
    for start, end in sentence_spans(text, attached=r"⸢\d+⸣"):
        piece = text[start:end]
        if words := piece.lstrip():
            yield _Piece(line + piece.count("\n") - words.count("\n"), words, words, start=start)
        line += piece.count("\n")
