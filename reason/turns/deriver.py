"""Handing a session's claims to the kernel, with just the evidence that they read."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import attrs

from reason.evidence.files import Loaded, path_from_label, read_recorded
from reason.evidence.load import Evidence
from reason.kernel.audit import claim_difference
from reason.kernel.conjectures import Commitments, InquiryResolution, Standing, resolution_of, standings
from reason.kernel.judge import Judgement
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.namespace import Source
from reason.kernel.verdict import verdict_of
from reason.readers.file import File
from reason_contracts import inputs
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic
from reason_contracts.claims import Claim, Verdict
from reason_contracts.errors import SessionError
from reason_contracts.inputs import AuthorityPolicy, Brief, Proposition, ReaderOptions, RequiredCheck
from reason_contracts.names import loose_name
from reason_contracts.withholding import Withholding
from reason_sessions.events import HeldClaim, HeldFiles, TurnClosed
from reason_sessions.session import Session

T = TypeVar("T")

UNSETTLED = Withholding("inquiry_unsettled", "the inquiry has not singled out one explanation")
_NOT_KEPT = Undecided("unqualified_evidence", "a session keeps no private file", "give it again with -e")
STALE = Undecided("unqualified_evidence", "the capture is stale", "capture it again, and add it", "work")


class Proposed(NamedTuple):
    """A session's claims as the kernel takes them."""

    candidate: Candidate
    checks: list[RequiredCheck]
    hypotheses: tuple[Proposition, ...]


def as_proposed(claims: Mapping[str, HeldClaim]) -> Proposed:
    checks, hypotheses, others = list[RequiredCheck](), list[CandidateClaim](), list[CandidateClaim]()
    for claim_id, held in claims.items():
        if held.by == "owner" and held.check is not None:
            checks.append(RequiredCheck(held.check, claim_id, held.statement))
            continue
        claim = CandidateClaim(claim_id, held.statement, held.proposed_state, held.proposition, (), held.check)
        claim.fault, claim.location, claim.withheld = held.fault, held.location, held.withheld
        claim.context = held.context
        (hypotheses if held.by == "owner" else others).append(claim)
    # A hypothesis goes first, so that it stands in for itself.
    required = tuple(claim.proposition for claim in hypotheses if claim.proposition)
    return Proposed(Candidate((*hypotheses, *others)), checks, required)


@lru_cache(maxsize=4_096)
def _keys_in(expression: str) -> tuple[str, ...]:
    try:
        return tuple(".".join(node.value) for node in parse_expression(expression).walk() if node.op == "path")
    except Refused:
        return ()


