"""Release 0.1.0, which `.ci/run` installs, and what it means for today's results to keep what it gave."""

import os

import pytest

from tests.support import PROJECT, Shell

SOURCE = PROJECT / "build/released/source"
PROGRAMS = PROJECT / "build/released/venv/bin"


def require_release():
    if not (PROGRAMS / "reason").exists():
        pytest.fail("release 0.1.0 is not installed in build/released; .ci/run installs it", pytrace=False)


def released_shell(folder):
    """A shell whose `reason` is the released one. It shares its home with any other shell in that folder."""
    require_release()
    shell = Shell(folder)
    shell.python = str(PROGRAMS / "python")
    shell.env.pop("PYTHONPATH", None)
    shell.env["PATH"] = os.pathsep.join([str(PROGRAMS), shell.env["PATH"]])
    return shell


def lost(before, after, ignored=(), path=""):
    """Each value of `before` that `after` lacks or has otherwise, as (path, before, after). New fields are no loss."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [
            loss
            for key, value in before.items()
            if key not in ignored
            for loss in lost(value, after.get(key, "(absent)"), ignored, f"{path}.{key}".lstrip("."))
        ]
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return [loss for pair in zip(before, after, strict=True) for loss in lost(*pair, ignored, f"{path}[]")]
    return [] if before == after else [(path, before, after)]
