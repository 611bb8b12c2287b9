"""A Markdown report as blocks of styled text, in which each piece knows its sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from reason.readers import markdown_report
from reason.readers.file import File
from reason.readers.markdown_report import Sentence, without_marks
from reason.reports.document import Block, Run

_NESTING = ("list_item", "blockquote")

Numbered = Sequence[tuple[int, Sentence]]


def blocks_of(file: File, text: str) -> Iterator[Block]:
    """Sentences are numbered from 1, in the order that `markdown_report.read` gives them."""
    tokens, by_token = markdown_report.parse(file, text).tokens, defaultdict(list)
    for number, sentence in enumerate(markdown_report.read(file, text), 1):
        if sentence.words:
            by_token[sentence.place.token].append((number, sentence))
    cells, depth, marker = list[list[Run]](), 0, ""
    for at, token in enumerate(tokens):
        opener, own = tokens[at - 1], by_token[at]
        depth += token.nesting * token.type.startswith(_NESTING)
        if token.type == "list_item_open":
            marker = f"{token.info}." if token.info else "•"
        elif token.type == "tr_close":
            row = [[run._replace(sentence=own[0][0] if own else None) for run in cell] for cell in cells]
            yield Block("header" if opener.type == "th_close" else "row", row)
            cells = []
        elif token.type == "inline" and opener.type in ("th_open", "td_open"):
            cells.append(list(_runs(token, ())))
        elif token.type == "inline" and opener.type == "heading_open":
            yield Block("heading", [list(_runs(token, own))], int(opener.tag[1]))
        elif token.type == "inline":
            yield Block("text", [list(_runs(token, own))], depth, marker)
            marker = ""
        elif token.type == "html_block" and own:
            yield Block("text", [[Run(f"{sentence.words} ", (), number) for number, sentence in own]], depth)
        elif token.type in ("fence", "code_block"):
            yield Block("code", [[Run(token.content)]])
        elif token.type == "hr":
            yield Block("rule")


def _runs(token: Token, sentences: Numbered) -> Iterator[Run]:
    styles, offset, waiting = list[str](), 0, list(reversed(sentences))
    for child, text in markdown_report.plain_parts(token):
        if child.tag in ("strong", "em"):
            styles = [*styles, child.tag] if child.nesting > 0 else styles[:-1]
        style = (*styles, "code") if child.type == "code_inline" else tuple(styles)
        if child.type == "text" and not text:
            # An address, which is no part of what a sentence claims.
            yield Run(child.content, style, waiting[-1][0] if waiting else None)
        while text:
            while waiting[1:] and waiting[-2][1].place.start <= offset:
                waiting.pop()
            length = waiting[-2][1].place.start - offset if waiting[1:] else len(text)
            piece, text = text[:length], text[length:]
            offset += len(piece)
            yield Run(without_marks(piece), style, waiting[-1][0] if waiting else None)
