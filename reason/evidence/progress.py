"""Telling whoever started some work how it is going. By default nobody listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Observer(NamedTuple):
    """`progress` gets a label, and how many of how many things are done. `note` gets a line for the user."""

    progress: Callable[[str, int, int], None] = lambda label, done, total: None
    note: Callable[[str], None] = lambda text: None


_current: ContextVar[Observer | None] = ContextVar("observer", default=None)


def observer() -> Observer:
    return _current.get() or Observer()


@contextmanager
def observed_by(listener: Observer) -> Iterator[None]:
    token = _current.set(listener)
    try:
        yield
    finally:
        _current.reset(token)
