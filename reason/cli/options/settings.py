"""Loading the configuration, with the flags that override it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from reason.cli.output import Output
from reason.settings.places import layer_paths

if TYPE_CHECKING:
    from reason.cli.options.resolver import ResolverFlags
    from reason.settings.layers import Settings


def has_settings(output: Output) -> bool:
    """Most runs have no configuration, and should not pay for the code that reads it."""
    paths = layer_paths(output.config, discover=not output.no_config)
    return output.config is not None or any(path.exists() for path in paths.values())


def load_settings(
    output: Output, run: Mapping[str, Any] | None = None, resolver: "ResolverFlags | None" = None
) -> "Settings":
    """Also gives `output` the configured format, unless a flag chose one."""
    from reason.settings import load

    command = resolver.command() if resolver else {}
    settings = load.load_settings(output.config, discover=not output.no_config, run=run, command=command)
    if not output.format_was_chosen and settings.origins["run.format"] != "default":
        output.format = settings.config.run.format or output.format
    return settings
