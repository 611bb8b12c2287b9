import json
import sys
from types import SimpleNamespace

import attrs
import pytest

from reason.models import clouds
from reason.models.hosted import Hosted
from reason.models.providers import PROVIDERS
from reason.models.replies import reply_data
from reason.models.request import read_completion
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Message, Tokens
from tests.models.serving import KEY, PROMPT, SCHEMA, chat, error, model_for

GEMINI = {
    "candidates": [{"content": {"parts": [{"text": "hm", "thought": True}, {"text": "hi"}]}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 2, "thoughtsTokenCount": 3},
}
BLOCKS = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "hi"}]
OLLAMA = {"message": {"content": "hi"}, "done": True, "done_reason": "stop", "prompt_eval_count": 5, "eval_count": 5}
RESPONSE = {
    "status": "completed",
    "error": None,
    "output": [{"type": "search_results"}, {"type": "message", "content": [{"type": "output_text", "text": "hi"}]}],
    "usage": {"input_tokens": 5, "output_tokens": 5},
}
CONVERSE = {"output": {"message": {"content": [{"text": "hi"}]}}, "stopReason": "end_turn"}


@pytest.mark.parametrize(
    ("provider", "header", "fields"),
    [
        ("openai", ("authorization", f"Bearer {KEY}"), {"max_completion_tokens", "seed", "response_format"}),
        ("azure", ("api-key", KEY), {"max_completion_tokens", "seed", "response_format"}),
        ("mistral", ("authorization", f"Bearer {KEY}"), {"max_tokens", "random_seed", "response_format"}),
        ("deepseek", ("authorization", f"Bearer {KEY}"), {"max_tokens"}),
    ],
)
def test_openai_dialects(server, monkeypatch, provider, header, fields):
    monkeypatch.setenv(PROVIDERS[provider].key_variable, KEY)
    done = server.ask(chat(BLOCKS, prompt_tokens=5, completion_tokens=2, total_tokens=10), provider=provider)
    [sent] = server.requests
    assert (done.text, done.usage) == ("hi", Tokens(5, 5, 10))
    assert (sent.path, sent.headers[header[0]]) == ("/v1/chat/completions", header[1])
    assert set(sent.body) == {"model", "messages", "temperature", *fields}


