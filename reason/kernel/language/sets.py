"""Membership and sets. An index finds the few items that could equal a value; `equal` still decides."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date, datetime
from functools import cached_property
from itertools import chain

from reason.kernel.language.bounds import Bounds
from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import (
    BOOLEANS,
    attempt,
    equal,
    folded,
    is_numeric,
    label_key,
    numbers_in,
    refuse_other_choice,
    settled,
)
from reason.kernel.language.dates import date_readings, read_date
from reason.kernel.language.numbers import read_number, split
from reason.kernel.language.tables import Row, Selection
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Quantity, StringLiteral, Value, composed, show_items, style_of, unfit

Spend = Callable[[int], None]


def identity(value: Value) -> Hashable:
    """A key that two values share only if they are surely equal, or equally unknown."""
    if isinstance(value, str):
        return composed(value)
    if isinstance(value, list):
        return tuple(map(identity, value))
    if type(value) is bool:
        return bool, value
    if type(value) is Quantity:
        return Quantity, value.unit, identity(value.number)
    if type(value) is Bounds:
        return value.origin
    if isinstance(value, dict | Row):
        fields = value if isinstance(value, dict) else value.fields()
        return frozenset((name, identity(field)) for name, field in fields.items())
    return value  # type: ignore[no-any-return]


def _is_known(value: Value) -> bool:
    if isinstance(value, list):
        return all(map(_is_known, value))
    return not isinstance(value, None | Undecided | dict | Row | Selection | Set) and not hasattr(value, "entries")


def _steps(value: Value) -> int:
    """What it costs to compare `value` with one item."""
    if isinstance(value, list | dict):
        return 4 + sum(map(_steps, value.values() if isinstance(value, dict) else value))
    if isinstance(value, Row):
        return 8 * len(value.table.header)
    if isinstance(value, Selection):
        return _steps(list(value.items.values))
    return 2 + len(value) // 16 if isinstance(value, str) else 2


def _index_keys(value: Value) -> set[Hashable]:
    """Index keys. Two scalars that are equal, or could be mistaken for equal, share at least one."""
    if isinstance(value, str):
        return {label_key(value), *date_readings(value).values(), *(numbers_in(value) if len(value) < 100 else ())}
    if type(value) is bool:
        return {str(value).lower()}
    if isinstance(value, date):
        return {value}
    return {split(value)[0]} if _is_exact(value) else set()


def _is_exact(value: Value) -> bool:
    return is_numeric(value) and type(split(value)[0]) is not Bounds


def _family(value: Value) -> object:
    """A key shared by scalars that all compare alike with a dissimilar value. None if there is no such key."""
    if isinstance(value, str):
        number, day = attempt(read_number, value), attempt(read_date, value)
        if type(number) is Undecided or type(day) is Undecided or isinstance(day, datetime) or len(value) >= 100:
            return None
        return type(value), number is not None and split(number)[1], type(day), folded(value) in BOOLEANS
    if _is_exact(value):
        return "number", split(value)[1]
    return type(value) if value is None or type(value) in (bool, date, Undecided) else None


class Index:
    """Finds the positions of the items that are not plainly different from a value."""

    def __init__(self, items: Sequence[Value]) -> None:
        self.items = items

    @cached_property
    def _alike(self) -> dict[Hashable, list[int]]:
        alike: dict[Hashable, list[int]] = {}
        for position, item in enumerate(self.items):
            for key in _index_keys(item):
                alike.setdefault(key, []).append(position)
        return alike

    @cached_property
    def _families(self) -> dict[object, list[int]]:
        families: dict[object, list[int]] = {}
        for position, item in enumerate(self.items):
            families.setdefault(_family(item), []).append(position)
        return families

    @cached_property
    def _all_text(self) -> bool:
        return all(isinstance(item, str) for item in self.items)

    @cached_property
    def _by_part(self) -> "list[Index] | None":
        """For items that are all lists of one length: an index of each part, the most telling first."""
        if not all(type(item) is list for item in self.items) or len(set(map(len, self.items))) != 1:
            return None
        return [Index(part) for part in zip(*self.items, strict=True)] or None

    @cached_property
    def _most_selective_part(self) -> int:
        variety = [len(set(map(identity, index.items))) for index in self._by_part or ()]
        return variety.index(max(variety))

    def candidates_for(self, value: Value) -> Iterator[int]:
        """The positions to compare with `value`. The similar ones come first, since only they can equal it."""
        if type(value) is list and self._by_part and len(value) == len(self._by_part):
            yield from self._by_part[self._most_selective_part].candidates_for(value[self._most_selective_part])
            return
        keys = _index_keys(value)
        among_texts = isinstance(value, str) and self._all_text
        # Outside text, a time may be taken for its day, which the keys do not show.
        if not keys or (not among_texts and any(isinstance(key, datetime) for key in keys)):
            yield from range(len(self.items))
            return
        alike = sorted({position for key in keys for position in self._alike.get(key, ())})
        yield from alike
        if among_texts:
            return
        seen = set(alike)
        for family, positions in self._families.items():
            others = (position for position in positions if position not in seen)
            sample = next(others, None)
            if sample is not None and (family is None or attempt(equal, value, self.items[sample]) is not False):
                yield from chain([sample], others)


class Set:
    """Each item once. If two items may or may not be equal, only what depends on the count is undecided."""

    def __init__(self, items: Sequence[Value] | Column, doubt: Undecided | None, spend: Spend) -> None:
        self._given, self.doubt, self._spend = items if isinstance(items, Column) else Column(items), doubt, spend

    @cached_property
    def _by_identity(self) -> dict[Hashable, Value]:
        items = self._given.distinct or self._given.values
        is_plain_text = self._given.types == {str} and all(map(str.isascii, items))
        return dict(zip(items if is_plain_text else map(identity, items), items, strict=True))

    @cached_property
    def items(self) -> list[Value]:
        return list(self._by_identity.values())

    @cached_property
    def _index(self) -> Index:
        return Index(self.items)

    @cached_property
    def _choices(self) -> tuple[str, ...]:
        return next((style_of(item).choices for item in self.items[:1] if isinstance(item, str)), ())

    def __str__(self) -> str:
        return "{" + show_items(self.items, len(self.items)) + "}"

    @cached_property
    def _written(self) -> list[str]:
        return [item for item in self.items if type(item) is StringLiteral]

    def holds(self, value: Value) -> bool:
        if type(value) is not str:
            if value is None or type(value) is Undecided:
                raise unfit(value, "a value")
            refuse_other_choice(self._choices, value)
            if choices := style_of(value).choices:
                for text in self._written:
                    refuse_other_choice(choices, text)
        if identity(value) in self._by_identity and (type(value) is str or _is_known(value)):
            return True
        outcome, steps = self.doubt or False, _steps(value)
        for position in self._index.candidates_for(value):
            self._spend(steps)
            verdict = attempt(equal, value, self.items[position])
            if verdict is True:
                return True
            outcome = outcome or verdict
        return bool(settled(outcome))

    @cached_property
    def _distinct(self) -> Column | Undecided:
        if self.doubt:
            return self.doubt
        if numbers := self._given.distinct_whole_numbers():
            self._spend(2 * len(numbers))
            return numbers
        kept = []
        for position, item in enumerate(self.items):
            if (verdict := attempt(equal, item, item)) is not True:
                return verdict  # type: ignore[no-any-return]
            repeated, steps = False, _steps(item)
            for other in self._index.candidates_for(item):
                self._spend(steps)
                if other < position:
                    if type(verdict := attempt(equal, item, self.items[other])) is Undecided:
                        return verdict
                    repeated |= verdict
            if not repeated:
                kept.append(item)
        return Column(kept)

    def distinct(self) -> Column:
        """The items, if it is certain which of them are the same."""
        return settled(self._distinct)  # type: ignore[no-any-return]

    def those(self, other: "Set", *, held: bool) -> "Set":
        """The items that `other` holds, or those that it does not."""
        verdicts = [attempt(other.holds, item) for item in self.items]
        doubt = self.doubt or next((v for v in verdicts if type(v) is Undecided), None)
        return Set([item for item, v in zip(self.items, verdicts, strict=True) if v is held], doubt, self._spend)

    def lacking(self, other: "Set") -> Iterator[Value]:
        """The items that `other` does not hold in the same spelling."""
        return (item for key, item in self._by_identity.items() if key not in other._by_identity)

    def union(self, other: "Set") -> "Set":
        return Set(self.items + other.items, self.doubt or other.doubt, self._spend)

    def within(self, other: "Set") -> bool:
        outside = self.those(other, held=False)
        return not outside.items and bool(settled(outside.doubt or True))
