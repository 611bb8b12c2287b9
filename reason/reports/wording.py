"""What every report says in the same way."""

import re
from collections import Counter
from collections.abc import Sequence

from reason_contracts.claims import Claim, Verdict, Witness

MARKS = {"contradicted": "✗", "undecided": "?", "supported": "✓"}

# Control characters could move the cursor or start a line, and direction marks could reorder one.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def inert(text: str) -> str:
    """Text from a user, on one line, and unable to act on whatever shows it."""
    if text.isascii() and text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: " " if match[0] in "\t\r\n" else ascii(match[0])[1:-1], text)


def standing(claim: Claim) -> str:
    return claim.state if claim.state in MARKS else "undecided"


def failures_first(claims: Sequence[Claim]) -> list[Claim]:
    order = list(MARKS)
    return sorted(claims, key=lambda claim: (order.index(standing(claim)), not claim.required))


def place(witness: Witness) -> str:
    if witness.page:
        return f"{witness.file} p. {witness.page}"
    return f"{witness.file}:{witness.line}" if witness.line else witness.file


def summary(verdict: Verdict, claims: Sequence[Claim]) -> str:
    if not claims:
        return f"{verdict}: nothing was checked"
    counts = Counter(map(standing, claims))
    tally = ", ".join(f"{counts[name]:,} {name}" for name in MARKS if counts[name])
    return f"{verdict}: {tally} ({sum(claim.required for claim in claims):,} required by you)"
