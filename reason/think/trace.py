"""Keeping a run of `think` as a session's first turn."""

from collections import deque

from msgspec.structs import replace

from reason.models.model import Model
from reason.settings.places import data_folder
from reason.think.profile import ProfileRun, withheld_from
from reason.turns import changes
from reason.turns.pinned_model import pinned_to
from reason.turns.run import created
from reason.turns.turn import TurnInput
from reason_contracts.generation import Call
from reason_contracts.results.thought import Thought
from reason_sessions.events import Change, Started
from reason_sessions.folder import SessionFolder, new_id


def run_in_session(profile: ProfileRun, model: Model) -> Thought:
    thread_id = new_id()
    runtime = replace(pinned_to(model.meter.limits), safety_profile="current")
    path, started = (
        SessionFolder(data_folder()).file_for(thread_id),
        Started(thread_id, thread_id, profile.question, runtime),
    )
    # Calls end on other threads, but a store is written only by the one that opened it.
    unsaved: deque[Call] = deque()
    model.recorders.append(unsaved.append)
    with created(path, started, "think", TurnInput(profile.case, context=profile.options.context)) as turn:

        def save_calls() -> None:
            while unsaved:
                turn.record_call(model, unsaved.popleft())

        try:
            thought = profile.run(save_calls)
        finally:
            save_calls()
        state, found = (
            turn.session.state,
            (each for each in profile.case.evidence.records_given if each.id == "library"),
        )
        turn.amend(
            Change(
                evidence=changes.of_records(state, found), claims=changes.of_claims(state, profile.candidate, "model")
            )
        )
        turn.finish(model, withheld_from(thought.stop_reason))
    thought.thread_id = thread_id
    return thought
