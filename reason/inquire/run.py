"""`reason inquire` and `reason session continue`: starting an inquiry, or taking one up again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from reason.ask.options import ProposalOptions
from reason.evidence.candidates import Proposal
from reason.evidence.case import OwnersSide
from reason.inquire import dossiers
from reason.inquire.cycles import Inquirer
from reason.library.research import NO_RESEARCH, Research, with_research
from reason.models.options import ModelOptions
from reason.models.qualifications import recorded
from reason.turns.pinned_model import pinned_to
from reason.turns.run import created, opened
from reason.turns.turn import TurnInput
from reason_contracts.config import Run
from reason_contracts.errors import SessionError
from reason_sessions.events import Runtime, Started, TurnOpened


class InquireRequest(NamedTuple):
    """`dossier` is the digest of files that an earlier inquiry froze. With `shallow`, there is no critic."""

    path: Path
    thread_id: str
    owner: OwnersSide
    model: ModelOptions
    question: str
    candidate: Proposal = ()
    proposal: ProposalOptions = ProposalOptions()
    research: Research = NO_RESEARCH
    dossier: str | None = None
    shallow: bool = False
    takes_evidence: bool | None = None


def needs_shallow(run: Run) -> bool:
    """Whether the model qualified as too weak for a critic."""
    return (known := recorded(run)) is not None and known.tier != "full"


@contextmanager
def start_inquiry(request: InquireRequest) -> Iterator[Inquirer]:
    """The session is made and held open. No cycle has run yet."""
    owner = request.owner._replace(own_files=[*request.owner.own_files, request.path])
    if request.dossier:
        owner = owner._replace(evidence=dossiers.with_dossier(owner.loaded(), request.dossier))
    case = owner.case(request.candidate, request.question)
    case = case._replace(evidence=with_research(case.evidence, request.research, request.model.settings))
    runtime = replace(
        pinned_to(request.model.settings.config.run),
        shallow=request.shallow,
        seed=request.proposal.seed,
        sources=request.research.sources or UNSET,
        takes_evidence=UNSET if request.takes_evidence is None else request.takes_evidence,
    )
    started = Started(
        request.thread_id, request.thread_id, request.question, runtime, dossiers.digest_of(case.evidence)
    )
    given = TurnInput(case, context=request.proposal.context, own_files=[*owner.outputs, *owner.own_files])
    with created(request.path, started, "start", given) as turn:
        turn.finish()
        yield Inquirer(turn.deriver, request.model, request.research)


@contextmanager
def continue_inquiry(path: Path, model_for: Callable[[Runtime], ModelOptions]) -> Iterator[Inquirer]:
    """`model_for` gives the model from what the session is pinned to."""
    with opened(path, writing=True) as deriver:
        if not deriver.session.is_inquiry:
            raise SessionError("state", "this session is no inquiry; go on by adding to it")
        deriver.session.allow(TurnOpened)
        yield Inquirer(deriver, model_for(deriver.session.started.runtime))
