"""The sentences of a report, which is Markdown, a Word file or a notebook."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from reason.readers import markdown_report
from reason.readers.file import File
from reason.readers.markdown_report import Sentence

if TYPE_CHECKING:
    from reason.readers.documents.word import Run

# Word curls the quotes that are typed into a comment.
_STRAIGHT = str.maketrans("“”„‘’–\xa0", '"""\'\'- ')
_MARKUP = re.compile(r"[\\`*_<\[\]#|&~]")
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=>])")


def sentences_of(file: File) -> list[Sentence]:
    """In a Word file, a sentence's line is the number of its paragraph, and in a notebook that of its cell."""
    if (lines := _converted(file)) is None:
        return markdown_report.read(file, file.text())

    def place(line: int) -> int:
        return lines[min(line, len(lines)) - 1][0]

    return [
        each._replace(line=place(each.line), comments=[c._replace(line=place(c.line)) for c in each.comments])
        for each in markdown_report.read(file, "\n".join(text for _, text in lines))
    ]


def markdown_of(file: File) -> str:
    """It has the same sentences, in the same order."""
    return file.text() if (lines := _converted(file)) is None else "\n".join(text for _, text in lines)


def _converted(file: File) -> list[tuple[int, str]] | None:
    """Lines of Markdown, each with its place in a file that is not Markdown."""
    numbered = {".docx": _of_word, ".ipynb": _of_notebook}.get(PurePath(file.path).suffix.lower())
    return None if numbered is None else list(numbered(file)) or [(1, "")]


def _of_notebook(file: File) -> Iterator[tuple[int, str]]:
    from reason.readers.documents.cells import cells_of

    for cell in (each for each in cells_of(file) if each.kind == "markdown"):
        lines = re.split(r"\r\n?|\n", cell.source)
        fences = [found[1] for line in lines if (found := re.match(r" {0,3}(`{3,}|~{3,})", line))]
        # A fence that is left open ends with its cell, and a rule keeps a check from reaching into the cell before.
        yield from ((cell.number, line) for line in (*lines, *fences[-1:][: len(fences) % 2], "", "***", ""))


def _of_word(file: File) -> Iterator[tuple[int, str]]:
    from reason.readers.documents.word import Paragraph, blocks_of

    for block in filter(None, blocks_of(file)):
        if isinstance(block, Paragraph):
            yield from ((block.number, f"{'#' * block.level} {_markdown(block.runs)}".strip()), (block.number, ""))
            continue
        rows = [[text for c in row.cells for text in (_markdown(c.runs), *[""] * (c.width - 1))] for row in block]
        width = max(map(len, rows))
        for row, cells in zip(block, rows, strict=True):
            yield row.number, f"| {' | '.join([*cells, *[''] * (width - len(cells))])} |"
            yield from [(row.number, "|" + "---|" * width)] if row is block[0] else ()
        yield block[-1].number, ""


def _markdown(runs: Sequence["Run"]) -> str:
    text = ""
    for run in runs:
        if run.style != "comment":
            gap = " " if run.style in ("sup", "sub") else ""
            text += "" if run.style == "s" else gap + _MARKUP.sub(r"\\\g<0>", re.sub(r"\s", " ", run.text))
        # Reviewers' remarks, even "check this", are no checks.
        elif re.search(r"(?i)^\W*ch\w+\s*:|[=!<>]=", run.text):
            check = " ".join(run.text.translate(_STRAIGHT).replace("-->", "- ->").split())
            text = f"{text.rstrip()}<!-- {check} -->{text[len(text.rstrip()) :]}"
    return _OPENS_A_BLOCK.sub(r"\1\\\2", text.strip())
