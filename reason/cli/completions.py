"""`reason completions`, and answering a shell that asks for some."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_POSIX_SHELLS = ("bash", "zsh", "fish")


@click.command("completions")
@click.argument("shell", type=click.Choice([*_POSIX_SHELLS, "powershell"]))
@click.pass_context
def completions_command(context: click.Context, shell: str) -> None:
    """Print a script that adds tab completion to your shell.

    Save the script where your shell looks for completions, and then start a new shell.

    \b
    Examples:
      reason completions bash > ~/.local/share/bash-completion/completions/reason
      reason completions zsh > "${fpath[1]}/_reason"
      reason completions fish > ~/.config/fish/completions/reason.fish
      reason completions powershell | Add-Content $PROFILE
    """
    from click.shell_completion import get_completion_class

    if completer := get_completion_class(shell):
        click.echo(completer(context.find_root().command, {}, "reason", "_REASON_COMPLETE").source())


def offer_files() -> None:
    """Most values here are paths, so where click knows of nothing, the shell is to offer files."""
    from click import shell_completion

    for plain in filter(None, map(shell_completion.get_completion_class, _POSIX_SHELLS)):

        class WithFiles(plain):  # type: ignore[valid-type,misc]
            def get_completions(self, args: list[str], incomplete: str) -> "list[CompletionItem]":
                found: list[CompletionItem] = super().get_completions(args, incomplete)
                return found or [shell_completion.CompletionItem(incomplete, "file")]

        shell_completion.add_completion_class(WithFiles)

    class WithoutFiles(shell_completion.PowerShellComplete):
        """Given nothing, PowerShell offers files itself, and quotes them, which click's script does not."""

        def get_completions(self, args: list[str], incomplete: str) -> "list[CompletionItem]":
            return [item for item in super().get_completions(args, incomplete) if item.type == "plain"]

    shell_completion.add_completion_class(WithoutFiles)
