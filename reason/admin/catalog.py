"""List the models that can be chosen, with what `models qualify` has measured of each."""

import attrs

from reason.admin.auth import Keys
from reason.models.listing import served_models
from reason.models.providers import provider_named
from reason.models.qualifications import recorded
from reason_contracts.config import Run, provider_id
from reason_contracts.errors import ConfigurationError
from reason_contracts.results.accounts import Catalog, Compatibility, DefaultModel, KeySource, ListedModel, Tier

_COMPATIBILITY: dict[Tier | None, Compatibility] = {"full": "validated", "shallow": "observed"}
_UNMEASURED = "Not measured: reason's developers ran no hosted model. Measure it with `reason models qualify`."


def default_model(run: Run) -> DefaultModel | None:
    return DefaultModel(provider_named(run.provider).name, run.model) if run.provider and run.model else None


def describe_model(run: Run, key: KeySource, *, is_default: bool) -> ListedModel:
    provider, qualification = provider_named(run.provider or ""), recorded(run)
    tier = qualification.tier if qualification else None
    return ListedModel(
        provider=provider.name,
        model=run.model or "",
        compatibility=_COMPATIBILITY.get(tier, "limited"),
        availability="answered" if qualification else "unverified",
        general_use=tier == "full",
        recommended=tier == "full",
        evidence="local_qualification" if qualification else "none",
        note=f"{qualification.right} of {qualification.questions} right on {qualification.qualified_at[:10]}."
        if qualification
        else _UNMEASURED,
        configured_default=is_default,
        credential_status=key,
        tier=tier,
    )


def catalog(run: Run, name: str | None = None, *, configured: bool = False) -> Catalog:
    """The default model, and unless only that is wanted, those that the provider with this `name` says it serves."""
    default, keys = default_model(run), Keys()
    provider = provider_named(name) if name else None
    is_own = default is not None and (provider is None or provider.name == default.provider)
    models = []
    if default and is_own:
        models.append(describe_model(run, keys.source(provider_named(default.provider), run.base_url), is_default=True))
    if provider and provider.has_listing and not configured:
        address = run.base_url if provider_id(run.provider or "") == provider.name else None
        if not (address or provider.base_url):
            raise ConfigurationError(
                f"{provider.name} has no address yet; run: reason setup --provider {provider.name}"
            )
        key = keys.source(provider, address)
        served = (model for model in served_models(provider, address) if not (is_own and model == run.model))
        runs = (attrs.evolve(run, provider=provider.name, model=model, base_url=address) for model in served)
        models += (describe_model(each, key, is_default=False) for each in runs)
    return Catalog(configured_default=default, models=tuple(models))
