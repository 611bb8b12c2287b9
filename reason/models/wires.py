"""Each provider API's format: how a prompt becomes a request, and a reply becomes a completion."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from urllib.parse import quote

from reason.models.providers import Provider
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Completion, Prompt, Tokens

Json = dict[str, Any]

_TRUNCATED_REASONS = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_REFUSAL_REASONS = (
    *("refusal", "content_filter", "content_filtered", "guardrail_intervened"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii", "model_armor"),
)
# Any other reason may mean that the reply is not whole. Some local servers give none.
_FINISHED_REASONS = (None, "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete")
# What nearly every model can give, for a server that refuses more.
_MODEST_LIMIT = 4_096


class RequestSpec(NamedTuple):
    """What a request is built from. `refused` names the optional fields that this server has rejected."""

    provider: Provider
    model: str
    prompt: Prompt
    refused: Collection[str] = ()

    def option(self, name: str) -> Any:
        return None if name in self.refused else getattr(self.prompt, name)

    @property
    def limit(self) -> int | None:
        limit = self.prompt.max_tokens
        return min(limit, _MODEST_LIMIT) if limit and "limit" in self.refused else limit

    def turns(self) -> list[Json]:
        return [{"role": message.role, "content": message.content} for message in self.prompt.messages]


class Format(NamedTuple):
    """One API format.

    `write` returns the URL path and the body. `read` parses a reply, and raises a built-in error such as KeyError if it
    has another shape. `headers` returns the headers for a key.
    """

    write: Callable[[RequestSpec], tuple[str, Json]]
    read: Callable[[Any], Completion]
    headers: Callable[[str], dict[str, str]]


def _write_openai(spec: RequestSpec) -> tuple[str, Json]:
    provider, prompt = spec.provider, spec.prompt
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    body: Json = {"model": spec.model, "messages": system + spec.turns(), provider.limit_field: spec.limit}
    body["temperature"], body["reasoning_effort"] = spec.option("temperature"), spec.option("effort")
    if provider.seed_field:
        body[provider.seed_field] = spec.option("seed")
    if provider.takes_schema and (schema := spec.option("schema")):
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
    return "/chat/completions", _without_none(body)


def _read_openai(reply: Any) -> Completion:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    if reply.get("error") or choice.get("error"):
        raise ValueError("an error")
    content = choice["message"].get("content") or ""
    text = content if isinstance(content, str) else _text_blocks(content)
    sent, received, total = (_sum_counts(usage, f"{part}_tokens") for part in ("prompt", "completion", "total"))
    if sent is not None and received is not None and total is not None:
        # Some providers count thinking tokens only in the total.
        received = max(received, total - sent)
    finish_reason = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    return _completion(text, finish_reason, sent, received)


def _write_anthropic(spec: RequestSpec) -> tuple[str, Json]:
    """Build an Anthropic request. The format takes no seed and no temperature."""
    body: Json = {"model": spec.model, "messages": spec.turns(), "max_tokens": spec.limit}
    body["system"] = spec.prompt.system or None
    shape = (schema := spec.option("schema")) and {"type": "json_schema", "schema": schema}
    body["output_config"] = _without_none({"format": shape, "effort": spec.option("effort")}) or None
    return "/messages", _without_none(body)


def _read_anthropic(reply: Any) -> Completion:
    return _completion(_text_blocks(reply["content"]), reply.get("stop_reason"), *anthropic_usage(reply))


def anthropic_usage(reply: Any) -> tuple[int | None, int | None]:
    """Return the input tokens, cached ones included, and the output tokens."""
    usage = reply.get("usage") or {}
    sent = _sum_counts(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return sent, _sum_counts(usage, "output_tokens")


def _write_gemini(spec: RequestSpec) -> tuple[str, Json]:
    prompt, roles = spec.prompt, {"user": "user", "assistant": "model"}
    contents: list[Json] = [{"role": roles[m.role], "parts": [{"text": m.content}]} for m in prompt.messages]
    config = {"maxOutputTokens": spec.limit} | {name: spec.option(name) for name in ("temperature", "seed")}
    if schema := spec.option("schema"):
        config |= {"responseMimeType": "application/json", "responseJsonSchema": schema}
    if effort := spec.option("effort"):
        config["thinkingConfig"] = {"thinkingLevel": effort}
    body: Json = {"contents": contents, "generationConfig": _without_none(config)}
    if spec.option("system"):
        body["systemInstruction"] = {"parts": [{"text": prompt.system}]}
    elif prompt.system:
        contents[0]["parts"].insert(0, {"text": prompt.system})
    return f"/models/{quote(spec.model.removeprefix('models/'), safe='@')}:generateContent", body


def _read_gemini(reply: Any) -> Completion:
    if reply.get("promptFeedback", {}).get("blockReason"):
        return _completion("", "refusal", None, None)
    candidate, usage = reply["candidates"][0], reply.get("usageMetadata") or {}
    text = "".join(p.get("text", "") for p in candidate.get("content", {}).get("parts", ()) if not p.get("thought"))
    received = _sum_counts(usage, "candidatesTokenCount", "thoughtsTokenCount")
    return _completion(text, candidate.get("finishReason"), _sum_counts(usage, "promptTokenCount"), received)


def _write_bedrock(spec: RequestSpec) -> tuple[str, Json]:
    prompt = spec.prompt
    body: Json = {
        "system": [{"text": prompt.system}] if prompt.system else None,
        "messages": [{"role": m.role, "content": [{"text": m.content}]} for m in prompt.messages],
        "inferenceConfig": _without_none({"maxTokens": spec.limit, "temperature": spec.option("temperature")}),
    }
    if schema := spec.option("schema"):
        structure = {"jsonSchema": {"name": "reply", "schema": json.dumps(schema)}}
        body["outputConfig"] = {"textFormat": {"type": "json_schema", "structure": structure}}
    if (effort := spec.option("effort")) and "anthropic" in spec.model:
        body["additionalModelRequestFields"] = {"output_config": {"effort": effort}}
    return f"/model/{quote(spec.model, safe='')}/converse", _without_none(body)


def _read_bedrock(reply: Any) -> Completion:
    text = "".join(block.get("text", "") for block in reply["output"]["message"]["content"])
    usage = reply.get("usage") or {}
    sent = _sum_counts(usage, "inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")
    return _completion(text, reply.get("stopReason"), sent, _sum_counts(usage, "outputTokens"))


def _write_ollama(spec: RequestSpec) -> tuple[str, Json]:
    """Only its own API can be given a context's size, and be told to fail where it would cut a prompt short."""
    prompt = spec.prompt
    messages = [*([{"role": "system", "content": prompt.system}] if prompt.system else []), *spec.turns()]
    needed = len(json.dumps(messages)) // 2 + min(spec.limit or 0, _MODEST_LIMIT)
    # Each change of size loads the model again, so the sizes are powers of two.
    options = {"num_ctx": max(2 ** needed.bit_length(), 8_192), "num_predict": spec.limit}
    options |= {name: spec.option(name) for name in ("temperature", "seed")}
    body: Json = {"model": spec.model, "messages": messages, "stream": False, "truncate": False, "shift": False}
    body |= {"options": _without_none(options), "format": spec.option("schema"), "think": spec.option("effort")}
    return "/api/chat", _without_none(body)


