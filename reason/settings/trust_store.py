"""Keeping the record of trusted projects."""

from pathlib import Path

from reason.evidence.disk import read_document
from reason.settings import trust
from reason.settings.files import read_layer, save_private
from reason.settings.places import PROJECT_CONFIG, config_folder
from reason_contracts.codec import structure
from reason_contracts.config import Config
from reason_contracts.errors import InputError, ProjectTrustError
from reason_contracts.trust import Approval, Revocation, TrustedProject, TrustList, TrustStatus, TrustStore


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


def trust_status(project: Path, config: Config | None = None) -> TrustStatus:
    """`config` is the project's, where it has been read already, so that what is trusted is what will be used."""
    return trust.status(project.resolve(), config or read_layer(project / PROJECT_CONFIG), _store())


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
