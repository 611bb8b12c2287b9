"""Handing a session's reopened claims to the kernel, with just the evidence that they read."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from pathlib import Path

import attrs

from reason.evidence.files import Loaded, read_files
from reason.evidence.load import Evidence
from reason.kernel.judge import Judgement
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import loose_name
from reason.kernel.namespace import Source
from reason.readers.file import File
from reason_contracts import inputs
from reason_contracts.candidate import Candidate, CandidateClaim
from reason_contracts.codec import structure, unstructure
from reason_contracts.inputs import (
    AuthorityPolicy,
    Brief,
    FileRecord,
    ReaderOptions,
    Receipt,
    RequiredCheck,
    Requirement,
)
from reason_sessions.state import Plain, World

_NOT_KEPT = Undecided("unqualified_evidence", "a session keeps no private file", "give it again with -e")
_STALE = Undecided("unqualified_evidence", "the capture is stale", "capture it again, and add it", "work")


@lru_cache(maxsize=4_096)
def _paths(expression: str) -> tuple[str, ...]:
    try:
        return tuple(".".join(node.value) for node in parse_expression(expression).walk() if node.op == "path")
    except Refused:
        return ()


class Deriver:
    """`private` holds the private files that this command was given. No other can be read."""

    def __init__(self, world: World, blob: Callable[[str], bytes]) -> None:
        self._world, self._blob = world, blob
        self.private: dict[str, Loaded] = {}
        self._loaded: dict[str, tuple[Plain, Loaded]] = {}

    def reads(self, claim: Plain) -> list[str]:
        """Every key that the claim could read, through definitions too."""
        keys = list(_paths(claim["check"])) if "check" in claim else []
        keys += [claim["proposition"]["key"]] if "proposition" in claim else []
        definitions, opened = self._world.named["definitions"], set()
        for key in keys:
            if (name := key.partition(".")[0]) in definitions and name not in opened:
                opened.add(name)
                keys += _paths(definitions[name])
        return sorted(set(keys))

    def is_private(self, keys: Iterable[str]) -> bool:
        names = {loose_name(name) for name, files in self._world.named["files"].items() if files.get("private")}
        return bool(names) and any(loose_name(key).partition(".")[0] in names for key in keys)

    def keep(self, name: str, files: Plain, loaded: Loaded) -> None:
        """Spare reading again what this command has just read."""
        if loaded.source.private:
            self.private[name] = loaded
        elif not isinstance(loaded.source.value, Undecided):
            self._loaded[name] = files, loaded

    def load(self, name: str) -> Loaded:
        files = self._world.named["files"][name]
        if files.get("private"):
            return self.private.get(name) or Loaded(Source(_NOT_KEPT, (name,), name, private=True), (), {}, Path())
        if name not in self._loaded or self._loaded[name][0] != files:
            records = structure(files["records"], tuple[FileRecord, ...], name)
            frozen = [
                File(self._blob(r.sha256 or ""), r.path, r.options or ReaderOptions(), files["root"]) for r in records
            ]
            first, readers = records[0], [record.reader for record in records]
            loaded = read_files(name, frozen, readers, merged=bool(first.merged), unread=first.unread or ())
            source = loaded.source._replace(value=_STALE) if records[0].stale else loaded.source
            self._loaded[name] = (
                files,
                loaded._replace(source=source, paths=tuple(Path(files["root"], r.path) for r in records)),
            )
        return self._loaded[name][1]

    def evidence(self, keys: Collection[str] | None = None, cited: Collection[str] = ()) -> Evidence:
        """What bears on `keys`, and the records that are `cited`; with no keys, everything."""
        world = self._world
        roots = {loose_name(key).partition(".")[0] for key in (*(keys or ()), *(c.partition(":")[0] for c in cited))}
        named = {
            part: {name: value for name, value in held.items() if keys is None or loose_name(name) in roots}
            for part, held in world.named.items()
        }
        ids = {*(holder for key in keys or () for holder in world.holders.touching(key)), *cited}
        records = (
            world.evidence.values() if keys is None else [world.evidence[i] for i in sorted(ids) if i in world.evidence]
        )
        brief = Brief(
            task=world.task,
            evidence=tuple(structure(record, inputs.Evidence, "evidence") for record in records),
            data=named["data"],
            documents=named["documents"],
            definitions=named["definitions"],
        )
        if world.requirements:
            brief.evidence_requirements = structure(
                list(world.requirements.values()), tuple[Requirement, ...], "requirements"
            )
        brief.authority_policy = AuthorityPolicy(dict(world.ranks))
        return Evidence(brief, {name: self.load(name) for name in named["files"]}, "the session")

    def derive(self, claim_ids: Iterable[str]) -> list[Plain]:
        world = self._world
        claims = {claim_id: world.claims[claim_id] for claim_id in claim_ids}
        if not claims:
            return []
        reads = {claim_id: self.reads(claim) for claim_id, claim in claims.items()}
        receipts = {
            claim_id: structure(world.receipts[claim_id], tuple[Receipt, ...], "receipts")
            for claim_id in claims
            if world.receipts.get(claim_id)
        }
        cited = {record for given in receipts.values() for receipt in given for record in receipt.evidence_ids}
        evidence = self.evidence({key for keys in reads.values() for key in keys}, cited)
        candidate, checks, hypotheses = as_proposed(claims)
        if hypotheses:
            evidence = evidence.changed(hypotheses=hypotheses)
        supplied = [
            attrs.evolve(r, id=f"{n}:{r.id}") for n, r in enumerate(r for given in receipts.values() for r in given)
        ]
        judged = {claim.id: claim for claim in Judgement(evidence, candidate, checks, supplied).claims}
        return [unstructure(judged[claim_id]) | {"reads": reads[claim_id]} for claim_id in claims]


def as_proposed(claims: dict[str, Plain]) -> tuple[Candidate, list[RequiredCheck], tuple[inputs.Proposition, ...]]:
    """A session's claims as the kernel takes them. A hypothesis goes first, so that it stands in for itself."""
    checks, hypotheses, proposed = [], [], []
    for claim_id, claim in claims.items():
        fields = {name: value for name, value in claim.items() if name != "by"}
        if claim["by"] != "owner":
            proposed.append(structure(fields | {"id": claim_id}, CandidateClaim, claim_id))
        elif "check" in claim:
            checks.append(RequiredCheck(claim["check"], claim_id, claim.get("statement")))
        else:
            hypotheses.append(structure(fields | {"id": claim_id}, CandidateClaim, claim_id))
    return Candidate((*hypotheses, *proposed)), checks, tuple(h.proposition for h in hypotheses if h.proposition)
