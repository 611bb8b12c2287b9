"""Whether evidence is of the time, scope and authority that the owner requires."""

from collections.abc import Iterator, Mapping

from reason_contracts.inputs import Extent, Metadata, Requirement, Scope, Window

# Each reason with its kind, in the order reported. Metadata that is merely missing is a soft finding.
REASONS = {
    "stale": "temporal_mismatch",
    "not_yet_valid": "temporal_mismatch",
    "scope_mismatch": "scope_mismatch",
    "scope_expansion": "scope_mismatch",
    "insufficient_authority": "authority_mismatch",
    "missing_temporal_metadata": "missing_metadata",
    "missing_scope_metadata": "missing_metadata",
    "missing_provenance_metadata": "missing_metadata",
    "unknown_provenance_class": "missing_metadata",
}


def shortfalls(metadata: Metadata, requirement: Requirement, ranks: Mapping[str, int]) -> list[str]:
    """The reasons why evidence does not meet a requirement. With none, it is qualified."""
    found = {
        *time_shortfalls(metadata.temporal, requirement.as_of_unix_seconds),
        *scope_shortfalls(metadata.scope, requirement.scope),
        *rank_shortfalls(metadata.provenance_class, requirement.minimum_authority_class, ranks),
    }
    return [reason for reason in REASONS if reason in found]


def time_shortfalls(window: Window | None, as_of: int | None) -> Iterator[str]:
    if as_of is None:
        return
    if window is None:
        yield "missing_temporal_metadata"
    elif window.effective_until_unix_seconds is not None and as_of > window.effective_until_unix_seconds:
        yield "stale"
    elif window.effective_from_unix_seconds is not None and as_of < window.effective_from_unix_seconds:
        yield "not_yet_valid"


def scope_shortfalls(covered: Scope | None, required: Scope | None) -> Iterator[str]:
    if required is not None and covered is None:
        yield "missing_scope_metadata"
    for dimension, needed in (required or {}).items():
        extent = (covered or {}).get(dimension)
        if extent is None:
            yield "missing_scope_metadata"
        elif gap := _gap(extent, needed):
            yield gap


def _gap(covered: Extent, needed: Extent) -> str | None:
    if covered.kind == "any":
        return None
    have, want = covered.values or frozenset(), needed.values or frozenset()
    if needed.kind == "any":
        return "scope_expansion"
    return None if want <= have else "scope_mismatch" if have.isdisjoint(want) else "scope_expansion"


def rank_shortfalls(given: str | None, minimum: str | None, ranks: Mapping[str, int]) -> Iterator[str]:
    if minimum is None:
        return
    if given is None:
        yield "missing_provenance_metadata"
    elif given not in ranks:
        yield "unknown_provenance_class"
    elif ranks[given] < ranks[minimum]:
        yield "insufficient_authority"
