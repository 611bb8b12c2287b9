"""Deriving an artifact again, from the files that it names and, with an anchor, from the owner's own side."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from reason.check.reload import Reloader, private_files_of, records_by_name
from reason.evidence.case import Receipts, as_candidate, as_receipts, refuse_misuse
from reason.evidence.disk import StrPath, read_bytes, read_document, shown
from reason.evidence.load import INLINE, Declared, Evidence
from reason.evidence.privacy import NONE_PRIVATE
from reason.kernel import audit
from reason.kernel.judge import Judgement
from reason.kernel.language.undecided import Undecided
from reason.readers.data.plain import fit
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate, CandidateClaim, Diagnostic
from reason_contracts.codec import structure, to_json, unstructure
from reason_contracts.errors import InputError
from reason_contracts.inputs import Brief, ReaderOptions
from reason_contracts.results.checks import SourceCheck, Verification

if TYPE_CHECKING:
    from reason_contracts.config import Web

Saved = StrPath | Mapping[str, Any] | Artifact

_CANDIDATE_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".md")
# One message for all checks on private evidence, since to name one would tell something of the file.
_PRIVATE_DIFFERS = Diagnostic(
    "private_evidence_changed", "a check on private evidence does not come out as recorded; run the checks again"
)
_CLOSED = Undecided("unqualified_evidence", "it is private", "give the check in the anchor")


def verify(
    artifact: Saved,
    *checks: str,
    anchor: Evidence | Declared | None = None,
    candidate: StrPath | Sequence[bytes] = (),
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
    `candidate` is the report that the claims came from, if it is not where the artifact says.
    Retrieved files are read again through the `library`, and with `web`, pages are fetched again.
    With `confined`, nothing is read but the anchor, so that whoever sent the artifact learns of nothing else.
    """
    if anchor is None and (checks or receipts):
        raise InputError("checks and receipts need an anchor to run against; give its evidence too")
    recorded, stated_verdict, signed = _read(artifact, key)
    if key is not None and not signed:
        flaw = Diagnostic("signature_invalid", "this key did not sign the artifact as it is now")
        return Verification(False, (flaw,), "unknown", False)
    folder = None if confined else Path(root or "").absolute()
    if anchor is not None:
        anchor = _keeping_private(anchor, recorded, folder, checks)
    has_checks = bool(anchor and (checks or anchor.brief.checks or anchor.brief.hypotheses))
    same_side = bool(anchor and _is_under(recorded, anchor, checks))
    refresh = partial(_fresh, recorded, [path for path in (artifact, key) if isinstance(path, str | os.PathLike)])

    # An artifact's own checks and facts can read private evidence, and whether they follow would tell of it.
    is_foreign = (has_checks or confined) and not (same_side or signed)
    offered = dict(anchor.loaded if anchor else {})
    if confined and is_foreign:
        offered = {name: files for name, files in offered.items() if not files.source.private}
    reloader = Reloader(folder, offered, anchor.private_files if anchor else NONE_PRIVATE)
    derived, diagnostics = rederive(recorded, reloader, refresh, stated_verdict, reads_private=not is_foreign)
    sources, changes = _sources_now(recorded, library, web, confined)
    reports = [read_bytes(given) if isinstance(given, str | os.PathLike) else given for given in _listed(candidate)]
    diagnostics += [*changes, *reloader.report_changes(recorded, reports)]
    if anchor is None or ((signed or trusted) and not has_checks):
        if derived is None or diagnostics:
            return Verification(False, tuple(diagnostics), "unknown", False, sources=sources)
        claims = tuple(derived.claims) * signed
        return Verification(True, (), derived.verdict, signed, derived.required_open, claims, sources)

    anchor = refresh(anchor)
    supplied = as_receipts(receipts)
    if derived is None or diagnostics or not same_side or list(supplied) != audit.outside_receipts(recorded):
        derived = Judgement(anchor, audit.proposal(recorded), checks, supplied)
        diagnostics += _dropped_options(recorded, anchor, derived)
    claims = tuple(derived.claims)
    return Verification(
        not diagnostics, tuple(diagnostics), derived.verdict, True, derived.required_open, claims, sources
    )


