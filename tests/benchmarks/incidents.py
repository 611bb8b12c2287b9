"""Ten made-up incidents. Each has a table, a log, one true cause, and two rivals that the evidence refutes."""
# ruff: noqa: E501

import random
from typing import NamedTuple

# What went wrong, then the true cause and two rivals, each as: its words, its column, the suspect value, another.
_STORIES = [
    ("checkouts", ("the new release", "release", "v2", "v1"), ("the west region", "region", "west", "east"), ("the card gateway", "payment", "card", "cash")),
    ("builds", ("the arm runners", "runner", "arm", "x86"), ("a cold cache", "cache", "cold", "warm"), ("the night shift", "shift", "night", "day")),
    ("backups", ("the tape drive", "medium", "tape", "disk"), ("the zstd codec", "codec", "zstd", "gzip"), ("the remote site", "site", "remote", "local")),
    ("logins", ("the safari browser", "browser", "safari", "firefox"), ("the vpn", "network", "vpn", "office"), ("guest accounts", "account", "guest", "staff")),
    ("deliveries", ("the rail carrier", "carrier", "rail", "road"), ("rain", "weather", "rain", "dry"), ("heavy parcels", "weight", "heavy", "light")),
    ("welds", ("the argon supply", "gas", "argon", "helium"), ("a trainee", "welder", "trainee", "senior"), ("steel stock", "metal", "steel", "copper")),
    ("imports", ("the xml format", "format", "xml", "json"), ("large files", "size", "large", "small"), ("the replica", "database", "replica", "primary")),
    ("emails", ("the relay server", "route", "relay", "direct"), ("attachments", "body", "attachment", "plain"), ("bulk sending", "kind", "bulk", "single")),
    ("assays", ("the expired reagent", "reagent", "expired", "fresh"), ("frozen samples", "sample", "frozen", "chilled"), ("the annex lab", "lab", "annex", "main")),
    ("streams", ("the hevc encoder", "encoder", "hevc", "avc"), ("mobile players", "player", "mobile", "desktop"), ("the edge cdn", "source", "edge", "origin")),
]  # fmt: skip
_ROWS = 24


class Cause(NamedTuple):
    words: str
    column: str
    suspect: str
    other: str

    @property
    def statement(self):
        return f"They failed because of {self.words}."

    @property
    def check(self):
        return f"all(r.{self.column} == '{self.suspect}' for r in events if r.result == 'failed')"


class Incident(NamedTuple):
    question: str
    files: dict
    true_cause: Cause
    rivals: list


def _incident(number, what, *causes):
    """Every failure has the true cause's value. Each rival's is there in most failures, and so is plausible."""
    chance, (true_cause, *rivals) = random.Random(number), [Cause(*cause) for cause in causes]
    order = chance.sample([true_cause, *rivals], 3)
    rows = []
    for row in range(_ROWS):
        failed = row % 3 == 0
        values = {true_cause: failed} | {
            r: row != 3 * n if failed else chance.random() < 0.4 for n, r in enumerate(rivals, 1)
        }
        rows.append([str(row + 1), *(c.suspect if values[c] else c.other for c in order), "failed" if failed else "ok"])
    table = "".join(f"{','.join(row)}\n" for row in [["id", *(c.column for c in order), "result"], *rows])
    log = "".join(f"09:0{n} notice: a change was made to {cause.words}\n" for n, cause in enumerate(order))
    question = f"Why did some {what} fail: {order[0].words}, {order[1].words} or {order[2].words}?"
    return Incident(question, {"events.csv": table, "changes.log": log}, true_cause, rivals)


INCIDENTS = [_incident(number, *story) for number, story in enumerate(_STORIES)]
