"""`reason models`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import output_options
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.settings import load_settings
from reason.cli.output import Output

if TYPE_CHECKING:
    from reason_contracts.results.accounts import Catalog


@click.command("qualify")
@model_options
@output_options("human", "json")
def qualify_command(output: Output, /, **options: Any) -> None:
    """Measure how well a model works with reason.

    The model is asked a set of questions, and to propose and criticise an explanation. These calls may be billed. The
    result is stored, and decides which prompts that model is sent.
    """
    from reason.admin.qualify import qualify
    from reason.inquire.probes import probe

    flags = ModelFlags.taken_from(options)
    settings = load_settings(output, flags.run)
    with output.working():
        done = qualify(flags.model(settings), probe, flags.seed)
    found = done.qualification
    lines = [f"{mark:9}{question}" for question, mark in done.marks.items()]
    lines.append(f"{found.model}: {found.tier}, {found.right} of {found.questions} right")
    output.result(done, lambda terminal: terminal.plain(lines))


class _Models(click.Command):
    """A group cannot take an optional argument, so the one subcommand is picked out here."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        if args[:1] == ["qualify"]:
            return qualify_command.make_context(f"{info_name} qualify", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


def _table(found: "Catalog") -> Iterator[str]:
    for m in found.models:
        mark, key = "*" if m.configured_default else " ", m.credential_status.replace("_", " ")
        yield f"{mark} {m.provider:18}{m.model:31} {m.tier or 'not measured':13} key: {key}"


@click.command("models", cls=_Models)
@click.argument("provider", required=False)
@click.option("--configured", is_flag=True, help="Show only your default model.")
@output_options("human", "json")
def models_command(output: Output, /, provider: str | None, configured: bool) -> None:
    """List the providers, or the models that one of them offers.

    With PROVIDER, it asks that provider for its models. `reason models qualify` measures how well a model works with
    reason.

    \b
    Examples:
      reason models
      reason models ollama
      reason models qualify --provider ollama --model qwen3:8b
    """
    from reason.admin.catalog import catalog
    from reason.models.providers import PROVIDERS, provider_named

    found = catalog(load_settings(output).config.run, provider, configured=configured)
    lines = list(_table(found))
    if not provider:
        lines = lines or ["no default model; run: reason setup"]
    elif not (configured or provider_named(provider).has_listing):
        lines.append(f"{provider} does not list its models; name one yourself")
    elif not (configured or lines):
        lines.append(f"{provider} lists no model")
    if not (provider or configured):
        lines += [f"Providers: {', '.join(PROVIDERS)}", "`reason models PROVIDER` asks one for its models."]
    output.result(found, lambda terminal: terminal.plain(lines))
