"""Judging a stream of cases in order, in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from reason.check.batch.cases import MAX_LINE_BYTES, BatchPaths, BlockResult, Line, judge_block
from reason.check.batch.results_file import stamp_of
from reason.check.batch.workers import Workers, core_count, dask_workers, local_workers
from reason_contracts.errors import InputError

# Long enough to make a hand-over cheap, short enough to keep all workers busy to the end.
_BLOCK_SECONDS = 0.015
_CLUSTER_BLOCK_SECONDS = 0.25
_BLOCK_BYTES = 2**20
_BLOCKS_ALONE = 3
_BLOCKS_AHEAD = 3
# Workers are only started once a batch has proved to be this long, or is plainly larger than this.
_ALONE_SECONDS = 0.05
_ALONE_BYTES = 500_000


def case_lines(file: BinaryIO) -> Iterator[Line]:
    """Each line that is not blank, with its number. An overlong one is cut, and its rest skipped."""
    read_line = partial(file.readline, MAX_LINE_BYTES + 1)
    for number, line in enumerate(iter(read_line, b""), 1):
        if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError("the cases are saved as UTF-16; JSON Lines is UTF-8, so save them as that")
        rest = line
        while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = read_line()
        if not line.isspace():
            yield number, line


class _Blocks:
    """Cuts lines into blocks that each take about `seconds`, going by how long the last one took."""

    def __init__(self, lines: Iterator[Line], seconds: float) -> None:
        self._lines, self._seconds, self._count = lines, seconds, 1

    def __iter__(self) -> Iterator[list[Line]]:
        while True:
            block, size = [], 0
            for line in islice(self._lines, self._count):
                block.append(line)
                if (size := size + len(line[1])) > _BLOCK_BYTES:
                    break
            if not block:
                return
            yield block

    def timed(self, judged: BlockResult) -> BlockResult:
        self._count = max(1, min(int(self._seconds / max(judged.seconds_a_case, 1e-6)), 8 * self._count))
        return judged


def judge_all(
    lines: Iterator[Line],
    cases: Path,
    results: Path,
    *,
    size: int = 0,
    jobs: int | None = None,
    dask: str | None = None,
) -> Generator[BlockResult, None, None]:
    """`size` is that of the input in bytes, where it is known."""
    paths = BatchPaths(
        cases.parent.absolute(),
        os.urandom(8),
        tuple(path.absolute() for path in (cases, results, stamp_of(results))),
    )
    blocks = _Blocks(lines, _CLUSTER_BLOCK_SECONDS if dask else _BLOCK_SECONDS)
    start: Callable[[], AbstractContextManager[Workers]] = partial(local_workers, jobs or core_count())
    if dask:
        start = partial(dask_workers, dask)
    else:
        # The first cases run here in any event, so that workers inherit the modules and files that they load.
        spent, patience = 0.0, 0 if jobs or size > _ALONE_BYTES else _ALONE_SECONDS
        for number, block in enumerate(blocks, 1):
            yield (judged := blocks.timed(judge_block(block, paths)))
            spent += judged.seconds_a_case * len(block)
            if (jobs or core_count()) > 1 and spent > patience and number >= _BLOCKS_ALONE:
                break
        else:
            return
    with start() as workers:
        running: deque[Any] = deque()
        for block in blocks:
            running.append(workers.submit(judge_block, block, paths))
            while running and (len(running) >= _BLOCKS_AHEAD * workers.size or running[0].done()):
                yield blocks.timed(running.popleft().result())
        while running:
            yield running.popleft().result()
