"""Where a batch's blocks run: this machine's cores, or a Dask cluster."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from reason_contracts import __version__
from reason_contracts.errors import ConfigurationError, ReasonError

_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    """`submit(function, *arguments)` gives a future."""

    submit: Callable[..., Any]
    size: int


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A fork starts with the modules and the files that are already loaded. Only on Linux is it safe.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, context, _serve_parent)
    try:
        yield Workers(pool.submit, jobs)
    except BrokenProcessPool:
        raise ReasonError("a worker was killed, perhaps for lack of memory; try fewer --jobs, with --resume") from None
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        pool.shutdown(wait=False, cancel_futures=True)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""
    import multiprocessing
    import threading

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _version() -> str:
    return __version__


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    from reason_contracts.extras import require

    distributed = require("distributed", extra="dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise ConfigurationError(f"no Dask scheduler answers at {address}; check the address") from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        if set(client.run(_version).values()) != {__version__}:
            raise ConfigurationError(f"every Dask worker needs reason {__version__}; install it there")
        yield Workers(partial(client.submit, pure=False), sum(client.nthreads().values()))
    except (TimeoutError, ImportError):
        raise ConfigurationError(f"no Dask worker at {address} can run reason {__version__}; start one") from None
    except (distributed.KilledWorker, distributed.CancelledError, OSError):
        raise ReasonError("the Dask cluster lost a block for good; check it, then go on with --resume") from None
    finally:
        client.close()
