"""The budget meter. The most that a call could use is reserved before it is made, so no limit is ever passed."""

import json
import threading
import time
from decimal import Decimal
from typing import NamedTuple

from attrs import define

from reason_contracts.config import Run
from reason_contracts.errors import BudgetError
from reason_contracts.generation import Completion, Prompt, Tokens

# What a chat template may add to each message.
_FRAMING_TOKENS = 16
# A shorter reply could hold nothing of use.
_LEAST_OUTPUT = 32
_MILLION = Decimal(1_000_000)


@define
class Spent:
    """Tokens that a provider did not report are counted as all that was reserved."""

    model_calls: int = 0
    provider_attempts: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    estimated_cost: int | Decimal | None = None
    measured: bool = True


class Reservation(NamedTuple):
    input_tokens: int
    output_tokens: int
    seconds: float


def most_tokens_sent(prompt: Prompt) -> int:
    """No tokenizer makes more than one token of a byte."""
    texts = [prompt.system, json.dumps(prompt.schema), *(message.content for message in prompt.messages)]
    return sum(len(text.encode(errors="replace")) + _FRAMING_TOKENS for text in texts)


class Meter:
    def __init__(self, limits: Run) -> None:
        self.limits, self.spent = limits, Spent()
        self._started, self._lock = time.monotonic(), threading.Lock()

    def reserve(self, prompt: Prompt, max_tokens: int, seconds: float) -> Reservation:
        """The reply's length and the time allowed are cut to what is left."""
        sent = most_tokens_sent(prompt)
        with self._lock:
            limits, spent = self.limits, self.spent
            if limits.max_model_calls is not None and spent.model_calls >= limits.max_model_calls:
                raise BudgetError("max_model_calls")
            if limits.max_seconds is not None:
                seconds = min(seconds, limits.max_seconds - (time.monotonic() - self._started))
                if seconds <= 0:
                    raise BudgetError("max_seconds")
            for name, room in self._rooms(sent).items():
                if room < min(max_tokens, _LEAST_OUTPUT):
                    raise BudgetError(name)
                max_tokens = min(max_tokens, room)
            spent.model_calls += 1
            self._count(sent, max_tokens)
        return Reservation(sent, max_tokens, seconds)

    def _rooms(self, sent: int) -> dict[str, int]:
        """How many tokens of reply each limit leaves room for."""
        limits, spent, rooms = self.limits, self.spent, {}
        if limits.max_output_tokens is not None:
            rooms["max_output_tokens"] = limits.max_output_tokens - spent.output_tokens
        if limits.max_total_tokens is not None:
            rooms["max_total_tokens"] = limits.max_total_tokens - spent.total_tokens - sent
        if limits.max_cost is not None:
            left = limits.max_cost - self._cost(spent.input_tokens + sent, spent.output_tokens)
            rooms["max_cost"] = int(left / price) if (price := self._cost(0, 1)) else 2**31 if left >= 0 else 0
        return rooms

    def settle(self, reservation: Reservation, completion: Completion) -> None:
        """Give back what the call did not use."""
        used = completion.usage
        with self._lock:
            self.spent.provider_attempts += completion.provider_attempts
            if used.input_tokens is None or used.output_tokens is None:
                self.spent.measured = False
            else:
                self._count(
                    used.input_tokens - reservation.input_tokens, used.output_tokens - reservation.output_tokens
                )

    def cost_of(self, used: Tokens) -> Decimal | None:
        if self.limits.pricing_source and used.input_tokens is not None and used.output_tokens is not None:
            return self._cost(used.input_tokens, used.output_tokens)
        return None

    def _count(self, sent: int, received: int) -> None:
        spent = self.spent
        spent.input_tokens += sent
        spent.output_tokens += received
        spent.total_tokens += sent + received
        if self.limits.pricing_source:
            spent.estimated_cost = self._cost(spent.input_tokens, spent.output_tokens)

    def _cost(self, sent: int, received: int) -> Decimal:
        limits = self.limits
        return (
            sent * (limits.input_cost_per_million or 0) + received * (limits.output_cost_per_million or 0)
        ) / _MILLION
