"""Running the resolution loop on a case's scripted replies, to score it."""

from pathlib import Path
from typing import Any

from reason.evidence.case import OwnersSide
from reason.evidence.disk import read_document
from reason.evidence.load import load
from reason.resolution.adapters import Reply, Resolver
from reason.resolution.loop import ResolverLoop
from reason_contracts.codec import structure
from reason_contracts.errors import InputError
from reason_contracts.inputs import Metadata
from reason_contracts.resolution import Acquired, Contribution, Round


def replay_resolution(case: dict[str, Any], path: Path) -> Round:
    """A step's `trusted_metadata` stands in for admission: evidence that it does not list is refused."""
    try:
        bases = [folder / case["base_fixture_path"] for folder in (path.parent, path.parent.parent)]
        base_path = next((base for base in bases if base.exists()), bases[0])
        base, steps = read_document(base_path), case["resolver_steps"]
        given = base["input"] | {name: case[name] for name in ("authority_policy",) if name in case}
        if requirement := case["request"]["target"].get("requirement"):
            given["evidence_requirements"] = [*given.get("evidence_requirements", ()), requirement]
        trusted = {key: value for step in steps for key, value in step.get("trusted_metadata", {}).items()}
        replies = iter([_reply(step, path) for step in steps])
        attempts = int(case["policy"]["budget"]["max_attempts"])
    except (KeyError, TypeError, AttributeError, ValueError):
        raise InputError(f"{path.name}: a resolution case needs base_fixture_path, request, policy and steps") from None
    admitted = structure(trusted, dict[str, Metadata], path.name)
    resolver = Resolver(
        "scripted",
        lambda *_: next(replies, Reply(Contribution("no_result"))),
        admit=lambda acquired, *_: admitted.get(acquired.id, "missing_trusted_metadata"),
    )
    candidate = base.get("candidate", base.get("recorded_candidate", []))
    prepared = OwnersSide(load(given, root=base_path.parent)).case(candidate)
    return ResolverLoop(prepared, prepared.judge(), attempts).run(resolver)


def _reply(step: dict[str, Any], path: Path) -> Reply:
    evidence = structure(step["result"].get("evidence", []), tuple[Acquired, ...], path.name)
    return Reply(Contribution("acquired_evidence" if evidence else "no_result", evidence), dict(step.get("cost", {})))
