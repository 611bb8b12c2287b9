"""People's true sentences under their checks, each beside twins that an edit to the sentence has made false.

Tables are split in two by a hash of their name. The rule was tuned on one half, and is reported on the other.
A Logic2Text twin is kept only if the same edit to its logical form makes that fail too.
"""

import csv
import json
import random
import re
import tempfile
import zlib
from collections import Counter
from itertools import count, permutations
from pathlib import Path
from typing import NamedTuple

import reason
from tests.benchmarks import logic2text, tatqa
from tests.benchmarks.tally import CORPORA, NotStrict

OPPOSITES = [
    *(("highest", "lowest"), ("largest", "smallest"), ("biggest", "smallest"), ("greatest", "least")),
    *(("the most", "the fewest"), ("the most", "the least"), ("earliest", "latest"), ("first", "last")),
    *(("higher", "lower"), ("more", "fewer"), ("more", "less"), ("larger", "smaller"), ("earlier", "later")),
    *(("before", "after"), ("over", "under"), ("above", "below"), ("longer", "shorter"), ("oldest", "newest")),
    *(("best", "worst"), ("better", "worse"), ("longest", "shortest"), ("older", "younger")),
]
YEAR = r"\b(?:19|20)\d\d\b"


class Sentence(NamedTuple):
    """`twins` holds each false sentence by the kind of edit."""

    rows: list
    task: str
    text: str
    check: str
    twins: dict


def is_tuning(name):
    return zlib.crc32(name.encode()) % 2 == 0


def swap(text, old, new):
    """None unless `old` stands in `text` just once, as whole words."""
    pattern = rf"(?<![\w.,]){re.escape(old)}(?![\w]|[.,]\d)"
    return re.sub(pattern, lambda _: new, text) if old.strip() and len(re.findall(pattern, text)) == 1 else None


def negated(text):
    for verb, negative in (("was", "was not"), ("were", "were not"), ("is", "is not"), ("had", "did not have")):
        if edited := swap(text, verb, negative):
            return edited
    return None


def calls(form):
    if isinstance(form, dict):
        yield form
        for arg in form["args"]:
            yield from calls(arg)


def edited(form, change):
    """The form, with each constant and function name passed through `change`."""
    if not isinstance(form, dict):
        return change(form)
    return {"func": change(form["func"]), "args": [edited(arg, change) for arg in form["args"]]}


def turned(name):
    for pair in (("max", "min"), ("greater", "less")):
        for old, new in (pair, pair[::-1]):
            if re.fullmatch(rf"(\w+_)?(arg)?{old}(_eq)?", name):
                return name.replace(old, new)
    return name


def without(form, call):
    if not isinstance(form, dict):
        return form
    return call["args"][0] if form == call else {"func": form["func"], "args": [without(a, call) for a in form["args"]]}


def logic2text_twins(example, rows, strangers, chance):
    """Each edit, with the form that the edited sentence would have. With none, it is false whatever the table."""
    text, form, header = example["sent"], example["logic"], example["table_header"]
    constants = list(dict.fromkeys(arg for call in calls(form) for arg in call["args"] if isinstance(arg, str)))
    figures = [each for each in constants if re.fullmatch(r"\d+(\.\d+)?", each)]
    values = [each for each in constants if each not in (*header, *figures, "all_rows")]

    def replacing(old, new):
        return swap(text, old, new), edited(form, lambda each: new if each == old else each)

    for value in values:
        cells = [row[name] for name in header if any(row[name] == value for row in rows) for row in rows]
        yield from (("another entity", *replacing(value, cell)) for cell in chance.sample(cells, len(cells)))
        yield "an entity that the table lacks", swap(text, value, chance.choice(strangers)), None
    for column in (name for name in constants if name in header):
        others = [name for name in header if name not in constants]
        yield from (("another column", *replacing(column, name)) for name in chance.sample(others, len(others)))
    for figure in figures:
        is_year = re.fullmatch(YEAR, figure)
        yield "another period" if is_year else "another figure", *replacing(figure, f"{float(figure) + 3:g}")
        yield (
            "a wrong unit",
            None if is_year else swap(text, figure, figure + chance.choice([" million", " %", "k"])),
            None,
        )
    for first, second in permutations(figures, 2):
        both = swap(swap(swap(text, first, "\0") or "", second, first) or "", "\0", second)
        yield "swapped figures", both, edited(form, lambda each, a=first, b=second: {a: b, b: a}.get(each, each))
    for first, second in permutations(values, 2):
        both = swap(swap(swap(text, first, "\0") or "", second, first) or "", "\0", second)
        yield "swapped names", both, edited(form, lambda each, a=first, b=second: {a: b, b: a}.get(each, each))
    for year in set(re.findall(YEAR, text)) & set(re.findall(YEAR, example["topic"])):
        yield "another period", swap(text, year, str(int(year) - 7)), None
    for old, new in (pair for both in OPPOSITES for pair in (both, both[::-1])):
        if old not in f"{example['topic']} {' '.join(constants)}" and edited(form, turned) != form:
            yield "the opposite direction", swap(text, old, new), edited(form, turned)
    yield "a negation", negated(text), None
    everything = edited(form, lambda name: re.sub("^most_", "all_", name))
    yield from (("most as all", swap(text, old, "all"), everything) for old in ("most", "the majority", "a majority"))
    for name in (name for name in header if name not in constants):
        cell = chance.choice(rows)[name]
        if re.fullmatch(r"[a-z ]{4,30}", cell) and cell not in f"{text} {example['topic']}":
            scope = {"func": "filter_str_eq", "args": ["all_rows", name, cell]}
            yield (
                "an added scope",
                f"for {cell} , {text}",
                edited(form, lambda each, s=scope: s if each == "all_rows" else each),
            )
    for call in calls(form):
        if call["func"] == "filter_str_eq" and call["args"][0] == "all_rows" and example["action"] != "comparative":
            yield "a dropped scope", swap(text, call["args"][2], ""), without(form, call)


