"""One turn of a session: save the change, record what it reopens, and derive those claims."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reason.evidence.case import Case
from reason.evidence.disk import StrPath
from reason.readers.file import File
from reason.turns import changes
from reason.turns.deriver import Deriver
from reason.turns.outdated import engine_changes, newly_stale
from reason_contracts import ENGINE_VERSION
from reason_contracts.claims import Claim
from reason_contracts.results.sessions import Difference
from reason_contracts.withholding import Withholding
from reason_sessions.events import (
    Change,
    DerivedClaim,
    Invalidated,
    ModelCalled,
    TurnClosed,
    TurnOpened,
    decode,
    encode,
)
from reason_sessions.state import NEW

if TYPE_CHECKING:
    from reason.models.model import Model
    from reason_contracts.generation import Call


class TurnInput(NamedTuple):
    """What a turn brings. `premises` replace the facts with their keys. `own_files` do not make a capture stale."""

    case: Case | None = None
    premises: Sequence[tuple[str, str]] = ()
    withdrawn: Sequence[str] = ()
    context: Mapping[str, str] = {}
    question: str | None = None
    own_files: Sequence[StrPath] = ()
    report: File | None = None


NOTHING = TurnInput()


class TurnOutcome(NamedTuple):
    """The claims that were derived again, and those whose state changed."""

    reopened: Sequence[str]
    differences: Sequence[Difference]


class Turn:
    """One turn of a session. Nothing is written until `save`, so a change that cannot stand leaves no trace."""

    def __init__(self, deriver: Deriver, operation: str, given: TurnInput = NOTHING) -> None:
        self.deriver, self.session, self._state = deriver, deriver.session, deriver.session.state
        self.session.allow(TurnOpened)
        self._before = dict(self._state.results)
        # The changes that are not yet part of an event.
        self._applied: list[Change] = []
        self.amend(self._change_from(given))
        # These can only be worked out from the changed session. They open the turn too, so that no outage loses them.
        self.amend(Change(files=newly_stale(deriver, given.own_files)))
        if given.report:
            self.amend(changes.of_report(deriver, given.report))
        self.amend(Change(receipts=changes.of_receipts(deriver, given.case.receipts if given.case else ())))
        self._opening, self._applied = TurnOpened(self.session.turns + 1, operation, self._applied), []
        self.session.take(self._opening)
        self._invalidated = self.session.invalidated()
        self._derived: dict[str, Claim] | None = deriver.claims(list(self._state.reopened))

    def _change_from(self, given: TurnInput) -> Change:
        state, case = self._state, given.case
        outdated = tuple(engine_changes(self.deriver))
        change = changes.of_evidence(self.deriver, case.evidence) if case else Change()
        change.retracted = tuple(key for key, _ in given.premises)
        change.evidence |= changes.of_premises(state, given.premises)
        change.task, change.outdated = given.question, outdated
        change.withdrawn = changes.checked_withdrawals(state, given.withdrawn)
        change.context = changes.of_context(self.session, given.context)
        if case:
            change.claims = changes.of_claims(state, case.candidate, "candidate", case.evidence.brief, case.checks)
        is_new_question = given.question not in (None, state.task)
        if is_new_question:
            # A model's claims answered the question before.
            change.withdrawn += tuple(name for name, claim in state.claims.items() if claim.by == "model")
        if is_new_question or change.aliases:
            change.reworded = tuple(
                name for name, claim in state.claims.items() if claim.by != "owner" and claim.statement
            )
        return change

    def amend(self, change: Change) -> None:
        """It is applied as it will be read back, so that a replay cannot come out otherwise."""
        if change != Change():
            self._applied.append(change := decode(encode(change), Change))
            self._state.apply(change)
            self._derived = None

    def save(self) -> None:
        self.session.write(self._opening)
        if self._invalidated:
            self.session.write(Invalidated(self._invalidated))

    def record_call(self, model: "Model", call: "Call") -> None:
        cost = model.meter.cost_of(call.completion.usage)
        self.session.append(ModelCalled, ModelCalled(model.label, cost, call.prompt, call.completion))

    def states(self) -> dict[str, str]:
        """Of every claim, with all that has been amended so far."""
        return {claim.id: claim.state for claim in (*self._state.results.values(), *self._reopened_claims().values())}

    def _reopened_claims(self) -> dict[str, Claim]:
        if self._derived is None:
            self._derived = self.deriver.claims(list(self._state.reopened))
        return self._derived

    def finish(self, model: "Model | None" = None, withheld: Sequence[Withholding] = ()) -> TurnOutcome:
        state, why = self._state, dict(self._state.reopened)
        derived = (DerivedClaim.of(c, self.deriver.reads(state.claims[c.id])) for c in self._reopened_claims().values())
        results = decode(encode(list(derived)), list[DerivedClaim])
        state.settle(results)
        closing = TurnClosed(
            turn=self._opening.turn,
            operation=self._opening.operation,
            model=model.label if model else None,
            changes=self._applied,
            claims=results,
            verdict=self.deriver.verdict(withheld),
            engine=ENGINE_VERSION,
            withheld=tuple(withheld),
        )
        self.session.take(closing)
        self.session.write(closing)
        return TurnOutcome([claim_id for claim_id in why if claim_id in self._before], self._differences(why))

    def _differences(self, why: Mapping[str, str]) -> list[Difference]:
        before, after = self._before, self._state.results
        differences = []
        for claim_id in (*(gone for gone in before if gone not in after), *why):
            old, new = before.get(claim_id), after.get(claim_id)
            if not (old and new and (old.state, old.statement) == (new.state, new.statement)):
                cause = why.get(claim_id, "it was withdrawn")
                cause = "it was replaced" if old and cause == NEW else cause
                statement = (new or before[claim_id]).statement
                states = (old.state if old else None, new.state if new else None)
                differences.append(Difference(claim_id, statement, cause, *states))
        return differences
