"""The wire formats: a prompt as a request, and a reply as a completion."""

import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from urllib.parse import quote

from reason.models.providers import Provider
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Completion, Prompt, Tokens

Json = dict[str, Any]

_CUT_OFF = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_DECLINED = (
    *("refusal", "content_filter", "content_filtered", "guardrail_intervened"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii"),
)
_BROKEN_OFF = ("error", "insufficient_system_resource", "pause_turn", "malformed_model_output", "other")


class Asked(NamedTuple):
    """`refused` names the optional parts that this server has turned down."""

    provider: Provider
    model: str
    prompt: Prompt
    refused: Collection[str] = ()

    def option(self, name: str) -> Any:
        return None if name in self.refused else getattr(self.prompt, name)

    def turns(self) -> list[Json]:
        return [{"role": message.role, "content": message.content} for message in self.prompt.messages]


class Format(NamedTuple):
    """`write` gives the path and the body. `read` fails as Python does on a reply of another shape."""

    write: Callable[[Asked], tuple[str, Json]]
    read: Callable[[Any], Completion]
    headers: Callable[[str], dict[str, str]]


def _write_openai(asked: Asked) -> tuple[str, Json]:
    provider, prompt = asked.provider, asked.prompt
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    body: Json = {"model": asked.model, "messages": system + asked.turns(), provider.limit_field: prompt.max_tokens}
    body["temperature"] = asked.option("temperature")
    if provider.seed_field:
        body[provider.seed_field] = asked.option("seed")
    if provider.takes_schema and (schema := asked.option("schema")):
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
    return "/chat/completions", _given(body)


def _read_openai(reply: Any) -> Completion:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    content = choice["message"].get("content") or ""
    text = content if isinstance(content, str) else _text_blocks(content)
    sent, received, total = (_count(usage, f"{part}_tokens") for part in ("prompt", "completion", "total"))
    if sent is not None and received is not None and total is not None:
        # Some count thinking only in the total.
        received = max(received, total - sent)
    ending = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    return _completion(text, ending, sent, received)


def _write_anthropic(asked: Asked) -> tuple[str, Json]:
    """The format has no seed, and no longer has a temperature."""
    body: Json = {"model": asked.model, "messages": asked.turns(), "max_tokens": asked.prompt.max_tokens}
    body["system"] = asked.prompt.system or None
    if schema := asked.option("schema"):
        body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    return "/messages", _given(body)


def _read_anthropic(reply: Any) -> Completion:
    return _completion(_text_blocks(reply["content"]), reply.get("stop_reason"), *anthropic_usage(reply))


def anthropic_usage(reply: Any) -> tuple[int | None, int | None]:
    usage = reply.get("usage") or {}
    sent = _count(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return sent, _count(usage, "output_tokens")


def _write_gemini(asked: Asked) -> tuple[str, Json]:
    prompt, roles = asked.prompt, {"user": "user", "assistant": "model"}
    contents: list[Json] = [{"role": roles[m.role], "parts": [{"text": m.content}]} for m in prompt.messages]
    config = {"maxOutputTokens": prompt.max_tokens} | {name: asked.option(name) for name in ("temperature", "seed")}
    if schema := asked.option("schema"):
        config |= {"responseMimeType": "application/json", "responseJsonSchema": schema}
    body: Json = {"contents": contents, "generationConfig": _given(config)}
    if asked.option("system"):
        body["systemInstruction"] = {"parts": [{"text": prompt.system}]}
    elif prompt.system:
        contents[0]["parts"].insert(0, {"text": prompt.system})
    return f"/models/{quote(asked.model.removeprefix('models/'), safe='@')}:generateContent", body


def _read_gemini(reply: Any) -> Completion:
    if reply.get("promptFeedback", {}).get("blockReason"):
        return _completion("", "refusal", None, None)
    candidate, usage = reply["candidates"][0], reply.get("usageMetadata") or {}
    text = "".join(p.get("text", "") for p in candidate.get("content", {}).get("parts", ()) if not p.get("thought"))
    received = _count(usage, "candidatesTokenCount", "thoughtsTokenCount")
    return _completion(text, candidate.get("finishReason"), _count(usage, "promptTokenCount"), received)


def _write_bedrock(asked: Asked) -> tuple[str, Json]:
    prompt = asked.prompt
    body: Json = {
        "system": [{"text": prompt.system}] if prompt.system else None,
        "messages": [{"role": m.role, "content": [{"text": m.content}]} for m in prompt.messages],
        "inferenceConfig": _given({"maxTokens": prompt.max_tokens, "temperature": asked.option("temperature")}),
    }
    if schema := asked.option("schema"):
        structure = {"jsonSchema": {"name": "reply", "schema": json.dumps(schema)}}
        body["outputConfig"] = {"textFormat": {"type": "json_schema", "structure": structure}}
    return f"/model/{quote(asked.model, safe='')}/converse", _given(body)


def _read_bedrock(reply: Any) -> Completion:
    text = "".join(block.get("text", "") for block in reply["output"]["message"]["content"])
    usage = reply.get("usage") or {}
    sent = _count(usage, "inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")
    return _completion(text, reply.get("stopReason"), sent, _count(usage, "outputTokens"))


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _text_blocks(blocks: Any) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _count(usage: Json, *names: str) -> int | None:
    counts = [count for name in names if type(count := usage.get(name)) is int and 0 <= count < 2**40]
    return sum(counts) if counts else None


def tokens(sent: int | None, received: int | None) -> Tokens:
    return Tokens(sent, received, None if sent is None or received is None else sent + received)


def _completion(text: str, ending: str | None, sent: int | None, received: int | None) -> Completion:
    ending = ending.lower() if ending else None
    if ending in _DECLINED:
        raise ProviderError("provider_error", f"the model declined to reply ({ending}); try another", "refusal")
    if ending in _BROKEN_OFF:
        raise ProviderError("provider_error", f"the provider broke off the reply ({ending}); try again")
    return Completion(text, tokens(sent, received), ending in _CUT_OFF, ending)


def bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}


FORMATS = {
    "openai": Format(_write_openai, _read_openai, bearer),
    "anthropic": Format(_write_anthropic, _read_anthropic, lambda key: {"x-api-key": key}),
    "gemini": Format(_write_gemini, _read_gemini, lambda key: {"x-goog-api-key": key}),
    "vertex": Format(_write_gemini, _read_gemini, bearer),
    "bedrock": Format(_write_bedrock, _read_bedrock, bearer),
}