def logic2text_sentences(*, tuning):
    examples = [json.loads(line) for line in (CORPORA / "logic2text" / "test_rebuilt.jsonl").read_text().splitlines()]
    names = sorted({cell for each in examples for row in each["table_cont"] for cell in row})
    names = [name for name in names if re.fullmatch(r"[a-z]{4,} [a-z]{5,}", name)]
    for example in examples:
        header, form, chance = example["table_header"], example["logic"], random.Random(example["sent"])
        rows = [dict(zip(header, cells, strict=False)) for cells in example["table_cont"]]
        if is_tuning(example["topic"]) != tuning or not logic2text.holds(form, rows):
            continue
        strangers = [name for name in chance.sample(names, 5) if name not in str(rows)]
        twins = {}
        for kind, text, other in logic2text_twins(example, rows, strangers, chance):
            if text and text != example["sent"] and not (other and logic2text.holds(other, rows) is not False):
                twins.setdefault(kind, text)
        check = logic2text.translate(form, count(), [])
        yield Sentence([header, *example["table_cont"]], example["topic"], example["sent"], check, twins)


def tatqa_twins(text, figure, table, check, chance):
    labels = [row[0].strip() for row in table if row[0].strip() and any(row[1:])]
    for label in (label for label in labels if json.dumps(label, ensure_ascii=False) in check):
        others = [
            each
            for each in labels
            if each.lower() not in f"{check} {text}".lower() and label.lower() not in each.lower()
        ]
        if others and (found := re.search(re.escape(label), text, re.IGNORECASE)):
            yield "another entity", swap(text, found[0], chance.choice(others))
    years = sorted(set(re.findall(YEAR, text)) & set(re.findall(YEAR, check)))
    if years:
        yield "another period", swap(text, years[0], str(int(years[0]) - 1))
    yield "a negation", swap(text, f"was {figure}", f"was not {figure}")
    if float(figure):
        flipped = figure[1:] if figure[0] == "-" else f"-{figure}"
        yield "the opposite direction", swap(text, figure, flipped) if re.search("change|increase", text) else None
        for old, new in (("million", "billion"), ("thousand", "million"), ("%", " million")):
            yield "a wrong unit", text[: -len(old) - 1] + f"{new}." if text.endswith(f"{old}.") else None
        yield (
            "another statistic",
            swap(text, "average", "total") if "weighted" not in text.lower() and "total" not in text.lower() else None,
        )
        yield "a level for a change", re.sub(r"(?i)^the (?:percentage )?change (?:in|of) ", "", text)


def tatqa_sentences(*, tuning):
    """Each question that begins "What is" becomes a sentence with its answer. The task gives the annotators' scale."""
    for example in json.loads((CORPORA / "tatqa" / "tatqa_dataset_dev.json").read_text()):
        table = example["table"]["table"]
        for question in example["questions"] if is_tuning(example["table"]["uid"]) == tuning else ():
            asked = re.fullmatch(r"(?i)\s*what (?:is|was|are|were) (.*?)\s*\?\s*", question["question"])
            try:
                case = tatqa.to_case(table, question) if asked and question["answer_type"] == "arithmetic" else None
            except NotStrict:
                continue
            if case and case.twin:
                figure, scale = str(question["answer"]), question["scale"]
                ending = {"": "", "percent": "%"}.get(scale, f" {scale}")
                text = f"{asked[1][0].upper()}{asked[1][1:]} was {figure}{ending}."
                twins = {}
                for kind, twin in tatqa_twins(text, figure, table, case.check, random.Random(text)):
                    twins |= {kind: twin} if twin and twin != text and kind not in twins else {}
                yield Sentence(table, f"Amounts are in {scale}s." if " " in ending else "", text, case.check, twins)


class Score(NamedTuple):
    """Of the sentences whose check holds. `refused` and `accepted` hold those that came out wrongly."""

    states: Counter
    twins: Counter
    refused: list
    accepted: list

    @property
    def true_share(self):
        return self.states["supported"] / self.states.total()

    @property
    def false_share(self):
        return len(self.accepted) / self.twins.total()

    def __str__(self):
        kinds = "; ".join(f"{kind} {number}" for kind, number in Counter(kind for kind, _, _ in self.accepted).items())
        return (
            f"{self.states['supported']} of {self.states.total()} true sentences supported ({self.true_share:.1%}), "
            f"{self.states['contradicted']} contradicted\n"
            f"  {len(self.accepted)} of {self.twins.total()} false twins supported ({self.false_share:.2%}) {kinds}"
        )


def score(sentences):
    found = Score(Counter(), Counter(), [], [])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.csv")
        for each in sentences:
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(each.rows)
            evidence = reason.load({"task": each.task} if each.task else None, files=[path])
            claims = [each.check, *({"statement": s, "check": each.check} for s in (each.text, *each.twins.values()))]
            bare, true, *twins = reason.check(evidence=evidence, candidate=claims).claims
            if bare.state == "supported":
                found.states[true.state] += 1
                found.twins.update(each.twins.keys())
                found.refused.extend([(each, true)] if true.state != "supported" else [])
                pairs = zip(each.twins.items(), twins, strict=True)
                found.accepted.extend((*twin, each) for twin, claim in pairs if claim.state == "supported")
    return found
