"""`reason check` and `reason run`."""

import os
from pathlib import Path
from typing import Any

import click

from reason.cli.options import OwnersSide, fail_on_option, gate, output_options, owner_options, stacked
from reason.cli.output import Output
from reason.reports.formats import FORMATS
from reason_contracts.failures import ConfigurationError, Exit, InputError

_run_options = stacked(
    owner_options,
    click.option("--candidate", metavar="FILE", help="The claims of a model or an agent, or a Markdown report."),
    click.option("-o", "--output", "save_to", metavar="FILE", help="Save the artifact, for `reason verify`."),
    click.option("--sign", metavar="KEY.pem", help="Sign what -o saves with this Ed25519 key."),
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
    output: Output, candidate: str | None, save_to: str | None, sign: str | None, fail_on: str | None, **owner: Any
) -> Exit:
    from reason.operations.checking import check, save

    if save_to in ("-", ""):
        raise click.UsageError("-o takes a file; --format json prints the artifact, inside the envelope")
    if sign is not None and not save_to:
        raise click.UsageError("--sign needs -o FILE")
    side = OwnersSide(**owner)
    evidence = side.load(candidate, sign)
    proposal = () if candidate is None else candidate
    judgement = check(
        *side.checks,
        evidence=evidence,
        candidate=proposal,
        receipts=side.receipts or (),
        outputs=[save_to] if save_to else (),
    )

    if save_to:
        read = [side.input, side.receipts, candidate, sign, *(p for f in evidence.loaded.values() for p in f.paths)]
        if Path(save_to).resolve() in {Path(path).resolve() for path in read if path}:
            raise InputError(f"{save_to}: this run reads that file, and -o would overwrite it; choose another")
        save(judgement, save_to, sign)
    if output.format == "json":
        from reason_contracts.envelope import Outcome, RunConfiguration, RunResult

        output.envelope(
            RunResult(
                RunConfiguration(), judgement.candidate.spelt_out(), Outcome(judgement.verdict, judgement.artifact)
            )
        )
    else:
        notes = [diagnostic.message for diagnostic in judgement.artifact.candidate_diagnostics]
        for note in notes[:20]:
            output.note(f"note: {note}")
        if output.format in FORMATS:
            from reason.reports.report import Report

            output.report(Report.of_claims(judgement.verdict, judgement.claims, notes))
        else:
            output.lines(lambda terminal: terminal.claims(judgement.verdict, judgement.claims))
    return gate(fail_on, judgement.verdict, judgement.required_open)
