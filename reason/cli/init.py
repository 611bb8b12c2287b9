"""`reason init`."""

from pathlib import Path

import click

from reason.cli.output import Output


@click.command("init")
@click.option("--force", is_flag=True, help="Overwrite reason.toml and reason.sh.")
@click.option("--no-config", is_flag=True, hidden=True, expose_value=False)
@click.pass_obj
def init_command(output: Output, /, force: bool) -> None:
    """Write a CI gate that fits this repository, and print how to run it.

    reason.toml holds the checks, and reason.sh captures the runs that they read. None of the repository's code is
    run to write them.
    """
    from reason.gate.init import initialize

    output.write(initialize(Path(), force=force).encode())
