"""How long a light check waits while sixteen heavy calls run, and once their clients have gone.

Usage: python -m tests.benchmarks.load
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.server.test_load import TABLE, heavy_calls
from tests.serving import Served
from tests.support import Shell


def waits(server):
    for _ in range(20):
        start = time.perf_counter()
        server("check", claims=["len(t) > 0"])
        yield 1_000 * (time.perf_counter() - start)
        time.sleep(0.05)


def report(label, server):
    times = list(waits(server))
    print(f"{label}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell(Path(folder))
        server = Served(shell, "-e", shell.write("t.csv", TABLE))
        report("idle", server)
        with heavy_calls(server, 16):
            report("while they run", server)
        time.sleep(1)
        report("a second after they are abandoned", server)
        server.close()
