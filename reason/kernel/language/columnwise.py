"""One operation over whole columns. Each shortcut gives what `apply` would give row by row, only sooner."""

import decimal
import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial, reduce
from itertools import repeat

from reason.kernel.language.columns import Column, Tuples
from reason.kernel.language.comparison import ORDERS, attempt, refuse_other_choice
from reason.kernel.language.numbers import EXACT
from reason.kernel.language.operation import apply
from reason.kernel.language.operations import OPERATIONS
from reason.kernel.language.tables import Row, Rows
from reason.kernel.language.values import NUMBER_TYPES, Value
from reason.kernel.language.work import Work

_COMPARISONS = ORDERS | {"==": operator.eq, "!=": operator.ne}
_ARITHMETIC = {"+": EXACT.add, "-": EXACT.subtract, "*": EXACT.multiply}
_ANSWERS_KEPT = 16


def over_columns(name: str, work: Work, arguments: list[Value], rows: int) -> Value:
    operation = OPERATIONS[name]
    work.spend(rows * max(len(arguments) - 1, 1))
    for argument in arguments:
        if operation.walks:
            work.handle_each(argument) if isinstance(argument, Column) else work.handle(argument, rows)
    if name in ("==", "!="):
        for column, other in (arguments, arguments[::-1]):
            refuse_other_choice(getattr(column, "choices", ()), other)
    return _operated(name, work, arguments)


def _operated(name: str, work: Work, arguments: list[Value]) -> Value:
    if (result := _restructured(name, arguments)) is not None:
        return result
    columns = [argument for argument in arguments if isinstance(argument, Column)]
    if (result := columns[0].in_bulk(name, arguments, partial(_operated, name, work))) is not None:
        return result
    if (result := _shortcut(name, arguments)) is not None:
        return result

    operation = OPERATIONS[name]
    each_row = partial(apply, operation, work)
    if len(columns) > 1 or not columns[0].has_distinct:
        return Column(list(map(each_row, *map(_spread, arguments))))
    (column,) = columns
    # Checks share the answers to tests against plain constants. Metered work is never shared, since
    # what one claim pays must not depend on the claims before it.
    if operation.metered or not all(a is column or isinstance(a, str | int) for a in arguments):
        return _by_distinct(each_row, column, arguments)
    question = name, *((type(a), a) if a is not column else None for a in arguments)
    if (answer := column.answers.get(question)) is None:
        if len(column.answers) >= _ANSWERS_KEPT:
            column.answers.clear()
        answer = column.answers[question] = _by_distinct(each_row, column, arguments)
    return answer


def _spread(argument: Value) -> Iterable[Value]:
    return argument.values if isinstance(argument, Column) else repeat(argument)


def _by_distinct(each_row: Callable[..., Value], column: Column, arguments: list[Value]) -> Column:
    distinct = column.distinct or []
    return column.mapped(list(map(each_row, *(distinct if a is column else repeat(a) for a in arguments))))


def _restructured(name: str, arguments: list[Value]) -> Value:
    if name == "get":
        return _field(*arguments)
    if name == "unpack" and getattr(arguments[0], "types", None) == {list} and type(arguments[1]) is int:
        return arguments[0] if set(map(len, arguments[0].values)) == {arguments[1]} else None
    if name == "[]":
        rows = next(len(argument) for argument in arguments if isinstance(argument, Column))
        return Tuples([each if isinstance(each, Column) else Column([each] * rows) for each in arguments])
    return None


def _shortcut(name: str, arguments: list[Value]) -> Value:
    if name == "negate" and arguments[0].numbers is not None:
        return Column(list(map(EXACT.minus, arguments[0].numbers)), {Decimal})
    if name in ("and", "or", "not") and all(isinstance(a, Column) and a.types == {bool} for a in arguments):
        if name == "not":
            return Column(list(map(operator.not_, arguments[0].values)), {bool})
        connect = partial(map, operator.and_ if name == "and" else operator.or_)
        return Column(list(reduce(connect, [argument.values for argument in arguments])), {bool})
    # Two texts are not simply their numbers, so a comparison needs a true number on one side.
    if name in _COMPARISONS and any(map(_is_number, arguments)) and (sides := _numbers(arguments)):
        return Column(list(map(_COMPARISONS[name], *sides)), {bool})
    if name in _ARITHMETIC and (sides := _numbers(arguments)):
        with suppress(decimal.DecimalException, TypeError):
            return Column(list(map(_ARITHMETIC[name], *sides)), {Decimal})
    return None


def _field(records: Value, key: Value) -> Value:
    if type(key) is int and isinstance(records, Tuples) and 0 <= key < len(records.parts):
        return records.parts[key]
    if type(key) is int and getattr(records, "types", None) == {list}:
        with suppress(IndexError):
            return Column(list(map(operator.itemgetter(key), records.values)))
    if not isinstance(key, str) or not isinstance(records, Column):
        return None
    if isinstance(records, Rows):
        return attempt(records.field, key)
    if records.types == {Row} and len(tables := {row.table for row in records.values}) == 1:
        return attempt(Rows(tables.pop(), [row.index for row in records.values]).field, key)
    if records.types == {dict}:
        with suppress(KeyError):
            return Column(list(map(operator.itemgetter(str(key)), records.values)))
    return None


def _is_number(argument: Value) -> bool:
    return argument.types <= NUMBER_TYPES if isinstance(argument, Column) else type(argument) in NUMBER_TYPES


def _numbers(arguments: Sequence[Value]) -> list[Iterable[Value]] | None:
    sides = [a.numbers if isinstance(a, Column) else repeat(a) if _is_number(a) else None for a in arguments]
    return None if None in sides else sides  # type: ignore[return-value]
