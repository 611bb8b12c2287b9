"""Each kind of resolver, behind the one shape that the loop asks."""

import hashlib
import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import attrs

from reason.kernel.admission import admit
from reason.readers.json_text import parse
from reason_contracts.codec import structure, to_json
from reason_contracts.config import Admission, ExternalCommand, LocalMcp, Program, RemoteMcp, Resolution, TrustedCommand
from reason_contracts.errors import InputError, ResolverError
from reason_contracts.inputs import Brief, Metadata, Requirement, ToolResult
from reason_contracts.resolution import (
    Acquired,
    Acquisition,
    Conclusion,
    Contribution,
    Request,
    ResolverRequest,
    ResolverResponse,
    VerifierRequest,
    VerifierResponse,
)
from reason_resolvers.command import exchange

Response = TypeVar("Response", ResolverResponse, VerifierResponse)
Admit = Callable[[Acquired, Admission | None, Requirement | None, Mapping[str, int], int], Metadata | str]


class Reply(NamedTuple):
    """`result` is an ordinary tool's result, which goes with the contribution's one piece of evidence."""

    contribution: Contribution | Conclusion
    cost: Mapping[str, Any] = {}
    result: ToolResult | None = None


class Resolver(NamedTuple):
    """Unless it `reads_request`, it gives the same reply to each, and so is asked once."""

    name: str
    ask: Callable[[Request, int], Reply]
    config: Any = None
    policy: Admission | None = None
    admit: Admit = admit
    reads_request: bool = True


def identity(name: str, document: Any) -> str | None:
    return document and f"{name}:sha256:{hashlib.sha256(to_json(document, indent=0)).hexdigest()}"


def evaluation_time(policy: Admission | None) -> int:
    fixed = policy.evaluation_time_unix_seconds if policy else None
    return int(time.time()) if fixed is None else fixed


def key_of(request: Request) -> str | None:
    target = request.target
    proposition = target.requirement.proposition if target.requirement else target.proposition
    return proposition.key if proposition else target.expected_fact_key


def configured(resolution: Resolution) -> Resolver | None:
    if resolution.external_command:
        return from_command(resolution.external_command)
    block = resolution.mcp_readonly or resolution.mcp_remote_readonly
    return from_tool(block) if block else None


def from_facts(facts: Sequence[tuple[str, str]]) -> Resolver:
    """Facts that the owner typed, and so needs no policy for. Each is only given when it is asked for."""

    def ask(request: Request, _: int) -> Reply:
        asked = f"{key_of(request)}."
        found = tuple(
            Acquired(f"resolver_fact_{position}", "resolver fact", f"{key} = {value}", {key: value})
            for position, (key, value) in enumerate(facts)
            if f"{key}.".startswith(asked)
        )
        return Reply(Contribution("acquired_evidence", found) if found else Contribution("no_result"))

    return Resolver("local_fact_store", ask, admit=lambda *_: Metadata())


def _respond(program: Program, request: Any, cls: type[Response]) -> Response:
    printed = exchange(program, to_json(request, indent=0))
    try:
        response = structure(parse(printed, "its reply"), cls, "its reply")
    except InputError as error:
        raise ResolverError("protocol", f"{program.program}: {error}") from None
    if bool(response.failure) == bool(
        response.contribution if isinstance(response, ResolverResponse) else response.result
    ):
        raise ResolverError("protocol", f"{program.program}: its reply must hold an answer or a failure, and not both")
    if response.failure:
        raise ResolverError(response.failure.kind, f"{program.program} reports a failure: {response.failure.kind}")
    return response


def from_command(block: ExternalCommand, *, investigating: bool = False) -> Resolver:
    name, version = "external_command_v1", "reason-external-resolver-request-v1"
    if investigating:
        name, version = "investigation_external_command_v1", "reason-investigation-external-resolver-request-v1"

    def ask(request: Request, index: int) -> Reply:
        response = _respond(block, ResolverRequest(version, name, index, request), ResolverResponse)
        contribution = response.contribution or Contribution("no_result")
        if investigating and contribution.kind not in ("acquired_evidence", "no_result"):
            raise ResolverError("policy_denied", f"{block.program}: a capability may only give evidence, or no result")
        return Reply(contribution, response.cost or {})

    return Resolver(name, ask, block, block.admission)


def from_verifier(block: TrustedCommand, brief: Brief) -> Resolver:
    name, version = "trusted_command_verifier_v1", "reason-trusted-verifier-request-v1"
    # A verifier is told of files and tool results, but in no field that it does not know.
    evidence = tuple(attrs.evolve(record, file=None, result=None) for record in brief.evidence)

    def ask(request: Request, index: int) -> Reply:
        requirement = next((r for r in brief.evidence_requirements if r.proposition.key == key_of(request)), None)
        asked = VerifierRequest(
            version, name, block.verifier_id, index, request, evidence, brief.authority_policy, requirement
        )
        response = _respond(block, asked, VerifierResponse)
        return Reply(response.result or Conclusion("no_result"), response.cost or {})

    return Resolver(name, ask, block)


def from_tool(block: LocalMcp | RemoteMcp) -> Resolver:
    name = "mcp_readonly_v3" if isinstance(block, LocalMcp) else "mcp_remote_readonly_v1"

    def ask(request: Request, index: int) -> Reply:
        from reason_resolvers.mcp.tool import call_tool

        provenance = {
            "request_id": request.id,
            "attempt_index": index,
            "resolver": name,
            "config_id": identity(name, block),
        }
        called = call_tool(block, provenance | {"server_id": block.server_id, "tool": block.tool})
        record_id = f"mcp:{block.server_id}:{block.tool}:{called.protocol_version}:{request.id}:{index}"
        data = _as_data(called.structured or called.text.encode())
        match data:
            case {"reasoning_harness": dict(envelope)} if called.structured:
                try:
                    acquired = structure(envelope | {"id": record_id, "source": block.source}, Acquired, "its result")
                except InputError as error:
                    raise ResolverError("protocol", f"{block.tool}: {error}") from None
                return Reply(Contribution("acquired_evidence", (acquired,)))
        if data is None and not called.text:
            return Reply(Contribution("no_result"))
        # An ordinary tool says nothing of itself: its class and scope are the owner's word, and its time the call's.
        policy = block.admission.sources.get(block.source) if block.admission else None
        now = evaluation_time(block.admission)
        about = Acquisition(now, now, policy.authority_class, policy.scope) if policy else None
        acquired = Acquired(record_id, block.source, f"the result of {block.tool}", {}, about)
        result = ToolResult(re.sub(r"\W", "_", block.source), data, called.text or None)
        return Reply(Contribution("acquired_evidence", (acquired,)), result=result)

    return Resolver(name, ask, block, block.admission, reads_request=False)


def _as_data(text: bytes) -> Any:
    """Many tools return their JSON as text."""
    try:
        return parse(text, "its result") if text.lstrip()[:1] in (b"{", b"[") else None
    except InputError:
        return None
