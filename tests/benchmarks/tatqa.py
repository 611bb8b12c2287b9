"""TAT-QA's arithmetic derivations as checks, with each operand named by `cell`.

The strict reading is decided here, apart from the kernel: each operand is a whole cell whose label and headers
single it out, or a small whole number, and the derivation rounds to the answer.
"""

import json
import re
from decimal import ROUND_HALF_UP, Decimal

from tests.benchmarks.tally import CORPORA, Case, NotStrict

OPERAND = r"\$?\s*(\d[\d,]*(?:\.\d+)?)\s*%?"


def figure(cell):
    match = re.fullmatch(r"[$€£\s]*([-(−]?)[$€£\s]*(\d{1,3}(?:,\d{3})*(?:\.\d+)?|\d+(?:\.\d+)?)[\s%)]*", cell)
    if not match or re.fullmatch(r"(19|20)\d\d", cell.strip()) or cell.count("(") != cell.count(")"):
        return None
    return Decimal(match[2].replace(",", "")) * (-1 if match[1] else 1)


def address(table, row, column):
    """The arguments of `cell`, as somebody who sees the table would write them."""
    top = next(r for r, cells in enumerate(table) if any(figure(cell) is not None for cell in cells[1:]))
    headers = [cells for cells in table[:top] if any(cells[1:])]

    def direct(c):
        return " ".join(cells[c].strip() for cells in headers if cells[c].strip())

    def spanned(c):
        return " ".join(filter(None, (next((h.strip() for h in cells[c:0:-1] if h.strip()), "") for cells in headers)))

    def section(r):
        return next((cells[0].strip() for cells in reversed(table[:r]) if cells[0].strip() and not any(cells[1:])), "")

    others = [c for c in range(1, len(table[0])) if c != column]
    heading = next((name(column) for name in (direct, spanned) if name(column) not in ["", *map(name, others)]), None)
    label = table[row][0].strip()
    namesakes = [r for r, cells in enumerate(table) if r != row and cells[0].strip().lower() == label.lower()]
    if not label or not heading or (namesakes and section(row) in ["", *map(section, namesakes)]):
        raise NotStrict("a cell has no label or header of its own")
    return ", ".join(
        json.dumps(name, ensure_ascii=False) for name in (label, heading, *[section(row)] * bool(namesakes))
    )


def shared_words(table, row, column, question):
    around = " ".join([table[row][0], *(cells[column] for cells in table[:3])])
    return len(set(re.findall(r"\w+", around.lower())) & set(re.findall(r"\w+", question.lower())))


def named(table, match, question):
    """An operand as part of a check. Derivations write their own signs, so a negative cell gives its size.

    Of cells with one value, it is the one whose label and headers have the most words of the question.
    """
    operand, is_divisor = match[1], match.string[: match.start()].rstrip().endswith("/")
    number = Decimal(operand.replace(",", ""))
    cells = ((r, c, figure(cell)) for r, row in enumerate(table) for c, cell in enumerate(row) if c)
    found = [(r, c, value) for r, c, value in cells if value is not None and abs(value) == number]
    if (not found or (is_divisor and "average" in question)) and operand in ("1", "2", "3", "4", "5", "100"):
        return operand
    if not found:
        raise NotStrict("an operand is not a cell of the table")
    row, column, value = max(found, key=lambda cell: shared_words(table, *cell[:2], question))
    return f"{'abs' * (value < 0)}(cell(t, {address(table, row, column)}))"


def to_case(table, question):
    derivation = question["derivation"].strip().replace("[", "(").replace("]", ")")
    if re.search(r"[^-+*/()\s]", re.sub(OPERAND, "", derivation)):
        raise NotStrict("the derivation is not plain arithmetic")
    expression = re.sub(OPERAND, lambda match: named(table, match, question["question"]), derivation)
    if "cell" not in expression:
        raise NotStrict("an operand is not a cell of the table")
    answer = Decimal(str(question["answer"]))
    try:
        value = eval(re.sub(OPERAND, lambda match: f"Decimal('{match[1].replace(',', '')}')", derivation))
    except (SyntaxError, TypeError, ArithmeticError):
        raise NotStrict("the derivation is not plain arithmetic") from None
    for factor in (1, 100) if question["scale"] == "percent" else (1,):
        if (value * factor).quantize(answer, ROUND_HALF_UP) == answer:
            check = f"about(({expression}) * {factor}, {{}})"
            off_by_one = answer + Decimal(1).scaleb(answer.as_tuple().exponent)
            return Case(table, check.replace("{})", f"{answer})"), check.replace("{})", f"{off_by_one})"))
    return Case(table, f"about({expression}, {answer})")


def cases():
    for example in json.loads((CORPORA / "tatqa" / "tatqa_dataset_dev.json").read_text()):
        table = example["table"]["table"]
        for question in example["questions"]:
            if question["answer_type"] == "arithmetic":
                try:
                    yield to_case(table, question)
                except NotStrict as why:
                    yield Case(table, None, why_not=str(why))
