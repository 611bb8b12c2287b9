"""The options that name a resolver."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reason.cli.options.common import pair_option, stacked

if TYPE_CHECKING:
    from reason.resolution.resolve import ResolverOptions
    from reason.settings.layers import Settings

_POSITIVE = click.IntRange(min=1)

resolver_options = stacked(
    click.option(
        "--resolver-command",
        metavar="PROGRAM",
        help="A resolver: a program that reason asks for evidence that is missing.",
    ),
    click.option(
        "--resolver-arg",
        "resolver_args",
        multiple=True,
        metavar="ARG",
        help="An argument to pass to the resolver. Can be repeated.",
    ),
    click.option(
        "--resolver-timeout-ms",
        type=_POSITIVE,
        metavar="N",
        help="How long the resolver may run, in milliseconds.  [default: 30000]",
    ),
    click.option(
        "--resolver-max-response-bytes",
        type=_POSITIVE,
        metavar="N",
        help="The most that the resolver may print, in bytes.  [default: 1048576]",
    ),
    pair_option(
        "--resolver-fact",
        "resolver_facts",
        help="A fallback fact, used only if a claim needs it and the evidence lacks it.",
    ),
    click.option(
        "--max-resolution-attempts",
        type=_POSITIVE,
        metavar="N",
        help="The most resolver calls to make in total.  [default: 3 for each missing fact]",
    ),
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

    def options(self, settings: "Settings") -> "ResolverOptions":
        from reason.resolution.resolve import ResolverOptions

        return ResolverOptions(settings.config.resolution, self.resolver_facts, self.max_resolution_attempts)

    def command(self) -> dict[str, Any]:
        fields = ("program", "args", "timeout_ms", "max_response_bytes")
        return {name: value for name, value in zip(fields, self, strict=False) if value not in (None, ())}
