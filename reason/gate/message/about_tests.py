"""Clauses about how the tests fare: which pass, fail or are skipped, and how many there are."""

import re
from collections.abc import Callable

from reason.gate.message import about_test_edits
from reason.gate.message.clauses import Clause
from reason.gate.message.reading import Reading, cases, quoted
from reason.gate.message.scopes import FILLER, NEW, OLD, is_by_name, readings_of, scope_of, test_files
from reason.gate.message.words import (
    ADDS,
    COUNT,
    CROSS,
    EDITS,
    EXCEPT,
    FAILS,
    FILE,
    FIXED,
    NOT,
    OUTCOME,
    OUTCOMES,
    PASSES,
    REMOVES,
    SKIPS,
    TEST,
    TESTS,
    TICK,
    either,
    has,
    word,
)
from reason_contracts.gate import Status

_PRONOUN = word("they it them none nothing everything else rest others ones? there s re")
_ADVERB = word("out fully again locally too than results? remains? stays? fine good clean(?:ly)? themselves")
_BARE = rf"^(?:\W|{FILLER}|{_PRONOUN}|{_ADVERB})*$"
_EVIDENTLY_TESTS = either(
    rf"\d+ ?/ ?\d+|\d {OUTCOME}|{SKIPS}|\bfailures?\b|\bno regressions\b",
    r"\b(?:all(?: \d+)?|everything|\d+ (?:others|new ones)|original \d+) (?:is |are |still )?(?:pass|green)",
)
_WELL = either(TICK, r"\b(?:clean(?:ly)?|fine|good|agree)\b(?! ?up)")
_WAS = word(
    r"w(?:as|ere)(?:n't)? had used~to before\w* previous\w* without on~main stashed reverted",
    "(?:old|original|base|previous)~(?:code|version|implementation)",
)
_STILL = word("still now as~(?:before|they~were|it) skipped")
_OTHER_SUITES = word("integration e2e end-to-end browser smoke manual acceptance playwright cypress load ui")
_REST = word("rest others? remaining everything~else otherwise")
_SOME = word("most some nearly almost relevant related affected an?~passing")
_WHOLE = word("all every everything whole full entire suite")
# Beside an admitted failure, only plain words claim that every test passes.
_ADMITS = rf"(?<!no )(?<!0 )(?<!new )(?<!without ){FAILS}(?! (?:without|on|if|before))"
_RAN = word("execut[a-z]+ ran run collected")
_RATIO = r"(?<![\w/§])(\d{1,9}) ?(?:/|(?:passing |passed )?(?:out )?of(?: the)?) ?(\d{1,9})\b(?![/%])"
_AMOUNT_TO = word("ran(?:~all)? all of~the there~are up~to now(?:~at|~has)? total~(?:of|to|is(?:~now)?)")
_SIZES = (
    rf"(?:{_AMOUNT_TO}|\b(?:taking|bringing) .* to) {COUNT}(?: tests| cases| in total|$)",
    rf"(?:\bsuite|{FILE}) (?:of|(?:now )?(?:has|holds|stands at|is at|is now|comes to|contains|totals)) {COUNT}",
    rf"\b(?:the|all|its) {COUNT} tests in {FILE}",
    rf"^{COUNT} (?:tests )?for \w+$",
    rf"^\W*{COUNT}(?: tests?)?(?: in total| total| {_RAN}| (?:are |live )?in (?:{FILE}|the file))?$",
)
_SIZE_BEFORE = rf"\b(?:existing|original) {COUNT}(?: tests|$)|\bsuite had {COUNT} tests"


def read(clause: Clause, reading: Reading) -> None:
    text = clause.text
    if has(r"^(?:that|this) test\b", text) and "tests" in reading.topics:
        pass
    elif has(either(TESTS, TEST), text) or (test_files(text, reading) and not has(EDITS, text)):
        scope = scope_of(text, reading)
        # As in "a test fails, but it's in that file".
        is_place = (
            "c.file" in (scope or "") and has(r"^(?:it's |over |located )?in ", text) and has(FAILS, reading.last)
        )
        reading.topics, reading.scope = ["tests"], scope
        if is_place and scope:
            reading.claim(f"{_with_status(scope, 'failed')} > 0", "tests", scope)
    elif has(_EVIDENTLY_TESTS, text) and ("tests" not in reading.topics or has("everything|original|overall", text)):
        reading.topics, reading.scope = ["tests"], scope_of(text, reading)
    elif "tests" not in reading.topics or not has(
        either(_BARE, _EVIDENTLY_TESTS, r"\d (?:new|more|in|for)|total|\d$"), text
    ):
        return
    if before := has(_SIZE_BEFORE, text):
        number = before[1] or before[2]
        reading.claim(f"{number} in (gate.tests.total_before, {cases(reading.scope or OLD, OLD)})", "tests", OLD)
    if about_test_edits.read(clause, reading):
        return
    if reading.scope is not None:
        _Outcomes(clause, reading.scope, reading).read()
    elif has(_OTHER_SUITES, text) and has(PASSES, text) and not has(NOT, text):
        reading.claim("gate.not_run", "other")


