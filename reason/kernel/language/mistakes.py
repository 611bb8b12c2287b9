"""Uses of an operation that are well formed, but rarely mean what they say."""

from collections.abc import Sequence
from decimal import Decimal

from reason.kernel.language.aggregates import counts_booleans
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Refused, Undecided


def as_condition(node: Node) -> Node:
    if node.operation.gives != "value" or (node.op == "const" and type(node.value) is bool):
        return node
    raise Refused("something that is neither true nor false is used as a condition", "compare it, as in x > 0")


def refuse_counted_conditions(args: Sequence[Node]) -> None:
    if args[0].op == "each" and args[0].args[0].operation.is_condition:
        raise counts_booleans()


def require_conditions(args: Sequence[Node]) -> None:
    if args[0].op == "each":
        as_condition(args[0].args[0])


def refuse_blank_quote(args: Sequence[Node]) -> None:
    if args[1].op == "const" and not str(args[1].value).strip():
        raise Refused("a blank quote is in every document", "quote some words")


def require_written_number(args: Sequence[Node]) -> None:
    if args[1].op != "const" or type(args[1].value) not in (int, Decimal):
        raise Refused("the second argument of about is a written number", "write about(x, 41.7)")


def offers_alternatives(_: Sequence[Node]) -> Undecided:
    return Undecided("misleading_check", "an answer cannot offer alternatives", "state the one that holds")


def cancels_by_zero(args: Sequence[Node]) -> Undecided | None:
    if any(arg.op == "const" and arg.value == 0 for arg in args):
        return Undecided("misleading_check", "a zero cancels the evidence", "leave it out")
    return None
