"""`reason eval`."""

import click

from reason.cli.options import output_options
from reason.cli.output import Output
from reason_contracts.failures import Exit


@click.command("eval")
@click.argument("folder")
@click.option(
    "--fail-on",
    type=click.Choice(["reject", "unknown"]),
    help="Exit 3 on a false accept or reject; with unknown, also exit 4 on a needless unknown.",
)
@output_options("human", "json")
def eval_command(output: Output, /, folder: str, fail_on: str | None) -> Exit:
    """Score a folder of cases against their expected verdicts.

    A case is a JSON file with "input", "candidate" and "expected_verdict".
    """
    from reason.operations.scoring import score

    scores = score(folder)
    output.result(scores, lambda terminal: terminal.scores(scores))
    if scores.failed:
        return Exit.FAILED
    if fail_on and scores.false_accepts + scores.false_rejects:
        return Exit.REJECT
    return Exit.UNKNOWN if fail_on == "unknown" and scores.needless_unknowns else Exit.COMPLETED
