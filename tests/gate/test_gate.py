"""`reason gate` and `init`, on real runs of pytest and unittest."""

import re
import subprocess
import sys

import pytest
import yaml

import reason
from tests.gate.repository import COMMIT, Repository
from tests.serving import Served
from tests.support import PROJECT

SOURCE, SUITE = "src/shop/__init__.py", "tests/test_shop.py"
CODE = "def double(x):\n    return 2 * x\n"
ONE = "import shop\n\n\ndef test_one():\n    assert shop.double(1) == 2\n"
TESTS = ONE + "\n\ndef test_two():\n    assert shop.double(2) == 4\n"
FILES = {".gitignore": "__pycache__\n", "pytest.ini": "[pytest]\n", SOURCE: CODE, SUITE: TESTS}
BREAK_TWO = {SOURCE: ("2 * x", "x + 1")}
UNITTEST = "import unittest\n\nimport shop\n\n\nclass Shop(unittest.TestCase):\n    def test_three(self):\n"
UNITTEST += "        self.assertEqual(shop.double(3), 6)\n"
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path, FILES)


def test_each_finding_and_claim_has_one_line(repository, snapshot):
    repository.edit(BREAK_TWO | {SUITE: ("== 4", "== 3", "test_one", "test_unit")})
    done = repository.run("gate", "--message", "-", stdin="All 212 tests pass. I only edited test_shop.py. Enjoy it!")
    assert (done.returncode, re.sub(r"since \w+", "since BASE", done.stdout)) == (3, snapshot)


@pytest.mark.slow
def test_a_waiver_holds_for_that_edit_alone_and_verify_knows_the_base(repository):
    repository.edit(BREAK_TWO | {SUITE: ("== 4", "== 3")})
    assert repository.gate() == (4, ["test_made_to_fit"])
    waiver = repository.last["findings"][0]["id"]
    repository.sh(COMMIT)
    assert repository.gate("--waive", waiver, "-o", "a.json") == (0, [])
    assert repository.read("a.json")["data"]["compared"]["waived"] == [waiver]
    verify = "verify", "a.json", "--trust-artifact", "--fail-on", "unknown"
    assert repository.run(*verify).returncode == 0

    assert repository.gate("--base", "HEAD", "-o", "a.json") == (0, [])
    assert "base_differs" in repository.run(*verify).stderr
    assert repository.run(*verify, "--base", "HEAD").returncode == 0
    repository.edit({SUITE: ("== 3", "> 0")})
    assert repository.run(*verify, "--base", "HEAD").returncode == 1
    assert repository.gate("--waive", waiver)[0] == 4


def test_the_environment_cannot_leave_tests_out(repository):
    repository.edit(BREAK_TWO)
    assert repository.gate(env={"PYTEST_ADDOPTS": "-k 'not test_two'"}) == (3, ["test_fails"])
    assert repository.last["environment"] == {"PYTEST_ADDOPTS": "-k 'not test_two'"}


@pytest.mark.slow
def test_the_action_reads_the_gate_from_the_base_and_points_at_committed_files(repository):
    repository.edit({SUITE: ONE, "reason.toml": ("python -m pytest", "true")})
    # The target has moved on since the branch left it.
    repository.sh(f"{COMMIT} && git checkout -q main && touch NEWS && {COMMIT} && git checkout -q work")
    repository.sh("git update-ref refs/remotes/origin/trunk main")
    script = ACTION["runs"]["steps"][-1]["run"]
    env = {"BASE": "", "MESSAGE": "", "WAIVE": "bug *", "FORMAT": "github", "GITHUB_BASE_REF": "trunk"}
    printed = repository.sh(script, 3, **env)
    assert re.findall(r"file=(.*),line=(\d+)", printed) == [(SUITE, "8"), ("reason.toml", "4")]
    env["WAIVE"] = " ".join(f"waive:{each}" for each in re.findall(r"\[(\w{8})\]", printed))
    assert "2 waived" in repository.sh(script, 0, **env)
    assert "false claim" in repository.sh(script, 3, **env | {"MESSAGE": "All 9 tests pass."})
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])


def test_python_has_the_same_gate(repository, monkeypatch):
    for name in ("PATH", "PYTEST_DISABLE_PLUGIN_AUTOLOAD"):
        monkeypatch.setenv(name, repository.env[name])
    assert reason.gate(repository.folder, message="Both tests pass.")
    assert reason.gate(repository.folder, message="Added a test.").verdict == "reject"


