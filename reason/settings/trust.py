"""Project trust: until it is trusted, a repository's configuration cannot start a program or redirect a key."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from reason.settings.places import PROJECT_CONFIG
from reason_contracts.codec import to_json, unstructure
from reason_contracts.config import MCP_VERSIONS, Config, Program, Resolution
from reason_contracts.errors import ProjectTrustError
from reason_contracts.trust import CONTRACT, Identity, TrustState, TrustStatus, TrustStore

_FIRST_MCP_VERSIONS, _FIRST_PLANNER_MAX_TOKENS = ("2026-07-28", "2025-11-25"), 256


def _programs(config: Config) -> list[Program]:
    resolution = config.resolution
    blocks = [resolution.external_command, resolution.mcp_readonly, resolution.trusted_command]
    return [*filter(None, blocks), *(resolution.investigation.capabilities if resolution.investigation else ())]


def _risky_run_settings(config: Config) -> dict[str, str | None]:
    """Return the `run` settings that need trust: a base URL gets the key and evidence; a CLI provider is a program."""
    run = config.run
    risky = run.base_url is not None or (run.provider or "").lower().endswith("cli")
    return {"provider": run.provider, "base_url": run.base_url} if risky else {}


def _describe_permissions(config: Config) -> Iterator[str]:
    """Yield, in words for the owner, each thing that trusting this configuration allows."""
    yield from (f"run {shlex.join([block.program, *block.args])}" for block in _programs(config))
    if remote := config.resolution.mcp_remote_readonly:
        yield f"call {remote.endpoint}" + (f", signing in at {remote.oauth.issuer}" if remote.oauth else "")
    if web := config.resolution.web:
        hosts = f", and fetch pages from {', '.join(web.allow_hosts)}" if web.allow_hosts else ""
        yield f"send questions to {web.endpoint or web.service}{hosts}"
    for database in (config.databases or {}).values():
        password = f", with the password from {database.password_from}" if database.password_from else ""
        yield f"query {database.url}{password}" + (f", through {database.driver}" if database.driver else "")
    if run := _risky_run_settings(config):
        yield f"send prompts and the provider's key to {run['base_url'] or run['provider']}"


def _executable(project: Path, program: str) -> Path:
    found = program if os.path.dirname(program) else shutil.which(program)  # noqa: PTH120 - Path drops "./"
    if found is None or not (path := project / found).is_file():
        raise ProjectTrustError(f"{PROJECT_CONFIG}: the program {program} was not found")
    # The program itself may be a symlink out of the project, as a venv's python is. Its target is hashed.
    if found == program and not Path(program).is_absolute() and not path.parent.resolve().is_relative_to(project):
        raise ProjectTrustError(f"{PROJECT_CONFIG}: the program {program} lies outside the project")
    return path.resolve()


def _scripts(project: Path, args: tuple[str, ...]) -> Iterator[Path]:
    """Yield the project files that `args` name: directly, in a shell command, after `=`, or as a Python module."""
    words = [*args, *(word for argument in args for word in re.split(r"""[\s=;&|<>()'"]+""", argument))]
    # The command may first change to any folder that it names, as in `cd tools && sh fetch.sh`.
    folders = dict.fromkeys([project, *(project / word for word in words if os.path.isdir(project / word))])  # noqa: PTH112
    for folder, (before, word) in product(folders, zip(["", *words], words, strict=False)):
        paths = [folder / word, folder / f"{word}.js", folder / word / "__main__.py"]
        if before == "-m" or word.startswith("-m"):
            package = folder / word.removeprefix("-m").partition(".")[0]
            paths += [Path(f"{package}.py"), *(package.rglob("*.py") if package != folder else ())]
        yield from (path.resolve() for path in paths if os.path.isfile(path) and _is_inside(path, project))  # noqa: PTH113


def _is_inside(path: Path, project: Path) -> bool:
    return path.parent.resolve().is_relative_to(project) or path.resolve().is_relative_to(project)


def _identity(path: Path) -> Identity:
    try:
        with path.open("rb") as file:
            return Identity(str(path), hashlib.file_digest(file, "sha256").hexdigest())
    except OSError as error:
        raise ProjectTrustError(f"{path}: {error.strerror}") from None


def _with_first_defaults(resolution: Resolution) -> dict[str, Any]:
    """Stored fingerprints cover defaults too. Hash each as it first was, so that an upgrade ends nobody's trust."""
    plain: dict[str, Any] = unstructure(resolution)
    investigation = plain.get("investigation", {})
    investigation.setdefault("planner_max_tokens", _FIRST_PLANNER_MAX_TOKENS)
    for block in (plain.get("mcp_readonly", {}), *investigation.get("capabilities", ())):
        if tuple(block.get("supported_protocol_versions", ())) == MCP_VERSIONS:
            block["supported_protocol_versions"] = _FIRST_MCP_VERSIONS
    return plain


def status(project: Path, config: Config | None, store: TrustStore) -> TrustStatus:
    """Return a project's trust status. `project` is a resolved path, and `config` its configuration, if any."""
    approval, allows = store.projects.get(str(project)), tuple(_describe_permissions(config)) if config else ()
    state: TrustState = "missing_config" if config is None else "not_required"
    fingerprint, programs, identities = None, [], []
    if config and config.resolution.trusted_command:
        state = "forbidden_authority"
    elif config and allows:
        if not (project / PROJECT_CONFIG).resolve().is_relative_to(project):
            raise ProjectTrustError(f"{PROJECT_CONFIG}: it is a link that leads outside the project")
        programs = [_executable(project, block.program) for block in _programs(config)]
        scripts = [path for block in _programs(config) for path in _scripts(project, block.args)]
        identities = list(map(_identity, sorted({*programs, *scripts})))
        facts = [
            CONTRACT,
            _with_first_defaults(config.resolution),
            _risky_run_settings(config),
            list(map(unstructure, identities)),
            *([name, unstructure(database)] for name, database in (config.databases or {}).items()),
        ]
        fingerprint = f"sha256:{hashlib.sha256(to_json(facts, indent=0)).hexdigest()}"
        state = "untrusted" if not approval else "trusted" if approval.config_fingerprint == fingerprint else "stale"
    return TrustStatus(
        project_path=str(project),
        config_path=str(project / PROJECT_CONFIG),
        config_exists=config is not None,
        high_risk_config=bool(allows),
        trusted=state == "trusted",
        state=state,
        current_fingerprint=fingerprint,
        stored_fingerprint=approval.config_fingerprint if approval else None,
        executable_programs=tuple(map(str, programs)),
        executable_identities=tuple(identities),
        allows=allows,
    )


def refuse_untrusted(found: TrustStatus) -> None:
    advice = "read it, then run `reason trust add`; or pass --no-config"
    causes = {
        "forbidden_authority": "a project cannot set trusted_command; move it to your own configuration, or --config",
        "untrusted": f"it would {'; '.join(found.allows)[:300]}, and is not trusted; {advice}",
        "stale": f"it, or a program or script that it names, has changed since it was trusted; {advice}",
    }
    if found.state in causes:
        raise ProjectTrustError(f"{PROJECT_CONFIG}: {causes[found.state]}")
