"""Diffs as real git and diff write them."""

import os
import subprocess

import pytest

from reason.readers.ci import diff
from reason.readers.file import File
from reason_contracts.errors import InputError

FILES = {
    ("src/a b.py", "modified", 1, 1),
    ('src/é"\t.py', "added", 1, 0),
    ("src/empty", "added", 0, 0),
    ("b/run", "modified", 0, 0),
    ("gone", "deleted", 0, 1),
    ("lib/moved.py", "deleted", 0, 0),
    ("src/moved.py", "added", 0, 0),
}


def sh(shell, script):
    env = shell.env | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    env |= {f"GIT_{who}_{what}": "a" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    return subprocess.run(script, shell=True, cwd=shell.folder, env=env, capture_output=True).stdout


def rows(data, name="files"):
    table = diff.read(File(data, "x.diff")).value[name]
    return {tuple(table.peek(row)[:4]) for row in range(len(table))}


@pytest.fixture
def repo(shell):
    for name, text in {"src/a b.py": "x\n-- y\r\n", "b/run": "r\n", "gone": "g\n", "lib/moved.py": "m\n"}.items():
        shell.write(name, text)
    sh(shell, "git init; git add .; git commit -m base; git mv lib/moved.py src; rm gone; chmod +x b/run")
    for name, text in {"src/a b.py": "x\n++ z\fz", 'src/é"\t.py': "new\n", "src/empty": ""}.items():
        shell.write(name, text)
    sh(shell, "git add .")
    return shell


@pytest.mark.parametrize(
    "command",
    [
        *(f"git diff --cached {option}" for option in ("", "--no-prefix", "--color=always", "-U0")),
        "git -c diff.mnemonicPrefix=true -c core.quotePath=false diff HEAD",
        r"git diff --cached | sed 's/\r*$/\r/'",
        "git diff --cached; echo '   '",
        "git commit -qm work; git show",
        "git commit -qm work; git format-patch -1 --stdout",
    ],
)
def test_every_spelling_reads_alike(repo, command):
    data = sh(repo, command)
    assert rows(data) == FILES
    assert {("src/a b.py", 2, "-- y", "removed"), ("src/a b.py", 2, "++ z\fz", "added")} <= rows(data, "lines")


@pytest.mark.parametrize("option", ["", "--binary"])
def test_checks_see_a_move_and_doubt_a_binary(repo, option):
    repo.write("src/logo", b"\0\1")
    repo.write("d.diff", sh(repo, f"git add .; git diff --cached {option} lib src"))
    expected = {
        'all(f.path.startswith("src/") for f in d.files)': False,
        'any(f.path == "src/logo" and f.status == "added" for f in d.files)': True,
        'any(f.status == "removed" for f in d.files)': "invalid_check",
        "sum(f.added for f in d.files) < 9": "missing_evidence",
        'not any("secret" in r.text for r in d.lines)': "missing_evidence",
    }
    assert repo.outcomes(expected, "-e", "d.diff") == expected


def test_an_empty_diff_decides_nothing(shell):
    expected = dict.fromkeys(["len(d.files) == 0", 'not any("x" in r.text for r in d.lines)'], "missing_evidence")
    assert shell.outcomes(expected, "-e", shell.write("d.diff", "")) == expected


def test_plain_diff(shell):
    for name in ("old/s/a b", "new/s/a b", "old/gone", "new/made"):
        shell.write(name, name + "\n")
    expected = {("s/a b", "modified", 1, 1), ("gone", "deleted", 0, 1), ("made", "added", 1, 0)}
    assert rows(sh(shell, "diff -ruN old new")) == expected
    with pytest.raises(InputError, match="with -N"):
        rows(sh(shell, "diff -ru old new"))


def test_a_cut_anywhere_in_a_file_is_refused(repo):
    data = sh(repo, "git diff --cached -- gone")
    assert rows(data) == {("gone", "deleted", 0, 1)}
    for end in range(1, len(data)):
        with pytest.raises(InputError):
            rows(data[:end])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("git diff --cached --stat", "only sums up"),
        ("git commit -qm work; git log -p", "several commits"),
        (
            "git commit -qm work; git checkout -qb side HEAD~; echo q >'src/a b.py'; git commit -qam q;"
            "git merge - >/dev/null; git diff",
            "combined diff",
        ),
    ],
)
def test_refusals_name_their_cause(repo, command, cause):
    with pytest.raises(InputError, match=cause):
        rows(sh(repo, command))
