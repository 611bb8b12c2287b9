"""Writes docs/commands.md from the `--help` of every command. Run it with `make docs`."""

from collections.abc import Iterator
from pathlib import Path

import click

from reason.cli.app import app

PAGE = Path(__file__).with_name("commands.md")
WIDTH = 100
INTRODUCTION = """\
# Commands

<!-- Written by `make docs`. To change a text here, change the command's help in reason/cli/. -->

This page shows the `--help` of every command. [Checks](checks.md#exit-codes) explains the exit codes. A path of `-`
means standard input, which a command can read only once.
"""


def walk(context: click.Context) -> Iterator[click.Context]:
    """This command, and then each one below it that `--help` lists."""
    yield context
    group = context.command
    if isinstance(group, click.Group):
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            if command and not command.hidden:
                yield from walk(click.Context(command, context, name, **command.context_settings))


def section(context: click.Context) -> str:
    level = "###" if context.parent and context.parent.parent else "##"
    return f"{level} {context.command_path}\n\n```text\n{context.get_help()}\n```\n"


def page() -> str:
    top = click.Context(app, info_name="reason", terminal_width=WIDTH, **app.context_settings)
    contexts = list(walk(top))
    links = (f"[`{each.info_name}`](#reason-{each.info_name})" for each in contexts if each.parent is top)
    return "\n".join([INTRODUCTION, " ·\n".join(links) + "\n", *map(section, contexts)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
