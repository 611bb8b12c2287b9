"""`reason check`, and what `reason run` shares with it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import fail_on_option, output_options, stacked
from reason.cli.options.owner import OwnerFlags, owner_options, task_option
from reason.cli.options.resolver import ResolverFlags, resolver_options
from reason.cli.options.saving import artifact_file, saving_options
from reason.cli.options.settings import has_settings, load_settings
from reason.cli.output import Output
from reason.reports.formats import FORMATS
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.kernel.judge import Judgement
    from reason.kernel.verdict import FailOn
    from reason_contracts.resolution import Round

judging_options = stacked(
    owner_options,
    click.option(
        "--candidate",
        metavar="FILE",
        help="The claims to check: a report, such as a Markdown file, or a JSON file from a model or an agent.",
    ),
    saving_options,
    resolver_options,
    output_options("human", "json", *FORMATS),
)


@click.command("check")
@click.argument("given", nargs=-1, metavar="[CHECK]...")
@click.option(
    "--fix",
    is_flag=True,
    help="First update each figure in a Markdown report whose comment computes its value. This edits the file.",
)
@task_option
@fail_on_option("unknown")
@judging_options
def check_command(output: Output, /, given: tuple[str, ...], checks: tuple[str, ...], **options: Any) -> Exit:
    """Check claims, or the figures in a report, against files.

    A CHECK is an expression over the files that you give with -e. `reason facts` shows the names that you can use,
    and `reason help checks` explains the language. To check a report, give it as --candidate. No model is called.

    The exit code is 0 if everything holds, 3 if something is false, and 4 if something could not be decided. A path
    of - means standard input.

    \b
    Examples:
      reason check 'tests.failed == 0' -e tests=junit.xml
      reason check --candidate report.md -e sales.csv
      reason check --input gate.toml --candidate agent.json
    """
    for argument in given:
        if Path(argument).suffix and os.path.isfile(argument):  # noqa: PTH113 - it never raises
            raise click.UsageError(f"{argument} is a file, not a check; give it as -e {argument}")
    return judge_candidate(output, checks=(*given, *checks), **options)


def judge_candidate(
    output: Output,
    candidate: str | None,
    save_to: str | None,
    sign: str | None,
    fail_on: "FailOn | None",
    fix: bool = False,
    **options: Any,
) -> Exit:
    from reason.check.run import CheckRequest, run_check
    from reason.evidence.candidates import is_report
    from reason.kernel.verdict import exit_code

    resolver = ResolverFlags.taken_from(options)
    settings = load_settings(output, None, resolver) if any(resolver) or has_settings(output) else None
    owner = OwnerFlags(**options).side([candidate, sign, output.config], [save_to])
    saved = artifact_file(save_to, sign)
    request = CheckRequest(owner, () if candidate is None else candidate, settings and resolver.options(settings), fix)
    is_marked = output.format == "html" and candidate is not None and is_report(candidate)
    with output.working():
        evidence = owner.loaded() if is_marked else None
        judgement, rounds = run_check(request._replace(owner=owner._replace(evidence=evidence or owner.evidence)))
    if saved:
        saved.write(judgement.artifact)
    if output.format == "json":
        from reason.check.result import as_result

        output.envelope(as_result(judgement, rounds, settings.sources if settings else ()))
    elif evidence and candidate:
        from reason.check.sentences import marked_report

        output.report(marked_report(candidate, judgement, evidence))
    else:
        show_claims(output, judgement, rounds)
    return exit_code(judgement.ruling, fail_on)


def show_claims(output: Output, judgement: "Judgement", rounds: "Sequence[Round]") -> None:
    from reason.reports.wording import attempt_note

    notes = [diagnostic.message for diagnostic in judgement.artifact.candidate_diagnostics]
    notes += judgement.set_aside()
    notes += dict.fromkeys(attempt_note(attempt) for done in rounds for attempt in done.attempts)
    for note in notes[:20]:
        output.note(f"note: {note}")
    not_checked = judgement.artifact.report.not_checked if judgement.artifact.report else ()
    if output.format in FORMATS:
        from reason.reports.report import Report

        output.report(Report.of_claims(judgement.verdict, judgement.claims, notes, not_checked))
    else:
        output.lines(lambda terminal: terminal.claims(judgement.verdict, judgement.claims, not_checked))
