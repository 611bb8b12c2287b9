"""`reason help`."""

import click


@click.command("help")
@click.argument("topic", required=False)
@click.pass_context
def help_command(context: click.Context, topic: str | None) -> None:
    """Explain a command, or the language of checks.

    TOPIC is the name of a command, or `checks` for the language.

    \b
    Examples:
      reason help gate
      reason help checks
    """
    root = context.find_root()
    if topic == "checks":
        from importlib.resources import files

        click.echo((files("reason") / "guide.txt").read_text("utf-8"), nl=False)
    elif topic and isinstance(root.command, click.Group) and (command := root.command.get_command(root, topic)):
        click.echo(command.get_help(click.Context(command, root, topic)))
    else:
        click.echo(root.get_help())
