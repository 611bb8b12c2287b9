"""Runs one target. Each distinct finding is printed, again whenever a shorter input gives it, and the run carries on.

A target has `SEEDS`, a dictionary of `WORDS`, `run(text)`, which raises on a finding, and perhaps `mutate(text, rng)`.
"""

import argparse
import faulthandler
import pkgutil
import random
import signal
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

from tests.fuzz import edits

TARGETS = ("checks", "readers", "tables", "files", "reports", "sentences", "messages")
SLOW_SECONDS = 5
# Four times the input may take this many times as long. Quadratic work takes 16.
MOST_GROWTH = 9
GROWN_SIZES = (375, 1_500, 6_000, 24_000, 96_000)


class TooSlow(BaseException):
    """No `Exception`, so that the code under test cannot catch it."""


def too_slow(*_):
    raise TooSlow


class Runner:
    def __init__(self, name):
        self.target, self.shortest, self.inputs = import_module(f"tests.fuzz.{name}"), {}, 0
        self.folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
        signal.signal(signal.SIGVTALRM, too_slow)

    def run(self, text):
        """The seconds of CPU that it took."""
        self.inputs, began = self.inputs + 1, time.process_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            self.target.run(text)
        except (Exception, TooSlow) as error:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            last = traceback.extract_tb(error.__traceback__)[-2 if type(error) is TooSlow else -1]
            self.report((type(error), last.filename, last.lineno), text, traceback.format_exc(-4))
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return time.process_time() - began

    def report(self, kind, text, what):
        if len(text) < self.shortest.get(kind, len(text) + 1):
            self.shortest[kind] = len(text)
            print(f"FINDING {self.save(self.inputs, text)} {text[:300]!r}\n{what}", flush=True)

    def save(self, name, text):
        (path := self.folder / str(name)).write_bytes(text.encode(errors="surrogatepass"))
        return path

    def mutate(self, text, rng):
        if hasattr(self.target, "mutate"):
            return self.target.mutate(text, rng)
        return edits.of_tokens(text, self.target.WORDS, rng)

    def blind(self, rng):
        text = rng.choice(self.target.SEEDS)
        for _ in range(rng.choice([1, 1, 2, 3, 5])):
            text = self.mutate(text, rng)
        # A crash in a library's C code leaves no other trace of its input.
        self.save("last", text)
        self.run(text)

    def growth(self, rng):
        seed = rng.choice(self.target.SEEDS)
        text = self.mutate(seed, rng) if rng.random() < 0.3 else seed
        growth = edits.growth_of(text, self.target.WORDS, rng)
        before = SLOW_SECONDS
        for size in GROWN_SIZES:
            if (seconds := self.run(text := growth.to(size))) > 0.2:
                # The first run may have paid for an import.
                if seconds > MOST_GROWTH * before and self.run(text) > MOST_GROWTH * before:
                    self.report(growth, text, f"{before:.2f} s, then {seconds:.2f} s, for {growth.repeated[:80]!r}\n")
                return
            before = seconds


def guided(name, seconds):
    import atheris

    with atheris.instrument_imports(include=["reason"]):
        for package in map(import_module, ["reason.kernel", "reason.readers", "reason.evidence", "reason.gate"]):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
    runner = Runner(name)

    def mutate(data, size, seed):
        rng = random.Random(seed)
        if hasattr(runner.target, "mutate") and rng.random() < 0.7:
            return runner.mutate(data.decode(errors="ignore"), rng).encode(errors="ignore")[:size]
        return atheris.Mutate(data, size)

    def run(data):
        runner.run(data.decode(errors="ignore"))

    folder, seeds = runner.folder, [seed.encode() for seed in runner.target.SEEDS]
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode(errors="replace")) for word in runner.target.WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped if word))
    flags = [f"-max_total_time={seconds}", f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/"]
    flags += [f"-max_len={max(600, 2 * max(map(len, seeds)))}", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], run, custom_mutator=mutate)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser("python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("seconds", nargs="?", type=int, default=600)
    ways = "guided by coverage, which needs atheris; blind; or looking for time that grows faster than the input"
    parser.add_argument("--way", choices=("guided", "blind", "growth"), default="guided", help=ways)
    parser.add_argument("--seed", type=int, default=0, help="of the random choices, unless guided")
    options = parser.parse_args()
    if options.way == "guided":
        return guided(options.target, options.seconds)
    faulthandler.enable()
    runner, rng, end = Runner(options.target), random.Random(options.seed), time.process_time() + options.seconds
    print(f"inputs are kept in {runner.folder}", flush=True)
    while time.process_time() < end:
        getattr(runner, options.way)(rng)
    print(f"{runner.inputs:,} inputs, {len(runner.shortest)} findings")
    return int(bool(runner.shortest))


if __name__ == "__main__":
    sys.exit(main())
