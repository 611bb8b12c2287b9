"""From the text of a check to its tree. Python's parser reads it; nothing here runs it."""

import ast
import re
import types
import warnings
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from reason.kernel.language import calls, habits, numbers
from reason.kernel.language.mistakes import as_condition
from reason.kernel.language.operation import Operation
from reason.kernel.language.operations import FUNCTIONS, METHODS, combine
from reason.kernel.language.syntax import CONSTANTS, Loop, Node, comprehension
from reason.kernel.language.undecided import MAX_LENGTH, MAX_NESTING, Refused, Undecided
from reason.kernel.language.values import StringLiteral, Value, composed

Scope = dict[str, Node]

_SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
_STRING = r"""'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?"""
_THOUSANDS = r"(?<![\w.])\d{1,3},\d{3}(?!\d)"
_MAX_SIZE = 20_000

warnings.filterwarnings("ignore", module="<check>")


def parse_check(text: str) -> Node:
    """The tree of an expression that must come out true or false."""
    return as_condition(parse_expression(text))


@lru_cache(maxsize=256)
def parse_expression(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise Refused(f"the check is longer than {MAX_LENGTH:,} characters", "split it into several", "too_costly")
    source = re.sub(rf"(?s)(?:\b[rR])?(?:{_STRING})|[\r\n\f]", _on_one_line, text).strip()
    code = re.sub(_STRING, '""', source)
    if "#" in code:
        raise Refused("a check cannot hold a comment", "say it in the claim's statement")
    if marked := re.search(_THOUSANDS, code):
        raise Refused(f"{marked[0]} could be one number or two", habits.NO_MARKS)
    if re.search(r'""\s*[rRuUfF]?""', code):
        raise Refused("two texts stand side by side", "put a comma or an operator between them")
    try:
        return _Translator(source).translate(ast.parse(source, "<check>", "eval").body, {})
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error) or "Exceeds the limit" in str(error):
            raise _too_deep() from None
        raise Refused("this is not an expression that a check can hold", habits.syntax_advice(code)) from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except Undecided as undecided:
        raise Refused(undecided.message, str(undecided.hint), undecided.code) from None


def _on_one_line(match: re.Match[str]) -> str:
    """A line break is a space between tokens, but inside quotes it is part of the text."""
    piece = match[0]
    if piece.isspace():
        return " "
    if re.search(r"[\r\n]" if piece[0] in "rR" else r"\\[\r\n]", piece):
        raise Refused("a line break in this text has two readings", r'write it as "\n"')
    return piece.replace("\r", r"\r").replace("\n", r"\n")


def _too_deep() -> Refused:
    return Refused(f"the check nests deeper than {MAX_NESTING}, or holds a huge number", "simplify it", "too_costly")


def _constant(value: Value) -> Node:
    return Node("const", (), value)


