"""`reason init`."""

from pathlib import Path

import click

from reason.cli.output import Output
from reason.gate.hooks.agents import AGENTS


@click.command("init")
@click.option(
    "--hook",
    "agent",
    type=click.Choice(list(AGENTS)),
    help="Also install a hook that runs the gate whenever this coding agent is about to stop.",
)
@click.option("--force", is_flag=True, help="Replace reason.toml if it already exists.")
@click.option("--no-config", is_flag=True, hidden=True, expose_value=False)
@click.pass_obj
def init_command(output: Output, /, agent: str | None, force: bool) -> None:
    """Set up `reason gate` for the project in this folder.

    It finds the project's commands for tests, lint, type checks and the build, and writes them to reason.toml for you
    to review. It runs none of the project's code.

    \b
    Examples:
      reason init
      reason init --hook claude
    """
    from reason.gate.init.write import initialize

    lines = initialize(Path(), force=force, agent=agent)
    output.lines(lambda terminal: terminal.plain(lines))