def _read_ollama(reply: Any) -> Completion:
    counts = _sum_counts(reply, "prompt_eval_count"), _sum_counts(reply, "eval_count")
    return _completion(reply["message"]["content"], reply.get("done_reason") if reply["done"] else "error", *counts)


def _write_responses(spec: RequestSpec) -> tuple[str, Json]:
    turns = [{"type": "message", **turn} for turn in spec.turns()]
    body: Json = {"model": spec.model, "input": turns, "instructions": spec.prompt.system or None}
    effort = spec.option("effort")
    return "/responses", _without_none(
        body | {"max_output_tokens": spec.limit, "reasoning": effort and {"effort": effort}}
    )


def _read_responses(reply: Any) -> Completion:
    parts = (part for item in reply["output"] if item["type"] == "message" for part in item["content"])
    text, usage = "".join(part.get("text", "") for part in parts), reply.get("usage") or {}
    reason = {"completed": "stop", "incomplete": "length"}.get(reply["status"], reply["status"])
    return _completion(text, reason, _sum_counts(usage, "input_tokens"), _sum_counts(usage, "output_tokens"))


def _without_none(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _text_blocks(blocks: Any) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _sum_counts(usage: Json, *names: str) -> int | None:
    counts = [count for name in names if type(count := usage.get(name)) is int and 0 <= count < 2**40]
    return sum(counts) if counts else None


def tokens(sent: int | None, received: int | None) -> Tokens:
    return Tokens(sent, received, None if sent is None or received is None else sent + received)


def _completion(text: str, finish_reason: str | None, sent: int | None, received: int | None) -> Completion:
    finish_reason = finish_reason.lower() if finish_reason else None
    if finish_reason in _REFUSAL_REASONS:
        raise ProviderError("provider_error", f"the model declined to reply ({finish_reason}); try another", "refusal")
    if finish_reason not in (*_FINISHED_REASONS, *_TRUNCATED_REASONS):
        raise ProviderError(
            "provider_error",
            f"the provider broke off the reply ({re.sub(r'[^a-z_]', '', finish_reason or '')[:30]}); try again",
        )
    return Completion(text, tokens(sent, received), finish_reason in _TRUNCATED_REASONS, finish_reason)


def bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}


FORMATS = {
    "openai": Format(_write_openai, _read_openai, bearer),
    "responses": Format(_write_responses, _read_responses, bearer),
    "ollama": Format(_write_ollama, _read_ollama, bearer),
    "anthropic": Format(_write_anthropic, _read_anthropic, lambda key: {"x-api-key": key}),
    "gemini": Format(_write_gemini, _read_gemini, lambda key: {"x-goog-api-key": key}),
    "vertex": Format(_write_gemini, _read_gemini, bearer),
    "bedrock": Format(_write_bedrock, _read_bedrock, bearer),
}
