"""Looking back over sessions: their steps, their sums, and the notes in them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from reason_contracts.errors import InputError, SessionError
from reason_contracts.names import counted
from reason_contracts.results.sessions import Jotting, Measures, Metrics, Note, Step, Trace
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

_MARKS = {"supported": "✓", "contradicted": "✗"}
_MOST_NAMED, _MOST_DETAILS = 12, 100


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
    steps = tuple(_step(*pair) for pair in history)
    scratch = tuple(Jotting(name, note.text, note.about) for name, note in session.state.scratch.items())
    return Trace(session.thread_id, session.state.task, steps, scratch)


def _step(stored: StoredEvent, event: Event) -> Step:
    step = Step(stored.number, stored.kind, stored.unix_ms, _summary(event))
    if isinstance(event, ModelCalled):
        turns = [f"system: {event.prompt.system}", *(f"{m.role}: {m.content}" for m in event.prompt.messages)]
        step.prompt, step.reply = "\n".join(turns), event.completion.text
        step.tokens, step.latency_ms = event.completion.usage.total_tokens, event.completion.latency_ms
    elif isinstance(event, ResolverAsked):
        step.latency_ms = event.cost.get("elapsed_ms")
    elif isinstance(event, TurnClosed):
        step.details = tuple(_outcome(event))
    return step


def _outcome(turn: TurnClosed) -> Iterator[str]:
    """Each claim that the turn derived, under any explanation that committed to it."""
    lines = {c.id: f"{_MARKS.get(c.state, '?')} {c.proposed_statement or c.statement}"[:300] for c in turn.claims}
    found = {
        c.id: c.problems[0].message if c.problems and c.state not in _MARKS else c.observed or "" for c in turn.claims
    }
    for name, held in {name: held for change in turn.changes for name, held in change.conjectures.items()}.items():
        own = [each for each in held.commitments if each in lines]
        is_refuted = any(lines[each].startswith("✗") for each in own)
        yield f"{name}{', refuted' if is_refuted else ', conceded' if held.conceded else ''}: “{held.statement}”"
        yield from (f"  {lines.pop(each)}  {found[each]}" for each in own)
    yield from (f"{line}  {found[each]}  [{each}]" for each, line in list(lines.items())[:_MOST_DETAILS])
    yield from (f"no accept: {each.message}" for each in turn.withheld)


def _summary(event: Event) -> str:
    match event:
        case Started():
            return event.task
        case TurnOpened():
            given = list(_given(event.changes))
            listed = ", ".join(given[:_MOST_NAMED]) + (
                f" and {len(given) - _MOST_NAMED:,} more" if given[_MOST_NAMED:] else ""
            )
            return f"turn {event.turn}, {event.operation}" + (f": given {listed}" if given else "")
        case Invalidated():
            return "; ".join(f"{claim_id}: {why}" for claim_id, why in event.claims.items())
        case ModelCalled():
            return event.model
        case ResolverAsked():
            return f"{event.request.get('id')}: {event.status}"
        case TurnClosed():
            return f"turn {event.turn}: {event.verdict}, {counted(len(event.claims), 'claim')} derived"
        case Forked():
            return f"{event.thread_id}, from {event.parent_thread_id}"
        case Noted():
            return f"{'★' * (event.rating or 0)} {event.text}".strip()
    return ""


def _given(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        yield from (*change.files, *change.data, *change.documents, *change.definitions, *change.context)
        yield from (f"{key}={value}" for record in change.evidence.values() for key, value in record.facts.items())
        yield from [counted(len(change.claims), "claim")] if change.claims else ()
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
