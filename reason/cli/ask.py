"""`reason ask`, which is also `reason "TASK"`."""

from pathlib import Path
from typing import Any

import click

from reason.cli.options.common import OwnersSide, fail_on_option, gate, output_options, owner_options
from reason.cli.options.model import ModelFlags, proposing_options
from reason.cli.options.research import ResearchFlags, research_options, sources_option
from reason.cli.options.resolver import ResolverFlags, load_settings, resolver_options
from reason.cli.options.saving import artifact_saver, refuse_overwriting, saving_options
from reason.cli.output import Output
from reason_contracts.errors import Exit, suggest


@click.command("ask")
@click.argument("task", required=False)
@click.option("--answer", "prose", metavar="FILE", help="Audit this prose, sentence by sentence.")
@owner_options
@research_options
@sources_option
@proposing_options
@resolver_options
@saving_options
@fail_on_option()
@click.option("--safety-profile", default="current", hidden=True)
@click.option("--ephemeral", is_flag=True, hidden=True, expose_value=False)
@click.option("--verbose", "--diagnostic-trace", is_flag=True, help="Also show, on stderr, what failed.")
@output_options("human", "json")
def ask_command(
    output: Output,
    /,
    task: str | None,
    prose: str | None,
    save_to: str | None,
    sign: str | None,
    fail_on: str | None,
    safety_profile: str,
    verbose: bool,
    **options: Any,
) -> Exit:
    """Ask in plain words, and get only what was verified.

    A model writes checks, reason computes them, and the answer is built from those that held.

    \b
      reason "What did EU orders total?" -e orders.csv
      reason "How long is the warranty?" --library --sources 2 -o report.md
      reason ask --answer summary.md -e orders.csv --fail-on unknown
    """
    from reason.ask import answer
    from reason.evidence.case import prepare, read_report
    from reason.evidence.destinations import ANSWER, Destination
    from reason.reports.research import corroboration_lines, markdown, recoded

    if task is None and prose is None:
        raise click.UsageError("give a question, or --answer FILE")
    if prose is not None and options["samples"] > 1:
        raise click.UsageError("an audit has one check a sentence, so it takes no --samples")
    if safety_profile not in answer.SAFETY_PROFILES:
        raise click.UsageError(f"--safety-profile: {suggest(safety_profile, answer.SAFETY_PROFILES)}")
    as_report = Path(save_to or "").suffix.lower() in (".md", ".markdown")
    if as_report and sign:
        raise click.UsageError("--sign signs an artifact, not a Markdown report; name a .json file with -o")
    research = ResearchFlags.taken_from(options)
    flags, resolver, side = ModelFlags.taken_from(options), ResolverFlags.taken_from(options), OwnersSide(**options)
    settings = load_settings(output, flags.run, resolver)
    save = None if as_report else artifact_saver(save_to, sign)
    report = Destination(save_to, ANSWER) if save_to and as_report else None
    evidence = side.load(prose, sign, *flags.context)
    read = [side.input, side.receipts, prose, sign, output.config, *flags.context]
    refuse_overwriting(save_to, evidence, [*read, *(research.files() if save_to else ())])
    refuse_overwriting(flags.record, evidence, [*read, save_to])
    manner, fetching = (
        flags.manner(evidence.private_files, piped=not side.takes_stdin(*read))._replace(sources=research.sources),
        answer.Fetching(resolver.resolver_facts, resolver.max_resolution_attempts),
    )
    evidence = evidence if task is None else answer.with_task(evidence, task)
    audited, record = (None, None) if prose is None else read_report(prose, evidence)
    evidence = research.gather(output, evidence, settings, audited.text() if audited and not task else None)
    trial = prepare(side.checks, evidence, (), side.receipts or (), list(filter(None, (save_to, prose, flags.record))))
    with flags.model(output, settings) as model:
        consulted = answer.consult(trial._replace(report=record), model, settings, manner, fetching, audited)

    judgement = consulted.judgement
    if report:
        report.write(markdown(judgement.verdict, judgement.artifact, consulted.corroboration).encode(errors="replace"))
    elif save:
        save(judgement.artifact)
    if output.format == "json":
        output.envelope(answer.as_answer(consulted, model, settings, manner, fetching, safety_profile))
    elif audited:
        output.lines(lambda terminal: terminal.plain(corroboration_lines(consulted.corroboration)))
        output.lines(lambda terminal: terminal.audit(judgement.verdict, judgement.claims))
    else:
        if verbose:
            from reason.reports.terminal import Terminal
            from reason.reports.wording import attempt_note

            for line in Terminal(colour=False).claims(judgement.verdict, judgement.claims):
                output.note(line)
            for note in (attempt_note(attempt) for done in consulted.rounds for attempt in done.attempts):
                output.note(note)
        output.lines(lambda terminal: terminal.plain(corroboration_lines(consulted.corroboration)))
        output.lines(lambda terminal: terminal.answer(recoded(judgement.claims, consulted.corroboration)))
    return gate(fail_on, judgement.verdict, judgement.required_open)
