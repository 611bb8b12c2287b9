"""`reason inquire`, and `reason session continue` and `cancel`."""

import signal
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import OwnersSide, evidence_options, output_options, stacked
from reason.cli.options.model import ModelFlags, model_options
from reason.cli.options.research import ResearchFlags, research_options
from reason.cli.options.resolver import load_settings
from reason.cli.output import Output
from reason.cli.session import naming, path_of, store_option
from reason_contracts.errors import ConfigurationError, SessionError

if TYPE_CHECKING:
    from reason.settings.layers import Settings
    from reason_sessions.session import Session

_budget_options = stacked(
    click.option("--cycles", type=click.IntRange(1, 100), default=6, show_default=True, metavar="N"),
    click.option("--token-budget", type=click.IntRange(min=0), default=100_000, show_default=True, metavar="N"),
    model_options,
    output_options("human", "json"),
)


@click.command("inquire")
@click.argument("question")
@click.option("--attach", multiple=True, metavar="[NAME=]PATH", help="The same as -e.")
@click.option("--dossier", metavar="DIGEST", help="Use the files that an earlier inquiry froze.")
@evidence_options
@research_options
@click.option("--shallow", is_flag=True, help="Propose and check, with no critic.")
@click.option("--id", "thread_id", help="What to call the session.  [default: a short one]")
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
    **options: Any,
) -> None:
    """Have rival explanations proposed, and let the evidence refute them.

    Each commits to checks that must hold if it is right. The inquiry is a session, which can be amended and
    continued.

    \b
      reason inquire "Why did checkout fail on Tuesday?" --attach requests.csv --attach deploys.log
    """
    from reason.ask.answer import with_task
    from reason.evidence.case import prepare
    from reason.inquire import dossiers
    from reason.inquire.cycles import needs_shallow
    from reason.turns import lifecycle
    from reason.turns.pinned_model import PINNED
    from reason.turns.turn import Turn
    from reason_sessions import folder

    flags, research = ModelFlags.taken_from(options), ResearchFlags.taken_from(options)
    settings = load_settings(output, flags.run)
    run = settings.config.run
    if not run.provider:
        raise ConfigurationError("no provider is set; give --provider and --model, or run: reason setup")
    if not shallow and needs_shallow(run):
        raise ConfigurationError(f"{run.model} qualified as too weak for a critic; use `reason inquire --shallow`")
    options["files"] += attach
    evidence = with_task(OwnersSide(**options).load(), question)
    evidence = dossiers.with_dossier(evidence, dossier) if dossier else evidence
    evidence = research.gather(output, evidence, settings)
    thread_id = folder.checked_id(thread_id or folder.new_id())
    path = store or folder.place_of(thread_id)
    runtime = {name: getattr(run, name) for name in PINNED} | {"shallow": shallow, "seed": flags.seed}
    first = partial(Turn, operation="start", given=prepare((), evidence, (), (), [path]))
    with lifecycle.started(path, thread_id, question, runtime, first, dossiers.digest_of(evidence)) as (session, turn):
        turn.finish()
        _run_cycles(output, session, settings, flags, cycles, token_budget)


@click.command("continue")
@naming
@_budget_options
def continue_command(
    output: Output, /, thread_id: str | None, store: Path | None, cycles: int, token_budget: int, **options: Any
) -> None:
    """Go on with an inquiry, on a new budget. No call that had come back is made again."""
    from reason.turns.pinned_model import settings_for
    from reason_sessions.session import opened

    flags = ModelFlags.taken_from(options)
    with opened(path_of(thread_id, store), writing=True) as session:
        if "dossier" not in session.about:
            raise SessionError("state", "this session is no inquiry; go on with `reason session add`")
        session.allow("turn_opened")
        settings = settings_for(session.about["runtime"], flags.run, partial(load_settings, output))
        _run_cycles(output, session, settings, flags, cycles, token_budget)


def _run_cycles(
    output: Output, session: "Session", settings: "Settings", flags: ModelFlags, cycles: int, tokens: int
) -> None:
    from threading import Event

    from reason.inquire.cycles import Inquirer
    from reason.reports.inquiry import inquiry_lines
    from reason.turns.conjectures import describe_inquiry

    run = settings.config.run
    run.max_total_tokens = min(tokens, run.max_total_tokens or tokens)
    with flags.model(output, settings) as model:
        inquirer = Inquirer(session, model, cancelled := Event())

        def stop_soon(*_: object) -> None:
            cancelled.set()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            output.note("stopping at the end of this cycle; press Ctrl-C again to stop now")

        signal.signal(signal.SIGINT, stop_soon)
        stop_reason = inquirer.run(cycles)
    result = describe_inquiry(session, stop_reason, model.meter.spent)
    output.result(result, lambda terminal: inquiry_lines(terminal, result))


@click.command("cancel")
@naming
@output_options("human", "json")
def cancel_command(output: Output, /, **named: Any) -> None:
    """Have a running inquiry stop at the end of its cycle."""
    from reason.inquire.cycles import request_stop
    from reason_contracts.results.sessions import Listing
    from reason_sessions import folder

    request_stop(path := path_of(**named))
    result = Listing("cancel", (folder.summary_of(path),))
    output.result(result, lambda terminal: terminal.plain(["if it is running, it stops at the end of its cycle"]))
