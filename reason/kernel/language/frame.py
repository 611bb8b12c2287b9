"""The values of the loop variables, for all the rows of a comprehension at once."""

from collections.abc import Sequence

from reason.kernel.language.columns import Column
from reason.kernel.language.syntax import Node
from reason.kernel.language.values import Value


class Frame:
    """The loop variables in scope: each a column with a value for every row, or one value for them all."""

    __slots__ = ("rows", "shared", "variables")

    def __init__(self, variables: dict[str, Value], rows: int = 1) -> None:
        self.variables, self.rows = variables, rows
        self.shared: dict[Node, Value] = {}

    def take(self, positions: Sequence[int]) -> "Frame":
        taken = {name: v.take(positions) if isinstance(v, Column) else v for name, v in self.variables.items()}
        return Frame(taken, len(positions))

    def spread(self, value: Value) -> Column:
        return value if isinstance(value, Column) else Column([value] * self.rows)
