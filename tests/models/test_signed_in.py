import json
import sys
import tomllib
from pathlib import Path

import attrs
import pytest

from reason_contracts.errors import ReasonError
from reason_contracts.generation import Message
from tests.models.serving import KEY, PROMPT, model_for

STAND_IN = """
import json, os, pathlib, sys
if sys.argv[1:] == ["--version"]:
    sys.exit(print(version))
files = {str(path): path.read_text() for path in pathlib.Path().rglob("*") if path.is_file()}
seen = dict(arguments=sys.argv[1:], files=files, stdin=sys.stdin.read(), env=dict(os.environ), folder=os.getcwd())
pathlib.Path(__file__).with_name("seen").write_text(json.dumps(seen))
print(output)
sys.exit(failure)
"""
COUNTS = {"input": 1, "output": 2, "reasoning": 1, "cache": {"read": 3, "write": 1}}
REPLIES = {
    "claude": [{"result": "hi", "usage": {"input_tokens": 5, "output_tokens": 3}}],
    "gemini": [{"response": "hi", "stats": {"models": {"m": {"tokens": {"prompt": 5, "total": 8}}}}}],
    "opencode": [
        {"type": "text", "part": {"text": "hi"}},
        {"type": "step_finish", "part": {"reason": "stop", "tokens": COUNTS}},
    ],
}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))

    def run(name, output=None, failure=None, version="1.19.6", **settings):
        output = output or "\n".join(map(json.dumps, REPLIES.get(name, ()))) or "hi"
        (tmp_path / name).write_text(f"#!{sys.executable}\n{output=}\n{failure=}\n{version=}{STAND_IN}")
        (tmp_path / name).chmod(0o700)
        prompt = attrs.evolve(PROMPT, messages=(Message("user", "see @notes"),))
        done = model_for(f"{name}-cli", "m", **settings).complete(prompt)
        return done, json.loads((tmp_path / "seen").read_text())

    return run


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("claude", "--tools||--strict-mcp-config"),
        ("gemini", "--extensions=none|--allowed-mcp-server-names=reason-allows-none|--policy=deny.toml"),
        ("opencode", "run|--format=json"),
        ("copilot", "--available-tools=reason-allows-none|--disable-builtin-mcps"),
    ],
)
def test_a_tool_gets_only_the_prompt(ask, name, flags):
    done, seen = ask(name)
    assert (done.text, attrs.astuple(done.usage)) == ("hi", (5, 3, 8) if name in REPLIES else (None,) * 3)
    assert flags in "|".join(seen["arguments"])
    assert (seen["arguments"][-1], "GROQ_API_KEY" in seen["env"], "@" in seen["stdin"]) == ("--model=m", False, False)
    assert json.loads(seen["stdin"])["messages"][0]["content"] == "see @notes"
    assert bool(seen["files"]) == (name in ("claude", "gemini"))


def test_settings_turn_off_what_flags_cannot(ask):
    gemini, opencode, copilot = (ask(name)[1] for name in ("gemini", "opencode", "copilot"))
    assert json.loads(gemini["files"][".gemini/settings.json"])["tools"]["core"] == []
    assert tomllib.loads(gemini["files"]["deny.toml"])["rule"][0]["decision"] == "deny"
    assert json.loads(opencode["env"]["OPENCODE_CONFIG_CONTENT"])["permission"] == {"*": "deny"}
    assert Path(opencode["env"]["HOME"]).resolve() == Path(opencode["folder"])
    assert Path(copilot["env"]["COPILOT_HOME"]).resolve() == Path(copilot["folder"])


@pytest.mark.parametrize(
    ("name", "behaviour", "kind"),
    [
        ("claude", {"output": '{"is_error": true, "result": "run /login"}'}, "credentials"),
        ("gemini", {"output": "[]"}, "protocol"),
        ("copilot", {"failure": f"No authentication: {KEY}"}, "credentials"),
        ("copilot", {"failure": KEY}, "provider_error"),
        ("opencode", {"output": '{"type": "error"}'}, "provider_error"),
        ("opencode", {"version": "2.0.0"}, "unsupported_capability"),
        ("opencode", {"version": "1.0.9"}, "unsupported_capability"),
    ],
)
def test_failures_have_a_class_and_no_key(ask, name, behaviour, kind):
    with pytest.raises(ReasonError) as raised:
        ask(name, **behaviour)
    assert (raised.value.failure_class, KEY in str(raised.value)) == (kind, False)


@pytest.mark.parametrize(
    ("ending", "is_cut_off"),
    [
        ({"num_turns": 1}, False),
        ({"num_turns": 2, "stop_reason": "end_turn"}, True),
        ({"stop_reason": "max_tokens"}, True),
    ],
)
def test_the_last_piece_of_claudes_reply_is_not_taken_for_the_whole(ask, ending, is_cut_off):
    assert ask("claude", json.dumps({"result": "hi"} | ending))[0].truncated == is_cut_off


@pytest.mark.parametrize(
    ("settings", "kept"),
    [('{"apiKeyHelper": "get-key", "hooks": {}}', {"apiKeyHelper": "get-key"}), ('{"hooks": {}}', {}), ("{", {})],
)
def test_claude_keeps_only_its_key_helper(ask, tmp_path, settings, kept):
    (tmp_path / "settings.json").write_text(settings)
    _, seen = ask("claude")
    assert json.loads(seen["files"][seen["arguments"][seen["arguments"].index("--settings") + 1]]) == kept


def test_a_tool_gets_its_own_key_and_effort(ask, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    gemini, claude = (ask(name, effort="low")[1]["env"] for name in ("gemini", "claude"))
    assert (gemini["GEMINI_API_KEY"], "GEMINI_API_KEY" in claude) == (KEY, False)
    assert claude["CLAUDE_CODE_EFFORT_LEVEL"] == "low"
