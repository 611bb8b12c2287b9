"""The one JSON document that a command prints."""

from typing import Any, Literal

from attrs import Factory, define

from reason_contracts import CONTRACTS, __version__


@define(kw_only=True)
class Envelope:
    schema_version: Literal["reason-cli-output-v1"] = "reason-cli-output-v1"
    command: str
    cli_version: str = __version__
    contracts: dict[str, str] = Factory(CONTRACTS.copy)
    result: dict[str, Any]
