"""Which tests a clause is about, as a filter on `gate.tests.cases`. The empty filter is all of them."""

import re
from collections.abc import Collection

from reason.gate.message.reading import Reading, quoted
from reason.gate.message.words import ADDS, FILE, OUTCOME, RUNNER, TEST, either, has, word

NEW, OLD = "c.is_new", "not c.is_new"
# Before "tests", none of these says which.
FILLER = either(
    word(
        "all the its my our your these those of an? every each whole full entire complete unit automated project repo",
        "current new newly added regression existing original old other remaining same both total no only just now",
        "still and that this known pre-existing npm run go cargo mvn python tests? ran i more in with at to is are has",
        r"have had was were got keeps? leaves makes? confirms? confirmed shows? does do so as further extra \d+",
        "overall unfortunately on for not any final",
    ),
    OUTCOME,
    RUNNER,
)
_NAMED = (
    r"([a-z][\w-]*|§x\d+) (?:unit )?(?:tests?|specs?|cases?|suite)\b|tests? (?:for|of|under|covering) (?:the )?([\w§]+)"
)
_MOST_NAMED = 20


def one_of(column: str, values: Collection[str]) -> str | None:
    filters = " or ".join(f"exact(c.{column}, {quoted(value)})" for value in sorted(values))
    return None if len(values) > _MOST_NAMED else filters if len(values) == 1 else f"({filters})"


def is_by_name(scope: str) -> bool:
    return "c.name" in scope


def test_files(text: str, reading: Reading) -> list[str]:
    paths = map(reading.names.path, re.findall(FILE, text))
    return [path for path in paths if path in reading.names.test_files]


def scope_of(text: str, reading: Reading) -> str | None:
    """None if it cannot be told."""
    if marks := re.findall(TEST, text):
        return one_of("name", [name for mark in marks for name in reading.names.cases(mark)])
    is_new = has(rf"\b(?:new|added|regression)\b(?! fail| folding|$)|\bI {ADDS}", text)
    if is_new and not has(r"\b(?:including|with|and|against|under)\b.*\bnew|no new", text):
        return NEW
    if paths := test_files(text, reading):
        return one_of("file", paths)
    age = OLD if has(r"\b(?:existing|original|old) (?:\d+ )?(?:tests?|\d+)|tests? existing|already had", text) else ""
    found = has(_NAMED, text)
    if not found or has(f"^{FILLER}$", name := found[1] or found[2]):
        return age
    stem = reading.names.spelt(name).strip("`/").rpartition("/")[2].partition(".")[0].lower().removesuffix("s")
    if len(stem) < 3:
        return None
    if paths := [path for path in reading.names.test_files if stem in path.lower().replace("test", "")]:
        return " and ".join(filter(None, (one_of("file", paths), age))) or None
    names = {case.name for case in reading.record.cases if stem in case.name.lower()}
    return one_of("name", names) if names else None


def readings_of(scope: str, text: str, sentence: str, reading: Reading) -> list[str]:
    """A count that does not say what it is of may be of the whole suite, or of tests that were just spoken of."""
    if has(word("overall whole entire full total"), text) and not has(FILE, text):
        return [""]
    if scope and scope_of(text, reading):
        return [scope]
    # Words such as "the cart's" may name a file's tests in ways that `scope_of` does not know.
    words = set(re.findall(r"[a-z]{3,}", f"{reading.last} {text}".lower())) - {"test", "tests", "spec", "src"}
    about = " ".join(reading.in_message(FILE)) if has(r"\bfile", text) else sentence
    nearby = list(dict.fromkeys(test_files(about, reading)))
    nearby += [path for path in sorted(reading.names.test_files) if _is_hinted(path, words)][:_MOST_NAMED]
    return list(dict.fromkeys([scope, "", *(one_of("file", [path]) or "" for path in nearby)]))


def _is_hinted(path: str, words: set[str]) -> bool:
    own = re.findall(r"[a-z]{3,}", path.rpartition("/")[2].lower())
    return not {name.removesuffix("s") for name in own}.isdisjoint(name.removesuffix("s") for name in words)
