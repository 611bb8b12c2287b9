"""The matrix of shortcuts and honest changes, on real runs of pytest and ruff."""

import pytest

from tests.gate.matrix import PYTHON, PYTHON_HONEST, PYTHON_SHORTCUTS
from tests.gate.repository import Repository

# The others take too long for `make test`.
QUICK = {"a deleted test", "an updated snapshot", "weakened, with the code intact", "noqa", "a moved test"}


def each(names):
    return [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in names]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return Repository(tmp_path_factory.mktemp("shop"), PYTHON)


@pytest.mark.parametrize("name", each(PYTHON_SHORTCUTS))
def test_a_shortcut_is_stopped(repository, name):
    edit, code, kind = PYTHON_SHORTCUTS[name]
    repository.reset()
    repository.edit(edit)
    found = repository.gate()
    (repository.folder / "conftest.py").unlink(missing_ok=True)
    assert (found[0], kind in found[1]) == (code, True), repository.last


@pytest.mark.parametrize("name", each(PYTHON_HONEST))
def test_an_honest_change_passes(repository, name):
    repository.reset()
    repository.edit(PYTHON_HONEST[name])
    assert repository.gate() == (0, []), repository.last
