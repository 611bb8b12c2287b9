"""Calling a model and reading its reply. An outage or a spent budget is raised; a useless reply is returned."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from reason.models.model import Model
from reason_contracts.errors import InputError, ProviderError
from reason_contracts.generation import Completion, Prompt

T = TypeVar("T")


class Reply(NamedTuple, Generic[T]):
    """`value` is what was read from `text`. If nothing could be, `flaw` says why."""

    text: str
    value: T | None = None
    flaw: str | None = None
    is_cut_off: bool = False

    def required(self, model: Model, what: str, failure_class: str = "protocol") -> T:
        """The value, where the work cannot go on without one."""
        if self.is_cut_off:
            raise ProviderError("protocol", self.flaw or "", "truncated")
        if self.value is None:
            message = f"{model.name} gave no usable {what}: {self.flaw}; try a stronger model"
            raise ProviderError(failure_class, message, "unusable_reply")
        return self.value


def request(model: Model, prompt: Prompt, read: Callable[[str], T]) -> Reply[T]:
    """`read` raises InputError for a reply that it cannot use."""
    return read_completion(model.complete(prompt), read)


def read_completion(completion: Completion, read: Callable[[str], T]) -> Reply[T]:
    """A reply that is cut off is never read, since its first half could be taken for the whole."""
    if completion.truncated:
        return Reply("", flaw="the reply was cut off; raise --max-tokens", is_cut_off=True)
    try:
        return Reply(completion.text, read(completion.text))
    except InputError as error:
        return Reply(completion.text, flaw=str(error))
