"""The one file and line that a tool should point at for a claim."""

import os

from reason_contracts.claims import Claim


def locate(claim: Claim | None) -> tuple[str, int | None] | None:
    """Where the claim was written, or else where its evidence stands."""
    if claim is None:
        return None
    file, _, line = (claim.location or "").rpartition(":")
    if file and line.isdecimal() and len(line) < 10 and int(line):
        return file, int(line)
    for witness in claim.witnesses:
        if witness.line:
            return witness.file, witness.line
    # Without a line, a witness may name inline evidence and no file.
    files = (witness.file for witness in claim.witnesses)
    return next(((file, None) for file in files if os.path.isfile(file)), None)  # noqa: PTH113 - it never raises
