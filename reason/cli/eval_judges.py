"""`reason eval-judges`."""

from typing import TYPE_CHECKING, Any

import click

from reason.cli.eval import score_folder, scores_gate_option, show_scores
from reason.cli.options.common import output_options
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn


@click.command("eval-judges")
@click.argument("folder")
@scores_gate_option
@model_options
@output_options("human", "json")
def eval_judges_command(output: Output, /, folder: str, fail_on: "FailOn | None", **options: Any) -> Exit:
    """Score only the cases that test a model's opinions.

    Such a case is a JSON file in FOLDER with a "request" for `reason semantic-check`, and either an "artifact" and an
    "expected_decision", or a "label" of positive, negative or ambiguous. The recorded opinions are scored, unless you
    give --provider or --model to ask a model. An opinion never decides a verdict. The result has the same form as that
    of `reason eval`.

    \b
    Example:
      reason eval-judges cases/judges --provider ollama --model qwen3:8b
    """
    return show_scores(output, score_folder(output, folder, ModelFlags.taken_from(options), "opinion"), fail_on)
