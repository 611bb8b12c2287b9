"""From a test in a check to the conditions that a sentence must state."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from reason.kernel.language.dates import MONTH_NAMES, WEEKDAYS
from reason.kernel.language.numbers import split
from reason.kernel.language.syntax import Node
from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.terms import Condition, Term
from reason.kernel.sentences.meaning.vocabulary import number_in
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.names import Name, lone_name
from reason.kernel.sentences.text.periods import period_of

TermOf = Callable[[Node], Term]

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_NEGATIVE = ("!=", "not in", "is")


def conditions_of(test: Node, term_of: TermOf, *, negated: bool = False) -> Iterator[Condition]:
    if test.op == "not":
        yield from conditions_of(test.args[0], term_of, negated=not negated)
    elif test.op == ("or" if negated else "and"):
        for arg in test.args:
            yield from conditions_of(arg, term_of, negated=negated)
    elif test.op in ("and", "or"):
        yield from _alternatives([c for arg in test.args for c in conditions_of(arg, term_of, negated=negated)])
    elif test.operation.is_condition and test.op not in ("all", "any"):
        yield from _tested(test, [term_of(arg) for arg in test.args], negated != (test.op in _NEGATIVE))
    else:
        term = term_of(test)
        yield Condition(_field_of(term), negated=negated, parts=() if term.kind == "read" else (term,))


def _alternatives(conditions: Sequence[Condition]) -> Iterator[Condition]:
    """Values of one field become one condition. Any others are joined by the word "or", which must be said."""
    first = conditions[0]
    if all((c.field, c.relation, c.negated, c.other) == (first.field, "==", False, None) for c in conditions):
        names, numbers = sum((c.names for c in conditions), ()), sum((c.numbers for c in conditions), ())
        yield first._replace(names=names, numbers=numbers)
    else:
        yield from (*conditions, Condition(None, names=(lone_name("or"),)))


def _field_of(term: Term) -> Name | None:
    return term.fields[0] if len(term.fields) == 1 and term.kind in ("read", "rows", "sorted") else None


def _tested(test: Node, sides: Sequence[Term], negated: bool) -> Iterator[Condition]:
    relation = test.op if test.op in _MIRRORED else "=="
    if sides[0].kind == "constant":
        sides, relation = sides[::-1], _MIRRORED.get(relation, relation)
    if negated and relation in lexicon.OPPOSITE_BOUNDS:
        relation, negated = lexicon.OPPOSITE_BOUNDS[relation], False
    subject, other = sides[0], sides[-1]
    field = _field_of(subject)
    parts = () if field or not test.free else (subject,)
    if test.op in ("is", "is not"):
        yield Condition(field, "is", negated=negated, parts=parts)
    elif other.kind != "constant":
        is_join = relation == "==" and not negated and other.kind in ("read", "row") and other.value is None
        # Rows that are matched up by a key are not narrowed by anything that a sentence could say.
        if not (is_join and test.free and test.args[0].free != test.args[1].free):
            yield Condition(field, relation, other=other, negated=negated, parts=parts)
    elif isinstance(other.value, bool) or _is_yes_or_no(other.value):
        is_false = other.value is False or str(other.value).lower() in lexicon.FALSE_WORDS
        yield Condition(field, negated=negated != is_false, parts=parts)
    else:
        is_part = test.op not in ("==", "!=", *_MIRRORED) and not isinstance(other.value, list)
        values = other.value if isinstance(other.value, list) else [other.value]
        if test.op == "matches":
            values = [re.sub(r"\\[a-zA-Z]|\(\?\w*[:)]|\[[^]]*\]|\{[\d,]*\}", " ", str(other.value))]
        names, numbers = constants(subject if not is_part else Term("other"), field, values)
        yield Condition(field, relation, names, numbers, negated=negated, parts=parts)


def _is_yes_or_no(value: Value) -> bool:
    return isinstance(value, str) and value.lower() in ("yes", "no", "true", "false")


def constants(
    subject: Term, field: Name | None, values: Sequence[Value]
) -> tuple[tuple[Name, ...], tuple[Fraction, ...]]:
    names, numbers = [], []
    vocabulary = subject.vocabulary
    for value in values:
        if subject.date_part and (spelt := _date_part(subject.date_part, value)):
            names.append(vocabulary.values(field).name(spelt) if vocabulary and field else lone_name(spelt))
            continue
        if type(value) is Fraction and value.denominator == 1 and field and field.is_time and period_of(int(value)):
            value = str(value)
        elif (number := number_in(value)) is not None and not (field and field.is_time and isinstance(value, str)):
            numbers.append(Fraction(split(number)[0]) / subject.factor)
            continue
        if isinstance(value, str):
            names.append(vocabulary.values(field).name(str(value)) if vocabulary and field else lone_name(value))
    return tuple(names), tuple(numbers)


def _date_part(part: str, value: Value) -> str | None:
    """As a sentence would say it."""
    if (number := number_in(value)) is None or (count := split(number)[0]) != int(count):
        return None
    names = {"month": ("", *MONTH_NAMES), "weekday": WEEKDAYS, "isoweekday": ("", *WEEKDAYS)}.get(part, ())
    if names:
        return names[int(count)].title() if 0 <= count < len(names) else None
    return {"year": f"{int(count)}", "quarter": f"Q{int(count)}"}.get(part) or f"{part} {int(count)}"
