"""`reason schema`."""

import click

from reason.cli.options.common import output_options
from reason.cli.output import Output
from reason_contracts.errors import suggest


@click.command("schema")
@click.argument("kind")
@output_options("json", "human")
def schema_command(output: Output, /, kind: str) -> None:
    """Print the JSON Schema of a file format or a result.

    KIND is input, candidate, receipts, artifact, config, capture, envelope, failure, resolver-request,
    resolver-response or semantic-check. The name of a command, such as gate, gives the schema of its JSON result.

    \b
    Example:
      reason schema candidate
    """
    from reason_contracts.schemas import KINDS, published

    if kind not in KINDS:
        raise click.UsageError(f'there is no schema "{kind}"; {suggest(kind, KINDS)}')
    output.envelope(published(kind))
