"""Logic2Text's logical forms as checks.

The strict reading is decided here, apart from the kernel: a filter matches whole cells, a number or a date is a
whole cell, a look-up finds exactly one row, no tie is broken, and a mean rounds to the digits claimed.

Logic2Text's own executor takes the first number in a cell, and passes over cells that have none. So where a column
that is used as a number holds other text, its checks do the same, with `extract`.
"""

import json
import operator
import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from itertools import count

from tests.benchmarks.tally import CORPORA, Case, NotStrict

FIRST_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
RELATIONS = {
    "eq": ("==", operator.eq),
    "not_eq": ("!=", operator.ne),
    "greater": (">", operator.gt),
    "less": ("<", operator.lt),
    "greater_eq": (">=", operator.ge),
    "less_eq": ("<=", operator.le),
}


def quantity(text):
    if not isinstance(text, str):
        return text
    if number := re.fullmatch(r"\$? ?([-+]?) ?(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+) ?%?", text.strip()):
        return Decimal(number[1] + number[2].replace(",", ""))
    for layout in ("%B %d , %Y", "%d %B %Y", "%b %d , %Y", "%d %b %Y"):
        try:
            return datetime.strptime(text.strip(), layout)
        except ValueError:
            continue
    raise NotStrict("a number or date is only part of a cell")


def relates(relation, left, right):
    if relation.startswith("str_"):
        if {str(left).strip(), str(right).strip()} & {"", "-"}:
            raise NotStrict("an empty cell")
        return RELATIONS[relation[4:]][1](str(left).strip(), str(right).strip())
    left, right = quantity(left), quantity(right)
    if isinstance(left, datetime) != isinstance(right, datetime):
        raise NotStrict("a date against a number")
    return RELATIONS[relation][1](left, right)


def execute(form, rows):
    if not isinstance(form, dict):
        return rows if form == "all_rows" else form
    name, args = form["func"], [execute(arg, rows) for arg in form["args"]]
    kind, _, relation = name.partition("_")
    if name in ("and", "count", "only", "filter_all"):
        return {"and": all(args), "count": len(args[0]) if name == "count" else 0, "filter_all": args[0]}.get(
            name, name == "only" and len(args[0]) == 1
        )
    if name == "diff":
        difference = quantity(args[0]) - quantity(args[1])
        return getattr(difference, "days", difference)
    if name == "eq" and is_mean(form["args"][0]):
        return args[0].quantize(quantity(args[1]), ROUND_HALF_UP) == quantity(args[1])
    if name.removeprefix("str_") in RELATIONS:
        return relates(name, *args)
    selected, column = args[:2]
    if not selected or column not in selected[0]:
        raise NotStrict("a filter matches only part of a cell")
    if kind in ("filter", "all", "most"):
        passing = [row for row in selected if relates(relation, row[column], args[2])]
        return {"filter": passing, "all": passing == selected, "most": len(passing) * 2 > len(selected)}[kind]
    if relation == "hop":
        if len(selected) > 1:
            raise NotStrict("a look-up finds several rows")
        return selected[0][column]
    values = [quantity(row[column]) for row in selected]
    if name in ("sum", "avg"):
        return sum(values) / (len(values) if name == "avg" else 1)
    value = sorted(values, reverse=name.endswith("max"))[int(args[2]) - 1 if kind == "nth" else 0]
    if "arg" in name and values.count(value) > 1:
        raise NotStrict("a tie")
    return [selected[values.index(value)]] if "arg" in name else value


def is_mean(form):
    return isinstance(form, dict) and form["func"] == "avg"


def is_row(form):
    return isinstance(form, dict) and "arg" in form["func"]


def literal(value, relation):
    try:
        if not relation.startswith("str_") and isinstance(quantity(value), Decimal):
            return str(quantity(value))
    except NotStrict:
        pass
    return json.dumps(value, ensure_ascii=False)


def is_quantity(text):
    try:
        return quantity(text) is not None
    except NotStrict:
        return False


def first_number(text):
    found = re.search(FIRST_NUMBER, text)
    return found and Decimal(found[0].replace(",", ""))


def needs_extract(column, rows):
    cells = [row.get(column, "") for row in rows]
    return not all(map(is_quantity, cells)) and not any(
        isinstance(quantity(c), datetime) for c in cells if is_quantity(c)
    )


