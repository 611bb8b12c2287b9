"""A Markdown report as a candidate: each sentence with a figure or a `<!-- check: ... -->` is a claim.

Comments are swapped for marks before parsing, so that Markdown cannot split one at a `|` or drop one unseen.
"""

import html
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reason.kernel.language.parser import parse_check
from reason.kernel.language.splitting import sentence_spans
from reason.kernel.language.undecided import Refused
from reason.kernel.sentences.figures import figures_in
from reason.readers.file import File
from reason_contracts.candidate import MAX_CLAIMS, Candidate, CandidateClaim

_MAX_NESTING = 40
_MARK = re.compile(r"⸢(\d{1,9})⸣")
_COMMENT = re.compile(
    r"\\`|(?<!`)(`++)[^\n]*?(?<!`)\1(?!`)"  # inline code, in which a comment is only shown
    r"|(?P<opening><!--)(?:(?P<body>(?:(?!<!--|-->).)*+)-->)?"
    r"|(?P<broken><(?:!|[ !]*[-\u2013\u2014])[-\u2013\u2014 !]*(?i:check)\b)",
    re.DOTALL,
)
_TAG = re.compile(r"(?is)<(pre|script|style)\b.*?</\1>|</?[a-z][^<>]*>")
_TARGET = re.compile(r"https?://[!-~]*[\w/]|\[\^\w+\]:?", re.ASCII)
_NUMBERING = re.compile(r"^\d{1,2}(?:\.\d{1,2})*[.)]\s")
_YEAR = r"(?:19|20)\d\d(?![\w%]|[.,]\d)"
# In a heading or a header, a year in one of these places names a period, and claims nothing.
_PERIOD = re.compile(
    rf"(?:(?<=\b[QH][1-4] )|(?<=\bFY )|(?<=\bin )|(?<=\bvs )|(?<=\bvs\. ))(?:{_YEAR})"
    rf"|(?<=\bfor ){_YEAR}$|^{_YEAR}(?=$|:| [QH][1-4]\b)"
)


class _Comment(NamedTuple):
    line: int
    check: str | None = None
    fault: str | None = None


class _Sentence(NamedTuple):
    line: int
    words: str
    comments: list[_Comment]


def read(file: File, *, every_sentence: bool = False) -> Candidate:
    """With `every_sentence`, one without a figure is a claim too."""
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("table")
    source = re.sub(r"\r\n?", "\n", file.text()).replace("⸢", "[")
    blocks = [token.map for token in parser.parse(source) if token.type in ("fence", "code_block") and token.map]
    text, comments, lines = _marked(source, {line + 1 for block in blocks for line in range(*block)})
    tokens = parser.parse(text)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise file.refusal("its lists or quotations nest too deeply to be read; flatten them")

    sentences: list[_Sentence] = []
    for line, piece in _pieces(tokens):
        own = [comments.pop(mark) for mark in _MARK.findall(piece) if mark in comments]
        words = " ".join(_TARGET.sub("", _MARK.sub("", piece)).split())
        words = re.sub(r" (?=[.,;:!?](?: |$))", "", words)
        if _MARK.search(piece) and not words and sentences and sentences[-1].words:
            sentences[-1].comments.extend(own)
        else:
            sentences.append(_Sentence(lines[min(line, len(lines) - 1)], words, own))
    for lost in comments.values():
        fault = lost.fault or "this check stands where no sentence is, such as in a link or a spare table cell"
        sentences.append(_Sentence(lost.line, "", [lost._replace(fault=fault)]))

    claims = tuple(claim for sentence in sentences for claim in _claims(sentence, file.path, every_sentence))
    if len(claims) > MAX_CLAIMS:
        raise file.refusal(f"it has more than {MAX_CLAIMS:,} claims; split it", code="too_large")
    return Candidate(claims)


def _marked(source: str, code: set[int]) -> tuple[str, dict[str, _Comment], list[int]]:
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
        if comment := _comment(match["body"], line):
            comments[mark] = comment
        parts.append(f"{source[copied : match.start()]}⸢{mark}⸣")
        swallowed.update(range(line + 1, line + 1 + match[0].count("\n")))
        copied = position
    # A table drops what follows the last bar of a row.
    text = re.sub(r"(?m)\|((?:[ \t]*⸢\d+⸣)+)[ \t]*$", r"\1|", "".join(parts) + source[copied:])
    return text, comments, [line for line in range(1, source.count("\n") + 2) if line not in swallowed]