def test_anthropic(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    usage = {"input_tokens": 1, "cache_read_input_tokens": 4, "output_tokens": 5}
    done = server.ask({"content": BLOCKS, "stop_reason": "end_turn", "usage": usage}, provider="anthropic")
    [sent] = server.requests
    assert (done.text, done.usage) == ("hi", Tokens(5, 5, 10))
    assert (sent.path, sent.headers["x-api-key"]) == ("/v1/messages", KEY)
    assert sent.headers["anthropic-version"] == "2023-06-01"
    assert set(sent.body) == {"model", "system", "messages", "max_tokens", "output_config"}


def test_gemini_moves_a_refused_system_text_into_the_first_turn(server, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    done = server.ask(error(400, "Developer instruction is not enabled"), GEMINI, provider="gemma")
    first, second = server.requests
    assert (done.text, done.usage) == ("hi", Tokens(5, 5, 10))
    assert (first.path, first.headers["x-goog-api-key"]) == ("/v1/models/m:generateContent", KEY)
    assert first.body["generationConfig"]["responseJsonSchema"] == SCHEMA
    assert second.body["contents"] == [{"role": "user", "parts": [{"text": "Be brief."}, {"text": "Hello"}]}]


@pytest.mark.parametrize(
    ("provider", "reply", "code"),
    [
        ("openai", chat(None, "length"), "truncated"),
        ("openai", {"choices": [{"message": {"refusal": "no"}, "finish_reason": "stop"}]}, "refusal"),
        ("anthropic", {"content": BLOCKS, "stop_reason": "max_tokens"}, "truncated"),
        ("anthropic", {"content": [], "stop_reason": "refusal"}, "refusal"),
        ("google", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, "truncated"),
        ("google", {"promptFeedback": {"blockReason": "SAFETY"}}, "refusal"),
        ("google", {"candidates": [GEMINI["candidates"][0] | {"finishReason": "MODEL_ARMOR"}]}, "refusal"),
        ("ollama", OLLAMA | {"done_reason": "length"}, "truncated"),
        ("perplexity", RESPONSE | {"status": "incomplete"}, "truncated"),
    ],
)
def test_half_a_reply_is_none(server, provider, reply, code):
    with pytest.raises(ProviderError) as raised:
        read_completion(server.ask(reply, provider=provider), str).required(None, "text")
    assert raised.value.code == code


def test_vertex_refreshes_its_token(server, monkeypatch):
    credentials = SimpleNamespace(valid=False, token=None, quota_project_id=None)
    credentials.refresh = lambda _: setattr(credentials, "token", KEY)
    monkeypatch.setitem(sys.modules, "google.auth", SimpleNamespace(default=lambda _: (credentials, "shop")))
    monkeypatch.setitem(sys.modules, "google.auth.transport.requests", SimpleNamespace(Request=object))
    monkeypatch.delenv("GOOGLE_CLOUD_PROJECT", raising=False)
    monkeypatch.setenv("GOOGLE_CLOUD_LOCATION", "us-east1")
    url, sign = clouds.vertex()
    server.replies.append(GEMINI)
    assert url.startswith("https://us-east1-aiplatform.googleapis.com/v1/projects/shop/locations/us-east1/")
    assert Hosted(PROVIDERS["vertex"], "m", server.url, sign)(PROMPT, 30).text == "hi"
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_vertex_reads_googles_credentials_file(server, monkeypatch, tmp_path):
    pytest.importorskip("google.auth")
    # The token has not expired, so it is not refreshed.
    saved = {"type": "authorized_user", "token": KEY, "expiry": "2999-01-01T00:00:00Z", "quota_project_id": "payer"}
    saved |= dict.fromkeys(("client_id", "client_secret", "refresh_token"), "unused")
    (tmp_path / "google.json").write_text(json.dumps(saved))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "google.json"))
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "shop")
    monkeypatch.setenv("https_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    url, sign = clouds.vertex()
    assert sign(url, b"") == {"authorization": f"Bearer {KEY}", "x-goog-user-project": "payer"}


def test_bedrock_signs_its_request(server, monkeypatch, tmp_path):
    pytest.importorskip("botocore")
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK", raising=False)
    aws = {"ACCESS_KEY_ID": "AKID", "SECRET_ACCESS_KEY": KEY, "REGION": "eu-west-1", "EC2_METADATA_DISABLED": "true"}
    for name, value in (aws | dict.fromkeys(("CONFIG_FILE", "SHARED_CREDENTIALS_FILE"), str(tmp_path / "no"))).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    content = [{"reasoningContent": {}}, {"text": "hi"}]
    server.replies.append({"output": {"message": {"content": content}}, "usage": {"inputTokens": 5, "outputTokens": 5}})
    done = Hosted(PROVIDERS["bedrock"], "a:0", server.url, clouds.bedrock()[1])(PROMPT, 30)
    [sent] = server.requests
    assert (done.text, done.usage, sent.path) == ("hi", Tokens(5, 5, 10), "/v1/model/a%3A0/converse")
    assert "/eu-west-1/bedrock/aws4_request" in sent.headers["authorization"]
    assert json.loads(sent.body["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"]) == SCHEMA


@pytest.mark.parametrize("variable", ["AWS_REGION", "AWS_DEFAULT_REGION"])
def test_bedrock_takes_a_bearer_token_without_the_sdk(server, monkeypatch, variable):
    monkeypatch.setitem(sys.modules, "botocore.session", None)
    monkeypatch.delenv("AWS_REGION", raising=False)
    monkeypatch.setenv(variable, "eu-west-1")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", KEY)
    url, sign = clouds.bedrock()
    server.replies.append(CONVERSE)
    assert url == "https://bedrock-runtime.eu-west-1.amazonaws.com"
    assert Hosted(PROVIDERS["bedrock"], "m", server.url, sign)(PROMPT, 30).text == "hi"
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("openai", chat("hi", "schema_enforcement_failed")),
        ("google", {"candidates": [GEMINI["candidates"][0] | {"finishReason": "CONTINUATION"}]}),
        ("anthropic", {"content": BLOCKS, "stop_reason": "pause_turn"}),
        ("ollama", OLLAMA | {"done": False}),
        ("perplexity", RESPONSE | {"status": "failed"}),
    ],
)
def test_an_unknown_ending_is_a_failure(server, provider, reply):
    with pytest.raises(ProviderError, match="broke off"):
        server.ask(reply, provider=provider)


