"""`reason verify`: whether an artifact follows from its evidence and, with an anchor, what the owner's side says."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from reason.check.rederive import brief_of, rederive
from reason.check.reload import Reloader, private_files_of, records_by_name
from reason.evidence.candidates import is_markdown, read_proposal
from reason.evidence.case import OwnersSide
from reason.evidence.disk import StrPath, is_path, read_bytes, read_document, shown
from reason.evidence.load import Declared, Evidence
from reason.evidence.privacy import NONE_PRIVATE
from reason.kernel import audit
from reason.kernel.judge import Judgement
from reason.kernel.verdict import rule
from reason.readers.plain import fit
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Candidate, Diagnostic
from reason_contracts.claims import Claim
from reason_contracts.codec import structure, to_json, unstructure
from reason_contracts.errors import InputError
from reason_contracts.inputs import ReaderOptions
from reason_contracts.results.checks import SourceCheck, Verification
from reason_contracts.withholding import Withholding

if TYPE_CHECKING:
    from reason_contracts.config import Web

# An artifact, the JSON output of `run` or `ask`, or the path of either.
Saved = StrPath | Mapping[str, Any] | Artifact

_CANDIDATE_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".md")
_INVALID = Withholding("invalid_artifact", "the artifact is not valid")


class VerifyRequest(NamedTuple):
    artifact: Saved
    anchor: OwnersSide | None = None
    """The verdict then comes from this, and only the proposer's claims from the artifact."""
    key: StrPath | None = None
    """A public key that must have signed the artifact, which then is its own anchor."""
    trusted: bool = False
    """The artifact is its own anchor, as a signed one is. Evidence without checks only says where its files are."""
    root: StrPath | None = None
    library: StrPath | None = None
    web: "Web | None" = None
    """With this, pages are fetched again."""
    reports: Sequence[StrPath | bytes] = ()
    """Where to find the report that the claims came from, if not at its recorded path."""
    confined: bool = False
    """Nothing is read but what the request offers, so that whoever sent the artifact learns of nothing else."""
    base: str | None = None
    """What a gate's artifact must have compared with, if not the main branch."""


def run_verify(request: VerifyRequest) -> Verification:
    recorded, stated_verdict, signed = _read(request.artifact, request.key)
    if request.key is not None and not signed:
        return _verification([Diagnostic("signature_invalid", "this key did not sign the artifact as it is now")])
    root = None if request.confined else Path(request.root or "").absolute()
    anchor = request.anchor and _load_anchor(request.anchor, recorded, root)
    checks = request.anchor.checks if request.anchor else ()
    has_checks = bool(anchor and (checks or anchor.brief.checks or anchor.brief.hypotheses))
    is_same_side = bool(anchor and _is_under(recorded, anchor, checks))
    own_files = list(filter(is_path, (request.artifact, request.key)))
    refresh = partial(_fresh, recorded, own_files)

    # An artifact's own checks and facts can read private evidence, and whether they follow would tell of it.
    is_foreign = (has_checks or request.confined) and not (is_same_side or signed)
    offered = dict(anchor.loaded if anchor else {})
    if request.confined and is_foreign:
        offered = {name: files for name, files in offered.items() if not files.source.private}
    reloader = Reloader(root, offered, anchor.private_files if anchor else NONE_PRIVATE, own_files)
    derived, diagnostics = rederive(recorded, reloader, refresh, stated_verdict, reads_private=not is_foreign)
    sources = _sources_now(recorded, request)
    diagnostics += _source_flaws(sources or ())
    diagnostics += _other_base(recorded, root, request.base)
    diagnostics += reloader.report_changes(
        recorded, [r if isinstance(r, bytes) else read_bytes(r) for r in request.reports]
    )

    if not (anchor and request.anchor) or ((signed or request.trusted) and not has_checks):
        claims = [] if derived is None or diagnostics else derived.claims
        return _verification(diagnostics, claims, sources, anchored=signed and not diagnostics)
    receipts = request.anchor.read_receipts()
    if derived is None or diagnostics or not is_same_side or list(receipts) != audit.outside_receipts(recorded):
        derived = Judgement(refresh(anchor), audit.proposal(recorded), checks, receipts)
        diagnostics += _dropped_options(recorded, anchor, derived)
    return _verification(diagnostics, derived.claims, sources, anchored=True)


def _verification(
    diagnostics: Sequence[Diagnostic],
    claims: Sequence[Claim] = (),
    sources: tuple[SourceCheck, ...] | None = None,
    *,
    anchored: bool = False,
) -> Verification:
    """Without an anchor the claims are not given, since they hold values that were read from files."""
    verdict, required_open = rule(claims, [_INVALID] if diagnostics else ())
    shown_claims = tuple(claims) if anchored else ()
    return Verification(not diagnostics, tuple(diagnostics), verdict, anchored, required_open, shown_claims, sources)


