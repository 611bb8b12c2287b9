"""`--budget`: a limit in seconds, tokens or money, written with its unit."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from reason_contracts.errors import InputError

_SECONDS = {"s": 1, "m": 60, "h": 3600}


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