def _listed(candidate: StrPath | Sequence[bytes]) -> Sequence[StrPath | bytes]:
    return [candidate] if isinstance(candidate, str | os.PathLike) else candidate


def _keeping_private(
    anchor: Evidence | Declared, recorded: Artifact, root: Path | None, checks: Sequence[str]
) -> Evidence:
    """The anchor, in which a file that was private in the artifact is private too."""
    private = private_files_of(recorded, root) if root else NONE_PRIVATE
    names = {name for name, records in records_by_name(recorded).items() if root and all(r.private for r in records)}
    if isinstance(anchor, Declared):
        for name, spec, _ in anchor.wanted:
            spec.private |= name in names
        anchor = anchor.load(private)
    refuse_misuse(checks, anchor)
    namesakes = (digest for name in names & anchor.loaded.keys() for digest in anchor.loaded[name].digests)
    return anchor.with_private(private.adding(digests=namesakes))


def _dropped_options(recorded: Artifact, anchor: Evidence, derived: Judgement) -> Iterator[Diagnostic]:
    """A claim must not come to hold because the anchor leaves out an option that the file was read with."""
    before = {claim.id: claim.state for claim in recorded.claims}
    gained = [c for c in derived.claims if c.state == "supported" and before.get(c.id, "supported") != "supported"]
    for name, records in records_by_name(recorded).items():
        if name in anchor.loaded and any(
            set(c.evidence_ids) & {*anchor.loaded[name].source.evidence_ids} for c in gained
        ):
            now = next(anchor.loaded[name].files())[0].options or ReaderOptions()
            for option, value in unstructure(records[0].options or ReaderOptions()).items():
                if getattr(now, option) is None and option != "base":
                    advice = f"say how you read it, as in --option {name}.{option}={value}"
                    yield Diagnostic("reader_option_dropped", f"the artifact read {name} with {option} set; {advice}")


def _is_under(recorded: Artifact, anchor: Evidence, checks: Sequence[str]) -> bool:
    """Compared as written, since to Python `true` equals 1, and 1.10 equals 1.1."""
    owners = attrs.evolve(_brief_of(anchor.brief), checks=(*anchor.brief.checks, *checks))
    return to_json(_brief_of(recorded), indent=0) == to_json(owners, indent=0)


def _sources_now(
    recorded: Artifact, library: StrPath | None, web: "Web | None", confined: bool
) -> tuple[tuple[SourceCheck, ...] | None, list[Diagnostic]]:
    """Each retrieved source, and a flaw for each that a claim cites and that was not found as it had been."""
    if not any(record.result and record.result.sources for record in recorded.evidence):
        return None, []
    from reason.check.sources import recheck

    sources = tuple(recheck(recorded, library, web, confined=confined))
    return sources, [
        Diagnostic(f"source_{each.status}", f"{each.source}, cited by {', '.join(each.claims)}: {each.detail}")
        for each in sources
        if each.claims and each.status != "unchanged"
    ]


def _fresh(recorded: Artifact, own_files: Sequence[StrPath], evidence: Evidence) -> Evidence:
    """The artifact's candidate is excused as it was for `run`. It is known by the checks that it holds."""
    if not evidence.has_captures:
        return evidence
    from reason.evidence import freshness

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
            from reason.check import signatures

            document, signed = signatures.unwrap(document, None if key is None else signatures.public_key(key), origin)
        case {"result": _}:
            raise InputError(f"{origin}: this output holds no artifact; save one with `reason run -o FILE`")
    return structure(document, Artifact, origin), verdict, signed


def _brief_of(document: Brief) -> Brief:
    return Brief(**document.owners_fields())


