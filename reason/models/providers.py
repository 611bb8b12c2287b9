"""The table of providers."""

from typing import Literal, NamedTuple

from reason_contracts.config import ALIASES, provider_id
from reason_contracts.errors import ConfigurationError, suggest

WireFormat = Literal["openai", "responses", "ollama", "anthropic", "gemini", "vertex", "bedrock", "cli", "replay"]


class Provider(NamedTuple):
    """One provider's address, key and request format.

    `key_variable` is None if `reason` handles no key for it. A `{NAME}` in `base_url` is an environment variable. The
    last four fields describe how servers of the OpenAI format differ.
    """

    name: str
    wire: WireFormat
    base_url: str | None = None
    key_variable: str | None = None
    key_header: str | None = None
    limit_field: str = "max_tokens"
    seed_field: str | None = "seed"
    takes_schema: bool = True

    @property
    def has_listing(self) -> bool:
        return self.wire in ("openai", "responses", "ollama", "anthropic", "gemini")

    @property
    def model_advice(self) -> str:
        if self.wire == "replay":
            return "give --model FILE"
        return "give --model NAME" + (f"; `reason models {self.name}` lists them" if self.has_listing else "")


_COMPLETION_LIMIT = "max_completion_tokens"
_CLOUDFLARE = "https://api.cloudflare.com/client/v4/accounts/{CLOUDFLARE_ACCOUNT_ID}/ai/v1"
_TABLE = (
    Provider("anthropic", "anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    Provider("openai", "openai", "https://api.openai.com/v1", "OPENAI_API_KEY", limit_field=_COMPLETION_LIMIT),
    Provider("google", "gemini", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"),
    Provider("vertex", "vertex"),
    Provider("azure", "openai", None, "AZURE_OPENAI_API_KEY", key_header="api-key", limit_field=_COMPLETION_LIMIT),
    Provider("bedrock", "bedrock"),
    Provider("xai", "openai", "https://api.x.ai/v1", "XAI_API_KEY"),
    Provider("groq", "openai", "https://api.groq.com/openai/v1", "GROQ_API_KEY", limit_field=_COMPLETION_LIMIT),
    Provider("mistral", "openai", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", seed_field="random_seed"),
    Provider("deepseek", "openai", "https://api.deepseek.com", "DEEPSEEK_API_KEY", seed_field=None, takes_schema=False),
    Provider("cohere", "openai", "https://api.cohere.ai/compatibility/v1", "COHERE_API_KEY"),
    Provider("perplexity", "responses", "https://api.perplexity.ai/v1", "PERPLEXITY_API_KEY"),
    Provider("cerebras", "openai", "https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    Provider("together", "openai", "https://api.together.ai/v1", "TOGETHER_API_KEY"),
    Provider("fireworks", "openai", "https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"),
    Provider("qwen", "openai", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    Provider("cloudflare", "openai", _CLOUDFLARE, "CLOUDFLARE_API_KEY"),
    Provider("openrouter", "openai", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    Provider("nvidia", "openai", "https://integrate.api.nvidia.com/v1", "NVIDIA_API_KEY"),
    Provider("ollama", "ollama", "http://127.0.0.1:11434/v1"),
    Provider("openai-compatible", "openai", None, "REASON_API_KEY"),
    # Project trust recognises a provider that runs a program by the suffix "cli", so every alias must keep it.
    *(Provider(f"{tool}-cli", "cli") for tool in ("claude", "codex", "gemini", "opencode", "copilot")),
    Provider("replay", "replay"),
)
PROVIDERS = {provider.name: provider for provider in _TABLE}


def provider_named(name: str) -> Provider:
    if provider := PROVIDERS.get(provider_id(name)):
        return provider
    raise ConfigurationError(f'there is no provider "{name[:40]}"; {suggest(name, [*PROVIDERS, *ALIASES])}')
