"""Find a provider's API key: in the environment, or else in the keyring."""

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
    """Return the keyring account that holds this provider's key."""
    return f"provider:{provider.name}:account:default"


def is_well_formed(secret: str) -> bool:
    """Return whether a key can be sent in an HTTP header."""
    return re.fullmatch(r"[!-~]{1,16384}", secret) is not None


def find_key(provider: Provider, *, stored: bool = True) -> Key | None:
    """Return the provider's key, if it has one. With `stored=False`, the keyring is not read.

    Raises CredentialsError for a malformed key, and VaultUnavailableError if the keyring cannot be used.
    """
    if (variable := provider.key_variable) is None:
        return None
    if variable in os.environ:
        if not is_well_formed(secret := os.environ[variable].strip()):
            raise CredentialsError(f"{variable} is empty or is no key; correct it or unset it", "invalid_environment")
        return Key(secret, "environment")
    if not stored or (saved := vault.get(account(provider))) is None:
        return None
    if not is_well_formed(saved):
        raise CredentialsError(
            f"the stored key is damaged; run: reason auth login {provider.name} --replace", "invalid_os_store"
        )
    return Key(saved, "os_store")
