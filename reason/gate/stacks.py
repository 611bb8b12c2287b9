"""Which tools a repository uses, told from its files alone, and how each writes a report."""

import re
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from reason.evidence.disk import read_bytes
from reason_contracts.errors import InputError


class Stack(NamedTuple):
    """`tests` is a shell command that writes .reason-gate/junit.xml. `prepare` runs in the copy of the base."""

    name: str
    tests: str
    prepare: str = ""
    coverage: bool = False
    ruff: bool = False


# A file, a word in it, and the stack that they show.
_OTHERS = (
    (
        "package.json",
        '"vitest"',
        Stack(
            "vitest",
            "node_modules/.bin/vitest run --reporter=default --reporter=junit "
            "--outputFile.junit=.reason-gate/junit.xml",
            prepare='ln -s "$top/node_modules" node_modules',
        ),
    ),
    ("go.mod", "module", Stack("gotestsum", "gotestsum --junitfile .reason-gate/junit.xml -- ./...")),
)
_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", "*requirements*.txt")
_NOT_SOURCE = {"test", "tests", "docs", "examples", "fixtures"}


def detect(top: Path, files: Collection[str]) -> Stack:
    def text(*patterns: str) -> str:
        found = (top / path for path in files if any(fnmatch(path, pattern) for pattern in patterns))
        return "\n".join(read_bytes(path).decode(errors="replace") for path in found if path.is_file())

    settings = re.sub(r"(?m)^\s*#.*", "", text(*_SETTINGS))
    if "pytest" not in settings and "pytest.ini" not in files:
        for path, word, stack in _OTHERS:
            if word in text(path):
                return stack
        if not any(re.search(r"(^|/)(test_[^/]*|[^/]*_test)\.py$", path) for path in files):
            raise InputError("found no pytest, vitest or Go tests; `reason capture --help` shows how to gate others")
    coverage = bool(re.search(r"pytest[-_]cov\b|--cov\b", settings + text("pytest.ini")))
    ruff = bool(re.search(r"\bruff\b", settings)) or "ruff.toml" in files or ".ruff.toml" in files
    roots = ":".join(["$PWD", *(f"$PWD/{root}" for root in _import_roots(files))])
    tests = f'env PYTHONPATH="{roots}${{PYTHONPATH:+:$PYTHONPATH}}" COVERAGE_FILE="$PWD/.reason-gate/coverage"'
    tests += " \\\n    pytest --junitxml=.reason-gate/junit.xml"
    if coverage:
        measured = " ".join(f"--cov={folder}" for folder in _sources(files)) or "--cov"
        tests += f" {measured} --cov-report=xml:.reason-gate/coverage.xml"
    name = ", ".join(tool for tool, used in (("pytest", True), ("coverage", coverage), ("ruff", ruff)) if used)
    return Stack(name, tests, coverage=coverage, ruff=ruff)


def _top_packages(files: Collection[str]) -> set[PurePosixPath]:
    packages = {PurePosixPath(path).parent for path in files if path.endswith("/__init__.py")}
    return {package for package in packages if packages.isdisjoint(package.parents)}


def _import_roots(files: Collection[str]) -> list[str]:
    """The folders that hold top-level packages. An editable install would lead the base's run to the new code."""
    roots = {package.parent for package in _top_packages(files)}
    if "src/__init__.py" not in files and any(path.startswith("src/") for path in files):
        roots.add(PurePosixPath("src"))
    return _plain(roots)


def _sources(files: Collection[str]) -> list[str]:
    """The packages to measure. Without them, coverage counts the tests and misses modules that no test imports."""
    roots = set(map(PurePosixPath, _import_roots(files)))
    return _plain(roots | {package for package in _top_packages(files) if package.parent not in roots})


def _plain(folders: set[PurePosixPath]) -> list[str]:
    """The names that are safe to write into a shell script."""
    return sorted(str(f) for f in folders if _NOT_SOURCE.isdisjoint(f.parts) and re.fullmatch(r"\w[\w./-]*", str(f)))
