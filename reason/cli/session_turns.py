"""`reason session start`, `add` and `correct`."""

import os
import select
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import fail_on_option, output_options, pair_option, stacked
from reason.cli.options.model import ModelFlags, is_piped, proposing_options, safety_profile_option
from reason.cli.options.owner import OwnerFlags, owner_options
from reason.cli.options.resolver import ResolverFlags, resolver_options
from reason.cli.options.settings import load_settings
from reason.cli.output import Output
from reason.cli.session import naming, new_session, path_of, reporting, show, store_option
from reason_contracts.errors import ConfigurationError, Exit, InputError

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn
    from reason.models.options import ModelOptions
    from reason_sessions.events import Runtime

_turn_options = stacked(
    owner_options,
    click.option("--candidate", metavar="FILE", help="A file of claims to check, instead of asking a model for them."),
    proposing_options,
)


def _model_flags(candidate: str | None, options: dict[str, Any]) -> ModelFlags:
    flags = ModelFlags.taken_from(options)
    if candidate is not None and "provider" in flags.run:
        raise ConfigurationError("give --candidate or --provider, not both")
    return flags


@click.command("start")
@click.argument("task", required=False)
@click.option("--id", "thread_id", help="A name for the session.  [default: a short random one]")
@store_option
@_turn_options
@resolver_options
@safety_profile_option
@fail_on_option()
@output_options("human", "json")
def start_command(
    output: Output,
    /,
    task: str | None,
    thread_id: str | None,
    store: Path | None,
    candidate: str | None,
    safety_profile: str,
    fail_on: "FailOn | None",
    **options: Any,
) -> Exit:
    """Start a session about TASK, a question or a goal.

    Its claims come from --candidate, or else from the configured model. With neither, only your own checks run.
    Resolvers are asked for evidence in this first turn only.

    \b
    Example:
      reason session start "Is the release safe?" -e tests=junit.xml --check 'tests.failed == 0'
    """
    from msgspec.structs import replace

    from reason.turns.pinned_model import pinned_to
    from reason.turns.run import StartRequest, start_session
    from reason_sessions.events import Runtime

    resolver, flags, owner = ResolverFlags.taken_from(options), _model_flags(candidate, options), OwnerFlags(**options)
    settings, reads = load_settings(output, flags.run, resolver), [candidate, output.config, *flags.context]
    has_model = candidate is None and settings.config.run.provider is not None
    request = StartRequest(
        *new_session(thread_id, store),
        owner.side(reads, [flags.record]),
        task,
        () if candidate is None else candidate,
        flags.proposal(piped=not owner.takes_stdin(*reads)),
        replace(pinned_to(settings.config.run) if has_model else Runtime(), safety_profile=safety_profile),
        flags.model(settings) if has_model else None,
        resolver.options(settings),
    )
    with output.working():
        view = start_session(request)
    return show(output, view, fail_on)


@click.command("add")
@naming
@click.option("--question", help="Replace the session's question with this one.")
@click.option("--attach", multiple=True, hidden=True)
@_turn_options
@reporting
def add_command(output: Output, /, attach: Sequence[str], **options: Any) -> Exit:
    """Add evidence, checks or claims, and show what changes.

    A file replaces an earlier one with the same name, and a claim replaces one with the same id. Only the claims that
    depend on what changed are checked again.

    \b
    Example:
      reason session add release -e tests=junit.xml --format human
    """
    options["files"] += attach
    if not any(map(options.get, {*OwnerFlags._fields, "candidate", "context", "question"} - {"root"})):
        raise click.UsageError("give something to add, such as -e FILE, --fact KEY=VALUE or --candidate FILE")
    return _take_turn(output, **options)


@click.command("correct")
@naming
@pair_option("--premise", "premises", help="Replace every fact that has this KEY.")
@click.option(
    "--withdraw",
    "withdrawn",
    multiple=True,
    metavar="CLAIM",
    help="Take back the claim with this id. Your own checks cannot be withdrawn.",
)
@_turn_options
@reporting
def correct_command(output: Output, /, **options: Any) -> Exit:
    """Correct a fact or a file, and show what changes.

    \b
    Example:
      reason session correct budget --premise limit=500 --format human
    """
    if not (options["premises"] or options["withdrawn"] or options["files"]):
        raise click.UsageError("give --premise KEY=VALUE, --withdraw CLAIM or -e FILE")
    return _take_turn(output, **options)


def _take_turn(
    output: Output,
    thread_id: str | None,
    store: Path | None,
    candidate: str | None,
    fail_on: "FailOn | None",
    premises: Sequence[tuple[str, str]] = (),
    withdrawn: Sequence[str] = (),
    question: str | None = None,
    **options: Any,
) -> Exit:
    from reason.turns.run import TurnRequest, take_turn

    path, flags, owner = path_of(thread_id, store), _model_flags(candidate, options), OwnerFlags(**options)
    reads = [candidate, output.config, *flags.context]
    if not owner.takes_stdin(*reads) and _has_piped_text():
        raise InputError("piped text would go unrecorded; give it as --file -")

    def model_for(runtime: "Runtime") -> "ModelOptions | None":
        """The model that the session was started with, or that the flags name."""
        if candidate is not None or not (runtime.provider or "provider" in flags.run):
            return None
        from reason.turns.pinned_model import settings_for

        return flags.model(settings_for(runtime, flags.run, partial(load_settings, output)))

    request = TurnRequest(
        path,
        output.command.removeprefix("session "),
        owner.side(reads, [flags.record]),
        question,
        () if candidate is None else candidate,
        flags.proposal(),
        premises,
        withdrawn,
        model_for,
    )
    with output.working():
        view = take_turn(request)
    return show(output, view, fail_on)


def _has_piped_text() -> bool:
    return is_piped() and os.name == "posix" and bool(select.select([0], [], [], 0.02)[0] and os.read(0, 1))
