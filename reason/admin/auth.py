"""Store providers' keys in the keyring, and report where each key would come from."""

import os
from collections.abc import Callable

from reason.models.connecting import may_get_stored_key
from reason.models.credentials import account, find_key, is_well_formed
from reason.models.providers import PROVIDERS, Provider, provider_named
from reason_contracts.addresses import is_local
from reason_contracts.errors import ConfigurationError, CredentialsError, suggest
from reason_contracts.results.accounts import KeyChange, KeySource, KeyStatus, Presence, StorePresence
from reason_resolvers import vault

KEYED = {name: provider for name, provider in PROVIDERS.items() if provider.key_variable}


def keyed_provider(name: str) -> Provider:
    """Return the named provider, which must be one that takes a key."""
    try:
        provider = provider_named(name)
    except ConfigurationError:
        # What was typed may be a key in the wrong place, so it is not repeated.
        raise ConfigurationError(f"there is no such provider; {suggest(name, KEYED)}") from None
    if provider.name not in KEYED:
        raise CredentialsError(f"reason keeps no key for {provider.name}, which needs none or has its own sign-in")
    return provider


def uses_stored_key(provider: Provider, base_url: str | None) -> bool:
    return provider.name in KEYED and may_get_stored_key(provider, base_url)


def _presence(secret: str | None) -> Presence:
    return "missing" if secret is None else "present" if is_well_formed(secret) else "invalid"


_STORE_SOURCES: dict[StorePresence, KeySource] = {
    "present": "os_store",
    "missing": "missing",
    "invalid": "invalid_os_store",
    "unavailable": "credential_store_unavailable",
}


class Keys:
    """Looks up keys. After one failure the keyring is not asked again, so there is at most one timeout."""

    def __init__(self) -> None:
        self.store_failed = False

    def stored(self, provider: Provider) -> StorePresence:
        if not self.store_failed:
            try:
                return _presence(vault.get(account(provider)))
            except vault.VaultUnavailableError:
                self.store_failed = True
        return "unavailable"

    def status(self, provider: Provider) -> KeyStatus:
        variable, stored = provider.key_variable or "", self.stored(provider)
        source = _environment_source(provider) or _STORE_SOURCES[stored]
        environment = _presence(os.environ[variable].strip() if variable in os.environ else None)
        return KeyStatus(provider.name, account(provider), variable, environment, stored, source)

    def source(self, provider: Provider, base_url: str | None = None) -> KeySource:
        if source := _environment_source(provider):
            return source
        if uses_stored_key(provider, base_url):
            return _STORE_SOURCES[self.stored(provider)]
        return "missing_environment" if provider.name in KEYED and not is_local(base_url) else "not_required"


def _environment_source(provider: Provider) -> KeySource | None:
    try:
        return "environment" if find_key(provider, stored=False) else None
    except CredentialsError:
        return "invalid_environment"


def key_trouble(provider: Provider, source: KeySource) -> tuple[str, str] | None:
    """Return why the key cannot be used and the command that fixes it, or None if it can be used."""
    variable, login = provider.key_variable, f"reason auth login {provider.name}"
    export = f"read -rs {variable} && export {variable}"
    return {
        "missing_environment": (f"{variable} is not set, and a stored key goes to no other address", export),
        "missing": (f"there is no key for {provider.name}", login),
        "invalid_environment": (f"{variable} is empty or is no key", f"unset {variable}"),
        "invalid_os_store": (f"the stored key for {provider.name} is damaged", f"{login} --replace"),
        "credential_store_unavailable": (f"the keyring is locked or absent, and {variable} is not set", export),
    }.get(source)


def statuses(name: str | None) -> tuple[KeyStatus, ...]:
    return tuple(map(Keys().status, [keyed_provider(name)] if name else KEYED.values()))


def environment_key(provider: Provider) -> str:
    if key := find_key(provider, stored=False):
        return key.secret
    raise CredentialsError(f"{provider.key_variable} is not set; set it, or leave out --from-env")


def _is_replacement(provider: Provider, *, allowed: bool) -> bool:
    """Return whether a key is already stored. This runs before the prompt, so that nobody types a key in vain."""
    try:
        exists = vault.get(account(provider)) is not None
    except vault.VaultUnavailableError as error:
        raise vault.VaultUnavailableError(f"{error}, or keep the key in {provider.key_variable}") from None
    if exists and not allowed:
        raise CredentialsError(
            f"a key for {provider.name} is stored already; run: reason auth login {provider.name} --replace"
        )
    return exists


def login(provider: Provider, read_key: Callable[[], str], *, replace: bool = False) -> KeyChange:
    replaced = _is_replacement(provider, allowed=replace)
    if not is_well_formed(secret := read_key().strip()):
        raise CredentialsError("that is no key: give one line of printable ASCII without spaces; nothing was stored")
    vault.put(account(provider), secret)
    source = _environment_source(provider) or "os_store"
    return KeyChange("login", provider.name, account(provider), source, stored=True, replaced=replaced)


def logout(provider: Provider) -> KeyChange:
    removed = vault.remove(account(provider))
    return KeyChange(
        "logout", provider.name, account(provider), _environment_source(provider) or "missing", removed=removed
    )
