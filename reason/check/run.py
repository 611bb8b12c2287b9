"""`reason check` and `reason run`: judging the owner's checks and a candidate."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from reason.evidence.candidates import Proposal, is_markdown
from reason.evidence.case import OwnersSide, fresh, refuse_overwriting
from reason.evidence.disk import is_path, shown
from reason.evidence.progress import observer
from reason.kernel.judge import Judgement
from reason_contracts.errors import InputError

if TYPE_CHECKING:
    from reason.resolution.resolve import ResolverOptions
    from reason_contracts.resolution import Round


class CheckRequest(NamedTuple):
    """With `fix`, the candidate is the path of a report, whose bound figures are first brought up to date."""

    owner: OwnersSide
    candidate: Proposal = ()
    resolvers: "ResolverOptions | None" = None
    fix: bool = False


def run_check(request: CheckRequest) -> tuple[Judgement, "Sequence[Round]"]:
    """The judgement, and the record of asking any resolvers."""
    case = (_fix(request) if request.fix else request.owner).case(request.candidate)
    if request.resolvers is None:
        return case.judge(), ()
    from reason.resolution.resolve import resolve

    return resolve(case, request.resolvers)[1:]


def _fix(request: CheckRequest) -> OwnersSide:
    """The owner's side, so that it is not read twice."""
    from reason.check.fix import fix_report

    if not (is_path(request.candidate) and is_markdown(request.candidate)):
        raise InputError("--fix rewrites a Markdown report; give one as --candidate FILE.md")
    evidence = request.owner.loaded()
    refuse_overwriting([request.candidate], [path for files in evidence.loaded.values() for path in files.paths])
    for line, old, new in fix_report(request.candidate, fresh(evidence, [request.candidate, *request.owner.outputs])):
        observer().note(f"{shown(request.candidate)}:{line}: {old} → {new}")
    return request.owner._replace(evidence=evidence)
