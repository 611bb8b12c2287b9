"""From an expression alone to the check that states its value, so that a model need do no arithmetic."""

import json
from datetime import date
from fractions import Fraction

from reason.kernel.checks import evaluate
from reason.kernel.ground import Ground
from reason.kernel.language.access import items_of
from reason.kernel.language.comparison import attempt, is_numeric, settled
from reason.kernel.language.dates import is_version
from reason.kernel.language.numbers import as_number, rounded, split
from reason.kernel.language.operations import COMPARISONS, CONDITIONS
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.sets import Set
from reason.kernel.language.syntax import Node
from reason.kernel.language.tables import Selection
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import StringLiteral, Value, digits, show
from reason.kernel.statements import figures_in

NO_VALUE_YET = " is not null"
MAX_ITEMS = 50
MAX_TEXT = 500
_SIGNIFICANT_DIGITS = 6
# Numbers that a calculation may need of its own: small counts, and what converts one unit to another.
_USUAL = frozenset({*range(13), 24, 52, 60, 365, 1_024, 3_600, *(10**power for power in range(2, 13))})
# Operations whose arguments after the first only select or describe, and so cannot become the value.
_SELECTING = CONDITIONS - COMPARISONS - {"and", "or", "not"} | {
    "get",
    "slice",
    "round",
    "cell",
    "quoted",
    "number",
    "split",
    "strip",
    "days",
}


def completed(expression: str, ground: Ground) -> str:
    """A condition as it is; a value as a check that holds. Raises Undecided for what no answer can be made of."""
    try:
        tree = parse_expression(expression)
        _refuse_inventions(tree, _given_numbers(ground.brief.task))
        if tree.op in CONDITIONS:
            return expression
        value, _ = evaluate(tree, ground, ground.budget(), owners=False)
    except Refused:
        return expression
    source = expression.strip()
    if isinstance(value, Undecided):
        # Any comparison keeps the reason, and the keys that a resolver could be asked for.
        return source + NO_VALUE_YET
    if is_numeric(value) and digits(number := split(value)[0]).endswith("…"):
        return f"about({source}, {_rounded(Fraction(number))})"
    return f"{source} is None" if value is None else f"{source} == {_literal(value)}"


def _given_numbers(task: str) -> set[Value]:
    return {*_USUAL, *(value for figure in figures_in(task) for value, _ in figure.meanings)}


def _invented(value: Value) -> Undecided:
    return Undecided(
        "invalid_check", f"{show(value)} is not from the evidence or the question", "read it from the evidence"
    )


def _refuse_inventions(node: Node, given: set[Value]) -> None:
    """`max(999, x)` is truly 999, and `a or b` may be true, but each puts something false in front of the reader."""
    if node.op in ("or", "if"):
        raise Undecided("invalid_check", "an answer cannot offer alternatives", "state the one that holds")
    if node.op == "const" and not isinstance(node.value, bool | None):
        number = attempt(as_number, node.value)
        if is_numeric(number) and abs(split(number)[0]) not in given:
            raise _invented(node.value)
    if node.op in ("*", "**") and any(arg.op == "const" and arg.value == 0 for arg in node.args):
        raise Undecided("invalid_check", "a zero cancels the evidence", "leave it out")
    args = node.args[:1] if node.op in _SELECTING else node.args
    if node.op == "each":
        args = (node.args[0], *(loop.source for loop in node.value))
    elif node.op in COMPARISONS:
        args = tuple(arg for arg in args if any(part.op in ("path", "var") for part in arg.walk()))
    for arg in args:
        _refuse_inventions(arg, given)


def _rounded(number: Fraction) -> str:
    places = 2
    while abs(number) * 10**places < 10 ** (_SIGNIFICANT_DIGITS - 1):
        places += 1
    return show(rounded(number, places), 2_000)


def _literal(value: Value, depth: int = 0) -> str:
    if type(value) is StringLiteral:
        raise _invented(value)
    if is_numeric(settled(value)):
        return digits(split(value)[0])
    if value is None or type(value) is bool:
        return str(value)
    if isinstance(value, str | date) or is_version(value):
        if len(str(value)) <= MAX_TEXT:
            return json.dumps(str(value), ensure_ascii=False)
    elif (
        isinstance(value, list | Selection | Set) and depth < 2 and len(items := items_of(value).certain()) <= MAX_ITEMS
    ):
        listed = ", ".join(_literal(item, depth + 1) for item in items.values)
        return f"set([{listed}])" if isinstance(value, Set) else f"[{listed}]"
    raise Undecided("invalid_check", "its value is too much to state", "ask for one field, a count or a total")
