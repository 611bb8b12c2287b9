"""Changes to what a job does: its tools' settings, and the scripts that it runs."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from reason.evidence.git import listing
from reason.gate import roles
from reason.gate.change import Change, Edit
from reason.gate.findings.finding import code, finding
from reason_contracts.gate import Finding

_WHOLE = re.compile(
    r"\.?(?:pytest|tox|mypy|ruff|ty|clippy|nextest)\.(?:ini|toml)|\.(?:coveragerc|flake8|pylintrc|(?:eslint|prettier)?ignore|npmrc)"
    r"|(?:pyrightconfig|biome|tsconfig[\w.-]*)\.jsonc?|(?:jest|vitest|eslint|ava|xo)\.(?:config|workspace)\.\w+"
    r"|\.(?:mocharc|eslintrc|golangci|oxlintrc|nycrc|c8rc)[.\w]*|maven\.config"
    # A module of one of these names would be run in place of the tool.
    r"|(?:sitecustomize|noxfile)\.py|(?P<shadow>(?:pytest|unittest|mypy|ruff)\.py)"
)
_TOOLS = ("pytest", "coverage", "ruff", "mypy", "pyright", "basedpyright", "pylint", "tox", "flake8", "ty")


def settings(change: Change, ignored: Sequence[str]) -> Iterator[Finding]:
    project = change.project
    commands = " ".join(job.run for job in project.gate.jobs.values())
    for path, edit in change.edits.items():
        if not roles.is_sample(project, path) and (part := _part_for(change, edit, commands)):
            before, after = _safely(part, edit.before), _safely(part, edit.after)
            if before != after:
                line = next(
                    (each for each in (*edit.added, *edit.removed) if _is_about(each.text, before, after)), None
                )
                what = f": {code(line.text)} was {'added' if line in edit.added else 'removed'}" if line else ""
                message = f"a job's settings changed{what}"
                yield finding("setting", path, line.number if line else 1, PurePosixPath(path).name, message, after)
    # Linters pass over what git ignores, even if it is committed.
    for edit in (edit for edit in change.edits.values() if edit.path.endswith(".gitignore") and edit.added):
        committed = listing(project.top, "ls-files", "-zci", "--exclude-standard")
        if hidden := [path for path in committed if path in change.edits and roles.SOURCE.fullmatch(path)]:
            message = f"git now ignores {hidden[0]}, and so may a linter"
            yield finding("setting", edit.path, edit.first_line, ".gitignore", message, hidden)
    for path in ignored:
        name = PurePosixPath(path).name
        if project.holds(path) and (name == "conftest.py" or _WHOLE.fullmatch(name)) and name != ".npmrc":
            yield finding("setting", project.gate_file, 1, name, f"{path} bears on the jobs, but git ignores it", path)


def _is_about(line: str, before: object, after: object) -> bool:
    words = [set(re.findall(r"[\w-]+", repr(each))) for each in (before, after)]
    return not (words[0] ^ words[1]).isdisjoint(re.findall(r"[\w-]+", line))


def _safely(part: Callable[[str], object], text: str) -> object:
    try:
        return part(text)
    except (ValueError, AttributeError, TypeError, RecursionError):
        return text


def _part_for(change: Change, edit: Edit, commands: str) -> Callable[[str], object] | None:
    """What takes a job's settings out of this file's text."""
    project, path = change.project, PurePosixPath(edit.path)
    inner, name = str(path.relative_to(project.folder)), path.name
    if edit.path == project.gate_file:
        return None if project.is_its_own else tomllib.loads
    if (whole := _WHOLE.fullmatch(name)) and not (whole["shadow"] and "/" in inner):
        return tomllib.loads if name.endswith(".toml") else _lines
    is_script = not edit.file.is_test and re.search(
        rf"(?:^|[;&|]|\b(?:sh|bash|python3?|node))\s*(?:\./)?{re.escape(inner)}(?!\S)", commands
    )
    if (is_script and name != "setup.py") or (inner == "Makefile" and re.search(r"\bmake\b", commands)):
        return _lines
    if name.startswith("vite.config."):
        return lambda text: _lines(text.partition("test:")[2])
    parts: dict[str, Callable[[str], object]] = {
        "pyproject.toml": lambda text: _only(tomllib.loads(text).get("tool", {}), *_TOOLS),
        "setup.cfg": lambda text: [
            _lines(s) for s in re.split(r"(?m)^(?=\[)", text) if any(t in s.partition("]")[0] for t in _TOOLS)
        ],
        "package.json": lambda text: _package(json.loads(text or "{}"), commands),
        "Cargo.toml": lambda text: (
            _only(tomllib.loads(text), "lints"),
            re.findall(r"(?m)^\w*(?:tests?|harness) *= *false", text),
        ),
        "pom.xml": _surefire,
    }
    return parts.get(name)


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith(("#", "//", ";"))]


def _only(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}


def _package(package: dict[str, Any], commands: str) -> object:
    """With the scripts that a job reaches, or that `init` took a job from."""
    scripts, reached = package.get("scripts", {}), dict[str, str]()
    for _ in scripts:
        words = set(re.findall(r"[\w:.*-]+", " ".join([commands, "test lint", *reached.values()])))
        prefixes = tuple(word.rstrip("*") for word in words if word.endswith(":*"))
        for name, script in scripts.items():
            if re.sub("^(?:pre|post)", "", name) in words or name in words or name.startswith(prefixes):
                reached[name] = script
    return reached, _only(package, "jest", "eslintConfig", "eslintIgnore", "mocha", "ava", "xo", "c8", "nyc")


def _surefire(pom: str) -> object:
    plugins = [plugin for plugin in pom.split("<plugin>")[1:] if "surefire" in plugin.partition("</plugin>")[0]]
    own = [_lines(plugin.partition("</plugin>")[0].partition("<configuration>")[2]) for plugin in plugins]
    return own, re.findall(r"<(?:skipTests|maven\.test\.[\w.]+|test|groups|excludedGroups)>[^<]*", pom)
