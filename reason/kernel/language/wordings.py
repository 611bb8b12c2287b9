"""The wordings of operations that depend on their arguments."""

import re
from collections.abc import Callable, Sequence

from reason.kernel.language.syntax import Node

DURATIONS = ("days", "seconds", "minutes", "hours", "weeks")


def by_count(*wordings: str) -> Callable[[Sequence[Node]], str]:
    """One wording for each number of arguments, from the least. The last is for any more."""
    least = len(re.findall(r"\{\d\}", wordings[0]))
    return lambda args: wordings[min(max(len(args) - least, 0), len(wordings) - 1)]


def of_item(args: Sequence[Node]) -> str:
    position = args[1].value if args[1].op == "const" else None
    if args[0].op in ("Counter", "groups", "dict"):
        return "the entry for {1} in ({0})"
    if position == "days":
        return "the whole days in ({0})"
    if type(position) is not int:
        return "the {1} of {0}" if args[1].op != "const" else f"the {_escaped(str(position))} of {{0}}"
    return {0: "the first of {0}", -1: "the last of {0}"}.get(position) or (
        f"number {position + 1} of {{0}}" if position > 0 else f"number {-position} from the end of {{0}}"
    )


def of_slice(args: Sequence[Node]) -> str:
    bounds = zip((" from position {1}", " up to position {2}", " in steps of {3}"), args[1:], strict=True)
    return "the part of {0}" + "".join(words for words, bound in bounds if bound.value is not ...)


def of_order(key: str, args: Sequence[Node]) -> str:
    return f"{key} in {'falling' if args[-1].value is True else 'rising'} order"


def of_dict(args: Sequence[Node]) -> str:
    if args[0].op == "each":
        return "for each of {rows}, {item}"
    return "the breakdown {0}" if args[0].op == "[]" else "{0}"


def of_duration(args: Sequence[Node]) -> str:
    given = (f"{{{at}}} {unit}" for at, unit in enumerate(DURATIONS[: len(args)]) if args[at].value is not ...)
    return " and ".join(given)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
