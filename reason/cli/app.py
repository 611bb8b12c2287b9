"""The `reason` group, and how a command's outcome becomes an exit code."""

import io
import os
from collections.abc import Sequence
from importlib import import_module

import click

from reason.cli.output import Output
from reason_contracts import CONTRACTS, ENGINE_VERSION, __version__
from reason_contracts.errors import CancelledError, Exit, NameClashError, ReasonError, internal_error, suggest

# The headings of `--help`. Each command is in the module of its name.
_SECTIONS = {
    "Check a coding agent's work": ("init", "gate", "hook", "capture"),
    "Check claims and reports": ("check", "facts", "run", "verify", "batch"),
    "Ask a model": ("ask", "inquire", "think", "library", "session", "semantic-check"),
    "Integrate and evaluate": ("serve", "schema", "eval", "eval-resolution", "eval-judges"),
    "Set up and maintain": (
        *("setup", "auth", "models", "model", "doctor", "config", "trust", "mcp"),
        *("update", "uninstall", "completions", "help"),
    ),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)
_VERSIONS = f"reason {__version__}\nengine {ENGINE_VERSION}\ncontracts {', '.join(CONTRACTS.values())}"


def _command(name: str) -> click.Command:
    module = name.replace("-", "_")
    command: click.Command = getattr(import_module(f"reason.cli.{module}"), f"{module}_command")
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), _command(name).get_short_help_str(100)) for name in names])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Several words are a question. One word may be a mistyped command, and is never sent to a model."""
        start = 2 if args[:1] == ["-C"] else 0
        first = next((argument for argument in args[start:] if argument != "--no-config"), "")
        # Chinese, Japanese and Thai put no space between words.
        is_question = len(first.split()) > 1 or any(char >= "\u0e00" and char.isalpha() for char in first)
        if is_question and not first.startswith("-"):
            args = [*args[:start], "ask", *args[start:]]
        return super().parse_args(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            raise click.UsageError(f'there is no command "{cmd_name}"; {suggest(cmd_name, COMMANDS)}', ctx)
        return _command(cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message=_VERSIONS)
@click.option(
    "-C",
    "folder",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Run as if reason had been started in this folder.",
)
@click.option("--no-config", is_flag=True, hidden=True)
@click.pass_obj
def app(output: Output, folder: str | None, no_config: bool) -> None:
    """Check what a model or an agent claims against the files it is talking about.

    \b
    Stop a coding agent from saying "done" when it is not:
      reason init --hook claude
      reason gate

    \b
    Check the figures in a report against the data:
      reason check --candidate report.md -e sales.csv

    \b
    Ask a question, and get a verified answer (run `reason setup` first):
      reason "What did EU orders total?" -e orders.csv

    The verdict is accept if every claim holds, reject if one is false, and unknown if one could not be decided.
    `reason help COMMAND` explains a command.

    The exit code is 0 if the command completed, 1 if it failed, and 2 if it was used wrongly. `check`, `gate` and
    any command with --fail-on also exit with 3 for reject and 4 for unknown.
    """
    from reason.cli.options.settings import load_settings
    from reason.evidence.databases import configured

    context = click.get_current_context()
    context.with_resource(configured(lambda: load_settings(output).config.databases or {}))
    output.no_config, output.command = no_config, context.invoked_subcommand or output.command
    if folder:
        os.chdir(folder)


def _usage(error: click.ClickException) -> int:
    """Click's message repeats what was typed, which must not act on a terminal or a CI log."""
    from reason.reports.wording import escape_controls, log_safe

    text = io.StringIO()
    error.show(text)
    click.echo("\n".join(log_safe(escape_controls(line)) for line in text.getvalue().splitlines()), err=True)
    return error.exit_code


def run(arguments: Sequence[str]) -> int:
    output = Output()
    if "_REASON_COMPLETE" in os.environ:
        from reason.cli.completions import offer_files

        offer_files()
    try:
        return int(app.main(arguments, "reason", standalone_mode=False, obj=output) or Exit.COMPLETED)
    except NameClashError as error:
        return _usage(click.UsageError(str(error)))
    except click.ClickException as error:
        return _usage(error)
    except ReasonError as error:
        output.failure(error)
    except (click.Abort, KeyboardInterrupt):
        output.failure(CancelledError("interrupted"))
    except Exception as error:
        output.failure(internal_error(error))
    return Exit.FAILED
