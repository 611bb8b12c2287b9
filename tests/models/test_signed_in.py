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

    def run(name, output=None, failure=None, version="1.19.6"):
        output = output or "\n".join(map(json.dumps, REPLIES.get(name, ()))) or "hi"
        (tmp_path / name).write_text(f"#!{sys.executable}\n{output=}\n{failure=}\n{version=}{STAND_IN}")
        (tmp_path / name).chmod(0o700)
        done = model_for(f"{name}-cli", "m").complete(attrs.evolve(PROMPT, messages=(Message("user", "see @notes"),)))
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
    assert bool(seen["files"]) == (name == "gemini")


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
