"""A model behind a signed-in command-line tool, with the tool's own tools off."""

import json
import os
import re
from functools import partial
from tempfile import TemporaryDirectory

import attrs

from reason.models.providers import Provider
from reason.models.wires import anthropic_usage, tokens
from reason_contracts.failures import ConfigurationError, CredentialsError, ProviderError
from reason_contracts.generation import Completion, Prompt, Transport
from reason_resolvers import process
from reason_resolvers.command import bare_environment

_CLAUDE = (
    *("claude", "--print", "--output-format", "json", "--no-session-persistence", "--disable-slash-commands"),
    # The first leaves MCP servers on, and the second leaves hooks on.
    *("--tools", "", "--strict-mcp-config", "--setting-sources", ""),
    *("--system-prompt", "The input is a conversation in JSON. Follow its system text and write the next reply."),
)
_SIGN_IN = ("HOME", "USER", "USERPROFILE", "APPDATA", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN")
_NETWORK = ("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "NODE_EXTRA_CA_CERTS")


def signed_in(provider: Provider, model: str | None) -> Transport:
    if provider.name != "claude-cli":
        raise ProviderError(
            "unsupported_capability",
            f"{provider.name} is not run: reason knows no sure way to turn its tools off, and text in the evidence"
            " could command them; use claude-cli, or a provider with a key",
        )
    return partial(_ask_claude, [*_CLAUDE, *([f"--model={model}"] if model else [])])


def _ask_claude(command: list[str], prompt: Prompt, seconds: float) -> Completion:
    env = bare_environment() | {name: os.environ[name] for name in (*_SIGN_IN, *_NETWORK) if name in os.environ}
    if prompt.max_tokens:
        env["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(prompt.max_tokens)
    conversation = {"system": prompt.system, "messages": [attrs.asdict(message) for message in prompt.messages]}
    # The tool may take @PATH as a file to attach.
    stdin = json.dumps(conversation, ensure_ascii=False).replace("@", r"\u0040").encode(errors="replace")
    with TemporaryDirectory() as folder:
        done = process.run(command, env=env, cwd=folder, stdin=stdin, timeout=seconds, keep_stderr=False)
    if done.outcome == "timed_out":
        raise ProviderError("timeout", f"claude did not reply in {seconds:g} s; raise --timeout-ms")
    if done.cause:
        raise ConfigurationError(f"claude cannot be started ({done.cause}); install it and sign in")
    try:
        reply = json.loads(done.stdout.head)
        text, usage = reply["result"].strip(), tokens(*anthropic_usage(reply))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ProviderError("protocol", "claude gave no result; update it, and check that it runs") from None
    if done.exit_code == 0 and not reply.get("is_error"):
        return Completion(text, usage, reply.get("stop_reason") == "max_tokens")
    if re.search(r"/login|authenticat", text, re.I):
        raise CredentialsError("claude is not signed in; run it and sign in")
    raise ProviderError("provider_error", "claude reported a failure; run it by itself to see why")
