"""What the rest of the program hands the kernel when a result must not be an `accept`."""

from typing import Literal

from attrs import define


@define
class Withholding:
    """A reason why there is no `accept`, whatever the claims say."""

    code: Literal[
        "stale_evidence", "engine_changed", "invalid_artifact", "turn_unfinished", "inquiry_unsettled", "run_incomplete"
    ]
    message: str
