"""Set the default model in the user's configuration file, and keep its other settings."""

from typing import Any, NamedTuple

from reason.admin.auth import Keys
from reason.admin.catalog import describe_model
from reason.evidence.disk import read_document
from reason.models.providers import Provider, provider_named
from reason.settings import layers, rules
from reason.settings.files import read_layer, save_private
from reason.settings.places import config_folder
from reason_contracts.config import provider_id
from reason_contracts.errors import ConfigurationError
from reason_contracts.results.accounts import ModelChoice

_FILE = "config.json"


class Draft(NamedTuple):
    """The new configuration, validated but not yet written. `dropped` names the keys that were removed."""

    provider: Provider
    document: dict[str, Any]
    settings: layers.Settings
    dropped: tuple[str, ...]


def needs_address(provider: Provider) -> bool:
    return provider.wire == "openai" and provider.base_url is None


def draft(name: str, model: str | None, base_url: str | None = None) -> Draft:
    """Prepare the configuration that makes this model the default. Nothing is written."""
    provider, path = provider_named(name), config_folder() / _FILE
    if model is None:
        raise ConfigurationError(provider.model_advice)
    document: dict[str, Any] = read_document(path) if read_layer(path) else {"schema_version": "reason-config-v1"}
    run = document.get("run") or {}
    chosen = {"provider": provider.name, "model": model} | ({} if base_url is None else {"base_url": base_url})
    previous_provider = provider_id(run.get("provider") or provider.name)
    # An address and a price belong to the provider that they were set for: the new key must not go there.
    stale = () if previous_provider == provider.name else ("base_url", *rules.PRICING)
    dropped = tuple(key for key in stale if key in run and key not in chosen)
    document["run"] = {key: value for key, value in run.items() if key not in dropped} | chosen
    if needs_address(provider) and not document["run"].get("base_url"):
        raise ConfigurationError(f"{provider.name} needs an address; give --base-url")
    if "pricing_source" in dropped and run.get("max_cost") is not None:
        raise ConfigurationError(f"{path}: run.max_cost rests on the prices of {previous_provider}; change both there")
    settings = layers.combine({"user": layers.read_layer(document, path)}, {}, {})
    return Draft(provider, document, settings, tuple(f"run.{key}" for key in dropped))


def choose(chosen: Draft, keys: Keys | None = None) -> ModelChoice:
    """Write a draft to the user's configuration file."""
    run = chosen.settings.config.run
    entry = describe_model(run, (keys or Keys()).source(chosen.provider, run.base_url), is_default=True)
    return ModelChoice(
        provider=entry.provider,
        model=entry.model,
        compatibility=entry.compatibility,
        availability=entry.availability,
        credential_status=entry.credential_status,
        config_path=str(save_private(_FILE, chosen.document)),
        dropped=chosen.dropped,
    )
