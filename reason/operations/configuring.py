"""Loading the settings, and keeping the record of trusted projects."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from reason.operations.disk import StrPath, read_document, write_atomically
from reason.settings import layers, trust
from reason.settings.layers import Settings
from reason.settings.places import PROJECT_CONFIG, config_folder, layer_paths
from reason_contracts.codec import structure, to_json, unstructure
from reason_contracts.config import Config, EffectiveConfig, Layer, Setting
from reason_contracts.failures import ConfigurationError, InputError, ProjectTrustError
from reason_contracts.trust import Approval, Revocation, TrustedProject, TrustList, TrustStatus, TrustStore


def read_layer(path: Path, *, optional: bool = True) -> Config | None:
    if optional and not path.exists():
        return None
    try:
        return layers.read_layer(read_document(path), path)
    except InputError as error:
        raise ConfigurationError(str(error)) from None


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
        trust.refuse_untrusted(trust.status(Path.cwd(), found["project"], _store()))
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


def save_private(name: str, document: Any) -> Path:
    return save_secret(name, to_json(document))


def save_secret(name: str, data: bytes) -> Path:
    """Write a file in the user's configuration folder, for its owner's eyes only."""
    path = config_folder() / name
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: it cannot be made: {error.strerror}") from None
    write_atomically(path, data, mode=0o600)
    return path


def _store() -> TrustStore:
    path = config_folder() / "project-trust.json"
    try:
        return (
            structure(read_document(path), TrustStore, str(path))
            if path.exists()
            else TrustStore("reason-project-trust-v1")
        )
    except InputError as error:
        raise ProjectTrustError(f"{error}; repair or remove the file") from None


def trust_status(project: Path) -> TrustStatus:
    return trust.status(project.resolve(), read_layer(project / PROJECT_CONFIG), _store())


def add_trust(project: Path) -> TrustStatus:
    found = trust_status(project)
    if found.state == "missing_config":
        raise ProjectTrustError(f"{found.config_path}: there is no such file to trust")
    if found.state == "forbidden_authority":
        trust.refuse_untrusted(found)
    if found.current_fingerprint:
        store = _store()
        store.projects[found.project_path] = Approval(found.current_fingerprint)
        save_private("project-trust.json", store)
    return trust_status(project)


def list_trust() -> TrustList:
    return TrustList(
        projects=tuple(TrustedProject(path, a.config_fingerprint) for path, a in _store().projects.items())
    )


def revoke_trust(project: Path | None) -> Revocation:
    """Of the project that holds a folder, or with None, of all."""
    store, path = _store(), str(project.resolve()) if project else None
    if project and path not in store.projects:
        path = next((str(folder) for folder in project.resolve().parents if str(folder) in store.projects), path)
    revoked = [known for known in store.projects if path in (None, known)]
    if revoked:
        store.projects = {known: approval for known, approval in store.projects.items() if known not in revoked}
        save_private("project-trust.json", store)
    return Revocation(revoked=len(revoked), project_path=path, all=project is None)
