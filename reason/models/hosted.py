"""A model behind HTTP: a few attempts under one deadline."""

import json
import random
import time
from collections.abc import Callable

from reason.models.failures import asked_wait, failure, hidden, refused_options
from reason.models.providers import Provider
from reason.models.request import Reply, post
from reason.models.wires import FORMATS, Asked
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Completion, Prompt
from reason_resolvers.timeout import within

# From an address and a body, the headers that carry the credentials.
Signer = Callable[[str, bytes], dict[str, str]]

MAX_RETRIES = 3
FIRST_WAIT_SECONDS = 0.5
# A shorter key is a placeholder, and may well be a word of an honest reply.
_SHORTEST_SECRET = 8
_PUBLIC = ("x-goog-user-project", "X-Amz-Date")


class Hosted:
    def __init__(self, provider: Provider, model: str, base_url: str, sign: Signer) -> None:
        self._provider, self._model, self._base_url, self._sign = provider, model, base_url.rstrip("/"), sign
        self._format = FORMATS[provider.wire]
        self._refused: set[str] = set()

    def __call__(self, prompt: Prompt, seconds: float, /) -> Completion:
        deadline = time.monotonic() + seconds
        try:
            return within(seconds, lambda: self._attempts(prompt, deadline))
        except TimeoutError:
            raise ProviderError(
                "timeout", f"{self._provider.name} did not reply in {seconds:g} s; raise --timeout-ms"
            ) from None

    def _attempts(self, prompt: Prompt, deadline: float) -> Completion:
        attempts, retries, refused = 0, 0, set(self._refused)
        while time.monotonic() < deadline:
            url, body = self._request(prompt, refused)
            headers = self._sign(url, body)
            secrets = [value.removeprefix("Bearer ") for name, value in headers.items() if name not in _PUBLIC]
            if self._provider.wire == "anthropic":
                headers = headers | {"anthropic-version": "2023-06-01"}
            reply = post(url, headers, body, deadline)
            attempts += 1
            if completion := self._read(reply, [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]):
                completion.provider_attempts = attempts
                self._refused |= refused
                return completion
            error = failure(self._provider.name, reply, secrets)
            if error.failure_class not in ("invalid_request", "rate_limit", "provider_unavailable"):
                raise error
            refused |= refused_options(reply)
            if self._request(prompt, refused) != (url, body):
                continue
            if (wait := asked_wait(reply)) is None:
                wait = FIRST_WAIT_SECONDS * 2**retries * random.uniform(0.75, 1)
            too_late = time.monotonic() + wait >= deadline
            if error.failure_class == "invalid_request" or retries == MAX_RETRIES or too_late:
                raise error
            retries += 1
            time.sleep(wait)
        raise TimeoutError

    def _request(self, prompt: Prompt, refused: set[str]) -> tuple[str, bytes]:
        path, body = self._format.write(Asked(self._provider, self._model, prompt, refused))
        return self._base_url + path, json.dumps(body, ensure_ascii=False).encode(errors="replace")

    def _read(self, reply: Reply, secrets: list[str]) -> Completion | None:
        if reply.status != 200:
            return None
        try:
            completion = self._format.read(json.loads(reply.text))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        completion.text = hidden(completion.text, secrets)
        if completion.finish_reason:
            completion.finish_reason = hidden(completion.finish_reason, map(str.lower, secrets))
        return completion
