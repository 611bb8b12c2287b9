"""`reason config`."""

import json

import click

from reason.cli.options.common import output_options
from reason.cli.output import Output


@click.command("config")
@click.argument("part", required=False, type=click.Choice(["list", "sources"]))
@output_options("human", "json")
def config_command(output: Output, /, part: str | None) -> None:
    """Show the current settings, and where each one comes from.

    `reason config list` shows only the settings. `reason config sources` shows only the configuration files that
    reason looks for.
    """
    from reason.settings.load import effective

    found = effective(output.config, discover=not output.no_config)
    lines: list[str] = []
    if part != "list":
        lines += (f"{layer.name:9}{layer.state:10} {layer.path}" for layer in found.sources)
    if part != "sources":
        lines += (
            f"{s.key} = {json.dumps(s.value, default=float, ensure_ascii=False)}  ({s.source})" for s in found.settings
        )
    output.result(found, lambda terminal: terminal.plain(lines))
