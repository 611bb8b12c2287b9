"""Timing whole processes. Rivals take turns, so that a busy moment costs them alike."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
BARE_IMPORT = 'python -c "import click, attrs, cattrs"'
_ENV = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


class Timing(NamedTuple):
    """The median wall time, the peak memory of the largest process, and where the last output is."""

    seconds: float
    mebibytes: float
    output: Path


def race(commands, folder, rounds, env=_ENV):
    """Time each command `rounds` times, after one run that warms the caches."""
    times, peaks = [[] for _ in commands], [0] * len(commands)
    outputs = [folder / f"output-{position}" for position in range(len(commands))]
    for _ in range(rounds + 1):
        for position, command in enumerate(commands):
            seconds, peak = _once(command, folder, outputs[position], env)
            times[position].append(seconds)
            peaks[position] = max(peaks[position], peak)
    return [Timing(statistics.median(t[1:]), *rest) for t, *rest in zip(times, peaks, outputs, strict=True)]


# A child's peak memory starts at its parent's, so each is started by a process that holds nothing.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{status} {time.perf_counter() - start} {usage.ru_maxrss / 1024}", file=sys.stderr)
"""


def _once(command, folder, output, env):
    with output.open("wb") as stdout:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *shlex.split(command)]
        done = subprocess.run(
            launch, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, text=True
        )
    status, seconds, peak = done.stderr.split()[-3:]
    if status != "0":
        sys.exit(f"{command} failed: {done.stderr}{output.read_text()[:500]}")
    return float(seconds), float(peak)


def per_call(function, calls):
    """The seconds that one call takes, in the median of five batches."""
    batches = []
    for _ in range(5):
        start = time.perf_counter()
        for _ in range(calls):
            function()
        batches.append((time.perf_counter() - start) / calls)
    return statistics.median(batches)
