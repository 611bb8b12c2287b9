"""The tree of a check."""

from collections.abc import Iterable, Iterator
from keyword import kwlist
from typing import NamedTuple

from reason.kernel.language.operation import Operation
from reason.kernel.language.values import Value

Keys = tuple[str, ...]

CONSTANTS = {"True": True, "False": False, "None": None, "true": True, "false": False, "null": None}
RESERVED = frozenset({*kwlist, *CONSTANTS})
NO_NAMES: frozenset[str] = frozenset()
# The traits of the nodes that the evaluator handles itself.
_NO_OPERATION = Operation(lambda: None)
_NAME = _NO_OPERATION._replace(gives="either")


class Node:
    """`op` is a key of OPERATIONS, applied to `args`, or else one of these, with `value`:

    - "const": the value
    - "path": the keys of a dotted name in the evidence
    - "var": the name of a loop variable
    - "get", of one part of a loop's item: the name that it is unpacked into
    - "each": the loops of a comprehension, whose first argument is its item

    `free` holds the loop variables that the node uses and does not bind. Its `size` and `depth` count a named part
    wherever it is used. `spelling` is the text of a call that means the same in any check.
    """

    __slots__ = ("args", "depth", "free", "has_inner_loop", "op", "operation", "size", "spelling", "value")

    def __init__(
        self,
        op: str,
        args: tuple["Node", ...] = (),
        value: Value = None,
        free: frozenset[str] = NO_NAMES,
        operation: Operation | None = None,
    ) -> None:
        self.op, self.args, self.value, self.free = op, args, value, free
        self.operation = operation or (_NAME if op in ("path", "var") else _NO_OPERATION)
        self.size = self.depth = 1
        # Whether it holds a loop that is run anew for each item of an outer one.
        self.has_inner_loop = op == "each" and bool(free)
        self.spelling: str | None = None
        for arg in args:
            self.size += arg.size
            self.depth = max(self.depth, arg.depth + 1)
            self.has_inner_loop |= arg.has_inner_loop and bool(free)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each once, though a chained comparison shares its middle."""
        pending, seen = [self], {self}
        while pending:
            yield (node := pending.pop())
            for arg in reversed(node.args):
                if arg not in seen:
                    seen.add(arg)
                    pending.append(arg)

    @property
    def is_field(self) -> bool:
        """Whether it is like `r.amount`."""
        is_get = self.op == "get" and self.args[0].op == "var"
        return is_get and self.args[1].op == "const" and isinstance(self.args[1].value, str)

    def conjuncts(self) -> tuple["Node", ...]:
        return self.args if self.op == "and" else (self,)


class Loop(NamedTuple):
    variable: str
    source: Node
    filters: tuple[Node, ...]
    # The variable as it was written.
    name: str = "r"


def free_in(args: Iterable[Node]) -> frozenset[str]:
    return NO_NAMES.union(*[arg.free for arg in args])


def comprehension(item: Node, loops: list[Loop]) -> Node:
    args = (item, *(part for loop in loops for part in (loop.source, *loop.filters)))
    return Node("each", args, loops, free_in(args) - {loop.variable for loop in loops})
