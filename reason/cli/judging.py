"""`reason check` and `reason run`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options import OwnersSide, fail_on_option, gate, output_options, owner_options, stacked
from reason.cli.output import Output
from reason.cli.settings import ResolverFlags, has_settings, load_settings, resolver_options
from reason.reports.formats import FORMATS
from reason_contracts.failures import ConfigurationError, Exit, InputError

if TYPE_CHECKING:
    from reason.kernel.judge import Judgement
    from reason_contracts.resolution import Attempt, Round

_run_options = stacked(
    owner_options,
    click.option("--candidate", metavar="FILE", help="The claims of a model or an agent, or a Markdown report."),
    click.option("-o", "--output", "save_to", metavar="FILE", help="Save the artifact, for `reason verify`."),
    click.option("--sign", metavar="KEY.pem", help="Sign what -o saves with this Ed25519 key."),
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
@_run_options
def run_command(output: Output, /, **options: Any) -> Exit:
    """Judge a candidate's claims, and exit 0 on any verdict.

    \b
      reason run -e orders.csv --candidate agent.json --format json -o artifact.json
    """
    if options["candidate"] is None:
        raise ConfigurationError("run needs --candidate FILE; to run only your own checks, use `reason check`")
    return _judge(output, **options)


def _judge(
    output: Output, candidate: str | None, save_to: str | None, sign: str | None, fail_on: str | None, **options: Any
) -> Exit:
    from reason.operations.checking import prepare, save

    if save_to in ("-", ""):
        raise click.UsageError("-o takes a file; --format json prints the artifact, inside the envelope")
    if sign is not None and not save_to:
        raise click.UsageError("--sign needs -o FILE")
    flags, side = ResolverFlags.taken_from(options), OwnersSide(**options)
    settings = load_settings(output, resolver=flags) if any(flags) or has_settings(output) else None
    evidence = side.load(candidate, sign)
    read = [side.input, side.receipts, candidate, sign, output.config]
    read += (str(path) for files in evidence.loaded.values() for path in files.paths if save_to)
    if save_to and Path(save_to).resolve() in {Path(path).resolve() for path in read if path}:
        raise InputError(f"{save_to}: this run reads that file, and -o would overwrite it; choose another")

    proposal = () if candidate is None else candidate
    trial = prepare(side.checks, evidence, proposal, side.receipts or (), [save_to] if save_to else ())
    rounds: list[Round] = []
    if settings:
        from reason.operations.resolving import resolve

        resolution = settings.config.resolution
        _, judgement, rounds = resolve(trial, resolution, flags.resolver_facts, flags.max_resolution_attempts)
    else:
        judgement = trial.judge()
    if save_to:
        save(judgement, save_to, sign)
    if output.format == "json":
        from reason_contracts.codec import unstructure
        from reason_contracts.envelope import Outcome, RunConfiguration, RunResult

        configuration = RunConfiguration(config_sources=settings.sources if settings else ())
        outcome, asked = Outcome(judgement.verdict, judgement.artifact), list(map(unstructure, rounds))
        output.envelope(RunResult(configuration, judgement.candidate.spelt_out(), outcome, asked or None))
    else:
        show_claims(output, judgement, rounds)
    return gate(fail_on, judgement.verdict, judgement.required_open)


def show_claims(output: Output, judgement: "Judgement", rounds: "Sequence[Round]") -> None:
    notes = [diagnostic.message for diagnostic in judgement.artifact.candidate_diagnostics]
    notes += dict.fromkeys(attempt_note(attempt) for done in rounds for attempt in done.attempts)
    for note in notes[:20]:
        output.note(f"note: {note}")
    if output.format in FORMATS:
        from reason.reports.report import Report

        output.report(Report.of_claims(judgement.verdict, judgement.claims, notes))
    else:
        output.lines(lambda terminal: terminal.claims(judgement.verdict, judgement.claims))


def attempt_note(attempt: "Attempt") -> str:
    wanted = attempt.request.id.split(":", 2)[-1].removesuffix("=?")
    cause = ": ".join(filter(None, (attempt.admission_rejection, attempt.message)))
    if attempt.admission_rejection and not attempt.admission_policy_id:
        cause = "nothing is admitted without an admission policy in the configuration"
    return f"asked for {wanted}: {attempt.status.replace('_', ' ')}" + (f" ({cause})" if cause else "")
