"""`reason check` and `reason run`: judging the owner's checks and a candidate."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from reason.evidence.candidates import Proposal
from reason.evidence.case import OwnersSide
from reason.kernel.judge import Judgement

if TYPE_CHECKING:
    from reason.resolution.resolve import ResolverOptions
    from reason_contracts.resolution import Round


class CheckRequest(NamedTuple):
    owner: OwnersSide
    candidate: Proposal = ()
    resolvers: "ResolverOptions | None" = None


def run_check(request: CheckRequest) -> tuple[Judgement, "Sequence[Round]"]:
    """The judgement, and the record of asking any resolvers."""
    case = request.owner.case(request.candidate)
    if request.resolvers is None:
        return case.judge(), ()
    from reason.resolution.resolve import resolve

    return resolve(case, request.resolvers)[1:]
