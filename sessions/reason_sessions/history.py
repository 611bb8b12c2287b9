"""Looking back over sessions: their steps, their sums, and the notes in them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from reason_contracts.errors import InputError, SessionError
from reason_contracts.results.sessions import Measures, Metrics, Note, Step, Trace
from reason_sessions import store
from reason_sessions.events import (
    Change,
    Event,
    Forked,
    Invalidated,
    ModelCalled,
    Noted,
    ResolverAsked,
    Started,
    TurnClosed,
    TurnOpened,
)
from reason_sessions.session import Session, opened
from reason_sessions.store import StoredEvent

MAX_NOTE = 20_000

History = list[tuple[StoredEvent, Event]]


def _history(path: Path) -> tuple[Session, History]:
    with store.opened(path) as kept:
        session = Session(kept, path)
        return session, list(session.replay())


def _since_fork(history: History) -> History:
    """A fork begins with its parent's events, which must not be counted twice."""
    forks = [position for position, (_, event) in enumerate(history) if isinstance(event, Forked)]
    return history[forks[-1] :] if forks else history


def trace(path: Path) -> Trace:
    session, history = _history(path)
    return Trace(session.thread_id, session.state.task, tuple(_step(*pair) for pair in history))


def _step(stored: StoredEvent, event: Event) -> Step:
    step = Step(stored.number, stored.kind, stored.unix_ms, _summary(event))
    if isinstance(event, ModelCalled):
        turns = [f"system: {event.prompt.system}", *(f"{m.role}: {m.content}" for m in event.prompt.messages)]
        step.prompt, step.reply = "\n".join(turns), event.completion.text
        step.tokens, step.latency_ms = event.completion.usage.total_tokens, event.completion.latency_ms
    elif isinstance(event, ResolverAsked):
        step.latency_ms = event.cost.get("elapsed_ms")
    return step


def _summary(event: Event) -> str:
    match event:
        case Started():
            return event.task
        case TurnOpened():
            return f"turn {event.turn}, {event.operation}: {', '.join(_given(event.changes)) or 'nothing new'}"
        case Invalidated():
            return "; ".join(f"{claim_id}: {why}" for claim_id, why in event.claims.items())
        case ModelCalled():
            return event.model
        case ResolverAsked():
            return f"{event.request.get('id')}: {event.status}"
        case TurnClosed():
            return f"turn {event.turn}: {event.verdict}, with {len(event.claims):,} claim(s) derived"
        case Forked():
            return f"{event.thread_id}, from {event.parent_thread_id}"
        case Noted():
            return f"{'★' * (event.rating or 0)} {event.text}".strip()
    return ""


def _given(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        yield from (*change.files, *change.data, *change.documents, *change.definitions, *change.context)
        yield from (f"{key}={value}" for record in change.evidence.values() for key, value in record.facts.items())
        yield from (f"claim {claim_id}" for claim_id in change.claims)
        yield from (f"without {claim_id}" for claim_id in change.withdrawn)


def metrics(paths: Sequence[Path]) -> Metrics:
    groups: dict[tuple[str, str], Measures] = {}
    unreadable = []
    for path in paths:
        try:
            history = _since_fork(_history(path)[1])
        except SessionError:
            unreadable.append(path.stem)
            continue
        command = ""
        for _, event in history:
            if isinstance(event, TurnOpened):
                command = event.operation
            elif isinstance(event, ModelCalled | TurnClosed):
                key = event.model or "none", command
                _count(groups.setdefault(key, Measures(*key)), event)
    return Metrics(len(paths) - len(unreadable), tuple(groups[key] for key in sorted(groups)), tuple(unreadable))


def _count(measures: Measures, event: ModelCalled | TurnClosed) -> None:
    if isinstance(event, ModelCalled):
        measures.model_calls += 1
        measures.tokens += event.completion.usage.total_tokens or 0
        measures.latency_ms += event.completion.latency_ms
        if event.cost is not None:
            measures.cost = (measures.cost or 0) + event.cost
        return
    measures.turns += 1
    measures.verdicts[event.verdict] = measures.verdicts.get(event.verdict, 0) + 1
    for code in (problem.code for claim in event.claims for problem in claim.problems):
        if code != "contradicted":
            measures.undecided_codes[code] = measures.undecided_codes.get(code, 0) + 1


def add_note(path: Path, text: str, rating: int | None) -> Note:
    """The caller takes any secret out of `text` first."""
    if len(text) > MAX_NOTE:
        raise InputError(f"a note takes up to {MAX_NOTE:,} characters")
    with opened(path, writing=True) as session:
        session.append(Noted, Noted(text, rating))
        return Note(session.thread_id, session.store.head.number, text, rating)


def notes(paths: Sequence[Path], words: str) -> Iterator[Note]:
    """The notes that hold each of the words, in any letter case."""
    for path in paths:
        try:
            session, history = _history(path)
        except SessionError:
            if len(paths) == 1:
                raise
            continue
        for stored, event in history if len(paths) == 1 else _since_fork(history):
            if isinstance(event, Noted) and all(word in event.text.casefold() for word in words.casefold().split()):
                yield Note(session.thread_id, stored.number, event.text, event.rating)
