"""What an evaluated check read and found. Nothing here can change its outcome."""

from collections.abc import Iterator, Sequence
from itertools import islice

from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.comparison import attempt
from reason.kernel.language.reading import Reading
from reason.kernel.language.sets import Set
from reason.kernel.language.syntax import Keys, Node
from reason.kernel.language.tables import Row, Rows, Selection, Table
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Record, Value, show
from reason.kernel.namespace import walk
from reason_contracts.claims import Witness
from reason_contracts.names import counted

MAX_WITNESSES = 8
ROWS_SHOWN = 3
_FETCHABLE = ("missing_evidence", "unqualified_evidence")


class Explanation:
    __slots__ = ("_evidence", "_values", "tree")

    def __init__(self, tree: Node, values: dict[Node, Value], evidence: IndexedEvidence) -> None:
        self.tree, self._values, self._evidence = tree, values, evidence

    def value(self, node: Node) -> Value:
        return node.value if node.op == "const" else self._values.get(node)

    def _paths(self) -> list[Keys]:
        return [node.value for node in self._values if node.op == "path"]

    def reads_private(self) -> bool:
        return any(source.private for source in map(self._evidence.namespace.source, self._paths()) if source)

    def evidence_ids(self) -> tuple[str, ...]:
        namespace = self._evidence.namespace
        ids: set[str] = set()
        for keys in self._paths():
            if source := namespace.source(keys):
                ids.update(source.evidence_ids)
            ids.update([record.id for record in namespace.records(keys)])
        return tuple(sorted(ids))

    def lacking(self) -> tuple[str, ...]:
        """The keys for which more evidence could help."""
        evidence = self._evidence
        return tuple(
            ".".join(node.value)
            for node, value in self._values.items()
            if node.op == "path" and isinstance(value, Undecided) and value.code in _FETCHABLE
            if node.value[0] not in evidence.definitions and evidence.namespace.is_open(node.value)
        )

    def observed(self) -> str:
        """The check with the values put in."""
        text = self._observed(self.tree)
        return text if len(text) <= 400 else text[:400] + "…"

    def _observed(self, node: Node) -> str:
        op, shown_as = node.op, node.operation.shown_as
        if shown_as == "result":
            return show(self.value(node))
        if shown_as == "connective":
            parts = [f"({self._observed(a)})" if a.op in ("and", "or") else self._observed(a) for a in node.args]
            return f"not {parts[0]}" if op == "not" else f" {op} ".join(parts)
        first, *others = (show(self.value(arg)) for arg in node.args)
        if shown_as == "comparison":
            return f"{first} {op} {others[0]}"
        return f"{first}{op}({others[0]})" if shown_as == "method" else f"{op}({', '.join([first, *others])})"

    def reading(self, *, with_counts: bool = True) -> str:
        """The check in plain English."""
        return Reading(self.value if with_counts else lambda _: None, self._label).of(self.tree)

    def deciding(self, node: Node | None = None) -> Iterator[Node]:
        """The conditions that gave the check its outcome: of a false `and`, only the false parts."""
        node = node or self.tree
        if node.op == "path" and len(node.value) == 1 and node.value[0] in self._evidence.definitions:
            yield from self.deciding(self._evidence.definitions[node.value[0]])
        elif node.operation.shown_as == "connective":
            outcome = self.value(node)
            alike = [a for a in node.args if self.value(a) is outcome or type(self.value(a)) is not bool]
            for arg in alike if node.op != "not" else node.args:
                if type(outcome) is Undecided or type(self.value(arg)) is not Undecided:
                    yield from self.deciding(arg)
        else:
            yield node

    def parts(self, node: Node, opened: set[str] | None = None) -> Iterator[Node]:
        """`node` and all below it, with each definition opened once."""
        opened = set() if opened is None else opened
        for part in node.walk():
            if part.op != "path" or part.value[0] not in self._evidence.definitions:
                yield part
            elif part.value[0] not in opened:
                opened.add(part.value[0])
                yield from self.parts(self._evidence.definitions[part.value[0]], opened)

    def witnesses(self) -> tuple[Witness, ...]:
        found: list[Witness] = []
        for condition in islice(self.deciding(), 4 * MAX_WITNESSES):
            parts = [part for part in self.parts(condition) if part in self._values]
            uses = {arg: part for part in parts for arg in part.args}
            for part in parts:
                found += [w for w in self._witnesses_of(part, uses.get(part)) if w not in found]
                if len(found) >= MAX_WITNESSES:
                    return tuple(found[:MAX_WITNESSES])
        return tuple(found)

    def _witnesses_of(self, node: Node, use: Node | None) -> Sequence[Witness]:
        value = self._values[node]
        if isinstance(value, Row):
            return [row_witness(value)]
        if node.operation.witness and not isinstance(value, Undecided):
            found = node.operation.witness(self._label(node), *map(self.value, node.args))
            return [found] if found else []
        if use and use.operation.witness:
            return ()
        if isinstance(value, Selection) and (node.op == "each" or (node.op == "path" and type(value.origin) is Rows)):
            return self._selected(node, value, use)
        if node.op == "<=" and value is False and isinstance(left := self.value(node.args[0]), Set):
            lacking = left.lacking(self.value(node.args[1]))
            return [Witness(self._label(node.args[1]), f"lacks {show(item)}") for item in islice(lacking, ROWS_SHOWN)]
        if node.op == "==" and value is False and isinstance(left := self.value(node.args[0]), Breakdown):
            return self._differences(node, left)
        if (
            node.op != "path"
            or isinstance(value, Undecided)
            or (use and use.op == "each" and isinstance(value, Table | list))
        ):
            return ()
        keys = node.value
        record = walk(self._evidence.namespace.files, keys[:-1])
        behind = record.behind.get(keys[-1]) if isinstance(record, Record) else None
        return behind or [Witness(self._label(node), f"{'.'.join(keys)} = {show(value)}")]

    def _differences(self, node: Node, breakdown: Breakdown) -> list[Witness]:
        keys = (key for key, agrees in breakdown.differences(self.value(node.args[1])) if agrees is False)
        found = ((key, attempt(breakdown.at, key)) for key in islice(keys, ROWS_SHOWN))
        return [
            Witness(self._label(node), f"{show(k)}: {'absent' if type(v) is Undecided else show(v)}") for k, v in found
        ]

    def _label(self, node: Node) -> str:
        namespace = self._evidence.namespace
        keys = next((part.value for part in self.parts(node) if part.op == "path"), ("",))
        source = namespace.source(keys)
        return source.label if source else min((r.source for r in namespace.records(keys)), default="check")

    def _selected(self, node: Node, selection: Selection, use: Node | None) -> list[Witness]:
        """How many rows were selected, and the first of those that matter to what was done with them."""
        origin = selection.origin
        positions = use.operation.rows_shown(selection, self.value(use)) if use and use.operation.rows_shown else ()
        label = self._label(node.value[-1].source if node.op == "each" else node)
        shown = list(islice(positions, ROWS_SHOWN))
        if isinstance(origin, Rows):
            is_join = node.op == "each" and len(node.value) > 1
            summary = Witness(label, f"{len(origin):,} {'joined' if is_join else f'of {len(origin.table):,}'} rows")
            if (
                not len(origin)
                and callable(selection.advice)
                and (labels := selection.advice()).startswith("no row has")
            ):
                return [summary, Witness(label, labels)]
            return [summary, *(row_witness(origin.at(position)) for position in shown)]
        items = (Witness(label, show(origin.at(position), 160)) for position in shown)
        return [Witness(label, counted(len(origin), "item")), *items]


def row_witness(row: Row) -> Witness:
    return Witness(
        row.table.file_of(row.index), show(row, 240), row.table.lines[row.index], sheet=row.table.sheet_of(row.index)
    )
