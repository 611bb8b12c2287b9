"""An inquiry so far, as the model is shown it: each explanation, how its checks came out, and the scratch notes."""

from collections.abc import Iterator, Mapping

from reason.ask.briefing import fenced
from reason.turns.deriver import Deriver
from reason_sessions.events import HeldConjecture

_RECALLED, _NOTES_RECALLED = 16, 20


def record_of(deriver: Deriver, standing: Mapping[str, str]) -> str:
    state = deriver.session.state
    conjectures = list(state.conjectures.items())[-_RECALLED:]
    lines = [line for name, held in conjectures for line in _lines(deriver, name, held, standing[name])]
    notes = list(state.scratch.items())[-_NOTES_RECALLED:]
    lines += (f"note {name}{''.join(f', on {each}' for each in note.about)}: {note.text}" for name, note in notes)
    return fenced("\n".join(lines)) if lines else ""


def _lines(deriver: Deriver, name: str, held: HeldConjecture, status: str) -> Iterator[str]:
    remarks = [status, *(f"builds on {each}" for each in held.premises), *["conceded"] * held.conceded]
    yield f"{name} ({', '.join(remarks)}): {held.statement}"
    for claim in deriver.judge((*held.commitments, *held.declined)).claims:
        outcome = {"supported": "true", "contradicted": "FALSE"}.get(claim.state)
        found = f"{outcome}, {claim.observed}" if outcome else f"undecided, {claim.problems[0].message}"
        yield f"  {claim.id} {claim.check}  is {found}"
    said = {"objection": held.objection, "reply": held.reply, "first stated as": held.first_statement}
    yield from (f"  {note}" for note in held.notes if note != held.objection)
    yield from (f"  {label}: {text}" for label, text in said.items() if text)
