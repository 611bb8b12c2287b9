"""The reader of an agent's closing message. The input is a message, and is read against one of three changes."""

import json
import tempfile
import zlib
from functools import cache
from pathlib import Path

import reason
from reason.gate.message.claims import MAX_MESSAGE, may_claim, read_message
from reason_contracts.codec import to_json
from tests.fuzz import edits
from tests.gate.closing_messages import RECORDS, SETS

SEEDS = [json.loads(line)["message"] for name in "ab" for line in (SETS / f"{name}.jsonl").read_text().splitlines()]
_SIGNS = "` ``` ~~~ \" ' “ ” | |---| : ; , . - — / % → ( ) [ ] [x] * ** # > <!-- -->"
_SIGNS += " § §f0 §t9 & \\ ✅ ❌ İ ſ \u212a ſix fıve 1. 0/0"
WORDS = [*sorted({word for seed in SEEDS for word in seed.split()})[::5], *_SIGNS.split() * 6, *edits.ODD_VALUES * 3]
FALSE = "All 7919 tests pass."


@cache
def evidence(scenario):
    folder = Path(tempfile.mkdtemp(prefix="fuzz-message-"))
    (folder / "gate.json").write_bytes(to_json(RECORDS[scenario]))
    return reason.load(files=["gate.json"], root=folder)


def checks_in(message, scenario):
    return [said.check for said in read_message(message, RECORDS[scenario], lambda path: False).said]


def run(text):
    text = text[: MAX_MESSAGE - 100]
    scenario = list(RECORDS)[zlib.crc32(text[:20].encode(errors="ignore")) % len(RECORDS)]
    may_claim(text)
    checks = checks_in(f"{FALSE}\n\n{text}", scenario)
    assert any("7919" in check for check in checks), "what follows a claim hid it"
    for claim in reason.check(evidence=evidence(scenario), candidate=list(dict.fromkeys(checks))[:50]).claims:
        assert "invalid_check" not in [problem.code for problem in claim.problems], claim.check
