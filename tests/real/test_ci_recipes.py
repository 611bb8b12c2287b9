"""The CI recipes, under the programs that read them."""

import re
import shutil

import pytest

from tests.gate.repository import COMMIT, Repository
from tests.gate.test_gate import ACTION, FILES, ONE, SUITE, TESTS
from tests.support import PROJECT

pytestmark = pytest.mark.real


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path, FILES)


def test_the_workflow_passes_actionlint(repository):
    workflow = re.search(r"^name: gate\n[^`]*", (PROJECT / "docs/gate.md").read_text(), re.MULTILINE)[0]
    repository.write(".github/workflows/gate.yml", workflow)
    repository.sh("actionlint")


def test_the_action_installs_from_its_own_checkout(repository):
    env = {"RUNNER_TEMP": str(repository.folder), "GITHUB_ACTION_PATH": str(PROJECT), "GITHUB_PATH": "path"}
    repository.sh(ACTION["runs"]["steps"][0]["run"], **env)
    assert repository.sh('"$(cat path)/reason" --version').startswith("reason ")


def test_the_pre_commit_hook_stops_a_commit(repository, tmp_path_factory):
    hooks = tmp_path_factory.mktemp("hooks")
    for name in ("reason", "contracts", "resolvers", "sessions"):
        shutil.copytree(PROJECT / name, hooks / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, hooks)
    revision = repository.sh(f"cd {hooks} && git init -qb main && {COMMIT} && git rev-parse HEAD").strip()

    repository.env["PRE_COMMIT_HOME"] = str(tmp_path_factory.mktemp("cache"))
    repo = {"repo": str(hooks), "rev": revision, "hooks": [{"id": "reason"}]}
    repository.write(".pre-commit-config.yaml", {"repos": [repo]})
    repository.write(SUITE, TESTS + "\n\ndef test_zero():\n    assert shop.double(0) == 0\n")
    assert "Passed" in repository.sh(f"pre-commit install && {COMMIT}")
    repository.write(SUITE, ONE)
    assert "test_two is gone" in repository.sh(COMMIT, 1)
