"""One call to a model: what is sent, what comes back, and what it used."""

from typing import Any, Literal, Protocol

from attrs import Factory, define


@define
class Message:
    role: Literal["user", "assistant"]
    content: str


@define
class Prompt:
    """`schema` is a small, closed JSON Schema for the reply. Not every provider heeds it."""

    system: str
    messages: tuple[Message, ...]
    schema: dict[str, Any] | None = None
    max_tokens: int | None = None
    temperature: float = 0.0
    seed: int | None = None
    effort: str | None = None


@define
class Tokens:
    """None where the provider did not say."""

    input_tokens: int | None
    output_tokens: int | None
    total_tokens: int | None


@define
class Completion:
    text: str
    usage: Tokens = Factory(lambda: Tokens(None, None, None))
    truncated: bool = False
    finish_reason: str | None = None
    provider_attempts: int = 1
    latency_ms: int = 0


@define
class Call:
    prompt: Prompt
    completion: Completion


@define
class Generation:
    """The sum of a command's calls."""

    provider: str
    model: str
    usage: Tokens
    latency_ms: int
    provider_attempts: int


class Transport(Protocol):
    """Sends one prompt, retries included, within `seconds`. Raises ProviderError."""

    def __call__(self, prompt: Prompt, seconds: float, /) -> Completion: ...