class _Translator:
    """Turns the part of Python that checks may use into nodes, and refuses the rest."""

    def __init__(self, source: str) -> None:
        self._source = source.encode()
        self._depth = self._variables = self._names_used = 0
        self._names: Scope = {}
        self._is_interpolating = False

    def translate(self, tree: ast.expr, scope: Scope) -> Node:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise _too_deep()
        node = self._translate(tree, scope)
        self._depth -= 1
        if node.size > _MAX_SIZE or node.depth > 3 * MAX_NESTING:
            raise _too_deep()
        return node

    def _translate(self, tree: ast.expr, scope: Scope) -> Node:
        match tree:
            case ast.Name(id=name) if name in CONSTANTS:
                return _constant(CONSTANTS[name])
            case ast.Name(id=name):
                self._names_used += name in self._names
                return scope.get(name) or self._names.get(name) or Node("path", (), (name,))
            case ast.Attribute(value=ast.Name(id="math"), attr="e"):
                return combine("exp", _constant(1))
            case ast.Attribute(value=record, attr=key):
                return _get(self.translate(record, scope), _constant(StringLiteral(key)))
            case ast.Compare(left=ast.Call() as found, ops=[ast.Is() | ast.IsNot() as op]) if self._is_search(
                found, scope
            ):
                test = self.translate(found, scope)
                return test if isinstance(op, ast.IsNot) else combine("not", test)
            case ast.Compare(left=left, ops=ops, comparators=others):
                sides = pairwise(self.translate(side, scope) for side in (left, *others))
                links = [_compare(_SYMBOLS[type(op)], *pair) for op, pair in zip(ops, sides, strict=True)]
                return links[0] if len(links) == 1 else combine("and", *links)
            case ast.Call():
                used, node = self._names_used, self._call(tree, scope)
                if used == self._names_used and not node.free and node.args and self._is_spelt(tree):
                    node.spelling = self._spelling(tree) if any(arg.op == "each" for arg in node.args) else None
                return node
            case ast.Constant(value=bool() | None):
                return _constant(tree.value)
            case ast.Constant(value=types.EllipsisType()) if not hasattr(tree, "lineno"):
                return _constant(...)
            case ast.Constant(value=str(text)):
                return _constant(StringLiteral(composed(text)))
            case ast.Constant(value=int(number)):
                return _constant(numbers.bounded(number))
            case ast.Constant(value=float()):
                return _constant(numbers.exact(self._spelling(tree).replace("_", "")))
            case ast.NamedExpr(target=ast.Name(id=name), value=value) if name not in CONSTANTS and name not in scope:
                if scope and (name in self._names or any(getattr(n, "id", "") == name for n in ast.walk(value))):
                    raise Refused("a loop cannot change what a name stands for", habits.instead_of("cumsum", "", ()))
                self._names[name] = named = self.translate(value, scope)
                self._names_used += 1
                return named
            case ast.Subscript(slice=ast.Compare() | ast.BinOp(left=ast.Compare())):
                raise Refused("a check cannot select rows by a mask", habits.FILTER_ROWS)
            case ast.Subscript(value=items, slice=ast.Slice(lower=start, upper=stop, step=step)):
                bounds = (self.translate(b, scope) if b else _constant(...) for b in (start, stop, step))
                return combine("slice", self.translate(items, scope), *bounds)
            case ast.Subscript(value=items, slice=key):
                return _get(self.translate(items, scope), self.translate(key, scope))
            case ast.BoolOp(op=op, values=operands):
                return combine(_SYMBOLS[type(op)], *(self._condition(operand, scope) for operand in operands))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return combine("not", as_condition(self.translate(operand, scope)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand):
                return _signed(isinstance(tree.op, ast.USub), self.translate(operand, scope))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _SYMBOLS:
                operated = [self.translate(side, scope) for side in (left, right)]
                if isinstance(op, ast.Add) and any(side.op in ("str", "f-string") for side in operated):
                    raise Refused("+ does not join texts", habits.JOIN_TEXTS)
                return combine(_SYMBOLS[type(op)], *operated)
            case ast.IfExp(test=test, body=chosen, orelse=otherwise):
                condition = self._condition(test, scope)
                return combine("if", condition, *(self.translate(branch, scope) for branch in (chosen, otherwise)))
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                listed = combine("[]", *(self.translate(item, scope) for item in items))
                return combine("set", listed) if isinstance(tree, ast.Set) else listed
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                selected = self._comprehension(tree.elt, tree.generators, scope)
                return combine("set", selected) if isinstance(tree, ast.SetComp) else selected
            case ast.Dict(keys=keys, values=values) if None not in keys:
                pairs = (ast.List([key, value]) for key, value in zip(keys, values, strict=True) if key)
                return combine("dict", self.translate(ast.List(list(pairs)), scope))
            case ast.DictComp(key=key, value=value):
                return combine("dict", self._comprehension(ast.List([key, value]), tree.generators, scope))
            case ast.JoinedStr(values=parts):
                return combine("f-string", *(self._interpolated(part, scope) for part in parts))
        raise Refused(f"a check cannot hold `{self._spelling(tree)[:60]}`", habits.HELP)

    def _is_spelt(self, tree: ast.expr) -> bool:
        """Not if it was rewritten. Python 3.11 gives no true place inside an f-string."""
        return hasattr(tree, "col_offset") and not self._is_interpolating

    def _spelling(self, tree: ast.expr) -> str:
        if self._is_spelt(tree):
            return self._source[tree.col_offset : tree.end_col_offset].decode()
        return ast.unparse(tree)

    def _condition(self, tree: ast.expr, scope: Scope) -> Node:
        node = self.translate(tree, scope)
        is_naming = isinstance(tree, ast.NamedExpr) and not node.operation.is_condition
        return combine("named", node) if is_naming else as_condition(node)

    def _is_search(self, tree: ast.Call, scope: Scope) -> bool:
        plain = calls.plainer(tree, scope, METHODS)
        return plain is not tree and isinstance(plain, ast.Call) and getattr(plain.func, "id", "") == "matches"

    def _interpolated(self, part: ast.expr, scope: Scope) -> Node:
        if not isinstance(part, ast.FormattedValue):
            return self.translate(part, scope)
        was_interpolating, self._is_interpolating = self._is_interpolating, True
        value = self.translate(part.value, scope)
        self._is_interpolating = was_interpolating
        match part.conversion, part.format_spec:
            case -1, None:
                return value
            case -1, ast.JoinedStr(values=[ast.Constant(value=str(specification))]):
                return combine("formatted", value, _constant(StringLiteral(specification)))
        raise Refused("an f-string takes only a plain format", 'write one like f"{x:.1f}"')

    def _comprehension(self, item: ast.expr, clauses: list[ast.comprehension], scope: Scope) -> Node:
        loops = []
        if len(clauses) > MAX_NESTING or any(clause.is_async for clause in clauses):
            raise _too_deep()
        for clause in clauses:
            source = self.translate(clause.iter, scope)
            self._variables += 1
            variable = f"#{self._variables}"
            scope = scope | self._bind(clause.target, Node("var", (), variable, frozenset({variable})))
            tests = [self._condition(test, scope) for test in clause.ifs]
            loops.append(Loop(variable, source, _all_of(tests), getattr(clause.target, "id", "r")))
        node = comprehension(self.translate(item, scope), loops)
        # In Python, such a name would go on to hold its value for the last item.
        own = {loop.variable for loop in loops}
        self._names = {name: named for name, named in self._names.items() if own.isdisjoint(named.free)}
        return node

    def _bind(self, target: ast.expr, item: Node) -> Scope:
        if isinstance(target, ast.Name) and target.id not in CONSTANTS:
            return {target.id: item}
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refused(f"`{self._spelling(target)[:60]}` cannot be a loop variable", "use a plain name")
        parts = combine("unpack", item, _constant(len(target.elts)))
        bound: Scope = {}
        for position, inner in enumerate(target.elts):
            part = combine("get", parts, _constant(position))
            part.value = getattr(inner, "id", None)
            bound |= self._bind(inner, part)
        return bound

    def _call(self, call: ast.Call, scope: Scope) -> Node:
        if (plain := calls.plainer(call, scope | self._names, METHODS)) is not call:
            return self.translate(plain, scope)
        match call:
            case ast.Call(func=ast.Name(id="fact"), args=[ast.Constant(value=str(key))], keywords=[]):
                return Node("path", (), tuple(key.split(".")))
            case ast.Call(func=ast.Name(id="fact")):
                raise Refused("fact takes one key, in quotes", 'write fact("any key")')
            case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS:
                return self._function(name, call, scope)
            case ast.Call(func=ast.Name(id=name), args=args):
                subject = self._spelling(args[0]) if args else ""
                raise Refused(f"there is no function {name}", habits.instead_of(name, subject, [*FUNCTIONS, "fact"]))
            case ast.Call(func=ast.Attribute(value=receiver, attr=name)):
                return self._method(name, receiver, call, scope)
        raise Refused(f"a check cannot hold `{self._spelling(call)[:60]}`", habits.HELP)

    def _method(self, name: str, receiver: ast.expr, call: ast.Call, scope: Scope) -> Node:
        subject = self.translate(receiver, scope)
        if name not in METHODS or (name == "count" and not call.args):
            raise Refused(f"there is no method {name}", habits.instead_of(name, self._spelling(receiver), METHODS))
        trees = _arguments(name, METHODS[name], [receiver, *call.args], call.keywords)[1:]
        _check_arity(name, len(trees), *(bound - 1 for bound in METHODS[name].arity))
        return combine(f".{name}", subject, *(self.translate(tree, scope) for tree in trees))

    def _function(self, name: str, call: ast.Call, scope: Scope) -> Node:
        operation, keywords = FUNCTIONS[name], {keyword.arg: keyword.value for keyword in call.keywords}
        trees = _arguments(name, operation, call.args, call.keywords)
        _check_arity(name, len(trees), *operation.arity)
        if name == "timedelta" and len(call.args) > 2:
            raise Refused("timedelta takes its smaller units by name", "write timedelta(days=1, hours=2)")
        if name == "groups":
            if len(trees) + ("key" in keywords) != 2:
                raise Refused("groups takes rows and a key", "write groups(rows, key=lambda r: r.region)")
            return combine(name, self._keyed(trees[0], keywords.get("key") or trees[1], scope))
        direction = [self.translate(keywords.get("reverse", ast.Constant(False)), scope)] * (name == "sorted")
        if "key" in keywords:
            items = self._keyed(trees[0] if len(trees) == 1 else ast.List(trees), keywords["key"], scope)
            node = combine(f"{name} by", items, *direction)
        else:
            node = self._applied(name, trees, direction, scope)
        if "default" in keywords:
            return combine("if", combine("is nothing", node.args[0]), self.translate(keywords["default"], scope), node)
        return node

    def _applied(self, name: str, trees: list[ast.expr], direction: list[Node], scope: Scope) -> Node:
        operation, args = FUNCTIONS[name], [self.translate(tree, scope) for tree in trees]
        if operation.takes_pattern and isinstance(trees[1], ast.Constant) and isinstance(trees[1].value, str):
            args[1] = _constant(self._pattern(trees[1]))
        if operation.validate:
            operation.validate(args)
        if name in ("number", "date") and args[0].op == "quote":
            args[0] = combine("quoted", *args[0].args)
        elif name == "cell" and len(args) == 4 and args[3].op == "const" and args[3].value is None:
            args.pop()
        elif name in ("sum", "mean") and len(args) == 1 and args[0].op == "each":
            if args[0].args[0].operation.is_condition:
                return _share_or_count(name, args[0])
            if name == "sum" and _is_one(args[0].args[0]):
                name = "count"  # As in Python, counting nothing this way gives 0.
        return combine(name, *(args or [combine("[]")]), *direction)

    def _pattern(self, tree: ast.Constant) -> StringLiteral:
        if isinstance(tree, calls.Pattern):
            return StringLiteral(tree.before + self._pattern(tree.typed) + tree.after)
        return _as_typed(self._spelling(tree)) if self._is_spelt(tree) else StringLiteral(tree.value)

    def _keyed(self, items: ast.expr, key: ast.expr, scope: Scope) -> Node:
        if (function := calls.as_lambda(key)) is None:
            raise Refused("key= takes a function of one argument", "write key=lambda r: r.amount")
        return self._comprehension(function[1], [ast.comprehension(function[0], items, [], 0)], scope)


def _arguments(name: str, operation: Operation, given: list[ast.expr], keywords: list[ast.keyword]) -> list[ast.expr]:
    """All in their places, but for those that the parser deals with itself."""
    trees, first_named = list(given), operation.arity[1] - len(operation.named)
    by_name = {keyword.arg: keyword.value for keyword in keywords}
    if len(by_name) < len(keywords) or set(by_name) - {
        *operation.keywords,
        *operation.named[max(len(trees) - first_named, 0) :],
    }:
        raise Refused(f"{name} takes no such named argument", habits.HELP)
    for position, named in enumerate(operation.named, first_named):
        if named in by_name and len(given) >= operation.arity[0] - len(operation.named):
            trees += [*[ast.Constant(...)] * (position - len(trees)), by_name[named]]
    _check_arity(name, len(given), min(operation.arity[0], first_named), 10**6)
    return trees


def _all_of(tests: list[Node]) -> tuple[Node, ...]:
    """As one filter, so that their order makes no difference to which index is used."""
    return (combine("and", *(part for test in tests for part in test.conjuncts())),) if len(tests) > 1 else tuple(tests)


def _share_or_count(name: str, tests: Node) -> Node:
    """The sum of some conditions counts those that hold, and their mean is the share that do."""
    *outer, last = loops = tests.value
    passing = [*outer, last._replace(filters=_all_of([*last.filters, tests.args[0]]))]
    counts = (combine("count", comprehension(_constant(1), each)) for each in (passing, loops))
    return next(counts) if name == "sum" else combine("/", *counts)


def _get(container: Node, key: Node) -> Node:
    if container.op == "path" and key.op == "const" and isinstance(key.value, str):
        return Node("path", (), (*container.value, str(key.value)))
    return combine("get", container, key)


def _signed(negative: bool, operand: Node) -> Node:
    if operand.op == "const" and type(operand.value) in (int, Decimal):
        return _constant(numbers.EXACT.minus(operand.value)) if negative else operand
    return combine("negate" if negative else "number", operand)


def _compare(symbol: str, left: Node, right: Node) -> Node:
    if left.op == "const" and left.value is None:
        left, right = (right, left) if symbol in ("==", "!=", "is", "is not") else (left, right)
    if right.op == "const" and right.value is None and symbol in ("==", "!=", "is", "is not"):
        return combine({"==": "is", "!=": "is not"}.get(symbol, symbol), left, right)
    if symbol in ("is", "is not"):
        if right.op != "const" or type(right.value) is not bool:
            raise Refused("`is` only tests for None, True and False", "compare with ==")
        symbol = "==" if symbol == "is" else "!="
    return combine(symbol, left, right)


def _is_one(node: Node) -> bool:
    return node.op == "const" and type(node.value) is int and node.value == 1


def _check_arity(name: str, given: int, least: int, most: int) -> None:
    if not least <= given <= most:
        wanted = least if least == most else f"{least} or more" if most > 9 else f"{least} to {most}"
        raise Refused(f"{name} takes {wanted} argument(s), not {given}", habits.HELP)


def _as_typed(spelling: str) -> StringLiteral:
    r"""A pattern as it was typed, so that "\b" is a word boundary and not a backspace."""
    body = spelling.lstrip("rRuU")
    body = body[3:-3] if body[:3] in ('"""', "'''") else body[1:-1]
    if "\\\\" in body and spelling[0] not in "rR":
        raise Refused("a doubled backslash in a pattern has two readings", 'write the pattern as r"..."')
    return StringLiteral(composed(body))