def _comment(body: str | None, line: int) -> _Comment | None:
    if body is None:
        return _Comment(line, fault="a comment is not opened with <!-- and closed with -->")
    if found := re.fullmatch(r"(?is)\s*check\s*:\s*(\S.*)", body):
        return _Comment(line, " ".join(part.strip() for part in found[1].strip().split("\n")))
    word = "".join(re.findall(r"[^\W\d_]+", body.lower())[:1])
    if get_close_matches(word, ["check"], cutoff=0.7) or re.search(
        r"(?i)\bcheck\s*:|[\w)\]] *(?:[=!<>]=| [<>] )", body
    ):
        return _Comment(line, fault="a comment looks like a check, but does not read check: EXPRESSION")
    return None


def _pieces(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Each sentence or table row, with its line from 0. A blank one keeps a check from reaching back over code."""
    cells: list[str] = []
    row = 0
    for position, token in enumerate(tokens):
        line, opener = token.map[0] if token.map else 0, tokens[position - 1].type
        if token.type == "tr_open":
            row, cells = line, []
        elif token.type == "tr_close":
            yield row, "".join(cell if _MARK.fullmatch(cell) else f" | {cell}" for cell in cells).replace(" | ", "", 1)
        elif token.type == "inline" and opener in ("th_open", "td_open"):
            cell = _plain(token).strip()
            cell = _PERIOD.sub("", cell).strip() if opener == "th_open" else cell
            cells += [cell] if cell else []
        elif token.type == "inline":
            text = _plain(token)
            if opener == "heading_open":
                text = _NUMBERING.sub("", text)
                text = text if _MARK.search(text) or _has_digits(_PERIOD.sub("", text)) else _PERIOD.sub("", text)
            yield from _sentences(text, line)
        elif token.type == "html_block":
            text = _TAG.sub(lambda tag: " " + "\n" * tag[0].count("\n"), token.content)
            yield from _sentences(html.unescape(text), line)
        elif token.type in ("fence", "code_block", "hr"):
            yield line, ""


def _plain(token: Token) -> str:
    parts, in_address = [], False
    for child in token.children or ():
        if child.markup == "autolink":
            in_address = child.type == "link_open"
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type == "html_inline":
            parts.append(" " if re.match(r"(?i)<(br|sup|sub)\b", child.content) else "")
        elif not in_address:
            parts.append(_plain(child) if child.type == "image" else child.content)
    return "".join(parts)


def _sentences(text: str, line: int) -> Iterator[tuple[int, str]]:
    for start, end in sentence_spans(text, attached=r"⸢\d+⸣"):
        piece = text[start:end]
        if words := piece.lstrip():
            yield line + piece.count("\n") - words.count("\n"), words
        line += piece.count("\n")


def _claims(sentence: _Sentence, path: str, every_sentence: bool) -> Iterator[CandidateClaim]:
    words, location = sentence.words or None, f"{path}:{sentence.line}"
    checks = [comment.check for comment in sentence.comments if comment.check and not comment.fault]
    for comment in sentence.comments:
        if comment.fault:
            yield CandidateClaim(
                statement=words or comment.check, fault=comment.fault, location=f"{path}:{comment.line}"
            )
    for check in _together(checks):
        yield CandidateClaim(statement=words, check=check, location=location)
    if not sentence.comments and (words if every_sentence else _has_digits(sentence.words)):
        yield CandidateClaim(statement=words, location=location)


def _together(checks: list[str]) -> list[str]:
    """One check for them all. If any cannot be parsed they stay apart, so that it hides no false one."""
    joined = " and ".join(f"({check})" for check in checks)
    if len(checks) < 2:
        return checks
    try:
        for check in (*checks, joined):
            parse_check(check)
    except Refused:
        return checks
    return [joined]


def _has_digits(words: str) -> bool:
    return any(figure.text[0].isdigit() for figure in figures_in(words))
