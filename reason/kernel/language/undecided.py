"""The third truth value, and the limits that lead to it."""

from collections.abc import Callable
from typing import Any

from reason_contracts.claims import Fix, Problem

MAX_LENGTH = 10_000
MAX_NESTING = 40
MAX_DIGITS = 1_000
MAX_EXPONENT = 64

_FIXES: dict[str, Fix] = {
    "invalid_check": "check",
    "missing_evidence": "evidence",
    "empty_value": "evidence",
    "empty_selection": "check",
    "type_mismatch": "check",
    "ambiguous_value": "check",
    "conflicting_evidence": "evidence",
    "unqualified_evidence": "evidence",
    "reads_no_evidence": "check",
    "unchecked_statement": "check",
    "too_costly": "check",
    "crowded_out": "check",
    "misleading_check": "check",
}


class Undecided(Exception):
    """Raised where an operation has no answer, then carried on as that operation's value.

    A hint that is costly to find is given as a function, since most are never shown.
    """

    # If a tie is to blame, the values that it could be.
    tie: Any = None

    def __init__(self, code: str, message: str, hint: str | Callable[[], str], fix: Fix | None = None) -> None:
        self.code, self.message, self.hint, self.fix = code, message, hint, fix

    def at(self, place: str) -> "Undecided":
        return Undecided(self.code, f"{self.message} ({place})", self.hint, self.fix) if place else self

    def untied(self) -> "Undecided":
        """For passing it on as the doubt about another value."""
        return Undecided(self.code, self.message, self.hint, self.fix) if self.tie else self

    def problem(self) -> Problem:
        hint = self.hint if isinstance(self.hint, str) else self.hint()
        slip = self.code == "missing_evidence" and hint.startswith("did you mean")
        return Problem(self.code, self.message, hint, self.fix or ("check" if slip else _FIXES[self.code]))


class Refused(Exception):
    """Ends a whole check as undecided. Unlike `Undecided`, no `and` or `or` can hide it."""

    def __init__(self, message: str, hint: str, code: str = "invalid_check") -> None:
        self.reason = Undecided(code, message, hint)


def too_many_digits() -> Undecided:
    return Undecided("too_costly", f"a number has more than {MAX_DIGITS:,} digits", "round it first")
