"""Optional dependencies, and where this copy came from."""

import json
import shlex
from importlib import import_module, metadata
from typing import Any

from reason_contracts.errors import ConfigurationError

DISTRIBUTION = "reason-harness"


def require(module: str, *, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise ConfigurationError(f"this needs the {extra} extra; install it with: {install_command(extra)}") from None


def recorded_origin() -> dict[str, Any]:
    """Where the installer says that this copy came from, as PEP 610 gives it."""
    try:
        return dict(json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}"))
    except metadata.PackageNotFoundError:
        return {}


def install_command(extra: str) -> str:
    """It names where this copy came from, since the bare name could fetch a stranger's package."""
    origin = recorded_origin()
    if "url" not in origin:
        return f"pip install '.[{extra}]', in a clone of the project"
    vcs = origin.get("vcs_info")
    url = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return f"pip install {shlex.quote(f'{DISTRIBUTION}[{extra}] @ {url}')}"
