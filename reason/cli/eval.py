"""`reason eval`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import gate, output_options
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.resolver import load_settings
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.reports.terminal import Terminal
    from reason_contracts.results.checks import Scores


@click.command("eval")
@click.argument("folder")
@click.option(
    "--fail-on",
    type=click.Choice(["reject", "unknown"]),
    help="Exit 3 on a false accept or reject; with unknown, also exit 4 on a needless unknown.",
)
@model_options
@output_options("human", "json")
def eval_command(output: Output, /, folder: str, fail_on: str | None, **options: Any) -> Exit:
    """Score a folder of cases against their expected verdicts.

    A case is a JSON file with "input", "candidate" and "expected_verdict". One with "request", "artifact" and
    "expected_decision" is for semantic-check: it is scored from its "recorded_decision", or live with --provider
    or --model.
    """
    from reason.check.eval import score

    flags = ModelFlags.taken_from(options)
    scores = _live(output, folder, flags) if flags.run.keys() & {"provider", "model"} else score(folder)
    output.result(scores, lambda terminal: _lines(terminal, scores))
    if scores.failed or (scores.semantic and scores.semantic.failed):
        return Exit.FAILED
    wrong, needless = scores.false_accepts + scores.false_rejects, scores.needless_unknowns
    if opinions := scores.semantic:
        wrong += opinions.false_findings + opinions.missed_findings
        needless += opinions.needless_abstentions
    return gate(fail_on, "reject" if wrong else "unknown" if needless else "accept", 0)


def _live(output: Output, folder: str, flags: ModelFlags) -> "Scores":
    from reason.ask.semantic_check import configure, observe
    from reason.check.eval import score

    settings = load_settings(output, flags.run)
    configuration = configure(settings, seed=flags.seed)
    with flags.model(output, settings) as model:
        return score(folder, lambda given: observe(given, model, configuration).observation.decision)


def _lines(terminal: "Terminal", scores: "Scores") -> Iterator[str]:
    from reason.reports.wording import escape_controls

    if scores.total:
        yield from terminal.scores(scores)
    if semantic := scores.semantic:
        for case in semantic.cases:
            if case.message or case.decision != case.expected:
                yield escape_controls(
                    f"{case.file}: {case.message or f'expected {case.expected}, got {case.decision}'}"
                )
        yield f"{semantic.correct} of {semantic.total} semantic checks correct"
        yield f"  false findings        {semantic.false_findings}"
        yield f"  missed findings       {semantic.missed_findings}"
        yield f"  needless abstentions  {semantic.needless_abstentions}"
        if semantic.failed:
            yield f"  failed to run         {semantic.failed}"
