"""The paths of configuration and data."""

import os
import sys
from pathlib import Path

PROJECT_CONFIG = Path(".reason", "config.json")


def config_folder() -> Path:
    if home := os.environ.get("REASON_HOME"):
        return Path(home)
    from platformdirs import PlatformDirs, unix

    # Existing configuration on macOS is under ~/.config, as on Linux.
    folders = PlatformDirs if sys.platform == "win32" else unix.Unix
    return folders("reason", appauthor=False, roaming=True).user_config_path


def data_folder() -> Path:
    if home := os.environ.get("REASON_HOME"):
        return Path(home)
    from platformdirs import user_data_path

    return user_data_path("reason", appauthor=False)


def layer_paths(explicit: str | os.PathLike[str] | None, *, discover: bool) -> dict[str, Path]:
    """Return the possible configuration files by layer, weakest first."""
    paths = {"user": config_folder() / "config.json", "project": PROJECT_CONFIG} if discover else {}
    # The project's file needs no trust if it is also the `--config` file or the user's own.
    if paths and PROJECT_CONFIG.resolve() in {Path(p).resolve() for p in (explicit, paths["user"]) if p}:
        del paths["project"]
    return paths | ({} if explicit is None else {"explicit": Path(explicit)})
