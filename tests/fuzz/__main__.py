"""Runs one target. Each distinct finding is printed, again whenever a shorter input gives it, and the run carries on.

A target has `SEEDS`, a dictionary of `WORDS`, `run(text)`, which raises on a finding, and perhaps `mutate(text, rng)`.
"""

import pkgutil
import random
import signal
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

import atheris

SLOW_SECONDS = 5


class TooSlow(BaseException):
    """No `Exception`, so that the code under test cannot catch it."""


def too_slow(*_):
    raise TooSlow


def main(name, seconds="600"):
    with atheris.instrument_imports(include=["reason"]):
        for package in map(import_module, ["reason.kernel", "reason.evidence"]):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
    target, shortest = import_module(f"tests.fuzz.{name}"), {}

    def run(data):
        text = data.decode(errors="ignore")
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            target.run(text)
        except (Exception, TooSlow) as error:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            last = traceback.extract_tb(error.__traceback__)[-2 if type(error) is TooSlow else -1]
            kind = (type(error), last.filename, last.lineno)
            if len(text) < shortest.get(kind, len(text) + 1):
                shortest[kind] = len(text)
                print(f"FINDING {text!r}\n{traceback.format_exc(-4)}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def mutate(data, size, seed):
        rng = random.Random(seed)
        if hasattr(target, "mutate") and rng.random() < 0.7:
            return target.mutate(data.decode(errors="ignore"), rng).encode(errors="ignore")[:size]
        return atheris.Mutate(data, size)

    folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(target.SEEDS):
        (corpus / str(number)).write_bytes(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    flags = [f"-max_total_time={seconds}", f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", "-max_len=600"]
    signal.signal(signal.SIGVTALRM, too_slow)
    atheris.Setup([sys.argv[0], str(corpus), "-print_final_stats=1", *flags], run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
