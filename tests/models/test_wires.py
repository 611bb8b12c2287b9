import json
import sys
from types import SimpleNamespace

import pytest

from reason.models import clouds
from reason.models.hosted import Hosted
from reason.models.providers import PROVIDERS
from reason.models.request import read_completion
from reason_contracts.errors import ProviderError
from reason_contracts.generation import Tokens
from tests.models.serving import KEY, PROMPT, SCHEMA, chat, error

GEMINI = {
    "candidates": [{"content": {"parts": [{"text": "hm", "thought": True}, {"text": "hi"}]}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 2, "thoughtsTokenCount": 3},
}
BLOCKS = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "hi"}]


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
