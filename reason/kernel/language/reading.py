"""A check in plain English, from each operation's own wording."""

from collections.abc import Callable
from itertools import islice

from reason.kernel.language.syntax import Loop, Node
from reason.kernel.language.tables import Rows, Selection, Table
from reason.kernel.language.values import Value, worded

MAX_CHARACTERS = 1_000


class Reading:
    """`value` gives what a part of the check came to, if that may be told. `label` names a table's file."""

    def __init__(self, value: Callable[[Node], Value], label: Callable[[Node], str]) -> None:
        self._value, self._label = value, label
        self._variables: dict[str, str] = {}
        self._group: frozenset[str] | None = None

    def of(self, node: Node) -> str:
        text = self._condition(node)
        return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"

    def _condition(self, node: Node) -> str:
        return self._words(node) if node.operation.is_condition else f"{self._words(node)} is true"

    def _words(self, node: Node) -> str:
        outer = dict(self._variables)
        words = self._phrase(node)
        self._variables = outer
        return words

    def _phrase(self, node: Node) -> str:
        op, args = node.op, node.args
        if op == "const":
            return worded(node.value)
        if op == "path":
            is_file = len(node.value) == 1 and isinstance(self._value(node), Table)
            return self._label(node) if is_file else ".".join(node.value)
        if op == "var":
            return self._variables[node.value]
        if op == "each":
            rows, item = self._loops(node), args[0]
            return rows if item.op == "var" else f"{self._operand(item)} over {rows}"
        if op == "dict" and args and (words := self._breakdown(args[0])):
            return words
        if op == "get" and node.value and args[1].value == 1 and node.free == self._group:
            return "that group"
        if op == "get" and node.value:
            return f"its {node.value}"
        if op == "get" and args[0].op == "var" and args[1].op == "const" and isinstance(args[1].value, str):
            return args[1].value if self._words(args[0]) == "it" else f"{self._words(args[0])}'s {args[1].value}"
        if node.operation.shown_as == "connective":
            parts = [f"({self._condition(a)})" if a.op in ("and", "or") else self._condition(a) for a in args]
            return f"it is not so that {parts[0]}" if op == "not" else f" {op} ".join(parts)
        if op in ("len", "count"):
            return self._count(args[0])
        wording = node.operation.wording
        if callable(wording):
            wording = wording(args)
        if "{rows}" in wording and args[0].op == "each":
            rows, item = self._loops(args[0]), args[0].args[0]
            key = self._condition(item) if node.operation.is_condition else self._operand(item).removeprefix("the ")
            return wording.format("", *map(self._operand, args[1:]), rows=rows, item=key)
        parts = list(map(self._operand if node.operation.is_infix else self._words, args))
        return wording.format(*parts, rows=next(iter(parts), ""), item="it is true", all=", ".join(parts))

    def _breakdown(self, pairs: Node) -> str | None:
        """Of a dict that is written out, or that has a value for each group."""
        if pairs.op == "[]" and all(len(pair.args) == 2 for pair in pairs.args):
            return "{" + ", ".join(": ".join(map(self._words, pair.args)) for pair in pairs.args) + "}"
        loop = pairs.value[0] if pairs.op == "each" and len(pairs.value) == 1 else None
        if not loop or loop.filters or [part.op for part in islice(loop.source.walk(), 2)] != [".items", "groups"]:
            return None
        groups, entry = self._words(loop.source.args[0]), pairs.args[0]
        self._group, self._variables[loop.variable] = frozenset({loop.variable}), "that one"
        is_by_key = len(entry.args) == 2 and entry.args[0].op == "get" and entry.args[0].free == self._group
        return f"({self._words(entry.args[1] if is_by_key else entry)}, for {groups})"

    def _count(self, items: Node) -> str:
        if items.op == "each":
            return f"the number of {self._loops(items, is_counted=True)}"
        value = self._value(items)
        noun = "rows in" if isinstance(value, Table) else "characters in" if isinstance(value, str) else "items in"
        words = self._words(items)
        return "the number of " + (words.removeprefix("the ") if items.op == "set" else f"{noun} {words}")

    def _operand(self, node: Node) -> str:
        return f"({self._words(node)})" if node.operation.is_infix else self._words(node)

    def _loops(self, node: Node, *, is_counted: bool = False) -> str:
        # The innermost loop's item goes unnamed, and that of the loop around it is "that one".
        is_alone = len(node.value) == 1 and len(self._variables) <= 1
        self._variables = {key: "that one" if name == "it" else name for key, name in self._variables.items()}
        for loop in node.value:
            self._variables[loop.variable] = "it" if is_alone else f"item {len(self._variables) + 1}"
        return ", and for each, ".join(self._loop(node, loop, is_counted) for loop in node.value)

    def _loop(self, node: Node, loop: Loop, is_counted: bool) -> str:
        selected, name = self._value(node), self._variables[loop.variable]
        source = None if loop.source.free else self._value(loop.source)
        noun = "row" if isinstance(source, Table) or isinstance(getattr(selected, "origin", None), Rows) else "item"
        if is_counted and name == "it":
            rows = f"{noun}s"
        elif isinstance(selected, Selection) and not selected.doubt and len(node.value) == 1:
            rows = f"the {noun}" if len(selected.origin) == 1 else f"the {len(selected.origin):,} {noun}s"
        else:
            rows = f"the {noun}s" if name == "it" else f"each {name}"
        where = " and ".join(f"({self._condition(f)})" if f.op == "or" else self._condition(f) for f in loop.filters)
        return f"{rows} of {self._words(loop.source)}" + (f" where {where}" if where else "")
