"""Running one protocol: its steps and samples side by side, and then the vote."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from queue import SimpleQueue

from reason.ask.options import ProposalOptions
from reason.models.model import Model
from reason.models.request import request
from reason.think import prompts, protocol_files
from reason_contracts.errors import BudgetError, ProviderError
from reason_contracts.generation import Prompt
from reason_contracts.results.thought import ProtocolRun, SampleVote, ThinkingProtocol, ThoughtStep

MAX_AT_ONCE = 4

Sample = dict[str, ThoughtStep]


def share(part: int, whole: int) -> Decimal:
    """Rounded down, so that rounding never reaches a mark."""
    return Decimal(1000 * part // whole) / 1000


class ProtocolRunner:
    """`exhausted` names the limit that ran out. `after_call` runs on the caller's thread."""

    def __init__(
        self, model: Model, options: ProposalOptions, temperature: float, after_call: Callable[[], None]
    ) -> None:
        self._model, self._manner, self._temperature, self._after_call = model, options, temperature, after_call
        self.exhausted: str | None = None
        limits = model.meter.limits
        # A call in flight reserves more than it will use, and would starve its neighbours of what is really left.
        is_scarce = any(n is not None for n in (limits.max_total_tokens, limits.max_output_tokens, limits.max_cost))
        self._width = 1 if is_scarce else MAX_AT_ONCE

    def run(self, protocol: ThinkingProtocol, question: str, inputs: Mapping[str, str], background: str) -> ProtocolRun:
        shown, count, seed = protocol.output, self._manner.samples, self._manner.seed
        samples = [
            {s.id: ThoughtStep(s.id, s.name or s.id, is_output=not shown or s.id in shown) for s in protocol.steps}
            for _ in range(count)
        ]
        for wave in protocol_files.waves(protocol):
            calls = []
            for number, sample in enumerate(samples):
                values = {**inputs, **{name: step.opinion or prompts.NO_REPLY for name, step in sample.items()}}
                for step in wave:
                    prompt = prompts.prompt_for(protocol, step, question, values, background, votes=count > 1)
                    prompt.temperature, prompt.seed = self._temperature, (seed or 0) + number if count > 1 else seed
                    calls.append((sample[step.id], prompt))
            self._side_by_side(calls)
        kept, vote = samples[0], None
        if count > 1 and not self.exhausted:
            kept, vote = _voted(samples, prompts.conclusion_of(protocol))
        return ProtocolRun(protocol.id, "ran", tuple(kept.values()), vote)

    def _side_by_side(self, calls: Sequence[tuple[ThoughtStep, Prompt]]) -> None:
        ended: SimpleQueue[Exception | None] = SimpleQueue()

        def work(step: ThoughtStep, prompt: Prompt) -> None:
            try:
                self._call(step, prompt)
            except Exception as error:
                ended.put(error)
            else:
                ended.put(None)

        waiting, running, failure = list(calls), 0, None
        while True:
            while waiting and running < self._width and not (failure or self.exhausted):
                # Not a pool, whose threads would make Ctrl-C wait for the replies.
                threading.Thread(target=work, args=waiting.pop(0), daemon=True).start()
                running += 1
            if not running:
                break
            outcome = ended.get()
            running, failure = running - 1, failure or outcome
            self._after_call()
        if failure:
            raise failure

    def _call(self, step: ThoughtStep, prompt: Prompt) -> None:
        try:
            reply = request(self._model, prompt, str.strip)
            step.opinion = reply.value or None
            step.status = "cut_off" if reply.is_cut_off else "done" if step.opinion else "malformed"
        except BudgetError as error:
            self.exhausted = error.code
            step.status = "cut_off" if error.code == "tokens" else "not_run"
        except ProviderError as error:
            # A server that has never answered properly is an outage, and not one bad reply.
            if error.failure_class != "protocol" or not self._model.calls:
                raise
            step.status = "malformed"


def _voted(samples: Sequence[Sample], conclusion: str) -> tuple[Sample, SampleVote]:
    """The most complete of the samples that gave the commonest answer."""
    votes = [prompts.read_vote(sample[conclusion].opinion or "") for sample in samples]
    ranked = Counter(filter(None, votes)).most_common()
    answer, most = ranked[0] if ranked else (None, 0)
    is_tied = len(ranked) > 1 and ranked[1][1] == most
    winners = (sample for sample, vote in zip(samples, votes, strict=True) if vote == answer)
    kept = max(winners, key=lambda sample: sum(step.status == "done" for step in sample.values()))
    return kept, SampleVote(len(samples), dict(ranked), None if is_tied else answer, share(most, len(samples)))
