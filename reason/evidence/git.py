"""Asking git about a repository."""

import os
import re
from pathlib import Path

from reason_contracts.errors import InputError
from reason_resolvers import process

_SECONDS = 300
# A repository's own settings must neither start a program nor talk git out of noticing an edit.
_SETTINGS = ("core.fsmonitor=false", "core.trustctime=true", "core.checkStat=default", f"core.hooksPath={os.devnull}")
_USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def environment() -> dict[str, str]:
    """Without a hook's GIT_DIR and its like, which would point git at the wrong repository."""
    return {key: value for key, value in os.environ.items() if not re.match("GIT_(DIR|INDEX_FILE|WORK_TREE)$", key)}


def git(folder: Path, *arguments: str, stdin: bytes = b"", may_fail: bool = False) -> bytes:
    command = ["git", "--no-replace-objects", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
    done = process.run(
        command, env=environment(), cwd=folder, stdin=stdin, timeout=_SECONDS, max_output=2**29, supervised=False
    )
    if done.exit_code != 0 and not (may_fail and done.exit_code):
        cause = done.stderr.head.decode(errors="replace").strip() or done.cause or done.outcome.replace("_", " ")
        raise InputError(f"git {arguments[0]} failed: {cause[:300]}")
    return done.stdout.head


def listing(folder: Path, *arguments: str, may_fail: bool = False) -> list[str]:
    """The entries of a command that was given -z."""
    return os.fsdecode(git(folder, *arguments, may_fail=may_fail)).split("\0")[:-1]


def top_of(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def fork_point(top: Path, base: str | None) -> str:
    """The commit at which HEAD left `base`: by default a pull request's target, or else the main branch."""
    target = os.environ.get("GITHUB_BASE_REF")
    names = [base] if base else [f"origin/{target}"] if target else [*_USUAL_BASES, "HEAD"]
    for name in names:
        if found := git(top, "merge-base", "--end-of-options", "HEAD", name, may_fail=True):
            return found.decode().strip()
    # If git cannot use the repository at all, this says why.
    git(top, "rev-parse", "--git-dir")
    if len(names) > 1:
        raise InputError("this repository has no commit to compare with; make one first")
    raise InputError(f'"{names[0]}" is no commit that shares history with HEAD; fetch it, with its whole history')
