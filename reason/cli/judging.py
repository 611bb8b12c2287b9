"""`reason check` and `reason run`."""

import os
from pathlib import Path
from typing import Any

import click

from reason.cli.options import OwnersSide, fail_on_option, gate, output_options, owner_options, stacked
from reason.cli.output import Output
from reason_contracts.failures import ConfigurationError, Exit, InputError

_run_options = stacked(
    owner_options,
    click.option("--candidate", metavar="FILE", help="The claims of a model or an agent, or a Markdown report."),
    click.option("-o", "--output", "save_to", metavar="FILE", help="Save the artifact, for `reason verify`."),
    output_options("human", "json"),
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


def _judge(output: Output, candidate: str | None, save_to: str | None, fail_on: str | None, **owner: Any) -> Exit:
    from reason.operations.checking import check

    if save_to in ("-", ""):
        raise click.UsageError("-o takes a file; --format json prints the artifact, inside the envelope")
    side = OwnersSide(**owner)
    evidence = side.load(candidate)
    proposal = () if candidate is None else candidate
    judgement = check(*side.checks, evidence=evidence, candidate=proposal, receipts=side.receipts or ())

    if save_to:
        from reason.operations.disk import write_atomically
        from reason_contracts.codec import to_json

        read = [
            side.input,
            side.receipts,
            candidate,
            *(p for files in evidence.loaded.values() for p in files.paths),
        ]
        if Path(save_to).resolve() in {Path(path).resolve() for path in read if path}:
            raise InputError(f"{save_to}: this run reads that file, and -o would overwrite it; choose another")
        write_atomically(save_to, to_json(judgement.artifact))
    if output.format == "json":
        from reason_contracts.envelope import Outcome, RunConfiguration, RunResult

        output.envelope(
            RunResult(
                RunConfiguration(), judgement.candidate.spelt_out(), Outcome(judgement.verdict, judgement.artifact)
            )
        )
    else:
        for diagnostic in judgement.artifact.candidate_diagnostics[:20]:
            output.note(f"note: {diagnostic.message}")
        output.lines(lambda terminal: terminal.claims(judgement.verdict, judgement.claims))
    return gate(fail_on, judgement.verdict, judgement.required_open)
