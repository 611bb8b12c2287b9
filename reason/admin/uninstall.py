"""Uninstall `reason` and, only on request, remove its data and credentials."""

from pathlib import Path

from reason.admin.auth import KEYED
from reason.admin.installer import detect_installer, run_command
from reason.models.credentials import account
from reason.settings.files import read_layer
from reason.settings.places import config_folder, data_folder
from reason_contracts.errors import ReleaseError
from reason_contracts.results.install import Removal
from reason_resolvers import vault

# Files are removed by name, never by folder, since REASON_HOME may hold other things.
_SETTINGS_FILES = ("config.json", "project-trust.json", "model-qualifications.json", "serve-*.token")
_DATA_FILES = ("library.sqlite", "library.sqlite-journal", "sessions/*.sqlite", "sessions/*.sqlite-journal")


def plan(*, dry_run: bool, purge_data: bool, purge_credentials: bool) -> Removal:
    """List what would be removed and kept. Nothing is changed."""
    places = ((config_folder(), _SETTINGS_FILES), (data_folder(), _DATA_FILES))
    stored = tuple(str(path) for folder, names in places for name in names for path in sorted(folder.glob(name)))
    return Removal(
        dry_run=dry_run,
        command=tuple(detect_installer().uninstall),
        data=stored if purge_data else (),
        credentials=tuple(name for name in _accounts() if vault.get(name) is not None) if purge_credentials else (),
        kept=() if purge_data else stored,
    )


def _accounts() -> list[str]:
    """Return the keyring accounts to check. A keyring cannot be listed, so only the configured MCP server is known."""
    from reason_resolvers.mcp import oauth_tokens

    config = read_layer(config_folder() / "config.json")
    remote = config.resolution.mcp_remote_readonly if config else None
    return [*map(account, KEYED.values()), *([oauth_tokens.account(remote)] if remote else ())]


def apply(removal: Removal) -> None:
    """Carry out a plan. Data is removed last, so that none is lost if the installer fails."""
    run_command(removal.command, detect_installer().environment)
    removal.binary_removed = True
    removal.credentials_removed = bool([name for name in removal.credentials if vault.remove(name)])
    try:
        for path in removal.data:
            Path(path).unlink(missing_ok=True)
    except OSError as error:
        raise ReleaseError(f"the program is removed, but not {error.filename}: {error.strerror}") from None
    removal.data_removed = bool(removal.data)
