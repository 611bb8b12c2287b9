"""Reading and writing the files of the configuration folder."""

from pathlib import Path
from typing import Any

from reason.evidence.disk import read_document, write_atomically
from reason.settings import layers
from reason.settings.places import config_folder
from reason_contracts.codec import to_json
from reason_contracts.config import Config
from reason_contracts.errors import ConfigurationError, InputError


def read_layer(path: Path, *, optional: bool = True) -> Config | None:
    if optional and not path.exists():
        return None
    try:
        return layers.read_layer(read_document(path), path)
    except InputError as error:
        raise ConfigurationError(str(error)) from None


def save_private(name: str, document: Any) -> Path:
    return save_secret(name, to_json(document))


def save_secret(name: str, data: bytes) -> Path:
    """Write a file in the user's configuration folder, for its owner's eyes only."""
    path = config_folder() / name
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: it cannot be made: {error.strerror}") from None
    write_atomically(path, data, mode=0o600)
    return path
