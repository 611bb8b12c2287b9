"""A progress bar on stderr, for work that turns out to take long."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import NamedTuple

DELAY_SECONDS = 0.5
_FRAME_SECONDS = 0.1
_WIDTH = 20
_CLEAR = "\r\x1b[K"


class Bar(NamedTuple):
    """`report` takes a label, done and total. With a total under 2, the bar only shows that work goes on."""

    report: Callable[[str, int, int], None]
    note: Callable[[str], None]


@contextmanager
def progress(note: Callable[[str], None], *, enabled: bool) -> Iterator[Bar]:
    """The bar's own `note` clears the line before it calls the one given."""
    if not (enabled and sys.stderr and sys.stderr.isatty()):
        yield Bar(lambda label, done, total: None, note)
        return
    import threading

    state, began, finished = ("", 0, 0), time.monotonic(), threading.Event()

    def report(label: str, done: int, total: int) -> None:
        nonlocal state
        state = (label, done, total)

    def note_above(text: str) -> None:
        if time.monotonic() - began > DELAY_SECONDS:
            print(_CLEAR, end="", file=sys.stderr)
        note(text)

    def draw() -> None:
        if finished.wait(DELAY_SECONDS):
            return
        with suppress(OSError):
            for frame in count():
                columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                line = _line(*state, frame, time.monotonic() - began)
                print(_CLEAR + _fitted(line, columns - 1), end="", file=sys.stderr, flush=True)
                if finished.wait(_FRAME_SECONDS):
                    break
            print(_CLEAR, end="", file=sys.stderr, flush=True)

    painter = threading.Thread(target=draw, daemon=True)
    painter.start()
    try:
        yield Bar(report, note_above)
    finally:
        finished.set()
        painter.join()


def _line(label: str, done: int, total: int, frame: int, seconds: float) -> str:
    if total < 2:
        return f"[{' ' * (frame % (_WIDTH - 2)) + '===':{_WIDTH}}] {seconds:.0f} s  {label}"
    return f"[{'=' * (_WIDTH * done // total):{_WIDTH}}] {done:,}/{total:,}  {label}"


def _fitted(line: str, columns: int) -> str:
    """A line that wraps cannot be wiped, and a file's name may hold wide letters or an escape."""
    shown = ""
    for char in line:
        if (columns := columns - (1 if char.isascii() else 2)) < 0:
            break
        shown += char if char.isprintable() else "?"
    return shown
