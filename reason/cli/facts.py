"""`reason facts`, `reason schema` and `reason help`: ways to learn what can be checked, and how."""

from typing import Any

import click

from reason.cli.options.common import OwnersSide, evidence_options, output_options
from reason.cli.output import Output
from reason_contracts.errors import suggest


@click.command("facts")
@click.argument("expression", required=False)
@evidence_options
@output_options("human", "json")
def facts_command(output: Output, /, expression: str | None, **owner: Any) -> None:
    """Show what the evidence offers, or one expression's value.

    \b
      reason facts -e orders.csv
      reason facts 'sum(r.amount for r in orders)' -e orders.csv
    """
    from reason.evidence.outline import compute, outline

    evidence = OwnersSide(**owner).load()
    if expression is None:
        offers = outline(evidence)
        output.result(offers, lambda terminal: terminal.outline(offers))
    else:
        value = compute(expression, evidence)
        output.result(value, lambda terminal: terminal.computed(value))


@click.command("schema")
@click.argument("kind")
@output_options("json", "human")
def schema_command(output: Output, /, kind: str) -> None:
    """Print the JSON Schema of a document or a result.

    KIND is input, candidate, receipts, artifact, config, capture, envelope, failure, resolver-request,
    resolver-response, semantic-check, or the name of a command, for its result.
    """
    from reason_contracts.schemas import KINDS, published

    if kind not in KINDS:
        raise click.UsageError(f'there is no schema "{kind}"; {suggest(kind, KINDS)}')
    output.envelope(published(kind))


@click.command("help")
@click.argument("topic", required=False)
@click.pass_context
def help_command(context: click.Context, topic: str | None) -> None:
    """Explain a command, or the language: `reason help checks`."""
    root = context.find_root()
    if topic == "checks":
        from importlib.resources import files

        click.echo((files("reason") / "guide.txt").read_text("utf-8"), nl=False)
    elif topic and isinstance(root.command, click.Group) and (command := root.command.get_command(root, topic)):
        click.echo(command.get_help(click.Context(command, root, topic)))
    else:
        click.echo(root.get_help())
