"""The OpenAPI document, made from the table of tools."""

from typing import Any

from reason.server.tools import TOOLS
from reason_contracts import __version__
from reason_contracts.results.envelope import Envelope
from reason_contracts.results.failure import FailedResult
from reason_contracts.results.server import MAX_REQUEST_BYTES
from reason_contracts.schemas import self_contained

_FAILURES = {
    "400": "The request cannot be carried out as it is, or the server is not set up for it.",
    "401": "The token is missing or wrong.",
    "403": "The Host or the Origin is another site's.",
    "404": "There is no such session.",
    "413": "The request is too large.",
    "429": "Too much is under way.",
    "5XX": "The model, a resolver or the owner's evidence failed. There is no verdict.",
}


def _response(description: str, result: type) -> dict[str, Any]:
    schema = self_contained(Envelope)
    schema["properties"]["result"] = self_contained(result)
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def document() -> dict[str, Any]:
    paths = {}
    for name, tool in TOOLS.items():
        request, result = tool.types()
        operation = {
            "operationId": name,
            "summary": tool.title,
            "description": tool.description,
            "requestBody": {"content": {"application/json": {"schema": self_contained(request, MAX_REQUEST_BYTES)}}},
            "responses": {"200": _response("It completed, with any verdict.", result)}
            | {status: {"$ref": f"#/components/responses/{status}"} for status in _FAILURES},
        }
        paths[f"/v1/{name}"] = {"post": operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "reason", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {status: _response(description, FailedResult) for status, description in _FAILURES.items()},
        },
    }
