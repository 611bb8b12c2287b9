import os
import shutil
import subprocess
import sys

import pytest

from tests.support import FIXTURES, validator

REPORT = "<testsuite><testcase name='a'/></testsuite>"
WRITES_REPORT = f'open("junit.xml", "w").write("{REPORT}"); print("1 passed")'
CHECKS = ["run.exit_code == 0", "run.tests.failed == 0", '"1 passed" in run.stdout']


def git(shell, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"]
    subprocess.run(["git", *identity, *arguments], cwd=shell.folder, check=True, capture_output=True)


def capture(shell, script=WRITES_REPORT, **options):
    return shell.run(
        "capture", "-o", "run.json", "--take", "tests=junit.xml", "--", sys.executable, "-c", script, **options
    )


def gate(shell, *arguments):
    return shell.run("check", *CHECKS, "-e", "run.json", *arguments)


@pytest.fixture
def repo(shell):
    shell.write("src/a.py", "a = 1\n")
    shell.write(".gitignore", "*.log\n")
    git(shell, "init")
    git(shell, "add", ".")
    git(shell, "commit", "-m", "start")
    shell.write("notes.txt", "untracked")
    return shell


def test_output_and_exit_code_pass_through_and_are_recorded(repo):
    done = capture(repo, WRITES_REPORT + "; import sys; print(input(), file=sys.stderr); sys.exit(7)", stdin="typed")
    assert (done.returncode, done.stdout, done.stderr) == (7, "1 passed\n", "typed\n")
    validator("capture").validate(repo.read("run.json"))
    assert list(repo.outcomes(CHECKS, "-e", "run.json").values()) == [False, True, True]


CHANGES = {
    "edit": lambda shell: shell.write("src/a.py", "a = 2\n"),
    "new": lambda shell: shell.write("conftest.py", ""),
    "untracked edit": lambda shell: shell.write("notes.txt", "changed"),
    "deletion": lambda shell: (shell.folder / "src/a.py").unlink(),
    "mode": lambda shell: (shell.folder / "src/a.py").chmod(0o755),
    "hidden edit": lambda shell: (git(shell, "update-index", "--assume-unchanged", "src/a.py"), CHANGES["edit"](shell)),
    "committed edit": lambda shell: (CHANGES["edit"](shell), git(shell, "commit", "-am", "edit")),
    "nested repository": lambda shell: (git(shell, "init", "vendor"), shell.write("vendor/b.py", "")),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.slow
def test_any_change_to_the_tree_makes_it_stale(repo, change):
    capture(repo)
    assert gate(repo, "-o", "artifact.json").returncode == 0
    CHANGES[change](repo)
    done = gate(repo, "-o", "artifact.json.log")
    assert (done.returncode, "run.json is stale" in done.stdout) == (4, True)
    done = repo.run("verify", "artifact.json")
    assert (done.returncode, "was supported, and would be undecided now" in done.stderr) == (1, True)


def test_what_does_not_count_as_a_change(repo):
    capture(repo)
    repo.run("capture", "-o", "lint.json", "--", "true")
    repo.write("debug.log", "ignored")
    repo.write("junit.xml", "overwritten")
    repo.write("agent.json", ["run.tests.total == 1"])
    git(repo, "add", "notes.txt")
    git(repo, "commit", "-m", "the same content")
    arguments = "-e", "lint.json", "--check", "lint.exit_code == 0"
    for _ in range(2):
        assert gate(repo, *arguments, "--candidate", "agent.json", "-o", "artifact.json").returncode == 0
    assert repo.run("verify", "artifact.json", "-e", "run.json", *arguments, "--fail-on", "unknown").returncode == 0


def test_a_tracked_candidate_or_an_edit_during_the_run_counts(repo):
    capture(repo, WRITES_REPORT + '; open("src/a.py", "a").write("#")')
    assert "src/a.py changed" in gate(repo).stdout
    capture(repo)
    repo.write("agent.json", [])
    git(repo, "add", "agent.json")
    assert gate(repo, "--candidate", "agent.json").returncode == 4


def test_a_capture_of_the_base_is_never_stale(repo):
    capture(repo)
    CHANGES["edit"](repo)
    assert gate(repo, "--option", "run.base=true").returncode == 0


@pytest.mark.parametrize(
    ("script", "cause"),
    [("pass", "is older than the command"), ("import os; os.remove('junit.xml')", "was not written by the command")],
)
def test_a_report_that_the_command_did_not_write_is_refused(repo, script, cause):
    capture(repo)
    done = capture(repo, script)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert repo.outcomes(CHECKS[:2], "-e", "run.json") == dict(zip(CHECKS, [True, "missing_evidence"], strict=False))


def test_a_flood_is_bounded_and_secrets_are_not_recorded(repo):
    script = (
        WRITES_REPORT
        + '; import os; print("filler\\n" * 500_000, (t := os.environ["API_TOKEN"])[:9] + "...", t, "done")'
    )
    capture(repo, script, env={"API_TOKEN": "hunter2-hunter2"})
    saved = (repo.folder / "run.json").read_text()
    assert (len(saved) < 2**21, "hunter2" in saved) == (True, False)
    expected = {'"FAILED" not in run.stdout': "missing_evidence", '"[redacted] done" in run.stdout_tail': True}
    assert repo.outcomes(expected, "-e", "run.json") == expected


def test_a_run_that_cannot_start_leaves_no_old_capture_and_harms_no_other_file(repo):
    capture(repo)
    assert repo.run("capture", "-o", "run.json", "--", "no-such-program").returncode == 1
    assert repo.run("capture", "-o", "notes.txt", "--", "true").returncode == 1
    assert ((repo.folder / "run.json").exists(), (repo.folder / "notes.txt").read_text()) == (False, "untracked")


def test_a_plain_folder_and_odd_names_work_too(shell):
    (shell.folder / os.fsdecode(b"caf\xe9.txt")).write_text("x")
    capture(shell)
    assert gate(shell).returncode == 0
    shell.write("new.py", "")
    assert gate(shell).returncode == 4


def test_the_stored_sample_opens(shell):
    shutil.copytree(FIXTURES / "formats" / "capture-v1", shell.folder, dirs_exist_ok=True)
    assert gate(shell).returncode == 0


@pytest.mark.parametrize(
    ("before", "during"),
    [
        ("echo 'a = 2' > src/a.py", "git stash -q; cat src/a.py; git stash pop -q"),
        ("true", "cp -p src/a.py /tmp/$$; echo > src/a.py; cp -p /tmp/$$ src/a.py; rm /tmp/$$"),
        ("true", "mv src/a.py a; mv a src/a.py"),
        ("true", "mv src aside; mv aside src"),
        ("true", "echo > conftest.py"),
        ("rm src/a.py", "git stash -q; cat src/a.py; git stash pop -q"),
        ("echo 'assert False' > test_new.py", "mv test_new.py x; mv x test_new.py"),
        ("echo 'assert False' > test_new.py", "echo > test_new.py"),
    ],
)
@pytest.mark.slow
def test_an_edit_during_the_run_counts_even_if_it_is_put_back(repo, before, during):
    git(repo, "config", "user.name", "test")
    git(repo, "config", "user.email", "test@example.invalid")
    subprocess.run(before, shell=True, cwd=repo.folder, check=True)
    assert repo.run("capture", "-o", "run.json", "--", "sh", "-ec", during).returncode == 0
    assert repo.run("check", "run.exit_code == 0", "-e", "run.json").returncode == 4


def test_a_cache_or_an_output_that_the_command_writes_is_no_edit(repo):
    written = ["src/__pycache__/a.cpython-311.pyc", ".coverage", ".mypy_cache/x.json"]
    for name in written:
        repo.write(name, "old")
    git(repo, "add", ".")
    repo.write("out.txt", "old")
    repo.run("capture", "-o", "run.json", "--", "sh", "-c", f"echo new | tee out.txt {' '.join(written)}")
    repo.write("src/__pycache__/b.cpython-311.pyc", "later")
    assert repo.run("check", "run.exit_code == 0", "-e", "run.json").returncode == 0


def test_secrets_from_a_dotenv_file_and_known_tokens_are_not_recorded(repo):
    token = "ghp" + "_" + "a1B2" * 9
    repo.write(".env", "DB_PASSWORD='correct-horse'\nAPP_NAME=shopfront\n")
    capture(repo, f"print(open('.env').read(), {token[:6]!r} + {token[6:]!r})")
    printed = repo.read("run.json")["stdout"]["head"]
    assert printed == "DB_PASSWORD='[redacted]'\nAPP_NAME=shopfront\n [redacted]\n"
