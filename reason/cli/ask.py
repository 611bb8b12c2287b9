"""`reason ask`, which is also `reason "TASK"`."""

from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import fail_on_option, output_options
from reason.cli.options.model import ModelFlags, proposing_options, safety_profile_option
from reason.cli.options.owner import OwnerFlags, owner_options
from reason.cli.options.research import ResearchFlags, research_options, sources_option
from reason.cli.options.resolver import ResolverFlags, resolver_options
from reason.cli.options.saving import artifact_file, saving_options
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.ask.answer import Asked
    from reason.kernel.verdict import FailOn


@click.command("ask")
@click.argument("task", required=False)
@click.option(
    "--answer",
    "prose",
    metavar="FILE",
    help="Check the text in this file sentence by sentence, instead of writing a new answer.",
)
@owner_options
@research_options
@sources_option
@proposing_options
@resolver_options
@saving_options
@fail_on_option()
@safety_profile_option
@click.option("--ephemeral", is_flag=True, hidden=True, expose_value=False)
@click.option(
    "--verbose",
    "--diagnostic-trace",
    is_flag=True,
    help="Also show the model's failed checks and each resolver call, on standard error.",
)
@output_options("human", "json")
def ask_command(
    output: Output,
    /,
    task: str | None,
    prose: str | None,
    save_to: str | None,
    sign: str | None,
    fail_on: "FailOn | None",
    safety_profile: str,
    verbose: bool,
    **options: Any,
) -> Exit:
    """Ask a question about your files, and get a verified answer.

    A model turns TASK, your question, into checks. reason computes them on the files, and builds the answer only from
    those that hold. It needs a model, which `reason setup` chooses. You can leave out the word `ask` when the
    question has more than one word.

    \b
    Examples:
      reason "What did EU orders total?" -e orders.csv
      reason "How long is the warranty?" --library --sources 2 -o report.md
      reason ask --answer summary.md -e orders.csv --fail-on unknown
    """
    from reason.ask.answer import AskRequest, as_answer, run_ask
    from reason.evidence.candidates import is_markdown
    from reason.evidence.destinations import ANSWER, REPORT, Destination
    from reason.kernel.verdict import exit_code
    from reason.reports.research import markdown

    if task is None and prose is None:
        raise click.UsageError("give a question, or --answer FILE")
    if prose is not None and options["samples"] > 1:
        raise click.UsageError("an audit has one check a sentence, so it takes no --samples")
    as_report = is_markdown(save_to or "")
    if as_report and sign:
        raise click.UsageError("--sign signs an artifact, not a Markdown report; name a .json file with -o")
    research, flags = ResearchFlags.taken_from(options), ModelFlags.taken_from(options)
    resolver, owner = ResolverFlags.taken_from(options), OwnerFlags(**options)
    settings = load_settings(output, flags.run, resolver)
    reads = [prose, sign, output.config, *flags.context, *(research.files() if save_to else ())]
    request = AskRequest(
        owner.side(reads, [save_to, flags.record]),
        flags.model(settings),
        task,
        flags.proposal(piped=not owner.takes_stdin(*reads)),
        research.research(),
        resolver.options(settings),
        prose,
    )
    report = Destination(save_to, REPORT if prose else ANSWER) if save_to and as_report else None
    saved = None if as_report else artifact_file(save_to, sign)
    with output.working():
        asked = run_ask(request)

    judgement = asked.judgement
    if report and asked.prose:
        from reason.ask.annotate import with_checks

        report.write(with_checks(asked.prose, judgement.claims, asked.case.evidence).encode(errors="replace"))
    elif report:
        report.write(markdown(judgement.verdict, judgement.artifact, asked.corroboration).encode(errors="replace"))
    elif saved:
        saved.write(judgement.artifact)
    if output.format == "json":
        output.envelope(as_answer(asked, safety_profile))
    else:
        _show(output, asked, verbose=verbose)
    return exit_code(judgement.ruling, fail_on)


def _show(output: Output, asked: "Asked", *, verbose: bool) -> None:
    from reason.reports.research import corroboration_lines
    from reason.reports.terminal import Terminal
    from reason.reports.wording import attempt_note

    verdict, claims, is_audit = asked.judgement.verdict, asked.judgement.claims, asked.request.prose is not None
    question = asked.case.evidence.brief.task
    if verbose and not is_audit:
        for line in Terminal(colour=False).claims(verdict, claims):
            output.note(line)
    for attempt in (attempt for done in asked.rounds for attempt in done.attempts):
        if verbose or attempt.admission_rejection:
            output.note(attempt_note(attempt))
    output.lines(lambda terminal: terminal.plain(corroboration_lines(asked.corroboration)))
    output.lines(lambda terminal: terminal.audit(verdict, claims) if is_audit else terminal.answer(claims, question))
