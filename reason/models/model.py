"""The one way in which a model is called: within the budget, and on the record."""

import time
from collections.abc import Callable

import attrs

from reason_contracts.activity import note_begun
from reason_contracts.budget import Meter
from reason_contracts.errors import BudgetError, ProviderError
from reason_contracts.generation import Call, Completion, Generation, Message, Prompt, Tokens, Transport


class Model:
    """All that is sent passes the `censor`. `watchers` are told of each prompt, and `recorders` of each reply."""

    def __init__(self, provider: str, name: str, transport: Transport, meter: Meter) -> None:
        self.provider, self.name, self.meter, self._transport = provider, name, meter, transport
        self.calls: list[Call] = []
        self.prompts = meter.limits.prompts or "full"
        self.censor: Callable[[str], str] = str
        self.watchers: list[Callable[[Prompt], None]] = []
        self.recorders: list[Callable[[Call], None]] = []

    @property
    def label(self) -> str:
        return f"{self.provider}/{self.name}"

    def censored(self, prompt: Prompt) -> Prompt:
        """As it is sent and recorded."""
        return attrs.evolve(prompt, messages=tuple(Message(m.role, self.censor(m.content)) for m in prompt.messages))

    def complete(self, prompt: Prompt) -> Completion:
        """The completion may be `truncated`. Call this through `request`, which never reads half a reply."""
        limits, prompt = self.meter.limits, self.censored(prompt)
        wanted, seconds = prompt.max_tokens or limits.max_tokens or 1_024, (limits.timeout_ms or 120_000) / 1000
        reservation = self.meter.reserve(prompt, wanted, seconds)
        prompt = attrs.evolve(prompt, max_tokens=reservation.output_tokens, effort=limits.effort)
        for watch in self.watchers:
            watch(prompt)
        if self.provider != "replay":
            note_begun("model call")
        start = time.monotonic()
        try:
            completion = self._transport(prompt, reservation.seconds)
        except ProviderError as error:
            # What a failed call used is not known, so its whole reservation stays spent.
            self.meter.spent.measured = False
            if error.failure_class == "timeout" and reservation.seconds < seconds:
                raise BudgetError("max_seconds") from None
            raise
        completion.latency_ms = round((time.monotonic() - start) * 1000)
        self.meter.settle(reservation, completion)
        self.calls.append(call := Call(prompt, completion))
        for record in self.recorders:
            record(call)
        if completion.truncated and reservation.output_tokens < wanted:
            raise BudgetError("tokens")
        return completion

    def generation(self) -> Generation:
        done = [call.completion for call in self.calls]
        counts = ([getattr(c.usage, name) for c in done] for name in attrs.fields_dict(Tokens))
        usage = Tokens(*(None if None in each else sum(each) for each in counts))
        attempts = sum(completion.provider_attempts for completion in done)
        return Generation(self.provider, self.name, usage, sum(completion.latency_ms for completion in done), attempts)
