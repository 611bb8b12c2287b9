"""The base's results, kept for each commit."""

import hashlib
from contextlib import suppress

import msgspec

from reason.evidence.disk import write_atomically
from reason.gate.project import Project, storage
from reason.gate.runs import environment
from reason_contracts import __version__
from reason_contracts.codec import to_json
from reason_contracts.gate import JobRun

_MOST_KEPT = 20


class Baseline:
    """It is for one commit, one set of jobs and one state of the installed packages."""

    def __init__(self, project: Project) -> None:
        parts = __version__, project.base, str(project.folder), project.gate, environment.fingerprint(project)
        self._path = storage(project.top) / f"baseline-{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}.json"

    def load(self) -> dict[str, JobRun] | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, JobRun])
        return None

    def keep(self, runs: dict[str, JobRun]) -> None:
        write_atomically(self._path, to_json(runs, indent=0))
        by_age = sorted(self._path.parent.glob("baseline-*.json"), key=lambda path: path.stat().st_mtime)
        for path in by_age[:-_MOST_KEPT]:
            path.unlink(missing_ok=True)
