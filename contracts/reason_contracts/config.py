"""`reason-config-v1`. It has no field for a secret."""

from decimal import Decimal
from typing import Any, Literal

from attrs import Factory, define

from reason_contracts.inputs import Scope

MCP_VERSIONS = ("2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26")
ALIASES = {"gemini": "google", "gemma": "google", "grok": "xai", "dashscope": "qwen"}
Prompts = Literal["full", "outline", "short"]


def provider_id(name: str) -> str:
    folded = name.strip().lower()
    return ALIASES.get(folded, folded)


@define
class Run:
    """Each field is taken from the strongest layer that sets it. Prices are for a million tokens."""

    provider: str | None = None
    model: str | None = None
    base_url: str | None = None
    max_tokens: int | None = None
    timeout_ms: int | None = None
    format: Literal["human", "json"] | None = None
    max_model_calls: int | None = None
    max_output_tokens: int | None = None
    max_total_tokens: int | None = None
    max_seconds: int | None = None
    max_cost: int | Decimal | None = None
    input_cost_per_million: int | Decimal | None = None
    output_cost_per_million: int | Decimal | None = None
    pricing_source: str | None = None
    effort: Literal["low", "medium", "high"] | None = None
    prompts: Prompts | None = None


@define
class SourcePolicy:
    authority_class: str
    max_age_seconds: int
    scope: Scope | None = None


@define
class Admission:
    """Which acquired evidence is let in, and as what. Without it, none is."""

    authority_ranks: dict[str, int]
    sources: dict[str, SourcePolicy]
    minimum_authority_class: str | None = None
    required_scope: Scope | None = None
    evaluation_time_unix_seconds: int | None = None


@define(kw_only=True, slots=False)
class Program:
    program: str
    args: tuple[str, ...] = ()
    timeout_ms: int = 30_000
    max_response_bytes: int = 2**20


@define(kw_only=True, slots=False)
class Tool:
    """One read-only MCP tool. Its result becomes evidence under the name `source`."""

    server_id: str
    tool: str
    source: str
    allowed_tools: tuple[str, ...] = ()
    read_only: bool
    resolver_class: Literal["evidence_acquisition"]
    fixed_arguments: dict[str, Any] = Factory(dict)
    provenance_argument: str | None = None
    max_tool_list_pages: int = 8
    admission: Admission | None = None


@define(kw_only=True, slots=False)
class ExternalCommand(Program):
    admission: Admission | None = None


@define(kw_only=True, slots=False)
class LocalMcp(Program, Tool):
    supported_protocol_versions: tuple[str, ...] = MCP_VERSIONS
    requested_protocol_version: str = MCP_VERSIONS[0]


@define
class OAuth:
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    client_id: str
    scopes: tuple[str, ...] = ()


@define(kw_only=True, slots=False)
class RemoteMcp(Tool):
    endpoint: str
    protocol_version: Literal["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26"] = "2026-07-28"
    timeout_ms: int = 10_000
    max_response_bytes: int = 2**18
    oauth: OAuth | None = None


@define(kw_only=True, slots=False)
class TrustedCommand(Program):
    trusted: bool
    verifier_id: str


@define(kw_only=True, slots=False)
class Capability:
    id: str
    supported_fact_keys: tuple[str, ...] = ()
    selection_priority: int | None = None


@define(kw_only=True, slots=False)
class CommandCapability(ExternalCommand, Capability):
    kind: Literal["external_command"]
    read_only: bool


@define(kw_only=True, slots=False)
class McpCapability(LocalMcp, Capability):
    kind: Literal["mcp_readonly"]
    resolver_class: Literal["evidence_acquisition"] = "evidence_acquisition"


@define
class Investigation:
    capabilities: tuple[CommandCapability | McpCapability, ...]
    max_targets: int = 4
    max_rounds: int = 4
    max_actions: int = 6
    max_no_progress_rounds: int = 2
    planner_max_tokens: int | None = None


@define
class Web:
    """The search service of `--web`, and the limits on each page. Without `admission`, any site is let in."""

    service: Literal["searxng", "tavily", "serper"] = "searxng"
    endpoint: str | None = None
    allow_hosts: tuple[str, ...] = ()
    timeout_ms: int = 15_000
    max_response_bytes: int = 10 * 2**20
    admission: Admission | None = None


@define
class Resolution:
    """Each block is taken whole from the strongest layer that has it."""

    external_command: ExternalCommand | None = None
    mcp_readonly: LocalMcp | None = None
    mcp_remote_readonly: RemoteMcp | None = None
    trusted_command: TrustedCommand | None = None
    investigation: Investigation | None = None
    web: Web | None = None


@define
class Releases:
    """`signer` is the SSH public key, or the OpenPGP fingerprint, that must have signed a release's tag."""

    signer: str | None = None


@define
class Database:
    """`password_from` is "keyring", or the name of a variable. `driver` is an ADBC driver, if not PostgreSQL's."""

    url: str
    password_from: str | None = None
    queries: dict[str, str] = Factory(dict)
    timeout_ms: int = 60_000
    driver: str | None = None
    options: dict[str, str] = Factory(dict)


@define
class Config:
    schema_version: Literal["reason-config-v1"]
    run: Run = Factory(Run)
    resolution: Resolution = Factory(Resolution)
    update: Releases = Factory(Releases)
    databases: dict[str, Database] | None = None


@define
class Setting:
    key: str
    value: Any
    source: str


@define
class Layer:
    name: str
    path: str
    state: str


@define
class EffectiveConfig:
    """The result of `reason config`."""

    sources: tuple[Layer, ...]
    settings: tuple[Setting, ...]


@define
class SignIn:
    """The result of `reason mcp`. `changed` is false when there was nothing to sign out of."""

    operation: str
    server_id: str
    endpoint: str
    changed: bool