def translate(form, names, table, as_number=False):
    """With `as_number`, a cell that the form looks up is used as a number."""
    if form == "all_rows":
        return "t"
    name, args = form["func"], form["args"]
    kind, _, relation = name.partition("_")

    def operand(arg, relation):
        is_numeric = not relation.startswith("str_")
        if isinstance(arg, dict):
            return translate(arg, names, table, is_numeric)
        is_partial = is_numeric and not is_quantity(arg) and first_number(arg) is not None
        return str(first_number(arg)) if is_partial else literal(arg, relation)

    if name == "and" or name == "diff":
        return f"({operand(args[0], '')} {'and' if name == 'and' else '-'} {operand(args[1], '')})"
    if name == "eq" and is_mean(args[0]):
        return f"about({operand(args[0], name)}, {operand(args[1], name)})"
    if name.removeprefix("str_") in RELATIONS:
        return f"{operand(args[0], name)} {RELATIONS[name.removeprefix('str_')][0]} {operand(args[1], name)}"
    source, row = translate(args[0], names, table), f"r{next(names)}"
    rows = f"[{source}]" if is_row(args[0]) else source
    if name in ("count", "only", "filter_all"):
        return {"count": f"len({rows})", "only": f"len({rows}) == 1", "filter_all": rows}[name]
    key = json.dumps(args[1], ensure_ascii=False)
    is_partial = (as_number if relation == "hop" else not relation.startswith("str_")) and needs_extract(args[1], table)

    def cell(row):
        return f'extract({row}[{key}], r"{FIRST_NUMBER}")' if is_partial else f"{row}[{key}]"

    if relation == "hop":
        return cell(source if is_row(args[0]) else f"only({rows})")
    if kind in ("filter", "all", "most"):
        test = f"{cell(row)} {RELATIONS[relation.removeprefix('str_')][0]} {operand(args[2], relation)}"
        test = f"{cell(row)} is not None and {test}" if is_partial else test
        passing = f"[{row} for {row} in {rows} if {test}]"
        most = f"len({passing}) * 2 > len({rows})"
        return {"filter": passing, "all": f"all({test} for {row} in {rows})", "most": most}[kind]
    rows = f"[{row} for {row} in {rows} if {cell(row)} is not None]" if is_partial else rows
    subject = f"{rows}, key=lambda {row}: {cell(row)}" if "arg" in name else f"[{cell(row)} for {row} in {rows}]"
    if kind == "nth":
        return f"sorted({subject}, reverse={name.endswith('max')})[{int(args[2]) - 1}]"
    return f"{'mean' if name == 'avg' else name[-3:]}({subject})"


def falsified(form, rows):
    """Forms that differ from `form` in one value or relation."""
    name, args = form["func"], form["args"]
    if name == "and":
        yield from ({"func": name, "args": [args[0], other]} for other in falsified(args[1], rows))
    elif name == "only":
        yield {"func": "eq", "args": [{"func": "count", "args": args}, "2"]}
    elif isinstance(args[-1], dict):
        yield {"func": {"greater": "less", "less": "greater", "eq": "not_eq"}.get(name, "str_not_eq"), "args": args}
    else:
        nudged = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), args[-1])
        cells = [row[args[1]] for row in rows] if len(args) == 3 else []
        yield from ({"func": name, "args": [*args[:-1], v]} for v in (nudged, *cells, f"{args[-1]}x", "99999999", "-1"))
        yield {"func": name, "args": [*args[:-1], re.sub(r"\d{4}", "1800" if "less" in name else "2400", args[-1])]}


def holds(form, rows):
    try:
        return execute(form, rows)
    except (NotStrict, IndexError, TypeError, ArithmeticError):
        return None


def cases():
    for line in (CORPORA / "logic2text" / "test_rebuilt.jsonl").read_text().splitlines():
        example = json.loads(line)
        header, form = example["table_header"], example["logic"]
        rows = [dict(zip(header, cells, strict=False)) for cells in example["table_cont"]]
        twins = (twin for twin in falsified(form, rows) if holds(twin, rows) is False)
        check, twin = translate(form, count(), rows), None
        if holds(form, rows):
            twin = next((translate(twin, count(), rows) for twin in twins), f"not ({check})")
        yield Case([header, *example["table_cont"]], check, twin)
