"""Questions with known answers about public tables. Even tables are for tuning prompts, and odd ones for reporting."""

import json
import random
import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from tests.benchmarks.tally import CORPORA

MAX_TABLE_CHARACTERS = 600


class Question(NamedTuple):
    corpus: str
    rows: list
    text: str
    answer: str | Decimal


def _size(rows):
    return sum(len(cell) + 1 for row in rows for cell in row)


def _templated(rows, chance):
    """Four questions about a table that has a column of names, one of categories and one of numbers."""
    header, *body = rows
    columns = dict(zip(header, zip(*body, strict=True), strict=True))
    numeric = [name for name, cells in columns.items() if all(re.fullmatch(r"\d{1,3}(\.\d+)?", c) for c in cells)]
    worded = [name for name, cells in columns.items() if all(re.match(r"[a-z]{2}", c) for c in cells)]
    names = [name for name in worded if len(set(columns[name])) == len(body)]
    groups = [name for name in worded if 1 < len(set(columns[name])) < len(body) - 1]
    if not (numeric and names and groups) or len(columns) < len(header):
        return []
    name, group, number = names[0], chance.choice(groups), numeric[-1]
    values, (common, count) = list(map(Decimal, columns[number])), Counter(columns[group]).most_common(1)[0]
    if values.count(max(values)) > 1:
        return []
    row = chance.randrange(len(body))
    chosen = [value for value, own in zip(values, columns[group], strict=True) if own == common]
    return [
        (f"How many entries are there whose {group} is {common}?", Decimal(count)),
        (f"What does {number} add up to where {group} is {common}?", sum(chosen)),
        (f"Which {name} has the highest {number}?", columns[name][values.index(max(values))]),
        (f"What {number} does {columns[name][row]} have?", values[row]),
    ]


def wikipedia(tables, *, tuning):
    examples = map(json.loads, (CORPORA / "logic2text" / "test_rebuilt.jsonl").read_text().splitlines())
    by_id = {example["table_id"]: [example["table_header"], *example["table_cont"]] for example in examples}
    chance = random.Random(0)
    usable = [(rows, asked) for rows in by_id.values() if _size(rows) <= 900 and (asked := _templated(rows, chance))]
    return [Question("Logic2Text", rows, *pair) for rows, asked in usable[not tuning :: 2][:tables] for pair in asked]


def annual_reports(tables, *, tuning):
    """TAT-QA's own questions, where the table alone gives one number."""
    usable = []
    for example in json.loads((CORPORA / "tatqa" / "tatqa_dataset_dev.json").read_text()):
        rows, asked = example["table"]["table"], []
        for question in example["questions"]:
            answer = question["answer"]
            answer = as_number(answer[0] if question["answer_type"] == "span" else answer)
            if question["answer_from"] == "table" and question["answer_type"] in ("span", "arithmetic") and answer:
                asked += [Question("TAT-QA", rows, question["question"], answer)] * (not 1900 < answer < 2100)
        usable += [asked[:3]] * (len(asked) >= 3 and _size(rows) <= MAX_TABLE_CHARACTERS)
    return [question for asked in usable[not tuning :: 2][:tables] for question in asked]


def as_number(text):
    """The one number in a short answer."""
    found = re.findall(r"[-(−]?\$? ?\d[\d,]*(?:\.\d+)?", str(text))
    if len(found) != 1:
        return None
    return Decimal(re.sub(r"[^\d.]", "", found[0])) * (-1 if found[0][0] in "-(−" else 1)


def is_right(question, given):
    """A number may be rounded as the known answer is, and a percentage may be given as a ratio."""
    if isinstance(question.answer, str):
        return given.strip().casefold() == question.answer
    number, half = as_number(given), Decimal("0.51").scaleb(question.answer.as_tuple().exponent)
    factors = (1, 100) if re.search(r"percent|%", question.text) else (1,)
    return number is not None and any(abs(number * factor - question.answer) <= half for factor in factors)
