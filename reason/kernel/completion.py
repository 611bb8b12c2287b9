"""From an expression alone to the check that states its value, so that a model need do no arithmetic."""

import json
import re
from collections.abc import Collection, Sequence
from datetime import date
from fractions import Fraction
from typing import Literal, NamedTuple

from reason.kernel.checks import evaluate
from reason.kernel.explanation import Explanation
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.access import items_of
from reason.kernel.language.bounds import Bounds
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.comparison import attempt, is_numeric, settled
from reason.kernel.language.dates import is_version
from reason.kernel.language.numbers import as_number, rounded, split
from reason.kernel.language.parser import parse_expression
from reason.kernel.language.sets import Set
from reason.kernel.language.tables import Selection
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import CLOCK_UNITS, Quantity, StringLiteral, Value, digits, show
from reason.kernel.sentences.meaning.reader import whole_meaning_of
from reason.kernel.sentences.question import (
    labels_looked_up,
    own_value,
    refuse_absent_labels,
    refuse_own_values,
    require_names_used,
    require_same_question,
)

MAX_ITEMS = 50
MAX_TEXT = 500
_SIGNIFICANT_DIGITS, _SIGNIFICANT_DIGITS_IN_TABLES = 6, 3
_AMOUNTS = frozenset({"sum", "count", "len", "abs", "negate", "+", "-", "*", "/"})


class Completion(NamedTuple):
    """The `check` for an expression. `kind` says what the expression was, and `value` is as a sentence gives it.

    For one that is `pending`, and has no value until evidence is fetched, the check only tests that it has one.
    """

    check: str
    kind: Literal["condition", "value", "pending"]
    value: str | None = None


def completed(expression: str, evidence: IndexedEvidence, *, is_verdict: bool = False) -> Completion:
    """A condition as it is; a value as a check that holds. Raises Undecided for what no answer can be made of."""
    try:
        tree = parse_expression(expression)
        if not (is_verdict and re.search(r"(?i)\b(?:or|either)\b", evidence.brief.task)):
            refuse_own_values(tree, evidence.brief.task)
        if tree.operation.is_condition or is_verdict:
            return Completion(expression, "condition")
        value, _ = evaluate(tree, evidence, evidence.budget(), owners=False)
    except Refused:
        return Completion(expression, "condition")
    source = f"({expression.strip()})" if ":=" in expression else expression.strip()
    if isinstance(value, Undecided):
        return Completion(f"{source} is not null", "pending")
    if is_numeric(value) and type(number := split(value)[0]) is Bounds and number.is_wide:
        raise number.doubt()
    if is_numeric(value) and digits(number := split(value)[0]).endswith("…"):
        near = _rounded(Fraction(number))
        return Completion(f"about({source}, {near})", "value", near + "%" * (split(value)[1] == "%"))
    if isinstance(value, Breakdown) and (places := _places_to_round_to(value)):
        return completed(f"{{key: round(value, {places}) for key, value in ({source}).items()}}", evidence)
    test = "is None" if value is None else f"== {_literal(value, labels_looked_up(tree))}"
    return Completion(f"{source} {test}", "value", _said(value, is_amount=tree.op in _AMOUNTS))


def _never_ends(value: Value) -> bool:
    return is_numeric(value) and digits(split(value)[0]).endswith("…")


def _said(value: Value, *, is_amount: bool) -> str | None:
    # In a sentence, brackets would be taken for an aside.
    if isinstance(value, str) and value.endswith(")") and is_numeric(number := attempt(as_number, value)):
        value, is_amount = number, True
    if is_numeric(value):
        # What could be a year or an id has no thousands mark.
        digits_marked = rf"(?<![.\d])\d{{{4 if is_amount else 5},}}"
        return re.sub(digits_marked, lambda whole: f"{int(whole[0]):,}", show(value, 200))
    return str(value) if isinstance(value, str | date) else None


def _explained(expression: str, evidence: IndexedEvidence) -> Explanation | None:
    try:
        return evaluate(parse_expression(expression), evidence, evidence.budget(), owners=False)[1]
    except Refused:
        return None


def require_answer(expressions: Sequence[str], evidence: IndexedEvidence, is_verdict: bool = False) -> None:
    """Raises Undecided if the expressions, taken together, pass over something that the task names.

    One that `is_verdict` must also be true just when the answer is yes.
    """
    explanations = list(filter(None, (_explained(expression, evidence) for expression in expressions)))
    meanings = [whole_meaning_of(each, evidence) for each in explanations]
    require_names_used(meanings, evidence)
    if is_verdict:
        for explanation, meaning in zip(explanations, meanings, strict=True):
            require_same_question(explanation, meaning, evidence)


def require_known_labels(expression: str, evidence: IndexedEvidence, *, may_be_asked: bool) -> None:
    """A guessed label would give a true count of none, or a sum that lacks a part."""
    if explanation := _explained(expression, evidence):
        refuse_absent_labels(whole_meaning_of(explanation, evidence), evidence.brief.task if may_be_asked else "")


def _places(number: Fraction, significant_digits: int) -> int:
    places = 2
    while abs(number) * 10**places < 10 ** (significant_digits - 1):
        places += 1
    return places


def _rounded(number: Fraction) -> str:
    return show(rounded(number, _places(number, _SIGNIFICANT_DIGITS)), 2_000)


def _places_to_round_to(breakdown: Breakdown) -> int:
    """0 unless its values are all numbers, and some never end."""
    values = [value for _, value in breakdown.entries()] if len(breakdown) <= MAX_ITEMS else []
    endless = [split(value)[0] for value in values if _never_ends(value)]
    if not all(map(is_numeric, values)) or any(type(number) is Bounds and number.is_wide for number in endless):
        return 0
    return max((_places(Fraction(number), _SIGNIFICANT_DIGITS_IN_TABLES) for number in endless), default=0)


def _literal(value: Value, labels: Collection[str], depth: int = 0) -> str:
    if type(value) is StringLiteral and value not in labels:
        raise own_value(value)
    if type(value) is Quantity and value.unit in CLOCK_UNITS:
        return json.dumps(show(value))
    if _never_ends(settled(value)):
        raise Undecided("misleading_check", "some of its values never end", "round each, as with round(x, 2)")
    if is_numeric(value):
        return digits(split(value)[0])
    if isinstance(value, Breakdown) and not depth and len(value) <= MAX_ITEMS:
        pairs = (f"{_literal(key, labels, 1)}: {_literal(each, labels, 1)}" for key, each in value.entries())
        return "{" + ", ".join(pairs) + "}"
    if value is None or type(value) is bool:
        return str(value)
    if isinstance(value, str | date) or is_version(value):
        if len(str(value)) <= MAX_TEXT:
            return json.dumps(str(value), ensure_ascii=False)
    elif (
        isinstance(value, list | Selection | Set) and depth < 2 and len(items := items_of(value).certain()) <= MAX_ITEMS
    ):
        listed = ", ".join(_literal(item, labels, depth + 1) for item in items.values)
        return f"set([{listed}])" if isinstance(value, Set) else f"[{listed}]"
    raise Undecided("misleading_check", "its value is too much to state", "ask for one field, a count or a total")