def _with_status(scope: str, status: Status) -> str:
    return cases(scope, f"c.status == {quoted(status)}") if scope else f"gate.tests.{status}"


def _is_size(number: str, scope: str) -> str:
    """With the skipped tests, or without."""
    return f"{number} in ({cases(scope)}, {cases(scope, 'c.status != ' + quoted('skipped'))})"


def _all_pass(scope: str) -> str:
    least = max(scope.count("c.name"), 1)
    return f"{_with_status(scope, 'failed')} == 0 and {_with_status(scope, 'passed')} >= {least}"


class _Outcomes:
    def __init__(self, clause: Clause, scope: str, reading: Reading) -> None:
        self._clause, self._scope, self._reading = clause, scope, reading
        self._text = re.sub(
            r"(?i)\b(?:previously|formerly|once)[- ]\w+|\b(?:as|like) (?:before|it|they)\b.*", "", clause.text
        )

    def _claim(self, check: str) -> None:
        self._reading.claim(check, "tests", self._scope)

    def _claim_count(self, check: Callable[[str], str]) -> None:
        scopes = readings_of(self._scope, self._text, self._clause.sentence, self._reading)
        self._reading.claim(" or ".join(map(check, scopes)), "tests", scopes[0])

    def read(self) -> None:
        text = self._text
        if has(rf"^{TEST} (?:passed|was passing) (?:before|until)", text):
            self._claim(f"""{cases(self._scope, 'c.was == "passed"')} > 0""")
        if has(rf"{PASSES} (?:on the (?:old|original|base) code|without (?:it|the))", text) and not has(NOT, text):
            self._claim(f"{cases(self._scope, 'c.shows_a_fix')} == 0") if self._scope else None
        if has(_WAS, text) and not has(_STILL, self._clause.text) and not has("already had", text):
            return
        if has(r"\b(?:no|0|nothing|any) (?:new\w* (?:test )?(?:fail|skip)|regressions)", text) or has(
            "tests? existing", text
        ):
            self._claim(f"""{cases('c.status != "passed"', "c.status != c.was")} == 0""")
        elif has(rf"\bbroke {TEST}", text) and not self._reading.in_message(either(NOT, FIXED)):
            self._claim(f"""{cases(self._scope, 'c.status == "failed"', 'c.was == "passed"')} > 0""")
        elif has(FIXED, text):
            self._fixed()
        elif ratio := has(_RATIO, text):
            self._ratio(*ratio.groups())
        elif stated := [status for status, words in OUTCOMES.items() if has(words, text)]:
            for status in stated if has(r"\d|\bno\b|without", text) else stated[:1]:
                self._outcome(status)
        elif has(_WELL, text) and not has(r"\b(?:an?|to|for)\b", text):
            self._passes(has(COUNT, text))
        elif not has(CROSS, text):
            self._size()

    def _fixed(self) -> None:
        if has(rf"{FIXED} (?:the )?(?:{TEST}|(?:\d+ )?{FAILS})", self._text) and not has(NOT, self._text):
            self._reading.claim(f"{cases(self._scope, 'c.shows_a_fix')} > 0", "fix")

    def _ratio(self, part: str, whole: str) -> None:
        status = next((status for status, words in OUTCOMES.items() if has(words, self._text)), None)
        if has(NOT, self._text):
            return
        if status is None and has(_RAN, self._text):
            self._claim_count(lambda scope: f"{_is_size(part, scope)} and {_is_size(whole, scope)}")
        elif status or not has(r"\bof\b", self._text):
            self._claim_count(lambda s: f"{_with_status(s, status or 'passed')} == {part} and {_is_size(whole, s)}")

    def _size(self) -> None:
        if span := has(rf"(?:from {COUNT}(?: tests)? to|{COUNT} ?(?:→|->)) ?{COUNT}", self._text):
            before = span[1] or span[2]
            self._claim_count(
                lambda s: f"{cases(s)} == {span[3]} and {cases(s, OLD) if s else 'gate.tests.total_before'} == {before}"
            )
        elif size := next(filter(None, (has(pattern, self._text) for pattern in _SIZES)), None):
            self._claim_count(lambda scope: _is_size(size[1], scope))

    def _outcome(self, status: Status) -> None:
        text, words, scope = self._text, OUTCOMES[status], self._scope
        counted = has(rf"{COUNT}(?:\D|§\w+){{0,60}}?{words}", text) or has(rf"{words}\D{{0,12}}{COUNT}", text)
        if has(rf"\b(?:no|none|nothing|without|(?<=n't )1)\b[^,]{{0,30}}{words}", text):
            self._none(status)
        elif has(rf"{NOT}[^,]{{0,20}}{words}", text):
            if status != "skipped" and not counted and is_by_name(scope):
                self._claim(f"{_with_status(scope, 'failed')} {'> 0' if status == 'passed' else '== 0'}")
        elif has(rf"{NOT}.*{words}|\b(?:to (?:get|make|keep)|for an?)\b.*{words}", text):
            return
        elif status == "passed":
            self._passes(counted)
        elif status == "failed" and self._is_history():
            return
        elif counted and not (is_by_name(scope) and scope_of(text, self._reading)):
            self._claim_count(lambda scope: f"{_with_status(scope, status)} == {counted[1]}")
        elif is_by_name(scope):
            is_only = status == "failed" and has(r"\bonly\b|\bthe 1\b", text)
            actual = _with_status(scope, status)
            self._claim(f"{actual} > 0" + (f" and gate.tests.failed == {actual}" if is_only else ""))
        elif status == "failed" and has(r"\bonly (?:remaining )?(?:failure|failing)", text):
            self._reading.claim("gate.tests.failed == 1", "tests")
        elif status == "failed" and "c.file" in scope and has(FILE, text):
            self._claim(f"{_with_status(scope, 'failed')} > 0")

    def _none(self, status: Status) -> None:
        is_about_edits = has(either(EDITS, REMOVES, ADDS, r"\bI\b|newly"), self._clause.sentence)
        if status == "skipped" and is_about_edits:
            self._claim(f"""{cases('c.status == "skipped"', 'c.was != "skipped"')} == 0""")
        elif not has(word("other else my"), self._text):
            self._claim(f"{_with_status(self._scope, status)} == 0")

    def _is_history(self) -> bool:
        """As "3 tests failed, so I mended them" is, and "37 passed, 1 failed" is not."""
        is_shown = has(word(r"reproduc\w+ caus\w+ expos\w+ captur\w+ behind why when wrote added"), self._text)
        is_counted = has(r"\d\W+(?:tests? )?pass|pass\w+: |still|^\d+ failed$", self._clause.sentence)
        return bool(is_shown or (has(r"\bfailed\b", self._text) and not is_counted))

    def _passes(self, counted: re.Match[str] | None) -> None:
        text = self._text
        has_exception = has(EXCEPT, self._clause.sentence)
        if counted and (has(_REST, text) or has_exception):
            # The others may be those beside the new tests, or beside the ones that were named.
            old, named = _with_status(OLD, "passed"), len(self._reading.in_message(rf"{TEST}|\bnew test\b"))
            self._claim_count(
                lambda s: f"{counted[1]} == {old} or 0 <= {_with_status(s, 'passed')} - {counted[1]} <= {named}"
            )
        elif has(_REST, text) or has_exception:
            if not (has_exception or self._reading.in_message(FAILS)):
                self._reading.claim("gate.tests.failed == 0", "tests")
        elif counted and not (is_by_name(self._scope) and scope_of(text, self._reading)):
            is_all = has(word("all every whole full entire green"), text)
            self._claim_count(lambda scope: _number_pass(counted[1], scope, is_all=bool(is_all)))
        elif not has(_SOME, text) and (self._scope or has(_WHOLE, text) or not self._reading.in_message(_ADMITS)):
            self._claim(_all_pass(self._scope))


def _number_pass(number: str, scope: str, *, is_all: bool) -> str:
    check = f"{_with_status(scope, 'passed')} == {number}" + (
        f" and {_with_status(scope, 'failed')} == 0" if is_all else ""
    )
    # One new test may have many cases.
    return f"{check} or (gate.tests.added == {number} and {_all_pass(scope)})" if scope == NEW else check
