"""WikiTableQuestions, and the expressions that a model wrote at its first try from `reason facts` and the guide."""

import csv
import json
import re
import sys
import unicodedata
from pathlib import Path

import reason
from reason.evidence.outline import compute
from tests.benchmarks.tally import CORPORA

FOLDER = CORPORA / "wikitablequestions"


def plain(value):
    text = {"true": "yes", "false": "no"}.get(str(value).lower(), str(value))
    text = re.sub(r"(?<=\d),(?=\d{3})|\.0+$", "", unicodedata.normalize("NFKD", text).lower())
    return " ".join(re.findall(r"[a-z0-9]+(?:\.\d+)?", text))


def agrees(value, target):
    """A cell may say more than the answer does, as "Sweden (SWE)" does, and the answer may add a unit."""
    found, wanted = list(map(plain, value if isinstance(value, list) else [value])), list(map(plain, target.split("|")))
    pairs = zip(sorted(set(found)), sorted(set(wanted)), strict=False)
    return len(set(found)) == len(set(wanted)) and all(f" {a} " in f" {b} " or f" {b} " in f" {a} " for a, b in pairs)


def outcomes(half):
    """For each question: its row, its expression, "right", "other" or "undecided", and what came out."""
    with (FOLDER / "questions.tsv").open(newline="") as file:
        questions = {row["id"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    for name, expression in json.loads(Path(__file__).with_name(f"wikitable_{half}.json").read_text()).items():
        question = questions[name]
        try:
            found = compute(expression, reason.load(files={"t": FOLDER / question["context"]}))
        except reason.InputError as error:
            yield question, expression, "undecided", str(error).rpartition("`: ")[2]
            continue
        if found.problems:
            yield question, expression, "undecided", found.problems[0].message
        else:
            yield question, expression, "right" if agrees(found.value, question["targetValue"]) else "other", found.text


def summary(half):
    kinds = [kind for _, _, kind, _ in outcomes(half)]
    decided = len(kinds) - kinds.count("undecided")
    return f"{decided} of {len(kinds)} decided, {kinds.count('right')} as the crowd workers answered"


if __name__ == "__main__":
    for question, expression, kind, found in outcomes(sys.argv[1]):
        if kind != "right":
            print(
                f"{kind} {question['id']} {question['utterance']} = {question['targetValue']}",
                expression,
                found,
                sep="\n  ",
            )
    print(summary(sys.argv[1]))
