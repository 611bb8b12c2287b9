"""The commonest check, a name against a constant, decided without building a tree.

It uses the language's own operations, and a property test holds it to the evaluator's results. Whatever is not
plainly true or false, it leaves to the evaluator.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache

from reason.kernel.language.comparison import ORDERS, WORDINGS, equal, ordered
from reason.kernel.language.syntax import RESERVED
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import Record, StringLiteral, Value, show, worded
from reason.kernel.namespace import Source
from reason_contracts.claims import Claim, Witness

_SHAPE = re.compile(
    r"((?:[A-Za-z_]\w{0,99}\.){0,9}[A-Za-z_]\w{0,99}) ([=!<>]=|[<>]) "
    r"""(?:(0|-?[1-9]\d{0,17})|(True|False)|(?:"([ !#-\[\]-~]{0,80})"|'([ -&(-\[\]-~]{0,80})')|"""
    r"(\d{1,18}\.\d{1,18}))",
    re.ASCII,
).fullmatch
_BETWEEN_INTEGERS = ORDERS | {"==": int.__eq__, "!=": int.__ne__}


@lru_cache(maxsize=1_024)
def _keys(name: str) -> tuple[str | None, list[str]]:
    parts = name.split(".")
    return parts[0] if RESERVED.isdisjoint(parts) else None, parts[1:]


def decide_directly(claim: Claim, sources: Mapping[str, Source]) -> bool:
    """Set the claim's state, evidence, observation and witness. Return False if the evaluator is needed."""
    if claim.check is None or not (shape := _SHAPE(claim.check)):
        return False
    name, symbol, integer, boolean, double_quoted, single_quoted, decimal = shape.groups()
    first, keys = _keys(name)
    if first is None or first not in sources:
        return False
    value, evidence_ids, label = sources[first][:3]
    for key in keys:
        if (type(value) is not dict and (type(value) is not Record or key in value.behind)) or key not in value:
            return False
        value = value[key]

    kind = type(value)
    if kind is int and integer and abs(value) < 10**18:
        truth, found, written = _BETWEEN_INTEGERS[symbol](value, int(integer)), str(value), integer
    elif kind is str and value == (double_quoted or single_quoted) and symbol == "==":
        truth, found = True, show(value)
        written = found
    elif kind is bool and boolean and symbol == "==":
        found, written = str(value), boolean
        truth = found == written
    elif kind is bool or kind is Decimal or kind is int or (kind is str and len(value) < 1_000):
        constant: Value = boolean == "True" if boolean else StringLiteral(double_quoted or single_quoted or "")
        if integer or decimal:
            constant = int(integer) if integer else Decimal(decimal)
        try:
            truth = ordered(symbol, value, constant) if symbol in ORDERS else equal(value, constant) == (symbol == "==")
        except (Undecided, Refused):
            return False
        found, written = show(value), show(constant)
    else:
        return False
    claim.state, claim.evidence_ids = "supported" if truth else "contradicted", evidence_ids
    said = integer or (
        worded(Decimal(decimal))
        if decimal
        else boolean.lower()
        if boolean
        else worded(double_quoted or single_quoted or "")
    )
    claim.reading = WORDINGS[symbol].format(name, said)
    claim.observed, claim.witnesses = f"{found} {symbol} {written}", (Witness(label, f"{name} = {found}"),)
    return True
