"""Classify a provider's error reply, and read how long it asks to wait."""

import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from email.utils import parsedate_to_datetime

from reason.models.post import HttpReply
from reason_contracts.errors import CredentialsError, ProviderError, ReasonError

# Messages about per-minute limits often say "quota" and "billing" too, so those words are not matched.
_QUOTA = r"insufficient[_ ](quota|balance|credits)|credit balance|per[ -]?day|daily|spend(ing)? limit|usage limits"
# Qwen says "insufficient_quota" for its per-minute limit.
_QWEN_QUOTA = r"arrearage|free (allocated )?quota|free tier"
_BAD_KEY = r"api_key_invalid|(incorrect|invalid) api key"
_OPTION_PATTERNS = {
    "schema": r"schema|response_?format|output_?config|grammar|json mode|json_validate|mime_?type",
    "temperature": r"temperature",
    "seed": r"(\b|_)seed\b",
    "system": r"developer instruction",
    "effort": r"effort|think",
    "limit": r"max[_ ]?((completion|output|new)[_ ]?)?tokens|maximum (context length|tokens)",
}


def with_own_status(reply: HttpReply) -> HttpReply:
    """OpenRouter sends HTTP 200 before it knows how a call will end, and gives the true status in the body."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        body = json.loads(reply.text) if reply.status == 200 and '"error"' in reply.text else {}
        error = body.get("error") or body["choices"][0]["error"]
        status = error.get("code") if type(error.get("code")) is int else 502
        return HttpReply(status if 400 <= status < 600 else 502, reply.retry_after, json.dumps({"error": error}))
    return reply


def refused_options(reply: HttpReply) -> set[str]:
    """Return the optional request fields that an error reply complains about."""
    # llama.cpp answers 500 to a schema that it cannot compile.
    if reply.status not in (400, 422, 500):
        return set()
    return {name for name, pattern in _OPTION_PATTERNS.items() if re.search(pattern, reply.text, re.I)}


def classify_failure(name: str, reply: HttpReply, secrets: Iterable[str]) -> ReasonError:
    """Return the error to raise for a reply from the provider `name` that is no completion."""
    status, quota = reply.status, _QWEN_QUOTA if name == "qwen" else _QUOTA
    if status == 402 or (status in (400, 403, 429) and re.search(quota, reply.text, re.I)):
        kind, advice = "quota", "add credit, or wait for the quota to renew"
    elif status in (401, 403) or re.search(_BAD_KEY, reply.text, re.I):
        # The server's message is left out: it often holds part of the key.
        return CredentialsError(f"{name} refused the credentials (HTTP {status}); check the key and its permissions")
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
    message = " ".join(
        "".join(c if c.isprintable() else " " for c in redact_keys(_error_message(reply), secrets)[:300]).split()
    )
    return ProviderError(kind, f"{name} answered HTTP {status}{f' ({message})' if message else ''}; {advice}")


def redact_keys(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[key]")
    return text


def _error_message(reply: HttpReply) -> str:
    try:
        message = json.loads(reply.text)
    except (ValueError, RecursionError):
        return ""
    for key in ("error", "detail", "message"):
        message = message.get(key, message) if isinstance(message, dict) else message
    return message if isinstance(message, str) else ""


def requested_wait(reply: HttpReply) -> float | None:
    """Return the seconds to wait, from Retry-After (seconds or a date) or from Google's `retryDelay`."""
    delay = re.search(r'"retryDelay":\s*"([\d.]+)s"', reply.text)
    requested = reply.retry_after.strip() or (delay[1] if delay else "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", requested):
        return float(requested)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(requested).timestamp() - time.time())
    return None