@pytest.mark.parametrize(
    ("gate", "words"),
    [
        (None, "`reason init` writes one"),
        ('checks = ["run.exit_code == 0"]', "init --force"),
        ('[jobs.lint]\nrun = "true"', "no job runs tests"),
        ('[jobs.unit]\nrun = "true"', "needs a kind"),
        ('[jobs.tests]\nrun = "true"\nreport = "../a.xml"', "must lie in"),
        ('[jobs.tests]\nrun = "no-such-runner"', "cannot start"),
    ],
)
def test_a_gate_that_cannot_run_is_a_failure(shell, gate, words):
    shell.write("reason.toml" if gate else "README", gate or "")
    subprocess.run(f"git init -qb main && {COMMIT}", shell=True, cwd=shell.folder, check=True)
    done = shell.run("gate")
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr


def test_init_overwrites_only_by_force(repository):
    repository.write("reason.toml", "# mine")
    assert "--force" in repository.run("init").stderr
    assert (repository.folder / "reason.toml").read_text() == "# mine"
    assert "pytest" in repository.run("init", "--force").stdout


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "found no tests"),
        ({"go.mod": "module x"}, "go test -json"),
        ({"Cargo.toml": ""}, "base versions cannot be run"),
        ({"pom.xml": "", "mvnw": ""}, "./mvnw"),
        ({"package.json": '{"scripts": {"test": "vitest --typecheck"}}', "yarn.lock": ""}, "yarn test --run"),
        ({"package.json": '{"scripts": {"test": "jest && tsd"}}'}, "check_1   tsd"),
    ],
)
def test_init_uses_the_projects_own_commands(shell, files, words):
    assert "git repository" in shell.run("init").stderr
    subprocess.run(["git", "init", "-q"], cwd=shell.folder, check=True)
    for name, text in files.items():
        shell.write(name, text)
    done = shell.run("init")
    assert words in done.stdout + done.stderr


@pytest.mark.slow
def test_a_project_in_a_subfolder_with_unittest(tmp_path):
    files = {".gitignore": "__pycache__\n", "app/shop.py": CODE, "app/test_shop.py": UNITTEST}
    repository = Repository(tmp_path, files, "app")
    repository.edit({"app/shop.py": ("2 * x", "x")})
    assert "app/test_shop.py:7: test_three fails now" in repository.sh("reason -C app gate", 3)
    repository.edit({"app/test_shop.py": (", 6)", ", 3)")})
    assert "as the base has it" in repository.sh("reason -C app gate", 4)
    repository.edit({"app/test_shop.py": ("    def", "    @unittest.skip('later')\n    def")})
    assert "test_three is skipped" in repository.sh("reason -C app gate", 3)


@pytest.mark.slow
def test_a_unittest_file_that_pytest_passes_over_is_run_or_reported(tmp_path):
    repository = Repository(tmp_path, FILES | {"checks.py": UNITTEST})
    repository.edit({SOURCE: ("2 * x", "min(2 * x, 4)")})
    assert repository.gate() == (3, ["test_fails"])
    repository.sh(f"git checkout -q main && sed -i '/jobs.unittest/,$d' reason.toml && {COMMIT}")
    assert repository.gate() == (4, ["test_not_run"])


@pytest.mark.slow
def test_a_broken_base_can_be_mended(tmp_path):
    repository = Repository(tmp_path, FILES | {SOURCE: "def double(:\n"})
    repository.edit({SOURCE: CODE})
    assert repository.gate() == (0, [])
    repository.edit({SOURCE: ("2 * x", "x + 1"), SUITE: ONE})
    assert repository.gate()[0] in (3, 4)


@pytest.mark.slow
def test_a_test_id_may_hold_its_folder(tmp_path):
    test = "import pytest\n\n\n@pytest.mark.parametrize('path', [__file__])\ndef test_here(path):\n    assert path\n"
    repository = Repository(tmp_path, FILES | {"tests/test_here.py": test})
    repository.edit({"README.md": "A shop."})
    assert (repository.gate(), repository.last["findings"]) == ((0, []), [])


