"""Running an inquiry's cycles, and stopping them."""

from contextlib import suppress
from pathlib import Path
from threading import Event

import attrs

from reason.ask.options import ProposalOptions
from reason.ask.workplace import workplace
from reason.evidence.disk import write_atomically
from reason.inquire.steps import Cycle
from reason.kernel.verdict import Ruling
from reason.library.research import NO_RESEARCH, Research
from reason.models.options import ModelOptions
from reason.turns.deriver import Deriver
from reason.turns.turn import Turn
from reason.turns.view import view
from reason_contracts.errors import BudgetError
from reason_contracts.generation import Completion, Prompt
from reason_contracts.results.inquiry import Inquiry, StopReason
from reason_contracts.withholding import Withholding
from reason_sessions import store
from reason_sessions.events import encode

_CUT_SHORT = Withholding("run_incomplete", "the inquiry was stopped in the middle of a cycle")


class _CancelledError(Exception):
    pass


def _cancel_file(path: Path) -> Path:
    """While a cycle runs, nothing else can write to the session, so a request to stop is a file beside it."""
    return path.with_name(f".{path.name}.cancel")


def request_stop(path: Path) -> None:
    with store.opened(path):
        write_atomically(_cancel_file(path), b"")


def _key(prompt: Prompt) -> str:
    return encode(attrs.evolve(prompt, max_tokens=None, effort=None))


class Inquirer:
    """Runs the cycles of one open inquiry. Setting `cancelled` stops it before its next call.

    A cycle's prompts follow from the session as the cycle found it. So a cycle that was killed asks the same again,
    and each call that had come back is answered from the record.
    """

    def __init__(self, deriver: Deriver, options: ModelOptions, research: Research = NO_RESEARCH) -> None:
        self.model, self.cancelled = options.open(), Event()
        self._deriver, self._session, self._settings = deriver, deriver.session, options.settings
        self._recorded = {_key(call.prompt): call.completion for call in self._session.calls}
        self._runtime, self._research = self._session.started.runtime, research
        self._turn: Turn
        self.model.recorders.append(lambda call: self._turn.record_call(self.model, call))

    def run(self, cycles: int) -> StopReason:
        _cancel_file(self._session.path).unlink(missing_ok=True)
        try:
            ends = (self._cycle(is_last=number == cycles) for number in range(1, cycles + 1))
            return next(filter(None, ends), "cycle_limit")
        except (BudgetError, _CancelledError) as error:
            self._turn.finish(self.model, [_CUT_SHORT])
            return "budget_exhausted" if isinstance(error, BudgetError) else "cancelled"
        finally:
            _cancel_file(self._session.path).unlink(missing_ok=True)

    def result(self, stop_reason: StopReason) -> tuple[Inquiry, Ruling]:
        now = view(self._deriver, "inquire")
        assert now.inquiry
        return attrs.evolve(now.inquiry, stop_reason=stop_reason, usage=self.model.meter.spent), now.ruling

    def _complete(self, prompt: Prompt) -> Completion:
        if (recorded := self._recorded.pop(_key(self.model.censored(prompt)), None)) is not None:
            return recorded
        if self.cancelled.is_set() or _cancel_file(self._session.path).exists():
            raise _CancelledError
        return self.model.complete(prompt)

    def _cycle(self, *, is_last: bool) -> StopReason | None:
        """Why there should be no other after it, if there should not."""
        session, conjectures = self._session, self._session.state.conjectures
        self._turn, earlier = Turn(self._deriver, "inquire"), set(conjectures)
        self._turn.save()
        options = ProposalOptions(session.context(), seed=(self._runtime.seed or 0) + session.cycles)
        place = workplace(self.model, options, self._deriver.evidence(), self._research, self._settings)
        place.complete = self._complete
        cycle = Cycle(self._turn, place, self._runtime.sources or None)
        cycle.propose()
        if not self._runtime.shallow:
            cycle.criticise()
        standing = cycle.standings()
        alive = {name for name, status in standing.items() if status in ("supported", "untested")}
        has_news = bool(alive - earlier or (not alive and set(conjectures) - earlier))
        is_settled = self._deriver.resolution(standing) == "one_survivor"
        if (is_settled or is_last or not has_news) and not place.is_short:
            # The findings stand without it.
            with suppress(BudgetError):
                cycle.give_account()
        self._turn.finish(self.model)
        return "settled" if is_settled else None if has_news else "nothing_new"
