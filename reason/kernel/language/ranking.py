"""Putting items in order: `min`, `max`, `sorted` and `median`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby, pairwise

from reason.kernel.language import numbers
from reason.kernel.language.access import items_of
from reason.kernel.language.aggregates import at_least_one, converted, mean
from reason.kernel.language.alphabet import Word
from reason.kernel.language.columns import Column, PlainNumbers, parts_of, pick
from reason.kernel.language.comparison import as_truth, attempt, equal, is_numeric, refuse_version_order, settled
from reason.kernel.language.dates import is_version, kind_of_moment, read_date
from reason.kernel.language.sets import identity
from reason.kernel.language.tables import Row, Selection
from reason.kernel.language.ties import MAX_OPTIONS, Tie, one_of
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, show, unfit


def _rankable(value: Value) -> Value:
    if isinstance(value, Row | dict):
        hint = "name the field to go by, as in max(rows, key=lambda r: r.amount).name"
        raise Undecided("type_mismatch", "rows have no order", hint)
    if isinstance(value, str):
        reading = numbers.read_number(value)
        return (read_date(value) or value) if reading is None else reading
    if not (is_numeric(value) or isinstance(value, date | list | bool) or is_version(value)):
        raise unfit(value, "a number, a date or text")
    return value


def _ranked(selection: Selection) -> tuple[Sequence[Value], Sequence[Value]]:
    """The items as what they are read as, and keys that Python orders rightly."""
    if (plain := selection.certain().numbers) is not None:
        return plain, plain
    if parts := parts_of(selection.items):
        ranks = (_ranked(Selection(part, selection.origin))[1] for part in parts)
        return selection.items.values, list(zip(*ranks, strict=True))
    ranked = converted(_rankable, selection)
    if all(map(is_numeric, ranked)):
        numbers.require_one_unit(ranked)
        return ranked, [numbers.split(item)[0] for item in ranked]
    if all(isinstance(item, str) for item in ranked):
        return ranked, _alphabetical(converted(Word, selection))
    for position, item in enumerate(ranked):
        if isinstance(item, str | list):
            raise numbers.no_number(item, "a number or a date").at(selection.origin.place(position))
    if len(set(map(kind_of_moment, ranked))) > 1:
        raise Undecided("type_mismatch", "the items are not all of one kind", "convert each, as with date(x)")
    return ranked, ranked


def _alphabetical(words: Sequence[Word]) -> Sequence[Value]:
    """Numbers are quicker to compare. But two words whose order is in doubt may not matter to the result."""
    in_order = attempt(sorted, dict.fromkeys(words))
    if type(in_order) is Undecided:
        return words
    return list(map({word: rank for rank, word in enumerate(in_order)}.__getitem__, words))


def median(value: Value) -> Value:
    ranked, ranks = _ranked(at_least_one(value, "median"))
    order = ranks.order() if isinstance(ranks, PlainNumbers) else sorted(range(len(ranks)), key=ranks.__getitem__)
    return mean(pick(ranked, order[(len(order) - 1) // 2 : len(order) // 2 + 1]))


def _best(choose: Callable[..., Value], selection: Selection) -> tuple[Sequence[Value], Sequence[Value], int]:
    ranked, ranks = _ranked(selection)
    position = ranks.index(ranks.extreme(choose) if isinstance(ranks, PlainNumbers) else choose(ranks))
    if isinstance(winner := selection.items.at(position), str) and "." in winner:
        major, items = winner.partition(".")[0] + ".", selection.items
        if isinstance(ranks, PlainNumbers):
            items = Column(items.picked(ranks.within(int(ranks[position]) - 1, int(ranks[position]) + 1)))
        for rival in [v for v in items.values if isinstance(v, str) and v.startswith(major)]:
            refuse_version_order(winner, rival)
    return ranked, ranks, position


def extreme(choose: Callable[..., Value], *values: Value) -> Value:
    """`min` and `max`."""
    items = at_least_one(values[0] if len(values) == 1 else list(values), choose.__name__)
    column = items.items
    if column.numbers is None and column.has_distinct and Undecided not in column.types:
        # Of dates, say, it is enough to rank each once. A failure is looked for again, to name its row.
        with suppress(Undecided):
            ranked, _, position = _best(choose, Selection(Column(column.distinct or [])))
            return ranked[position]
    ranked, _, position = _best(choose, items)
    return ranked[position]


def _places(keyed: Selection, positions: Sequence[int]) -> list[Value]:
    """What stands at each of the places that the items at these positions tie for."""
    first = keyed.origin.at(positions[0])
    other = next((p for p in positions[1:] if not _is_same(first, keyed.origin.at(p))), None)
    if other is None:
        return [first] * len(positions)
    rivals = " and ".join(keyed.origin.place(p) or show(keyed.origin.at(p)) for p in (positions[0], other))
    hint = "list all that tie, as in [r.name for r in rows if r.x == max(s.x for s in rows)]"
    doubt = Undecided("ambiguous_value", f"{rivals} tie at {show(keyed.items.at(positions[0]))}", hint)
    if len(positions) > MAX_OPTIONS:
        return [doubt] * len(positions)
    options = list(map(keyed.origin.at, positions))
    return [one_of(doubt, Tie(options, options, slot)) for slot in range(len(options))]


def _is_same(first: Value, second: Value) -> bool:
    return identity(first) == identity(second) and attempt(equal, first, second) is True


def extreme_by(choose: Callable[..., Value], keyed: Selection) -> Value:
    """`min` and `max` with `key=`: the selection's items are the keys, and its origin what they are keys of."""
    _, ranks, position = _best(choose, at_least_one(keyed, choose.__name__))
    if ranks.count(ranks[position]) == 1:
        return keyed.origin.at(position)
    best = ranks[position]
    if isinstance(ranks, PlainNumbers):
        return _places(keyed, ranks.within(best, best))[0]
    return _places(keyed, [other for other in range(position, len(ranks)) if ranks[other] == best])[0]


def _order(selection: Selection, reverse: Value) -> tuple[list[int], Sequence[Value]]:
    ranks = list(_ranked(selection)[1])
    order = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=settled(as_truth(reverse)))
    if any(issubclass(kind, str) for kind in selection.items.types):
        for first, second in pairwise(pick(selection.items.values, order)):
            if isinstance(first, str) and isinstance(second, str) and len(first) != len(second):
                refuse_version_order(first, second)
    return order, ranks


def in_order(value: Value, reverse: Value) -> list[Value]:
    """`sorted`."""
    selection = items_of(value)
    return pick(selection.items.values, _order(selection, reverse)[0])


def in_order_by(keyed: Selection, reverse: Value) -> list[Value]:
    """`sorted` with `key=`. Only the places that a tie would have to settle are undecided."""
    order, ranks = _order(items_of(keyed), reverse)
    result: list[Value] = []
    for _, group in groupby(order, ranks.__getitem__):
        positions = list(group)
        result += _places(keyed, positions) if len(positions) > 1 else [keyed.origin.at(positions[0])]
    return result
