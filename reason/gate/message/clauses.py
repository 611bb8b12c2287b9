"""Splitting a sentence into the clauses that say how things stand now."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reason.gate.message.words import BUILD, EXCEPT, FILE, LINT, OUTCOME, TEST, TESTS, TYPES, either, has, word

_DIGITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {name: value for value, name in enumerate(f"zero {_DIGITS} {_TEENS}".split())}
_VALUES |= {name: 10 * value for value, name in enumerate(_TENS.split(), 2)}
_NUMBER = rf"(?:({word(_TENS)})[- ](?={word(_DIGITS)}))?({word(*_VALUES)})(?!-(?!test|file))"
# A pattern that ignores case matches these, and `lower` does not make them plain.
_ALIKE_IN_ANY_CASE = str.maketrans("ıİſ", "iIs")
_POINTING = either(word("this that each every same old new which"), "(?<=the )[a-z]+(?<!only)")
_LABEL = rf"^\W*([a-z ]*{either(OUTCOME, word('added changed modified touched removed deleted new'))}[a-z ]*): "
# Each pattern, and the plainer words that it is read as.
_REWRITES = (
    # No count is so long, and patterns would take quadratic time over it.
    (r"(\d{30})\d+", r"\1"),
    (rf"({_POINTING}) 1\b(?! [\w-]*(?:err|fail\w+ t))", r"\1 test"),
    (r"(?<=\d),(?=\d{3}\b)|(?:#|\b(?:issue|PR|line|version|python|node) #?)\d[\d.]*+(?!%)", ""),
    (r"(?<![\w.])0+(?=\d)", ""),
    (rf"\b(?:a |the )?{word('single lone sole')}", "1"),
    (r"\ba pair of\b", "2"),
    (r"\ba dozen\b", "12"),
    (r" ?\bper ?cent\b", "%"),
    (r"\b(\d+) for (\d+)\b", r"\1/\2"),
    (r"(\d+)-(test|file)\b", r"\1 \2s"),
    (r"\btype: ?ignore(?:\[[^\]]*\])?", "type-ignore"),
    (r"\bcov\b", "coverage"),
    (r"\bfrom (?:red|failing) to (green|passing)\b", r"\1"),
    (r"(?:n't|not) (?:need|have) to\b", "n't"),
    (r"\bbefore and after\b", "now"),
    (r"(?:that|which) (?:passed|were passing|was passing) (?:before|previously|on main)", "existing"),
    (rf"{_LABEL}none\b", r"0 \1"),
    (rf"{_LABEL}(?:was \d+, |\d+ ?→ ?)?(\d+(?: ?(?:/|of) ?\d+)?)(?: total| tests?)?(?=\.?$|[,;]| \()", r"\2 \1"),
)

_THE = r"(?:(?:the|both|npm run|npm|cargo|go|unit|full|test|production) )*"
_JOINT = r"(?:,? (?:and|or|nor|plus|\+|&) |, | ?/ ?)"
# Where a singular verb follows, the last item begins a clause of its own.
_SINGULAR = word(
    "is isn't was has remains stays passes fails gets reports succeeds came comes finds found now still~\\w+s"
)
_LISTS = [
    rf"(?<!\w){each}(?:{_JOINT}{each}(?!\w|'s| {_SINGULAR}| \d))+"
    for each in (rf"(?:the )?{FILE}", TEST, rf"{_THE}{either(LINT, TYPES, BUILD, TESTS)}(?: checks?| run)?")
]
_CONJUNCTION = word("and but though although while whereas so(?!~far) because since which whose plus then")
_WITH = r"(?<!comes )\bwith(?= \d| no | all | coverage)"
_BREAK = rf"(\s*[;,()·•|—]\s*|:\s+|\s+[-–/]+\s+|\s*{either(_CONJUNCTION, EXCEPT, _WITH)}\s*)"
_CONDITION = word("if unless until")
_UNREAL = either(
    _CONDITION,
    word(r"whether should would could might may will must shall can needs?~to ha(?:ve|s)~to going~to plan want expect"),
    word(r"hope\w* probably likely assum\w+ make~sure ensure please let~me feel~free next todo try tried unable"),
    rf"\b(?:can|did|have)(?:n?'t|not| not) {word('say claim confirm verif[a-z]+ run check[a-z]* measur[a-z]+')}",
    r"'(?:ll|d)\b(?! see| find| notice| get)",
)
_EARLIER = r"^\W*" + word(
    "before previously initially originally earlier at~first at~the~start without when~i~started baseline",
    "on~(?:main|master|the~base) (?:my|the)~first~(?:attempt|run|try) i~(?:started|began)",
)
# What was undone again, or seen on another machine.
_ELSEWHERE = word(
    "while~debugging temporar(?:y|ily) scratch throwaway (?:deleted|removed|reverted)~(?:it|them)~(?:again|after\\w*)",
    "on~(?:windows|macos) per~(?:your|the)~issue",
)
_NOW = word(r"now after\w* finally currently finished ended made with~(?:it|this|(?:the|my)~(?:fix|change|patch))")


class Clause(NamedTuple):
    """`joint` is the word or mark that comes before it. `sentence` is the whole, for what bears on every clause."""

    text: str
    joint: str
    sentence: str


def clauses(sentence: str) -> Iterator[Clause]:
    """Without questions, plans, conditions, and accounts of how things were."""
    if sentence.rstrip("\"')").endswith("?"):
        return
    if has(_ELSEWHERE, sentence):
        return
    text = plainer(sentence).rstrip(".! ")
    is_earlier, is_unreal, joint = False, False, ""
    for position, part in enumerate(re.split(_BREAK, text, flags=re.IGNORECASE)):
        if position % 2 or not part.strip():
            joint = part.strip().lower() or joint
            continue
        is_earlier = bool((is_earlier or has(_EARLIER, part)) and not has(_NOW, part))
        is_unreal = is_unreal and joint in ("and", ",", ":", "(") and not has(r"^I (?:also )?(?:\w+ed|ran)\b", part)
        if unreal := has(_UNREAL, part):
            is_unreal, part = True, _before(unreal)
        elif is_unreal:
            continue
        if part.strip() and not is_earlier:
            yield Clause(part.strip(), joint, text)


def _before(unreal: re.Match[str]) -> str:
    """What comes before "if" or "that you may" can stand, but a subject does not stand without its verb."""
    text = unreal.string[: unreal.start()]
    if has(_CONDITION, unreal[0]):
        return "" if has(OUTCOME, text) else text
    return text.rpartition(" that ")[0]


def plainer(text: str) -> str:
    """With numbers in figures, and the items of a list joined by `&`."""
    text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text.translate(_ALIKE_IN_ANY_CASE))
    text = re.sub(_NUMBER, lambda found: str(sum(_VALUES[n.lower()] for n in found.groups() if n)), text, flags=re.I)
    for pattern, plain in _REWRITES:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    for pattern in _LISTS:
        text = re.sub(pattern, lambda found: re.sub(_JOINT, " & ", found[0]), text, flags=re.IGNORECASE)
    return text
