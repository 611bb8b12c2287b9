"""`reason init`."""

from pathlib import Path

import click

from reason.cli.output import Output
from reason.gate.hooks.agents import AGENTS


@click.command("init")
@click.option("--hook", "agent", type=click.Choice(list(AGENTS)), help="Also run the gate whenever this agent stops.")
@click.option("--force", is_flag=True, help="Overwrite reason.toml.")
@click.option("--no-config", is_flag=True, hidden=True, expose_value=False)
@click.pass_obj
def init_command(output: Output, /, agent: str | None, force: bool) -> None:
    """Write a gate that fits the project in this folder.

    reason.toml lists the project's own commands for tests, lint, types and the build. None of its code is run to
    write it.
    """
    from reason.gate.init.write import initialize

    lines = initialize(Path(), force=force, agent=agent)
    output.lines(lambda terminal: terminal.plain(lines))
