"""Detect whether pip, pipx or uv installed this copy, and run that installer."""

import os
import shlex
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from reason_contracts.activity import note_begun
from reason_contracts.errors import ReleaseError
from reason_contracts.extras import DISTRIBUTION
from reason_resolvers.process import Finished, run

_TIMEOUT_SECONDS = 1_800


class Installer(NamedTuple):
    """An installer's commands. `environment` points it at this copy, even if its own settings have changed."""

    name: str
    install: Sequence[str]
    uninstall: Sequence[str]
    environment: dict[str, str]


def detect_installer() -> Installer:
    home = Path(sys.prefix)
    if (home / "pipx_metadata.json").exists():
        environment = {"PIPX_HOME": str(home.parent.parent)}
        return Installer("pipx", ["pipx", "install", "--force"], ["pipx", "uninstall", home.name], environment)
    if (receipt := home / "uv-receipt.toml").exists():
        program = Path(tomllib.loads(receipt.read_text("utf-8"))["tool"]["entrypoints"][0]["install-path"])
        environment = {"UV_TOOL_DIR": str(home.parent), "UV_TOOL_BIN_DIR": str(program.parent)}
        install = ["uv", "tool", "install", "--force", "--python", os.path.realpath(sys.executable)]
        return Installer("uv", install, ["uv", "tool", "uninstall", home.name], environment)
    if (_distribution().read_text("INSTALLER") or "").strip() == "uv":
        here = ["--python", sys.executable]
        return Installer("uv", ["uv", "pip", "install", *here], ["uv", "pip", "uninstall", *here, DISTRIBUTION], {})
    pip = [sys.executable, "-P", "-m", "pip"]
    return Installer("pip", [*pip, "install"], [*pip, "uninstall", "--yes", DISTRIBUTION], {})


def _distribution() -> metadata.Distribution:
    try:
        return metadata.distribution(DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise ReleaseError("this copy runs from its source, and no installer knows of it") from None


def installed_extras() -> list[str]:
    """Return the extras that are installed, which an update must keep."""
    found = _distribution()
    requirements = [Requirement(text) for text in found.requires or ()]
    offered = (extra for extra in found.metadata.get_all("Provides-Extra") or () if extra != "dev")
    return [
        extra
        for extra in offered
        if all(
            _is_installed(requirement.name)
            for requirement in requirements
            if requirement.marker and requirement.marker.evaluate({"extra": extra})
        )
    ]


def _is_installed(name: str) -> bool:
    with suppress(metadata.PackageNotFoundError):
        return bool(metadata.version(name))
    return False


def run_command(
    command: Sequence[str], environment: dict[str, str] | None = None, *, failure_message: str | None = None
) -> Finished:
    """Run git or an installer, and raise ReleaseError if it fails.

    It runs outside the current folder, whose files could configure an installer.
    """
    inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    env = inherited | {"GIT_TERMINAL_PROMPT": "0"} | (environment or {})
    # An installer may replace or remove the supervisor's own file.
    note_begun("command")
    done = run(
        command, env=env, cwd=Path(sys.prefix).anchor, timeout=_TIMEOUT_SECONDS, overflow="trim", supervised=False
    )
    if done.outcome != "exited":
        raise ReleaseError(f"{command[0]} could not be run: {done.cause or done.outcome.replace('_', ' ')}")
    if done.exit_code:
        message = (done.stderr.tail or done.stderr.head).decode(errors="replace").strip()[-400:]
        raise ReleaseError(failure_message or f"`{shlex.join(command)}` failed: {message}")
    return done
