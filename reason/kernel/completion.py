"""From an expression alone to the check that states its value, so that a model need do no arithmetic."""

import json
from datetime import date
from fractions import Fraction

from reason.kernel.checks import evaluate
from reason.kernel.ground import Ground
from reason.kernel.language.access import items_of
from reason.kernel.language.comparison import is_numeric, settled
from reason.kernel.language.dates import is_version
from reason.kernel.language.numbers import rounded, split
from reason.kernel.language.operations import CONDITIONS
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.sets import Set
from reason.kernel.language.syntax import Node
from reason.kernel.language.tables import Selection
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import Value, digits, show
from reason.kernel.language.work import allowance

NO_VALUE_YET = " is not null"
MAX_ITEMS = 50
MAX_TEXT = 500
_SIGNIFICANT_DIGITS = 6


def completed(expression: str, ground: Ground, claims: int) -> str:
    """A condition as it is; a value as a check that holds. Raises Undecided for what no answer can be made of."""
    try:
        tree = parse_expression(expression)
        _refuse_alternatives(tree)
        if tree.op in CONDITIONS:
            return expression
        value, _ = evaluate(tree, ground, lambda: allowance(ground.size, claims), owners=False)
    except Refused:
        return expression
    source = expression.strip()
    if isinstance(value, Undecided):
        # Any comparison keeps the reason, and the keys that a resolver could be asked for.
        return source + NO_VALUE_YET
    if is_numeric(value) and digits(number := split(value)[0]).endswith("…"):
        return f"about({source}, {_rounded(Fraction(number))})"
    return f"{source} is None" if value is None else f"{source} == {_literal(value)}"


def _refuse_alternatives(node: Node) -> None:
    """A true `a or b` would put a false `a` in front of the reader."""
    if node.op in ("or", "if"):
        raise Undecided("invalid_check", "an answer cannot offer alternatives", "state the one that holds")
    for arg in node.args if node.op != "each" else ():
        _refuse_alternatives(arg)


def _rounded(number: Fraction) -> str:
    places = 2
    while abs(number) * 10**places < 10 ** (_SIGNIFICANT_DIGITS - 1):
        places += 1
    return show(rounded(number, places), 2_000)


def _literal(value: Value, depth: int = 0) -> str:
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
