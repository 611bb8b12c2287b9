"""The sentences of a message as agents write one: in paragraphs, lists, tables and labelled lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reason.kernel.language.splitting import sentences

_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*]+?):?\*\*:?|([^.!?|]{1,60}):")
_PLANS = re.compile(
    r"(?i)\b(?:next|follow.?ups?|to.?dos?|plans?|suggest\w*|recommend\w*|future|not done|to (?:test|verify))\b"
)
_EARLIER = re.compile(r"(?i)\s*(?:before|was|base(?:line)?|previous(?:ly)?|old|main)\b")
_LONGEST_LINE = 4_000


class Sentence(NamedTuple):
    """`heading` is the one that it stands under, if it is an item of a list, a row of a table, or the first line."""

    text: str
    heading: str = ""
    is_plan: bool = False


def read(message: str) -> Iterator[Sentence]:
    """Code blocks, quotations and HTML comments are left out."""
    heading, is_heading, header = "", False, list[str]()
    for line in _prose_lines(message):
        if not line:
            header = []
            continue
        if line.startswith("|"):
            cells = [_plain(cell) for cell in line.strip("|").split("|")]
            if not header:
                header = cells
            elif not re.fullmatch(r"[-:|\s]+", line):
                yield Sentence(_row(header, cells), " ".join(header))
            continue
        item = _ITEM.match(line)
        is_first, found = is_heading, None if item else _HEADING.fullmatch(line)
        if is_heading := bool(found):
            heading = _plain(next(filter(None, found.groups()), "")) if found else heading
        text = _plain(line[item.end() :] if item else line.lstrip("# "))
        is_plan = bool(item and _PLANS.search(heading) and " still " not in text) or text.startswith("[ ]")
        # An item that is ticked off says what was done in the words of a plan.
        text = re.sub(r"^\[[xX]\] ((?i:add|fix|creat|remov|delet|updat|edit|refactor))e?\b", r"\1ed", text)
        text = re.sub(r"^\[[xX]\]", "✅", text)
        # Terse writers begin a sentence in lower case.
        for part in re.split(r"(?<=[\w`)]{2}[.!]) +(?=[a-z`])(?<!\betc\. )(?<!\bvs\. )", text):
            yield from (Sentence(each, heading if item or is_first else "", is_plan) for each in sentences(part))


def _prose_lines(message: str) -> Iterator[str]:
    """A line of code or of a quotation is given as a blank one, and a very long line in parts."""
    fence = ""
    for line in map(str.strip, _unwrapped(message)):
        if fence:
            fence = "" if line.startswith(fence) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif not line.startswith(">"):
            yield from _in_parts(line)
            continue
        yield ""


def _in_parts(line: str) -> Iterator[str]:
    """Each ends with a sentence, or else with a word, if it can."""
    while len(line) > _LONGEST_LINE:
        end = line.rfind(". ", 0, _LONGEST_LINE) + 1 or line.rfind(" ", 0, _LONGEST_LINE) + 1 or _LONGEST_LINE
        yield line[:end].rstrip()
        line = line[end:].lstrip()
    yield line


def _unwrapped(message: str) -> list[str]:
    """A long line that the next one continues in lower case was wrapped."""
    lines: list[str] = []
    for line in re.sub(r"(?s)<!--.{0,5000}?-->", "", message).splitlines():
        if lines and 60 < len(lines[-1]) < _LONGEST_LINE and re.match(r"\s*[a-z]", line) and lines[-1][-1].isalnum():
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
    return lines


def _plain(text: str) -> str:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return re.sub(r"\*+|\ufe0f", "", text).replace("’", "'").strip()


def _row(header: list[str], cells: list[str]) -> str:
    """As a labelled line. A bare figure takes its meaning from the column's name."""
    values = []
    for name, cell in zip(header[1:], cells[1:], strict=False):
        if _EARLIER.match(name):
            values.append(f"was {cell}")
        elif cell.isdecimal() and not re.match("(?i)after|now|result|count|value|state|status|number|$", name):
            values.append(f"{cell} {name.lower()}")
        else:
            values.append(cell)
    return f"{cells[0]}: {', '.join(values)}"
