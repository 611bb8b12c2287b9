"""Taking a turn: save the change, record what it reopens, consult a model if there is one, and derive."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from reason.evidence.case import Case, fresh
from reason.turns import changes
from reason.turns.deriver import as_proposed
from reason_contracts.candidate import Candidate
from reason_contracts.codec import unstructure
from reason_contracts.errors import ResolverError
from reason_contracts.results.sessions import Difference
from reason_sessions.session import Session, encode
from reason_sessions.state import Plain

if TYPE_CHECKING:
    from reason.ask.answer import Fetching
    from reason.ask.propose import Manner
    from reason.models.model import Model
    from reason.settings.layers import Settings


class Help(NamedTuple):
    """Who may be consulted in a turn: a model, resolvers, or both."""

    settings: "Settings"
    manner: "Manner"
    fetching: "Fetching"
    connect: Callable[[], AbstractContextManager["Model"]] | None = None


class Turn:
    """Making one changes the session in memory only, so a change that cannot stand is refused with nothing written."""

    def __init__(
        self,
        session: Session,
        operation: str,
        given: Case | None = None,
        *,
        premises: Sequence[tuple[str, str]] = (),
        withdrawn: Sequence[str] = (),
        context: dict[str, str] | None = None,
        task: str | None = None,
    ) -> None:
        session.allow("turn_opened")
        self._session, self._operation, world = session, operation, session.world
        self._before = dict(world.results)
        change = changes.of_evidence(session, given.evidence) if given else {}
        if premises:
            corrected = changes.of_premises(session, premises)
            change |= corrected | {"evidence": change.get("evidence", {}) | corrected["evidence"]}
        change["task"] = task
        change["withdrawn"] = changes.withdrawals(session, withdrawn)
        change["context"] = changes.of_context(session, context or {})
        if given:
            change["claims"] = changes.of_claims(session, given.candidate, "candidate", given.evidence, given.checks)
        opening = [changes.pruned(change)]
        self._opening = {"turn": session.turns + 1, "operation": operation, "changes": opening}
        session.take("turn_opened", self._opening)
        # These can only be worked out from the changed session. They open the turn too, so no outage loses them.
        receipts = changes.of_receipts(session, given.receipts if given else ())
        if later := changes.pruned({"files": gone_stale(session), "receipts": receipts}):
            world.apply(later)
            opening.append(later)
        self._invalidated = session.invalidated()
        self._closing: list[Plain] = []
        self._results, self._derived_after = session.deriver.derive(world.reopened), len(self._closing)

    def _current(self) -> list[Plain]:
        """The reopened claims, as they come out with all that has been amended so far."""
        if self._derived_after < len(self._closing):
            self._results, self._derived_after = (
                self._session.deriver.derive(self._session.world.reopened),
                len(self._closing),
            )
        return self._results

    def states(self) -> dict[str, str]:
        return {result["id"]: result["state"] for result in (*self._session.world.results.values(), *self._current())}

    def amend(self, change: Plain) -> None:
        if change := changes.pruned(change):
            self._session.world.apply(change)
            self._closing.append(change)

    def save(self) -> None:
        self._session.commit("turn_opened", encode(self._opening))
        if self._invalidated:
            self._session.commit("invalidated", encode({"claims": self._invalidated}))

    def finish(
        self, consult: Help | None = None, *, model: "Model | None" = None
    ) -> tuple[list[str], list[Difference]]:
        """The claims that were reopened, and those whose state changed."""
        session, world = self._session, self._session.world
        consulted = self._consult(consult) if consult else model.label if model else None
        why = dict(world.reopened)
        session.close_turn(
            {"turn": session.turns + 1, "operation": self._operation, "model": consulted},
            self._closing,
            self._current(),
        )
        return [claim_id for claim_id in why if claim_id in self._before], self._differences(why)

    def _differences(self, why: dict[str, str]) -> list[Difference]:
        before, after = self._before, self._session.world.results
        differences = []
        for claim_id in (*(gone for gone in before if gone not in after), *why):
            old, new = before.get(claim_id, {}), after.get(claim_id, {})
            if any(old.get(name) != new.get(name) for name in ("state", "statement")):
                cause = why.get(claim_id, "it was withdrawn")
                cause = "it was replaced" if old and cause == "it is new" else cause
                differences.append(
                    Difference(claim_id, (new or old)["statement"], cause, old.get("state"), new.get("state"))
                )
        return differences

    def _consult(self, consult: Help) -> str | None:
        """Have the model propose and the resolvers fetch, on the whole session. Returns the model's name."""
        session, name = self._session, None
        evidence = session.deriver.evidence()
        if consult.connect:
            from reason.ask.propose import propose
            from reason.resolution.adapters import can_fetch

            context = session.context()
            fetches = can_fetch(consult.settings.config.resolution, consult.fetching.facts)
            with consult.connect() as model:
                model.recorders.append(lambda call: session.record_call(model, call))
                case = propose(
                    Case(evidence, Candidate()), model, consult.manner._replace(context=context), can_fetch=fetches
                )
            name = model.label
            if fetches:
                from reason.ask.propose import restated

                case = restated(self._fetch(case, consult, keeps_receipts=False))
                evidence = case.evidence
            self._take_proposal(case.candidate)
        if consult.fetching.facts or any(attrs.astuple(consult.settings.config.resolution, recurse=False)):
            candidate, checks, hypotheses = as_proposed(session.world.claims)
            self._fetch(Case(evidence.changed(hypotheses=hypotheses), candidate, checks), consult, keeps_receipts=True)
        return name

    def _take_proposal(self, candidate: Candidate) -> None:
        """The model's new claims take the place of those of its earlier ones that no longer hold."""
        world = self._session.world
        states = self.states()
        claims = changes.of_claims(self._session, candidate, "model")
        repeated = {claim.check for claim in candidate.claims if not isinstance(claim, str)}
        failing = (
            i
            for i, c in world.claims.items()
            if c["by"] == "model" and states[i] != "supported" and c.get("check") not in repeated
        )
        self.amend({"claims": claims, "withdrawn": list(failing) if candidate.claims else []})

    def _fetch(self, case: Case, consult: Help, *, keeps_receipts: bool) -> Case:
        from reason.resolution.loop import resolve

        session, resolution = self._session, consult.settings.config.resolution
        if not keeps_receipts:
            resolution = attrs.evolve(resolution, trusted_command=None)
        try:
            resolved = resolve(case, resolution, *consult.fetching)
        except ResolverError as error:
            self._record_attempts(error.rounds or [])
            raise
        self._record_attempts(list(map(unstructure, resolved.rounds)))
        brief = resolved.case.evidence.brief
        acquired = (record for record in brief.evidence if record.id not in case.evidence.evidence_ids)
        ranks = {name: rank for name, rank in brief.authority_policy.ranks.items() if name not in session.world.ranks}
        self.amend({"evidence": changes.of_records(session, acquired), "ranks": ranks})
        self.amend({"receipts": changes.of_receipts(session, resolved.case.receipts)})
        return resolved.case

    def _record_attempts(self, rounds: list[Any]) -> None:
        for done in rounds:
            for attempt in done["attempts"]:
                self._session.append("resolver_asked", attempt)


def gone_stale(session: Session) -> Plain:
    """The captures that no longer speak for the working tree, as a change would mark them."""
    held = {name: files for name, files in session.world.named["files"].items() if "records" in files}
    names = [name for name, files in held.items() if files["records"][0]["reader"] == "capture"]
    if not names:
        return {}
    now = fresh(session.deriver.evidence(names), [session.path, *session.own_files]).loaded
    stale = (name for name in names if (record := now[name].records[0].file) and record.stale)
    return {name: held[name] | {"records": [held[name]["records"][0] | {"stale": True}]} for name in stale}


def resume(session: Session) -> tuple[list[str], list[Difference]] | None:
    """Finish a turn that was cut short, with what it had saved."""
    outcome = None
    if session.status == "needs_reevaluation":
        turn = Turn(session, "resume")
        turn.save()
        outcome = turn.finish()
    if session.status != "active":
        session.append("resumed", {})
    return outcome
