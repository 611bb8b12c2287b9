"""What a session knows: its evidence and claims, and which claims a change reopens.

It holds plain data, as the events do, so that opening a long session builds no documents. Only what a turn
derives is handed to the kernel, and so a turn costs what it changes, not what the session holds.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from reason.kernel.language.values import loose_name

Plain = dict[str, Any]

# The parts of a change that are keyed by a name that checks can read.
NAMED = ("files", "data", "documents", "definitions")


@lru_cache(maxsize=65_536)
def _dotted(key: str) -> tuple[str, str]:
    """A key's first name, and all of it, as loosely as a check may spell them."""
    loose = loose_name(key)
    return loose.partition(".")[0], f"{loose}."


class Keyed:
    """Items by dotted key. A key touches those above it and below it, as `pump` does `pump.on`."""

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


class World:
    """A change is a dict of these, each optional:

    - `files`, `data`, `documents`, `definitions`: by name, replacing what had the name
    - `evidence`: records by id; `retracted`: fact keys to take out of all records first
    - `requirements`, `ranks`, `context`, `task`; `conjectures` by id
    - `claims`: by id, each with `by` (owner, candidate, model or conjecture); `withdrawn`: ids; `receipts`: by claim id
    """

    def __init__(self) -> None:
        self.task = ""
        self.named: dict[str, Plain] = {part: {} for part in NAMED}
        self.evidence: dict[str, Plain] = {}
        self.requirements: dict[str, Plain] = {}
        self.ranks: dict[str, int] = {}
        self.context: dict[str, str] = {}
        self.claims: dict[str, Plain] = {}
        self.conjectures: dict[str, Plain] = {}
        # Every file that was ever private here stays so.
        self.private_paths: set[str] = set()
        self.ids_used: set[str] = set()
        self.receipts: dict[str, list[Plain]] = {}
        self.results: dict[str, Plain] = {}
        # Each claim that must be derived again, and why.
        self.reopened: dict[str, str] = {}
        # A contradicted commitment refutes its own conjecture, and has no say in the session's verdict.
        self._conjectural: set[str] = set()
        self.holders, self._readers, self._states = Keyed(), Keyed(), Counter[str]()

    @property
    def states(self) -> set[str]:
        return {state for state, count in self._states.items() if count}

    def apply(self, change: Plain) -> None:
        for key in change.get("retracted", ()):
            for record in [self.evidence[holder] for holder in self.holders.touching(key)]:
                if key in record["facts"]:
                    facts = {other: value for other, value in record["facts"].items() if other != key}
                    self._replace(record["id"], record | {"facts": facts} if facts else None)
        for record_id, record in change.get("evidence", {}).items():
            self._replace(record_id, record)
        for part in NAMED:
            for name, value in change.get(part, {}).items():
                for others in self.named.values():
                    others.pop(name, None)
                self.named[part][name] = value
                self._touch(name)
                self._drop_receipts(lambda cited, name=name: cited.partition(":")[0] == name)
        self.private_paths.update(path for files in change.get("files", {}).values() for path in files.get("paths", ()))
        for key, requirement in change.get("requirements", {}).items():
            self.requirements[key] = requirement
            self._touch(key)
        if "ranks" in change:
            self.ranks |= change["ranks"]
            for key in self.requirements:
                self._touch(key)
        self.context |= change.get("context", {})
        self.conjectures |= change.get("conjectures", {})
        self.task = change.get("task", self.task)
        for claim_id in (*change.get("withdrawn", ()), *change.get("claims", ())):
            self.claims.pop(claim_id, None)
            self.receipts.pop(claim_id, None)
            self.reopened.pop(claim_id, None)
            self._forget(claim_id)
        for claim_id, claim in change.get("claims", {}).items():
            self.claims[claim_id], self.reopened[claim_id] = claim, "it is new"
            self.ids_used.add(claim_id)
            if claim["by"] == "conjecture":
                self._conjectural.add(claim_id)
        for claim_id, receipts in change.get("receipts", {}).items():
            self.receipts[claim_id] = [*self.receipts.get(claim_id, ()), *receipts]
            self.reopened.setdefault(claim_id, "a receipt was added")

    def _replace(self, record_id: str, record: Plain | None) -> None:
        old = self.evidence.pop(record_id, None)
        before, after = _offered(old), _offered(record)
        for key in before:
            self.holders.discard(key, record_id)
        for key in after:
            self.holders.add(key, record_id)
        if record:
            self.evidence[record_id] = record
        same_standing = old and record and old.get("metadata") == record.get("metadata")
        for key in {**before, **after}:
            if not same_standing or repr(before.get(key)) != repr(after.get(key)):
                self._touch(key)
        if old:
            self._drop_receipts(record_id.__eq__)

    def _drop_receipts(self, is_changed: Any) -> None:
        """A receipt speaks for the evidence as it was."""
        for claim_id, receipts in self.receipts.items():
            if len(kept := [r for r in receipts if not any(map(is_changed, r["evidence_ids"]))]) < len(receipts):
                self.receipts[claim_id] = kept
                self.reopened.setdefault(claim_id, "the evidence of its receipt changed")

    def _touch(self, key: str) -> None:
        for claim_id in self._readers.touching(key):
            self.reopened.setdefault(claim_id, f"{key} changed")

    def _forget(self, claim_id: str) -> None:
        if old := self.results.pop(claim_id, None):
            self._states[old["state"]] -= claim_id not in self._conjectural
            for key in old["reads"]:
                self._readers.discard(key, claim_id)

    def settle(self, results: Iterable[Plain]) -> None:
        """Take in derived claims. Each has `reads`: the keys that it depends on."""
        for result in results:
            self._forget(claim_id := result["id"])
            del self.reopened[claim_id]
            self.results[claim_id] = result
            self._states[result["state"]] += claim_id not in self._conjectural
            for key in result["reads"]:
                self._readers.add(key, claim_id)


def _offered(record: Plain | None) -> Plain:
    if record is None:
        return {}
    return {record["result"]["name"]: record["result"]} if "result" in record else record["facts"]