@pytest.mark.parametrize(
    ("provider", "reply", "field", "complaint"),
    [
        ("openai", chat(), '"reasoning_effort": "low"', "Unsupported parameter: reasoning_effort"),
        ("anthropic", {"content": BLOCKS}, '"effort": "low"}', "This model does not support the effort parameter"),
        ("google", GEMINI, '"thinkingConfig": {"thinkingLevel": "low"}', "Thinking level is not supported"),
        ("bedrock", CONVERSE, 'RequestFields": {"output_config": {"effort": "low"}}', "effort is not permitted"),
        ("ollama", OLLAMA, '"think": "low"', 'think value "low" is not supported for this model'),
        ("perplexity", RESPONSE, '"reasoning": {"effort": "low"}', "invalid reasoning.effort"),
    ],
)
def test_effort_is_sent_until_it_is_refused(server, provider, reply, field, complaint):
    server.replies += [error(400, complaint), reply]
    transport = Hosted(PROVIDERS[provider], "anthropic.m", server.url, lambda url, body: {})
    assert transport(attrs.evolve(PROMPT, effort="low"), 30).text == "hi"
    first, second = (json.dumps(request.body) for request in server.requests)
    assert (field in first, '"low"' in second) == (True, False)


def test_the_effort_flag_reaches_the_server(shell, model):
    shell.run("ask", "What is the price?", "--fact", "price=21", "--effort", "high", *model.says(["price"]))
    assert (model.requests[0]["reasoning_effort"], model.requests[0]["max_tokens"]) == ("high", 16_000)


@pytest.mark.parametrize(("suffix", "words", "context"), [("/v1", 1, 8_192), ("", 10_000, 32_768)])
def test_ollama_gets_a_context_that_holds_the_prompt(server, suffix, words, context):
    server.replies.append(OLLAMA)
    model = model_for("ollama", base_url=server.url.removesuffix("/v1") + suffix)
    done = model.complete(attrs.evolve(PROMPT, messages=(Message("user", "word " * words),)))
    [sent] = server.requests
    assert (done.text, done.usage, sent.path) == ("hi", Tokens(5, 5, 10), "/api/chat")
    assert sent.body["options"] == {"num_ctx": context, "num_predict": 50, "temperature": 0, "seed": 7}
    assert [sent.body[name] for name in ("format", "stream", "truncate", "shift")] == [SCHEMA, False, False, False]


def test_perplexity(server, monkeypatch):
    monkeypatch.setenv("PERPLEXITY_API_KEY", KEY)
    done = server.ask(RESPONSE, provider="perplexity")
    [sent] = server.requests
    assert (done.text, done.usage) == ("hi", Tokens(5, 5, 10))
    assert (sent.path, sent.headers["authorization"]) == ("/v1/responses", f"Bearer {KEY}")
    turn = {"type": "message", "role": "user", "content": "Hello"}
    assert sent.body == {"model": "m", "input": [turn], "instructions": "Be brief.", "max_output_tokens": 50}


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", "Here:\r\n```\r\n{}\r\n```\r\nDone.", "```json {}```"])
@pytest.mark.parametrize("text", ["`a`", "a```b", "run ```sh\nls\n``` first"])
def test_backticks_in_a_string_do_not_end_a_fence(wrapping, text):
    assert reply_data(wrapping.format(json.dumps([text]))) == [text]
