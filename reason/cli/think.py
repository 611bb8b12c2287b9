"""`reason think`."""

from collections.abc import Sequence
from typing import Any

import click

from reason.cli.options.common import OwnersSide, fail_on_option, gate, output_options, owner_options, pair_option
from reason.cli.options.model import ModelFlags, proposing_options
from reason.cli.options.research import ResearchFlags, research_options, sources_option
from reason.cli.options.resolver import load_settings
from reason.cli.options.saving import refuse_overwriting
from reason.cli.output import Output
from reason_contracts.errors import Exit


@click.command("think")
@click.argument("question", required=False)
@click.option("-p", "--protocol", metavar="NAME|FILE", help="Run one protocol.")
@click.option("--profile", metavar="NAME|FILE", help="Run a chain of them.  [default: balanced]")
@click.option("--list", "lists", is_flag=True, help="Show the protocols and profiles.")
@pair_option("--with", "inputs", metavar="INPUT=TEXT", help="Fill one of a protocol's inputs.")
@click.option("-t", "--temperature", type=click.FloatRange(0, 2), default=0.7, show_default=True, metavar="N")
@click.option("-b", "--budget", multiple=True, metavar="LIMIT", help="30s, 5m, 1000t or '$0.50'.")
@click.option("--save-trace", is_flag=True, help="Keep the calls in a new session.")
@owner_options
@research_options
@sources_option
@proposing_options
@fail_on_option()
@output_options("human", "json")
def think_command(
    output: Output,
    /,
    question: str | None,
    protocol: str | None,
    profile: str | None,
    lists: bool,
    inputs: Sequence[tuple[str, str]],
    temperature: float,
    budget: Sequence[str],
    save_trace: bool,
    fail_on: str | None,
    **options: Any,
) -> Exit:
    """Think a question through in set steps.

    What the model writes is its opinion. With evidence, its factual claims are checked.

    \b
      reason think "Should we split the service?" --profile quick
      reason think "Is EU our best region?" -p proofguard -e orders.csv
    """
    from reason.reports.thinking import listing, report
    from reason.think import catalog

    if lists:
        known = catalog.repertoire(discover=not output.no_config)
        output.result(known, lambda terminal: listing(terminal, known))
        return Exit.COMPLETED
    if question is None:
        raise click.UsageError("give a question, or --list")

    from reason.ask.answer import with_task
    from reason.evidence.case import prepare
    from reason.kernel.judge import required_open
    from reason.think.profile import ProfileRun
    from reason.think.run import carry_out, with_budget

    research = ResearchFlags.taken_from(options)
    flags, side = ModelFlags.taken_from(options), OwnersSide(**options)
    settings = load_settings(output, with_budget(flags.run, budget))
    plan = catalog.plan(protocol, profile, dict(inputs), discover=not output.no_config)
    evidence, read = side.load(*flags.context), [side.input, side.receipts, output.config, *flags.context]
    refuse_overwriting(flags.record, evidence, read)
    written = [flags.record] if flags.record else []
    evidence = research.gather(output, with_task(evidence, question), settings)
    trial = prepare(side.checks, evidence, (), side.receipts or (), written)
    manner = flags.manner(evidence.private_files, piped=not side.takes_stdin(*read))._replace(sources=research.sources)
    deliberation = ProfileRun(plan, trial, manner, temperature)
    with flags.model(output, settings) as model:
        thought = carry_out(deliberation, model, save_trace=save_trace)
    output.result(thought, lambda terminal: report(terminal, thought))
    return gate(fail_on, thought.verdict, required_open(thought.required))
