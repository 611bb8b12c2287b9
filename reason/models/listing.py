"""Ask a provider which models it serves today."""

import json
import time

from reason.models.connecting import address_of
from reason.models.failures import classify_failure, redact_keys
from reason.models.post import post
from reason.models.providers import Provider
from reason_contracts.config import Run
from reason_contracts.errors import ProviderError

_SECONDS = 15
_QUERIES = {"anthropic": "?limit=1000", "gemini": "?pageSize=1000"}


def served_models(provider: Provider, base_url: str | None) -> list[str]:
    """The newest first, where the provider says."""
    url, headers = address_of(provider, Run(base_url=base_url))
    secrets = [value.removeprefix("Bearer ") for value in headers.values()]
    headers |= {"anthropic-version": "2023-06-01"} if provider.wire == "anthropic" else {}
    url = url.rstrip("/")
    if provider.wire == "ollama":
        url = url.removesuffix("/v1") + "/v1"
    address = f"{url}/models{_QUERIES.get(provider.wire, '')}"
    try:
        reply = post(address, headers, None, time.monotonic() + _SECONDS)
    except TimeoutError:
        raise ProviderError("timeout", f"{provider.name} did not list its models in {_SECONDS} s") from None
    if reply.status != 200:
        raise classify_failure(provider.name, reply, secrets)
    try:
        body = json.loads(redact_keys(reply.text, (each for each in secrets if len(each) >= 8)))
        listed = body if isinstance(body, list) else body["data" if "data" in body else "models"] or []
        usable = (m for m in listed if "generateContent" in m.get("supportedGenerationMethods", ["generateContent"]))
        newest = sorted(usable, key=lambda model: -int(model.get("created") or 0))
        return [str(model.get("id") or model["name"]).removeprefix("models/") for model in newest]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise classify_failure(provider.name, reply, secrets) from None
