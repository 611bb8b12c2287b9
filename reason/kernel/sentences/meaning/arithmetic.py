"""Recognising what some arithmetic stands for: a conversion, a total, an average, a share or a change."""

from collections.abc import Sequence
from fractions import Fraction

from reason.kernel.language.numbers import split
from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.meaning.vocabulary import number_in
from reason.kernel.sentences.text.lexicon import UNITS
from reason.kernel.sentences.text.names import Notation

GAPS = ("difference", "ratio", "change")
# Multiplying or dividing by one of these only changes the unit.
_CONVERSIONS = frozenset({1, 24, 60, 3_600, 86_400, 2**10, 2**20, 2**30, *(10**power for power in range(2, 13))})


def listed(terms: Sequence[Term]) -> Term:
    """Terms that are written out, as the items of one collection."""
    parts = tuple(term for term in terms if term.kind != "constant")
    first = parts[0] if parts else Term("other")
    return Term("rows", parts=parts, constants=_constants(terms), notation=first.notation, factor=first.factor)


def statistic(name: str, items: Term, options: Sequence[Term]) -> Term:
    return items.but(kind=name, value=None, constants=(*items.constants, *_constants(options)))


def combined(op: str, args: Sequence[Term], value: Value) -> Term:
    """`value` is the result as the check computed it."""
    if all(arg.kind == "constant" for arg in args):
        return Term("constant")
    if op == "[]":
        return listed(args)
    first = args[0]
    if op in ("abs", "negate") and type(first.value) is Fraction:
        if first.kind in GAPS:
            return first.but(factor=first.factor * (-1 if op == "negate" or first.value * first.factor < 0 else 1))
        if op == "negate" and (signed := _with_own_sign(first)):
            return signed
        if op == "negate" and first.value > 0:
            # The sign is the check's, and so must not be said of what was read.
            return _times(first, Fraction(-1), Fraction(-1))
        return first.but(value=None, was_negative=first.was_negative or first.value < 0)
    if op == "round":
        number = number_in(value)
        return first.but(rounded=None if number is None else Fraction(split(number)[0]) / first.factor)
    if op == "days":
        kind = "other" if any(arg.kind == "constant" for arg in args) else "difference"
        return listed(args[::-1]).but(kind=kind, notation=Notation(unit=UNITS["day"]))
    if op.endswith("total_seconds"):
        return first.but(value=None, notation=Notation(unit=UNITS["second"]))
    if op in ("+", "-", "*", "/") and (known := _OPERATORS[op](*args)):
        return known
    return listed(args).but(kind="other", factor=Fraction(1), notation=_notation_of(op, args))


def _with_own_sign(term: Term) -> Term | None:
    """What was read, if the check dropped its minus sign and now puts it back, as `-abs(loss)` does."""
    if not term.was_negative:
        return None
    parts = [_with_own_sign(part) or part for part in term.parts] if _is_written_out_sum(term) else term.parts
    return term.but(value=-term.value, parts=tuple(parts), was_negative=False)


def _constants(terms: Sequence[Term]) -> tuple[Fraction, ...]:
    return tuple(term.value for term in terms if term.kind == "constant" and type(term.value) is Fraction)


def _number(term: Term) -> Fraction | None:
    return term.value if term.kind == "constant" and type(term.value) is Fraction and term.value else None


def _notation_of(op: str, args: Sequence[Term]) -> Notation:
    notation = args[0].notation.over(args[-1].notation)._replace(percent=False, rate=False)
    return notation._replace(scale=sum(arg.notation.scale for arg in args)) if op == "*" else notation


def _times(term: Term, constant: Fraction, factor: Fraction) -> Term:
    if constant in _CONVERSIONS:
        return term.but(factor=term.factor * factor)
    return Term("scaled", parts=(term,), constants=(constant,), notation=term.notation, factor=term.factor)


def _product(left: Term, right: Term) -> Term | None:
    for term, other in ((left, right), (right, left)):
        if constant := _number(other):
            return _times(term, constant, constant)
    return None


def _quotient(top: Term, bottom: Term) -> Term | None:
    if constant := _number(bottom):
        if top.kind == "sum" and len(top.parts) == constant and top.rows is None:
            return top.but(kind="mean", value=None)
        return _times(top, constant, 1 / constant)
    if "constant" in (top.kind, bottom.kind):
        return None
    factor = top.factor / bottom.factor
    if top.kind == "sum" and bottom.kind == "count" and top.filters == bottom.filters and top.fields:
        return top.but(kind="mean", value=None, factor=factor)
    if top.kind == "difference":
        for new, base in (top.parts, top.parts[::-1]):
            if base.is_like(bottom) or base.is_like(bottom.but(value=bottom.value and -bottom.value)):
                return _change(new, base, factor if base is top.parts[1] else -factor)
    is_plain = top.notation[1:3] == bottom.notation[1:3]
    notation = Notation() if is_plain else top.notation._replace(percent=False, rate=False)
    notation = notation._replace(scale=top.notation.scale - bottom.notation.scale)
    return Term("ratio", parts=(top, bottom), factor=factor, notation=notation)


def _change(new: Term, base: Term, factor: Fraction) -> Term:
    return Term("change", parts=(new, base), factor=factor)


def _sum(left: Term, right: Term) -> Term | None:
    if "constant" in (left.kind, right.kind) or left.factor != right.factor:
        return None
    parts = [part for side in (left, right) for part in (side.parts if _is_written_out_sum(side) else (side,))]
    return listed(parts).but(kind="sum", was_negative=left.was_negative and right.was_negative)


def _is_written_out_sum(term: Term) -> bool:
    return term.kind == "sum" and term.vocabulary is None and not term.fields and bool(term.parts)


def _difference(left: Term, right: Term) -> Term | None:
    for ratio, one, sign in ((left, right, 1), (right, left, -1)):
        if ratio.kind == "ratio" and _number(one) == ratio.factor:
            return _change(ratio.parts[0], ratio.parts[1], sign * ratio.factor)
    if "constant" in (left.kind, right.kind) or left.factor != right.factor:
        return None
    return Term("difference", parts=(left, right), notation=left.notation.over(right.notation), factor=left.factor)


_OPERATORS = {"+": _sum, "-": _difference, "*": _product, "/": _quotient}
