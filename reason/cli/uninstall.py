"""`reason uninstall`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import confirm, output_options, yes_option
from reason.cli.output import Output
from reason.cli.update import running_installer

if TYPE_CHECKING:
    from reason_contracts.results.install import Removal


@click.command("uninstall")
@click.option("--dry-run", is_flag=True, help="Show what would be removed, and remove nothing.")
@click.option("--purge-data", is_flag=True, help="Also delete your sessions, library and configuration.")
@click.option(
    "--purge-credentials", is_flag=True, help="Also delete the API keys and tokens that reason stored in the keyring."
)
@yes_option
@output_options("human", "json")
def uninstall_command(output: Output, /, yes: bool, **options: bool) -> None:
    """Uninstall reason.

    Your sessions, library, configuration and API keys are kept, unless you ask for them to be deleted.

    \b
    Example:
      reason uninstall --dry-run
    """
    from reason.admin import uninstall

    removal = uninstall.plan(**options)
    if removal.dry_run:
        return output.result(removal, lambda terminal: terminal.plain(_removal_lines(removal)))
    for line in _removal_lines(removal):
        output.note(line)
    confirm("Go ahead?", yes=yes)
    with running_installer(output, "uninstalling"):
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
