"""The code that works around the limits of Windows, run here against stand-ins for those limits."""

import os
from types import SimpleNamespace

import keyring
import pytest
from keyring.backends import Windows

from reason_resolvers import pipes, vault
from reason_resolvers.process import run

TOKEN = "".join(map(str, range(2_000)))


class CredentialError(Exception):
    winerror, funcname = 1168, "CredRead"


class CredentialManager:
    """What keyring's Windows backend calls, with the limit on an entry's size."""

    CRED_TYPE_GENERIC = CRED_PERSIST_ENTERPRISE = 1

    def __init__(self):
        self.entries, self.capacity = {}, 1_000

    def CredRead(self, Type, TargetName):
        if TargetName not in self.entries:
            raise CredentialError
        return self.entries[TargetName]

    def CredWrite(self, credential, flags):
        blob = credential["CredentialBlob"].encode("utf-16-le")
        if len(blob) > 2_560 or len(self.entries) >= self.capacity:
            raise OSError("refused")
        self.entries[credential["TargetName"]] = credential | {"CredentialBlob": blob}

    def CredDelete(self, Type, TargetName):
        del self.entries[TargetName]


@pytest.fixture
def manager(monkeypatch):
    stand_in = CredentialManager()
    monkeypatch.setattr(Windows, "win32cred", stand_in, raising=False)
    monkeypatch.setattr(Windows, "pywintypes", SimpleNamespace(error=CredentialError), raising=False)
    monkeypatch.setattr(keyring, "get_keyring", Windows.WinVaultKeyring)
    return stand_in


def test_a_long_secret_is_kept_replaced_and_removed_whole(manager):
    vault.put("other", "key")
    for secret in (TOKEN, "😀" * 2_000, "short", TOKEN[::-1]):
        vault.put("mcp", secret)
        assert (vault.get("mcp"), vault.get("other")) == (secret, "key")
    assert (vault.remove("mcp"), vault.remove("other"), manager.entries) == (True, True, {})


def test_a_write_that_fails_part_way_leaves_the_old_secret(manager):
    vault.put("mcp", TOKEN)
    manager.capacity = len(manager.entries) + 3
    with pytest.raises(vault.VaultUnavailableError):
        vault.put("mcp", TOKEN[::-1])
    assert vault.get("mcp") == TOKEN
    assert (vault.remove("mcp"), manager.entries) == (True, {})


def test_relayed_pipes_carry_everything_and_keep_the_limits(monkeypatch):
    monkeypatch.setattr(pipes, "RELAYED", True)
    monkeypatch.delattr(os, "set_blocking")
    data, options = os.urandom(3 * 2**20), {"env": os.environ, "supervised": False, "timeout": 20}
    assert run(["cat"], stdin=data, max_output=len(data), **options).stdout.head == data
    assert run(["true"], stdin=data, **options).exit_code == 0
    assert run(["yes"], **options).outcome == "too_much_output"
    assert run(["sleep", "9"], stdin=data, **options | {"timeout": 0.05}).outcome == "timed_out"
