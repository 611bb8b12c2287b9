"""`reason model`, and what `reason setup` shares with it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import output_options, stacked
from reason.cli.output import Output

if TYPE_CHECKING:
    from reason_contracts.results.accounts import ModelChoice, SetUp

choice_options = stacked(
    click.option(
        "--base-url", metavar="URL", help="The server's address, for the providers openai-compatible and azure."
    ),
    click.option("--unlisted", is_flag=True, hidden=True, expose_value=False),
)


def saved_lines(done: "ModelChoice | SetUp") -> Iterator[str]:
    yield f"default model: {done.provider} {done.model}, in {done.config_path}"
    if done.dropped:
        yield f"dropped with the provider before: {', '.join(done.dropped)}"


@click.group("model")
def model_command() -> None:
    """Choose the default model.

    \b
    Example:
      reason model set ollama qwen3:8b
    """


@model_command.command("set")
@click.argument("provider")
@click.argument("model")
@choice_options
@output_options("human", "json")
def set_command(output: Output, /, provider: str, model: str, base_url: str | None) -> None:
    """Save PROVIDER and MODEL as your default model.

    They are written to your user configuration. `reason models` lists the providers, and `reason models PROVIDER`
    lists the models of one.
    """
    from reason.admin.auth import key_trouble
    from reason.admin.default_model import choose, draft

    refuse_other_config(output)
    done = choose(chosen := draft(provider, model, base_url))
    trouble = key_trouble(chosen.provider, done.credential_status)
    output.result(
        done, lambda terminal: terminal.plain([*saved_lines(done), *(["; run: ".join(trouble)] if trouble else [])])
    )


def refuse_other_config(output: Output) -> None:
    if output.config is not None or output.no_config:
        raise click.UsageError("this writes the user's configuration, so it takes neither --config nor --no-config")
