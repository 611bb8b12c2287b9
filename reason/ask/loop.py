"""The one loop in which a model works: it may look, then it replies, and what is wrong goes back. All is bounded."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import attrs

from reason.ask.looks import MOST_LOOKS, Looker, looks_in
from reason.models.replies import reply_data
from reason.models.request import Reply, read_completion
from reason_contracts.generation import Completion, Message, Prompt

T = TypeVar("T")

_LAST_LOOK = "That was the last look. Give your reply now."


class Task(NamedTuple, Generic[T]):
    """`read` takes a reply's JSON, and raises InputError if it is of no use.

    `review` takes what was read, and gives what to tell the model: nothing, once it is done. `again` follows that.
    """

    prompt: Prompt
    read: Callable[[Any], T]
    review: Callable[[T], Sequence[str]] = lambda _: ()
    again: str = "Write it again, corrected."


def work(complete: Callable[[Prompt], Completion], task: Task[T], looker: Looker | None, repairs: int) -> Reply[T]:
    """The last reply that could be used, unless a later one was cut off. If there is none, the last."""
    prompt, texts, looks_left = task.prompt, set[str](), MOST_LOOKS if looker and looker.tools else 0
    best: Reply[T] | None = None
    while True:
        completion = complete(prompt)
        looks = read_completion(completion, lambda text: looks_in(reply_data(text))).value if looks_left else None
        if looker and looks and completion.text not in texts:
            looks_left -= 1
            response = looker.results(looks) + ("" if looks_left else f"\n{_LAST_LOOK}")
        else:
            reply = read_completion(completion, lambda text: task.read(reply_data(text)))
            if reply.is_cut_off:
                return reply
            if completion.text in texts:
                return best or reply
            best = best if reply.value is None else reply
            complaints = [reply.flaw or ""] if reply.value is None else task.review(reply.value)
            if not complaints or (repairs := repairs - 1) < 0:
                return best or reply
            response = "\n".join([*complaints[:30], task.again])
        texts.add(completion.text)
        messages = (*prompt.messages, Message("assistant", completion.text), Message("user", response))
        prompt = attrs.evolve(prompt, messages=messages)
