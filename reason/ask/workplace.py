"""A model, with what it is shown of the evidence and may look at."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import attrs

from reason.ask import briefing, short_briefing
from reason.ask.looks import Looker
from reason.ask.loop import Task, work
from reason.ask.options import ProposalOptions
from reason.evidence.load import Evidence
from reason.library.research import NO_RESEARCH, Research, with_more_passages
from reason.models.model import Model
from reason.models.request import Reply
from reason.resolution.resolve import NO_RESOLVERS, ResolverOptions
from reason.settings.layers import Settings
from reason_contracts.generation import Completion, Prompt

T = TypeVar("T")


class Workplace:
    """A small model gets short prompts. Neither it, nor one that is sent the outline alone, may look."""

    def __init__(self, model: Model, options: ProposalOptions, looker: Looker) -> None:
        self.model, self.options, self.looker = model, options, looker
        self.complete: Callable[[Prompt], Completion] = model.complete
        self.is_short, self._is_outline = model.prompts == "short", model.prompts == "outline"

    @property
    def evidence(self) -> Evidence:
        return self.looker.evidence

    def briefing(self, about: str, *, outline_only: bool = False) -> str:
        if self.is_short:
            return short_briefing.brief_model(about, self.evidence, self.options.context)
        context = {} if outline_only else self.options.context
        return briefing.brief(about, self.evidence, context, outline_only=outline_only or self._is_outline)

    @property
    def looking(self) -> str:
        """What the prompt says of looks."""
        return "Leave `looks` empty." if self._is_outline else self.looker.instructions()

    def work(self, task: Task[T], *, may_look: bool = True, repairs: int | None = None) -> Reply[T]:
        if task.prompt.seed is None:
            task = task._replace(prompt=attrs.evolve(task.prompt, seed=self.options.seed))
        looker = self.looker if may_look and self.model.prompts == "full" else None
        return work(self.complete, task, looker, self.options.repairs if repairs is None else repairs)


def workplace(
    model: Model,
    options: ProposalOptions,
    evidence: Evidence,
    research: Research = NO_RESEARCH,
    settings: Settings | None = None,
    resolvers: ResolverOptions = NO_RESOLVERS,
) -> Workplace:
    """The model's words may search the library, and never the web, to which they could carry the evidence."""
    library = (
        partial(with_more_passages, research=research, settings=settings) if research.library and settings else None
    )
    return Workplace(model, options, Looker(evidence, library, resolvers))
