"""Record a model's replies in a `reason-recording-v1` file, and replay them without a network."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Literal

import attrs

from reason_contracts import __version__
from reason_contracts.codec import structure, to_json
from reason_contracts.config import Prompts
from reason_contracts.errors import InputError, ProviderError
from reason_contracts.generation import Call, Completion, Prompt

MAX_BYTES = 256 * 2**20


@attrs.define
class Recorded:
    """One call. A prompt quotes the evidence, so only its digest is stored."""

    prompt_sha256: str
    completion: Completion


@attrs.define
class Recording:
    schema_version: Literal["reason-recording-v1"]
    provider: str
    model: str
    calls: tuple[Recorded, ...]
    # The first release wrote neither field, and had only the short prompts.
    prompts: Prompts = "short"
    cli_version: str = "0.1.0"


def prompt_digest(prompt: Prompt) -> str:
    """Hash a prompt, without its token limit, which varies with the budget."""
    turns = [[message.role, message.content] for message in prompt.messages]
    parts = [prompt.system, turns, prompt.schema, float(prompt.temperature), prompt.seed]
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def load(path: Path) -> Recording:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise ValueError
        return structure(json.loads(path.read_bytes()), Recording, str(path))
    except OSError as error:
        raise InputError(f"{path}: it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError, InputError):
        raise InputError(f"{path}: it is no reason-recording-v1 file; name another") from None


class Recorder:
    """Saves the recording after each call, so that a failed run keeps the replies it got."""

    def __init__(self, provider: str, model: str, prompts: Prompts, save: Callable[[bytes], None]) -> None:
        self._recording = Recording("reason-recording-v1", provider, model, (), prompts, __version__)
        self._save, self._lock = save, threading.Lock()

    def __call__(self, call: Call) -> None:
        with self._lock:
            self._recording.calls += (Recorded(prompt_digest(call.prompt), call.completion),)
            self._save(to_json(self._recording))


class Replay:
    """A transport that answers from a recording. A repeated prompt gets its replies in their recorded order."""

    def __init__(self, path: Path) -> None:
        self._path, self._recording = path, load(path)
        self._replies: dict[str, deque[Completion]] = defaultdict(deque)
        for call in self._recording.calls:
            self._replies[call.prompt_sha256].append(call.completion)

    def __call__(self, prompt: Prompt, seconds: float, /) -> Completion:
        try:
            return self._replies[prompt_digest(prompt)].popleft()
        except IndexError:
            raise ProviderError("invalid_request", self._no_reply()) from None

    def _no_reply(self) -> str:
        release, causes = self._recording.cli_version, "the question, the evidence or a flag has changed"
        again = "run this command with a live model and --record FILE"
        if release != __version__:
            causes = f"it was recorded by reason {release}, and either the prompts have changed since, or {causes}"
            again += f", or replay it with reason {release}"
        return f"{self._path} has no reply to this prompt: {causes}; to record it again, {again}"
