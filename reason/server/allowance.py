"""What all of a server's runs together may spend on the model."""

import threading
import time

from reason.models.model import Model
from reason_contracts.budget import most_tokens_sent
from reason_contracts.errors import BudgetError
from reason_contracts.generation import Call, Prompt

_HOUR = 3_600


class HourlyAllowance:
    """The most that a call could use is set aside before it is made. What it did use counts for an hour."""

    def __init__(self, tokens: int) -> None:
        self._tokens, self._lock = tokens, threading.Lock()
        self._spent: dict[object, tuple[float, int]] = {}

    def charge(self, model: Model) -> None:
        """Count every call of this model from now on."""
        under_way: dict[int, object] = {}

        def reserve(prompt: Prompt) -> None:
            most, now = most_tokens_sent(prompt) + (prompt.max_tokens or 0), time.monotonic()
            with self._lock:
                self._spent = {call: each for call, each in self._spent.items() if now - each[0] < _HOUR}
                if sum(tokens for _, tokens in self._spent.values()) + most > self._tokens:
                    raise BudgetError("max_tokens_per_hour")
                self._spent[under_way.setdefault(id(prompt), object())] = now, most

        def settle(call: Call) -> None:
            used = call.completion.usage
            with self._lock:
                entry = under_way.pop(id(call.prompt))
                if used.input_tokens is not None and used.output_tokens is not None:
                    self._spent[entry] = time.monotonic(), used.input_tokens + used.output_tokens

        model.watchers.append(reserve)
        model.recorders.append(settle)
