"""What a session knows: its evidence and claims, and which claims a change reopens.

Only the claims that a turn reopens are handed to the kernel, so a turn costs what it changes, not what the session
holds.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from reason_contracts.inputs import Receipt, Requirement
from reason_contracts.names import loose_name
from reason_sessions.events import (
    Change,
    DerivedClaim,
    HeldAccount,
    HeldClaim,
    HeldConjecture,
    HeldFiles,
    HeldRecord,
    ScratchNote,
)

NEW = "it is new"


@lru_cache(maxsize=65_536)
def _dotted(key: str) -> tuple[str, str]:
    """A key's first name, and all of it, as loosely as a check may spell them."""
    loose = loose_name(key)
    return loose.partition(".")[0], f"{loose}."


class KeyIndex:
    """Ids by dotted key. A key touches those above it and below it, as `pump` does `pump.on`."""

    def __init__(self) -> None:
        self._by_root: dict[str, dict[str, dict[str, None]]] = {}

    def add(self, key: str, item: str) -> None:
        root, path = _dotted(key)
        self._by_root.setdefault(root, {}).setdefault(path, {})[item] = None

    def discard(self, key: str, item: str) -> None:
        root, path = _dotted(key)
        self._by_root.get(root, {}).get(path, {}).pop(item, None)

    def touching(self, key: str) -> Iterator[str]:
        root, wanted = _dotted(key)
        for path, items in self._by_root.get(root, {}).items():
            if path.startswith(wanted) or wanted.startswith(path):
                yield from items


class SessionState:
    def __init__(self) -> None:
        self.task = ""
        self.files: dict[str, HeldFiles] = {}
        self.data: dict[str, Any] = {}
        self.documents: dict[str, str] = {}
        self.definitions: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.evidence: dict[str, HeldRecord] = {}
        self.requirements: dict[str, Requirement] = {}
        self.ranks: dict[str, int] = {}
        self.context: dict[str, str] = {}
        self.claims: dict[str, HeldClaim] = {}
        self.conjectures: dict[str, HeldConjecture] = {}
        self.scratch: dict[str, ScratchNote] = {}
        self.account: HeldAccount | None = None
        self.receipts: dict[str, list[Receipt]] = {}
        self.results: dict[str, DerivedClaim] = {}
        # Each claim that must be derived again, and why.
        self.reopened: dict[str, str] = {}
        self.ids_used: set[str] = set()
        # Every file that was ever private here stays so.
        self.ever_private: list[HeldFiles] = []
        # The records that hold each key, and the claims that read it.
        self.holders, self.readers = KeyIndex(), KeyIndex()
        self._states = Counter[str]()

    @property
    def states(self) -> set[str]:
        """Those that count towards the verdict. A contradicted commitment only refutes its own conjecture."""
        return {state for state, count in self._states.items() if count}

    def apply(self, change: Change) -> None:
        self._apply_evidence(change)
        self.context |= change.context
        self.aliases |= change.aliases
        self.conjectures |= change.conjectures
        self.task = change.task or self.task
        for claim_id in (*change.withdrawn, *change.claims):
            self._forget_result(claim_id)
            self.claims.pop(claim_id, None)
            self.receipts.pop(claim_id, None)
            self.reopened.pop(claim_id, None)
        for claim_id, claim in change.claims.items():
            self.claims[claim_id], self.reopened[claim_id] = claim, NEW
            self.ids_used.add(claim_id)
        for claim_id, receipts in change.receipts.items():
            self.receipts[claim_id] = [*self.receipts.get(claim_id, ()), *receipts]
            self.reopened.setdefault(claim_id, "a receipt was added")
        for claim_ids, cause in ((change.outdated, "the engine"), (change.reworded, "the question or an alias")):
            for claim_id in filter(self.claims.__contains__, claim_ids):
                self.reopened.setdefault(claim_id, f"{cause} changed")

    def settle(self, results: Iterable[DerivedClaim]) -> None:
        """Take in the claims that were derived."""
        for result in results:
            self._forget_result(result.id)
            del self.reopened[result.id]
            self.results[result.id] = result
            if self.claims[result.id].by != "conjecture":
                self._states[result.state] += 1
            for key in result.reads:
                self.readers.add(key, result.id)

    def _forget_result(self, claim_id: str) -> None:
        if old := self.results.pop(claim_id, None):
            if self.claims[claim_id].by != "conjecture":
                self._states[old.state] -= 1
            for key in old.reads:
                self.readers.discard(key, claim_id)

    def _apply_evidence(self, change: Change) -> None:
        for key in change.retracted:
            for record in [self.evidence[holder] for holder in self.holders.touching(key)]:
                if key in record.facts:
                    facts = {other: value for other, value in record.facts.items() if other != key}
                    self._replace_record(record.id, replace(record, facts=facts) if facts else None)
        for record_id, record in change.evidence.items():
            self._replace_record(record_id, record)
        for name in (*change.files, *change.data, *change.documents, *change.definitions):
            for named in (self.files, self.data, self.documents, self.definitions):
                named.pop(name, None)
            self._reopen_readers(name)
            self._drop_receipts(lambda cited, name=name: cited.partition(":")[0] == name)  # type: ignore[misc]
        if change.files:
            self.files |= change.files
            self.ever_private += (files for files in change.files.values() if files.paths)
        self.data |= change.data
        self.scratch |= change.scratch
        # An account is of the inquiry as it stood.
        is_amended = (
            change.files or change.data or change.documents or change.evidence or change.task or change.conjectures
        )
        self.account = change.account or (None if is_amended else self.account)
        self.documents |= change.documents
        self.definitions |= change.definitions
        self.requirements |= change.requirements
        self.ranks |= change.ranks
        for key in (*change.requirements, *(self.requirements if change.ranks else ())):
            self._reopen_readers(key)

    def _replace_record(self, record_id: str, record: HeldRecord | None) -> None:
        old = self.evidence.pop(record_id, None)
        before, after = _values_of(old), _values_of(record)
        for key in before:
            self.holders.discard(key, record_id)
        for key in after:
            self.holders.add(key, record_id)
        if record:
            self.evidence[record_id] = record
        has_same_metadata = old and record and old.metadata == record.metadata
        for key in {**before, **after}:
            if not has_same_metadata or repr(before.get(key)) != repr(after.get(key)):
                self._reopen_readers(key)
        if old:
            self._drop_receipts(record_id.__eq__)

    def _drop_receipts(self, is_changed: Callable[[str], bool]) -> None:
        """A receipt only holds for the evidence as it was."""
        for claim_id, receipts in self.receipts.items():
            if len(kept := [r for r in receipts if not any(map(is_changed, r.evidence_ids))]) < len(receipts):
                self.receipts[claim_id] = kept
                self.reopened.setdefault(claim_id, "the evidence of its receipt changed")

    def _reopen_readers(self, key: str) -> None:
        for claim_id in self.readers.touching(key):
            self.reopened.setdefault(claim_id, f"{key} changed")


def _values_of(record: HeldRecord | None) -> dict[str, Any]:
    if record is None:
        return {}
    return {record.result.name: record.result} if record.result else record.facts
