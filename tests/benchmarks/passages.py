"""Passages of a real PDF, retyped with plain quotes on one line, beside twins that differ in one place."""

import random
import re
import time
import unicodedata

import pypdfium2

import reason

PLAIN = str.maketrans("‘’“”–—−", "''\"\"---")


def sentences(path):
    for page in pypdfium2.PdfDocument(path):
        text = re.sub(r"(?<=[a-zA-Z])\ufffe(?=[a-zA-Z])", "", page.get_textpage().get_text_range()).replace(
            "\ufffe", "-"
        )
        text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        yield from re.split(r"(?<=[a-z)]\.) (?=[A-Z])", " ".join(text.translate(PLAIN).split()))[1:-1]


def changed(passage, chance):
    """The passage with one digit, sign or word changed."""
    digits, words = list(re.finditer(r"\d", passage)), list(re.finditer(r"\b[a-z]{3,}\b", passage))
    numbers = list(re.finditer(r"(?<= )-?(?=\d)", passage))
    kind = chance.choice([kind for kind in (digits, numbers, words) if kind])
    spot = chance.choice(kind)
    new = str((int(spot[0]) + 1) % 10) if kind is digits else "-"[len(spot[0]) :] if kind is numbers else f"un{spot[0]}"
    return passage[: spot.start()] + new + passage[spot.end() :]


def measure(path, seed, count=200):
    """How many passages were found, how many twins were, and the seconds for all beyond reading the file."""
    chance = random.Random(seed)
    usable = sorted({text for text in sentences(path) if 60 <= len(text) <= 300 and re.search(r"\b[a-z]{3,}\b", text)})
    passages = chance.sample(usable, count)
    twins = [changed(passage, chance) for passage in passages]
    evidence = reason.load(files={"manual": path})
    start = time.perf_counter()
    claims = reason.check(evidence=evidence, candidate=[f"quote(manual, {text!r})" for text in passages + twins]).claims
    found = [claim.state == "supported" for claim in claims]
    return sum(found[:count]), sum(found[count:]), time.perf_counter() - start
