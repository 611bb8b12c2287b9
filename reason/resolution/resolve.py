"""Judging a case with the help of resolvers."""

from collections.abc import Sequence
from typing import NamedTuple

from reason.evidence.case import Case
from reason.kernel.judge import Judgement
from reason.resolution.adapters import configured, from_facts
from reason.resolution.loop import ResolverLoop
from reason_contracts.config import Resolution
from reason_contracts.errors import ConfigurationError
from reason_contracts.resolution import Round


class ResolverOptions(NamedTuple):
    """`facts` are the owner's own, and each is only given to a claim that lacks it."""

    config: Resolution
    facts: Sequence[tuple[str, str]] = ()
    max_attempts: int | None = None

    @property
    def can_fetch(self) -> bool:
        return bool(self.facts or configured(self.config) or self.config.investigation)

    @property
    def can_help(self) -> bool:
        return self.can_fetch or self.config.trusted_command is not None


NO_RESOLVERS = ResolverOptions(Resolution())


class Resolved(NamedTuple):
    case: Case
    judgement: Judgement
    rounds: list[Round]


def resolve(case: Case, options: ResolverOptions) -> Resolved:
    config, resolver, judgement = options.config, configured(options.config), case.judge()
    if options.facts and (resolver or config.investigation):
        raise ConfigurationError("use --resolver-fact or a configured resolver, not both")
    if judgement.verdict == "accept" or not options.can_help:
        return Resolved(case, judgement, [])
    loop = ResolverLoop(case, judgement, options.max_attempts)
    if config.investigation:
        from reason.resolution.investigation import InvestigationLoop

        InvestigationLoop(loop, config.investigation).run()
    done = loop.run(from_facts(options.facts) if options.facts else resolver, config.trusted_command)
    return Resolved(loop.case, loop.judgement, [done])
