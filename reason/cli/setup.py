"""`reason setup`."""

from typing import TYPE_CHECKING

import click

from reason.cli.auth import KeyCommand, at_terminal, read_key
from reason.cli.model import choice_options, refuse_other_config, saved_lines
from reason.cli.options.common import output_options
from reason.cli.output import Output
from reason_contracts.errors import CredentialsError, ReasonError

if TYPE_CHECKING:
    from reason.models.providers import Provider

_MOST_SHOWN = 20


def _prompt_for_provider(provider: str | None, base_url: str | None) -> tuple[str, str | None]:
    from reason.admin.default_model import needs_address
    from reason.models.providers import PROVIDERS, provider_named

    if provider is None:
        click.echo(f"Providers: {', '.join(PROVIDERS)}", err=True)
    named = provider_named(provider or click.prompt("Provider", err=True))
    return named.name, base_url or (click.prompt("Address", err=True) if needs_address(named) else None)


def _prompt_for_model(output: Output, provider: "Provider", base_url: str | None) -> str:
    from reason.models.listing import served_models

    try:
        served = served_models(provider, base_url) if provider.has_listing else []
    except ReasonError as error:
        served = []
        output.note(f"note: its models could not be listed: {error}")
    if served:
        output.note(f"It serves: {', '.join(served[:_MOST_SHOWN])}{', …' if served[_MOST_SHOWN:] else ''}")
    return str(click.prompt("Model", err=True))


@click.command("setup", cls=KeyCommand)
@click.option("--provider", help="The service that runs the model. `reason models` lists them.")
@click.option("--model", help="The name of the model.")
@choice_options
@click.option("--non-interactive", is_flag=True, help="Ask no questions, and use only these options.")
@click.option("--credential-stdin", "piped", is_flag=True, help="Read the API key from standard input, and store it.")
@click.option(
    "--from-env", is_flag=True, help="Copy the API key from the provider's environment variable, and store it."
)
@click.option("--replace-credential", "replace", is_flag=True, help="Replace the key if one is already stored.")
@click.option(
    "--live-check/--skip-live-check",
    "live",
    default=None,
    help="Whether to try the model with one short call, which may be billed.",
)
@output_options("human", "json")
def setup_command(
    output: Output,
    /,
    provider: str | None,
    model: str | None,
    base_url: str | None,
    non_interactive: bool,
    piped: bool,
    from_env: bool,
    replace: bool,
    live: bool | None,
) -> None:
    """Choose a model, store its API key, and try it.

    In a terminal, it asks for whatever you leave out. Only the commands that call a model need this: `check` and
    `gate` work without one.

    \b
    Examples:
      reason setup
      reason setup --provider ollama --model qwen3:8b --non-interactive
    """
    from reason.admin.auth import Keys, keyed_provider, login, uses_stored_key
    from reason.admin.default_model import draft
    from reason.admin.setup import set_up

    refuse_other_config(output)
    asks = at_terminal() and not non_interactive
    if piped and from_env:
        raise click.UsageError("give --credential-stdin or --from-env, not both")
    if replace and not (asks or piped or from_env):
        raise click.UsageError("--replace-credential needs --credential-stdin or --from-env")
    if asks:
        provider, base_url = _prompt_for_provider(provider, base_url)
    if provider is None:
        raise click.UsageError("give --provider; `reason models` lists them")
    chosen, keys = draft(provider, model or ("?" if asks else None), base_url), Keys()
    address = chosen.settings.config.run.base_url
    if piped or from_env or replace or (asks and keys.source(chosen.provider, address) == "missing"):
        named = keyed_provider(provider)
        if not uses_stored_key(named, address):
            raise CredentialsError(f"a stored key would not be sent to this address; keep it in {named.key_variable}")
        login(named, lambda: read_key(named, piped=piped, from_env=from_env), replace=replace)
    if model is None:
        chosen = draft(provider, _prompt_for_model(output, chosen.provider, address), base_url)
    if live is None:
        live = asks and click.confirm("Try it with one short call, which may be billed?", err=True)
    done = set_up(chosen, keys, live=live)
    lines = [
        *saved_lines(done),
        f"key: {done.credential_source.replace('_', ' ')}",
        f"live check: {done.live_readiness}",
    ]
    output.result(done, lambda terminal: terminal.plain([*lines, f"try: {done.first_command}"]))
