"""Keep a secret in several keyring entries, if it is too long for one.

A Windows Credential Manager entry holds 2,560 bytes of UTF-16, which OAuth tokens can exceed. The account's own
entry then holds an index of the parts.
"""

import os
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

# A character takes up to four bytes.
_PART_LENGTH = 600
_INDEX = re.compile(r"reason-parts-v1:([0-9a-f]{8}):([0-9]{1,4})")


def read(store: "KeyringBackend", service: str, account: str) -> str | None:
    """A secret with a part missing counts as absent."""
    entry = store.get_password(service, account)
    if not (names := _part_names(account, entry)):
        return entry
    parts = [part for name in names if (part := store.get_password(service, name))]
    return "".join(parts) if len(parts) == len(names) else None


def write(store: "KeyringBackend", service: str, account: str, secret: str) -> None:
    old_parts = _part_names(account, store.get_password(service, account))
    try:
        store.set_password(service, account, secret)
    except Exception:  # No error type says that an entry is too long.
        if len(secret) <= _PART_LENGTH:
            raise
        _write_parts(store, service, account, secret)
    _delete_entries(store, service, old_parts)


def delete(store: "KeyringBackend", service: str, account: str) -> bool:
    """Return whether there was an entry."""
    if (entry := store.get_password(service, account)) is None:
        return False
    _delete_entries(store, service, _part_names(account, entry))
    store.delete_password(service, account)
    return True


def _write_parts(store: "KeyringBackend", service: str, account: str, secret: str) -> None:
    """The parts get new names and the index is written last, so a failure leaves the old secret whole."""
    parts = [secret[start : start + _PART_LENGTH] for start in range(0, len(secret), _PART_LENGTH)]
    index = f"reason-parts-v1:{os.urandom(4).hex()}:{len(parts)}"
    names = _part_names(account, index)
    try:
        for name, part in zip(names, parts, strict=True):
            store.set_password(service, name, part)
        store.set_password(service, account, index)
    except Exception:
        _delete_entries(store, service, names)
        raise


def _part_names(account: str, entry: str | None) -> list[str]:
    index = _INDEX.fullmatch(entry or "")
    return [f"{account}:part:{index[1]}:{number}" for number in range(int(index[2]))] if index else []


def _delete_entries(store: "KeyringBackend", service: str, names: list[str]) -> None:
    for name in names:
        if store.get_password(service, name) is not None:
            store.delete_password(service, name)
