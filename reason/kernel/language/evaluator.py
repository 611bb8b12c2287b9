"""Evaluates a tree. Inside a comprehension each value is a whole column; outside, a single value.

Nothing is short-circuited: every operand is evaluated, so no mistake in a check can hide behind another part.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from reason.kernel.language.access import items_of
from reason.kernel.language.aggregates import as_truths
from reason.kernel.language.alike_rows import kinds_of_row, read_of
from reason.kernel.language.columns import Column
from reason.kernel.language.columnwise import over_columns
from reason.kernel.language.comparison import attempt, refuse_other_choice
from reason.kernel.language.filter_advice import nearest_values, with_filter
from reason.kernel.language.frame import Frame
from reason.kernel.language.lookup import joint_lookup_of, lookup_of
from reason.kernel.language.operation import apply
from reason.kernel.language.operations import OPERATIONS
from reason.kernel.language.syntax import Keys, Loop, Node
from reason.kernel.language.tables import Rows, Selection, Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import StringLiteral, Value
from reason.kernel.language.work import Work

_STEPS_PER_SELECTION = 40
# In a table with fewer rows, a constant is found as quickly by reading them all.
LEAST_ROWS_LOOKED_UP = 1_000
_FEW_ROWS, _MOST_JOINED, _ROWS_JOINED_PER_STEP = 8, 4, 64
LEAST_STEPS_SHARED, _MOST_SHARED = 10_000, 32


class _Shared(NamedTuple):
    """What a call cost, and the value of each of its parts in the order of `Node.walk`."""

    steps: int
    values: list[Value]


_OUTSIDE = Frame({})


class Evaluation:
    """One check being evaluated. `values` keeps the value of each part that no loop variable affects.

    One that `shares` reuses the costly results of the other claims on its budget.
    """

    __slots__ = ("_definitions", "_joins", "_read", "_shares", "values", "work")

    def __init__(
        self, read: Callable[[Keys], Value], definitions: Mapping[str, Node], work: Work, *, shares: bool = False
    ) -> None:
        self._read, self._definitions, self.work, self._shares = read, definitions, work, shares
        self.values: dict[Node, Value] = {}
        self._joins: dict[tuple[Node, object], Column] = {}

    def value(self, node: Node, frame: Frame = _OUTSIDE) -> Value:
        op = node.op
        if op == "const":
            return node.value
        if op == "var":
            return frame.variables[node.value]
        known = frame.shared if node.free else self.values
        if node in known:
            return known[node]
        if op == "path":
            result = self._defined(node.value) if node.value[0] in self._definitions else self._read(node.value)
        elif node.spelling and self._shares:
            result = self._shared(node, node.spelling)
        elif node.has_inner_loop and frame.rows > 1 and (alike := self._alike_rows(node, frame)):
            firsts = frame.take(alike[0])
            result = firsts.spread(self._computed(node, firsts)).take(alike[1])
        else:
            result = self._computed(node, frame)
        known[node] = result
        return result

    def _computed(self, node: Node, frame: Frame) -> Value:
        if node.op == "each":
            return self._each(node, frame)
        if node.operation.takes_pattern and type(node.args[1].value) is StringLiteral:
            from reason.kernel.language import patterns

            # A faulty pattern is refused even if no row is left to try it on.
            patterns.prepare(self.work, str(node.args[1].value))
        return self._operate(node, [self.value(arg, frame) for arg in node.args], frame)

    def _shared(self, node: Node, spelling: str) -> Value:
        """A call that an earlier claim made too. It costs the same steps, so no verdict depends on which came first."""
        work = self.work
        if found := work.shared.get(spelling):
            work.spend_again(found.steps)
            self.values.update(
                (part, value) for part, value in zip(node.walk(), found.values, strict=True) if value is not ...
            )
            return self.values[node]
        # What the rest of this check has paid for must not make it cheaper.
        kept, joins, before = work.kept, self._joins, work.spent
        work.kept, self._joins = {}, {}
        self.values[node] = self._computed(node, _OUTSIDE)
        work.kept, self._joins = kept, joins
        steps = work.spent - before
        # A definition is paid for once a check, so its cost here depends on the rest of the check.
        if steps >= LEAST_STEPS_SHARED and not any(
            p.op == "path" and p.value[0] in self._definitions for p in node.walk()
        ):
            if len(work.shared) >= _MOST_SHARED:
                del work.shared[next(iter(work.shared))]
            work.shared[spelling] = _Shared(steps, [self.values.get(part, ...) for part in node.walk()])
        return self.values[node]

    def _alike_rows(self, node: Node, frame: Frame) -> tuple[list[int], list[int]] | None:
        """Rows that agree in all that an inner loop reads of them need it run only once."""
        if node.operation.shown_as in ("comparison", "connective"):
            return None
        parts = [self.value(part, frame) for part in dict.fromkeys(read_of(node, node.free))]
        columns = [part for part in parts if isinstance(part, Column)]
        self.work.spend(frame.rows * len(columns))
        return kinds_of_row(columns)

    def _defined(self, keys: Keys) -> Value:
        value = self.value(self._definitions[keys[0]])
        for key in keys[1:]:
            value = apply(OPERATIONS["get"], self.work, value, key)
        return value

    def _operate(self, node: Node, arguments: list[Value], frame: Frame) -> Value:
        if frame is not _OUTSIDE and any(isinstance(argument, Column) for argument in arguments):
            return over_columns(node.op, self.work, arguments, frame.rows)
        operation = node.operation
        self.work.spend(len(arguments))
        if operation.walks:
            for argument in arguments:
                if type(argument) is not int:
                    self.work.handle(argument)
        return apply(operation, self.work, *arguments)

    def _each(self, node: Node, frame: Frame) -> Value:
        outer = {name: frame.variables[name] for name in node.free}
        if not any(isinstance(value, Column) for value in outer.values()):
            return self._selected(node, outer)
        self.work.spend(frame.rows * _STEPS_PER_SELECTION)
        rows = zip(*(frame.spread(value).values for value in outer.values()), strict=True)
        return Column([self._selected(node, dict(zip(outer, row, strict=True))) for row in rows])

    def _selected(self, node: Node, outer: dict[str, Value]) -> Selection | Undecided:
        try:
            return self._select(node, outer)
        except Undecided as undecided:
            return undecided.with_traceback(None).untied()

    def _select(self, node: Node, outer: dict[str, Value]) -> Selection:
        table = self.value(node.value[0].source, Frame(outer))
        if not (isinstance(table, Table) and table.unsure):
            return self._loop(node, outer, table)
        selection = self._loop(node, outer, Selection(Rows(table)))
        if selection.doubt:
            return selection
        # The rows that may not be data matter only if the filters would let one of them in.
        others = self._loop(node, outer, Selection(Rows(table.unsure.rows)))
        if others.doubt or len(others.items):
            row = others.origin.at(0) if len(others.items) and len(node.value) == 1 else None
            selection.doubt = table.unsure.doubts[row.index if row else 0]
            selection.possible = None if others.doubt else others.items
        return selection

    def _loop(self, node: Node, outer: dict[str, Value], first_source: Value) -> Selection:
        frame = Frame(outer)
        selection = Selection(Column([]))
        for loop in node.value:
            source = first_source if loop is node.value[0] else self.value(loop.source, frame)
            frame = self._enter(loop, source, frame, selection)
            for condition in loop.filters:
                frame = self._narrow(condition, loop, frame, selection)
        item = self.value(node.args[0], frame)
        _flag_unknown_name(item, frame, selection)
        if not isinstance(item, Column):
            self.work.handle(item, frame.rows)
        selection.items, selection.origin = frame.spread(item), frame.variables[node.value[-1].variable]
        return selection

    def _enter(self, loop: Loop, source: Value, frame: Frame, selection: Selection) -> Frame:
        """One row for each item of the loop's source, for each row so far."""
        _flag_unknown_name(source, frame, selection)
        if frame.rows and not isinstance(source, Column):
            items = items_of(source)
            selection.doubt = selection.doubt or items.doubt
            column, counts = self._pair(loop, items.items, frame)
        else:
            sources = [attempt(items_of, each) for each in frame.spread(source).values]
            doubts = (each if type(each) is Undecided else each.doubt for each in sources)
            selection.doubt = selection.doubt or next(filter(None, doubts), None)
            parts = [Column([]) if type(each) is Undecided else each.items for each in sources]
            counts = list(map(len, parts))
            self.work.spend(frame.rows + sum(counts) * 4)
            column = Column(list(chain.from_iterable(part.values for part in parts)))
        if any(isinstance(value, Column) for value in frame.variables.values()):
            frame = frame.take(list(chain.from_iterable(map(repeat, range(frame.rows), counts))))
        return Frame(frame.variables | {loop.variable: column}, len(column))

    def _pair(self, loop: Loop, column: Column, frame: Frame) -> tuple[Column, list[int]]:
        """The items of `column` that go with each row so far, end to end, and how many go with each."""
        partners = self._partners(loop, column, frame)
        if partners is None and frame.rows == 1:
            self.work.spend(len(column))
            return column, [len(column)]
        positions: list[int] = []
        counts = []
        for each in repeat(range(len(column)), frame.rows) if partners is None else partners:
            self.work.spend(1 + 4 * len(each))
            if frame.rows == 1:
                return column.take(each), [len(each)]
            positions += each
            counts.append(len(each))
        return column.take(positions), counts

    def _partners(self, loop: Loop, column: Column, frame: Frame) -> Iterable[Sequence[int]] | None:
        """Where a loop tests `inner == outer`, the positions that may pass for each outer row."""
        if loop.source.free or not loop.filters:
            return None
        joins = [(self._keys(inner, loop, column), outer) for inner, outer in _equalities(loop, column)]
        if not joins:
            return None
        if len(joins) > 1:
            joins.sort(key=lambda join: -lookup_of(join[0]).variety)
            # One column is enough if it leaves few rows.
            joins = joins[: _MOST_JOINED if len(column) > _FEW_ROWS * lookup_of(joins[0][0]).variety else 1]
        wanted = [frame.spread(self.value(outer, frame)).values for _, outer in joins]
        for (keys, _), values in zip(joins, wanted, strict=True):
            for value in values if keys.choices else ():
                refuse_other_choice(keys.choices, value)
        lookup: Value = lookup_of(joins[0][0])
        if len(joins) > 1:
            if (paid := (loop.variable, len(joins))) not in self.work.kept:
                self.work.kept[paid] = True
                self.work.spend(len(column) // _ROWS_JOINED_PER_STEP)
            lookup = joint_lookup_of([keys for keys, _ in joins], once=frame.rows == 1)
        if any(outer.free for _, outer in joins):
            return map(lookup.candidates_for, *wanted)
        # With no row to go on, they are all read, so that the advice can name the nearest values.
        found = lookup.candidates_for(*(values[0] for values in wanted)) if frame.rows == 1 else None
        return [found] if found else None

    def _keys(self, inner: Node, loop: Loop, column: Column) -> Column:
        join = inner, column.table if isinstance(column, Rows) else None
        if join not in self._joins:
            # A table's own column keeps its index from one check to the next.
            key = inner.args[1].value if inner.is_field else None
            keys = attempt(column.field, key) if key and isinstance(column, Rows) else None
            if not isinstance(keys, Column):
                everything = Frame({loop.variable: column}, len(column))
                keys = everything.spread(self.value(inner, everything))
            self._joins[join] = keys
        return self._joins[join]

    def _narrow(self, condition: Node, loop: Loop, frame: Frame, selection: Selection) -> Frame:
        outcome = self.value(condition, frame)
        _flag_unknown_name(outcome, frame, selection)
        tests = as_truths(frame.spread(outcome))
        if Undecided in tests.types:
            position = tests.first_of(Undecided)
            doubt = with_filter(tests.at(position), condition, loop, frame, position)
            selection.doubt = selection.doubt or doubt.at(frame.variables[loop.variable].place(position))
        positions = tests.where_is(True)
        if frame.rows and not positions:
            selection.advice = lambda: nearest_values(condition, frame)
        return frame.take(positions)


def _equalities(loop: Loop, column: Column) -> Iterator[tuple[Node, Node]]:
    """The two sides of each test that an index can answer: one of the loop's own item, and one that is not."""
    is_large = isinstance(column, Rows) and column.is_whole and len(column) >= LEAST_ROWS_LOOKED_UP
    for test in loop.filters[0].conjuncts():
        for inner, outer in (test.args, test.args[::-1]) if test.op == "==" else ():
            is_join = inner.free == {loop.variable} and loop.variable not in outer.free
            if is_join and (outer.free or (is_large and inner.is_field)):
                yield inner, outer


def _flag_unknown_name(value: Value, frame: Frame, selection: Selection) -> None:
    """A misspelt name must not pass unseen because no row was left to read it."""
    if not frame.rows and type(value) is Undecided and value.code == "missing_evidence":
        selection.doubt = selection.doubt or value
