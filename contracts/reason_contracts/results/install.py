"""The results of `reason update` and `reason uninstall`."""

from typing import Literal

from attrs import define


@define(kw_only=True)
class Update:
    """`direction` is `none` when there is nothing to change to. With `engine_change`, a verdict could differ."""

    operation: Literal["check", "update", "rollback"]
    installer: str
    origin: str
    current_cli_version: str
    current_engine_version: str
    target_cli_version: str
    target_engine_version: str
    tag: str | None = None
    commit: str | None = None
    signature: Literal["verified", "not_checked"] = "not_checked"
    direction: Literal["upgrade", "downgrade", "none"]
    engine_change: bool = False
    applied: bool = False


@define(kw_only=True)
class Removal:
    """`data` and `credentials` list what is purged, or with `dry_run` would be. `kept` lists the data that stays."""

    operation: Literal["uninstall"] = "uninstall"
    dry_run: bool
    command: tuple[str, ...]
    data: tuple[str, ...]
    credentials: tuple[str, ...]
    kept: tuple[str, ...]
    binary_removed: bool = False
    data_removed: bool = False
    credentials_removed: bool = False
