"""What a check may cost. Work is counted from sizes, not timed, so it is the same on every machine."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction

from reason.kernel.language.bounds import Bounds
from reason.kernel.language.columns import Column, Tuples
from reason.kernel.language.tables import Row, Rows, Selection, Table
from reason.kernel.language.undecided import Refused
from reason.kernel.language.values import Quantity, Value

BASE_STEPS = 500_000
STEPS_PER_BYTE = 4
FULL_ALLOWANCES = 100
LEAST_STEPS = 1_000
CHARACTERS_PER_STEP = 64
_BITS_PER_STEP = 128
_STEPS_PER_FRACTION = 2
_BITS_OF_BOUNDS = 100 * _BITS_PER_STEP
_FASTER = "filter earlier, or join two tables with `in` or `==` in place of nested loops"
_STEPS_BETWEEN_PAUSES = 20_000

# Called before each check and now and then within one. A server may wait there, or raise to stop the work.
pause: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)


def allowance(evidence_bytes: int) -> int:
    return BASE_STEPS + STEPS_PER_BYTE * evidence_bytes


class Budget:
    """The steps that some claims may take. Each gets the whole allowance until together they have used a hundred.

    After that each gets an even share, which decides any cheap one. One that needs more is `crowded_out`.
    `shared` holds the costly results that these claims have computed.
    """

    __slots__ = ("_claims", "_evidence_bytes", "shared", "spent")

    def __init__(self, evidence_bytes: Callable[[], int], claims: int = 1) -> None:
        self._evidence_bytes, self._claims, self.spent = evidence_bytes, claims, 0
        self.shared: dict[str, Value] = {}

    def limit(self) -> tuple[int, bool]:
        """The next check's steps, and whether that is the whole allowance."""
        whole = allowance(self._evidence_bytes())
        if self._claims <= FULL_ALLOWANCES or self.spent < whole * FULL_ALLOWANCES:
            return whole, True
        return max(LEAST_STEPS, whole * FULL_ALLOWANCES // self._claims), False


class Work:
    """Counts one check's steps. Its limit is only asked for once it is no longer trivial.

    `kept` holds what the check has paid for and may use again, such as an index.
    """

    __slots__ = ("_budget", "_is_whole", "_limit", "_next_pause", "_spent", "kept")

    def __init__(self, budget: Budget) -> None:
        self._budget, self._limit, self._spent = budget, LEAST_STEPS, 0
        self._is_whole: bool | None = None
        self.kept: dict[object, Value] = {}
        self._next_pause = 0

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent >= self._next_pause:
            self._next_pause = self._spent + _STEPS_BETWEEN_PAUSES
            pause.get()()
        if self._spent > self._limit and self._is_whole is None:
            self._limit, self._is_whole = self._budget.limit()
        if self._spent <= self._limit:
            self._budget.spent += steps
        elif self._is_whole:
            # The limit goes unsaid, since it follows from the size of the evidence, which may be private.
            raise Refused("the check takes more steps than evidence of this size allows", _FASTER, "too_costly")
        else:
            message = "the claims before it used up the steps that one candidate may take"
            raise Refused(message, "split the candidate, or make its checks cheaper", "crowded_out")

    @property
    def spent(self) -> int:
        return self._spent

    @property
    def shared(self) -> dict[str, Value]:
        return self._budget.shared

    def spend_again(self, steps: int) -> None:
        """Pay for a result that another claim computed, as if it had not. It takes nothing from the claims to come."""
        self.spend(steps)
        self._budget.spent -= steps

    def handle_digits(self, values: Iterable[Value]) -> None:
        """Pay for arithmetic on long numbers."""
        self.spend(sum(map(_bits, values)) // _BITS_PER_STEP)

    def handle(self, value: Value, times: int = 1) -> None:
        """Pay for going through all of `value`, to any depth."""
        if isinstance(value, str):
            self.spend(len(value) * times // CHARACTERS_PER_STEP)
        elif isinstance(value, list):
            self.handle_each(Column(value), times)
        elif isinstance(value, dict):
            self.handle_each(Column(list(value.values())), times)
        elif isinstance(value, Selection):
            self.handle_each(value.items, times)
        elif isinstance(value, Table):
            self.spend(len(value) * times)
        elif hasattr(value, "holds"):
            self.handle(value.items, times)
        elif hasattr(value, "entries"):
            self.handle([*value.keys, *value.values], times)

    def handle_each(self, column: Column, times: int = 1) -> None:
        self.spend(len(column) * times)
        if isinstance(column, Rows):
            return
        if isinstance(column, Tuples):
            for part in column.parts:
                self.handle_each(part, times)
            return
        if any(issubclass(kind, list | dict | Selection | Table) or _is_keyed(kind) for kind in column.types):
            for value in column.values:
                self.handle(value, times)
        elif Row not in column.types:
            self.spend(column.characters * times // CHARACTERS_PER_STEP)
        if Fraction in column.types or Bounds in column.types:
            self.spend(len(column) * times * _STEPS_PER_FRACTION)
            self.handle_digits(column.values)


def _is_keyed(kind: type) -> bool:
    """Whether it is a set or a breakdown."""
    return hasattr(kind, "holds") or hasattr(kind, "entries")


def _bits(value: Value) -> int:
    """About how long a number is, written as a fraction."""
    number = value.number if type(value) is Quantity else value
    if type(number) is Decimal:
        return 3 * (len(str(number)) + abs(number.adjusted()))
    if type(number) is Bounds:
        return _BITS_OF_BOUNDS + _bits(number.high)
    if type(number) is int or type(number) is Fraction:
        return number.numerator.bit_length() + number.denominator.bit_length()
    return 0