class Deriver:
    """Derives the claims of one open session, and is the `Judge` of its replay."""

    def __init__(self, session: Session) -> None:
        self.session, self._state = session, session.state
        # The private files that this command was given. No other can be read.
        self._private: dict[str, Loaded] = {}
        self._loaded: dict[str, tuple[HeldFiles, Loaded]] = {}
        # What a verifying replay could not derive, and what it found that another engine had decided otherwise.
        self.not_derived: dict[str, None] = {}
        self.engine_changes: dict[str, Diagnostic] = {}

    def reads(self, claim: HeldClaim) -> tuple[str, ...]:
        """Every key that the claim could read, through definitions too."""
        keys = list(_keys_in(claim.check)) if claim.check else []
        if claim.proposition:
            keys.append(claim.proposition.key)
        definitions, opened = self._state.definitions, set()
        for key in keys:
            if (name := key.partition(".")[0]) in definitions and name not in opened:
                opened.add(name)
                keys += _keys_in(definitions[name])
        return tuple(sorted(set(keys)))

    def is_private(self, keys: Iterable[str]) -> bool:
        names = {loose_name(name) for name, files in self._state.files.items() if files.private}
        return bool(names) and any(loose_name(key).partition(".")[0] in names for key in keys)

    def keep(self, name: str, files: HeldFiles, loaded: Loaded) -> None:
        """Spare reading again what this command has just read."""
        if loaded.source.private:
            self._private[name] = loaded
        elif not isinstance(loaded.source.value, Undecided):
            self._loaded[name] = files, loaded

    def load(self, name: str) -> Loaded:
        held = self._state.files[name]
        if held.private:
            return self._private.get(name) or Loaded(Source(_NOT_KEPT, (name,), name, private=True), (), {}, Path())
        if name not in self._loaded or self._loaded[name][0] != held:
            files = [
                File(self.session.blob(r.sha256 or ""), r.path, r.options or ReaderOptions(), held.root)
                for r in held.records
            ]
            loaded = read_recorded(name, files, held.records)
            source = loaded.source._replace(value=STALE) if held.records[0].stale else loaded.source
            paths = tuple(path_from_label(Path(held.root), record.path) for record in held.records)
            self._loaded[name] = held, loaded._replace(source=source, paths=paths)
        return self._loaded[name][1]

    def evidence(self, keys: Collection[str] | None = None, cited: Collection[str] = ()) -> Evidence:
        """What bears on `keys`, and the records that are `cited`; with no keys, everything."""
        state = self._state
        roots = {loose_name(key).partition(".")[0] for key in (*(keys or ()), *(c.partition(":")[0] for c in cited))}

        def needed(named: dict[str, T]) -> dict[str, T]:
            return {name: value for name, value in named.items() if keys is None or loose_name(name) in roots}

        ids = {*(holder for key in keys or () for holder in state.holders.touching(key)), *cited}
        held = state.evidence.values() if keys is None else (state.evidence.get(each) for each in sorted(ids))
        brief = Brief(
            task=state.task,
            evidence=tuple(
                inputs.Evidence(r.id, r.source, r.observation, r.facts, r.metadata, None, r.result) for r in held if r
            ),
            evidence_requirements=tuple(state.requirements.values()),
            authority_policy=AuthorityPolicy(dict(state.ranks)),
            data=needed(state.data),
            documents=needed(state.documents),
            definitions=needed(state.definitions),
            aliases=dict(state.aliases),
        )
        return Evidence(brief, {name: self.load(name) for name in needed(state.files)}, "the session")

    def judge(self, claim_ids: Iterable[str]) -> Judgement:
        """Some claims by themselves."""
        state = self._state
        claims = {claim_id: state.claims[claim_id] for claim_id in claim_ids}
        given = [receipt for claim_id in claims for receipt in state.receipts.get(claim_id, ())]
        keys = {key for claim in claims.values() for key in self.reads(claim)}
        evidence = self.evidence(keys, {cited for receipt in given for cited in receipt.evidence_ids})
        candidate, checks, hypotheses = as_proposed(claims)
        if hypotheses:
            evidence = evidence.changed(hypotheses=hypotheses)
        # A claim's steps must not depend on which others are derived with it.
        others = (files for name, files in state.files.items() if name not in evidence.loaded)
        evidence.unloaded_bytes = sum(record.size or 0 for files in others for record in files.records)
        receipts = [attrs.evolve(receipt, id=f"{number}:{receipt.id}") for number, receipt in enumerate(given)]
        return Judgement(evidence, candidate, checks, receipts)

    def claims(self, claim_ids: Collection[str]) -> dict[str, Claim]:
        derived = {claim.id: claim for claim in self.judge(claim_ids).claims} if claim_ids else {}
        return {claim_id: derived[claim_id] for claim_id in claim_ids}

    def standings(self, states: Mapping[str, Any]) -> dict[str, Standing]:
        """Of the conjectures, given each claim's state."""
        return standings(self._commitments(), states)

    def resolution(self, standing: Mapping[str, Standing]) -> InquiryResolution:
        return resolution_of(self._commitments(), standing)

    def _commitments(self) -> dict[str, Commitments]:
        held, claims = self._state.conjectures, self._state.claims
        made = [{"".join((claims[c].check or "").split()) for c in each.commitments} for each in held.values()]
        shared = set.intersection(*made) if len(made) > 1 else set()
        return {
            name: Commitments(
                each.commitments,
                each.premises,
                each.together,
                [c for c in each.commitments if c in each.idle or "".join((claims[c].check or "").split()) in shared],
                each.is_contested or not (each.criticised or self.session.started.runtime.shallow),
            )
            for name, each in held.items()
        }

    def verdict(self, withheld: Sequence[Withholding] = ()) -> Verdict:
        """As the stored states give it."""
        is_settled = self.session.is_inquiry and self.last_outcome() == "one_survivor"
        if self.session.is_inquiry and not is_settled:
            withheld = [*withheld, UNSETTLED]
        return verdict_of(self._state.states, withheld, has_one_survivor=is_settled)

    def last_outcome(self) -> InquiryResolution | Verdict:
        """The resolution of an inquiry, or the verdict of any other session, as the stored states give it."""
        if not self.session.is_inquiry:
            return verdict_of(self._state.states)
        return self.resolution(self.standings({name: result.state for name, result in self._state.results.items()}))

    def verdicts(self, closing: TurnClosed) -> Collection[Verdict]:
        if closing.engine == "1":
            return [verdict_of(self._state.states)]
        return [self.verdict(closing.withheld)]

    def derive(self, closing: TurnClosed) -> None:
        derived = self.claims(list(self._state.reopened))
        for stored in closing.claims:
            recorded, twin, held = stored.claim(), derived[stored.id], self._state.claims[stored.id]
            if self.is_private(stored.reads):
                # The names of a private folder's files are not kept.
                twin.evidence_ids = recorded.evidence_ids
                if held.by == "owner":
                    self.not_derived[stored.id] = None
                    twin = attrs.evolve(recorded, check=twin.check, proposition=twin.proposition, required=True)
            difference = claim_difference(recorded, twin, closing.engine)
            if difference and difference.code == "engine_changed":
                self.engine_changes[stored.id] = difference
            elif difference or stored.reads != self.reads(held):
                raise SessionError("invalid", f'the claim "{stored.id}" does not follow from the frozen evidence')
