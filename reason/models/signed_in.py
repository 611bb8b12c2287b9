"""Call a model through a signed-in command-line tool, with its tool use turned off."""

import json
import os
import re
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from reason.models.programs import PROGRAMS, Program, ReportedError
from reason.models.providers import Provider
from reason_contracts.errors import ConfigurationError, CredentialsError, ProviderError
from reason_contracts.generation import Completion, Prompt, Transport
from reason_resolvers import process
from reason_resolvers.command import bare_environment

_USER_VARIABLES = ("HOME", "USER", "USERPROFILE", "APPDATA")
_NETWORK_VARIABLES = ("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "NODE_EXTRA_CA_CERTS")


def signed_in(provider: Provider, model: str | None) -> Transport:
    """Return the transport for a provider that is a command-line tool."""
    if provider.name not in PROGRAMS:
        raise ProviderError(
            "unsupported_capability",
            f"{provider.name} is not run: reason knows no sure way to turn its tools off (apply_patch and view_image"
            " stay on), and text in the evidence could command them; use another tool, or a provider with a key",
        )
    return partial(_complete, PROGRAMS[provider.name], model)


def _complete(program: Program, model: str | None, prompt: Prompt, seconds: float) -> Completion:
    name, deadline = program.command[0], time.monotonic() + seconds
    env = bare_environment() | {
        key: os.environ[key] for key in (*_USER_VARIABLES, *_NETWORK_VARIABLES, *program.inherited) if key in os.environ
    }
    conversation = {"system": prompt.system, "messages": [attrs.asdict(message) for message in prompt.messages]}
    # The tool may take @PATH as a file to attach.
    stdin = json.dumps(conversation, ensure_ascii=False).replace("@", r"\u0040").encode(errors="replace")

    def run(command: list[str], data: bytes = b"") -> process.Finished:
        done = process.run(command, env=env, cwd=folder, stdin=data, timeout=deadline - time.monotonic())
        if done.outcome == "timed_out":
            raise ProviderError("timeout", f"{name} did not reply in {seconds:g} s; raise --timeout-ms")
        if done.cause:
            raise ConfigurationError(f"{name} cannot be started ({done.cause}); install it and sign in")
        return done

    with TemporaryDirectory() as folder:
        env |= program.variables(folder, prompt.max_tokens)
        env |= {program.effort_variable: prompt.effort} if program.effort_variable and prompt.effort else {}
        for path, text in program.files().items():
            Path(folder, path).parent.mkdir(exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        if program.versions:
            _check_version(name, run([name, "--version"]).stdout.head, *program.versions)
        return _parse_output(program, run([*program.command, *([f"--model={model}"] if model else [])], stdin))


def _check_version(name: str, printed: bytes, first: tuple[int, ...], end: tuple[int, ...]) -> None:
    found = re.search(rb"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", printed)
    if not found or not first <= tuple(map(int, found.groups())) < end:
        low, high = (".".join(map(str, version)) for version in (first, end))
        raise ProviderError(
            "unsupported_capability",
            f"reason can turn the tools of {name} off only from version {low} and before {high}; install such a one",
        )


def _parse_output(program: Program, done: process.Finished) -> Completion:
    """Return the completion, or raise. The tool's error message is never shown, since it could hold a secret."""
    name, message = program.command[0], done.stderr.head.decode(errors="replace")
    try:
        completion = program.read(done.stdout.head.decode(errors="replace"))
        if done.exit_code == 0:
            return completion
        message += completion.text
    except ReportedError as error:
        message += str(error)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        if not done.exit_code:
            raise ProviderError("protocol", f"{name} gave no result; update it, and check that it runs") from None
    if re.search(r"/login|authenticat|auth ?(method|error)", message, re.I):
        raise CredentialsError(f"{name} is not signed in; {program.sign_in}")
    raise ProviderError("provider_error", f"{name} reported a failure; update it, or run it by itself to see why")
