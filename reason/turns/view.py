"""Where a session stands now: its claims, and the kernel's ruling on them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import attrs

from reason.kernel.answer import finalize
from reason.kernel.claims import as_outdated
from reason.kernel.verdict import Ruling, rule
from reason.turns.deriver import UNSETTLED, Deriver
from reason.turns.outdated import changed_originals, engine_changes, newly_stale
from reason.turns.turn import TurnOutcome
from reason_contracts.claims import Claim
from reason_contracts.codec import unstructure
from reason_contracts.errors import InputError
from reason_contracts.results.sessions import Replay, SessionResult
from reason_contracts.withholding import Withholding
from reason_sessions.events import plain
from reason_sessions.session import Session

if TYPE_CHECKING:
    from reason_contracts.results.inquiry import Inquiry

# Gives each name whose files are no longer what the session froze, with a message that says so and what to do.
ChangedFiles = Callable[[Session], Mapping[str, str]]

_UNFINISHED = Withholding("turn_unfinished", "a turn is unfinished")


class SessionView(NamedTuple):
    """`by_model` and `on_private` are the ids of the claims that a model made, and of those that read private files."""

    result: SessionResult
    claims: Sequence[Claim]
    by_model: Collection[str]
    on_private: Collection[str]
    inquiry: "Inquiry | None"
    is_turn: bool

    @property
    def ruling(self) -> Ruling:
        return Ruling(self.result.verdict, self.result.required_open)


def view(
    deriver: Deriver,
    operation: str,
    outcome: TurnOutcome | None = None,
    *,
    verified: bool = False,
    changed_files: ChangedFiles | None = None,
    withheld: Sequence[Withholding] = (),
) -> SessionView:
    """With the `outcome` of a turn that has just ended, nothing can be out of date."""
    session, state = deriver.session, deriver.session.state
    # One that waits to be derived again has no state to show.
    own = (name for name, claim in state.claims.items() if claim.by != "conjecture" and name not in state.reopened)
    claims = {claim_id: state.results[claim_id].claim() for claim_id in own}
    withheld = [*withheld, *(session.last_turn.withheld if session.last_turn else ())]
    if session.is_in_turn:
        withheld.append(_UNFINISHED)
    if outcome is None:
        withheld += _withhold_outdated(deriver, claims, changed_files)
    inquiry = None
    if session.is_inquiry:
        from reason.turns.conjectures import describe_inquiry

        outdated = next((each.message for each in withheld if each.code == "stale_evidence"), None)
        if (inquiry := describe_inquiry(deriver, outdated=outdated)).resolution != "one_survivor":
            withheld.append(UNSETTLED)
    # The states are true of the session's copies, and are shown. Only the verdict would be taken to be about the files.
    if changed_files is None and operation != "fork" and (path := next(changed_originals(session), None)):
        withheld.append(Withholding("stale_evidence", f"{path} has changed since it was copied; give it again with -e"))

    listed = list(claims.values())
    pending = sum(state.claims[name].by == "owner" for name in state.reopened)
    is_settled = inquiry is not None and inquiry.verdict == "accept"
    ruling = rule(listed, withheld, owners_pending=pending, has_one_survivor=is_settled)
    if inquiry:
        # The owner's checks and changed files count too.
        inquiry = attrs.evolve(inquiry, verdict=ruling.verdict)
    result = SessionResult(
        operation=operation,
        runtime=plain(session.started.runtime),
        thread_id=session.thread_id,
        root_thread_id=session.started.root_thread_id,
        parent_thread_id=session.forked.parent_thread_id if session.forked else None,
        status=session.status or "active",
        checkpoint_id=f"session-checkpoint-{session.turns}" if session.turns else None,
        turns=session.turns,
        events=session.store.head.number,
        recorded_resolution_attempts=session.attempts,
        pending_revalidation=session.is_in_turn,
        finalization=None if session.is_in_turn else unstructure(finalize(listed)),
        task=state.task,
        store=str(session.path),
        head=session.store.head.hash,
        verdict=ruling.verdict,
        required_open=ruling.required_open,
        withheld=tuple(withheld) or None,
        claims=tuple(map(unstructure, listed)),
        reopened=tuple(outcome.reopened if outcome else state.reopened),
        changes=tuple(outcome.differences) if outcome else (),
        verification=_replay(deriver, withheld) if verified else None,
        inquiry=unstructure(inquiry),
    )
    by_model = {claim_id for claim_id in claims if state.claims[claim_id].by == "model"}
    has_private = any(files.private for files in state.files.values())
    on_private = {name for name in claims if deriver.is_private(state.results[name].reads)} if has_private else ()
    return SessionView(result, listed, by_model, on_private, inquiry, outcome is not None)


def _withhold_outdated(deriver: Deriver, claims: dict[str, Claim], changed: ChangedFiles | None) -> list[Withholding]:
    """Put right each of the `claims` whose stored state no longer stands, and say why."""
    withheld = []
    for claim_id, (claim, message) in engine_changes(deriver).items():
        withheld.append(Withholding("engine_changed", f"{message}; the next turn derives it again"))
        if claim_id in claims:
            claims[claim_id] = claim
    for name, message in {**_stale_captures(deriver), **(changed(deriver.session) if changed else {})}.items():
        if readers := set(deriver.session.state.readers.touching(name)):
            withheld.append(Withholding("stale_evidence", message))
        for claim_id in readers & claims.keys():
            claims[claim_id] = as_outdated(claims[claim_id], message)
    return withheld


def _stale_captures(deriver: Deriver) -> dict[str, str]:
    try:
        stale, cause = list(newly_stale(deriver)), "has gone stale since the last turn; capture it again, and add it"
    except InputError as error:
        stale = [name for name, held in deriver.session.state.files.items() if held.is_capture]
        cause = f"cannot be compared with the working tree: {error}"
    return {name: f"the capture {name} {cause}" for name in stale}


def _replay(deriver: Deriver, withheld: Sequence[Withholding]) -> Replay:
    is_valid = all(each.code != "engine_changed" for each in withheld)
    changes = tuple(difference.message for difference in deriver.engine_changes.values())
    return Replay(is_valid, deriver.session.turns, tuple(deriver.not_derived), changes or None)
