"""Context: text that a model may read, and no check can."""

from collections.abc import Iterable
from hashlib import sha256

from reason.evidence.disk import read_bytes, shown
from reason.evidence.privacy import PrivateFiles, is_env_file
from reason.readers import registry
from reason.readers.file import File
from reason_contracts.errors import InputError

MAX_FILE_BYTES = 2**20
MAX_BYTES = 4 * 2**20


def read_context(paths: Iterable[str], private: PrivateFiles) -> dict[str, str]:
    """The text of each file that has any, by its name."""
    context = {}
    for path in dict.fromkeys(paths):
        data = read_bytes(path)
        is_private = is_env_file(path) or private.holds(path, sha256(data).hexdigest())
        if text := text_of(File(data, shown(path), private=is_private), MAX_FILE_BYTES):
            context[shown(path)] = text
    if sum(len(text.encode()) for text in context.values()) > MAX_BYTES:
        raise InputError(f"the context is over {MAX_BYTES // 2**20} MiB in all; give large files with -e")
    return context


def text_of(file: File, limit: int) -> str:
    if len(file.data) > limit or file.private or registry.holds_secrets(file.path):
        raise file.refusal(f"context goes to the model, so it cannot be private or over {limit // 2**20} MiB; use -e")
    reader = registry.reader_for(file)
    text: str = registry.read([file], [reader if reader in registry.DOCUMENTS else "text"]).value["text"]
    return text
