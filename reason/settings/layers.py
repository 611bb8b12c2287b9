"""Merge the layers of configuration, weakest first: defaults, user, project, `--config`, flags."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from reason.settings import rules
from reason_contracts.codec import structure
from reason_contracts.config import Config, ExternalCommand, Releases, Resolution, Run, provider_id
from reason_contracts.errors import ConfigurationError, InputError

DEFAULTS = Run(max_tokens=16_000, timeout_ms=300_000, format="human")


class Settings(NamedTuple):
    """The merged configuration. `origins` names the layer that set each key, such as "run.model"."""

    config: Config
    origins: dict[str, str]
    sources: tuple[str, ...]


def _raise_first(problems: Iterable[rules.Problem], origin: object) -> None:
    for path, advice in problems:
        raise ConfigurationError(f"{origin}: {path}: {advice}")


def read_layer(document: Any, path: Path) -> Config:
    """Validate the parsed contents of one configuration file."""
    _raise_first(rules.secret_fields(document), path)
    if isinstance(document, dict) and "schema_version" not in document:
        raise ConfigurationError(f'{path}: schema_version is missing; add "schema_version": "reason-config-v1"')
    try:
        config = structure(document, Config, str(path))
    except InputError as error:
        raise ConfigurationError(str(error)) from None
    _raise_first(rules.problems(config), path)
    return config


def combine(layers: Mapping[str, Config], run: Mapping[str, Any], command: Mapping[str, Any]) -> Settings:
    """Merge `layers` with the flags: `run` for the `run` block, and `command` for the external command."""
    flags = Config("reason-config-v1", Run(**run))
    _raise_first(rules.problems(flags), "the flags")
    config, origins = Config("reason-config-v1"), {}
    for name, layer in {"default": Config("reason-config-v1", DEFAULTS), **layers, "flag": flags}.items():
        if len({provider_id(each) for each in (layer.run.provider, config.run.provider) if each}) > 1:
            # A model, an address and a price belong to the provider that they were set for.
            config.run = attrs.evolve(config.run, **dict.fromkeys(("model", "base_url", *rules.PRICING)))
        sections: dict[str, type] = {"run": Run, "resolution": Resolution}
        if name != "project":  # A repository must not choose who may sign updates.
            sections["update"] = Releases
        for section, cls in sections.items():
            for field in attrs.fields_dict(cls):
                if (value := getattr(getattr(layer, section), field)) is not None:
                    setattr(getattr(config, section), field, value)
                    origins[f"{section}.{field}"] = name
        for key, database in (layer.databases or {}).items():
            config.databases = {**(config.databases or {}), key: database}
            origins[f"databases.{key}"] = name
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
    _raise_first([*rules.problems(config.resolution, "resolution."), *rules.combined_problems(config)], "configuration")
    return Settings(config, origins, tuple(layers))
