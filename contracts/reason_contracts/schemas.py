"""JSON Schemas, generated from the classes. `python -m reason_contracts.schemas DIR` writes them all."""

import sys
from decimal import Decimal
from functools import reduce
from importlib import import_module
from inspect import cleandoc
from operator import or_
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import attrs

from reason_contracts import CONTRACTS
from reason_contracts.codec import is_union, to_json

Schema = dict[str, Any]

# Each kind's contract, and the module and the names of the types that it can be. Only that module is imported.
KINDS = {
    "input": ("reasoning-input-v1", "inputs", "Input"),
    "candidate": (CONTRACTS["candidate"], "candidate", "AnyCandidate"),
    "receipts": ("reasoning-receipts-v1", "inputs", "Receipts"),
    "artifact": (CONTRACTS["artifact"], "artifact", "Artifact"),
    "capture": ("reason-capture-v1", "capture", "Capture"),
    "gate-file": ("reason-gate-file-v1", "gate", "GateFile"),
    "gate-record": ("reason-gate-v1", "gate", "GateRecord"),
    "gate": ("reason-gate-result-v1", "results.gate", "GateResult"),
    "config": (CONTRACTS["config"], "config", "Config"),
    "config-result": ("reason-config-result-v1", "config", "EffectiveConfig"),
    "mcp": ("reason-mcp-result-v1", "config", "SignIn"),
    "session": ("reason-session-v1", "results.sessions", "SessionResult Listing Trace Metrics Notes"),
    "library": ("reason-library-result-v1", "results.library", "Hits LibraryChange LibraryStats"),
    "serve": ("reason-serve-result-v1", "results.server", "Listening"),
    "update": ("reason-update-result-v1", "results.install", "Update"),
    "uninstall": ("reason-uninstall-result-v1", "results.install", "Removal"),
    "trust": ("reason-project-trust-v1", "trust", "TrustStatus TrustList Revocation"),
    "auth": ("reason-auth-result-v1", "results.accounts", "KeyChange KeyStatuses"),
    "models": ("reason-models-result-v1", "results.accounts", "Catalog Qualified"),
    "model": ("reason-model-result-v1", "results.accounts", "ModelChoice"),
    "qualifications": ("reason-model-qualifications-v1", "results.accounts", "QualificationStore"),
    "setup": ("reason-setup-result-v1", "results.accounts", "SetUp"),
    "doctor": ("reason-doctor-v1", "results.accounts", "Diagnosis"),
    "resolver-request": ("reason-external-resolver-request-v1", "resolution", "ResolverRequest"),
    "resolver-response": ("reason-external-resolver-response-v1", "resolution", "ResolverResponse"),
    "verifier-request": ("reason-trusted-verifier-request-v1", "resolution", "VerifierRequest"),
    "verifier-response": ("reason-trusted-verifier-response-v1", "resolution", "VerifierResponse"),
    "resolution-round": ("reason-resolution-round-v1", "resolution", "Round"),
    "envelope": ("reason-cli-output-v1", "results.envelope", "Envelope"),
    "failure": ("reason-failure-v1", "results.failure", "FailedResult"),
    "run": ("reason-run-result-v1", "results.run", "RunResult"),
    "check": ("reason-run-result-v1", "results.run", "RunResult"),
    "ask": ("reason-natural-output-v4", "results.answer", "Answer"),
    "semantic-check": ("semantic-check-input-v1", "semantics", "SemanticInput"),
    "semantic-check-result": ("reason-semantic-check-result-v1", "semantics", "SemanticResult"),
    "inquire": ("reason-inquiry-v1", "results.inquiry", "Inquiry"),
    "think": ("reason-thought-v1", "results.thought", "Thought Repertoire"),
    "verify": ("reason-verify-result-v1", "results.checks", "Verification"),
    "batch": ("reason-batch-result-v1", "results.batch", "CaseResult CaseFailure"),
    "facts": ("reason-facts-result-v1", "results.checks", "Outline Computed"),
    "eval": ("reason-eval-result-v1", "results.checks", "Scores"),
    "schema": ("reason-schema-result-v1", "schemas", "PublishedSchema"),
}

_TYPES = {str: "string", int: "integer", Decimal: "number", float: "number", bool: "boolean", NoneType: "null"}
# A proposer's unknown fields earn a diagnostic, not a refusal.
_OPEN = ("Candidate", "CandidateClaim", "Inference")


@attrs.define
class PublishedSchema:
    contract_id: str
    schema: dict[str, Any]


def published(kind: str) -> PublishedSchema:
    contract_id, module, names = KINDS[kind]
    annotation = reduce(or_, (getattr(import_module(f"reason_contracts.{module}"), name) for name in names.split()))
    definitions: dict[str, Schema] = {}
    root = _describe(annotation, definitions)
    if "$ref" in root:
        root = definitions.pop(annotation.__name__)
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": contract_id}
    return PublishedSchema(contract_id, header | root | {"$defs": dict(sorted(definitions.items()))})


def self_contained(cls: type, longest_text: int | None = None) -> Schema:
    """With no references, which many clients do not follow. `longest_text` bounds each text that has no bound."""
    definitions: dict[str, Schema] = {}

    def spelt_out(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(spelt_out, part))
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return spelt_out(definitions[part["$ref"].rpartition("/")[2]])
        bound = {"maxLength": longest_text} if longest_text and part.get("type") == "string" else {}
        return bound | {key: spelt_out(value) for key, value in part.items()}

    schema: Schema = spelt_out(_describe(cls, definitions))
    return schema


def _describe(annotation: Any, definitions: dict[str, Schema]) -> Schema:
    origin, members = get_origin(annotation), get_args(annotation)
    if annotation is Any:
        return {}
    if annotation in _TYPES:
        return {"type": _TYPES[annotation]}
    if origin is Literal:
        return {"enum": list(members)}
    if is_union(annotation):
        return {"anyOf": [_describe(member, definitions) for member in members]}
    if origin in (tuple, list, frozenset):
        return {"type": "array", "items": _describe(members[0], definitions)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _describe(members[1], definitions)}
    if annotation.__name__ not in definitions:
        definitions[annotation.__name__] = _describe_class(annotation, definitions)
    return {"$ref": f"#/$defs/{annotation.__name__}"}


def _describe_class(cls: type, definitions: dict[str, Schema]) -> Schema:
    fields = attrs.fields(cls)
    return ({"description": cleandoc(cls.__doc__)} if cls.__doc__ else {}) | {
        "type": "object",
        "properties": {f.name: _describe(f.type, definitions) | f.metadata.get("schema", {}) for f in fields},
        "required": [f.name for f in fields if f.default is attrs.NOTHING],
        "additionalProperties": cls.__name__ in _OPEN,
    }


if __name__ == "__main__":
    for name in KINDS:
        Path(sys.argv[1], f"{name}.schema.json").write_bytes(to_json(published(name).schema))
