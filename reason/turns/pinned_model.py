"""The model that a session is pinned to."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from reason.settings.layers import Settings
from reason_contracts.addresses import is_local
from reason_contracts.config import Resolution, Run
from reason_contracts.errors import SessionError
from reason_sessions.events import Runtime

_PINNED = ("provider", "model", "base_url", "max_tokens")


def pinned_to(run: Run) -> Runtime:
    return Runtime(run.provider, run.model, run.base_url, run.max_tokens)


def settings_for(runtime: Runtime, flags: Mapping[str, Any], load: Callable[[Mapping[str, Any]], Settings]) -> Settings:
    """The settings for a later turn: the pinned model, the present budgets, and no resolver."""
    pinned = {name: value for name in _PINNED if (value := getattr(runtime, name)) is not None}
    for name in ("provider", "model"):
        if name in pinned and flags.get(name, pinned[name]) != pinned[name]:
            raise SessionError("incompatible", f"this session's {name} is {pinned[name]}; start another to change it")
    # A session's file may come from anyone, so it cannot choose where a key is sent, or start a program.
    own = load(flags).config.run
    url, provider = pinned.get("base_url"), str(pinned.get("provider", "")).lower()
    is_harmless = provider in ("openai-compatible", "ollama") and is_local(url)
    if url and url != own.base_url and "base_url" not in flags and not is_harmless:
        raise SessionError("incompatible", f"this session's model is at {url}; to use that, pass it as --base-url")
    if provider.endswith("cli") and provider != (own.provider or "").lower():
        raise SessionError("incompatible", f"this session runs {provider}; to allow that, pass it as --provider")
    settings = load({**pinned, **flags})
    return settings._replace(config=attrs.evolve(settings.config, resolution=Resolution()))
