"""From settings to a model that can be called."""

import re
from pathlib import Path

from reason.models import clouds
from reason.models.credentials import find_key
from reason.models.hosted import Hosted
from reason.models.model import Model
from reason.models.providers import Provider, provider_named
from reason.models.recording import Replay
from reason.models.signed_in import signed_in
from reason.models.wires import FORMATS
from reason_contracts.addresses import is_local
from reason_contracts.budget import Meter
from reason_contracts.config import Run
from reason_contracts.errors import ConfigurationError, CredentialsError
from reason_contracts.generation import Transport
from reason_resolvers.vault import VaultUnavailableError


def connect(run: Run, meter: Meter) -> Model:
    if not run.provider:
        raise ConfigurationError("no provider is set; give --provider and --model, or run: reason setup")
    provider = provider_named(run.provider)
    return Model(provider.name, run.model or "default", _transport(provider, run), meter)


def _transport(provider: Provider, run: Run) -> Transport:
    if run.base_url and provider.wire in ("cli", "vertex", "bedrock"):
        raise ConfigurationError(f"{provider.name} takes no --base-url; remove it")
    if provider.wire == "cli":
        return signed_in(provider, run.model)
    if not run.model:
        raise ConfigurationError(f"no model is set for {provider.name}; {provider.model_advice}")
    if provider.wire == "replay":
        return Replay(Path(run.model))
    if cloud := {"vertex": clouds.vertex, "bedrock": clouds.bedrock}.get(provider.wire):
        return Hosted(provider, run.model, *cloud())
    url, headers = address_of(provider, run)
    return Hosted(provider, run.model, url, lambda url, body: headers)


def address_of(provider: Provider, run: Run) -> tuple[str, dict[str, str]]:
    """The base URL, and the headers that hold the key."""
    url = run.base_url or re.sub(r"\{(\w+)\}", lambda name: clouds.address_part(name[1]), provider.base_url or "")
    if not url:
        example = "https://RESOURCE.openai.azure.com/openai/v1" if provider.name == "azure" else "URL"
        raise ConfigurationError(f"{provider.name} has no address of its own; give --base-url {example}")
    return url, _key_headers(provider, url, moved=bool(provider.base_url and run.base_url))


def may_get_stored_key(provider: Provider, base_url: str | None) -> bool:
    """A stored key goes neither to this machine nor to an address that replaces its provider's own."""
    moved = base_url and provider.base_url and base_url.rstrip("/") != provider.base_url
    return not moved and not is_local(base_url or provider.base_url or "")


def _key_headers(provider: Provider, url: str, *, moved: bool) -> dict[str, str]:
    if provider.key_variable is None:
        return {}
    stored = may_get_stored_key(provider, url if moved or not provider.base_url else None)
    missing = f"there is no key for {provider.name}; set {provider.key_variable}"
    try:
        key = find_key(provider, stored=stored)
    except VaultUnavailableError as error:
        raise CredentialsError(f"{missing}, since {error}") from None
    if key:
        return {provider.key_header: key.secret} if provider.key_header else FORMATS[provider.wire].headers(key.secret)
    if is_local(url):
        return {}
    advice = f", or run: reason auth login {provider.name}" if stored else " (a stored key goes to no other address)"
    raise CredentialsError(missing + advice)
