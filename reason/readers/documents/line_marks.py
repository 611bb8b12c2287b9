"""Carry line numbers through an HTML parser, which keeps none.

A mark is the number in binary, written in spaces and tabs between two form feeds. It is put next to a line end, where
extra white space does not change the page.
"""

import re

MARK = re.compile(r"\f([ \t]+)\f")
_TO_SPACE, _TO_BITS = str.maketrans("01", " \t"), str.maketrans(" \t", "01")


def mark(line: int) -> str:
    return f"\f{f'{line:b}'.translate(_TO_SPACE)}\f"


def decode_mark(bits: str) -> int:
    return int(bits.translate(_TO_BITS), 2)


def add_line_marks(markup: str, first_line: int = 1) -> str:
    """Put a mark at the start of every line but the first."""
    first, *rest = re.split(r"\r\n?|\n", markup.replace("\f", " "))
    return first + "".join(f"\n{mark(number)}{line}" for number, line in enumerate(rest, first_line + 1))
