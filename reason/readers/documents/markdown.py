"""Read Markdown as it is rendered: CommonMark, with tables and strikethrough."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reason.readers.documents.extracts import Extract, to_reading
from reason.readers.documents.html import is_small
from reason.readers.documents.isolation import extract_in_child
from reason.readers.documents.line_marks import add_line_marks, mark
from reason.readers.documents.page import Page
from reason.readers.file import File, Reading

MAX_NESTING = 100


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])


def read(file: File) -> Reading:
    return to_reading(file, extract(file) if is_small(file) else extract_in_child(__name__, file))


def extract(file: File) -> Extract:
    source = re.sub(r"\r\n?", "\n", file.text() if file.data else "").removeprefix("\ufeff").replace("\f", " ")
    tokens: list[Token] = []
    for token in _parser().parse(source):
        line = token.map[0] + 1 if token.map else 0
        # The parser would silently drop anything deeper.
        if token.level >= MAX_NESTING - 1:
            raise file.refusal(f"its lists or quotes nest over {MAX_NESTING} deep", line, code="too_large")
        if line:
            tokens.append(_raw(mark(line)))
        if token.type in ("fence", "code_block"):
            first = line + (token.type == "fence")
            token = _raw(f"<pre>{mark(first)}{add_line_marks(escape(token.content), first)}</pre>")
        elif token.type == "html_block":
            token.content = add_line_marks(token.content, line)
        elif token.children:
            _mark_breaks(token.children, line)
        tokens.append(token)
    page = Page(file)
    page.add("<body>" + _parser().renderer.render(tokens, _parser().options, {}))
    return page.extract()


def _raw(markup: str) -> Token:
    return Token("html_inline", "", 0, content=markup)


def _mark_breaks(inline: list[Token], line: int) -> None:
    for position, token in enumerate(inline):
        if token.type in ("softbreak", "hardbreak"):
            line += 1
            inline[position] = _raw(f"<br>{mark(line)}")
        elif token.type == "html_inline":
            line += token.content.count("\n")
