"""An inquiry's cycles: stances propose, a critic tests, a defender consents, and the kernel decides."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from threading import Event
from typing import TypeVar

import attrs

from reason.admin.qualifications import recorded
from reason.ask.briefing import words
from reason.ask.prompts import without_casts
from reason.ask.propose import brief_model
from reason.evidence.disk import write_atomically
from reason.inquire import prompts
from reason.kernel.language.parser import parse_check
from reason.kernel.language.undecided import Refused
from reason.models.model import Model
from reason.turns.conjectures import standing_of
from reason.turns.turn import Turn
from reason_contracts.codec import unstructure
from reason_contracts.config import Run
from reason_contracts.errors import BudgetError, InputError, ProviderError
from reason_contracts.generation import Prompt
from reason_contracts.results.inquiry import StopReason
from reason_sessions import store
from reason_sessions.session import Session, encode
from reason_sessions.state import Plain

T = TypeVar("T")

STANCES_A_CYCLE = 3
_TEMPERATURE = 0.7


def needs_shallow(run: Run) -> bool:
    """Whether the model qualified as too weak for a critic."""
    return (known := recorded(run)) is not None and known.tier != "full"


def cancel_mark(path: Path) -> Path:
    """While a cycle runs, nothing else can write to the session, so a request to stop is a file beside it."""
    return path.with_name(f".{path.name}.cancel")


def request_stop(path: Path) -> None:
    with store.opened(path):
        write_atomically(cancel_mark(path), b"")


def _key(prompt: Plain) -> str:
    return encode({name: value for name, value in prompt.items() if name != "max_tokens"})


class Inquirer:
    """A cycle's prompts follow from the session as the cycle found it. So a cycle that was killed asks the same
    again, and each call that had come back is answered from the record."""

    def __init__(self, session: Session, model: Model, cancelled: Event) -> None:
        self._session, self._model, self._cancelled = session, model, cancelled
        self._recorded = {_key(call["prompt"]): call["completion"] for call in session.calls}
        self._shallow, self._seed = session.about["runtime"]["shallow"], session.about["runtime"].get("seed") or 0
        model.recorders.append(lambda call: session.record_call(model, call))

    def run(self, cycles: int) -> StopReason:
        mark = cancel_mark(self._session.path)
        mark.unlink(missing_ok=True)
        try:
            for _ in range(cycles):
                if not self._cycle():
                    return "nothing_new"
                if self._cancelled.is_set() or mark.exists():
                    return "cancelled"
        except BudgetError:
            return "budget_exhausted"
        finally:
            mark.unlink(missing_ok=True)
        return "cycle_limit"

    def _cycle(self) -> bool:
        """Whether it is worth going on: something new survived, or there was something new and nothing yet does."""
        session, world = self._session, self._session.world
        turn, earlier = Turn(session, "inquire"), set(world.conjectures)
        turn.save()
        briefing = brief_model(world.task, session.deriver.evidence(), session.context())
        stances = list(prompts.STANCES)
        chosen = [stances[(session.cycles * STANCES_A_CYCLE + n) % len(stances)] for n in range(STANCES_A_CYCLE)]
        try:
            if not any([self._propose(turn, briefing, stance) for stance in chosen]):  # noqa: C419 - ask them all
                raise ProviderError(
                    "protocol", f"{self._model.name} gave no usable reply; raise --max-tokens, or try another"
                )
            for name, status in standing_of(session, turn.states()).items():
                if status != "refuted" and not (self._shallow or world.conjectures[name]["criticised"]):
                    self._criticise(turn, briefing, name)
        except BudgetError:
            turn.finish(model=self._model)
            raise
        alive = {
            name for name, status in standing_of(session, turn.states()).items() if status in ("supported", "untested")
        }
        turn.finish(model=self._model)
        return bool(alive - earlier or (not alive and set(world.conjectures) - earlier))

    def _ask(self, prompt: Prompt, read: Callable[[str], T]) -> T | None:
        """None for a reply that is cut off or malformed, which is never mended."""
        prompt = attrs.evolve(prompt, seed=self._seed + self._session.cycles)
        try:
            if (known := self._recorded.get(_key(unstructure(self._model.censored(prompt))))) is not None:
                return None if known["truncated"] else read(known["text"])
            return read(self._model.complete(prompt).text)
        except InputError:
            return None
        except ProviderError as error:
            if error.code != "truncated":
                raise
            return None

    def _propose(self, turn: Turn, briefing: str, stance: str) -> bool:
        held, statuses = self._session.world.conjectures, standing_of(self._session, turn.states())
        known = {name: (each["statement"], statuses[name]) for name, each in held.items()}
        prompt = attrs.evolve(
            prompts.proposing(self._session.world.task, briefing, stance, known), temperature=_TEMPERATURE
        )
        ideas = self._ask(prompt, prompts.read_ideas)
        for idea in ideas or ():
            # An idea that comes back is neither tested again nor revived by easier commitments.
            if any(set(words(idea.statement)) == set(words(each["statement"])) for each in held.values()):
                continue
            entry = {
                "statement": idea.statement,
                "stance": stance,
                "premises": idea.premises,
            }
            self._commit(
                turn, f"k{len(held) + 1}", entry | {"commitments": [], "notes": [], "criticised": False}, idea.checks
            )
        return ideas is not None

    def _commit(self, turn: Turn, name: str, entry: Plain, checks: list[str]) -> None:
        ids = (f"{name}.{number}" for number in count(len(entry["commitments"]) + 1))
        claims = {
            claim_id: {"by": "conjecture", "check": without_casts(check)}
            for check, claim_id in zip(checks, ids, strict=False)
        }
        turn.amend({"claims": claims, "conjectures": {name: entry | {"commitments": [*entry["commitments"], *claims]}}})

    def _criticise(self, turn: Turn, briefing: str, name: str) -> None:
        world = self._session.world
        entry = world.conjectures[name]
        made = [world.claims[claim_id]["check"] for claim_id in entry["commitments"]]
        prompt = prompts.criticising(world.task, briefing, entry["statement"], made)
        notes, proposed = self._ask(prompt, prompts.read_criticism) or ([], [])
        checks = [check for check in map(without_casts, proposed) if check not in made and _is_check(check)]
        accepted: list[str] = []
        if checks:
            # Nothing has computed these yet, and one that is declined never will be.
            prompt = prompts.defending(world.task, entry["statement"], checks)
            accepted = self._ask(prompt, lambda reply: prompts.read_acceptance(reply, checks)) or []
        notes += [f"the defender declined: {check}" for check in checks if check not in accepted]
        self._commit(turn, name, entry | {"notes": [*entry["notes"], *notes], "criticised": True}, accepted)


def _is_check(text: str) -> bool:
    try:
        parse_check(text)
    except Refused:
        return False
    return True
