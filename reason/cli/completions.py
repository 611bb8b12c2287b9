"""`reason completions`, and answering a shell that asks for some."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_SHELLS = ("bash", "zsh", "fish")


@click.command("completions")
@click.argument("shell", type=click.Choice(_SHELLS))
@click.pass_context
def completions_command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
      reason completions bash > ~/.local/share/bash-completion/completions/reason
      reason completions zsh > "${fpath[1]}/_reason"
      reason completions fish > ~/.config/fish/completions/reason.fish
    """
    from click.shell_completion import get_completion_class

    if completer := get_completion_class(shell):
        click.echo(completer(context.find_root().command, {}, "reason", "_REASON_COMPLETE").source())


def offer_files() -> None:
    """Most values here are paths, so where click knows of nothing, the shell is to offer files."""
    from click import shell_completion

    for plain in filter(None, map(shell_completion.get_completion_class, _SHELLS)):

        class WithFiles(plain):  # type: ignore[valid-type,misc]
            def get_completions(self, args: list[str], incomplete: str) -> "list[CompletionItem]":
                found: list[CompletionItem] = super().get_completions(args, incomplete)
                return found or [shell_completion.CompletionItem(incomplete, "file")]

        shell_completion.add_completion_class(WithFiles)
