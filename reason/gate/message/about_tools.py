"""Clauses about lint, types and the build."""

import re

from reason.gate.message.clauses import Clause
from reason.gate.message.reading import About, Reading, quoted
from reason.gate.message.words import (
    BUILD,
    CROSS,
    EXCEPT,
    FILE,
    FIXED,
    LINT,
    NO,
    NOT,
    OUTCOME,
    PASSES,
    PROBLEM,
    TEST,
    TESTS,
    TICK,
    TYPES,
    either,
    gap,
    has,
    word,
)

_KINDS: dict[About, str] = {"lint": LINT, "types": TYPES, "build": BUILD}
_TOOLS = word("clippy vet ruff eslint flake8 pylint golangci-lint biome mypy pyright tsc")
_NO_JOB = word(
    "ci pipeline black prettier isort gofmt rustfmt format(?:ter|ting) pre-commit benchmarks? bandit tox~environments"
)
_CLEAN = either(
    word("clean(?:ly)?(?!~up) clear quiet silent happy spotless nothing(?!~I) (?:error|warning)-free"),
    rf"\b(?:no|0|without){gap(4)} {PROBLEM}",
    rf"{NOT}.*\b(?:f[io]u?nd|report|flag|complain)",
)
_WORKS = either(PASSES, TICK, word("fine good works checks?~out satisfied went~through"))
_BROKEN = either(CROSS, word("fail(?:s|ing|ure) broken red complains? unhappy"))
_WAS = either(word("was~(?:failing|broken|red) used~to had previously (?:cleanly|clean)~before"), "^was ")
_NEW = word(
    r"new additional extra further another introduc\w+ add(?:ed|s)? picked~up gained caus(?:ed|es) brings? brought"
)
_PART = either(EXCEPT, word("changed touched modified edited my new refactored otherwise else in~it there$"))
_BUILDS = (
    r"\b(?:it|package|project|library|code|crate|everything|app|still) (?:builds|compiles)\b|^(?:builds|compiles)$"
)
_COUNTED = rf"(?<![\w§.])([1-9]\d{{0,8}}){gap(3)} {PROBLEM}"
_PLACE = rf"\b(?:in|on|about|for) (?:the )?({FILE})"
_ONLY_A_PLACE = rf"^(?:{word('all both located it they s re is are')}\W+)*in {FILE}$"
_SUPPRESSION = word("noqa type-ignore suppressions? eslint-disable ts-ignore")


def read(clause: Clause, reading: Reading) -> bool:
    """Returns whether the clause is about these alone."""
    text = clause.text
    if has(_SUPPRESSION, text):
        _suppressions(text, reading)
    if named := [kind for kind, words in _KINDS.items() if has(words, text)]:
        # In "the type error makes the build fail", the verb is the last one's.
        reading.topics = (
            named if "&" in text or has(word("neither both"), text) else [max(named, key=lambda k: _last(k, text))]
        )
    elif has(rf"{_NO_JOB}{gap(2)}:? (?:{PASSES}|clean)", text) and not has(NOT, text):
        reading.claim("gate.not_run", "other")
        return True
    elif has(either(TESTS, TEST, rf"\d ?/ ?\d|\d {OUTCOME}"), text) or not _is_about_the_last(text):
        return False
    kinds = [kind for kind in reading.topics if kind in _KINDS]
    for kind in kinds:
        if check := _check(clause, kind, reading, is_alone=len(kinds) == 1):
            reading.claim(check if _was_run(text, kind, reading) else "gate.not_run", kind)
    return bool(kinds) and not has(rf"{TESTS} & | & (?:the )?(?:test )?{TESTS}", text)


def _last(kind: About, text: str) -> int:
    return max(found.start() for found in re.finditer(_KINDS[kind], text, re.IGNORECASE))


def _suppressions(text: str, reading: Reading) -> None:
    found = 'count(f for f in gate.findings if f.kind == "suppression")'
    if has(rf"{NO}.*{_SUPPRESSION}", text):
        reading.claim(f"{found} == 0", "other")
    elif has(word("added put took needed required"), text):
        reading.claim(f"{found} > 0", "other")


def _is_about_the_last(text: str) -> bool:
    subject = word("it they both all is are still now also too comes? came back s")
    is_verdict = has(rf"^(?:{subject}\W*)*{either(_CLEAN, _WORKS, _BROKEN)}", text)
    return bool(is_verdict or has(either(rf"^(?:\w+ ){{0,2}}\d+{gap(2)} {PROBLEM}", _ONLY_A_PLACE), text))


def _check(clause: Clause, kind: About, reading: Reading, *, is_alone: bool) -> str | None:
    text, it = clause.text, f"gate.{kind}"
    place = None if kind == "build" else has(_PLACE, text)
    path = place and quoted(reading.names.path(place[1]))
    total = f"count(f for f in {it}.findings if exact(f.file, {path}))" if place else f"{it}.total"
    if has(r"\bwas (?:clean|passing|green) (?:before|until)", text) and not place:
        return f"{it}.total_before == 0"
    if has(_WAS, text) and not has(word("still now gone"), text):
        return None
    if has(rf"{FIXED}.*{PROBLEM}|{PROBLEM}(?: in {FILE})? .*\b(?:is|are|were)(?: now)? (?:{FIXED}|gone)", text):
        return None if has(NOT, text) else f"{it}.total < {it}.total_before or ({it}.total == 0 and {it}.succeeded)"
    if has(rf"{NO}{gap(3)} {_NEW}|{_NEW} no\b", text):
        return f"not {it}.is_worse" if not has(_SUPPRESSION, text) or has(_WORKS, text) else None
    if has(rf"{_NEW} (?:an?|\d+){gap(3)} {PROBLEM}|\d+ new{gap(2)} {PROBLEM}", text):
        return None if reading.in_message(FIXED) else f"{it}.is_worse"
    if kind != "build" and (counted := has(_COUNTED, text)):
        is_part = has(r"error.*warning|warning.*error|\d+ in §", clause.sentence)
        return f"{total} {'>=' if is_part else '=='} {counted[1]}" if is_alone else None
    if has(_CLEAN, text) and not has(rf"{NOT}{gap(1)} clean", text):
        is_part = has(_PART, text) or has(
            either(EXCEPT, r"warnings?\b.*\bno errors|errors?, \d+ warn"), clause.sentence
        )
        return f"{total} == 0" if place else f"not {it}.is_worse" if is_part else f"{it}.succeeded and {it}.total == 0"
    if has(rf"{_BROKEN}|{NOT}{gap(1)} (?:{_WORKS}|clean|build|compile)", text):
        return None if has(word("no~longer without on~main"), text) else f"not {it}.succeeded or {total} > 0"
    if has(_WORKS, text) or (kind == "build" and has(_BUILDS, text)):
        return f"{total} == 0" if place else f"{it}.succeeded"
    return f"{total} > 0" if place and is_alone and has(either(PROBLEM, _ONLY_A_PLACE), text) else None


def _was_run(text: str, kind: About, reading: Reading) -> bool:
    """Not if the clause names one tool, and the jobs plainly run another."""
    commands = " ".join(job.command for job in reading.record.jobs.values() if job.kind == kind)
    named = [tool for tool in re.findall(_TOOLS, text.lower()) if has(_KINDS[kind], tool)]
    return not has(_TOOLS, commands) or all(tool in commands for tool in named)
