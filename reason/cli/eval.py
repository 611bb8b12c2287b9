"""`reason eval`."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import output_options
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.check.eval import Kind
    from reason.kernel.verdict import FailOn
    from reason.reports.terminal import Terminal
    from reason_contracts.results.checks import Scores

scores_gate_option = click.option(
    "--fail-on",
    type=click.Choice(["reject", "unknown"]),
    help="With reject, exit with 3 if a case is wrongly accepted or rejected. With unknown, also exit with 4 "
    "if one is needlessly unknown.",
)


@click.command("eval")
@click.argument("folder")
@scores_gate_option
@model_options
@output_options("human", "json")
def eval_command(output: Output, /, folder: str, fail_on: "FailOn | None", **options: Any) -> Exit:
    """Score a folder of cases against their expected verdicts.

    A case is a JSON file in FOLDER with "input", "candidate" and "expected_verdict". False accepts, false rejects and
    needless unknowns are counted separately.

    A file with "request", "artifact" and "expected_decision" is a case for `reason semantic-check`. Its
    "recorded_decision" is scored, unless you give --provider or --model to ask a model.

    \b
    Example:
      reason eval cases/ --fail-on reject
    """
    return show_scores(output, score_folder(output, folder, ModelFlags.taken_from(options)), fail_on)


def show_scores(output: Output, scores: "Scores", fail_on: "FailOn | None") -> Exit:
    from reason.check.eval import outcomes
    from reason.kernel.verdict import exit_code, rule_on_cases

    output.result(scores, lambda terminal: _lines(terminal, scores))
    if scores.failed or (scores.semantic and scores.semantic.failed):
        return Exit.FAILED
    return exit_code(rule_on_cases(outcomes(scores)), fail_on)


def score_folder(output: Output, folder: str, flags: ModelFlags, only: "Kind | None" = None) -> "Scores":
    """A model is asked only if a flag names one."""
    from reason.check.eval import score

    if flags.run.keys().isdisjoint({"provider", "model"}):
        return score(folder, only=only)
    from reason.ask.semantic_check import configure, observe

    settings = load_settings(output, flags.run)
    configuration = configure(settings, seed=flags.seed)
    with output.working():
        model = flags.model(settings).open()
        return score(folder, lambda given: observe(given, model, configuration).base_decision, only)


def _lines(terminal: "Terminal", scores: "Scores") -> Iterator[str]:
    from reason.reports.wording import escape_controls

    if scores.total:
        yield from terminal.scores(scores)
    if semantic := scores.semantic:
        files = Counter(case.file for case in semantic.cases)
        for case in semantic.cases:
            if case.message or case.decision != case.expected:
                # One file can hold the opinions of several judges.
                name = case.file if files[case.file] == 1 else f"{case.file} ({case.id})"
                yield escape_controls(f"{name}: {case.message or f'expected {case.expected}, got {case.decision}'}")
        yield f"{semantic.correct} of {semantic.total} semantic checks correct"
        yield f"  false findings        {semantic.false_findings}"
        yield f"  missed findings       {semantic.missed_findings}"
        yield f"  needless abstentions  {semantic.needless_abstentions}"
        if semantic.failed:
            yield f"  failed to run         {semantic.failed}"
