"""Small faults to put into the kernel: mutmut's, also outside functions, and some that take a guard away."""

import ast
import re
from typing import NamedTuple

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators

# A change of letter case tells no more than the other change to a text. A dropped `case` only refuses more checks.
LEFT_OUT = ("string.lower", "string.upper", "match")
# What these are given is only the wording of a message, or the code that names why a check is undecided.
MESSAGES = {"Undecided", "Refused", "InputError", "Problem", "Diagnostic", "Flaw", "Witness", "unfit", "_doubt"}
ANCHORS = re.compile(r"\(\?<?[!=][^()]*\)|\\b")


class Mutant(NamedTuple):
    """`lines` are those of its statement. Without a `function`, it takes effect when its module is imported."""

    path: str
    start: int
    end: int
    new: str
    line: int
    lines: range
    function: str | None

    @property
    def name(self):
        return f"{self.path}:{self.start}:{self.end}:{self.new}"

    def applied(self, source):
        return source[: self.start] + self.new + source[self.end :]


def omissions(node):
    """The node without one of its conditions, effects, items or regex anchors."""
    match node:
        case cst.BooleanOperation():
            for side in (node.left, node.right):
                yield side.with_changes(lpar=[*node.lpar, *side.lpar], rpar=[*side.rpar, *node.rpar])
        case cst.CompIf():
            yield node.with_changes(test=cst.Name("True"))
        case cst.Expr(value=cst.Call()):
            yield cst.Pass()
        case cst.Tuple(elements=items) | cst.Set(elements=items) | cst.Dict(elements=items) if len(items) > 2:
            yield from (node.with_changes(elements=[*items[:i], *items[i + 1 :]]) for i in range(len(items)))
        case cst.SimpleString(value=text) | cst.FormattedStringText(value=text):
            yield from (node.with_changes(value=text[: a.start()] + text[a.end() :]) for a in ANCHORS.finditer(text))


def changes(node):
    """Each (part, what replaces it) in and below `node`."""
    match node:
        case cst.Annotation() | cst.Import() | cst.ImportFrom():
            return
        case cst.Call(func=cst.Name(value=name)) if name in MESSAGES:
            return
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value="message" | "hint"))]):
            return
    for kind, name, operator in mutation_operators:
        if name not in LEFT_OUT and isinstance(node, kind):
            yield from ((node, changed) for changed in operator(node))
    yield from ((node, changed) for changed in omissions(node))
    if isinstance(node, cst.If):
        yield node.test, cst.Name("False")
    for child in node.children:
        yield from changes(child)


def places(statements, prefix="", function=None):
    """Each statement, outermost first, with the outermost function that holds it."""
    for statement in statements:
        if isinstance(statement, ast.stmt):
            yield statement, function
        below = ast.iter_child_nodes(statement)
        if isinstance(statement, ast.ClassDef):
            yield from places(below, f"{prefix}{statement.name}.", function)
        elif isinstance(statement, ast.FunctionDef):
            yield from places(below, prefix, function or prefix + statement.name)
        else:
            yield from places(below, prefix, function)


def mutants_of(path, source):
    wrapper = MetadataWrapper(cst.parse_module(source))
    spans = wrapper.resolve(WhitespaceInclusivePositionProvider)
    starts = [0, 0, *(match.end() for match in re.finditer("\n", source))]
    statements = list(places(ast.parse(source).body))
    at_import = {
        call.func.id
        for statement, function in statements
        if function is None and isinstance(statement, ast.Assign)
        for call in ast.walk(statement)
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
    }
    homes = {
        line: (range(statement.lineno, line + 1), None if function in at_import else function)
        for statement, function in statements
        for line in range(statement.lineno, statement.end_lineno + 1)
    }
    found = {}
    for node, changed in changes(wrapper.module):
        first, last = spans[node].start, spans[node].end
        start, end = starts[first.line] + first.column, starts[last.line] + last.column
        new = wrapper.module.code_for_node(changed)
        mutant = Mutant(path, start, end, new, first.line, *homes.get(first.line, (range(0), None)))
        found.setdefault(mutant.applied(source), mutant)
    return list(found.values())
