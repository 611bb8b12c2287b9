"""Finding the rows for which an inner loop would come to the same."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from types import NoneType

from reason.kernel.language.columns import Column
from reason.kernel.language.syntax import Node


def read_of(node: Node, variables: frozenset[str]) -> Iterator[Node]:
    """The largest parts of `node` that depend on these variables alone, and hold no loop over them."""
    for arg in node.args:
        if arg.free and arg.free <= variables and not arg.has_inner_loop:
            yield arg
        elif arg.free & variables:
            yield from read_of(arg, variables)


def _as_keys(column: Column) -> Sequence[object] | None:
    """For each row, something that is equal only where the values cannot be told apart."""
    if column.distinct is not None:
        return column.values
    if column.types <= {date, NoneType}:
        return column.values
    return list(map(repr, column.values)) if column.types <= {int, Decimal, Fraction, NoneType} else None


def kinds_of_row(columns: Sequence[Column]) -> tuple[list[int], list[int]] | None:
    """The first row of each kind, and for every row which kind it is. None if no two are surely alike."""
    keys = [each for each in map(_as_keys, columns) if each is not None]
    if not keys or len(keys) < len(columns):
        return None
    kinds: dict[object, int] = {}
    kind_of_row = [kinds.setdefault(key, len(kinds)) for key in (zip(*keys, strict=True) if keys[1:] else keys[0])]
    if len(kinds) == len(kind_of_row):
        return None
    firsts = dict(zip(reversed(kind_of_row), reversed(range(len(kind_of_row))), strict=True))
    return sorted(firsts.values()), kind_of_row
