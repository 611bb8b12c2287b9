"""Running the real command, as a user would."""

import json
import os
import subprocess
import sys
from decimal import Decimal
from functools import cache
from pathlib import Path

import jsonschema
import pytest

PROJECT = Path(__file__).parent.parent
FIXTURES = PROJECT / "fixtures"
CORPORA = PROJECT.parent / "shared" / "corpora"

needs_corpora = pytest.mark.skipif(not CORPORA.is_dir(), reason="the public test data is not beside the project")


@cache
def validator(kind):
    return jsonschema.Draft202012Validator(json.loads((PROJECT / "schemas" / f"{kind}.schema.json").read_text()))


class Shell:
    """A scratch folder to run `reason` in."""

    def __init__(self, folder):
        self.folder, self.python = folder, sys.executable
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("GITHUB_", "NO_COLOR"))}
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = inherited | {"PATH": path, "REASON_HOME": str(folder.parent / f"{folder.name}-home")}

    def write(self, name, content):
        """Save text or bytes as they are, and anything else as JSON. Returns `name`."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def run(self, *arguments, stdin="", env=None):
        """The finished process. An internal error fails any test."""
        done = subprocess.run(
            [self.python, "-m", "reason", *map(str, arguments)],
            cwd=self.folder,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert "internal error" not in done.stdout + done.stderr, done.stdout + done.stderr
        return done

    def json(self, command, *arguments, **options):
        """The exit code and the `result`, which must fit its published schema."""
        done = self.run(*command.split(), *arguments, "--format", "json", **options)
        assert done.stdout, done.stderr
        envelope = json.loads(done.stdout)
        validator("envelope").validate(envelope)
        failed = envelope["result"].get("status") == "failed"
        kind = {"config": "config-result", "semantic-check": "semantic-check-result"}.get(
            name := command.split()[0], name
        )
        kind = "inquire" if command == "session continue" else kind
        validator("failure" if failed else kind).validate(envelope["result"])
        return done.returncode, json.loads(done.stdout, parse_float=Decimal)["result"]

    def claims(self, checks, *arguments):
        """The claims that a proposer's `checks` become."""
        code, result = self.json("run", "--candidate", "-", *arguments, stdin=json.dumps(checks))
        assert code == 0, result
        return result["outcome"]["artifact"]["claims"]

    def outcomes(self, checks, *arguments):
        """Each check's outcome: True, False, or the code of why it is undecided."""
        return dict(zip(checks, map(outcome, self.claims(list(checks), *arguments)), strict=True))


def outcome(claim):
    decided = {"supported": True, "contradicted": False}
    return decided[claim["state"]] if claim["state"] in decided else claim["problems"][0]["code"]


def decide(folder, name, content, *checks, **options):
    """The outcome of each check on one file, named `t`, without starting a process."""
    import reason

    if content is not None:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    evidence = reason.load(files={"t": {"path": name, **options}}, root=folder)
    claims = reason.check(evidence=evidence, candidate=list(checks)).claims
    return [{"supported": True, "contradicted": False}.get(c.state, c.problems and c.problems[0].code) for c in claims]
