"""From nothing to a model that answers: a key, an optional trial call, then the default."""

from reason.admin.auth import Keys, key_trouble
from reason.admin.default_model import Draft, choose
from reason.settings.layers import Settings
from reason_contracts.errors import CredentialsError
from reason_contracts.generation import Generation, Message, Prompt
from reason_contracts.results.accounts import SetUp


def live_check(settings: Settings) -> Generation:
    """One short call, which holds nothing of the user's."""
    from reason.models.options import ModelOptions
    from reason.models.request import request

    model = ModelOptions(settings).open()
    prompt = Prompt("Answer in JSON.", (Message("user", 'Reply with exactly {"ok": true}'),))
    request(model, prompt, str).required(model, "reply")
    return model.generation()


def set_up(chosen: Draft, keys: Keys, *, live: bool) -> SetUp:
    """The configuration is written last, so a failure leaves it as it was."""
    source = keys.source(chosen.provider, chosen.settings.config.run.base_url)
    if trouble := key_trouble(chosen.provider, source):
        raise CredentialsError("; run: ".join(trouble), source)
    call = live_check(chosen.settings) if live else None
    saved = choose(chosen, keys)
    return SetUp(
        provider=saved.provider,
        model=saved.model,
        compatibility=saved.compatibility,
        credential_source=source,
        config_path=saved.config_path,
        dropped=saved.dropped,
        live_readiness="passed" if call else "skipped",
        live_provider_attempts=call.provider_attempts if call else 0,
        live_total_tokens=call.usage.total_tokens if call else None,
        first_command='reason "What is twice the price?" --fact price=21',
    )
