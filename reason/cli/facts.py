"""`reason facts`."""

from typing import Any

import click

from reason.cli.options.common import output_options
from reason.cli.options.owner import OwnerFlags, evidence_options
from reason.cli.output import Output


@click.command("facts")
@click.argument("expression", required=False)
@evidence_options
@output_options("human", "json")
def facts_command(output: Output, /, expression: str | None, **owner: Any) -> None:
    """Show the names and values that checks can use in your files.

    With an EXPRESSION, compute it and show its value instead.

    \b
    Examples:
      reason facts -e orders.csv
      reason facts 'sum(r.amount for r in orders)' -e orders.csv
    """
    from reason.evidence.outline import compute, outline

    with output.working():
        evidence = OwnerFlags(**owner).side().loaded()
    if expression is None:
        offers = outline(evidence)
        output.result(offers, lambda terminal: terminal.outline(offers))
    else:
        value = compute(expression, evidence)
        output.result(value, lambda terminal: terminal.computed(value))
