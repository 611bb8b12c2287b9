"""Deriving an artifact again from its own evidence, and saying how it differs."""

from collections.abc import Callable, Collection, Iterator, Mapping

from reason.check.reload import Reloader, records_by_name
from reason.evidence.load import INLINE, Evidence
from reason.kernel import audit
from reason.kernel.judge import Judgement
from reason.kernel.language.undecided import Undecided
from reason_contracts.artifact import Artifact
from reason_contracts.candidate import Diagnostic
from reason_contracts.errors import InputError
from reason_contracts.inputs import Brief

# One message for all checks on private evidence, since to name one would tell something of the file.
_PRIVATE_DIFFERS = Diagnostic(
    "private_evidence_changed", "a check on private evidence does not come out as recorded; run the checks again"
)
_CLOSED = Undecided("unqualified_evidence", "it is private", "give the check in the anchor")


def brief_of(document: Brief) -> Brief:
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
    brief = brief_of(recorded)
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
            is_unread = any(change.code == "evidence_file_added" for found in changes.values() for change in found)
            outcome = "must be checked again" if is_secret or is_unread else f"would be {state} now"
            was = "undecided" if claim.state in ("assumed", "unknown") else claim.state
            yield Diagnostic("claim_affected", f'claim "{claim.id}" ({named}) was {was}, and {outcome}')