def rederive(
    recorded: Artifact,
    reloader: Reloader,
    refresh: Callable[[Evidence], Evidence],
    stated_verdict: object,
    *,
    reads_private: bool,
) -> tuple[Judgement | None, list[Diagnostic]]:
    """What follows from the artifact's own evidence as it is now, and how the artifact differs from that.

    Unless it `reads_private` evidence, the claims on that are not compared.
    """
    by_name = records_by_name(recorded)
    changes: dict[str, list[Diagnostic]] = {name: [] for name in by_name}
    loaded = {name: reloader.reload(name, records, changes[name]) for name, records in by_name.items()}
    brief = _brief_of(recorded)
    inline = {*brief.data, *brief.documents}
    brief.evidence = tuple(r for r in brief.evidence if not r.file and not (r.source == INLINE and r.id in inline))
    try:
        evidence = refresh(Evidence(brief, {name: files for name, files in loaded.items() if files}, "the artifact"))
        private = {name: files for name, files in evidence.loaded.items() if files.source.private}
        if private and not reads_private:
            closed = {
                name: files._replace(source=files.source._replace(value=_CLOSED)) for name, files in private.items()
            }
            evidence = evidence.replacing(closed)
        derived = Judgement(evidence, audit.proposal(recorded), (), audit.outside_receipts(recorded))
    except InputError as error:
        flaws = [change for found in changes.values() for change in found]
        if not flaws and reads_private and any(files.source.private for files in loaded.values() if files):
            return None, [_PRIVATE_DIFFERS]
        return None, flaws or [Diagnostic(error.code or "invalid_artifact", str(error))]
    for name, files in evidence.loaded.items():
        if (now := files.records[0].file) and now.stale != by_name[name][0].stale:
            cause = (
                files.source.notes[0] if now.stale and files.source.notes else f"{now.path} is not as stale as it was"
            )
            changes[name].append(Diagnostic("working_tree_changed", cause))
    secret = {claim.id for claim in derived.claims if claim.required and derived.reads_private(claim)}
    if any(changes.values()):
        return derived, list(_effects(recorded, derived, changes, secret))

    diagnostics = list(audit.differences(recorded, derived.artifact, secret if private else None))
    if not audit.has_same_evidence(recorded, evidence.brief):
        diagnostics.append(Diagnostic("evidence_not_derived", "a record of a file or of inline data was edited"))
    is_whole = reads_private or not secret
    if private and reads_private and not diagnostics and any(audit.differences(recorded, derived.artifact)):
        diagnostics.append(_PRIVATE_DIFFERS)
    if is_whole and not diagnostics and stated_verdict not in (None, derived.verdict):
        diagnostics.append(Diagnostic("verdict_not_derived", "the recorded verdict does not follow from the claims"))
    return derived, diagnostics


def _effects(
    recorded: Artifact, derived: Judgement, changes: Mapping[str, list[Diagnostic]], secret: Collection[str]
) -> Iterator[Diagnostic]:
    """The files that changed, then each claim that they touch and, unless it is `secret`, how it would come out now."""
    yield from (change for found in changes.values() for change in found)
    touched = {r.id for r in recorded.evidence if r.file and changes[r.file.name]}
    now = {claim.id: claim.state for claim in derived.claims}
    for claim in recorded.claims:
        named, is_secret = claim.location or claim.statement[:200], claim.id in secret
        if not touched.isdisjoint(claim.evidence_ids) or (now.get(claim.id) != claim.state and not is_secret):
            state = "undecided" if now.get(claim.id) in ("assumed", "unknown", None) else now[claim.id]
            outcome = "must be checked again" if is_secret else f"would be {state} now"
            was = "undecided" if claim.state in ("assumed", "unknown") else claim.state
            yield Diagnostic("claim_affected", f'claim "{claim.id}" ({named}) was {was}, and {outcome}')
