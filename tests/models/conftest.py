import pytest

from reason.models.providers import PROVIDERS
from reason_resolvers import vault
from tests.models.serving import Server


@pytest.fixture
def server():
    with Server() as started:
        yield started
        started.shutdown()


@pytest.fixture(autouse=True)
def stored(monkeypatch):
    """The keyring, as a dictionary. No key of the developer's is in reach."""
    for variable in filter(None, (provider.key_variable for provider in PROVIDERS.values())):
        monkeypatch.delenv(variable, raising=False)
    keys = {}
    monkeypatch.setattr(vault, "get", keys.get)
    return keys
