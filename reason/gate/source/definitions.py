"""The tests and helpers that a file defines, each with its assertions."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from reason.gate.source.assertions import Assertion

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

# Each suffix's grammar: its package, and the function that gives it.
_GRAMMARS = {
    ".py": ("python", "language"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
    ".java": ("java", "language"),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx", ".tsx"), ("typescript", "language_tsx")),
}
_FUNCTIONS = ("function_definition", "function_declaration", "function_item", "method_declaration")
_LAMBDAS = ("arrow_function", "function_expression", "func_literal", "closure_expression", "lambda_expression")
_CALLS = ("call", "call_expression", "method_invocation", "macro_invocation")
_BRANCHES = ("if_statement", "if_expression", "conditional_expression", "ternary_expression", "while_statement")
_ASSERTING = re.compile(
    r"(?:\w+\.)*(?:_?(?:assert|expect|verify)\w*|raises|warns)(?:\.\w+)*[!(<]|require\.[A-Z]\w*\("
    r"|t\.(?:is|not|true|false|truthy|falsy|deepEqual|throws\w*|equal|same|ok|regex|snapshot)\("
    r"|(?:equal|deepEqual|strictEqual|deepStrictEqual|throws|ok)\("
)
_TEST_CALL = re.compile(
    r"(?:t\.)?[xf]?(?:it|test|specify)(?:\.(?!before|after|describe|extend|step|use|set)\w+)*(?:$|[(`])"
)
_GO_FAILS = re.compile(r"\{\s*\w+\.(?:Error|Fatal|Fail)")
_DEEPEST = 200


class Definition(NamedTuple):
    """`text` includes its decorators. A title that is computed has a `name` with `%s` or `${` in it."""

    file: str
    name: str
    line: int
    text: str
    is_test: bool
    assertions: list[Assertion]

    def has_case(self, name: str) -> bool:
        """Whether a case of this short name may be one of its own."""
        if name == self.name or name.endswith(f" {self.name}"):
            return True
        parts = re.split(r"%\w|%#|\$\{.*?\}|\$[\w.]+|\\.", self.name)
        if len(parts) == 1:
            # Some tools number the cases that they generate.
            return bool(re.fullmatch(r"_\d\w*", name.removeprefix(self.name))) and name.startswith(self.name)
        return all(part in name for part in parts)


def is_readable(path: str) -> bool:
    return PurePosixPath(path).suffix in _GRAMMARS


def definitions(path: str, source: str) -> list[Definition]:
    if not (source and is_readable(path)):
        return []
    tree = _parser(PurePosixPath(path).suffix).parse(source.encode())
    return _Reader(path, source).read(tree.root_node)


@cache
def _parser(suffix: str) -> "Parser":
    from tree_sitter import Language, Parser

    package, function = _GRAMMARS[suffix]
    return Parser(Language(getattr(import_module(f"tree_sitter_{package}"), function)()))


def _text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class _Reader:
    def __init__(self, path: str, source: str) -> None:
        self._path, self._mentions = path, Counter(re.findall(r"\w+", source))
        self._found = [Definition(path, PurePosixPath(path).name, 1, "", False, [])]

    def read(self, root: "Node") -> list[Definition]:
        self._visit(root, self._found[0], is_guarded=False, depth=0)
        return [each for each in self._found if each.is_test or each.assertions]

    def _visit(self, node: "Node", owner: Definition, *, is_guarded: bool, depth: int) -> bool:
        """Returns whether the function may have returned by the end of `node`."""
        if depth > _DEEPEST:
            return False
        if (text := self._assertion(node)) is not None:
            owner.assertions.append(Assertion(" ".join(text.split()), node.start_point.row + 1, is_guarded))
            if node.type != "if_statement" or not node.child_by_field_name("alternative"):
                return False
        if defined := self._definition(node):
            self._found.append(owner := defined)
            # Nothing calls a test that has lost its name, unless it is a fixture or another file's helper.
            is_alone = self._mentions[defined.name] < 2 and not re.match(
                r"[@#]|\w*(?i:assert|check|expect)", defined.text
            )
            is_guarded = is_alone and not defined.is_test and not re.match("(?i)set_?up|tear_?down", defined.name)
        has_returned = False
        for child in node.named_children:
            is_inside_guard = is_guarded or has_returned or _guards(node, child)
            has_returned |= self._visit(child, owner, is_guarded=is_inside_guard, depth=depth + 1)
        return node.type not in (*_FUNCTIONS, *_LAMBDAS) and (has_returned or node.type.startswith("return_"))

    def _assertion(self, node: "Node") -> str | None:
        if node.type == "assert_statement":
            return f"assert {_text(node.named_children[0])}"
        if node.type == "if_statement" and _GO_FAILS.match(_text(node.child_by_field_name("consequence"))):
            parts = map(node.child_by_field_name, ("initializer", "condition"))
            return "if " + "; ".join(map(_text, filter(None, parts)))
        if node.type in _CALLS and (_ASSERTING.match(text := _text(node)) or ".should." in text.partition("\n")[0]):
            return text
        return None

    def _definition(self, node: "Node") -> Definition | None:
        line = node.start_point.row + 1
        if node.type in _FUNCTIONS:
            name, marks = _text(node.child_by_field_name("name")), "\n".join(_marks(node))
            return Definition(self._path, name, line, f"{marks}\n{_text(node)}".strip(), self._is_test(name, marks), [])
        if node.type == "call_expression" and _TEST_CALL.match(_text(node.child_by_field_name("function"))):
            arguments = node.child_by_field_name("arguments")
            if arguments and len(given := arguments.named_children) > 1 and given[0].type != "array":
                title = _text(given[0])[1:-1] if given[0].type.endswith("string") else "%s"
                return Definition(self._path, title, line, _text(node), True, [])
        return None

    def _is_test(self, name: str, marks: str) -> bool:
        if self._path.endswith(".py"):
            return name.startswith("test") and "fixture" not in marks
        if self._path.endswith(".go"):
            return bool(re.match(r"Test(?!Main$)(?![a-z])", name))
        return bool(re.search(r"#\[(?:\w+::)?test\b|@(?:Parameterized|Repeated)?Test\b", marks))


def _marks(function: "Node") -> Iterator[str]:
    """Its decorators, attributes or annotations."""
    yield from (_text(child) for child in function.children if child.type == "modifiers")
    above = function.prev_named_sibling
    while above and above.type in ("decorator", "attribute_item"):
        yield _text(above)
        above = above.prev_named_sibling


def _guards(parent: "Node", child: "Node") -> bool:
    if parent.type in _BRANCHES:
        return True
    if parent.type == "try_statement":
        return child.type != "finally_clause" and any(
            c.type in ("except_clause", "catch_clause") for c in parent.children
        )
    return parent.type == "with_statement" and "suppress(" in _text(parent.named_children[0])
