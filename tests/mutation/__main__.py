"""Mutation-test the kernel: `pip install mutmut==3.10.*`, then `python -m tests.mutation`. Linux only.

The tests run once, to learn which lines each reaches. Each mutant then gets a fork of this process, and the tests
that reach it, until one fails or its budget is spent. So a kill is always a failed test, but a survivor may be one
that a slower test would kill. A survivor matters only if it can decide a check wrongly: that takes reading it.
"""

import argparse
import gc
import json
import os
import pkgutil
import random
import resource
import signal
import sys
import tempfile
import time
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import coverage
import hypothesis
import pytest
from _pytest.runner import runtestprotocol

from tests import support
from tests.mutation import hosting
from tests.mutation.mutants import mutants_of

# The quick tests. Slower ones can be given for the survivors, with --again and a larger --budget.
TESTS = [
    "tests/kernel",
    "tests/evidence/test_private.py",
    "tests/ask/test_semantic_check.py",
    *(f"--ignore=tests/kernel/test_{name}.py" for name in ("twin", "properties", "v1_cases")),
]
MEMORY = 2 << 30


class Unit(NamedTuple):
    """Tests that run together, as they share a fixture or are the cases of one function."""

    name: str
    items: list
    seconds: float
    reached: dict[str, set[int]]


def run(items):
    """Whether all pass."""
    hosting.forget()
    pairs = zip(items, [*items[1:], None], strict=True)
    reports = [report for item, after in pairs for report in runtestprotocol(item, log=False, nextitem=after)]
    return not any(report.failed for report in reports)


def survey(items):
    groups = {}
    for item in items:
        fixtures = (each[-1] for each in item._fixtureinfo.name2fixturedefs.values())
        shares = any(fixture.scope == "module" for fixture in fixtures)
        groups.setdefault(item.nodeid.partition("::")[0] if shares else item.nodeid, []).append(item)
    tracer = coverage.Coverage(data_file=None, config_file=False, include=f"{hosting.KERNEL}/*")
    tracer.set_option("run:disable_warnings", ["no-data-collected"])
    for name, group in groups.items():
        tracer.erase()
        with tracer.collect():
            passed = run(group)
        data, began = tracer.get_data(), time.process_time()
        if passed and run(group):
            seconds = time.process_time() - began
            yield Unit(name, group, seconds, {path: set(data.lines(path)) for path in data.measured_files()})
        else:
            print(f"left out, as it fails in this process: {name}", file=sys.stderr)


