"""Clauses about coverage."""

import re

from reason.gate.message.clauses import Clause
from reason.gate.message.reading import Reading
from reason.gate.message.words import FILE, NO, NOT, either, gap, has, word

_PERCENT = r"(?<!\d)(\d{1,20}(?:\.\d{1,20})?) ?%"
_OF_A_PART = either(
    FILE,
    "§x",
    word("branch functions? (?:new|changed|added)~(?:code|lines|module|file) threshold minimum target required"),
)
_STEADY = word(r"unchanged steady same stay\w* flat hold\w* (?:didn't|doesn't)~(?:move|change|budge)")
_DIRECTIONS = {">": word("up rose climbed increased improved"), "<": word("down fell dropped decreased")}


def read(clause: Clause, reading: Reading) -> bool:
    """Returns whether the clause is about this alone."""
    text = clause.text
    is_named = has(r"\bcoverage\b|\bcovered\b.*%|%.*\bcovered\b", text)
    if not (is_named or ("coverage" in reading.topics and has(r"%|points?", text))):
        return False
    reading.topics = [] if has(_OF_A_PART, text) else ["coverage"]
    if reading.topics:
        _figures(text, reading)
        _direction(text, reading)
    elif has(_PERCENT, text) and not reading.record.coverage:
        reading.claim("gate.coverage > 0", "coverage")
    return not has(r"\d+ (?:tests|pass|new)", text)


def _figures(text: str, reading: Reading) -> None:
    figures = re.findall(_PERCENT, re.sub(r"(\d)(?= ?(?:→|->|to) ?[\d.]+ ?%)", r"\1%", text))
    if len(figures) == 2:
        before, now = reversed(figures) if has(r"%.*\b(?:from|was|vs)\b.*%", text) else figures
        reading.claim(f"{_is_about('coverage', now)} and {_is_about('coverage_before', before)}", "coverage")
    elif len(figures) != 1 or has(either(NOT, word("by below under"), r"[+-]\d|\b(?:up|down) \d[\d.]* ?%"), text):
        return
    elif has(word("above over at~least exceeds"), text):
        reading.claim(f"gate.coverage >= {figures[0]}", "coverage")
    else:
        is_earlier = has(word("(?<!coverage~)was(?=.*%) from previous(?:ly)? earlier"), text)
        reading.claim(_is_about("coverage_before" if is_earlier else "coverage", figures[0]), "coverage")


def _direction(text: str, reading: Reading) -> None:
    if has(_STEADY, text):
        reading.claim("abs(gate.coverage - gate.coverage_before) < 1", "coverage")
    elif not has(either(NO, r"\badd|%.*%"), text):
        for sign, words in _DIRECTIONS.items():
            if has(rf"coverage{gap(2)} {words}|^{words}", text):
                reading.claim(f"gate.coverage {sign} gate.coverage_before", "coverage")


def _is_about(name: str, figure: str) -> str:
    """Tools round or cut off the last digit, and some count branches along with lines."""
    place = 10.0 ** -len(figure.partition(".")[2])
    shares = f"[gate.{name}, gate.{name}_with_branches]"
    return f"any(-{place:g} / 2 <= share - {figure} < {place:g} for share in {shares})"
