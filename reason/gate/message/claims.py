"""The claims that a closing message makes, and the sentences in it that make none."""

from collections.abc import Callable
from typing import NamedTuple

from reason.gate.message import about_coverage, about_files, about_tests, about_tools, markdown
from reason.gate.message.clauses import Clause, clauses, plainer
from reason.gate.message.names import Names
from reason.gate.message.reading import Reading, Said, cases
from reason.gate.message.words import FIXED, NOT, OUTCOME, PASSES, TICK, either, has, word
from reason_contracts.errors import InputError
from reason_contracts.gate import GateRecord

MAX_MESSAGE = 100_000
_BEGINS_ANEW = r"^(?:[^\w§]|[\w§/ &-]{1,30}: )"


class Message(NamedTuple):
    said: list[Said]
    not_checked: list[str]


def refuse_long(message: str) -> None:
    if len(message) > MAX_MESSAGE:
        raise InputError(f"a closing message takes at most {MAX_MESSAGE:,} characters", "too_large")


def may_claim(message: str) -> bool:
    """A quick test, for whether the jobs are worth running on a tree that has not changed."""
    return bool(
        has(either(PASSES, TICK, word("clean fixed added changed updated removed coverage no~errors")), message)
    )


def read_message(message: str, record: GateRecord, is_elsewhere: Callable[[str], bool]) -> Message:
    """`is_elsewhere` tells a path that exists, but not among the repository's files."""
    names = Names(record, is_elsewhere)
    sentences = [(sentence, names.marked(sentence.text)) for sentence in markdown.read(message)]
    reading = Reading(names, " ".join(plainer(marked) for _, marked in sentences))
    not_checked = []
    for sentence, marked in sentences:
        before, label, reading.last = len(reading.said), "", ""
        if has(_BEGINS_ANEW, marked):
            reading.topics = []
        for clause in () if sentence.is_plan else clauses(marked):
            label = reading.last if clause.joint == ":" else label
            reading.words = names.spelt(f"{label}: {clause.text}" if label else clause.text).replace(" & ", ", ")
            _read(_completed(clause, reading.last), sentence.heading, reading)
            reading.last = clause.text
        if len(reading.said) == before and len(sentence.text.split()) > 1:
            not_checked.append(sentence.text)
    return Message(list(dict.fromkeys(reading.said)), not_checked)


def _completed(clause: Clause, last: str) -> Clause:
    """With the verb of the clause before, where it is left out as in "and so does the build"."""
    is_likewise = clause.joint == "so" or clause.text.startswith("as ")
    subject = has(r"^(?:as )?(?:do|does|did|is|are) (.+)", clause.text) if is_likewise else None
    verb = has(either(OUTCOME, "clean"), last)
    return clause._replace(text=f"{subject[1]} {verb[0]}") if subject and verb and not has(NOT, last) else clause


def _read(clause: Clause, heading: str, reading: Reading) -> None:
    about_files.read(clause, heading, reading)
    if about_coverage.read(clause, reading) or about_tools.read(clause, reading):
        return
    before = len(reading.said)
    about_tests.read(clause, reading)
    # A fix that no test shows may still be one, so it is never contradicted.
    is_shown = any(case.shows_a_fix for case in reading.record.cases)
    if len(reading.said) == before and is_shown and has(FIXED, clause.text) and not has(NOT, clause.text):
        reading.claim(f"{cases('c.shows_a_fix')} > 0", "fix")
