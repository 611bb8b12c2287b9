"""`reason session start`, `add` and `correct`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import OwnersSide, fail_on_option, output_options, owner_options, pair_option, stacked
from reason.cli.options.model import ModelFlags, is_piped, proposing_options
from reason.cli.options.resolver import ResolverFlags, load_settings, resolver_options
from reason.cli.output import Output
from reason.cli.session import naming, path_of, reporting, show, store_option
from reason_contracts.errors import ConfigurationError, Exit, InputError

if TYPE_CHECKING:
    from reason.evidence.case import Case
    from reason.turns.turn import Help, Turn
    from reason_sessions.session import Session

_turn_options = stacked(
    owner_options,
    click.option("--candidate", metavar="FILE", help="Claims of your own, in place of a model's."),
    proposing_options,
)


class _Given:
    """What one command line brings to a turn."""

    def __init__(self, candidate: str | None, options: dict[str, Any]) -> None:
        self.candidate, self.flags = candidate, ModelFlags.taken_from(options)
        self.side = OwnersSide(**options)
        self.takes_stdin = self.side.takes_stdin(candidate, *self.flags.context)
        if candidate is not None and "provider" in self.flags.run:
            raise ConfigurationError("give --candidate or --provider, not both")

    def trial(self, store: Path, session: "Session | None" = None) -> "Case":
        from reason.evidence.case import prepare
        from reason.turns.earlier_options import load_into

        declared = self.side.declare(self.candidate, *self.flags.context)
        with click.get_current_context().obj.reading():
            evidence = load_into(session, declared) if session else declared.load()
        claims = () if self.candidate is None else self.candidate
        return prepare(self.side.checks, evidence, claims, self.side.receipts or (), [store])

    def turn(self, operation: str, trial: "Case", session: "Session", **parts: Any) -> "Turn":
        from reason.turns.turn import Turn

        session.own_files = list(filter(None, (self.candidate, self.flags.record)))
        return Turn(session, operation, trial, **parts)


@click.command("start")
@click.argument("task", required=False)
@click.option("--id", "thread_id", help="What to call it.  [default: a short one]")
@store_option
@_turn_options
@resolver_options
@click.option("--safety-profile", default="current", hidden=True)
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
    fail_on: str | None,
    **options: Any,
) -> Exit:
    """Begin a session, with the flags of `run`.

    Its claims come from --candidate, or else from the model that is configured. With neither, only your own
    checks run. Resolvers are asked in this turn only.
    """
    from reason.ask.answer import SAFETY_PROFILES, Fetching, with_task
    from reason.turns import lifecycle
    from reason.turns.pinned_model import PINNED
    from reason.turns.turn import Help
    from reason_sessions import folder

    if safety_profile not in SAFETY_PROFILES:
        raise click.UsageError(f"--safety-profile: choose from {', '.join(SAFETY_PROFILES)}")
    resolver, given = ResolverFlags.taken_from(options), _Given(candidate, options)
    thread_id = folder.checked_id(thread_id or folder.new_id())
    path, settings = store or folder.place_of(thread_id), load_settings(output, given.flags.run, resolver)
    run, trial = settings.config.run, given.trial(path)
    task = trial.evidence.brief.task if task is None else with_task(trial.evidence, task).brief.task
    has_model = candidate is None and run.provider is not None
    manner = given.flags.manner(trial.evidence.private_files, piped=not given.takes_stdin)
    runtime = {name: getattr(run, name) if has_model else None for name in PINNED} | {"safety_profile": safety_profile}
    connect = partial(given.flags.model, output, settings) if has_model else None
    consult = Help(settings, manner, Fetching(resolver.resolver_facts, resolver.max_resolution_attempts), connect)
    first_turn = partial(given.turn, "start", trial, context=dict(manner.context))
    with lifecycle.started(path, thread_id, task, runtime, first_turn) as (session, turn):
        return show(output, session, fail_on, turn.finish(consult))


@click.command("add")
@naming
@click.option("--question", help="A new wording of the question.")
@click.option("--attach", multiple=True, hidden=True)
@_turn_options
@reporting
def add_command(output: Output, /, attach: Sequence[str], **options: Any) -> Exit:
    """Add evidence, checks or claims, and show what that changes.

    A file takes the place of one with the same name, and a claim of one with the same id. Only the claims that
    read what changed are derived again.
    """
    options["files"] += attach
    if not any(options[name] for name in (*OwnersSide._fields, "candidate", "context", "question") if name != "root"):
        raise click.UsageError("give something to add, such as -e FILE, --fact KEY=VALUE or --candidate FILE")
    return _take_turn(output, **options)


@click.command("correct")
@naming
@pair_option("--premise", "premises", help="A fact, in place of all that have its key.")
@click.option(
    "--withdraw", "withdrawn", multiple=True, metavar="CLAIM", help="The id of a proposer's claim to take back."
)
@_turn_options
@reporting
def correct_command(output: Output, /, **options: Any) -> Exit:
    """Replace a premise or a file, and show what that changes."""
    if not (options["premises"] or options["withdrawn"] or options["files"]):
        raise click.UsageError("give --premise KEY=VALUE, --withdraw CLAIM or -e FILE")
    return _take_turn(output, **options)


def _take_turn(
    output: Output,
    thread_id: str | None,
    store: Path | None,
    candidate: str | None,
    fail_on: str | None,
    premises: Sequence[tuple[str, str]] = (),
    withdrawn: Sequence[str] = (),
    question: str | None = None,
    **options: Any,
) -> Exit:
    from reason_sessions.session import opened

    path, given = path_of(thread_id, store), _Given(candidate, options)
    if not given.takes_stdin and _has_piped_text():
        raise InputError("piped text would go unrecorded; give it as --file -")
    with opened(path, writing=True) as session:
        session.allow("turn_opened")
        trial = given.trial(path, session)
        context = dict(given.flags.manner(trial.evidence.private_files).context)
        if question is not None:
            from reason.ask.answer import with_task

            with_task(trial.evidence, question)
        consult = _help(output, given, session.about["runtime"])
        turn = given.turn(
            output.command.removeprefix("session "),
            trial,
            session,
            premises=premises,
            withdrawn=withdrawn,
            context=context,
            task=question,
        )
        turn.save()
        return show(output, session, fail_on, turn.finish(consult))


def _has_piped_text() -> bool:
    import os
    import select

    return is_piped() and os.name == "posix" and bool(select.select([0], [], [], 0.02)[0] and os.read(0, 1))


def _help(output: Output, given: _Given, runtime: dict[str, Any]) -> "Help | None":
    """The model that the session was started with, or that the flags name. No resolver is asked again.

    An inquiry is only amended here. Its model is asked by `continue`.
    """
    if (
        given.candidate is not None
        or "shallow" in runtime
        or not (runtime.get("provider") or "provider" in given.flags.run)
    ):
        return None
    from reason.ask.answer import Fetching
    from reason.ask.propose import Manner
    from reason.turns.pinned_model import settings_for
    from reason.turns.turn import Help

    settings = settings_for(runtime, given.flags.run, partial(load_settings, output))
    manner = Manner({}, given.flags.repairs, given.flags.samples, given.flags.seed)
    return Help(settings, manner, Fetching(), partial(given.flags.model, output, settings))
