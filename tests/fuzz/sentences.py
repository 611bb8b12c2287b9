"""The sentence rule. The input's first line is the number of a true check, and the rest is a sentence offered for it.

Whenever a sentence is supported, others that cannot be true along with it are tried too.
"""

import re
import tempfile
from functools import cache
from pathlib import Path

import reason
from tests.fuzz import edits
from tests.kernel import sentence_cases

CASES = list(sentence_cases.cases())
SEEDS = [f"{at}\n{each}" for at, (_, sentences) in enumerate(CASES) for each, is_true in sentences.items() if is_true]
_SAID = {word for _, sentences in CASES for sentence in sentences for word in sentence.split()}
_SIGNS = (
    "( ) [ ] \" ' ` | : ; , . - – — / % $ € ~ < > ≥ ± × + = # ½ ² ９ Ⅳ 1e9 0/0 1st 0th 31 Feb 0000 9999 Q5 FY 24:61"
)
WORDS = [*sorted(_SAID), *_SIGNS.split() * 4, *edits.ODD_VALUES, "\u200b", "\xad", "\xa0", "\u202e", "İ", "ß"]
# A figure on its own, which is not the number of a table or the like.
_FIGURE = re.compile(r"(?<![\w.,#\[])(?<!Table )(?<!  )\d+(?:[.,]\d+)*(?![\w\]])")
_OPPOSITES = "rose/fell more/less higher/lower highest/lowest most/least over/under above/below before/after"


@cache
def evidence():
    folder = Path(tempfile.mkdtemp(prefix="fuzz-sentences-"))
    for name, text in sentence_cases.FILES.items():
        (folder / name).write_text(text)
    return reason.load(files=list(sentence_cases.FILES), root=folder)


def is_supported(check, sentence):
    (claim,) = reason.check(evidence=evidence(), candidate=[{"statement": sentence, "check": check}]).claims
    assert claim.state != "contradicted"
    return claim.state == "supported"


def run(text):
    number, _, sentence = text.partition("\n")
    if not (re.fullmatch(r"[0-9]{1,3}", number) and int(number) < len(CASES) and re.search(r"\w", sentence)):
        return
    check = CASES[int(number)][0]
    if not is_supported(check, sentence) or len(sentence) > 300:
        return
    for figure in _FIGURE.finditer(sentence):
        # A bound may be moved one way, but not both.
        moved = [sentence[: figure.start()] + new + sentence[figure.end() :] for new in ("7919773", "0.0007919")]
        assert not all(is_supported(check, each) for each in moved), moved
    for added in (f"{sentence} Also 7919.", f"７９１９: {sentence}"):
        assert not is_supported(check, added), added
    if len(verbs := list(re.finditer(r"(?<=\w )(?:was|were|is|are)(?= \w)", sentence))) == 1:
        denied = f"{sentence[: verbs[0].end()]} not{sentence[verbs[0].end() :]}"
        assert not is_supported(check, denied), denied
    for pair in (each.split("/") for each in _OPPOSITES.split()):
        for word, opposite in (pair, pair[::-1]):
            turned = re.sub(rf"(?<= ){word}(?= (?:(?!20\d\d)\d|than|by|from|to))", opposite, sentence, count=1)
            assert turned == sentence or not is_supported(check, turned), turned


def mutate(text, rng):
    number, _, sentence = text.partition("\n")
    return f"{number}\n{edits.of_tokens(sentence, WORDS, rng)}"
