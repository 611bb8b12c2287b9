"""The flags that override configuration, and loading it only where there is any."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reason.cli.options.common import pair_option, stacked
from reason.cli.output import Output
from reason.settings.places import layer_paths

if TYPE_CHECKING:
    from reason.settings.layers import Settings

_POSITIVE = click.IntRange(min=1)

resolver_options = stacked(
    click.option("--resolver-command", metavar="PROGRAM", help="A program to ask for missing evidence."),
    click.option("--resolver-arg", "resolver_args", multiple=True, metavar="ARG", help="An argument for it."),
    click.option("--resolver-timeout-ms", type=_POSITIVE, metavar="N", help="How long it may take."),
    click.option("--resolver-max-response-bytes", type=_POSITIVE, metavar="N", help="How much it may print."),
    pair_option("--resolver-fact", "resolver_facts", help="A fact that is only used if a claim lacks it."),
    click.option("--max-resolution-attempts", type=_POSITIVE, metavar="N", help="Calls in all.  [default: 3 a key]"),
)


class ResolverFlags(NamedTuple):
    resolver_command: str | None = None
    resolver_args: Sequence[str] = ()
    resolver_timeout_ms: int | None = None
    resolver_max_response_bytes: int | None = None
    resolver_facts: Sequence[tuple[str, str]] = ()
    max_resolution_attempts: int | None = None

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "ResolverFlags":
        return cls(*map(options.pop, cls._fields))

    def command(self) -> dict[str, Any]:
        fields = ("program", "args", "timeout_ms", "max_response_bytes")
        return {name: value for name, value in zip(fields, self, strict=False) if value not in (None, ())}


def has_settings(output: Output) -> bool:
    """Most runs have no configuration, and should not pay for the code that reads it."""
    paths = layer_paths(output.config, discover=not output.no_config)
    return output.config is not None or any(path.exists() for path in paths.values())


def load_settings(
    output: Output, run: Mapping[str, Any] | None = None, resolver: ResolverFlags | None = None
) -> "Settings":
    """Also gives `output` the configured format, unless a flag chose one."""
    from reason.settings import load

    command = resolver.command() if resolver else {}
    settings = load.load_settings(output.config, discover=not output.no_config, run=run, command=command)
    if not output.format_was_chosen and settings.origins["run.format"] != "default":
        output.format = settings.config.run.format or output.format
    return settings
