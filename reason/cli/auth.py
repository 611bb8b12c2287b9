"""`reason auth`."""

import sys
from typing import TYPE_CHECKING, Literal

import click

from reason.cli.options.common import output_options
from reason.cli.output import Output
from reason_contracts.errors import ConfigurationError, CredentialsError

if TYPE_CHECKING:
    from reason.models.providers import Provider


class KeyCommand(click.Command):
    """Refuses an extra argument without printing it, as click would: here it is likely to be a key."""

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if super().parse_args(ctx, args) and not ctx.resilient_parsing:
            raise click.UsageError("too many arguments; a key is never one, so type it when asked or pipe it in", ctx)
        return []


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def read_key(provider: "Provider", *, piped: bool, from_env: bool) -> str:
    from reason.admin.auth import environment_key
    from reason.evidence.disk import STDIN, read_bytes

    if from_env:
        return environment_key(provider)
    if piped:
        return read_bytes(STDIN).decode("utf-8-sig", errors="replace")
    if not at_terminal():
        raise CredentialsError("there is no terminal to ask for the key on; give --stdin or --from-env")
    return str(click.prompt(f"Key for {provider.name}", hide_input=True, err=True))


def _provider(output: Output, name: str | None) -> "Provider":
    from reason.admin.auth import keyed_provider
    from reason.cli.options.settings import load_settings

    if not (name := name or load_settings(output).config.run.provider):
        raise ConfigurationError("no provider is configured; name one of those in `reason auth list`")
    return keyed_provider(name)


@click.group("auth")
def auth_command() -> None:
    """Store or remove the API keys of model providers.

    Keys are kept in your system's keyring. A key in the provider's environment variable is used in preference to a
    stored one.

    \b
    Examples:
      reason auth login anthropic
      reason auth list
    """


@auth_command.command("login", cls=KeyCommand)
@click.argument("provider", required=False)
@click.option("--stdin", "piped", is_flag=True, help="Read the key from standard input.")
@click.option("--from-env", is_flag=True, help="Copy the key from the provider's environment variable.")
@click.option("--replace", is_flag=True, help="Replace the key if one is already stored.")
@output_options("human", "json")
def login_command(output: Output, /, provider: str | None, piped: bool, from_env: bool, replace: bool) -> None:
    """Store a provider's API key in the keyring.

    It asks for the key without showing what you type. PROVIDER defaults to the configured one.
    """
    from reason.admin.auth import login

    if piped and from_env:
        raise click.UsageError("give --stdin or --from-env, not both")
    named = _provider(output, provider)
    done = login(named, lambda: read_key(named, piped=piped, from_env=from_env), replace=replace)
    lines = [f"{'replaced' if done.replaced else 'stored'} the key for {done.provider}"]
    if done.effective_source != "os_store":
        lines.append(f"{named.key_variable} is set, and comes first")
    output.result(done, lambda terminal: terminal.plain(lines))


@auth_command.command("logout", cls=KeyCommand)
@click.argument("provider", required=False)
@output_options("human", "json")
def logout_command(output: Output, /, provider: str | None) -> None:
    """Remove a provider's API key from the keyring.

    PROVIDER defaults to the configured one.
    """
    from reason.admin.auth import logout

    done = logout(named := _provider(output, provider))
    lines = [f"{'removed the' if done.removed else 'there was no'} stored key for {done.provider}"]
    if done.effective_source != "missing":
        lines.append(f"{named.key_variable} is still set")
    output.result(done, lambda terminal: terminal.plain(lines))


def _show(output: Output, operation: Literal["status", "list"], provider: str | None) -> None:
    from reason.admin.auth import statuses
    from reason_contracts.results.accounts import KeyStatuses

    found = statuses(provider)
    lines = (f"{s.provider:19}{s.environment_variable:22}{s.effective_source.replace('_', ' ')}" for s in found)
    output.result(KeyStatuses(operation, found), lambda terminal: terminal.plain(lines))


@auth_command.command("status", cls=KeyCommand)
@click.argument("provider", required=False)
@output_options("human", "json")
def status_command(output: Output, /, provider: str | None) -> None:
    """Show where a provider's API key would be read from.

    The key itself is never shown. Without PROVIDER, every provider that takes a key is listed.
    """
    _show(output, "status", provider)


@auth_command.command("list", cls=KeyCommand)
@output_options("human", "json")
def list_command(output: Output, /) -> None:
    """Show where each provider's API key would be read from."""
    _show(output, "list", None)
