"""An inquiry's cycles: stances propose, a critic tests, a defender consents, and the kernel decides."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from threading import Event
from typing import TypeVar

import attrs
from msgspec.structs import replace

from reason.ask.briefing import words
from reason.ask.short_briefing import brief_model
from reason.evidence.disk import write_atomically
from reason.inquire import prompts
from reason.kernel.language.parser import parse_check
from reason.kernel.language.undecided import Refused
from reason.models.model import Model
from reason.models.request import read_completion, request
from reason.turns.conjectures import describe_inquiry
from reason.turns.deriver import Deriver
from reason.turns.turn import Turn
from reason_contracts.errors import BudgetError, ProviderError
from reason_contracts.generation import Prompt
from reason_contracts.results.inquiry import Inquiry, StopReason
from reason_sessions import store
from reason_sessions.events import Change, HeldClaim, HeldConjecture, encode

T = TypeVar("T")

STANCES_A_CYCLE = 3
_TEMPERATURE = 0.7


def _cancel_file(path: Path) -> Path:
    """While a cycle runs, nothing else can write to the session, so a request to stop is a file beside it."""
    return path.with_name(f".{path.name}.cancel")


def request_stop(path: Path) -> None:
    with store.opened(path):
        write_atomically(_cancel_file(path), b"")


def _key(prompt: Prompt) -> str:
    return encode(attrs.evolve(prompt, max_tokens=None, effort=None))


class Inquirer:
    """Runs the cycles of one open inquiry. Setting `cancelled` stops it at the end of a cycle.

    A cycle's prompts follow from the session as the cycle found it. So a cycle that was killed asks the same again,
    and each call that had come back is answered from the record.
    """

    def __init__(self, deriver: Deriver, model: Model) -> None:
        self.model, self.cancelled = model, Event()
        self._deriver, self._session, self._state = deriver, deriver.session, deriver.session.state
        self._recorded = {_key(call.prompt): call.completion for call in self._session.calls}
        self._runtime = self._session.started.runtime
        self._turn: Turn
        model.recorders.append(lambda call: self._turn.record_call(model, call))

    def run(self, cycles: int) -> StopReason:
        cancel_file = _cancel_file(self._session.path)
        cancel_file.unlink(missing_ok=True)
        try:
            for _ in range(cycles):
                if not self._cycle():
                    return "nothing_new"
                if self.cancelled.is_set() or cancel_file.exists():
                    return "cancelled"
        except BudgetError:
            return "budget_exhausted"
        finally:
            cancel_file.unlink(missing_ok=True)
        return "cycle_limit"

    def result(self, stop_reason: StopReason) -> Inquiry:
        return describe_inquiry(self._deriver, stop_reason, self.model.meter.spent)

    def _cycle(self) -> bool:
        """Whether it is worth going on: something new survived, or there was something new and nothing yet does."""
        session, conjectures = self._session, self._state.conjectures
        self._turn, earlier = Turn(self._deriver, "inquire"), set(conjectures)
        self._turn.save()
        briefing = brief_model(self._state.task, self._deriver.evidence(), session.context())
        stances = list(prompts.STANCES)
        chosen = [stances[(session.cycles * STANCES_A_CYCLE + n) % len(stances)] for n in range(STANCES_A_CYCLE)]
        try:
            if not any([self._propose(briefing, stance) for stance in chosen]):  # noqa: C419 - ask them all
                advice = "raise --max-tokens, or try another"
                raise ProviderError("protocol", f"{self.model.name} gave no usable reply; {advice}")
            for name, status in self._standings().items():
                if status != "refuted" and not (self._runtime.shallow or conjectures[name].criticised):
                    self._criticise(briefing, name)
        except BudgetError:
            self._turn.finish(self.model)
            raise
        alive = {name for name, status in self._standings().items() if status in ("supported", "untested")}
        self._turn.finish(self.model)
        return bool(alive - earlier or (not alive and set(conjectures) - earlier))

    def _standings(self) -> dict[str, str]:
        return dict(self._deriver.standings(self._turn.states()))

    def _ask(self, prompt: Prompt, read: Callable[[str], T]) -> T | None:
        """None for a reply that is cut off or malformed, which is never mended."""
        prompt = attrs.evolve(prompt, seed=(self._runtime.seed or 0) + self._session.cycles)
        if (recorded := self._recorded.get(_key(self.model.censored(prompt)))) is not None:
            return read_completion(recorded, read).value
        return request(self.model, prompt, read).value

    def _propose(self, briefing: str, stance: str) -> bool:
        held, standing = self._state.conjectures, self._standings()
        known = {name: (each.statement, standing[name]) for name, each in held.items()}
        prompt = attrs.evolve(prompts.proposing(self._state.task, briefing, stance, known), temperature=_TEMPERATURE)
        ideas = self._ask(prompt, prompts.read_ideas)
        for idea in ideas or ():
            # An idea that comes back is neither tested again nor revived by easier commitments.
            if not any(set(words(idea.statement)) == set(words(each.statement)) for each in held.values()):
                conjecture = HeldConjecture(idea.statement, stance, tuple(idea.premises))
                self._commit(f"k{len(held) + 1}", conjecture, idea.checks)
        return ideas is not None

    def _commit(self, name: str, conjecture: HeldConjecture, checks: Sequence[str]) -> None:
        ids = (f"{name}.{number}" for number in count(len(conjecture.commitments) + 1))
        claims = {next(ids): HeldClaim("conjecture", check=check) for check in checks}
        committed = replace(conjecture, commitments=(*conjecture.commitments, *claims))
        self._turn.amend(Change(claims=claims, conjectures={name: committed}))

    def _criticise(self, briefing: str, name: str) -> None:
        state, conjecture = self._state, self._state.conjectures[name]
        made = [state.claims[claim_id].check or "" for claim_id in conjecture.commitments]
        prompt = prompts.criticising(state.task, briefing, conjecture.statement, made)
        notes, proposed = self._ask(prompt, prompts.read_criticism) or ([], [])
        checks = [check for check in proposed if check not in made and _is_check(check)]
        accepted: list[str] = []
        if checks:
            # Nothing has computed these yet, and one that is declined never will be.
            prompt = prompts.defending(state.task, conjecture.statement, checks)
            accepted = self._ask(prompt, lambda reply: prompts.read_acceptance(reply, checks)) or []
        notes += [f"the defender declined: {check}" for check in checks if check not in accepted]
        self._commit(name, replace(conjecture, notes=(*conjecture.notes, *notes), criticised=True), accepted)


def _is_check(text: str) -> bool:
    try:
        parse_check(text)
    except Refused:
        return False
    return True
