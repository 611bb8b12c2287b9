"""Read documents side by side, where child processes parse them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from reason.readers import registry

Result = TypeVar("Result")

# Each child may take 2 GiB.
_MAX_CHILDREN = 4
_PARSED_IN_CHILD = ("pdf", "epub", "docx")


@contextmanager
def read_ahead(read: Callable[[str], Result], paths: Iterable[str]) -> Iterator[Iterator[Callable[[], Result]]]:
    """Give, for each path in order, a function that returns `read(path)` or raises its error."""
    from concurrent.futures import ThreadPoolExecutor

    from reason.readers.documents.isolation import shared_children

    size = min(os.cpu_count() or 1, _MAX_CHILDREN)

    def results() -> Iterator[Callable[[], Result]]:
        waiting = deque[Callable[[], Result]]()
        for path in paths:
            # Threads would only slow down the files that this process parses itself.
            if registry.reader_by_name(path) in _PARSED_IN_CHILD:
                waiting.append(threads.submit(copy_context().run, read, path).result)
            else:
                waiting.append(partial(read, path))
            if len(waiting) > 2 * size:
                yield waiting.popleft()
        yield from waiting

    # The children end first, so that an interrupted run does not wait for them.
    with ThreadPoolExecutor(size) as threads, shared_children():
        yield results()
