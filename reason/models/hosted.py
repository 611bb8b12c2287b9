"""Call a model over HTTP, with retries under one deadline."""

import json
import random
import time
from collections.abc import Callable

from reason.models.failures import classify_failure, redact_keys, refused_options, requested_wait, with_own_status
from reason.models.post import HttpReply, post
from reason.models.providers import Provider
from reason.models.wires import FORMATS, RequestSpec
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Completion, Prompt
from reason_resolvers.timeout import within

# Takes a request's URL and body, and returns the headers that authenticate it.
Signer = Callable[[str, bytes], dict[str, str]]

MAX_RETRIES = 3
FIRST_WAIT_SECONDS = 0.5
# A shorter key is a placeholder, and redacting it could remove an ordinary word from a reply.
_MIN_SECRET_LENGTH = 8
_PUBLIC_HEADERS = ("x-goog-user-project", "X-Amz-Date")


class Hosted:
    """The transport for a provider's HTTP API. An option that the server refuses is left out of later calls."""

    def __init__(self, provider: Provider, model: str, base_url: str, sign: Signer) -> None:
        self._provider, self._model, self._base_url, self._sign = provider, model, base_url.rstrip("/"), sign
        if provider.wire == "ollama":
            self._base_url = self._base_url.removesuffix("/v1")
        self._format = FORMATS[provider.wire]
        self._refused: set[str] = set()

    def __call__(self, prompt: Prompt, seconds: float, /) -> Completion:
        deadline = time.monotonic() + seconds
        try:
            return within(seconds, lambda: self._send_with_retries(prompt, deadline))
        except TimeoutError:
            raise ProviderError(
                "timeout", f"{self._provider.name} did not reply in {seconds:g} s; raise --timeout-ms"
            ) from None

    def _send_with_retries(self, prompt: Prompt, deadline: float) -> Completion:
        attempts, retries, refused = 0, 0, set(self._refused)
        while time.monotonic() < deadline:
            url, body = self._build_request(prompt, refused)
            headers = self._sign(url, body)
            secrets = [value.removeprefix("Bearer ") for name, value in headers.items() if name not in _PUBLIC_HEADERS]
            if self._provider.wire == "anthropic":
                headers = headers | {"anthropic-version": "2023-06-01"}
            reply = with_own_status(post(url, headers, body, deadline))
            attempts += 1
            if completion := self._parse_reply(
                reply, [secret for secret in secrets if len(secret) >= _MIN_SECRET_LENGTH]
            ):
                completion.provider_attempts = attempts
                self._refused |= refused
                return completion
            error = classify_failure(self._provider.name, reply, secrets)
            if error.failure_class not in ("invalid_request", "rate_limit", "provider_unavailable"):
                raise error
            # Resending without a refused option needs no wait, and does not count as a retry.
            refused |= refused_options(reply)
            if self._build_request(prompt, refused) != (url, body):
                continue
            if (wait := requested_wait(reply)) is None:
                wait = FIRST_WAIT_SECONDS * 2**retries * random.uniform(0.75, 1)
            too_late = time.monotonic() + wait >= deadline
            if error.failure_class == "invalid_request" or retries == MAX_RETRIES or too_late:
                raise error
            retries += 1
            time.sleep(wait)
        raise TimeoutError

    def _build_request(self, prompt: Prompt, refused: set[str]) -> tuple[str, bytes]:
        path, body = self._format.write(RequestSpec(self._provider, self._model, prompt, refused))
        return self._base_url + path, json.dumps(body, ensure_ascii=False).encode(errors="replace")

    def _parse_reply(self, reply: HttpReply, secrets: list[str]) -> Completion | None:
        """Return the completion with keys redacted, or None if the reply is an error or cannot be parsed."""
        if reply.status != 200:
            return None
        try:
            completion = self._format.read(json.loads(reply.text))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        completion.text = redact_keys(completion.text, secrets)
        if completion.finish_reason:
            completion.finish_reason = redact_keys(completion.finish_reason, map(str.lower, secrets))
        return completion
