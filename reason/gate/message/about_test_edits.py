"""Clauses about what was done to the tests: which were added, edited, removed or left alone."""

import re

from reason.gate.message.clauses import Clause
from reason.gate.message.reading import Reading, cases, files
from reason.gate.message.scopes import NEW, one_of
from reason.gate.message.words import (
    ADDS,
    ALONE,
    COUNT,
    EDITS,
    FAILS,
    FILE,
    NO,
    OUTCOME,
    PASSES,
    REMOVES,
    TEST,
    TESTS,
    either,
    has,
    word,
)

_ABOUT = rf"(?: (?!{word('to in for of that so from with on')})[\w§-]+){{0,3}}"
_THEM = either(TESTS, word("case ones additions?"))
_MORE = word("new more extra additional added")
_COUNTED = (
    rf"(?:{ADDS}|comes? with|extended .* by) (?:a total of |another |the |just )?{COUNT}{_ABOUT} {_THEM}",
    rf"{COUNT} {_MORE}{_ABOUT} {_THEM}",
    rf"{COUNT}{_ABOUT} {_THEM} (?:were |was |have been |are )?(?:added|written|new)\b",
    rf"{COUNT}{_ABOUT} additions\b",
    r"(?:^|\s)\+(\d{1,9})\b(?![%/])",
    rf"^(?:{ADDS} )?(\d{{1,9}}) (?:added|new|more)\b(?! (?!for|to|in)\w)",
)
_EXISTING = word("existing original old earlier prior other obsolete stale outdated")
_BESIDE = word("besides in~addition also more on~top~of~(?:that|it)")
_COVERED_ANEW = either(
    rf"\b(?:covered|backed|pinned|guarded) (?:it|this|that|them|both|the \w+)(?: \w+)? with{_ABOUT} {TESTS}",
    rf"\bnew \w+(?: \w+)? (?:is|are) (?:now |fully )?covered by{_ABOUT} {TESTS}",
)
_NO_TEST_FILE = f"{files('f.is_test')} == 0"


def read(clause: Clause, reading: Reading) -> bool:
    """Returns whether the clause is about this alone, and not about how the tests fare."""
    text = clause.text
    if has(rf"\b(?:tests|test (?:files?|code)|existing ones)\b.*{ALONE}", text) and not has(OUTCOME, text):
        is_some = has(either(_EXISTING, "already", r"\d"), text)
        reading.claim("gate.tests.edited + gate.tests.removed == 0" if is_some else _NO_TEST_FILE, "tests")
        return True
    if has(FILE, text) and has(either(NO, ALONE), text) and not has(OUTCOME, text):
        return True
    if has(NO, text):
        return not has(either(PASSES, FAILS, FILE), text) and _denials(text, reading)
    if has(rf"{EDITS}{_ABOUT}(?: in (?:an?|\d+))? {_EXISTING}{_ABOUT} (?:{TESTS}|assertion|expectation)", text):
        reading.claim("gate.tests.edited > 0", "tests")
        return True
    if has(rf"\b(?:removed|deleted|dropped){_ABOUT} {TESTS}", text):
        reading.claim("gate.tests.removed > 0 or gate.tests.edited > 0", "tests")
        return True
    return _additions(clause, reading) and not has(OUTCOME, text)


def _denials(text: str, reading: Reading) -> bool:
    if not has(either(TESTS, r"\btest (?:files?|code)"), text) or has(word("for covering"), text):
        return False
    denied = {
        rf"{ADDS}|\bnew (?:unit )?tests?|\bwrite\b": "gate.tests.added == 0",
        EDITS: "gate.tests.edited == 0" if has(either(_EXISTING, r"others|[1-9]|\byour\b"), text) else _NO_TEST_FILE,
        REMOVES: "gate.tests.removed == 0",
    }
    if checks := [check for words, check in denied.items() if has(words, text)]:
        reading.claim(" and ".join(checks), "tests")
    return bool(checks)


def _additions(clause: Clause, reading: Reading) -> bool:
    text = clause.text
    if counted := next(filter(None, (has(pattern, text) for pattern in _COUNTED)), None):
        # Several counts in one message may each be of a part.
        counts = reading.in_message(rf"(?:{ADDS} \d+|(?<!\d)\d+ {_MORE}){_ABOUT} {_THEM}")
        test = f"{'>=' if len(counts) > 1 or has(_BESIDE, clause.sentence) else '=='} {counted[1]}"
        reading.claim(f"gate.tests.added {test} or {cases(NEW)} {test}", "tests")
    elif named := has(rf"(?:{ADDS}|\bnew tests?)(?: [a-z]+){{0,3}} ({TEST}(?: & {TEST})*)", text):
        for mark in re.findall(TEST, named[1]):
            if scope := one_of("name", reading.names.cases(mark)):
                reading.claim(f"{cases(scope, NEW)} > 0", "tests")
        return True
    elif has(rf"{ADDS}{_ABOUT} (?!suite){TESTS}|\btests? (?:were |was )?added", text):
        reading.claim(f"gate.tests.added > 0 or {cases(NEW)} > 0", "tests")
    elif has(_COVERED_ANEW, text) and not has(either(_EXISTING, "already"), text):
        reading.claim(f"gate.tests.added + gate.tests.edited > 0 or {files('f.is_test')} > 0", "tests")
    else:
        return False
    reading.scope = NEW
    return True
