"""The options for output and for gating, and the helpers that other options are built from."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from reason.cli.output import Output

F = TypeVar("F", bound=Callable[..., Any])


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _remember(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    output: Output = context.obj
    output.command = context.command_path.removeprefix("reason ")
    name = str(parameter.name)
    setattr(output, name, value or output.no_config if name == "no_config" else value)
    if name == "format":
        output.format_was_chosen = context.get_parameter_source(name) is not click.core.ParameterSource.DEFAULT
    if output.no_config and output.config is not None:
        raise click.UsageError("give --config or --no-config, not both")


class _Formats(click.Choice[str]):
    """Other tools say "text" for what is "human" here."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert("human" if value == "text" else value, param, ctx)


def output_options(*formats: str) -> Callable[[F], F]:
    """`--format`, whose default is the first of `formats`, and `--plain`. The command is passed the Output."""
    kept: dict[str, Any] = {"callback": _remember, "expose_value": False, "is_eager": True}
    return stacked(
        click.option(
            "-f",
            "--format",
            type=_Formats(formats),
            default=formats[0],
            show_default=True,
            help="How to print the result.",
            **kept,
        ),
        click.option("--plain", is_flag=True, help="Show no colour and no progress bar.", **kept),
        click.option(
            "--config", metavar="FILE", help="Also read this configuration file, which overrides the others.", **kept
        ),
        click.option("--no-config", is_flag=True, help="Ignore all configuration files.", **kept),
        click.pass_obj,
    )


def _pairs(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> list[tuple[str, str]]:
    pairs = [value.partition("=")[::2] for value in values]
    if not all(key.strip() and value.strip() for key, value in pairs):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return [(key.strip(), value) for key, value in pairs]


def pair_option(*names: str, metavar: str = "KEY=VALUE", help: str) -> Callable[[F], F]:
    return click.option(*names, multiple=True, metavar=metavar, callback=_pairs, help=help)


def fail_on_option(default: str | None = None) -> Callable[[F], F]:
    explained = (
        "With reject, exit with 3 if a claim is false, and with 4 if a check of your own is undecided. "
        "With unknown, also exit with 4 if the verdict is unknown for any other reason."
    )
    choices = click.Choice(["reject", "unknown"])
    return click.option("--fail-on", type=choices, default=default, show_default=True, help=explained)


base_option = click.option(
    "--base", metavar="REF", help="The branch or commit that the change started from.  [default: the main branch]"
)
yes_option = click.option("--yes", is_flag=True, help="Do not ask for confirmation.")


def confirm(question: str, *, yes: bool, preview: str = "--dry-run") -> None:
    if not yes and not sys.stdin.isatty():
        raise click.UsageError(f"there is nobody to ask; pass --yes, or {preview}")
    if not yes:
        click.confirm(question, abort=True, err=True)
