"""What the kernel knows about one operator, function or method. `operations.py` lists them all."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from reason.kernel.language.tables import Selection
from reason.kernel.language.ties import for_each_option
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value
from reason.kernel.language.work import Work
from reason_contracts.claims import Witness

_STEPS_PER_OPTION = 10


class Operation(NamedTuple):
    function: Callable[..., Value]

    # How it is written.
    arity: tuple[int, int] = (1, 1)
    """The least and the most arguments, a method's receiver included."""
    keywords: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    """The names by which its last arguments may be given. One that is passed over is an ellipsis."""
    takes_pattern: bool = False
    """Its second argument is a regular expression, which is taken as it was typed."""
    validate: Callable[[list[Any]], None] | None = None
    """Refuses argument trees that are well formed, but rarely mean what they say."""

    # How it is evaluated.
    gives: Literal["value", "truth", "either"] = "value"
    strict: bool = True
    """An undecided argument makes it undecided."""
    picks: bool = False
    """Its result is one of the items that it was given, and so may be one that a tie leaves open."""
    walks: bool = True
    """It pays for the whole size of its arguments."""
    metered: bool = False
    """`function` is handed the meter first, and pays for what else it does."""

    # How it is explained.
    shown_as: Literal["result", "comparison", "connective", "call", "method"] = "result"
    rows_shown: Callable[[Selection, Value], Iterable[int]] | None = None
    """Given the rows and its result, the positions of those that a reader should see."""
    witness: Callable[..., Witness | None] | None = None
    """Given the evidence's label and its arguments, where it found its result."""

    # How it is put in words.
    wording: str | Callable[[Sequence[Any]], str] = ""
    """For a claim's reading: {0} and so on are its arguments, and {rows} and {item} the parts of a comprehension.

    A function is given the argument trees, and chooses one.
    """
    is_infix: bool = False
    """Its wording needs brackets inside that of another such operation."""
    said_as: tuple[str, ...] = ()
    """It is a statistic, and a sentence that gives its result must have one of these phrases."""
    is_implied: bool = False
    """Its phrase may be left out, as "total" may."""
    keeps_meaning: bool = False
    """Its result is its first argument, in another form."""

    # What it may do in an answer.
    selects: bool = False
    """Its arguments after the first only select or describe, and so cannot become its result."""
    misleads: Callable[[tuple[Any, ...]], Undecided | None] | None = None
    """Given its argument trees, why an answer that uses it could be true and yet mislead."""

    @property
    def is_condition(self) -> bool:
        return self.gives == "truth"


def apply(operation: Operation, work: Work, *arguments: Value) -> Value:
    """One operation on single values."""
    if operation.strict:
        for argument in arguments:
            if type(argument) is Undecided:
                return _despite_tie(operation, work, argument, arguments) if argument.tie else argument
    try:
        result = operation.function(work, *arguments) if operation.metered else operation.function(*arguments)
    except Undecided as undecided:
        return undecided.with_traceback(None).untied()
    return result.untied() if type(result) is Undecided and not operation.picks else result


def _despite_tie(operation: Operation, work: Work, tied: Undecided, arguments: Sequence[Value]) -> Value:
    def with_option(option: Value) -> Value:
        given = [option if argument is tied else argument for argument in arguments]
        work.spend(_STEPS_PER_OPTION)
        for argument in given if operation.walks else ():
            work.handle(argument)
        return apply(operation, work, *given)

    return for_each_option(tied, with_option)
