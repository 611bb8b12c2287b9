"""`reason session`: the commands that read a session, and how they name one and show it."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import confirm, fail_on_option, output_options, stacked, yes_option
from reason.cli.output import Output
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn
    from reason.turns.view import SessionView
    from reason_contracts.results.sessions import Summary
    from reason_sessions.folder import SessionFolder

store_option = click.option(
    "--store",
    type=Path,
    metavar="PATH",
    help="The session's file, for a session that is kept outside your data folder.",
)
naming = stacked(click.argument("thread_id", metavar="[ID]", required=False), store_option)
reporting = stacked(fail_on_option(), output_options("json", "human"))


class _SessionCommands(click.Group):
    """Those that take a turn have many options, and are only built when one is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_ELSEWHERE, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _ELSEWHERE:
            return self.commands.get(cmd_name)
        command: click.Command = getattr(import_module(f"reason.cli.{_ELSEWHERE[cmd_name]}"), f"{cmd_name}_command")
        return command


_ELSEWHERE = dict.fromkeys(("start", "add", "correct"), "session_turns") | dict.fromkeys(
    ("continue", "cancel"), "inquire"
)


@click.group("session", cls=_SessionCommands)
def session_command() -> None:
    """Work on a question over several turns, and keep the history.

    A session stores its evidence, claims and verdicts, so that you can add to them later and see what changes. Name a
    session by its ID, which `reason session list` shows, or by its file with --store.

    \b
    Examples:
      reason session start "Is the release safe?" -e tests=junit.xml --check 'tests.failed == 0' --id release
      reason session add release -e tests=junit.xml --format human
    """


def session_folder() -> "SessionFolder":
    from reason.settings.places import data_folder
    from reason_sessions.folder import SessionFolder

    return SessionFolder(data_folder())


def path_of(thread_id: str | None, store: Path | None) -> Path:
    if store is not None and thread_id is None:
        return store
    if store is None and thread_id is not None:
        return session_folder().find(thread_id)
    raise click.UsageError("name one session, by its ID or with --store PATH")


def new_session(thread_id: str | None, store: Path | None) -> tuple[Path, str]:
    """The file and the id of a session that is about to be made."""
    from reason_sessions.folder import checked_id, new_id

    thread_id = checked_id(thread_id or new_id())
    return store or session_folder().file_for(thread_id), thread_id


def show(output: Output, view: "SessionView", fail_on: "FailOn | None") -> Exit:
    from reason.kernel.verdict import exit_code
    from reason.reports.sessions import session_lines

    result, inquiry = view.result, view.inquiry
    if inquiry and output.format != "json":
        from reason.reports.inquiry import inquiry_lines

        output.lines(lambda terminal: inquiry_lines(terminal, inquiry))
    has_more = view.claims or result.verification or result.pending_revalidation or result.required_open
    if output.format == "json" or not inquiry or has_more:
        output.result(
            result, lambda terminal: session_lines(terminal, result, view.claims, view.by_model, is_turn=view.is_turn)
        )
    if result.verification and not result.verification.valid:
        return Exit.FAILED
    return exit_code(view.ruling, fail_on)


@session_command.command("inspect")
@naming
@click.option("--verify", is_flag=True, help="Also compute every verdict again from the stored evidence.")
@reporting
def inspect_command(
    output: Output, /, thread_id: str | None, store: Path | None, verify: bool, fail_on: "FailOn | None"
) -> Exit:
    """Show a session's current claims and verdict.

    It calls no model and changes nothing.
    """
    from reason.turns.run import inspect_session

    return show(output, inspect_session(path_of(thread_id, store), verify=verify), fail_on)


@session_command.command("resume")
@naming
@reporting
def resume_command(output: Output, /, thread_id: str | None, store: Path | None, fail_on: "FailOn | None") -> Exit:
    """Reopen a session, and finish any interrupted turn.

    It calls no model and no resolver.
    """
    from reason.turns.run import resume_session

    return show(output, resume_session(path_of(thread_id, store)), fail_on)


@session_command.command("close")
@naming
@reporting
def close_command(output: Output, /, thread_id: str | None, store: Path | None, fail_on: "FailOn | None") -> Exit:
    """Close a session, so that it takes no more turns.

    You can still read it, or copy it with `reason session fork`.
    """
    from reason.turns.run import close_session

    return show(output, close_session(path_of(thread_id, store)), fail_on)


@session_command.command("fork")
@naming
@click.option("--out", type=Path, metavar="PATH", help="Save the new session in this file instead of your data folder.")
@click.option("--new-id", metavar="ID", help="A name for the new session.  [default: a short random one]")
@click.option(
    "--checkpoint", metavar="ID", help="The turn to start from, such as session-checkpoint-1.  [default: the last turn]"
)
@reporting
def fork_command(
    output: Output,
    /,
    out: Path | None,
    new_id: str | None,
    checkpoint: str | None,
    fail_on: "FailOn | None",
    **named: Any,
) -> Exit:
    """Start a new session from a turn of an existing one.

    The existing session is not changed.
    """
    from reason.turns.run import inspect_session
    from reason_sessions.copies import fork

    target, new_id = new_session(new_id, out)
    fork(path_of(**named), target, new_id, checkpoint)
    return show(output, inspect_session(target, "fork"), fail_on)


