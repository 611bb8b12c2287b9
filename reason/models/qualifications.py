"""Store and look up the results of `models qualify`."""

from hashlib import sha256
from pathlib import Path

import attrs

from reason.evidence.disk import read_document
from reason.models.providers import provider_named
from reason.settings.files import save_private
from reason.settings.places import config_folder
from reason_contracts.codec import structure, to_json
from reason_contracts.config import Run
from reason_contracts.errors import ConfigurationError, InputError
from reason_contracts.results.accounts import Qualification, QualificationStore

# Change this whenever the questions change, so that earlier results stop counting.
QUESTION_SET = "reason-battery-v1"
SHORT_REPLY_TOKENS = 1_024
_PLAIN_QUESTIONS = 6
_FILE = "model-qualifications.json"


def digest(run: Run) -> str:
    """Hash the settings that can change a reply. Budgets and prices cannot, so they are left out."""
    provider = provider_named(run.provider or "")
    address = (run.base_url or provider.base_url or "").rstrip("/")
    parts = [QUESTION_SET, provider.name, run.model, address, run.max_tokens]
    return f"sha256:{sha256(to_json(parts, indent=0)).hexdigest()}"


def store_path() -> Path:
    return config_folder() / _FILE


def read_store() -> QualificationStore:
    if not (path := store_path()).exists():
        return QualificationStore("reason-model-qualifications-v1")
    try:
        return structure(read_document(path), QualificationStore, str(path))
    except InputError as error:
        raise ConfigurationError(f"{error}; repair or remove the file") from None


def recorded(run: Run) -> Qualification | None:
    """A model is no worse for being allowed longer replies than it was measured with."""
    known = read_store().configurations
    earlier = attrs.evolve(run, max_tokens=min(run.max_tokens or SHORT_REPLY_TOKENS, SHORT_REPLY_TOKENS))
    return known.get(digest(run)) or known.get(digest(earlier))


def is_small(run: Run) -> bool:
    """Whether the model missed one of the plain questions. To miss only a task of an inquiry does not make it so."""
    return (known := recorded(run)) is not None and known.right < _PLAIN_QUESTIONS


def record(run: Run, qualification: Qualification) -> Path:
    store = read_store()
    store.configurations[digest(run)] = qualification
    return save_private(_FILE, store)
