"""The CI recipes, under the programs that read them."""

import re
import shutil

import pytest

from tests.gate.test_gate import ACTION, COMMIT, ONE, SUITE, TESTS, expect, project, sh
from tests.support import PROJECT, Shell

pytestmark = pytest.mark.real


def test_the_workflows_pass_actionlint(shell):
    for name, text in {"printed": project(shell), "documented": (PROJECT / "docs/ci.md").read_text()}.items():
        shell.write(f".github/workflows/{name}.yml", re.search(r"^name: gate\n[^`]*", text, re.MULTILINE)[0])
    expect(sh(shell, "actionlint"), 0)


def test_the_action_installs_from_its_own_checkout(shell):
    env = {"RUNNER_TEMP": str(shell.folder), "GITHUB_ACTION_PATH": str(PROJECT), "GITHUB_PATH": "path"}
    expect(sh(shell, ACTION["runs"]["steps"][0]["run"], **env), 0)
    expect(sh(shell, '"$(cat path)/reason" --version'), 0, "reason ")


def test_the_pre_commit_hook_stops_a_commit(shell, tmp_path_factory):
    hooks = Shell(tmp_path_factory.mktemp("hooks"))
    for name in ("reason", "contracts", "resolvers"):
        shutil.copytree(PROJECT / name, hooks.folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, hooks.folder)
    revision = sh(hooks, f"git init -qb main && {COMMIT} && git rev-parse HEAD").stdout.strip()

    project(shell)
    shell.env["PRE_COMMIT_HOME"] = str(tmp_path_factory.mktemp("cache"))
    repo = {"repo": str(hooks.folder), "rev": revision, "hooks": [{"id": "reason"}]}
    shell.write(".pre-commit-config.yaml", {"repos": [repo]})
    shell.write(SUITE, TESTS + "\n\ndef test_zero():\n    assert shop.double(0) == 0\n")
    expect(sh(shell, f"pre-commit install && {COMMIT}"), 0, "Passed")
    shell.write(SUITE, ONE)
    expect(sh(shell, COMMIT), 1, "not in present", "reject")
