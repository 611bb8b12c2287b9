"""A tie matters only if the items that tie would give different answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reason.kernel.language.sets import identity
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value

MAX_OPTIONS = 200


class Tie(NamedTuple):
    """An undecided value is one of these `options`. Those of one `group` share them out, each in its own `slot`."""

    options: Sequence[Value]
    group: object = None
    slot: int = 0


def one_of(doubt: Undecided, tie: Tie) -> Undecided:
    tied = Undecided(doubt.code, doubt.message, doubt.hint, doubt.fix)
    tied.tie = tie if len(tie.options) <= MAX_OPTIONS else None
    return tied


def for_each_option(doubt: Undecided, function: Callable[[Value], Value]) -> Value:
    """What `function` gives for a tied value: its one result, or else a tie of its results."""
    tie: Tie = doubt.tie
    results = list(map(function, tie.options))
    kinds = set(map(type, results))
    if Undecided in kinds:
        return doubt.untied()
    if all(result is results[0] for result in results) or (len(kinds) == 1 and len(set(map(_key, results))) == 1):
        return results[0]
    return doubt.untied() if bool in kinds else one_of(doubt, tie._replace(options=results))


def _key(value: Value) -> object:
    """Rows that read alike are still other rows."""
    return id(value) if hasattr(value, "table") else identity(value)


def untangled(items: Sequence[Value]) -> Sequence[Value]:
    """Where order does not matter, a tie all of whose places are among the items is just its options."""
    groups: dict[object, list[int]] = {}
    for position, item in enumerate(items):
        if type(item) is Undecided and item.tie and item.tie.group is not None:
            groups.setdefault(id(item.tie.group), []).append(position)
    result = list(items) if groups else items
    for positions in groups.values():
        ties = [items[position].tie for position in positions]
        is_whole = {tie.slot for tie in ties} == set(range(len(ties[0].options)))
        if is_whole and len({tuple(map(_key, tie.options)) for tie in ties}) == 1:
            for position, tie in zip(positions, ties, strict=True):
                result[position] = tie.options[tie.slot]  # type: ignore[index]
    return result
