"""A check in plain English, from each operation's own wording."""

from collections.abc import Callable

from reason.kernel.language.syntax import Loop, Node
from reason.kernel.language.tables import Rows, Selection, Table
from reason.kernel.language.values import Value, worded

MAX_CHARACTERS = 1_000
_GROUP, _ENTRY = "that group", "that entry"
_NOUNS = {_GROUP: ("group", "groups"), _ENTRY: ("entry", "entries")}


class Reading:
    """`value` gives what a part of the check came to, if that may be told. `label` names a table's file."""

    def __init__(self, value: Callable[[Node], Value], label: Callable[[Node], str]) -> None:
        self._value, self._label = value, label
        self._variables: dict[str, str] = {}
        # The variables that stand for a key and what it has.
        self._pairs: set[str] = set()

    def of(self, node: Node) -> str:
        text = self._condition(node)
        return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"

    def _condition(self, node: Node) -> str:
        return self._words(node) if node.operation.is_condition else f"{self._words(node)} is true"

    def _words(self, node: Node) -> str:
        outer = dict(self._variables), set(self._pairs)
        words = self._phrase(node)
        self._variables, self._pairs = outer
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
        if op == "get" and (words := self._half_of_pair(node)):
            return words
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
            key = "value" if key == "its value" else key
            return wording.format("", *map(self._operand, args[1:]), rows=rows, item=key)
        parts = list(map(self._operand if node.operation.is_infix else self._words, args))
        return wording.format(*parts, rows=next(iter(parts), ""), item="it is true", all=", ".join(parts))

    def _breakdown(self, pairs: Node) -> str | None:
        """Of a dict that is written out, or that has a value for each group."""
        if pairs.op == "[]" and all(len(pair.args) == 2 for pair in pairs.args):
            return "{" + ", ".join(": ".join(map(self._words, pair.args)) for pair in pairs.args) + "}"
        if pairs.op != "each" or pairs.args[0].op != "[]" or len(pairs.args[0].args) != 2:
            return None
        rows, (key, value) = self._loops(pairs), map(self._words, pairs.args[0].args)
        return f"({value if key in ('it', 'its key') else f'{key}: {value}'}, for each of {rows})"

    def _half_of_pair(self, node: Node) -> str | None:
        """The key or the value of one of a breakdown's items."""
        pair, position = node.args[0].args[0] if node.args[0].op == "unpack" else node.args[0], node.args[1].value
        if node.args[1].op != "const" or position not in (0, 1):
            return None
        if pair.op == "var" and pair.value in self._pairs:
            return "its key" if position == 0 else _GROUP if self._words(pair) == _GROUP else "its value"
        is_winner = pair.op in ("max by", "min by") and pair.args[0].op == "each"
        if is_winner and pair.args[0].value[-1].source.op == ".items":
            return f"the {('key', 'value')[position]} of {self._words(pair)}"
        return None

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
        outer = [name for name in self._variables.values() if name not in (_GROUP, _ENTRY)]
        is_alone = len(node.value) == 1 and len(outer) <= 1
        self._variables = {key: "that one" if name == "it" else name for key, name in self._variables.items()}
        for loop in node.value:
            name = _name_in_breakdown(loop.source) if is_alone and len(outer) == len(self._variables) else None
            self._variables[loop.variable] = name or ("it" if is_alone else f"item {len(self._variables) + 1}")
            self._pairs.discard(loop.variable)
            if name and loop.source.op == ".items":
                self._pairs.add(loop.variable)
        return ", and for each, ".join(self._loop(node, loop, is_counted) for loop in node.value)

    def _loop(self, node: Node, loop: Loop, is_counted: bool) -> str:
        selected, name = self._value(node), self._variables[loop.variable]
        source = None if loop.source.free else self._value(loop.source)
        is_of_rows = isinstance(source, Table) or isinstance(getattr(selected, "origin", None), Rows)
        is_plain = all(part.op in ("get", "unpack", "var", "const") for part in loop.source.walk())
        is_of_rows = is_of_rows or (is_plain and self._words(loop.source) == _GROUP)
        one, many = _NOUNS.get(name) or (("row", "rows") if is_of_rows else ("item", "items"))
        if is_counted and name in ("it", *_NOUNS):
            rows = many
        elif name == "it" and not loop.filters and loop.source.op == "each" and loop.source.args[0].op == "var":
            return self._apart(loop.source)
        elif isinstance(selected, Selection) and not selected.doubt and len(node.value) == 1:
            rows = f"the {one}" if len(selected.origin) == 1 else f"the {len(selected.origin):,} {many}"
        else:
            rows = f"the {many}" if name in ("it", *_NOUNS) else f"each {name}"
        where = " and ".join(f"({self._condition(f)})" if f.op == "or" else self._condition(f) for f in loop.filters)
        return f"{rows} of {self._source(loop, name)}" + (f" where {where}" if where else "")

    def _source(self, loop: Loop, name: str) -> str:
        if name not in _NOUNS:
            return self._apart(loop.source)
        words = self._apart(loop.source.args[0])
        return f"({words})" if name == _GROUP and loop.filters else words

    def _apart(self, source: Node) -> str:
        """One that reads no variable is worded as if it stood alone."""
        outer, self._variables = self._variables, self._variables if source.free else {}
        words, self._variables = self._words(source), outer
        return words


def _name_in_breakdown(source: Node) -> str | None:
    is_grouped = source.op in (".items", ".values") and source.args[0].op == "groups"
    return _GROUP if is_grouped else _ENTRY if source.op == ".items" else None
