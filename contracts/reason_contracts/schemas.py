"""JSON Schemas, generated from the classes. `python -m reason_contracts.schemas DIR` writes them all."""

import inspect
import sys
from decimal import Decimal
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import attrs

from reason_contracts import accounts, config, library, resolution, results, serving, sessions, trust
from reason_contracts.artifact import Artifact
from reason_contracts.asking import Answer
from reason_contracts.batch import CaseFailure, CaseResult
from reason_contracts.candidate import Candidate, CandidateClaim, Inference
from reason_contracts.capture import Capture
from reason_contracts.codec import is_union, to_json
from reason_contracts.envelope import CONTRACTS, Envelope, RunResult
from reason_contracts.failed import FailedResult
from reason_contracts.inputs import Input, Receipt
from reason_contracts.inquiry import Inquiry
from reason_contracts.semantics import SemanticInput, SemanticResult
from reason_contracts.thinking import Repertoire, Thought

Schema = dict[str, Any]

KINDS: dict[str, tuple[str, Any]] = {
    "input": ("reasoning-input-v1", Input),
    "candidate": (CONTRACTS["candidate"], Candidate | tuple[str | CandidateClaim, ...]),
    "receipts": ("reasoning-receipts-v1", tuple[Receipt, ...]),
    "artifact": (CONTRACTS["artifact"], Artifact),
    "capture": ("reason-capture-v1", Capture),
    "config": (CONTRACTS["config"], config.Config),
    "config-result": ("reason-config-result-v1", config.EffectiveConfig),
    "mcp": ("reason-mcp-result-v1", config.SignIn),
    "session": (
        "reason-session-v1",
        sessions.SessionResult | sessions.Listing | sessions.Trace | sessions.Metrics | sessions.Notes,
    ),
    "library": ("reason-library-result-v1", library.Hits | library.LibraryChange | library.LibraryStats),
    "serve": ("reason-serve-result-v1", serving.Listening),
    "trust": (trust.CONTRACT, trust.TrustStatus | trust.TrustList | trust.Revocation),
    "auth": ("reason-auth-result-v1", accounts.KeyChange | accounts.KeyStatuses),
    "models": ("reason-models-result-v1", accounts.Catalog | accounts.Qualified),
    "model": ("reason-model-result-v1", accounts.ModelChoice),
    "qualifications": ("reason-model-qualifications-v1", accounts.QualificationStore),
    "setup": ("reason-setup-result-v1", accounts.SetUp),
    "doctor": ("reason-doctor-v1", accounts.Diagnosis),
    "resolver-request": ("reason-external-resolver-request-v1", resolution.ResolverRequest),
    "resolver-response": ("reason-external-resolver-response-v1", resolution.ResolverResponse),
    "verifier-request": ("reason-trusted-verifier-request-v1", resolution.VerifierRequest),
    "verifier-response": ("reason-trusted-verifier-response-v1", resolution.VerifierResponse),
    "resolution-round": ("reason-resolution-round-v1", resolution.Round),
    "envelope": ("reason-cli-output-v1", Envelope),
    "failure": ("reason-failure-v1", FailedResult),
    "run": ("reason-run-result-v1", RunResult),
    "check": ("reason-run-result-v1", RunResult),
    "ask": ("reason-natural-output-v4", Answer),
    "semantic-check": ("semantic-check-input-v1", SemanticInput),
    "semantic-check-result": ("reason-semantic-check-result-v1", SemanticResult),
    "inquire": ("reason-inquiry-v1", Inquiry),
    "think": ("reason-thought-v1", Thought | Repertoire),
    "verify": ("reason-verify-result-v1", results.Verification),
    "batch": ("reason-batch-result-v1", CaseResult | CaseFailure),
    "facts": ("reason-facts-result-v1", results.Outline | results.Computed),
    "eval": ("reason-eval-result-v1", results.Scores),
    "schema": ("reason-schema-result-v1", results.PublishedSchema),
}

_TYPES = {str: "string", int: "integer", Decimal: "number", float: "number", bool: "boolean", NoneType: "null"}
# A proposer's unknown fields earn a diagnostic, not a refusal.
_OPEN = (Candidate, CandidateClaim, Inference)


def published(kind: str) -> results.PublishedSchema:
    contract_id, annotation = KINDS[kind]
    definitions: dict[str, Schema] = {}
    root = _describe(annotation, definitions)
    if "$ref" in root:
        root = definitions.pop(annotation.__name__)
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": contract_id}
    return results.PublishedSchema(contract_id, header | root | {"$defs": dict(sorted(definitions.items()))})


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
    return ({"description": inspect.cleandoc(cls.__doc__)} if cls.__doc__ else {}) | {
        "type": "object",
        "properties": {f.name: _describe(f.type, definitions) | f.metadata.get("schema", {}) for f in fields},
        "required": [f.name for f in fields if f.default is attrs.NOTHING],
        "additionalProperties": cls in _OPEN,
    }


if __name__ == "__main__":
    for name in KINDS:
        Path(sys.argv[1], f"{name}.schema.json").write_bytes(to_json(published(name).schema))
