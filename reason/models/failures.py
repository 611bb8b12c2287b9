"""What a provider's error reply means, and whether to try again."""

import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from email.utils import parsedate_to_datetime

from reason.models.request import Reply
from reason_contracts.errors import CredentialsError, ProviderError, ReasonError

# A limit for the minute often speaks of "quota" and "billing" too, so those words decide nothing.
_QUOTA = r"insufficient[_ ](quota|balance|credits)|credit balance|per[ -]?day|daily|spend(ing)? limit|usage limits"
# Qwen says "insufficient_quota" of its limit for the minute.
_QWEN_QUOTA = r"arrearage|free (allocated )?quota|free tier"
_BAD_KEY = r"api_key_invalid|(incorrect|invalid) api key"
_OPTIONS = {
    "schema": r"schema|response_?format|output_?config|grammar|json mode|json_validate|mime_?type",
    "temperature": r"temperature",
    "seed": r"(\b|_)seed\b",
    "system": r"developer instruction",
}


def refused_options(reply: Reply) -> set[str]:
    # llama.cpp answers 500 to a schema that it cannot compile.
    if reply.status not in (400, 422, 500):
        return set()
    return {name for name, pattern in _OPTIONS.items() if re.search(pattern, reply.text, re.I)}


def failure(name: str, reply: Reply, secrets: Iterable[str]) -> ReasonError:
    status, quota = reply.status, _QWEN_QUOTA if name == "qwen" else _QUOTA
    if status == 402 or (status in (400, 403, 429) and re.search(quota, reply.text, re.I)):
        kind, advice = "quota", "add credit, or wait for the quota to renew"
    elif status in (401, 403) or re.search(_BAD_KEY, reply.text, re.I):
        # The server's words are left out: they often hold part of the key.
        return CredentialsError(f"{name} refused the credentials (HTTP {status}); check them and what they may use")
    elif status == 429:
        kind, advice = "rate_limit", "try again later"
    elif status in (408, 504):
        kind, advice = "timeout", "try again later"
    elif status >= 500:
        kind, advice = "provider_unavailable", "try again later"
    elif status >= 400:
        kind, advice = "invalid_request", "check the model's name and limits"
    elif status >= 300:
        kind, advice = "protocol", "no redirect is followed, so give the final address"
    else:
        kind, advice = "protocol", "that is no completion, so check the address and the provider"
    said = " ".join("".join(c if c.isprintable() else " " for c in hidden(_message(reply), secrets)[:300]).split())
    return ProviderError(kind, f"{name} answered HTTP {status}{f' ({said})' if said else ''}; {advice}")


def hidden(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[key]")
    return text


def _message(reply: Reply) -> str:
    try:
        said = json.loads(reply.text)
    except (ValueError, RecursionError):
        return ""
    for key in ("error", "detail", "message"):
        said = said.get(key, said) if isinstance(said, dict) else said
    return said if isinstance(said, str) else ""


def asked_wait(reply: Reply) -> float | None:
    """Retry-After is seconds or a date. Google puts its own in the body."""
    delay = re.search(r'"retryDelay":\s*"([\d.]+)s"', reply.text)
    asked = reply.retry_after.strip() or (delay[1] if delay else "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return float(asked)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    return None
