"""`reason check` and `reason run`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import OwnersSide, fail_on_option, gate, output_options, owner_options, stacked
from reason.cli.options.model import ModelFlags, proposing_options
from reason.cli.options.resolver import ResolverFlags, has_settings, load_settings, resolver_options
from reason.cli.options.saving import artifact_saver, refuse_overwriting, saving_options
from reason.cli.output import Output
from reason.reports.formats import FORMATS
from reason_contracts.errors import ConfigurationError, Exit

if TYPE_CHECKING:
    from reason.kernel.judge import Judgement
    from reason_contracts.resolution import Round

_run_options = stacked(
    owner_options,
    click.option("--candidate", metavar="FILE", help="The claims of a model or an agent, or a Markdown report."),
    saving_options,
    resolver_options,
    output_options("human", "json", *FORMATS),
)


@click.command("check")
@click.argument("given", nargs=-1, metavar="[CHECK]...")
@fail_on_option("unknown")
@_run_options
def check_command(output: Output, /, given: tuple[str, ...], checks: tuple[str, ...], **options: Any) -> Exit:
    """Gate on checks: exit 0 only if all of them hold.

    \b
      reason check 'tests.failed == 0' -e tests=junit.xml
      reason check --input gate.toml --candidate agent.json

    `reason help checks` teaches the language. A path of - is standard input.
    """
    for argument in given:
        if Path(argument).suffix and os.path.isfile(argument):  # noqa: PTH113 - it never raises
            raise click.UsageError(f"{argument} is a file, not a check; give it as -e {argument}")
    return _judge(output, checks=(*given, *checks), **options)


@click.command("run")
@fail_on_option()
@proposing_options
@_run_options
def run_command(output: Output, /, **options: Any) -> Exit:
    """Judge a candidate's claims, or a model's, and exit 0 on any verdict.

    \b
      reason run -e orders.csv --candidate agent.json --format json -o artifact.json
      reason run --input task.json --provider mistral
    """
    model = ModelFlags.taken_from(options)
    if options["candidate"] is not None and "provider" in model.run:
        raise ConfigurationError("give --candidate or --provider, not both")
    return _judge(output, model=model if options["candidate"] is None else None, **options)


def _judge(
    output: Output,
    candidate: str | None,
    save_to: str | None,
    sign: str | None,
    fail_on: str | None,
    model: ModelFlags | None = None,
    **options: Any,
) -> Exit:
    from reason.evidence.case import prepare

    flags, side = ResolverFlags.taken_from(options), OwnersSide(**options)
    settings = (
        load_settings(output, model.run if model else None, flags)
        if model or any(flags) or has_settings(output)
        else None
    )
    if model and settings and not settings.config.run.provider:
        raise ConfigurationError("run needs --candidate or --provider; to run only your own checks, use `reason check`")
    save = artifact_saver(save_to, sign)
    evidence = side.load(candidate, sign, *(model.context if model else ()))
    read = [side.input, side.receipts, candidate, sign, output.config, *(model.context if model else ())]
    refuse_overwriting(save_to, evidence, read)

    proposal = () if candidate is None else candidate
    trial = prepare(side.checks, evidence, proposal, side.receipts or (), [save_to] if save_to else ())
    rounds: list[Round] = []
    generation = investigation = None
    if model and settings:
        from reason.ask.answer import Fetching, consult

        refuse_overwriting(model.record, evidence, [*read, save_to])
        manner = model.manner(evidence.private_files)
        with model.model(output, settings) as connected:
            _, _, judgement, rounds, investigation, _ = consult(
                trial, connected, settings, manner, Fetching(flags.resolver_facts, flags.max_resolution_attempts)
            )
        generation = connected.generation()
    elif settings:
        from reason.resolution.loop import resolve

        _, judgement, rounds = resolve(
            trial, settings.config.resolution, flags.resolver_facts, flags.max_resolution_attempts
        )
    else:
        judgement = trial.judge()
    if save:
        save(judgement.artifact)
    if output.format == "json":
        from reason_contracts.codec import unstructure
        from reason_contracts.results.run import Outcome, RunConfiguration, RunResult

        configuration = RunConfiguration(config_sources=settings.sources if settings else ())
        if generation and settings:
            configuration.mode, configuration.max_tokens = "live_provider", settings.config.run.max_tokens
            configuration.provider, configuration.model = generation.provider, generation.model
        outcome, asked = Outcome(judgement.verdict, judgement.artifact), list(map(unstructure, rounds))
        output.envelope(
            RunResult(
                configuration,
                judgement.candidate.spelt_out(),
                outcome,
                unstructure(generation),
                asked or None,
                investigation,
            )
        )
    else:
        show_claims(output, judgement, rounds)
    return gate(fail_on, judgement.verdict, judgement.required_open)


def show_claims(output: Output, judgement: "Judgement", rounds: "Sequence[Round]") -> None:
    from reason.reports.wording import attempt_note

    notes = [diagnostic.message for diagnostic in judgement.artifact.candidate_diagnostics]
    notes += dict.fromkeys(attempt_note(attempt) for done in rounds for attempt in done.attempts)
    for note in notes[:20]:
        output.note(f"note: {note}")
    if output.format in FORMATS:
        from reason.reports.report import Report

        output.report(Report.of_claims(judgement.verdict, judgement.claims, notes))
    else:
        output.lines(lambda terminal: terminal.claims(judgement.verdict, judgement.claims))
