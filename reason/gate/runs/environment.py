"""The environment that jobs run in."""

import hashlib
import os
import re
import shutil
from pathlib import Path

from reason.evidence import git
from reason.evidence.redaction import Redactor
from reason.gate.project import OUTPUT_FOLDER, Project, storage

# Each variable, and what in its value makes a runner leave tests out or take other settings.
_SELECTING = {
    "PYTEST_ADDOPTS": r".",
    "PYTEST_PLUGINS": r".",
    "TOX_SKIP_ENV": r".",
    "TOX_OVERRIDE": r".",
    "GOFLAGS": r"-(?:test\.)?(?:run|skip|short)\b",
    "NODE_OPTIONS": r"--test-(?:only|name-pattern|skip-pattern)",
    "MAVEN_ARGS": r"-D\S*(?:[tT]est|[gG]roups)|-pl\b",
    "MAVEN_OPTS": r"-D\S*(?:[tT]est|[gG]roups)",
}
_SHAPING = re.compile(r"(?:PY|NODE_|GO|CARGO_|RUST|MAVEN_|JAVA_|UV_|TOX)\w*|PATH|VIRTUAL_ENV|CI|TZ|LANG|LC_ALL")


def selecting() -> dict[str, str]:
    """The variables that jobs are run without."""
    found = {name: os.environ[name] for name, flags in _SELECTING.items() if re.search(flags, os.environ.get(name, ""))}
    return {name: Redactor(os.environ).text(value) for name, value in found.items()}


def for_jobs(project: Project, top: Path) -> dict[str, str]:
    """`top` is that of the working tree, or of a copy."""
    left_out, home = selecting(), top / project.folder
    variables = {name: value for name, value in git.environment().items() if name not in left_out}
    tools = [folder / tools for folder in (home, top) for tools in (".venv/bin", "venv/bin", "node_modules/.bin")]
    _prepend(variables, "PATH", [folder for folder in tools if folder.is_dir()])
    # Otherwise an install that is not editable would be tested in place of the code.
    imports = [home / "src"] if (home / "src").is_dir() and not (home / "src/__init__.py").exists() else []
    if top != project.top:
        imports.insert(0, Path(__file__).with_name("redirect"))
        variables |= {"REASON_GATE_TREE": str(project.top), "REASON_GATE_COPY": str(top)}
        # uv would install the copy into the working tree's environment, and cargo build every dependency anew.
        variables |= {"UV_NO_SYNC": "1", "CARGO_TARGET_DIR": str(storage(project.top) / "target")}
    _prepend(variables, "PYTHONPATH", imports)
    return variables | {"NO_COLOR": "1", "COVERAGE_FILE": str(home / OUTPUT_FOLDER / "coverage")}


def _prepend(variables: dict[str, str], name: str, folders: list[Path]) -> None:
    if folders:
        variables[name] = os.pathsep.join([*map(str, folders), *filter(None, [variables.get(name)])])


def fingerprint(project: Project) -> str:
    """Changes with the variables that tools read, and whenever a package is installed or removed."""
    variables = for_jobs(project, project.top)
    home, python = project.top / project.folder, shutil.which("python3", path=variables.get("PATH"))
    installed = [home / "node_modules", home / "node_modules/.package-lock.json"]
    installed += Path(python).parents[1].glob("lib/python*/site-packages") if python else ()
    times = [path.stat().st_mtime_ns for path in installed if path.exists()]
    shaping = sorted(item for item in variables.items() if _SHAPING.fullmatch(item[0]) and "CURRENT" not in item[0])
    return hashlib.sha256(repr((shaping, times)).encode()).hexdigest()
