"""Failures and exit codes. An outage is never an answer, so neither is ever a verdict."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any


class Exit(IntEnum):
    COMPLETED = 0
    FAILED = 1
    USAGE = 2
    REJECT = 3
    UNKNOWN = 4


class ReasonError(Exception):
    """Something kept `reason` from reaching a verdict. The message says what, and what to do."""

    failure_class = "command_error"
    task_execution = "unknown_or_not_completed"
    result_trust = "no_trustworthy_new_result"
    next_command = "reason help"
    # Each Round of what had been asked of resolvers by then.
    rounds: Sequence[Any] = ()

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class InputError(ReasonError):
    """A file or a document of the owner's cannot be used as it is."""

    failure_class = "input"
    task_execution = "not_started"
    result_trust = "no_result"


class ConfigurationError(InputError):
    """The settings do not add up to something that can run."""

    failure_class = "configuration"
    next_command = "reason config sources"


class ProjectTrustError(InputError):
    failure_class = "project_trust"
    next_command = "reason trust status"


class CredentialsError(InputError):
    failure_class = "credentials"
    next_command = "reason auth status"


class ProviderError(ReasonError):
    """A model gave no usable reply. Its class is the kind of failure."""

    task_execution = "request_may_have_started"
    result_trust = "no_trustworthy_result"
    next_command = "reason doctor --live-check"

    def __init__(self, kind: str, message: str, code: str | None = None) -> None:
        super().__init__(message, code)
        self.failure_class = kind
        if kind in ("unsupported_capability", "invalid_request"):
            self.task_execution, self.result_trust, self.next_command = "not_started", "no_result", "reason models"


class SessionError(ReasonError):
    """`kind` is io, invalid, incompatible, state or finalized. `event` is the first that failed a check."""

    task_execution = "not_completed"
    result_trust = "no_new_result"
    next_command = "reason session list"

    def __init__(self, kind: str, message: str, *, event: int | None = None) -> None:
        super().__init__(message, None if event is None else f"event_{event}")
        self.failure_class = f"session_{kind}"


class BudgetError(ReasonError):
    failure_class = "usage_budget_exceeded"
    task_execution = "stopped_before_next_model_call"
    result_trust = "no_new_final_result"
    next_command = "reason config list"

    def __init__(self, limit: str) -> None:
        super().__init__(f"the budget leaves no room for the next call ({limit}); raise it", limit)


class ResolverError(ReasonError):
    """A resolver or a verifier gave no answer. Its class is the kind of failure."""

    task_execution = "external_work_may_have_started"
    result_trust = "no_trustworthy_result"
    next_command = "reason config"

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.failure_class = kind


class ReleaseError(ReasonError):
    failure_class = "release"
    task_execution = "not_applicable"
    result_trust = "no_new_result"
    next_command = "reason update --check"


class CancelledError(ReasonError):
    failure_class = "cancelled"
    task_execution = "interrupted"
    result_trust = "no_incomplete_result_committed"


class NameClashError(InputError):
    """Two pieces of evidence were given one name."""


def internal_error(error: Exception) -> ReasonError:
    """The exception's own text could quote private evidence, so only its kind and place are given."""
    import traceback

    if isinstance(error, MemoryError):
        return ReasonError("out of memory; use smaller evidence, or a larger machine")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return ReasonError(f"internal error: {type(error).__name__} in {frame.name}, line {frame.lineno}")


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    from difflib import get_close_matches

    by_folded = {name[:80].casefold(): name for name in known}
    matches = get_close_matches(word[:80].casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """Name the nearest of the known words, or else list the first few."""
    names = list(known)
    if match := nearest(word, names):
        return f'did you mean "{match}"?'
    listed = ", ".join(name[:40] for name in names[:12]) + (", ..." if len(names) > 12 else "")
    return f"choose from: {listed}" if names else "there is nothing to choose from"
