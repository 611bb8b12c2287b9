"""Deriving an artifact again, from the files that it names and, with an anchor, from the owner's own side."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from reason.evidence.plain import fit
from reason.evidence.reading import File
from reason.kernel import audit
from reason.kernel.judge import Judgement
from reason.operations.checking import Receipts, as_candidate, as_receipts, refuse_misuse
from reason.operations.disk import StrPath, read_bytes, read_document, shown
from reason.operations.files import Loaded, read_files
from reason.operations.loading import INLINE, Evidence
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic
from reason_contracts.codec import structure, to_json
from reason_contracts.failures import InputError
from reason_contracts.inputs import Brief, FileRecord, ReaderOptions
from reason_contracts.results import SourceCheck, Verification

if TYPE_CHECKING:
    from reason_contracts.config import Web

Saved = StrPath | Mapping[str, Any] | Artifact

_CANDIDATE_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".md")


def verify(
    artifact: Saved,
    *checks: str,
    anchor: Evidence | None = None,
    receipts: Receipts = (),
    key: StrPath | None = None,
    root: StrPath | None = None,
    library: StrPath | None = None,
    web: "Web | None" = None,
    confined: bool = False,
    trusted: bool = False,
) -> Verification:
    """Say whether an artifact, or the JSON output of `run` or `ask`, follows from its evidence.

    With an `anchor`, the verdict comes from the anchor's evidence, `checks` and `receipts`, and only the
    proposer's claims come from the artifact. With a public `key`, the artifact must be signed by it, and then
    is its own anchor, as a `trusted` one is: evidence without checks then only says where its files are.
    Retrieved files are read again through the `library`, and with `web`, pages are fetched again.
    With `confined`, nothing is read but the anchor, so that whoever sent the artifact learns of nothing else.
    """
    if anchor is None and (checks or receipts):
        raise InputError("checks and receipts need an anchor to run against; give its evidence too")
    if anchor is not None:
        refuse_misuse(checks, anchor)
    recorded, stated_verdict, signed = _read(artifact, key)
    if key is not None and not signed:
        flaw = Diagnostic("signature_invalid", "this key did not sign the artifact as it is now")
        return Verification(False, (flaw,), "unknown", False)
    sources, changes = (None, []) if confined else _sources_now(recorded, library, web)
    refresh = partial(_fresh, recorded, [path for path in (artifact, key) if isinstance(path, str | os.PathLike)])
    offered = dict(anchor.loaded if anchor else {})
    # An artifact's own checks and facts can read private evidence, and whether they follow would tell of it.
    if confined and anchor and not _is_under(recorded, anchor, checks):
        offered = {name: files for name, files in offered.items() if not files.source.private}
    derived, diagnostics = rederive(recorded, None if confined else Path(root or "").absolute(), offered, refresh)
    if derived is not None and not diagnostics and stated_verdict not in (None, derived.verdict):
        diagnostics.append(Diagnostic("verdict_not_derived", "the recorded verdict does not follow from the claims"))
    diagnostics += changes
    if anchor is None or ((signed or trusted) and not (checks or anchor.brief.checks or anchor.brief.hypotheses)):
        if derived is None or diagnostics:
            return Verification(False, tuple(diagnostics), "unknown", False, sources=sources)
        claims = tuple(derived.claims) * signed
        return Verification(True, (), derived.verdict, signed, derived.required_open, claims, sources)
    anchor = refresh(anchor)
    supplied = as_receipts(receipts)
    same_side = _is_under(recorded, anchor, checks)
    if derived is None or diagnostics or not same_side or list(supplied) != audit.outside_receipts(recorded):
        derived = Judgement(anchor, audit.proposal(recorded), checks, supplied)
    claims = tuple(derived.claims)
    return Verification(
        not diagnostics, tuple(diagnostics), derived.verdict, True, derived.required_open, claims, sources
    )


def _is_under(recorded: Artifact, anchor: Evidence, checks: Sequence[str]) -> bool:
    """Compared as written, since to Python `true` equals 1, and 1.10 equals 1.1."""
    owners = attrs.evolve(_brief_of(anchor.brief), checks=(*anchor.brief.checks, *checks))
    return to_json(_brief_of(recorded), indent=0) == to_json(owners, indent=0)


def _sources_now(
    recorded: Artifact, library: StrPath | None, web: "Web | None"
) -> tuple[tuple[SourceCheck, ...] | None, list[Diagnostic]]:
    """Each retrieved source, and a flaw for each that a claim cites and that is not as it was."""
    if not any(record.result and record.result.sources for record in recorded.evidence):
        return None, []
    from reason.operations.rechecking import recheck

    sources = tuple(recheck(recorded, library, web))
    return sources, [
        Diagnostic(f"source_{each.status}", f"{each.source}, cited by {', '.join(each.claims)}: {each.detail}")
        for each in sources
        if each.claims and each.status in ("changed", "missing")
    ]


def _fresh(recorded: Artifact, own_files: Sequence[StrPath], evidence: Evidence) -> Evidence:
    """The artifact's candidate is excused as it was for `run`. It is known by the checks that it holds."""
    if not evidence.has_captures:
        return evidence
    from reason.operations import freshness

    def substance(candidate: Candidate) -> list[tuple[object, object]]:
        return [(c.check, c.proposition) for c in candidate.spelt_out().claims if isinstance(c, CandidateClaim)]

    def is_candidate(path: Path) -> bool:
        try:
            claims = substance(as_candidate(path)[0]) if path.suffix.lower() in _CANDIDATE_SUFFIXES else []
        except InputError:
            return False
        return any(map(any, claims)) and claims == substance(audit.proposal(recorded))[: len(claims)]

    is_named = freshness.named(own_files)
    return freshness.as_of_now(evidence, lambda path: is_named(path) or is_candidate(path))


