import pytest

from reason.models.credentials import Key, find_key
from reason.models.providers import PROVIDERS
from reason_contracts.errors import CredentialsError, ReasonError
from tests.models.serving import KEY, model_for


def test_the_environment_comes_before_the_keyring(monkeypatch, stored):
    groq = PROVIDERS["groq"]
    stored["provider:groq:account:default"] = "kept"
    assert find_key(groq) == Key("kept", "os_store")
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    assert find_key(groq) == Key(KEY, "environment")
    assert KEY not in repr(find_key(groq))
    monkeypatch.setenv("GROQ_API_KEY", "")
    with pytest.raises(CredentialsError, match="GROQ_API_KEY is empty"):
        find_key(groq)


def test_a_stored_key_goes_to_no_other_address(stored):
    stored["provider:groq:account:default"] = KEY
    assert model_for("groq").provider == "groq"
    with pytest.raises(CredentialsError, match="no other address"):
        model_for("groq", base_url="https://other.invalid/v1")


@pytest.mark.parametrize(
    ("provider", "model", "message"),
    [
        (None, "m", "no provider is set"),
        ("mistrel", "m", 'did you mean "mistral"'),
        ("mistral", None, "`reason models mistral` lists them"),
        ("bedrock", None, "give --model NAME$"),
        ("mistral", "m", "set MISTRAL_API_KEY"),
        ("openai-compatible", "m", "give --base-url"),
        ("codex-cli", None, "turn its tools off"),
    ],
)
def test_what_is_missing_is_named(provider, model, message):
    with pytest.raises(ReasonError, match=message):
        model_for(provider, model)
