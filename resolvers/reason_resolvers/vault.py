"""Store secrets in the operating system's keyring. There is no fallback to a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from reason_contracts.errors import ReasonError
from reason_resolvers import vault_parts
from reason_resolvers.timeout import within

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

Result = TypeVar("Result")

SERVICE = "reason"
TIMEOUT_SECONDS = 5.0


class VaultUnavailableError(ReasonError):
    failure_class = "credential_store_unavailable"
    task_execution = "not_started"
    result_trust = "no_result"


def get(account: str, *, seconds: float = TIMEOUT_SECONDS) -> str | None:
    return _call_keyring(lambda store: vault_parts.read(store, SERVICE, account), seconds)


def put(account: str, secret: str, *, seconds: float = TIMEOUT_SECONDS) -> None:
    _call_keyring(lambda store: vault_parts.write(store, SERVICE, account, secret), seconds)
    # Some backends accept a write and keep nothing.
    if get(account, seconds=seconds) != secret:
        raise VaultUnavailableError("the keyring did not keep the secret; set up one that does")


def remove(account: str, *, seconds: float = TIMEOUT_SECONDS) -> bool:
    """Remove a secret, and return whether there was one."""
    if not _call_keyring(lambda store: vault_parts.delete(store, SERVICE, account), seconds):
        return False
    if get(account, seconds=seconds) is not None:
        raise VaultUnavailableError("the keyring did not remove the secret; remove it by hand")
    return True


def _call_keyring(operation: Callable[["KeyringBackend"], Result], seconds: float) -> Result:
    import keyring

    try:
        return within(seconds, lambda: operation(keyring.get_keyring()))
    except TimeoutError:
        raise VaultUnavailableError("the keyring did not answer; unlock it") from None
    except Exception as error:  # Each backend has its own errors, whose text could hold the secret.
        raise VaultUnavailableError(
            f"the keyring cannot be used ({type(error).__name__}); start or unlock it"
        ) from None
