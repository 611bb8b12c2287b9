"""Asking a model for claims, and sending back what is wrong with them, a bounded number of times."""

from collections.abc import Callable, Sequence

import attrs

from reason.ask import prompts
from reason.models.model import Model
from reason.models.replies import reply_data
from reason.models.request import request
from reason_contracts.candidate import Candidate, Diagnostic, read_candidate
from reason_contracts.errors import InputError
from reason_contracts.generation import Prompt

MAX_PROPOSED = 200

# Takes in a reply's candidate and the notes on it, and gives what to tell the model: nothing, once it is done.
Review = Callable[[Candidate, list[Diagnostic]], Sequence[str]]


def request_with_repairs(model: Model, prompt: Prompt, review: Review, repairs: int, question: str = "") -> None:
    """Raises ProviderError if no reply held a candidate, or if one was cut off."""
    texts, was_reviewed = set[str](), False
    for _ in range(1 + repairs):
        reply = request(model, prompt, _read_candidate)
        if reply.is_cut_off:
            was_reviewed = False
        if reply.is_cut_off or reply.text in texts:
            break
        texts.add(reply.text)
        was_reviewed |= reply.value is not None
        complaints = review(*reply.value) if reply.value else [reply.flaw or ""]
        if not complaints:
            break
        prompt = attrs.evolve(prompt, messages=prompt.messages + prompts.repairing(reply.text, complaints, question))
    if not was_reviewed:
        reply.required(model, "candidate")


def _read_candidate(text: str) -> tuple[Candidate, list[Diagnostic]]:
    candidate, notes = read_candidate(reply_data(text), "the reply")
    if len(candidate.claims) > MAX_PROPOSED:
        raise InputError(f"the reply: it has more than {MAX_PROPOSED} claims")
    return candidate, notes