def _load_anchor(anchor: OwnersSide, recorded: Artifact, root: Path | None) -> Evidence:
    """A file that was private in the artifact is private in the anchor too."""
    if root is None:
        return anchor.loaded()
    private = private_files_of(recorded, root)
    names = {name for name, records in records_by_name(recorded).items() if all(r.private for r in records)}
    if isinstance(anchor.evidence, Declared):
        for name, spec, _ in anchor.evidence.wanted:
            spec.private |= name in names
        anchor = anchor._replace(evidence=anchor.evidence.load(private))
    evidence = anchor.loaded()
    namesakes = (digest for name in names & evidence.loaded.keys() for digest in evidence.loaded[name].digests)
    return evidence.with_private(private.adding(digests=namesakes))


def _is_under(recorded: Artifact, anchor: Evidence, checks: Sequence[str]) -> bool:
    """Whether the owner's side is the same. It is compared as JSON, since to Python `true` equals 1."""
    owners = attrs.evolve(brief_of(anchor.brief), checks=(*anchor.brief.checks, *checks))
    return to_json(brief_of(recorded), indent=0) == to_json(owners, indent=0)


def _dropped_options(recorded: Artifact, anchor: Evidence, derived: Judgement) -> Iterator[Diagnostic]:
    """A claim must not come to hold because the anchor leaves out an option that the file was read with."""
    failed = {claim.id for claim in recorded.claims if claim.state != "supported"}
    read = {cited for c in derived.claims if c.state == "supported" and c.id in failed for cited in c.evidence_ids}
    for name, records in records_by_name(recorded).items():
        if name in anchor.loaded and not read.isdisjoint(anchor.loaded[name].source.evidence_ids):
            now = next(anchor.loaded[name].files())[0].options or ReaderOptions()
            for option, value in unstructure(records[0].options or ReaderOptions()).items():
                if getattr(now, option) is None and option != "base":
                    advice = f"say how you read it, as in --option {name}.{option}={value}"
                    yield Diagnostic("reader_option_dropped", f"the artifact read {name} with {option} set; {advice}")


def _other_base(recorded: Artifact, root: Path | None, wanted: str | None) -> Iterator[Diagnostic]:
    """A gate that compared with a later commit has not seen all of the change."""
    is_gate = any(record.file and record.file.reader == "gate" for record in recorded.evidence)
    if not (root and (is_gate or wanted)):
        return
    from reason.evidence.git import fork_point, top_of

    compared = recorded.data.get("compared") if is_gate else None
    base = compared.get("base") if isinstance(compared, dict) else None
    if (top := top_of(root)) and base != (fork := fork_point(top, wanted)):
        what = f"compared with {str(base)[:10]}" if base else "records no base"
        advice = "run the gate again, or give its base with --base"
        yield Diagnostic("base_differs", f"the artifact {what}, and the change begins at {fork[:10]}; {advice}")


def _sources_now(recorded: Artifact, request: VerifyRequest) -> tuple[SourceCheck, ...] | None:
    if not any(record.result and record.result.sources for record in recorded.evidence):
        return None
    from reason.check.sources import recheck

    return tuple(recheck(recorded, request.library, request.web, confined=request.confined))


def _source_flaws(sources: Sequence[SourceCheck]) -> Iterator[Diagnostic]:
    for each in sources:
        if each.claims and each.status != "unchanged":
            yield Diagnostic(
                f"source_{each.status}", f"{each.source}, cited by {', '.join(each.claims)}: {each.detail}"
            )


def _fresh(recorded: Artifact, own_files: Sequence[StrPath], evidence: Evidence) -> Evidence:
    """As for `run`, the file of the candidate does not make a capture stale. It is known by the checks in it."""
    if not evidence.has_captures:
        return evidence
    from reason.evidence import freshness

    def tests(candidate: Candidate) -> list[tuple[object, object]]:
        return [(claim.check, claim.proposition) for claim in candidate.full_claims()]

    def is_candidate(path: Path) -> bool:
        try:
            found = tests(read_proposal(path, evidence)[0]) if path.suffix.lower() in _CANDIDATE_SUFFIXES else []
        except InputError:
            return False
        return any(map(any, found)) and found == tests(audit.proposal(recorded))[: len(found)]

    is_named = freshness.named(own_files)
    return freshness.as_of_now(evidence, lambda path: is_named(path) or is_candidate(path))


def _read(saved: Saved, key: StrPath | None) -> tuple[Artifact, Any, bool]:
    """The artifact, any verdict that was saved with it, and whether `key` signed it."""
    if isinstance(saved, Artifact):
        return saved, None, False
    origin, verdict, signed = "artifact", None, False
    if is_path(saved):
        if is_markdown(saved):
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
