"""A column of plain numbers, as whole numbers of its smallest decimal place."""

import operator
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from types import NoneType

import pyarrow as pa
import pyarrow.compute as pc

from reason.engine.arrays import Array, integer, numbered
from reason.engine.columns import Coded, Held
from reason.engine.positions import Indices, taken, where
from reason.kernel.language.columns import Column, PlainNumbers, Positions, among
from reason.kernel.language.numbers import EXACT
from reason.kernel.language.values import Number, Value

# Whole numbers stay below this, so that no step on them can overflow.
LIMIT = 2**58
MOST_PLACES = 15
_TESTS = {"<": pc.less, "<=": pc.less_equal, ">": pc.greater, ">=": pc.greater_equal, "==": pc.equal}


class Figures(Held):
    """Each number is `scaled` / 10**`scale`, and a null is an empty cell. No `scaled` is larger in size than `bound`.

    `places` are the decimal places that each row shows, or None if all show `scale`.
    `kind` is the type of the values: str as a file wrote them, int or Decimal.
    """

    def __init__(self, scaled: Array, scale: int, places: Array | None, kind: type, bound: int) -> None:
        self.scaled, self.scale, self.places, self.kind, self.bound = scaled, scale, places, kind, bound
        empty = scaled.null_count
        self.types = {*([kind] if empty < len(scaled) else []), *([NoneType] if empty else [])}

    def __len__(self) -> int:
        return len(self.scaled)

    def only(self, positions: Positions) -> "Figures":
        places = None if self.places is None else taken(self.places, positions)
        return Figures(taken(self.scaled, positions), self.scale, places, self.kind, self.bound)

    def listed(self) -> list[Value]:
        if not self.scale and self.kind is not Decimal:
            return self.scaled.cast(pa.string() if self.kind is str else self.scaled.type).to_pylist()  # type: ignore[no-any-return]
        return [format(each, "f") if self.kind is str and each is not None else each for each in self.decimals()]

    def decimals(self) -> list[Decimal | None]:
        scale, numbers = self.scale, self.scaled.to_pylist()
        if self.places is None:
            return [None if number is None else EXACT.scaleb(number, -scale) for number in numbers]
        pairs = zip(numbers, self.places.to_pylist(), strict=True)
        return [None if n is None else EXACT.scaleb(n // 10 ** (scale - places), -places) for n, places in pairs]

    @cached_property
    def characters(self) -> int:
        if self.kind is str and not self.scale:
            return pc.sum(pc.binary_length(self.scaled.cast(pa.string()))).as_py() or 0
        return self.coded.characters if self.kind is str else 0

    @cached_property
    def coded(self) -> Coded:
        if self.places is None:
            keys, codes = numbered(self.scaled)
            return Coded(Figures(keys, self.scale, None, self.kind, self.bound).listed(), codes)
        bits = MOST_PLACES.bit_length()
        keys, codes = numbered(pc.add(pc.multiply(self.scaled, integer(2**bits)), self.places))
        scaled, places = pc.shift_right(keys, integer(bits)), pc.bit_wise_and(keys, integer(MOST_PLACES))
        return Coded(Figures(scaled, self.scale, places, self.kind, self.bound).listed(), codes)

    def where_is(self, value: bool | None) -> Positions:
        return where(self.scaled.is_null()) if value is None else []

    def distinct_whole_numbers(self) -> Column | None:
        if self.scale or self.types not in ({str}, {int}):
            return super().distinct_whole_numbers()
        is_rising = not pc.less_equal(self.scaled[1:], self.scaled[:-1]).true_count
        return Figures(self.scaled if is_rising else self.scaled.unique(), 0, None, self.kind, self.bound)

    def most_places(self, positions: Positions | None) -> int:
        return self.scale if self.places is None else pc.max(taken(self.places, positions)).as_py() or 0

    @cached_property
    def numbers(self) -> Sequence[Number] | None:
        return self.numbers_of(range(len(self)), None)

    def numbers_of(self, positions: Positions, like: Sequence[Number] | None) -> Sequence[Number] | None:
        if isinstance(like, _Numbers):
            return _Numbers(self, positions, like.are_decimal)
        if self.scaled.null_count and taken(self.scaled, positions).null_count:
            return None
        return _Numbers(self, positions, self.kind is Decimal or self.most_places(positions) > 0)

    def tested(self, symbol: str, number: Number) -> Array:
        """For each row, whether it stands so to the number."""
        if symbol == "!=":
            return pc.invert(self.tested("==", number))
        exact = Fraction(number) * 10**self.scale
        whole = ceil(exact) if symbol in ("<", ">=") else floor(exact)
        if abs(whole) > self.bound or (symbol == "==" and whole != exact):
            # Every row gives one answer.
            is_true = symbol != "==" and ("<" in symbol) == (whole > 0)
            return (pc.equal if is_true else pc.not_equal)(self.scaled, self.scaled)
        return _TESTS[symbol](self.scaled, integer(whole).cast(self.scaled.type))

    def at_scale(self, scale: int) -> Array:
        return pc.multiply(self.scaled, integer(10 ** (scale - self.scale)))


def compared(symbol: str, left: Figures, right: Figures) -> Array | None:
    scale = max(left.scale, right.scale)
    if max(side.bound * 10 ** (scale - side.scale) for side in (left, right)) >= LIMIT:
        return None
    return _TESTS.get(symbol, pc.not_equal)(left.at_scale(scale), right.at_scale(scale))


def computed(symbol: str, left: Figures, right: Figures) -> Figures | None:
    """`+`, `-` or `*`, with the places that Decimal would give. None if the result is not plainly exact."""
    scale = left.scale + right.scale if symbol == "*" else max(left.scale, right.scale)
    sizes = [side.bound * 10 ** (0 if symbol == "*" else scale - side.scale) for side in (left, right)]
    if scale > MOST_PLACES or (bound := (operator.mul if symbol == "*" else operator.add)(*sizes)) >= LIMIT:
        return None
    if symbol == "*":
        scaled = pc.multiply(left.at_scale(left.scale), right.scaled)
        has_negative = any(pc.any(side.tested("<", 0)).as_py() for side in (left, right))
        if has_negative and pc.any(pc.equal(scaled, integer(0))).as_py():
            return None  # Decimal has a negative zero.
    else:
        scaled = (pc.add if symbol == "+" else pc.subtract)(left.at_scale(scale), right.at_scale(scale))
    places = None
    if left.places is not None or right.places is not None:
        each = (integer(side.scale).cast(pa.int8()) if side.places is None else side.places for side in (left, right))
        places = (pc.add if symbol == "*" else pc.max_element_wise)(*each)
    return Figures(scaled, scale, places, Decimal, bound)


def repeated(number: Value, rows: int) -> Figures | None:
    """A constant as a column."""
    scale = -int(number.as_tuple().exponent) if type(number) is Decimal else 0
    if type(number) not in (int, Decimal) or not 0 <= scale <= MOST_PLACES or str(number).rstrip("0.") == "-":
        return None
    scaled = int(Fraction(number) * 10**scale)
    return Figures(pa.repeat(integer(scaled), rows), scale, None, Decimal, abs(scaled)) if abs(scaled) < LIMIT else None


class _Numbers(PlainNumbers):
    """Those of some rows, none of which is empty."""

    def __init__(self, column: Figures, rows: Positions, are_decimal: bool) -> None:
        self._column, self._rows, self.are_decimal = column, rows, are_decimal
        self._found: dict[Value, Positions] = {}

    @property
    def _own(self) -> Figures:
        return self._column.only(self._rows)

    def _listed(self, column: Figures) -> list[Number]:
        if self.are_decimal:
            return column.decimals()  # type: ignore[return-value]
        return pc.divide(column.scaled, integer(10**column.scale)).to_pylist()  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Number]:
        return iter(self._listed(self._own))

    def __getitem__(self, index: Value) -> Value:
        return list(self)[index] if isinstance(index, slice) else self.picked([range(len(self))[index]])[0]

    def _equal_to(self, value: Value) -> Positions:
        if type(value) not in (int, Decimal, Fraction):
            return []
        if value not in self._found:
            self._found = {value: self.within(value, value)}
        return self._found[value]

    def __contains__(self, value: Value) -> bool:
        return bool(self._equal_to(value))

    def index(self, value: Value, *_: Value) -> int:
        return self._equal_to(value)[0]

    def count(self, value: Value) -> int:
        return len(self._equal_to(value))

    def picked(self, positions: Positions) -> list[Number]:
        return self._listed(self._column.only(among(self._rows, positions)))

    def total(self) -> Number:
        column, scaled = self._column, taken(self._column.scaled, self._rows)
        step = 2**62 // (column.bound + 1)
        total = sum(pc.sum(scaled[start : start + step]).as_py() for start in range(0, len(scaled), step))
        places = column.most_places(self._rows)
        total //= 10 ** (column.scale - places)
        return EXACT.scaleb(total, -places) if self.are_decimal else total

    def extreme(self, choose: Callable[..., Value]) -> Number:
        ends = pc.min_max(taken(self._column.scaled, self._rows))
        return EXACT.scaleb(ends[choose.__name__].as_py(), -self._column.scale)

    def order(self) -> Positions:
        return Indices(pc.array_sort_indices(taken(self._column.scaled, self._rows)))

    def within(self, low: Number, high: Number) -> Positions:
        own = self._own
        return where(own.tested("==", low) if low == high else pc.and_(own.tested(">=", low), own.tested("<=", high)))
