"""Finding what would keep `reason` from working. Nothing is changed, and nothing is sent unless that is asked for."""

import platform
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import attrs

from reason.admin.auth import KEYED, Keys, key_trouble
from reason.admin.default_model import needs_address
from reason.admin.setup import live_check
from reason.evidence.disk import StrPath
from reason.models import qualifications
from reason.models.providers import provider_named
from reason.settings.layers import Settings
from reason.settings.load import load_settings
from reason.settings.places import data_folder
from reason.settings.trust_store import trust_status
from reason_contracts import ENGINE_VERSION, __version__
from reason_contracts.config import Resolution, Run
from reason_contracts.errors import ReasonError
from reason_contracts.extras import recorded_origin
from reason_contracts.results.accounts import ConfigHealth, Diagnosis, Issue, ProviderHealth
from reason_sessions.folder import SessionFolder


@contextmanager
def _noting(issues: list[Issue], component: str, recovery: str | None = None) -> Iterator[None]:
    try:
        yield
    except ReasonError as error:
        if str(error) not in (issue.message for issue in issues):
            issues.append(Issue("error", component, error.failure_class, str(error), recovery or error.next_command))


def diagnose(explicit: StrPath | None, *, discover: bool, live: bool) -> Diagnosis:
    issues: list[Issue] = []
    keys, health, settings = Keys(), ProviderHealth(), None
    credentials = tuple(map(keys.status, KEYED.values()))
    trust = "unreadable" if discover else "not_read"
    with _noting(issues, "config"):
        settings = load_settings(explicit, discover=discover)
    if discover:
        with _noting(issues, "project_trust"):
            trust = trust_status(Path()).state
    resolution = settings.config.resolution if settings else Resolution()
    if settings:
        with _noting(issues, "provider", "reason setup"):
            _examine_model(settings, keys, health, issues, live)
    sessions = SessionFolder(data_folder())
    issues += _missing_programs(resolution)
    return Diagnosis(
        status="attention" if issues else "ok",
        live_check=live,
        versions={"cli": __version__, "engine": ENGINE_VERSION, "python": platform.python_version()},
        installation={"interpreter": sys.executable, "package": str(Path(__file__).parent.parent)},
        config=ConfigHealth(settings is not None, settings.sources if settings else ()),
        credentials=credentials,
        secret_store="unavailable" if keys.store_failed else "available",
        provider=health,
        sessions={"folder": str(sessions.path), "count": len(sessions.files())},
        update={"origin": recorded_origin().get("url", "unknown"), "next_command": "reason update --check"},
        project_trust=trust,
        mcp="local" if resolution.mcp_readonly else "remote" if resolution.mcp_remote_readonly else "not_configured",
        issues=tuple(
            attrs.evolve(issue, component="project_trust") if issue.failure_class == "project_trust" else issue
            for issue in issues
        ),
    )


def _examine_model(settings: Settings, keys: Keys, health: ProviderHealth, issues: list[Issue], live: bool) -> None:
    run = settings.config.run
    provider = provider_named(run.provider) if run.provider else None
    # A signed-in tool has a default model of its own.
    if not provider or not (run.model or provider.wire == "cli"):
        message = "no default model is set; only the commands that ask a model need one"
        issues.append(Issue("warning", "provider", "configuration", message, "reason setup"))
        return
    health.provider, health.model = provider.name, run.model or "default"
    _examine_tier(run, health, issues)
    if needs_address(provider) and not run.base_url:
        recovery = f"reason model set {provider.name} {shlex.quote(health.model)} --base-url URL"
        issues.append(Issue("error", "provider", "configuration", f"{provider.name} needs an address", recovery))
    elif trouble := key_trouble(provider, keys.source(provider, run.base_url)):
        issues.append(Issue("error", "credentials", "credentials", *trouble))
    elif live:
        health.live_readiness = "failed"
        with _noting(issues, "provider"):
            live_check(settings)
            health.live_readiness = "passed"


def _examine_tier(run: Run, health: ProviderHealth, issues: list[Issue]) -> None:
    with _noting(issues, "qualifications", f"rm {shlex.quote(str(qualifications.store_path()))}"):
        health.tier = found.tier if (found := qualifications.recorded(run)) else None
    if health.tier == "unqualified":
        issues.append(Issue("warning", "provider", "model", f"{run.model} did not qualify", "reason models"))


def _missing_programs(resolution: Resolution) -> Iterator[Issue]:
    for name in ("external_command", "mcp_readonly", "trusted_command"):
        if (block := getattr(resolution, name)) and not shutil.which(block.program):
            message = f'resolution.{name}: the program "{block.program}" cannot be found'
            yield Issue("error", "config", "configuration", message, "reason config sources")
