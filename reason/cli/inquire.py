"""`reason inquire`, and `reason session continue` and `cancel`."""

import signal
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import fail_on_option, output_options, stacked
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.owner import OwnerFlags, evidence_options
from reason.cli.options.research import ResearchFlags, research_options, sources_option
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason.cli.session import naming, new_session, path_of, store_option
from reason_contracts.errors import ConfigurationError, Exit

if TYPE_CHECKING:
    from reason.inquire.cycles import Inquirer
    from reason.kernel.verdict import FailOn
    from reason.models.options import ModelOptions
    from reason.settings.layers import Settings
    from reason_sessions.events import Runtime

_budget_options = stacked(
    click.option(
        "--cycles",
        type=click.IntRange(1, 100),
        default=3,
        show_default=True,
        metavar="N",
        help="The most rounds of proposing and testing explanations.",
    ),
    click.option(
        "--token-budget",
        type=click.IntRange(min=0),
        default=400_000,
        show_default=True,
        metavar="N",
        help="Stop before the model has used more than this many tokens.",
    ),
    model_options,
    fail_on_option(),
    output_options("human", "json"),
)


@click.command("inquire")
@click.argument("question")
@click.option("--attach", multiple=True, metavar="[NAME=]PATH", help="Another name for -e.")
@click.option(
    "--dossier", metavar="DIGEST", help="Reuse the evidence of an earlier inquiry, by the digest that it printed."
)
@evidence_options
@research_options
@sources_option
@click.option("--shallow", is_flag=True, help="Skip the step in which the model criticises each explanation.")
@click.option("--id", "thread_id", help="A name for the session.  [default: a short random one]")
@store_option
@_budget_options
def inquire_command(
    output: Output,
    /,
    question: str,
    attach: Sequence[str],
    dossier: str | None,
    shallow: bool,
    thread_id: str | None,
    store: Path | None,
    cycles: int,
    token_budget: int,
    fail_on: "FailOn | None",
    **options: Any,
) -> Exit:
    """Test rival explanations against your files.

    A model proposes explanations for QUESTION, each with checks that must hold if it is right. reason runs the
    checks, and rules out the explanations that fail. The work is saved as a session, which `reason session continue`
    takes further.

    \b
    Example:
      reason inquire "Why did checkout fail on Tuesday?" -e requests.csv -e deploys.log
    """
    from reason.inquire.run import InquireRequest, needs_shallow, start_inquiry

    flags, research = ModelFlags.taken_from(options), ResearchFlags.taken_from(options)
    settings = load_settings(output, flags.run)
    run = settings.config.run
    if not run.provider:
        raise ConfigurationError("no provider is set; give --provider and --model, or run: reason setup")
    if not shallow and needs_shallow(run):
        raise ConfigurationError(f"{run.model} qualified as too weak for a critic; use `reason inquire --shallow`")
    options["files"] += attach
    request = InquireRequest(
        *new_session(thread_id, store),
        OwnerFlags(**options).side([output.config], [flags.record]),
        _model_within(token_budget, flags, settings),
        question,
        proposal=flags.proposal(),
        research=research.research(),
        dossier=dossier,
        shallow=shallow,
    )
    return _run_cycles(output, start_inquiry(request), cycles, fail_on)


@click.command("continue")
@naming
@_budget_options
def continue_command(
    output: Output,
    /,
    thread_id: str | None,
    store: Path | None,
    cycles: int,
    token_budget: int,
    fail_on: "FailOn | None",
    **options: Any,
) -> Exit:
    """Continue an inquiry, with a new budget.

    Model calls that were already answered are not made again.
    """
    from reason.inquire.run import continue_inquiry
    from reason.turns.pinned_model import settings_for

    flags = ModelFlags.taken_from(options)

    def model_for(runtime: "Runtime") -> "ModelOptions":
        return _model_within(token_budget, flags, settings_for(runtime, flags.run, partial(load_settings, output)))

    return _run_cycles(output, continue_inquiry(path_of(thread_id, store), model_for), cycles, fail_on)


def _model_within(tokens: int, flags: ModelFlags, settings: "Settings") -> "ModelOptions":
    run = settings.config.run
    run.max_total_tokens = min(tokens, run.max_total_tokens or tokens)
    return flags.model(settings)


def _run_cycles(
    output: Output, inquiry: "AbstractContextManager[Inquirer]", cycles: int, fail_on: "FailOn | None"
) -> Exit:
    from reason.kernel.verdict import exit_code
    from reason.reports.inquiry import inquiry_lines

    with output.working(), inquiry as inquirer:

        def stop_soon(*_: object) -> None:
            inquirer.cancelled.set()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            output.note("stopping before the next call; press Ctrl-C again to stop now")

        signal.signal(signal.SIGINT, stop_soon)
        result, ruling = inquirer.result(inquirer.run(cycles))
    output.result(result, lambda terminal: inquiry_lines(terminal, result))
    return exit_code(ruling, fail_on)


@click.command("cancel")
@naming
@output_options("human", "json")
def cancel_command(output: Output, /, **named: Any) -> None:
    """Stop a running inquiry before its next model call."""
    from reason.inquire.cycles import request_stop
    from reason_contracts.results.sessions import Listing
    from reason_sessions.folder import summary_of

    request_stop(path := path_of(**named))
    result = Listing("cancel", (summary_of(path),))
    output.result(result, lambda terminal: terminal.plain(["if it is running, it stops before its next call"]))
