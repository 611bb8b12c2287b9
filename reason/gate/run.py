"""`reason gate`: run a project's jobs on a change, and judge what they show."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from reason.evidence.case import OwnersSide
from reason.evidence.disk import StrPath, write_atomically
from reason.evidence.load import load
from reason.evidence.locks import wait_for_lock
from reason.evidence.redaction import Redactor
from reason.evidence.worktree import scan
from reason.gate.change import Change
from reason.gate.message.claims import read_message, refuse_long
from reason.gate.project import Project, storage
from reason.gate.record import record_of
from reason.gate.result import EVERY_FINDING, Gated
from reason.gate.runs import environment
from reason.gate.runs.jobs import make_output_folder
from reason_contracts.codec import to_json, unstructure
from reason_contracts.gate import GateRecord

_NONE_STANDS = "count(f for f in gate.findings if not (f.id in compared.waived or f.passes)) == 0"


class GateRequest(NamedTuple):
    """`earlier` gives the files as they were before the message's author began, where they differed from the base.

    `own_files` are the command's own, and no part of the change unless git tracks them.
    """

    project: Project
    message: str = ""
    waived: Sequence[str] = ()
    earlier: Mapping[str, str | None] = {}
    own_files: Sequence[StrPath] = ()


def run_gate(request: GateRequest) -> Gated:
    refuse_long(request.message)
    project = request.project
    with _alone(project):
        path = make_output_folder(project.top / project.folder) / "gate.json"
        # If this run is killed, the last one must not pass for it.
        path.unlink(missing_ok=True)
        tree = scan(project.top)
        own = {tree.path_of(Path(each)) for each in request.own_files} & tree.untracked
        record = record_of(Change(project, tree, own))
        others = {path for path, state in request.earlier.items() if tree.files.get(path) == state}
        others |= {project.gate_file} if project.is_its_own else set()
        record.files = tuple(file for file in record.files if file.path not in others)
        write_atomically(path, to_json(record, indent=0))
        return judge(request, record, path)


def judge(request: GateRequest, record: GateRecord, path: Path) -> Gated:
    """`record` is saved at `path`, and the kernel reads it from there."""
    project, waived = request.project, sorted(set(request.waived))
    home = project.top / project.folder
    text = Redactor(os.environ, project.top, home).text(request.message)
    message = read_message(text, record, lambda path: any(os.path.lexists(at / path) for at in (project.top, home)))
    checks = [{"id": EVERY_FINDING, "check": _NONE_STANDS}]
    checks += (
        {
            "id": each.id,
            "statement": each.message,
            "check": f'"{each.id}" in compared.waived or gate.passes["{each.id}"]',
        }
        for each in record.findings
        if each.kind != "note"
    )
    owners = {
        "task": f"Gate the change since {project.base}.",
        "checks": [
            *checks,
            *(check if isinstance(check, str) else unstructure(check) for check in project.gate.checks),
        ],
        "definitions": project.gate.definitions,
    }
    compared = {"base": project.base, "waived": waived, "environment": environment.selecting()}
    evidence = load(owners, files={"gate": path.relative_to(home)}, data={"compared": compared}, root=home)
    claims = [{"id": f"said_{number}", "check": said.check} for number, said in enumerate(message.said)]
    judgement = OwnersSide(evidence, own_files=request.own_files).case(claims).judge()
    return Gated(judgement, record, message, waived, environment.selecting())


@contextmanager
def _alone(project: Project) -> Iterator[None]:
    """Two gates in one tree would read each other's reports."""
    with (storage(project.top) / "lock").open("w") as lock:
        wait_for_lock(lock.fileno())
        yield
