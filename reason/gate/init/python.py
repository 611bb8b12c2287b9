"""The jobs of a Python project."""

import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import PurePosixPath

from reason.gate import roles
from reason.gate.init.files import Files
from reason.gate.project import OUTPUT_FOLDER
from reason_contracts.gate import Job

_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", "*requirements*.txt", "requirements/*")
_AUTOMATION = ("Makefile", "justfile", ".pre-commit-config.yaml", ".github/workflows/*")
_NOT_SOURCE = {"test", "tests", "docs", "examples", "fixtures", "benchmarks", "scripts"}
_REPORT = f"{OUTPUT_FOLDER}/junit.xml"
# One failure, or one file that cannot be imported, must not keep the other tests from running.
_TO_THE_END = "--maxfail=0 --continue-on-collection-errors"


def jobs(files: Files) -> Iterator[tuple[str, Job]]:
    tests = [path for path in files.matching("*.py") if roles.is_module(path)]
    if not tests and not files.matching("pytest.ini", "conftest.py"):
        return
    declared = re.sub(r"(?m)^\s*#.*", "", files.text(*_SETTINGS))
    tools = _Tools(files, declared + files.text(*_AUTOMATION))
    if re.search(r"ext_modules|cythonize", files.text("setup.py")):
        yield "build", Job(_build_extensions(tools))
    uses_unittest = all("TestCase" in files.text_of(path) or "def test" not in files.text_of(path) for path in tests)
    if "pytest" not in declared and not files.matching("pytest.ini", "*conftest.py") and uses_unittest:
        yield "tests", Job(f"{tools.python} -m unittest discover --verbose --buffer{_start(files, tests)}")
    else:
        yield "tests", _pytest(files, tools, declared)
        if passed_over := _passed_over(files, declared):
            yield "unittest", Job(f"{tools.python} -m unittest --verbose --buffer {shlex.join(passed_over)}", "tests")
    if tools.uses("ruff", "ruff.toml", ".ruff.toml"):
        yield "lint", Job(f"{tools.prefix}ruff check --no-fix --no-cache --output-format=concise")
    elif tools.uses("flake8", ".flake8"):
        yield "lint", Job(f"{tools.prefix}flake8")
    if tools.uses("mypy", "mypy.ini", ".mypy.ini"):
        has_targets = re.search(
            r"(?m)^\[(?:tool\.)?mypy\][^\[]*?^(?:files|packages|modules) *=", files.text(*_SETTINGS, "*mypy.ini"), re.S
        )
        yield (
            "types",
            Job(
                f"{tools.prefix}mypy --no-pretty {'' if has_targets else shlex.join(_sources(files) or ['.'])}".strip()
            ),
        )
    elif tools.uses("pyright", "pyrightconfig.json"):
        yield "types", Job(f"{tools.prefix}pyright")


class _Tools:
    def __init__(self, files: Files, mentions: str) -> None:
        self._files, self._mentions = files, mentions
        self._environment = next(
            (files.home / name for name in (".venv", "venv") if (files.home / name).is_dir()), None
        )
        self.prefix = "uv run " if files.has_here_or_at_top("uv.lock") and shutil.which("uv") else ""
        self.python = self.prefix + ("python" if self.prefix or self.is_installed("python") else "python3")

    def is_installed(self, name: str) -> bool:
        return bool(shutil.which(name) or (self._environment and (self._environment / "bin" / name).exists()))

    def uses(self, name: str, *settings: str) -> bool:
        """Only what can be run here, since a project may leave its linter to pre-commit."""
        is_named = bool(re.search(rf"\b{name}\b", self._mentions) or self._files.matching(*settings))
        is_locked = bool(self.prefix) and f'name = "{name}"' in self._files.text("uv.lock")
        return is_named and (is_locked or self.is_installed(name))


def _build_extensions(tools: _Tools) -> str:
    """In place, and without changing the environment, which may lack a setuptools that is new enough."""
    build = "setup.py --quiet build_ext --inplace --force"
    if tools.prefix:
        return f"{tools.prefix}--with setuptools python {build}"
    isolated = f"-m pip install --quiet --no-deps --upgrade --target {OUTPUT_FOLDER}/built --editable ."
    return f"{tools.python} {build} || {tools.python} {isolated}"


def _pytest(files: Files, tools: _Tools, declared: str) -> Job:
    options = f"--junitxml={_REPORT} {_TO_THE_END}"
    if not (tools.prefix or tools.is_installed("pytest")) and re.search(
        r"pytest.*posargs", files.text("tox.ini", "pyproject.toml")
    ):
        return Job(f"tox run -e py -- {options} {{files}}", report=_REPORT)
    if not re.search(r"pytest[-_]cov\b|--cov\b", declared + files.text("pytest.ini")):
        return Job(f"{tools.python} -m pytest {options} {{files}}", report=_REPORT)
    coverage = f"{OUTPUT_FOLDER}/coverage.xml"
    measured = " ".join(shlex.quote(f"--cov={folder}") for folder in _sources(files)) or "--cov"
    command = f"{tools.python} -m pytest {options} {measured} --cov-report=xml:{coverage} {{files}}"
    return Job(command, report=_REPORT, coverage=coverage)


def _start(files: Files, tests: list[str]) -> str:
    """unittest looks only in packages."""
    folder = PurePosixPath(min(tests, key=len)).parent
    return "" if not folder.name or f"{folder}/__init__.py" in files.paths else f" -s {shlex.quote(str(folder))}"


def _passed_over(files: Files, declared: str) -> list[str]:
    """The files of unittest's cases whose names pytest does not collect."""
    if "python_files" in declared + files.text("pytest.ini"):
        return []
    others = (path for path in files.matching("*.py") if not re.search(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$", path))
    tests = re.compile(r"(?ms)^class \w+\((?:unittest\.)?TestCase\).*^\s+def test")
    return [path for path in others if not re.match("docs?/|examples?/", path) and tests.search(files.text_of(path))]


def _sources(files: Files) -> list[str]:
    """Without them, coverage counts the tests and misses modules that no test imports."""
    if files.matching("src/*.py"):
        return ["src"]
    packages = {path.partition("/")[0] for path in files.matching("*/__init__.py") if path.count("/") == 1}
    return sorted(packages - _NOT_SOURCE)
