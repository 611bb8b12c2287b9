"""`reason trust`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import output_options
from reason.cli.output import Output

if TYPE_CHECKING:
    from reason_contracts.trust import TrustStatus

_project_option = click.option(
    "--project", type=click.Path(path_type=Path), help="The project's folder.  [default: the current folder]"
)


@click.group("trust")
def trust_command() -> None:
    """Allow a project's configuration to run programs.

    A project's .reason/config.json can name programs to run and servers to contact. Someone else may have written it,
    so reason does neither until you trust it.

    \b
    Examples:
      reason trust status
      reason trust add
    """


def _described(status: "TrustStatus") -> Iterator[str]:
    yield f"{status.state.replace('_', ' ')}: {status.config_path}"
    yield from (f"  {'may' if status.trusted else 'wants to'} {action}" for action in status.allows)
    yield from (f"  watched: {identity.path}" for identity in status.executable_identities)


@trust_command.command("status")
@_project_option
@output_options("human", "json")
def status_command(output: Output, /, project: Path | None) -> None:
    """Show what a project wants to do, and whether it is trusted."""
    from reason.settings.trust_store import trust_status

    status = trust_status(project or Path())
    output.result(status, lambda terminal: terminal.plain(_described(status)))


@trust_command.command("add")
@_project_option
@output_options("human", "json")
def add_command(output: Output, /, project: Path | None) -> None:
    """Trust the project's configuration as it is now.

    The trust ends when that configuration changes, or a program or script that it names does.
    """
    from reason.settings.trust_store import add_trust

    status = add_trust(project or Path())
    output.result(status, lambda terminal: terminal.plain(_described(status)))


@trust_command.command("list")
@output_options("human", "json")
def list_command(output: Output, /) -> None:
    """List the projects that you have trusted."""
    from reason.settings.trust_store import list_trust

    found = list_trust()
    output.result(found, lambda terminal: terminal.plain([p.project_path for p in found.projects] or ["none"]))


@trust_command.command("revoke")
@_project_option
@click.option("--all", "everything", is_flag=True, help="Stop trusting every project.")
@output_options("human", "json")
def revoke_command(output: Output, /, project: Path | None, everything: bool) -> None:
    """Stop trusting a project's configuration."""
    from reason.settings.trust_store import revoke_trust

    if everything and project:
        raise click.UsageError("give --project or --all, not both")
    done = revoke_trust(None if everything else project or Path())
    output.result(done, lambda terminal: terminal.plain([f"revoked: {done.revoked}"]))