@session_command.command("export")
@naming
@click.option("--out", type=Path, required=True, metavar="PATH", help="The file to write.")
@output_options("human", "json")
def export_command(output: Output, /, out: Path, **named: Any) -> Exit:
    """Copy a session, with its evidence, to a single file."""
    from reason.turns.run import inspect_session
    from reason_sessions.copies import export

    export(path_of(**named), out)
    return show(output, inspect_session(out, "export"), None)


def _verdict_now(path: Path) -> str:
    from reason.turns.run import inspect_session

    return inspect_session(path).result.verdict


@session_command.command("list")
@output_options("human", "json")
def list_command(output: Output, /) -> None:
    """List your sessions, newest first.

    Sessions that were saved elsewhere with --store are not listed.
    """
    from reason.reports.sessions import listing_lines
    from reason_contracts.results.sessions import Listing

    listing = Listing("list", tuple(session_folder().summaries(_verdict_now)))
    output.result(listing, lambda terminal: terminal.plain(listing_lines(listing)))


_removing: Callable[[Any], Any] = stacked(
    click.option("--dry-run", is_flag=True, help="Show what would be deleted, and delete nothing."),
    yes_option,
    output_options("human", "json"),
)


def _remove(output: Output, sessions: "Sequence[Summary]", dry_run: bool, yes: bool) -> None:
    from reason.reports.sessions import listing_lines
    from reason_contracts.results.sessions import Listing

    if sessions and not dry_run:
        confirm(f"Delete {len(sessions):,} session(s) for good?", yes=yes)
        session_folder().remove(sessions)
    listing = Listing(output.command.removeprefix("session "), tuple(sessions), dry_run)
    output.result(listing, lambda terminal: terminal.plain(listing_lines(listing)))


@session_command.command("delete")
@click.argument("thread_id", metavar="ID")
@_removing
def delete_command(output: Output, /, thread_id: str, dry_run: bool, yes: bool) -> None:
    """Delete one session permanently."""
    from reason_sessions.folder import summary_of

    _remove(output, [summary_of(session_folder().find(thread_id))], dry_run, yes)


@session_command.command("purge")
@click.option("--all", "everything", is_flag=True, help="Delete every session in your data folder.")
@click.option(
    "--older-than-days",
    type=click.IntRange(min=0),
    metavar="N",
    help="Delete the sessions that have not changed for N days.",
)
@_removing
def purge_command(output: Output, /, everything: bool, older_than_days: int | None, dry_run: bool, yes: bool) -> None:
    """Delete all sessions, or the old ones, permanently."""
    if everything == (older_than_days is not None):
        raise click.UsageError("give --all or --older-than-days N")
    _remove(output, session_folder().older_than(older_than_days or 0), dry_run, yes)


@session_command.command("trace")
@naming
@click.option(
    "--calls", is_flag=True, help="Also show each prompt and reply. The json and html formats always include them."
)
@output_options("human", "json", "html")
def trace_command(output: Output, /, calls: bool, **named: Any) -> None:
    """Show the history of a session, turn by turn.

    Each turn is shown with its claims, its verdict, and the tokens and time of each model call.
    """
    from reason.reports.sessions import trace_html, trace_lines
    from reason_sessions.history import trace

    steps = trace(path_of(**named))
    if output.format == "html":
        output.write(trace_html(steps).encode())
    else:
        output.result(steps, lambda terminal: terminal.plain(trace_lines(steps, with_calls=calls)))


def _paths(thread_id: str | None, store: Path | None) -> list[Path]:
    return [path_of(thread_id, store)] if thread_id or store else session_folder().files()


@session_command.command("metrics")
@naming
@output_options("human", "json")
def metrics_command(output: Output, /, **named: Any) -> None:
    """Total the verdicts, tokens, cost and time of sessions.

    The totals are given for each model and command. Without an ID, they cover all your sessions.
    """
    from reason.reports.sessions import metrics_lines
    from reason_sessions.history import metrics

    sums = metrics(_paths(**named))
    output.result(sums, lambda terminal: terminal.plain(metrics_lines(sums)))


@session_command.command("note")
@click.argument("words", nargs=-1, metavar="[ID] [TEXT]")
@store_option
@click.option("--rating", type=click.IntRange(1, 5), help="Rate the session from 1 to 5.")
@click.option("--search", metavar="WORDS", help="Find the notes with these words, in one session or in all of them.")
@output_options("human", "json")
def note_command(
    output: Output, /, words: tuple[str, ...], store: Path | None, rating: int | None, search: str | None
) -> None:
    """Add a note or a rating to a session, or search the notes.

    Notes are for people to read, and never count as evidence.

    \b
    Examples:
      reason session note release "Approved by the release team" --rating 5
      reason session note --search approved
    """
    from reason.evidence.redaction import Redactor
    from reason_contracts.results.sessions import Notes
    from reason_sessions import history

    thread_id, text = (None, " ".join(words)) if store or not words else (words[0], " ".join(words[1:]))
    if text or rating:
        if search is not None:
            raise click.UsageError("add a note or search for one, not both")
        found = Notes((history.add_note(path_of(thread_id, store), Redactor(os.environ).text(text), rating),))
    else:
        found = Notes(tuple(history.notes(_paths(thread_id, store), search or "")))
    lines = (f"{n.thread_id}  " + f"{'★' * (n.rating or 0)} {n.text}".strip() for n in found.notes)
    output.result(found, lambda terminal: terminal.plain(lines if found.notes else ["no note was found"]))
