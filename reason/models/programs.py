"""The signed-in command-line tools: how to run each with its tool use off, and how to parse its output."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from reason.models.wires import anthropic_usage, tokens
from reason_contracts.generation import Completion

TASK = "The input is a conversation in JSON. Follow its system text and write the next reply."


class ReportedError(Exception):
    """A failure that the tool reported in its output."""


class Program(NamedTuple):
    """How to run one tool.

    `inherited` names the environment variables that are passed on. `variables` returns more, given the working folder
    and the token limit. `files` gives what to write there. `versions` is the supported range, end excluded; it is
    set where another version could silently ignore the settings.
    """

    command: tuple[str, ...]
    read: Callable[[str], Completion]
    inherited: tuple[str, ...]
    variables: Callable[[str, int | None], dict[str, str]]
    files: Callable[[], Mapping[str, str]] = dict
    versions: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    sign_in: str = "run it and sign in"
    effort_variable: str | None = None


def _read_claude(output: str) -> Completion:
    reply = json.loads(output)
    if reply.get("is_error"):
        raise ReportedError(reply.get("result"))
    usage = tokens(*anthropic_usage(reply))
    # With no tools, a second turn is the rest of a reply that was cut off, and `result` has only that.
    is_cut_off = reply.get("stop_reason") == "max_tokens" or reply.get("num_turns", 1) > 1
    return Completion(reply["result"].strip(), usage, is_cut_off)


def _claude_settings() -> str:
    """Of the user's settings, only the program that gives the key."""
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    try:
        return json.dumps({"apiKeyHelper": json.loads((folder / "settings.json").read_bytes())["apiKeyHelper"]})
    except (OSError, ValueError, LookupError, TypeError):
        return "{}"


def _read_gemini(output: str) -> Completion:
    reply = json.loads(output)
    if reply.get("error"):
        raise ReportedError(reply["error"])
    counts = [model["tokens"] for model in reply.get("stats", {}).get("models", {}).values()]
    sent, total = (sum(int(count[name]) for count in counts) for name in ("prompt", "total"))
    return Completion(reply["response"].strip(), tokens(sent, total - sent) if counts else tokens(None, None))


def _read_opencode(output: str) -> Completion:
    events = [json.loads(line) for line in output.split("\n") if line.strip()]
    if errors := [event for event in events if event["type"] == "error"]:
        raise ReportedError(errors)
    text = "".join(event["part"]["text"] for event in events if event["type"] == "text")
    steps = [event["part"] for event in events if event["type"] == "step_finish"]
    counts = [step["tokens"] for step in steps]
    sent = sum(int(count["input"] + count["cache"]["read"] + count["cache"]["write"]) for count in counts)
    received = sum(int(count["output"] + count["reasoning"]) for count in counts)
    return Completion(text.strip(), tokens(sent, received), steps[-1]["reason"] == "length")


def _read_copilot(output: str) -> Completion:
    if not output.strip():
        raise ValueError
    return Completion(output.strip(), tokens(None, None))


def _opencode_variables(folder: str, limit: int | None) -> dict[str, str]:
    """Use an empty home, to hide the user's MCP servers and plugins, but the real data folder, for the sign-in."""
    return {
        "HOME": folder,
        "USERPROFILE": folder,
        "XDG_DATA_HOME": os.environ.get("XDG_DATA_HOME") or str(Path.home() / ".local/share"),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
        "OPENCODE_DISABLE_PROJECT_CONFIG": "true",
        "OPENCODE_CONFIG_CONTENT": json.dumps({"permission": {"*": "deny"}, "share": "disabled"}),
    }


_GOOGLE_CLOUD = ("GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION", "GOOGLE_GENAI_USE_VERTEXAI")
_GEMINI_SETTINGS = {
    "tools": {"core": [], "discoveryCommand": ""},
    "hooksConfig": {"enabled": False},
    "experimental": {"enableAgents": False},
}
# Gemini and Copilot take an empty list as no restriction, so theirs hold a name that matches nothing.
_UNMATCHED_NAME = "reason-allows-none"

PROGRAMS = {
    "claude-cli": Program(
        (
            *("claude", "--print", "--output-format", "json", "--no-session-persistence", "--disable-slash-commands"),
            # `--tools` alone leaves MCP servers on, and `--strict-mcp-config` leaves hooks on.
            *("--tools", "", "--strict-mcp-config", "--setting-sources", "", "--system-prompt", TASK),
            *("--settings", "settings.json"),
        ),
        _read_claude,
        ("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"),
        lambda folder, limit: {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(limit)} if limit else {},
        lambda: {"settings.json": _claude_settings()},
        effort_variable="CLAUDE_CODE_EFFORT_LEVEL",
    ),
    "gemini-cli": Program(
        (
            *("gemini", "--output-format=json", "--extensions=none", f"--allowed-mcp-server-names={_UNMATCHED_NAME}"),
            *("--policy=deny.toml", "--admin-policy=deny.toml", f"--prompt={TASK}"),
        ),
        _read_gemini,
        ("GEMINI_CLI_HOME", "GEMINI_API_KEY", "GOOGLE_API_KEY", *_GOOGLE_CLOUD),
        # It reads a folder's settings only if it trusts the folder.
        lambda folder, limit: {"GEMINI_CLI_TRUST_WORKSPACE": "true"},
        lambda: {
            ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS),
            # An empty file stops its search for a .env in the parent folders, which are shared.
            ".gemini/.env": "",
            "deny.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
        },
        sign_in="set GEMINI_API_KEY; signing in with a personal account is reported to have ended",
    ),
    "opencode-cli": Program(
        ("opencode", "run", "--format=json", "--title=reason", TASK),
        _read_opencode,
        (),
        _opencode_variables,
        versions=((1, 1, 1), (2,)),
    ),
    "copilot-cli": Program(
        ("copilot", "-s", "--no-ask-user", f"--available-tools={_UNMATCHED_NAME}", "--disable-builtin-mcps"),
        _read_copilot,
        ("COPILOT_GITHUB_TOKEN",),
        # An empty home hides the user's MCP servers, hooks and plugins.
        lambda folder, limit: {"COPILOT_HOME": folder, "COPILOT_AUTO_UPDATE": "false"},
        sign_in="set COPILOT_GITHUB_TOKEN",
    ),
}
