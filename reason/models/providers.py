"""The table of providers."""

from typing import Literal, NamedTuple

from reason_contracts.config import ALIASES, provider_id
from reason_contracts.errors import ConfigurationError, suggest

WireFormat = Literal["openai", "anthropic", "gemini", "vertex", "bedrock", "cli", "replay"]


class Provider(NamedTuple):
    """One provider's address, key and request format.

    `key_variable` is None if `reason` handles no key for it. A `{NAME}` in `base_url` is an environment variable. The
    last four fields describe how servers of the OpenAI format differ.
    """

    name: str
    wire: WireFormat
    base_url: str | None = None
    key_variable: str | None = None
    recommended_model: str | None = None
    key_header: str | None = None
    limit_field: str = "max_tokens"
    seed_field: str | None = "seed"
    takes_schema: bool = True


_COMPLETION_LIMIT = "max_completion_tokens"
_TABLE = (
    Provider("anthropic", "anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "claude-sonnet-4-6"),
    Provider(
        "openai", "openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-4o", limit_field=_COMPLETION_LIMIT
    ),
    Provider(
        "google",
        "gemini",
        "https://generativelanguage.googleapis.com/v1beta",
        "GEMINI_API_KEY",
        "gemini-3.5-flash-lite",
    ),
    Provider("vertex", "vertex", recommended_model="gemini-3.5-flash-lite"),
    Provider("azure", "openai", None, "AZURE_OPENAI_API_KEY", key_header="api-key", limit_field=_COMPLETION_LIMIT),
    Provider("bedrock", "bedrock", recommended_model="us.anthropic.claude-sonnet-4-6"),
    Provider("xai", "openai", "https://api.x.ai/v1", "XAI_API_KEY", "grok-4.3"),
    Provider(
        "groq",
        "openai",
        "https://api.groq.com/openai/v1",
        "GROQ_API_KEY",
        "openai/gpt-oss-120b",
        limit_field=_COMPLETION_LIMIT,
    ),
    Provider(
        "mistral",
        "openai",
        "https://api.mistral.ai/v1",
        "MISTRAL_API_KEY",
        "ministral-8b-latest",
        seed_field="random_seed",
    ),
    Provider(
        "deepseek",
        "openai",
        "https://api.deepseek.com",
        "DEEPSEEK_API_KEY",
        "deepseek-flash",
        seed_field=None,
        takes_schema=False,
    ),
    Provider("cohere", "openai", "https://api.cohere.ai/compatibility/v1", "COHERE_API_KEY", "command-a-03-2025"),
    Provider("perplexity", "openai", "https://api.perplexity.ai", "PERPLEXITY_API_KEY", "sonar-pro", seed_field=None),
    Provider("cerebras", "openai", "https://api.cerebras.ai/v1", "CEREBRAS_API_KEY", "gpt-oss-120b"),
    Provider(
        "together",
        "openai",
        "https://api.together.ai/v1",
        "TOGETHER_API_KEY",
        "meta-llama/Meta-Llama-3.1-8B-Instruct-Turbo",
    ),
    Provider(
        "fireworks",
        "openai",
        "https://api.fireworks.ai/inference/v1",
        "FIREWORKS_API_KEY",
        "accounts/fireworks/models/kimi-k2-instruct-0905",
    ),
    Provider(
        "qwen", "openai", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "qwen-max"
    ),
    Provider(
        "cloudflare",
        "openai",
        "https://api.cloudflare.com/client/v4/accounts/{CLOUDFLARE_ACCOUNT_ID}/ai/v1",
        "CLOUDFLARE_API_KEY",
        "@cf/openai/gpt-oss-120b",
    ),
    Provider("openrouter", "openai", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "openai/gpt-oss-120b"),
    Provider("nvidia", "openai", "https://integrate.api.nvidia.com/v1", "NVIDIA_API_KEY", "openai/gpt-oss-120b"),
    Provider("ollama", "openai", "http://127.0.0.1:11434/v1"),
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
