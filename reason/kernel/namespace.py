"""The one dotted namespace that files, inline data and flat facts share."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

from reason.kernel.language.access import get
from reason.kernel.language.comparison import attempt, equal
from reason.kernel.language.syntax import Keys
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import BLANKS, Record, Value, composed, names_of, show
from reason.kernel.qualification import shortfalls
from reason_contracts.inputs import Brief, Evidence, Metadata, Requirement
from reason_contracts.names import loose_name

ABSENT: Value = object()


class Source(NamedTuple):
    """What one name offers.

    `label` says where it came from, `notes` what its reader set aside, and `size` how many bytes its files have.
    """

    value: Value
    evidence_ids: tuple[str, ...]
    label: str
    private: bool = False
    notes: tuple[str, ...] = ()
    metadata: Metadata = Metadata()
    size: int = 0


class Namespace:
    """Values by dotted name. A disputed or unqualified one is stored as an Undecided, however it is reached."""

    def __init__(self, brief: Brief, sources: Mapping[str, Source]) -> None:
        self.sources, self._ranks = sources, brief.authority_policy.ranks
        self.requirements = {need.proposition.key: need for need in brief.evidence_requirements}
        self.holders: dict[str, list[Evidence]] = {}
        for record in brief.evidence:
            for key in record.facts:
                self.holders.setdefault(key, []).append(record)

        self.files: dict[str, Value] = {name: source.value for name, source in sources.items()}
        self._flat: dict[str, Value] = {}
        self._tree = self.unguarded = self.files
        if self.requirements or self.holders:
            self._merge()

    def _merge(self) -> None:
        guarded = _Tree(self.files)
        for key, requirement in self.requirements.items():
            source = self.source(tuple(key.split(".")))
            if source and (reasons := shortfalls(source.metadata, requirement, self._ranks)):
                guarded.withhold(key.split("."), _unqualified(key, reasons))
        merged = _Tree(guarded.root)
        for key in sorted(self.holders, key=lambda key: (key.count("."), key)):
            self._flat[key] = merged.graft(key.split("."), partial(self._agreed, key))
        self.files, self._tree = guarded.root, merged.root

    def _agreed(self, key: str, in_file: Value) -> Value:
        """The value that all qualified sources give for `key`."""
        needs = [self.requirements[prefix] for prefix in _prefixes(key) if prefix in self.requirements]
        faults = [[r for need in needs for r in self.shortfalls(record, need)] for record in self.holders[key]]
        facts = [record.facts[key] for record, fault in zip(self.holders[key], faults, strict=True) if not fault]
        found = [_tidied(fact) for fact in facts]
        if in_file is not ABSENT and not (type(in_file) is Undecided and in_file.code == "unqualified_evidence"):
            found.append(in_file)
        if not found:
            return _unqualified(key, faults[0])
        # Ordered, so that the order of the evidence cannot choose the spelling.
        first, *others = sorted(found, key=lambda value: (not isinstance(value, str), show(value)))
        for other in others:
            if type(other) is Undecided:
                return other
            if other is not first and attempt(equal, first, other) is not True:
                message = f"sources disagree on {key}: {show(first)} and {show(other)}"
                return Undecided("conflicting_evidence", message, "remove or correct the source that is wrong")
        return first

    def shortfalls(self, record: Evidence, requirement: Requirement) -> list[str]:
        return shortfalls(record.metadata, requirement, self._ranks)

    def read(self, keys: Keys) -> Value:
        if self._flat and (key := ".".join(keys)) in self._flat:
            return self._flat[key]
        return walk(self._tree, keys)

    def read_public(self, keys: Keys) -> Value:
        """Read as a proposer, to whom private evidence is closed."""
        if (source := self.source(keys)) and source.private:
            return Undecided("unqualified_evidence", f"{keys[0]} is private", "only the owner's checks can read it")
        return self.read(keys)

    def is_open(self, keys: Keys) -> bool:
        """Whether evidence may be fetched for `keys`. Nothing can stand in for what is private, or for a stale run."""
        source = self.source(keys)
        return not source or not (source.private or isinstance(source.value, Undecided))

    def source(self, keys: Keys) -> Source | None:
        if (source := self.sources.get(keys[0])) is None:
            return self._loose_sources.get(loose_name(keys[0]))
        return source

    @cached_property
    def _loose_sources(self) -> dict[str, Source]:
        by_privacy = sorted(self.sources.items(), key=lambda item: item[1].private)
        return {loose_name(name): source for name, source in by_privacy}

    def records(self, keys: Keys) -> list[Evidence]:
        """The records whose flat facts stand at or below `keys`."""
        return list(self._records_below.get(loose_name(".".join(keys)), {}).values()) if self.holders else []

    @cached_property
    def _records_below(self) -> dict[str, dict[str, Evidence]]:
        below: dict[str, dict[str, Evidence]] = {}
        for key, records in self.holders.items():
            for prefix in _prefixes(loose_name(key)):
                below.setdefault(prefix, {}).update({record.id: record for record in records})
        return below


def walk(root: dict[str, Value], keys: Keys) -> Value:
    value: Value = root
    for depth, key in enumerate(keys):
        if isinstance(value, dict) and key in value:
            value = value[key]
            continue
        value = attempt(get, value, key)
        if type(value) is Undecided:
            if depth == 0 and value.code == "missing_evidence" and not attempt(names_of(root).find, key):
                return Undecided(value.code, f"no evidence is named {show(key)}", partial(_how_to_add, key, root))
            return value
    return value


def _how_to_add(name: str, root: dict[str, Value]) -> str:
    advice = names_of(root).advice(name)
    return advice if advice.startswith("did you mean") else f"add -e {name[:60]}=FILE"


def _prefixes(key: str) -> Iterator[str]:
    parts = key.split(".")
    return (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def _tidied(fact: Value) -> Value:
    if not isinstance(fact, str):
        return fact
    return None if fact.strip() in BLANKS else composed(fact.strip())


def _unqualified(key: str, reasons: list[str]) -> Undecided:
    message = f"the evidence for {key} does not meet its requirement: {', '.join(reasons)}"
    return Undecided("unqualified_evidence", message, "supply evidence of the required time, scope and authority")


class _Tree:
    """Changes nested data by copying only the branches on the way, so that loaded evidence can be reused."""

    def __init__(self, root: dict[str, Value]) -> None:
        self.root = Record(root)
        self._copies: dict[int, Value] = {id(self.root): self.root}
        self._originals: dict[int, Value] = {id(self.root): root}

    def _slot(self, branch: Value, key: str) -> Value:
        """Where `key` stands in a branch, or None if the branch can hold no such key."""
        if isinstance(branch, list):
            return int(key) if key.isdecimal() and len(key) < 10 and int(key) < len(branch) else None
        # Only names from files are matched loosely: flat facts that differ in case are different facts.
        original = self._originals.get(id(branch))
        found = attempt(names_of(original).find, key) if original and key not in branch else None
        return found if isinstance(found, str) else key

    def _enter(self, branch: Value, slot: Value) -> Value:
        """The child at `slot`, copied so that it may be changed; None if it is no branch."""
        child = branch[slot] if isinstance(branch, list) else branch.get(slot, {})
        if id(child) not in self._copies:
            if not isinstance(child, dict | list):
                return None
            original, child = child, Record(child) if isinstance(child, dict) else list(child)
            self._copies[id(child)], self._originals[id(child)], branch[slot] = child, original, child
        return child

    def graft(self, keys: list[str], merge: "partial[Value]") -> Value:
        """Merge a fact with what stands at `keys`. Under something that is no branch, it stays out of the tree."""
        branch: Value = self.root
        for key in keys[:-1]:
            if (slot := self._slot(branch, key)) is None or (branch := self._enter(branch, slot)) is None:
                return merge(ABSENT)
        if (slot := self._slot(branch, keys[-1])) is None:
            return merge(ABSENT)
        branch[slot] = merge(branch[slot] if isinstance(branch, list) else branch.get(slot, ABSENT))
        return branch[slot]

    def withhold(self, keys: list[str], reason: Undecided) -> None:
        """Put `reason` at `keys`, or over the table or other whole value that they lead into."""
        branch: Value = self.root
        for depth, key in enumerate(keys, 1):
            slot = self._slot(branch, key)
            if slot is None and not key.isdecimal():
                branch[:] = [reason] * len(branch)
            if slot is None or (isinstance(branch, dict) and slot not in branch):
                return
            child = self._enter(branch, slot) if depth < len(keys) else None
            if child is None:
                branch[slot] = reason
                return
            branch = child
