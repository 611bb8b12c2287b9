"""`reason semantic-check`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import output_options
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason_contracts.errors import Exit, ProviderError

if TYPE_CHECKING:
    from reason_contracts.semantics import Observation


@click.command("semantic-check")
@click.option(
    "--input",
    "path",
    required=True,
    metavar="FILE",
    help='A JSON file with the "request" and the "artifact" that it is about.',
)
@click.option(
    "--profile",
    type=click.Choice(["current", "d3", "rollback", "v3"]),
    default="current",
    help="With current or d3, the result is to abstain when evidence is missing. With rollback or v3, the "
    "model still decides.  [default: current]",
)
@model_options
@output_options("json", "human")
def semantic_check_command(output: Output, /, path: str, profile: str, **options: Any) -> Exit:
    """Ask a model whether it sees a flaw in a claim.

    The model reports a finding, reports none, or abstains. That is only its opinion, and never changes a claim or a
    verdict.

    \b
    Example:
      reason semantic-check --input request.json --format human
    """
    from reason.ask import semantic_check
    from reason.evidence.case import refuse_overwriting
    from reason.evidence.disk import read_document, shown

    flags = ModelFlags.taken_from(options)
    settings = load_settings(output, flags.run)
    refuse_overwriting([flags.record] if flags.record else [], [path])
    given = semantic_check.read_input(read_document(path), shown(path))
    configuration = semantic_check.configure(settings, profile, flags.seed)
    with output.working():
        result = semantic_check.semantic_check(given, configuration, flags.model(settings))
    if output.format == "json":
        output.envelope(result)
    elif observed := result.observation:
        output.lines(lambda _: _lines(observed))
    elif failure := result.operational_failure:
        output.explain(ProviderError(failure.failure_class, failure.message))
    return Exit.FAILED if result.operational_failure else Exit.COMPLETED


def _lines(observed: "Observation") -> Iterator[str]:
    from reason.reports.wording import escape_controls

    opinion = observed.observation
    yield f"{opinion.decision.replace('_', ' ')} (a model's opinion, not verified)"
    if opinion.finding and opinion.finding.note:
        yield f"  {opinion.finding.kind.replace('_', ' ')}: {escape_controls(' '.join(opinion.finding.note.split()))}"
    for reason in observed.decidability.reasons if observed.decidability else ():
        yield f"  {reason.replace('_', ' ')}"
