import time
from types import SimpleNamespace

import attrs
import pytest

from reason.models import hosted
from reason.models.failures import classify_failure
from reason.models.post import MAX_REPLY_BYTES, HttpReply
from reason_contracts.errors import ReasonError
from tests.models.serving import KEY, PROMPT, chat, error, model_for


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(hosted, "time", SimpleNamespace(monotonic=time.monotonic, sleep=slept.append))
    return slept


@pytest.mark.parametrize(
    ("reply", "kind", "attempts"),
    [
        (error(401, KEY[:12]), "credentials", 1),
        (error(400, f"API_KEY_INVALID {KEY}"), "credentials", 1),
        (error(429, f"insufficient_quota {KEY}"), "quota", 1),
        (error(429, f"see billing for the quota of {KEY}"), "rate_limit", 4),
        (error(429, headers={"retry-after": "9999"}), "rate_limit", 1),
        (error(503, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}), "provider_unavailable", 1),
        (error(503, headers={"retry-after": "nan"}), "provider_unavailable", 4),
        (error(504), "timeout", 1),
        (error(404, "x" * 285 + KEY), "invalid_request", 1),
        (error(400, "bad schema"), "invalid_request", 2),
        (error(307, headers={"location": "/elsewhere"}), "protocol", 1),
        ({"error": {"code": 402, "message": KEY}}, "quota", 1),
        ({"error": {"code": 429, "message": KEY}}, "rate_limit", 4),
        ({"choices": [chat("half")["choices"][0] | {"error": {"code": "server_error"}}]}, "provider_unavailable", 4),
        (b"<html>", "protocol", 1),
        ({"choices": [{"message": {"content": 3}}]}, "protocol", 1),
        (chat("x" * MAX_REPLY_BYTES), "protocol", 1),
        (lambda handler: None, "transport", 1),
    ],
)
def test_failures_have_a_class_and_no_key(server, monkeypatch, waits, reply, kind, attempts):
    monkeypatch.setenv("REASON_API_KEY", KEY)
    with pytest.raises(ReasonError) as raised:
        server.ask(*[reply] * 5)
    assert (raised.value.failure_class, len(server.requests)) == (kind, attempts)
    assert KEY[:10] not in str(raised.value)


def test_qwen_has_its_own_words_for_a_quota():
    assert classify_failure("qwen", HttpReply(429, "", "insufficient_quota"), ()).failure_class == "rate_limit"
    assert classify_failure("qwen", HttpReply(400, "", "Arrearage"), ()).failure_class == "quota"


def test_retry_after_is_honoured(server, waits):
    done = server.ask(error(429, headers={"retry-after": "7"}), (429, {"retryDelay": "2s"}, {}), chat())
    assert (done.provider_attempts, waits) == (3, [7, 2])


def test_a_refused_parameter_stays_out(server):
    server.replies += [error(400, "'temperature' does not support 0"), chat(), chat()]
    model = model_for("openai-compatible", base_url=server.url)
    assert [model.complete(PROMPT).provider_attempts for _ in range(2)] == [2, 1]
    assert ["temperature" in request.body for request in server.requests] == [True, False, False]
    assert "response_format" in server.requests[-1].body


@pytest.mark.parametrize(
    "complaint",
    [
        "max_tokens: 16000 > 8192, which is the maximum allowed",
        "max tokens must be less than or equal to 8192",
        "This model's maximum context length is 8192 tokens",
    ],
)
def test_a_refused_limit_is_lowered_and_stays_so(server, complaint):
    server.replies += [error(400, complaint), chat(), chat()]
    model = model_for("openai-compatible", base_url=server.url, max_tokens=16_000)
    assert [model.complete(attrs.evolve(PROMPT, max_tokens=None)).text for _ in range(2)] == ["hi", "hi"]
    assert [request.body["max_tokens"] for request in server.requests] == [16_000, 4_096, 4_096]


def test_one_deadline_covers_a_reply_that_drips(server):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(100):
            handler.wfile.write(b" ")
            time.sleep(0.05)

    with pytest.raises(ReasonError) as raised:
        server.ask(drip, timeout_ms=300)
    assert raised.value.failure_class == "timeout"


def test_loopback_takes_no_proxy_and_no_stored_key(server, monkeypatch, stored):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    stored["provider:openai:account:default"] = KEY
    server.ask(chat(), provider="openai")
    [sent] = server.requests
    assert (sent.path, sent.headers["authorization"]) == ("/v1/chat/completions", None)