def _read(saved: Saved, key: StrPath | None) -> tuple[Artifact, Any, bool]:
    """The artifact, any verdict that was saved with it, and whether `key` signed it."""
    if isinstance(saved, Artifact):
        return saved, None, False
    origin, verdict, signed = "artifact", None, False
    if isinstance(saved, str | os.PathLike):
        if Path(saved).suffix.lower() in (".md", ".markdown"):
            raise InputError(f"{shown(saved)}: a report holds no artifact; save one with -o FILE.json")
        origin, document = shown(saved), read_document(saved)
    else:
        document = fit(saved, origin)
    match document:
        case {"result": {"outcome": {"artifact": inner} as outcome}} | {"outcome": {"artifact": inner} as outcome}:
            document, verdict = inner, outcome.get("verdict", "")
        case {"result": {"final_outcome": {"artifact": inner}} as answer} | (
            {"final_outcome": {"artifact": inner}} as answer
        ):
            document, verdict = inner, answer.get("verdict", "")
        case {"payloadType": _}:
            from reason.operations import signing

            document, signed = signing.unwrap(document, None if key is None else signing.public_key(key), origin)
        case {"result": _}:
            raise InputError(f"{origin}: this output holds no artifact; save one with `reason run -o FILE`")
    return structure(document, Artifact, origin), verdict, signed


def _brief_of(document: Brief) -> Brief:
    return Brief(**document.owners_fields())


