"""What to say of a filter that lets nothing through, or that meets an empty cell."""

from reason.kernel.language.columns import Column
from reason.kernel.language.frame import Frame
from reason.kernel.language.syntax import RESERVED, Loop, Node
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import show
from reason_contracts.errors import suggest


def with_filter(doubt: Undecided, condition: Node, loop: Loop, frame: Frame, position: int) -> Undecided:
    """For an empty cell, the hint gives the filter that skips it."""
    for field in (part for part in condition.walk() if part.is_field and doubt.code == "empty_value"):
        cells, name = frame.shared.get(field), field.args[1].value
        if field.free == {loop.variable} and isinstance(cells, Column) and cells.at(position) is None:
            spelt = (
                f"{loop.name}.{name}" if name.isidentifier() and name not in RESERVED else f"{loop.name}[{show(name)}]"
            )
            hint = f"if such rows do not count, begin the filter with `{spelt} is not None and`"
            return Undecided(doubt.code, f"{show(name)} is empty", hint)
    return doubt


def nearest_values(condition: Node, frame: Frame) -> str:
    for test in condition.conjuncts():
        for field, constant in (test.args, test.args[::-1]) if test.op == "==" else ():
            cells, passes = frame.shared.get(field), frame.shared.get(test)
            if constant.op == "const" and isinstance(cells, Column) and not frame.spread(passes).where_is(True):
                known = [str(cell) for cell in (cells.distinct or [])[:500] if isinstance(cell, str | int)]
                return f"no row has {show(constant.value)}; {suggest(str(constant.value), known)}"
    return "no row passes the filter; `reason facts` shows sample values"
