"""`reason-project-trust-v1`: which projects' configuration may start programs."""

from typing import Literal

from attrs import Factory, define

CONTRACT = "reason-project-trust-v1"
TrustState = Literal["missing_config", "forbidden_authority", "not_required", "trusted", "stale", "untrusted"]


@define
class Approval:
    config_fingerprint: str


@define
class TrustStore:
    schema_version: Literal["reason-project-trust-v1"]
    projects: dict[str, Approval] = Factory(dict)


@define
class Identity:
    path: str
    sha256: str


@define(kw_only=True)
class TrustStatus:
    contract_id: str = CONTRACT
    project_path: str
    config_path: str
    config_exists: bool
    high_risk_config: bool
    trusted: bool
    state: TrustState
    current_fingerprint: str | None = None
    stored_fingerprint: str | None = None
    executable_programs: tuple[str, ...] = ()
    executable_identities: tuple[Identity, ...] = ()
    project_trusted_command_allowed: bool = False
    allows: tuple[str, ...] = ()


@define
class TrustedProject:
    project_path: str
    config_fingerprint: str


@define(kw_only=True)
class TrustList:
    contract_id: str = CONTRACT
    projects: tuple[TrustedProject, ...]


@define(kw_only=True)
class Revocation:
    contract_id: str = CONTRACT
    revoked: int
    project_path: str | None = None
    all: bool
