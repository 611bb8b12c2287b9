"""Thinking a question through by a protocol or a profile."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from reason.ask.answer import open_model, posed
from reason.ask.propose import Manner
from reason.evidence.case import Receipts, prepare
from reason.evidence.disk import StrPath
from reason.evidence.load import Evidence
from reason.library.research import Research
from reason.models.model import Model
from reason.settings.load import load_settings
from reason.think.catalog import plan
from reason.think.profile import ProfileRun
from reason_contracts.errors import InputError
from reason_contracts.results.thought import Thought

_SECONDS = {"s": 1, "m": 60, "h": 3600}


def think(
    question: str,
    *checks: str,
    evidence: Evidence | None = None,
    research: Research | None = None,
    protocol: StrPath | None = None,
    profile: StrPath | None = None,
    inputs: Mapping[str, str] | None = None,
    context: Mapping[str, str] | None = None,
    receipts: Receipts = (),
    temperature: float = 0.7,
    budget: str | Sequence[str] = (),
    samples: int = 1,
    repairs: int = 2,
    seed: int | None = None,
    save_trace: bool = False,
    config: StrPath | None = None,
    **run: Any,
) -> Thought:
    """Take a model through a protocol, or a profile's chain of them. All but the checks in the result is opinion.

    `run` takes the fields of the configuration's `run` block, such as `provider` and `model`. `config` is a
    configuration file; no other is read.
    """
    chosen = plan(protocol, profile, inputs or {})
    settings = load_settings(config, discover=False, run=with_budget(run, budget))
    case = prepare(checks, posed(question, evidence, research, settings), (), receipts)
    manner = Manner(context or {}, repairs, samples, seed, research and research.sources)
    deliberation = ProfileRun(chosen, case, manner, temperature)
    return carry_out(deliberation, open_model(settings), save_trace=save_trace)


def carry_out(deliberation: ProfileRun, model: Model, *, save_trace: bool) -> Thought:
    if not save_trace:
        return deliberation.run(model)
    from reason.think.trace import traced

    return traced(deliberation, model)


def with_budget(run: Mapping[str, Any], budget: str | Sequence[str]) -> dict[str, Any]:
    """Of two limits of one kind, the lower holds."""
    limits = dict(run)
    for name, amount in map(_limit, [budget] if isinstance(budget, str) else budget):
        limits[name] = amount if limits.get(name) is None else min(amount, limits[name])
    return limits


def _limit(text: str) -> tuple[str, int | Decimal]:
    if cost := re.fullmatch(r"\$(\d{1,9}(?:\.\d{1,9})?)", text.strip()):
        return "max_cost", Decimal(cost[1])
    if not (found := re.fullmatch(r"([1-9]\d{0,11})([smht])", text.strip())):
        raise InputError(f"\"{text}\" is no budget; write 30s, 5m, 1h, 1000t or, in single quotes, '$0.50'")
    amount, unit = int(found[1]), found[2]
    return ("max_total_tokens", amount) if unit == "t" else ("max_seconds", amount * _SECONDS[unit])
