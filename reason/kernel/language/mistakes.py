"""Uses of an operation that are well formed, but rarely mean what they say."""

import re
from collections.abc import Sequence
from decimal import Decimal

from reason.kernel.language.aggregates import counts_booleans
from reason.kernel.language.syntax import Node
from reason.kernel.language.undecided import Refused, Undecided


def as_condition(node: Node) -> Node:
    if node.operation.gives != "value" or (node.op == "const" and type(node.value) is bool):
        return node
    raise Refused(
        "something that is neither true nor false is used as a condition", "compare it, as in x > 0 or len(x) > 0"
    )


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
    if len(args) == 2 and (args[1].op != "const" or type(args[1].value) not in (int, Decimal)):
        hint = "write about(x, 41.7), or give a tolerance: about(x, y, 0.01)"
        raise Refused("the second argument of about is a written number", hint)


def require_whole_date(args: Sequence[Node]) -> None:
    if len(args) == 2:
        raise Refused(
            "date takes one value, or a year, a month and a day", 'for a layout, write strptime(x, "%d/%m/%Y")'
        )


def require_owners_schema(args: Sequence[Node]) -> None:
    if args[1].op != "path":
        raise Refused("the schema must be evidence", "give it as a file, and write conforms(value, schema)")


def brings_own_words(args: Sequence[Node]) -> Undecided | None:
    if any(arg.op == "const" and isinstance(arg.value, str) and any(map(str.isalnum, arg.value)) for arg in args):
        return Undecided("misleading_check", "it would show words of its own", "give the values alone")
    return None


def has_own_layout(args: Sequence[Node]) -> Undecided | None:
    is_plain = args[1].op == "const" and re.fullmatch(r"(?:%\w|\W)*|[+,\d]*(?:\.\d+)?[fd%]?", str(args[1].value))
    return None if is_plain else Undecided("misleading_check", "it would show words of its own", "give the date alone")


def has_own_default(args: Sequence[Node], position: int) -> Undecided | None:
    is_own = len(args) > position and not (args[position].op == "const" and args[position].value in (0, None))
    return offers_alternatives(args) if is_own else None


def offers_alternatives(_: Sequence[Node]) -> Undecided:
    return Undecided("misleading_check", "an answer cannot offer alternatives", "state the one that holds")


def cancels_by_zero(args: Sequence[Node]) -> Undecided | None:
    if any(arg.op == "const" and arg.value == 0 for arg in args):
        return Undecided("misleading_check", "a zero cancels the evidence", "leave it out")
    return None
