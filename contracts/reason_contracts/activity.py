"""Count the outside work that this process has begun, so that a failure can say what had already run.

An error's type cannot tell: the same bad input can be found before any model call, or after ten.
"""

import threading
from collections import Counter
from typing import Literal

Work = Literal["model call", "resolver call", "command", "web search", "page download", "database query"]

_begun = Counter[Work]()
_lock = threading.Lock()


def note_begun(work: Work) -> None:
    """Call this before the work, which may be interrupted after it has had an effect."""
    with _lock:
        _begun[work] += 1


def begun() -> dict[Work, int]:
    with _lock:
        return dict(_begun)
