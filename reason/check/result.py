"""The published result of `check` and `run`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reason.kernel.judge import Judgement
from reason_contracts.codec import unstructure
from reason_contracts.results.run import Outcome, RunConfiguration, RunResult

if TYPE_CHECKING:
    from reason.ask.answer import Asked
    from reason_contracts.resolution import Round


def as_result(judgement: Judgement, rounds: "Sequence[Round]", config_sources: tuple[str, ...]) -> RunResult:
    return RunResult(
        RunConfiguration(config_sources=config_sources),
        judgement.candidate.spelt_out(),
        Outcome(judgement.verdict, judgement.artifact),
        resolution_rounds=list(map(unstructure, rounds)) or None,
        set_aside=judgement.set_aside() or None,
    )


def as_live_result(asked: "Asked") -> RunResult:
    """For claims that a model has just proposed."""
    settings, generation = asked.request.model.settings, asked.model.generation()
    result = as_result(asked.judgement, asked.rounds, settings.sources)
    result.configuration = RunConfiguration(
        "live_provider", generation.provider, generation.model, settings.config.run.max_tokens, "json", settings.sources
    )
    result.generation, result.investigation = unstructure(generation), asked.investigation
    return result
