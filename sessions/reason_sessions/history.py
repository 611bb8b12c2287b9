"""Looking back over sessions: their steps, their sums, and the notes in them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from reason.evidence.redaction import Redactor
from reason_contracts.errors import InputError, SessionError
from reason_contracts.results.sessions import Measures, Metrics, Note, Step, Trace
from reason_sessions import store
from reason_sessions.session import Session, opened
from reason_sessions.state import NAMED, Plain
from reason_sessions.store import Event

MAX_NOTE = 20_000

History = list[tuple[Event, Plain]]


def _history(path: Path) -> tuple[Session, History]:
    with store.opened(path) as kept:
        session = Session(kept, path)
        return session, list(session.replay())


def _own(history: History) -> History:
    """A fork begins with its parent's events, which must not be counted twice."""
    forks = [position for position, (event, _) in enumerate(history) if event.kind == "forked"]
    return history[forks[-1] :] if forks else history


def trace(path: Path) -> Trace:
    session, history = _history(path)
    return Trace(session.about["thread_id"], session.world.task, tuple(_step(*pair) for pair in history))


def _step(event: Event, body: Plain) -> Step:
    step = Step(event.number, event.kind, event.unix_ms, _summary(event.kind, body))
    if event.kind == "model_called":
        prompt, completion = body["prompt"], body["completion"]
        turns = [f"system: {prompt['system']}", *(f"{m['role']}: {m['content']}" for m in prompt["messages"])]
        step.prompt, step.reply = "\n".join(turns), completion["text"]
        step.tokens, step.latency_ms = completion["usage"]["total_tokens"], completion["latency_ms"]
    elif event.kind == "resolver_asked":
        step.latency_ms = body["cost"]["elapsed_ms"]
    return step


def _summary(kind: str, body: Plain) -> str:
    match kind:
        case "started":
            return str(body["task"])
        case "turn_opened":
            return f"turn {body['turn']}, {body['operation']}: {', '.join(_given(body['changes'])) or 'nothing new'}"
        case "invalidated":
            return "; ".join(f"{claim_id}: {why}" for claim_id, why in body["claims"].items())
        case "model_called":
            return str(body["model"])
        case "resolver_asked":
            return f"{body['request']['id']}: {body['status']}"
        case "turn_closed":
            return f"turn {body['turn']}: {body['verdict']}, with {len(body['claims']):,} claim(s) derived"
        case "forked":
            return f"{body['thread_id']}, from {body['parent_thread_id']}"
        case "noted":
            return f"{'★' * (body['rating'] or 0)} {body['text']}".strip()
    return ""


def _given(changes: Sequence[Plain]) -> Iterator[str]:
    for change in changes:
        yield from (name for part in (*NAMED, "context") for name in change.get(part, ()))
        yield from (f"{key}={value}" for r in change.get("evidence", {}).values() for key, value in r["facts"].items())
        yield from (f"claim {claim_id}" for claim_id in change.get("claims", ()))
        yield from (f"without {claim_id}" for claim_id in change.get("withdrawn", ()))


def metrics(paths: Sequence[Path]) -> Metrics:
    groups: dict[tuple[str, str], Measures] = {}
    unreadable = []
    for path in paths:
        try:
            history = _own(_history(path)[1])
        except SessionError:
            unreadable.append(path.stem)
            continue
        command = ""
        for event, body in history:
            command = body["operation"] if event.kind == "turn_opened" else command
            if event.kind in ("model_called", "turn_closed"):
                key = body.get("model") or "none", command
                _count(groups.setdefault(key, Measures(*key)), event.kind, body)
    return Metrics(len(paths) - len(unreadable), tuple(groups[key] for key in sorted(groups)), tuple(unreadable))


def _count(measures: Measures, kind: str, body: Plain) -> None:
    if kind == "model_called":
        measures.model_calls += 1
        measures.tokens += body["completion"]["usage"]["total_tokens"] or 0
        measures.latency_ms += body["completion"]["latency_ms"]
        if body["cost"] is not None:
            measures.cost = (measures.cost or 0) + body["cost"]
        return
    measures.turns += 1
    measures.verdicts[body["verdict"]] = measures.verdicts.get(body["verdict"], 0) + 1
    for code in (problem["code"] for claim in body["claims"] for problem in claim["problems"]):
        if code != "contradicted":
            measures.undecided_codes[code] = measures.undecided_codes.get(code, 0) + 1


def add_note(path: Path, text: str, rating: int | None) -> Note:
    if len(text) > MAX_NOTE:
        raise InputError(f"a note takes up to {MAX_NOTE:,} characters")
    with opened(path, writing=True) as session:
        session.append("noted", {"text": (text := Redactor(os.environ).text(text)), "rating": rating})
        return Note(session.about["thread_id"], session.store.head.number, text, rating)


def notes(paths: Sequence[Path], words: str) -> Iterator[Note]:
    """The notes that hold each of the words, in any letter case."""
    for path in paths:
        try:
            session, history = _history(path)
        except SessionError:
            if len(paths) == 1:
                raise
            continue
        for event, body in history if len(paths) == 1 else _own(history):
            if event.kind == "noted" and all(word in body["text"].casefold() for word in words.casefold().split()):
                yield Note(session.about["thread_id"], event.number, body["text"], body.get("rating"))
