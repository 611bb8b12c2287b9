"""`reason think`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import fail_on_option, output_options, pair_option
from reason.cli.options.model import ModelFlags, proposing_options
from reason.cli.options.owner import OwnerFlags, owner_options
from reason.cli.options.research import ResearchFlags, research_options, sources_option
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn


@click.command("think")
@click.argument("question", required=False)
@click.option("-p", "--protocol", metavar="NAME|FILE", help="Run this one protocol: a built-in one, or your own file.")
@click.option("--profile", metavar="NAME|FILE", help="Run this chain of protocols.  [default: balanced]")
@click.option("--list", "lists", is_flag=True, help="List the protocols and profiles, and exit.")
@pair_option(
    "--with", "inputs", metavar="INPUT=TEXT", help="Give text for one of a protocol's inputs. --list shows their names."
)
@click.option(
    "-t",
    "--temperature",
    type=click.FloatRange(0, 2),
    default=0.7,
    show_default=True,
    metavar="N",
    help="How much the model's replies may vary, from 0 to 2.",
)
@click.option(
    "-b",
    "--budget",
    multiple=True,
    metavar="LIMIT",
    help="A limit on time (30s, 5m), tokens (1000t) or cost ('$0.50'). Can be repeated.",
)
@click.option("--save-trace", is_flag=True, help="Save the model calls as a session, for `reason session trace`.")
@click.option("--steps", "with_steps", is_flag=True, help="Show each step of a profile as well as its conclusion.")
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
    with_steps: bool,
    fail_on: "FailOn | None",
    **options: Any,
) -> Exit:
    """Have a model work through a question in fixed steps.

    A protocol is a list of steps, and a profile is a chain of protocols. What the model writes is only its opinion,
    but if you give evidence, its factual claims are checked against it.

    \b
    Examples:
      reason think "Should we split the service?" --profile quick
      reason think "Is EU our best region?" -p proofguard -e orders.csv
    """
    from reason.reports.thought import listing, report
    from reason.think import catalog

    if lists:
        known = catalog.repertoire(discover=not output.no_config)
        output.result(known, lambda terminal: listing(terminal, known))
        return Exit.COMPLETED
    if question is None:
        raise click.UsageError("give a question, or --list")

    from reason.kernel.verdict import Ruling, exit_code, required_open
    from reason.think.budget import with_budget
    from reason.think.run import ThinkRequest, run_think

    research, flags, owner = ResearchFlags.taken_from(options), ModelFlags.taken_from(options), OwnerFlags(**options)
    settings = load_settings(output, with_budget(flags.run, budget))
    request = ThinkRequest(
        owner.side([output.config, *flags.context], [flags.record]),
        flags.model(settings),
        question,
        catalog.plan(protocol, profile, dict(inputs), discover=not output.no_config),
        flags.proposal(piped=not owner.takes_stdin(*flags.context)),
        research.research(),
        temperature,
        save_trace,
    )
    with output.working():
        thought = run_think(request)
    output.result(thought, lambda terminal: report(terminal, thought, with_steps=with_steps))
    return exit_code(Ruling(thought.verdict, required_open(thought.required)), fail_on)
