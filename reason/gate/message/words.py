"""The vocabulary of closing messages, as patterns. All are matched in any letter case."""

import re
from functools import lru_cache

from reason_contracts.gate import Status


# Each clause asks the same things of its sentence.
@lru_cache(maxsize=1_024)
def has(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def either(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def word(*lists: str) -> str:
    """Any one of the words in these lists. Spaces part them, and `~` is a space within one."""
    return rf"\b{either(*' '.join(lists).split())}\b".replace("~", " ")


def gap(most: int) -> str:
    """Up to this many words, each after a space."""
    return rf"(?: [\w§'&-]+){{0,{most}}}?"


# The marks that stand for a file's name and a test's.
FILE, TEST = r"§f\d+", r"§t\d+"
_UNIT = word("ms s seconds? files? times ways points? lines? errors? warnings? findings? issues? runs?")
COUNT = rf"(?<![\w§.-])(\d{{1,9}})\b(?![\d.]*%|\.\d| ?{_UNIT})"

NOT = either(word("not never no~longer cannot without neither nor"), r"n't\b")
NO = either(NOT, word("no none nothing 0"))
TICK, CROSS = "[✅✔✓☑]", "[❌✗✘]"

LINT = word(r"clippy vet ruff eslint flake8 pylint golangci-lint biome lint(?:ers?|ing|s)?")
TYPES = either(
    word(r"mypy pyright tsc type[-~]?check(?:s|ers?|ing|ed)? typing types"),
    r"\btypescript(?= compil| err| check|:| is| reports)",
    r"\btype(?= err| issue| problem)",
)
BUILD = word("builds? compil(?:es|ation)")
RUNNER = word("pytest vitest jest unittest mocha")
_NOT_A_TEST = word(r"files? modules? code coverage output data helpers? set-?up fixtures? config\w* job script step")
TESTS = either(rf"\b(?:tests?|specs?)\b(?! {_NOT_A_TEST})", word("suite cases"), RUNNER)
PROBLEM = word(
    "errors? warnings? findings? issues? problems? violations? complaints? diagnostics? imports? nits? things"
)

PASSES = either(
    rf"\bpass(?:es|ed|ing)?\b(?! (?:{word('an? the through to it them over')}|§x|\d+ (?!of|tests|cases|times)[a-z]))",
    word(r"green succe(?:eds?|eded|ss|ssful(?:ly)?) ok(?:ay)? happy"),
)
FAILS = word("fail(?:s|ed|ing|ures?)? red broken")
SKIPS = word(r"skip(?:s|ped)? xfail\w*")
OUTCOMES: dict[Status, str] = {"passed": PASSES, "failed": FAILS, "skipped": SKIPS}
OUTCOME = either(*OUTCOMES.values())

ADDS = word("add(?:ed|s|ing)? wr(?:ote|itten) includ(?:ed|es) introduced creat(?:ed|es)")
EDITS = word(r"(?:edit|modif|chang|touch|adjust|updat|alter|rewr|weaken|loosen|tweak)\w*")
REMOVES = word(r"(?:remov|delet|dropp)\w* gone retired got~rid~of")
FIXED = word("fix(?:ed|es) resolved squashed corrected solved repaired cleared eliminated addressed")
ALONE = word("untouched unchanged unmodified unaltered unedited intact alone as[-~](?:is|it~was|they~were|you~left~it)")
EXCEPT = word("except apart~from other~than aside~from besides but~for save~for bar beyond")