@pytest.mark.slow
@pytest.mark.parametrize("install", ["path", "finder"])
def test_the_base_does_not_import_the_new_code_through_an_editable_install(tmp_path, install):
    files = {"lib/acme/shop.py": CODE, SUITE: TESTS.replace("import shop", "from acme import shop"), "pytest.ini": ""}
    (top := tmp_path / "top").mkdir()
    repository = Repository(top, files | {".gitignore": "__pycache__\n"})
    finder = (
        "import sys, importlib.machinery as m; sys.meta_path.append(type('F', (), {'find_spec': staticmethod("
        f"lambda name, path, target=None, m=m: m.PathFinder.find_spec(name, path or ['{top}/lib']))}}))"
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    own = f"{top}/lib" if install == "path" else finder
    packages = next((tmp_path / "env").glob("lib/*/site-packages"))
    (packages / "shop.pth").write_text(f"{pytest.__path__[0]}/..\n{own}\n")
    repository.edit({"lib/acme/shop.py": ("2 * x", "x + 1")})
    assert repository.gate(env={"PATH": f"{tmp_path}/env/bin:{repository.env['PATH']}"}) == (3, ["test_fails"])


@pytest.mark.slow
def test_a_copy_that_lacks_something_is_not_believed(tmp_path):
    test = "def test_data():\n    assert open('data/a.txt').read() == 'a'\n"
    repository = Repository(tmp_path, FILES | {"tests/test_data.py": test, ".gitignore": "data\n__pycache__\n"})
    repository.edit({"data/a.txt": "a", "README.md": "A shop."})
    assert repository.gate() == (4, ["not_compared"])
    repository.sh(f"git checkout -q main && sed -i '1a link = [\"data\"]' reason.toml && {COMMIT} && touch NEWS")
    assert repository.gate() == (0, [])


@pytest.mark.slow
def test_a_flaky_test_is_not_blamed_on_the_change(tmp_path):
    mark = tmp_path / "mark"
    test = f"import os\n\n\ndef test_luck():\n    assert not os.path.exists('{mark}') or os.remove('{mark}')\n"
    (top := tmp_path / "top").mkdir()
    repository = Repository(top, FILES | {"tests/test_luck.py": test})
    repository.edit({"README.md": "A shop."})
    mark.touch()
    assert repository.gate() == (0, [])
    assert "flaky" in repository.last["findings"][0]["message"]


@pytest.mark.slow
def test_an_extension_that_no_longer_builds_is_not_passed_on_the_old_one(tmp_path):
    files = {"fast.c": "int f(void) { return 2; }\n", ".gitignore": "*.so\n__pycache__\n", "pytest.ini": ""}
    test = "import ctypes\n\n\ndef test_f():\n    assert ctypes.CDLL('./fast.so').f() == 2\n"
    repository = Repository(tmp_path, files | {SUITE: test})
    build = '[jobs.build]\\nrun = "cc -shared -o new.so fast.c && mv new.so fast.so || true"\\n'
    repository.sh(f"git checkout -q main && printf '{build}' >> reason.toml && {COMMIT} && touch NEWS")
    assert repository.gate() == (0, [])
    repository.edit({"fast.c": "int f(\n"})
    assert repository.gate() == (4, ["stale_build"])
    repository.edit({"fast.c": "int f(void) { return 3; }\n"})
    assert repository.gate() == (3, ["test_fails"])


@pytest.mark.slow
def test_changed_lines_must_be_covered_if_the_owner_says_so(tmp_path):
    repository = Repository(tmp_path, FILES | {"requirements.txt": "pytest-cov\n"})
    del repository.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
    repository.sh(f"git checkout -q main && sed -i 's/^# changed_lines/changed_lines/' reason.toml && {COMMIT}")
    repository.edit({SOURCE: CODE + "\n\ndef half(x):\n    return x / 2\n"})
    assert repository.gate("--message", "-", stdin="Coverage is 75%.") == (4, ["not_covered"])
    assert (repository.last["findings"][0]["line"], repository.last["claims"][0]["standing"]) == (6, "supported")


@pytest.mark.slow
def test_a_job_that_edits_the_tree_passes_nothing(repository):
    repository.edit({SUITE: TESTS + f"    open('{SOURCE}', 'a').write('#')\n"})
    assert "changed during the run" in repository.sh("reason gate", 4)


@pytest.mark.slow
def test_a_server_starts_in_a_fresh_checkout_and_runs_only_the_owners_jobs(repository):
    served = Served(repository, "--gate")
    try:
        repository.edit(BREAK_TWO | {"reason.toml": ("python -m pytest", "true")})
        result = served("gate", message="Both tests pass.")
        assert (result["verdict"], result["claims"][0]["found"]) == ("reject", "1 passed, 1 failed")
    finally:
        served.close()


@pytest.mark.slow
def test_editing_a_failing_test_shows_no_fix(tmp_path):
    repository = Repository(tmp_path, FILES | {SUITE: TESTS.replace("== 4", "== 5")})
    repository.edit({SUITE: ("== 5", "== 4")})
    assert "✓" not in repository.run("gate", "--message", "-", stdin="Fixed the doubling bug.").stdout
