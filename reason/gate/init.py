"""Writing a gate that fits a repository."""

import os
import shlex
from pathlib import Path

from reason.evidence.disk import write_atomically
from reason.evidence.worktree import scan
from reason.gate import templates
from reason.gate.stacks import detect
from reason_contracts.errors import InputError
from reason_resolvers import process

_NEXT = """\
Wrote reason.toml and reason.sh, for {stack}. Commit both.

Run the gate:

  sh reason.sh {base}
  reason check --input reason.toml

On GitHub, save this as .github/workflows/gate.yml, with your copy of reason for OWNER/reason@COMMIT:

{workflow}"""


def initialize(top: Path, *, force: bool) -> str:
    """Write the gate and its script in `top`, and return what to do next."""
    if not (top / ".git").exists():
        raise InputError("this is not the top of a git repository; go there, or run `git init`")
    stack = detect(top, scan(top).files)
    files = {top / "reason.toml": templates.gate(stack), top / "reason.sh": templates.script(stack)}
    for path in files:
        if path.is_symlink():
            raise InputError(f"{path}: it is a link; remove it first")
        if path.exists() and not force:
            raise InputError(f"{path}: it exists already; --force overwrites it")
    for path, text in files.items():
        write_atomically(path, text.encode())
    return _NEXT.format(stack=stack.name, base=shlex.quote(_base_branch(top)), workflow=templates.WORKFLOW)


def _base_branch(top: Path) -> str:
    for name in ("origin/HEAD", "main", "master"):
        command = ["git", "rev-parse", "--verify", "--quiet", name]
        if process.run(command, env=os.environ, cwd=top, timeout=30, max_output=2**10).exit_code == 0:
            return name
    return "HEAD"
