"""The results of `auth`, `models`, `model`, `setup` and `doctor`. None has a field for a key."""

from typing import Literal

from attrs import Factory, define

from reason_contracts.budget import Spent

Presence = Literal["missing", "present", "invalid"]
StorePresence = Literal["missing", "present", "invalid", "unavailable"]
KeySource = Literal[
    "environment",
    "os_store",
    "missing",
    "missing_environment",
    "invalid_environment",
    "invalid_os_store",
    "credential_store_unavailable",
    "not_required",
]
Compatibility = Literal["validated", "observed", "limited"]
Availability = Literal["unverified", "answered"]
Tier = Literal["full", "shallow", "unqualified"]
Mark = Literal["right", "wrong", "withheld"]


@define
class KeyStatus:
    provider: str
    account: str
    environment_variable: str
    environment: Presence
    os_store: StorePresence
    effective_source: KeySource


@define
class KeyStatuses:
    operation: Literal["status", "list"]
    providers: tuple[KeyStatus, ...]


@define
class KeyChange:
    operation: Literal["login", "logout"]
    provider: str
    account: str
    effective_source: KeySource
    stored: bool | None = None
    replaced: bool | None = None
    removed: bool | None = None


@define(kw_only=True)
class Qualification:
    """How one configuration did on the battery."""

    provider: str
    model: str
    tier: Tier
    right: int
    questions: int
    qualified_at: str


@define
class QualificationStore:
    """Keyed by the configuration's digest."""

    schema_version: Literal["reason-model-qualifications-v1"]
    configurations: dict[str, Qualification] = Factory(dict)


@define(kw_only=True)
class Qualified:
    operation: Literal["qualify"] = "qualify"
    configuration_digest: str
    qualification: Qualification
    marks: dict[str, Mark]
    usage: Spent
    store_path: str


@define(kw_only=True)
class ListedModel:
    """Until `models qualify` has measured a model, it is `limited` and `unverified`, with the evidence `none`."""

    provider: str
    model: str
    compatibility: Compatibility
    availability: Availability
    general_use: bool
    recommended: bool
    evidence: Literal["none", "local_qualification"]
    note: str
    configured_default: bool
    credential_status: KeySource
    tier: Tier | None = None


@define
class DefaultModel:
    provider: str
    model: str


@define(kw_only=True)
class Catalog:
    catalog_version: Literal["reason-model-catalog-v1"] = "reason-model-catalog-v1"
    configured_default: DefaultModel | None = None
    models: tuple[ListedModel, ...]


@define(kw_only=True)
class ModelChoice:
    """`dropped` names the settings that belonged to the provider before."""

    operation: Literal["set"] = "set"
    provider: str
    model: str
    compatibility: Compatibility
    availability: Availability
    credential_status: KeySource
    config_path: str
    dropped: tuple[str, ...]


@define(kw_only=True)
class SetUp:
    provider: str
    model: str
    compatibility: Compatibility
    credential_source: KeySource
    config_path: str
    dropped: tuple[str, ...]
    local_readiness: Literal["passed"] = "passed"
    live_readiness: Literal["passed", "skipped"]
    live_provider_attempts: int
    live_total_tokens: int | None = None
    first_command: str


@define
class Issue:
    severity: Literal["error", "warning"]
    component: str
    failure_class: str
    message: str
    recovery: str


@define
class ProviderHealth:
    provider: str | None = None
    model: str | None = None
    tier: Tier | None = None
    live_readiness: Literal["passed", "failed", "skipped"] = "skipped"


@define
class ConfigHealth:
    valid: bool
    sources: tuple[str, ...]


@define(kw_only=True)
class Diagnosis:
    doctor_surface: Literal["reason-doctor-v1"] = "reason-doctor-v1"
    status: Literal["ok", "attention"]
    live_check: bool
    versions: dict[str, str]
    installation: dict[str, str]
    config: ConfigHealth
    credentials: tuple[KeyStatus, ...]
    secret_store: Literal["available", "unavailable"]
    provider: ProviderHealth
    sessions: dict[str, str | int]
    update: dict[str, str]
    project_trust: str
    mcp: Literal["not_configured", "local", "remote"]
    issues: tuple[Issue, ...]
