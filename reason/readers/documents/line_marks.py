"""Line numbers that survive an HTML parser, which keeps none.

A number is spelled in spaces and tabs between two form feeds. Beside a line end, more white space changes nothing.
"""

import re

MARK = re.compile(r"\f([ \t]+)\f")
_TO_SPACE, _TO_BITS = str.maketrans("01", " \t"), str.maketrans(" \t", "01")


def mark(line: int) -> str:
    return f"\f{f'{line:b}'.translate(_TO_SPACE)}\f"


def line_of(spelling: str) -> int:
    return int(spelling.translate(_TO_BITS), 2)


def marked(markup: str, first_line: int = 1) -> str:
    first, *rest = re.split(r"\r\n?|\n", markup.replace("\f", " "))
    return first + "".join(f"\n{mark(number)}{line}" for number, line in enumerate(rest, first_line + 1))
