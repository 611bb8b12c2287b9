"""The functions and methods that go by position."""

from itertools import count
from itertools import pairwise as neighbours

from reason.kernel.language.access import contains, get, items_of
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.comparison import attempt, equal, settled
from reason.kernel.language.numbers import whole
from reason.kernel.language.sets import Set
from reason.kernel.language.tables import Row, Selection
from reason.kernel.language.texts import as_text, holds_text
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, composed, show, unfit
from reason.kernel.language.work import Work

_STEPS_PER_ITEM = 4


def _in_order(value: Value) -> Selection:
    if isinstance(value, Set) and len(value.items) > 1:
        raise Undecided("type_mismatch", "a set has no order", "sort it first")
    return items_of(value)


def as_list(value: Value) -> Value:
    """A set stays one, since Python would list it in any order."""
    if isinstance(value, str):
        return list(composed(value))
    return value if isinstance(value, list) or (isinstance(value, Set) and len(value.items) > 1) else items_of(value)


def first(value: Value, default: Value = ...) -> Value:
    """`next`."""
    selection = _in_order(value)
    if len(selection.certain()):
        return selection.items.at(0)
    if default is ...:
        raise Undecided("empty_selection", "next has nothing to work on", selection.advice)
    return default


def is_nothing(value: Value) -> bool:
    return not len(items_of(value).certain())


def zipped(*values: Value) -> list[list[Value]]:
    return list(map(list, zip(*(_in_order(value).certain().values for value in values), strict=False)))


def enumerated(value: Value, start: Value = 0) -> list[list[Value]]:
    return list(map(list, zip(count(whole(start)), _in_order(value).certain().values, strict=False)))


def pairwise(value: Value) -> list[list[Value]]:
    return list(map(list, neighbours(_in_order(value).certain().values)))


def backwards(value: Value) -> Value:
    items = _in_order(value).certain()
    return Selection(items.take(range(len(items))[::-1]))


def counting(work: Work, *bounds: Value) -> list[int]:
    """`range`."""
    limits = list(map(whole, bounds))
    if limits[2:] == [0]:
        raise unfit(0, "a step")
    numbers = range(*limits)
    work.spend(max(-((numbers.start - numbers.stop) // numbers.step), 0) * (1 + max(map(int.bit_length, limits)) // 64))
    return list(numbers)


def joined(left: Value, right: Value) -> list[Value]:
    """`+` on lists."""
    return [*_in_order(left).certain().values, *_in_order(right).certain().values]


def index(work: Work, container: Value, item: Value) -> int:
    if isinstance(container, str) and holds_text(str.__contains__, container, item):
        return composed(container).index(composed(item))
    for position, each in enumerate(() if isinstance(container, str) else _in_order(container).certain().values):
        work.spend(_STEPS_PER_ITEM)
        # A row is found where it stands, and not where an earlier one reads alike.
        is_row = type(item) is Row and type(each) is Row and each.table is item.table
        if each.index == item.index if is_row else equal(each, item):
            return position
    raise Undecided("missing_evidence", f"{show(item)} is not there", "test with `in` first", "check")


def occurrences(work: Work, container: Value, item: Value) -> int:
    """The method `count`."""
    if isinstance(container, str | dict):
        whole_text, part = composed(as_text(container)), composed(as_text(item))
        holds_text(str.__contains__, whole_text, part)
        return whole_text.count(part)
    values = items_of(container).certain().values
    work.spend(_STEPS_PER_ITEM * len(values))
    return sum(equal(each, item) for each in values)


def get_or(work: Work, container: Value, key: Value, default: Value = None) -> Value:
    """The method `get`. A name that no row has is more likely a mistake than a reason for the default."""
    if isinstance(container, Breakdown):
        position = container.position(key, work.spend)
        return default if position is None else container.values[position]
    if isinstance(container, dict) and not settled(attempt(contains, work, key, container)):
        return default
    if not isinstance(container, dict | Row):
        raise unfit(container, "a record or a dict")
    return get(container, key)
