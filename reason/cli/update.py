"""`reason update` and `reason uninstall`."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import confirm, output_options, yes_option
from reason.cli.output import Output
from reason_contracts.errors import ReleaseError

if TYPE_CHECKING:
    from reason_contracts.results.install import Removal, Update

_NEEDED_AFTERWARDS = (
    "msgspec.json",
    "reason.reports.terminal",
    "reason_contracts.codec",
    "reason_contracts.results.envelope",
    "reason_contracts.results.failure",
)


@contextmanager
def _replacing_ourselves(output: Output, label: str) -> Iterator[None]:
    """Once the installer has run, nothing more can be imported."""
    from reason.cli.progress import progress

    for module in _NEEDED_AFTERWARDS:
        import_module(module)
    with progress(enabled=output.decorates) as report:
        report(label, 0, 0)
        yield


@click.command("update")
@click.option("--check", is_flag=True, help="Only say what there is.")
@click.option("--version", "newer", metavar="V", help="Go up to this release.  [default: the newest]")
@click.option("--rollback", "older", metavar="V", help="Go back to this one.")
@click.option("--allow-engine-change", is_flag=True, help="With --yes: even if verdicts could change.")
@yes_option
@output_options("human", "json")
def update_command(
    output: Output, /, check: bool, newer: str | None, older: str | None, allow_engine_change: bool, yes: bool
) -> None:
    """Change to another release, from the git origin of this one."""
    from reason.admin.update import apply, plan
    from reason.settings.load import release_signer

    if newer is not None and older is not None:
        raise click.UsageError("give --version or --rollback, not both")
    wanted = newer if older is None else older
    update = plan(wanted, rollback=older is not None, signer=release_signer(output.config))
    if check or update.direction == "none":
        update.operation = "check" if check else update.operation
        return output.result(update, lambda terminal: terminal.plain(_update_lines(update)))
    for line in _update_lines(update):
        output.note(line)
    if yes and update.engine_change and not allow_engine_change:
        raise ReleaseError("the engine changes; to go on without being asked, also pass --allow-engine-change")
    confirm(f"Install {update.target_cli_version} with {update.installer}?", yes=yes, preview="--check")
    with _replacing_ourselves(output, f"installing {update.tag}"):
        apply(update)
    return output.result(update, lambda terminal: terminal.plain([f"this is now reason {update.target_cli_version}"]))


def _update_lines(update: "Update") -> Iterator[str]:
    if update.direction == "none":
        yield f"reason {update.current_cli_version}: {update.origin} has no newer tag of a release"
        return
    yield f"reason {update.current_cli_version} → {update.target_cli_version}, from {update.origin}"
    yield f"tag {update.tag}, commit {update.commit}"
    yield (
        "signed by your signer" if update.signature == "verified" else "no signature checked: update.signer is not set"
    )
    if update.engine_change:
        yield f"engine {update.current_engine_version} → {update.target_engine_version}: a verdict could differ"


@click.command("uninstall")
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@click.option("--purge-data", is_flag=True, help="Also delete sessions, the library and your configuration.")
@click.option("--purge-credentials", is_flag=True, help="Also delete the keys in the keyring.")
@yes_option
@output_options("human", "json")
def uninstall_command(output: Output, /, yes: bool, **options: bool) -> None:
    """Remove the program, and keep your data."""
    from reason.admin import uninstall

    removal = uninstall.plan(**options)
    if removal.dry_run:
        return output.result(removal, lambda terminal: terminal.plain(_removal_lines(removal)))
    for line in _removal_lines(removal):
        output.note(line)
    confirm("Go ahead?", yes=yes)
    with _replacing_ourselves(output, "uninstalling"):
        uninstall.apply(removal)
    return output.result(removal, lambda terminal: terminal.plain(["reason is uninstalled"]))


def _removal_lines(removal: "Removal") -> Iterator[str]:
    yield f"to run: {shlex.join(removal.command)}"
    yield from (f"to delete: {path}" for path in removal.data)
    yield from (f"to delete from the keyring: {name}" for name in removal.credentials)
    if not (removal.kept or removal.data):
        yield "there is no stored data"
    if removal.kept:
        yield f"to keep: {len(removal.kept):,} file(s) of data; --purge-data deletes them"
