"""Loading the settings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from reason.evidence.disk import StrPath
from reason.settings import layers, trust
from reason.settings.files import read_layer
from reason.settings.layers import Settings
from reason.settings.places import layer_paths
from reason.settings.trust_store import trust_status
from reason_contracts.codec import unstructure
from reason_contracts.config import Config, EffectiveConfig, Layer, Setting


def _read_layers(paths: Mapping[str, Path]) -> dict[str, Config]:
    return {name: config for name, path in paths.items() if (config := read_layer(path, optional=name != "explicit"))}


def load_settings(
    explicit: StrPath | None = None,
    *,
    discover: bool = True,
    run: Mapping[str, Any] | None = None,
    command: Mapping[str, Any] | None = None,
) -> Settings:
    """With `discover`, the user's and the project's files are read too, and the project's must be trusted."""
    found = _read_layers(layer_paths(explicit, discover=discover))
    if "project" in found:
        trust.refuse_untrusted(trust_status(Path(), found["project"]))
    return layers.combine(found, run or {}, command or {})


def release_signer(explicit: StrPath | None) -> str | None:
    """Always the user's own, or an explicit file's: no project and no `--no-config` can turn the check off."""
    paths = {name: path for name, path in layer_paths(explicit, discover=True).items() if name != "project"}
    return layers.combine(_read_layers(paths), {}, {}).config.update.signer


def effective(explicit: StrPath | None, *, discover: bool) -> EffectiveConfig:
    """Each value in force, with its layer. A project that is not trusted is listed, and left out."""
    paths = layer_paths(explicit, discover=discover)
    found = _read_layers(paths)
    states = {name: "loaded" if name in found else "missing" for name in paths}
    if "project" in found and (state := trust_status(Path()).state) not in ("trusted", "not_required"):
        states["project"] = state
        del found["project"]
    settings = layers.combine(found, {}, {})
    plain = unstructure(settings.config)
    values = (
        Setting(key, value, origin)
        for block, origin in sorted(settings.origins.items())
        for section, _, name in [block.partition(".")]
        if name in plain[section]
        for key, value in _flattened(block, plain[section][name])
    )
    return EffectiveConfig(tuple(Layer(name, str(path), states[name]) for name, path in paths.items()), tuple(values))


def _flattened(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _flattened(f"{key}.{name}", inner)
    else:
        yield key, value