class Trials:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, options):
        self.options, self.pipe, self.killers = options, None, Counter()

    def pytest_configure(self):
        hypothesis.settings.register_profile("unshrunk", hypothesis.settings.default, phases=["explicit", "generate"])
        hypothesis.settings.load_profile("unshrunk")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        if self.pipe and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self.end("killed", f"{call.excinfo.typename}: {call.excinfo.value}"[:300])

    def end(self, status, why=""):
        os.write(self.pipe, json.dumps({"status": status, "by": self.running, "why": why}).encode())
        os._exit(0)

    def pytest_runtestloop(self, session):
        for module in pkgutil.walk_packages([str(hosting.KERNEL)], "reason.kernel."):
            import_module(module.name)
        self.units = list(survey(session.items))
        self.functions, self.folders = hosting.live_functions(), session.config._tmp_path_factory
        gc.freeze()
        self.drop_false_alarms()
        earlier = map(json.loads, self.options.again.read_text().splitlines()) if self.options.again else ()
        wanted = {result["name"] for result in earlier if result["status"] == "survived"}
        counts = Counter()
        with self.options.output.open("w", buffering=1) as output:
            for path in (path for glob in self.options.files.split(",") for path in sorted(hosting.KERNEL.rglob(glob))):
                source = path.read_text()
                for mutant in mutants_of(path.relative_to(support.PROJECT).as_posix(), source):
                    is_drawn = random.Random(mutant.name).random() < self.options.sample
                    if mutant.name in wanted if self.options.again else is_drawn:
                        result = self.result(mutant, str(path), source)
                        counts[result["status"]] += 1
                        print(json.dumps(result, ensure_ascii=False), file=output)
                print(f"so far, after {path.name}: {dict(counts)}", file=sys.stderr)
        return True

    def drop_false_alarms(self):
        """A test that fails in a fork with no fault in it would seem to kill every mutant."""
        code, rest = compile("", str(hosting.KERNEL / "__init__.py"), "exec"), self.units
        while (result := self.forked(lambda: code, None, rest))["status"] != "survived":
            print(f"left out, as it fails without a mutant: {result}", file=sys.stderr)
            position = [unit.name for unit in rest].index(result["by"])
            self.units, rest = [unit for unit in self.units if unit is not rest[position]], rest[position + 1 :]

    def chosen(self, mutant, path):
        """The tests that reach a mutant: those that killed its neighbours, then the quickest."""
        reaching = [
            unit
            for unit in self.units
            if not mutant.function or not unit.reached.get(path, set()).isdisjoint(mutant.lines)
        ]
        reaching.sort(key=lambda u: u.seconds / (0.1 + bool(u.reached.get(path)) + 5 * self.killers[path, u.name]))
        spent = 0
        for unit in reaching:
            if spent == 0 or spent + unit.seconds <= self.options.budget:
                spent += unit.seconds
                yield unit

    def result(self, mutant, path, source):
        units = list(self.chosen(mutant, path))
        result = self.forked(lambda: compile(mutant.applied(source), path, "exec"), mutant.function, units)
        if result["status"] == "killed":
            self.killers[path, result["by"]] += 1
        place = {"name": mutant.name, "file": mutant.path, "line": mutant.line, "function": mutant.function}
        return place | {"old": source[mutant.start : mutant.end], "new": mutant.new, "tests": len(units)} | result

    def forked(self, compiled, function, units):
        reader, writer = os.pipe()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if not (child := os.fork()):
                self.pipe, self.running, self.folders._basetemp = writer, None, Path(scratch)
                self.attempt(compiled, function, units)
            os.close(writer)
            os.waitpid(child, 0)
        with os.fdopen(reader) as answer:
            return json.loads(answer.read() or '{"status": "timed out"}')

    def attempt(self, compiled, function, units):
        """In the fork, which it ends. A mutant that cannot be compiled or imported is invalid."""
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            signal.alarm(120)
            hosting.install(compiled(), function, self.functions)
            for unit in units:
                self.running = unit.name
                signal.setitimer(signal.ITIMER_PROF, 1 + 4 * unit.seconds)
                run(unit.items)
            self.running = None
            self.end("survived")
        except BaseException as error:
            self.end("invalid", repr(error)[:300])


def main():
    parser = argparse.ArgumentParser("python -m tests.mutation", description=__doc__)
    parser.add_argument("tests", nargs="*", default=TESTS, help="what to give pytest; put -- before its options")
    parser.add_argument("--files", default="*.py", help="the kernel's files to mutate, as globs with commas between")
    parser.add_argument("--budget", type=float, default=1.0, help="seconds of tests for each mutant")
    parser.add_argument("--sample", type=float, default=1.0, help="the share of mutants to try, the same each time")
    parser.add_argument("--again", type=Path, help="try only the survivors of this earlier output")
    parser.add_argument("--output", type=Path, default=Path("build/mutants.jsonl"), help="one line for each mutant")
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    support.Shell.run = hosting.run_here
    # Validating against the schemas would take most of the time, and is no test of the kernel.
    support.validator = lambda kind: mock.NonCallableMock()
    quiet = [f"-pno:{name}" for name in ("cacheprovider", "logging", "unraisableexception", "threadexception", "cov")]
    return pytest.main(["-qs", "--assert=plain", *quiet, *options.tests], [Trials(options)])


if __name__ == "__main__":
    sys.exit(main())
