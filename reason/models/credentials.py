"""A provider's key: from the environment, else from the keyring."""

import os
import re
from typing import Literal

from attrs import field, frozen

from reason.models.providers import Provider
from reason_contracts.errors import CredentialsError
from reason_resolvers import vault


@frozen
class Key:
    secret: str = field(repr=False)
    source: Literal["environment", "os_store"]


def account(provider: Provider) -> str:
    return f"provider:{provider.name}:account:default"


def is_well_formed(secret: str) -> bool:
    """Whether it can go in a header."""
    return re.fullmatch(r"[!-~]{1,16384}", secret) is not None


def find_key(provider: Provider, *, stored: bool = True) -> Key | None:
    """Raises CredentialsError, coded invalid_environment or invalid_os_store, or VaultUnavailableError."""
    if (variable := provider.key_variable) is None:
        return None
    if variable in os.environ:
        if not is_well_formed(secret := os.environ[variable].strip()):
            raise CredentialsError(f"{variable} is empty or is no key; correct it or unset it", "invalid_environment")
        return Key(secret, "environment")
    if not stored or (kept := vault.get(account(provider))) is None:
        return None
    if not is_well_formed(kept):
        raise CredentialsError(
            f"the stored key is damaged; run: reason auth login {provider.name} --replace", "invalid_os_store"
        )
    return Key(kept, "os_store")