def rederive(
    recorded: Artifact, root: Path | None, offered: Mapping[str, Loaded], refresh: Callable[[Evidence], Evidence]
) -> tuple[Judgement | None, list[Diagnostic]]:
    """What follows from the artifact's own evidence as it is now, and how the artifact differs from that."""
    by_name: dict[str, list[FileRecord]] = {}
    for record in recorded.evidence:
        if record.file:
            by_name.setdefault(record.file.name, []).append(record.file)
    changes: dict[str, list[Diagnostic]] = {name: [] for name in by_name}
    loaded = {name: _reload(name, records, root, offered, changes[name]) for name, records in by_name.items()}

    brief = _brief_of(recorded)
    inline = {*brief.data, *brief.documents}
    brief.evidence = tuple(r for r in brief.evidence if not r.file and not (r.source == INLINE and r.id in inline))
    try:
        evidence = refresh(Evidence(brief, {name: files for name, files in loaded.items() if files}, "the artifact"))
        derived = Judgement(evidence, audit.proposal(recorded), (), audit.outside_receipts(recorded))
    except InputError as error:
        flaws = [change for found in changes.values() for change in found]
        return None, flaws or [Diagnostic(error.code or "invalid_artifact", str(error))]
    for name, files in evidence.loaded.items():
        if (now := files.records[0].file) and now.stale != by_name[name][0].stale:
            cause = files.source.notes[0] if now.stale else f"{now.path} was stale, and no longer is"
            changes[name].append(Diagnostic("working_tree_changed", cause))
    if any(changes.values()):
        return derived, list(_effects(recorded, derived, changes, loaded))
    diagnostics = list(audit.differences(recorded, derived.artifact))
    if evidence.brief.evidence != recorded.evidence:
        diagnostics.append(Diagnostic("evidence_not_derived", "a record of a file or of inline data was edited"))
    return derived, diagnostics


def _reload(
    name: str,
    records: Sequence[FileRecord],
    root: Path | None,
    offered: Mapping[str, Loaded],
    changes: list[Diagnostic],
) -> Loaded | None:
    if name in offered and [record.file for record in offered[name].records] == records:
        return offered[name]
    known = {digest: data for files in offered.values() for digest, data in files.contents.items()}
    files = []
    for record in records:
        try:
            data = known[record.sha256] if record.sha256 in known else _read_within(root, record.path)
        except InputError as error:
            changes.append(Diagnostic("evidence_file_missing", str(error)))
            continue
        if hashlib.sha256(data).hexdigest() != record.sha256:
            changes.append(Diagnostic("evidence_file_changed", f"{record.path} has changed"))
        files.append(File(data, record.path, record.options or ReaderOptions(), str(root or "")))
    if len(files) < len(records):
        return None
    first = records[0]
    try:
        loaded = read_files(
            name, files, [r.reader for r in records], private=bool(first.private), merged=bool(first.merged)
        )
    except InputError:
        # The reader's own message may quote the file, which an artifact must not be able to ask for.
        changes.append(Diagnostic("evidence_file_unreadable", f"{first.path} cannot be read as the artifact says"))
        return None
    return loaded._replace(paths=tuple(Path(root or "", record.path) for record in records))


def _read_within(root: Path | None, path: str) -> bytes:
    if root is None:
        raise InputError(f"{path} has changed, or is none of the evidence that is offered")
    real = Path(os.path.realpath(root / path.replace("\0", "")))
    if not real.is_relative_to(root.resolve()):
        raise InputError(f"{path} leads outside the root; pass --root, or give the file with -e")
    if not os.path.lexists(real):
        raise InputError(f"{path} is not under the root; pass --root, or give the file with -e")
    return read_bytes(real, path)


def _effects(
    recorded: Artifact,
    derived: Judgement,
    changes: Mapping[str, list[Diagnostic]],
    loaded: Mapping[str, Loaded | None],
) -> Iterator[Diagnostic]:
    """The files that changed, then each claim that they touch and how it would come out now."""
    yield from (change for found in changes.values() for change in found)
    touched = {r.id for r in recorded.evidence if r.file and changes[r.file.name]}
    private = any(files.source.private for name, files in loaded.items() if files and changes[name])
    now = {claim.id: claim.state for claim in derived.claims}
    for claim in recorded.claims:
        named = claim.location or claim.statement[:200]
        if not touched.isdisjoint(claim.evidence_ids) or (now.get(claim.id) != claim.state and not private):
            state = "undecided" if now.get(claim.id) in ("assumed", "unknown", None) else now[claim.id]
            outcome = "must be checked again" if private else f"would be {state} now"
            was = "undecided" if claim.state in ("assumed", "unknown") else claim.state
            yield Diagnostic("claim_affected", f'claim "{claim.id}" ({named}) was {was}, and {outcome}')
