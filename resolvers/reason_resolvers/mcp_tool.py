"""Calling one allow-listed, read-only MCP tool."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from reason_contracts.config import LocalMcp, RemoteMcp


class Called(NamedTuple):
    """`structured` is the result's structured content as JSON, and `text` all its text content."""

    protocol_version: str
    structured: bytes | None
    text: str


def call_tool(block: LocalMcp | RemoteMcp, provenance: Mapping[str, Any]) -> Called:
    """Raises ResolverError, whose kind says what failed."""
    raise NotImplementedError
