"""List the models that can be chosen, with what `models qualify` has measured of each."""

import attrs

from reason.admin.auth import Keys
from reason.admin.qualifications import recorded
from reason.models.providers import PROVIDERS, provider_named
from reason_contracts.config import Run
from reason_contracts.results.accounts import Catalog, Compatibility, DefaultModel, ListedModel, Tier

_COMPATIBILITY: dict[Tier | None, Compatibility] = {"full": "validated", "shallow": "observed"}
_UNMEASURED = "Not measured: reason's developers ran no hosted model. Measure it with `reason models qualify`."


def default_model(run: Run) -> DefaultModel | None:
    return DefaultModel(provider_named(run.provider).name, run.model) if run.provider and run.model else None


def describe_model(run: Run, keys: Keys, *, is_default: bool) -> ListedModel:
    provider, qualification = provider_named(run.provider or ""), recorded(run)
    tier = qualification.tier if qualification else None
    return ListedModel(
        provider=provider.name,
        model=run.model or "",
        compatibility=_COMPATIBILITY.get(tier, "limited"),
        availability="answered" if qualification else "unverified",
        general_use=tier == "full",
        recommended=run.model == provider.recommended_model,
        evidence="local_qualification" if qualification else "none",
        note=f"{qualification.right} of {qualification.questions} right on {qualification.qualified_at[:10]}."
        if qualification
        else _UNMEASURED,
        configured_default=is_default,
        credential_status=keys.source(provider, run.base_url),
        tier=tier,
    )


def catalog(run: Run, name: str | None = None, *, configured: bool = False) -> Catalog:
    """List each provider's suggested and configured models. With `configured`, list only the one that `run` names."""
    default, keys, models = default_model(run), Keys(), []
    for provider in [provider_named(name)] if name else PROVIDERS.values():
        chosen = default.model if default and default.provider == provider.name else None
        for model in filter(None, dict.fromkeys([chosen, None if configured else provider.recommended_model])):
            each = attrs.evolve(run, provider=provider.name, model=model, base_url=run.base_url if chosen else None)
            models.append(describe_model(each, keys, is_default=model == chosen))
    return Catalog(configured_default=default, models=tuple(models))
