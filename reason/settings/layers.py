"""Putting the layers together: defaults, user, project, `--config`, then flags."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from reason.settings import rules
from reason_contracts.codec import structure
from reason_contracts.config import Config, ExternalCommand, Releases, Resolution, Run, provider_id
from reason_contracts.errors import ConfigurationError, InputError

DEFAULTS = Run(max_tokens=1_024, timeout_ms=120_000, format="human")


class Settings(NamedTuple):
    """`origins` names the layer that set each key, such as "run.model"."""

    config: Config
    origins: dict[str, str]
    sources: tuple[str, ...]


def _refuse(flaws: Iterable[rules.Flaw], origin: object) -> None:
    for path, advice in flaws:
        raise ConfigurationError(f"{origin}: {path}: {advice}")


def read_layer(document: Any, path: Path) -> Config:
    _refuse(rules.secret_fields(document), path)
    try:
        config = structure(document, Config, str(path))
    except InputError as error:
        raise ConfigurationError(str(error)) from None
    _refuse(rules.flaws(config), path)
    return config


def combine(layers: Mapping[str, Config], run: Mapping[str, Any], command: Mapping[str, Any]) -> Settings:
    """`run` holds the flags for the `run` block, and `command` those for the external command."""
    flags = Config("reason-config-v1", Run(**run))
    _refuse(rules.flaws(flags), "the flags")
    config, origins = Config("reason-config-v1"), {}
    for name, layer in {"default": Config("reason-config-v1", DEFAULTS), **layers, "flag": flags}.items():
        if len({provider_id(each) for each in (layer.run.provider, config.run.provider) if each}) > 1:
            # A model, an address and a price belong to the provider that they were set for.
            config.run = attrs.evolve(config.run, **dict.fromkeys(("model", "base_url", *rules.PRICING)))
        for section, cls in (("run", Run), ("resolution", Resolution), *[("update", Releases)] * (name != "project")):
            for field in attrs.fields_dict(cls):
                if (value := getattr(getattr(layer, section), field)) is not None:
                    setattr(getattr(config, section), field, value)
                    origins[f"{section}.{field}"] = name
    if command:
        configured = config.resolution.external_command
        if "program" in command:
            configured = ExternalCommand(
                program=command["program"], admission=configured.admission if configured else None
            )
        if configured is None:
            raise ConfigurationError("the --resolver flags need --resolver-command, or a configured external_command")
        config.resolution.external_command = attrs.evolve(configured, **command)
        origins["resolution.external_command"] = "flag"
    _refuse([*rules.flaws(config.resolution, "resolution."), *rules.combined_flaws(config)], "configuration")
    return Settings(config, origins, tuple(layers))
