"""Keeping a run of `think` as a session's first turn."""

from collections import deque
from functools import partial

from reason.models.model import Model
from reason.think.profile import ProfileRun
from reason.turns import changes, lifecycle
from reason.turns.pinned_model import PINNED
from reason.turns.turn import Turn
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.generation import Call
from reason_contracts.results.thought import Thought
from reason_sessions import folder


def traced(deliberation: ProfileRun, model: Model) -> Thought:
    thread_id, run = folder.new_id(), model.meter.limits
    pinned = {name: getattr(run, name) for name in PINNED}
    path, runtime = folder.place_of(thread_id), pinned | {"safety_profile": "current"}
    first_turn = partial(Turn, operation="think", given=deliberation.case, context=dict(deliberation.manner.context))
    # Calls end on other threads, but a store is written only by the one that opened it.
    unsaved: deque[Call] = deque()
    model.recorders.append(unsaved.append)
    with lifecycle.started(path, thread_id, deliberation.question, runtime, first_turn) as (session, turn):

        def save_calls() -> None:
            while unsaved:
                session.record_call(model, unsaved.popleft())

        try:
            thought = deliberation.run(model, save_calls)
        finally:
            save_calls()
        claims = deliberation.candidate().claims
        if thought.stop_reason != "completed":
            claims += (CandidateClaim(statement="the rest of the thought", fault="the run stopped short"),)
        turn.amend({"claims": changes.of_claims(session, Candidate(claims), "model")})
        turn.finish(model=model)
    thought.thread_id = thread_id
    return thought
