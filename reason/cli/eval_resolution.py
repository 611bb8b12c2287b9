"""`reason eval-resolution`."""

from typing import TYPE_CHECKING

import click

from reason.cli.eval import scores_gate_option, show_scores
from reason.cli.options.common import output_options
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn


@click.command("eval-resolution")
@click.argument("folder")
@scores_gate_option
@output_options("human", "json")
def eval_resolution_command(output: Output, /, folder: str, fail_on: "FailOn | None") -> Exit:
    """Score only the cases that script a resolver's replies.

    Such a case is a JSON file in FOLDER with "base_fixture_path", "request", "policy", "resolver_steps" and
    "expected_final_verdict". No real resolver or model is called. The result has the same form as that of
    `reason eval`.

    \b
    Example:
      reason eval-resolution cases/resolution
    """
    from reason.check.eval import score

    return show_scores(output, score(folder, only="resolution"), fail_on)
