"""Thinking a question through by a protocol or a profile."""

from typing import NamedTuple

from reason.ask.options import ProposalOptions
from reason.ask.workplace import workplace
from reason.evidence.case import OwnersSide
from reason.library.research import NO_RESEARCH, Research, with_research
from reason.models.options import ModelOptions
from reason.think.catalog import Plan
from reason.think.profile import ProfileRun
from reason_contracts.errors import InputError
from reason_contracts.results.thought import Thought


class ThinkRequest(NamedTuple):
    """With `save_trace`, the calls and checks are kept in a new session."""

    owner: OwnersSide
    model: ModelOptions
    question: str
    plan: Plan
    proposal: ProposalOptions = ProposalOptions()
    research: Research = NO_RESEARCH
    temperature: float = 0.7
    save_trace: bool = False


def run_think(request: ThinkRequest) -> Thought:
    if not 0 <= request.temperature <= 2 or not 1 <= request.proposal.samples <= 16:
        raise InputError("use a temperature of 0 to 2, and 1 to 16 samples")
    if request.proposal.samples > 1 and not request.temperature:
        raise InputError("at temperature 0, samples agree whatever the question; raise it")
    case = request.owner.case(question=request.question)
    options, model = request.proposal.with_files_read(case.evidence), request.model.open()
    case = case._replace(evidence=with_research(case.evidence, request.research, request.model.settings))
    place = workplace(model, options, case.evidence, request.research, request.model.settings)
    profile = ProfileRun(request.plan, case, place, request.temperature, request.research.sources)
    if not request.save_trace:
        return profile.run()
    from reason.think.trace import run_in_session

    return run_in_session(profile, model)
