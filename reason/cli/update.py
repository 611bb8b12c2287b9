"""`reason update`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import confirm, output_options, yes_option
from reason.cli.output import Output
from reason_contracts.errors import ReleaseError

if TYPE_CHECKING:
    from reason_contracts.results.install import Update

_NEEDED_AFTERWARDS = (
    "msgspec.json",
    "reason.reports.terminal",
    "reason_contracts.codec",
    "reason_contracts.results.envelope",
    "reason_contracts.results.failure",
)


@contextmanager
def running_installer(output: Output, label: str) -> Iterator[None]:
    """Import first what the command still needs: the installer replaces or removes these modules."""
    from reason.cli.progress import progress

    for module in _NEEDED_AFTERWARDS:
        import_module(module)
    with progress(output.note, enabled=output.decorates) as bar:
        bar.report(label, 0, 0)
        yield


@click.command("update")
@click.option("--check", is_flag=True, help="Show whether there is a newer release, and install nothing.")
@click.option("--version", "newer", metavar="V", help="Install this newer release.  [default: the newest]")
@click.option("--rollback", "older", metavar="V", help="Go back to this older release.")
@click.option(
    "--allow-engine-change",
    is_flag=True,
    help="With --yes, install even a release whose rules could give different verdicts.",
)
@yes_option
@output_options("human", "json")
def update_command(
    output: Output, /, check: bool, newer: str | None, older: str | None, allow_engine_change: bool, yes: bool
) -> None:
    """Install a newer release, or go back to an older one.

    Releases come from the git repository that this copy was installed from.

    \b
    Example:
      reason update --check
    """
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
    with running_installer(output, f"installing {update.tag}"):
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
