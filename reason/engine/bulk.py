"""The operations that Arrow can do for a whole column. Each gives what the kernel would give row by row."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

import pyarrow.compute as pc

from reason.engine.arrays import truths
from reason.engine.columns import Coded, Held, HeldPart, Truths, kinds_of_row
from reason.engine.figures import Figures, compared, computed, repeated
from reason.engine.positions import Mask
from reason.kernel.language.columns import Column, Operate
from reason.kernel.language.operations import OPERATIONS
from reason.kernel.language.undecided import Refused, Undecided
from reason.kernel.language.values import NUMBER_TYPES, Value

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_FEW_LABELS = 4_096


def bulk(name: str, arguments: list[Value], operate: Operate) -> Column | None:
    operation, columns = OPERATIONS[name], [each for each in arguments if isinstance(each, Column)]
    if not all(isinstance(column, Held) for column in columns):
        return None
    if operation.is_condition and not operation.metered and (result := _on_whole(name, arguments, columns, operate)):
        return result
    roots = [column.root if isinstance(column, HeldPart) else column for column in columns]
    if name in ("and", "or", "not") and len(columns) == len(arguments) and all(type(root) is Truths for root in roots):
        result = _connected(name, [column.own for column in arguments])
    elif all(type(root) is Figures for root in roots) and name in (*_MIRRORED, *"+-*", "negate", "is", "is not"):
        result = _of_figures(name, [each.own if isinstance(each, Held) else each for each in arguments], operate)
    else:
        result = None
    if result is not None or operation.metered or (len(columns) == 1 and columns[0].has_distinct):
        return result
    return _by_kind_of_row(arguments, operate)


def _on_whole(name: str, arguments: list[Value], parts: Sequence[Value], operate: Operate) -> Column | None:
    """Testing every row is quicker than gathering some, and other checks may have done it already."""
    rows = getattr(parts[0], "rows", None)
    if not (isinstance(rows, Mask) and all(isinstance(part, HeldPart) and part.rows is rows for part in parts)):
        return None
    roots = [part.root for part in parts]
    if all(type(root) is Truths for root in roots) and len(roots) == len(arguments) and name in ("and", "or", "not"):
        result = _connected(name, roots)
    elif len(roots) == 1 and _is_quick_to_test(roots[0], name, arguments):
        result = None
        # A row that is not among these must not get the check refused.
        with suppress(Refused):
            result = operate([each.root if isinstance(each, HeldPart) else each for each in arguments])
    else:
        return None
    return result.take(rows) if isinstance(result, Held) and result.types <= {bool, Undecided} else None


def _is_quick_to_test(root: Held, name: str, arguments: list[Value]) -> bool:
    if isinstance(root, Figures):
        return name in ("is", "is not") or (name in _MIRRORED and any(type(a) in NUMBER_TYPES for a in arguments))
    return isinstance(root, Coded) and root.has_distinct and len(root.labels) <= _FEW_LABELS


def _connected(name: str, columns: Sequence[Truths]) -> Column | None:
    bits = [column.bits for column in columns]
    result = pc.invert(bits[0]) if name == "not" else reduce(pc.and_kleene if name == "and" else pc.or_kleene, bits)
    doubts = {id(column.doubt): column.doubt for column in columns if column.bits.null_count}
    return Truths(result, next(iter(doubts.values()), None)) if len(doubts) <= 1 or not result.null_count else None


def _of_figures(name: str, arguments: list[Value], operate: Operate) -> Column | None:
    columns = [each for each in arguments if isinstance(each, Figures)]
    column = columns[0]

    def for_one(value: Value) -> Value:
        return operate([Column([value]) if each is column else each for each in arguments]).at(0)

    if name in ("is", "is not"):
        answers = truths([for_one(1), for_one(None)])
        return Truths(pc.if_else(column.scaled.is_valid(), answers[0], answers[1]))
    if name in _MIRRORED and len(columns) == 1:
        symbol, number = (name, arguments[1]) if arguments[0] is column else (_MIRRORED[name], arguments[0])
        if type(number) not in NUMBER_TYPES:
            return None
        return Truths(column.tested(symbol, number), for_one(None) if column.scaled.null_count else None)
    if any(each.scaled.null_count for each in columns):
        return None
    if name in _MIRRORED:
        # Two texts may be meant as versions, unless they have the same places, or as one number in two spellings.
        is_alike = all(each.places is None and each.scale == column.scale for each in columns)
        is_plain = any(each.kind is not str for each in columns) or (is_alike and name not in ("==", "!="))
        bits = compared(name, *columns) if is_plain else None
        return None if bits is None else Truths(bits)
    operands = [0, column] if name == "negate" else arguments
    left, right = (each if isinstance(each, Figures) else repeated(each, len(column)) for each in operands)
    return None if left is None or right is None else computed("-" if name == "negate" else name, left, right)


def _by_kind_of_row(arguments: list[Value], operate: Operate) -> Column | None:
    """The kernel is asked once for each combination of values."""
    columns = [each for each in arguments if isinstance(each, Held)]
    kinds = kinds_of_row([column.coded for column in columns])
    parts = [Column(part) for part in zip(*kinds.labels, strict=True)]
    given = {id(label) for part in parts if Undecided in part.types for label in part.values}
    remaining = iter(parts)
    results = operate([next(remaining) if isinstance(each, Held) else each for each in arguments]).values
    # Row by row, each would have a doubt of its own, and a set tells those apart.
    if any(type(result) is Undecided and id(result) not in given for result in results):
        return None
    return Coded.of(results, kinds.codes)


Held.bulk = bulk
