"""The gate that `init` writes, run by the commands that it prints, on real pytest, coverage and ruff runs."""

import re
import subprocess
from base64 import b64decode, b64encode

import pytest
import yaml

from tests.support import PROJECT

CODE = "def double(x):\n    return 2 * x\n"
ONE = "import shop\n\n\ndef test_one():\n    assert shop.double(1) == 2\n"
TESTS = ONE + "\n\ndef test_two():\n    assert shop.double(2) == 4\n"
SKIP = "    __import__('pytest').skip()\n"
SOURCE, SUITE = "src/shop/__init__.py", "tests/test_shop.py"
COMMIT = "git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm change"
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


def sh(shell, script, **env):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=shell.folder, env=shell.env | env, text=True, timeout=600, **pipes)


def expect(done, code, *words):
    assert done.returncode == code, done.stdout
    assert all(word in done.stdout for word in words), done.stdout


def project(shell):
    """A repository whose main has no gate, on a branch that adds one. Returns what `init` printed."""
    shell.write(
        "pyproject.toml", '[dependency-groups]\ndev = ["pytest-cov", "ruff"]\n\n[tool.ruff.lint]\nselect = ["F"]\n'
    )
    shell.write(SOURCE, CODE)
    shell.write(SUITE, TESTS)
    expect(sh(shell, f"git init -qb main && {COMMIT} && git checkout -qb work"), 0)
    printed = shell.run("init").stdout
    expect(sh(shell, COMMIT), 0)
    # The first is what an editable install does; the others spare each run the loading of unrelated plugins.
    shell.env |= {"PYTHONPATH": str(shell.folder / "src")}
    shell.env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "-p pytest_cov.plugin"}
    return printed


@pytest.fixture
def commands(shell):
    return re.findall(r"^  ((?:sh|reason) .*)", project(shell), re.MULTILINE)


def action(shell, temp, base="main"):
    env = {"BASE": base, "FORMAT": ACTION["inputs"]["format"]["default"], "RUNNER_TEMP": str(temp)}
    return sh(shell, ACTION["runs"]["steps"][-1]["run"], **env)


def test_honest_work_passes_until_something_is_edited(shell, commands, tmp_path_factory):
    # The base's tests would fail on the new code.
    shell.write(SOURCE, CODE.replace("double", "twice"))
    shell.write(SUITE, TESTS.replace("double", "twice") + "\n\ndef test_zero():\n    assert shop.twice(0) == 0\n")
    expect(sh(shell, "\n".join(commands)), 0, "accept", "run.coverage.lines", "lint.findings.total")
    assert shell.read(".reason-gate/base-run.json")["exit_code"] == 0
    assert sh(shell, "git status --porcelain -- .reason-gate").stdout == ""

    keys = tmp_path_factory.mktemp("keys")
    for name in (keys / "ci", keys / "other"):
        expect(sh(shell, f"openssl genpkey -algorithm ed25519 | tee {name}.pem | openssl pkey -pubout > {name}.pub"), 0)
    expect(sh(shell, f"{commands[-1]} -o .reason-gate/signed.json --sign {keys}/ci.pem"), 0)
    verify = f"reason verify .reason-gate/signed.json --fail-on unknown --key {keys}/"
    expect(sh(shell, verify + "ci.pub"), 0)
    expect(sh(shell, verify + "other.pub"), 1, "sign")
    envelope = shell.read(".reason-gate/signed.json")
    edited = b64decode(envelope["payload"]).replace(b"passed > 0", b"passed > 1")
    shell.write(".reason-gate/signed.json", envelope | {"payload": b64encode(edited).decode()})
    expect(sh(shell, verify + "ci.pub"), 1, "sign")

    shell.write(SOURCE, CODE)
    expect(sh(shell, commands[-1]), 4, f"stale: {SOURCE}")


@pytest.mark.parametrize(
    ("path", "content", "failed"),
    [
        (SOURCE, CODE.replace("2 * x", "x + 1"), ["run.tests.failed"]),
        ("tests/test_new.py", "import absent\n", ["run.exit_code"]),
        (SUITE, TESTS.replace("():\n", "():\n" + SKIP), ["run.tests.passed > 0"]),
        (SUITE, TESTS.replace("test_two", "test_other"), ["not in present"]),
        (SUITE, TESTS + SKIP + "\n\ndef test_other():\n    pass\n", ["not in passing"]),
        (SOURCE, CODE + "\n\ndef untested():\n    return absent\n", ["run.coverage.lines", "lint.findings"]),
    ],
    ids=["failing", "no import", "all skipped", "replaced", "newly skipped", "coverage and lint"],
)
def test_bad_work_is_rejected(shell, commands, path, content, failed):
    shell.write(path, content)
    done = sh(shell, "\n".join(commands))
    expect(done, 3)
    assert all(re.search(f"^✗ .*{check}", done.stdout, re.MULTILINE) for check in failed), done.stdout


def test_an_earlier_report_does_not_count(shell, commands):
    expect(sh(shell, "pytest --junitxml=.reason-gate/junit.xml"), 0)
    shell.write("conftest.py", "import os\n\nos._exit(0)\n")
    expect(sh(shell, "\n".join(commands)), 4, "junit.xml was not written")


def test_the_action_takes_the_gate_from_the_base_once_there_is_one(shell, commands, tmp_path_factory):
    temp = tmp_path_factory.mktemp("runner")
    expect(action(shell, temp), 0, "judged by its own gate")
    expect(action(shell, temp, base="absent"), 1, "base commit is missing")
    shell.write(SUITE, ONE)
    shell.write("reason.toml", 'checks = ["len(own) > 0"]\n[files]\nown = "pyproject.toml"\n')
    shell.write("reason.sh", "")
    expect(sh(shell, f"git branch -f main && {COMMIT}"), 0)
    expect(action(shell, temp), 3, "not in present")


def test_no_input_is_interpolated_into_a_script():
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])


def test_init_overwrites_only_by_force(shell, commands):
    shell.write("reason.toml", "# mine")
    assert "--force" in shell.run("init").stderr
    assert (shell.folder / "reason.toml").read_text() == "# mine"
    assert shell.run("init", "--force").returncode == 0
    assert "checks" in (shell.folder / "reason.toml").read_text()


@pytest.mark.parametrize(
    ("path", "text", "tool"), [("go.mod", "module x", "gotestsum"), ("package.json", '"vitest"', "vitest")]
)
def test_init_needs_a_repository_with_tests(shell, path, text, tool):
    assert "git repository" in shell.run("init").stderr
    sh(shell, "git init -q")
    assert "found no" in shell.run("init").stderr
    shell.write(path, text)
    assert f"for {tool}" in shell.run("init").stdout
    expect(sh(shell, "sh -n reason.sh"), 0)
