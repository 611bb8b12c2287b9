"""What every report says in the same way."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reason_contracts.candidate import Diagnostic
from reason_contracts.claims import Claim, Verdict, Witness
from reason_contracts.names import counted

if TYPE_CHECKING:
    from reason_contracts.artifact import NotChecked
    from reason_contracts.resolution import Attempt

MARKS = {"contradicted": "✗", "undecided": "?", "supported": "✓"}

# Control characters could move the cursor or start a line, and direction marks could reorder one.
# XML forbids the rest.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"

# GitHub's runner obeys `##[` anywhere in a line, and `::` at its start. Its comparison may skip invisible
# characters, so any that is not ASCII counts as absent.
_OLD_COMMAND = r"(#[^\x00-\x7f]*#[^\x00-\x7f]*)\["
_COMMAND = r"^([^!-~]*:[^\x00-\x7f]*):"
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "[": "&#91;"})
_INVALIDITIES = {
    "signature_invalid": "invalid: the artifact is not signed by this key",
    "source_not_checked": "not verified: a source that the artifact cites could not be read again",
    **dict.fromkeys(("source_changed", "source_missing"), "invalid: a source that the artifact cites is not as it was"),
    "report_changed": "invalid: the report has been edited since it was checked",
    "report_missing": "not verified: the report that the claims came from could not be read again",
    "reader_option_dropped": "not verified: the anchor reads a file in another way than the artifact did",
    "engine_changed": "not verified: the rules have changed since the artifact was made; run its checks again",
}


def escape_controls(text: str) -> str:
    """Text from a user, on one line, and unable to act on whatever shows it."""
    if text.isascii() and text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: " " if match[0] in "\t\r\n" else ascii(match[0])[1:-1], text)


def clipped(text: str, limit: int = 400) -> str:
    return escape_controls(text if len(text) <= limit else text[:limit] + "…")


def log_safe(line: str) -> str:
    """A whole line, which a CI log cannot take for a workflow command."""
    if "#" in line:
        line = re.sub(_OLD_COMMAND, r"\1\\[", line)
    return re.sub(_COMMAND, r"\1\\:", line) if line.count(":") > 1 else line


def escaped(text: str) -> str:
    """For XML or HTML, as content or between double quotes. `[` goes too, for the sake of a CI log."""
    return escape_controls(text).translate(_ENTITIES)


def standing(claim: Claim) -> str:
    return claim.state if claim.state in MARKS else "undecided"


def failures_first(claims: Sequence[Claim]) -> list[Claim]:
    order = list(MARKS)
    return sorted(claims, key=lambda claim: (order.index(standing(claim)), not claim.required))


def place(witness: Witness) -> str:
    if witness.page:
        return f"{witness.file} p. {witness.page}"
    return ":".join(str(part) for part in (witness.file, witness.sheet, witness.line) if part)


def invalidity(diagnostics: Sequence[Diagnostic]) -> str:
    causes = {_INVALIDITIES.get(diagnostic.code) for diagnostic in diagnostics}
    return (len(causes) == 1 and causes.pop()) or "invalid: the artifact does not follow from its evidence"


def summary(verdict: Verdict, claims: Sequence[Claim], not_checked: int = 0) -> str:
    if not claims:
        return f"{verdict}: nothing was checked"
    counts = Counter(map(standing, claims))
    tally = ", ".join(f"{counts[name]:,} {name}" for name in MARKS if counts[name])
    rest = f"; {counted(not_checked, 'sentence')} not checked" if not_checked else ""
    return f"{verdict}: {tally} ({sum(claim.required for claim in claims):,} required by you){rest}"


def not_checked_line(each: "NotChecked") -> str:
    return f"not checked: “{each.sentence}” at {each.location}"


def attempt_note(attempt: "Attempt") -> str:
    wanted = attempt.request.target.expected_fact_key or attempt.request.id.split(":", 2)[-1].removesuffix("=?")
    cause = ": ".join(filter(None, (attempt.admission_rejection, attempt.message)))
    if attempt.admission_rejection and not attempt.admission_policy_id:
        cause = "nothing is admitted without an admission policy in the configuration"
    return f"asked for {wanted}: {attempt.status.replace('_', ' ')}" + (f" ({cause})" if cause else "")
