"""From the text of a check to its tree. Python's parser reads it; nothing here runs it."""

import ast
import re
import warnings
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from keyword import kwlist

from reason.kernel.language import numbers
from reason.kernel.language.mistakes import as_condition
from reason.kernel.language.operations import FUNCTIONS, METHODS, combine
from reason.kernel.language.syntax import CONSTANTS, Loop, Node, comprehension
from reason.kernel.language.undecided import MAX_LENGTH, MAX_NESTING, Refused, Undecided
from reason.kernel.language.values import StringLiteral, Value, composed
from reason_contracts.errors import suggest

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
# What to write in place of a function or method that checks lack.
_INSTEAD = {
    **dict.fromkeys(("float", "int", "Decimal"), "leave it out, or write number(x): text is read as a number"),
    **dict.fromkeys(("avg", "average"), "write mean(...)"),
    **{name: f"write {name}(r.x for r in rows)" for name in ("sum", "mean", "median", "min", "max", "count")},
    "nunique": "write len(set(r.x for r in rows))",
    "str": "write text(x)",
    "list": "write [x for x in ...]",
    "get": 'write a["k"], and test with "k" in a',
}
_STRING = r"""'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?"""
_THOUSANDS = r"(?<![\w.])\d{1,3},\d{3}(?!\d)"
_NO_MARKS = "write numbers without thousands marks or units, and put a space after a comma that separates two"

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
        raise Refused(f"{marked[0]} could be one number or two", _NO_MARKS)
    if re.search(r'""\s*[rRuU]?""', code):
        raise Refused("two texts stand side by side", "put a comma or an operator between them")
    try:
        return _Translator(source).translate(ast.parse(source, "<check>", "eval").body, {})
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error) or "Exceeds the limit" in str(error):
            raise _too_deep() from None
        raise Refused("this is not an expression that a check can hold", _syntax_advice(code)) from None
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


def _syntax_advice(code: str) -> str:
    if re.search(r"&&|\|\||!(?!=)", code):
        return "write and, or and not"
    if re.search(r"(?<![=!<>])(?<!key)(?<!reverse)(?<!section)=(?!=)", code):
        return "compare with =="
    if re.search(r"[$€£]|\d%", code):
        return _NO_MARKS
    if (name := re.search(rf"\.(\d\w*|{'|'.join(kwlist)})\b", code)) and not name[1].isdigit():
        return f'write ["{name[1]}"] in place of .{name[1]}'
    return 'write a Python expression, such as tests.failed == 0; quote an odd name, as in r["Unit Price"]'


def _constant(value: Value) -> Node:
    return Node("const", (), value)


class _Translator:
    """Turns the part of Python that checks may use into nodes, and refuses the rest."""

    def __init__(self, source: str) -> None:
        self._source = source.encode()
        self._depth = self._variables = 0

    def translate(self, tree: ast.expr, scope: Scope) -> Node:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise _too_deep()
        node = self._translate(tree, scope)
        self._depth -= 1
        return node

    def _translate(self, tree: ast.expr, scope: Scope) -> Node:
        match tree:
            case ast.Constant(value=bool() | None):
                return _constant(tree.value)
            case ast.Constant(value=str(text)):
                return _constant(StringLiteral(composed(text)))
            case ast.Constant(value=int(number)):
                return _constant(numbers.bounded(number))
            case ast.Constant(value=float()):
                return _constant(numbers.exact(self._spelling(tree).replace("_", "")))
            case ast.Name(id=name) if name in CONSTANTS:
                return _constant(CONSTANTS[name])
            case ast.Name(id=name):
                return scope.get(name) or Node("path", (), (name,))
            case ast.Attribute(value=record, attr=key):
                return _get(self.translate(record, scope), _constant(StringLiteral(key)))
            case ast.Subscript(value=items, slice=ast.Slice(lower=start, upper=stop, step=step)):
                bounds = (self.translate(b, scope) if b else _constant(...) for b in (start, stop, step))
                return combine("slice", self.translate(items, scope), *bounds)
            case ast.Subscript(value=items, slice=key):
                return _get(self.translate(items, scope), self.translate(key, scope))
            case ast.BoolOp(op=op, values=operands):
                return combine(_SYMBOLS[type(op)], *(as_condition(self.translate(o, scope)) for o in operands))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return combine("not", as_condition(self.translate(operand, scope)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand):
                return _signed(isinstance(tree.op, ast.USub), self.translate(operand, scope))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _SYMBOLS:
                return combine(_SYMBOLS[type(op)], self.translate(left, scope), self.translate(right, scope))
            case ast.Compare(left=left, ops=ops, comparators=others):
                sides = pairwise(self.translate(side, scope) for side in (left, *others))
                links = [_compare(_SYMBOLS[type(op)], *pair) for op, pair in zip(ops, sides, strict=True)]
                return links[0] if len(links) == 1 else combine("and", *links)
            case ast.IfExp(test=test, body=chosen, orelse=otherwise):
                branches = (self.translate(branch, scope) for branch in (chosen, otherwise))
                return combine("if", as_condition(self.translate(test, scope)), *branches)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                listed = combine("list", *(self.translate(item, scope) for item in items))
                return combine("set", listed) if isinstance(tree, ast.Set) else listed
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                selected = self._comprehension(tree.elt, tree.generators, scope)
                return combine("set", selected) if isinstance(tree, ast.SetComp) else selected
            case ast.Call(func=ast.Name(id=name)):
                return self._function(name, tree, scope)
            case ast.Call(func=ast.Attribute(value=receiver, attr=name), keywords=[]):
                if name not in METHODS:
                    raise Refused(f"there is no method {name}", _INSTEAD.get(name) or suggest(name, METHODS))
                _check_arity(name, len(tree.args), *(bound - 1 for bound in METHODS[name].arity))
                return combine(name, *(self.translate(arg, scope) for arg in (receiver, *tree.args)))
        raise Refused(f"a check cannot hold `{self._spelling(tree)[:60]}`", "see `reason help checks`")

    def _spelling(self, tree: ast.expr) -> str:
        return self._source[tree.col_offset : tree.end_col_offset].decode()

    def _comprehension(self, item: ast.expr, clauses: list[ast.comprehension], scope: Scope) -> Node:
        loops = []
        if len(clauses) > MAX_NESTING or any(clause.is_async for clause in clauses):
            raise _too_deep()
        for clause in clauses:
            source = self.translate(clause.iter, scope)
            self._variables += 1
            variable = f"#{self._variables}"
            scope = scope | self._bind(clause.target, Node("var", (), variable, frozenset({variable})))
            loops.append(Loop(variable, source, tuple(as_condition(self.translate(f, scope)) for f in clause.ifs)))
        return comprehension(self.translate(item, scope), loops)

    def _bind(self, target: ast.expr, item: Node) -> Scope:
        if isinstance(target, ast.Name) and target.id not in CONSTANTS:
            return {target.id: item}
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refused(f"`{self._spelling(target)[:60]}` cannot be a loop variable", "use a plain name")
        parts = combine("unpack", item, _constant(len(target.elts)))
        bound = (self._bind(name, combine("get", parts, _constant(i))) for i, name in enumerate(target.elts))
        return {name: node for names in bound for name, node in names.items()}

    def _function(self, name: str, call: ast.Call, scope: Scope) -> Node:
        match name, call.args, call.keywords:
            case "fact", [ast.Constant(value=str(key))], []:
                return Node("path", (), tuple(key.split(".")))
            case "fact", _, _:
                raise Refused("fact takes one key, in quotes", 'write fact("any key")')
        if name not in FUNCTIONS:
            raise Refused(f"there is no function {name}", _INSTEAD.get(name) or suggest(name, [*FUNCTIONS, "fact"]))
        operation = FUNCTIONS[name]
        keywords = {str(keyword.arg): keyword.value for keyword in call.keywords}
        if set(keywords) - set(operation.keywords) or len(keywords) < len(call.keywords):
            raise Refused(f"{name} takes no such named argument", "see `reason help checks`")
        trees = [*call.args, *([keywords["section"]] if "section" in keywords else [])]
        _check_arity(name, len(trees), *operation.arity)
        direction = []
        if "reverse" in operation.keywords:
            direction.append(self.translate(keywords.get("reverse", ast.Constant(False)), scope))
        if "key" in keywords:
            items = trees[0] if len(trees) == 1 else ast.List(trees)
            return combine(f"{name} by", self._keyed(items, keywords["key"], scope), *direction)
        args = [self.translate(tree, scope) for tree in trees]
        if operation.takes_pattern and isinstance(trees[1], ast.Constant) and isinstance(trees[1].value, str):
            args[1] = _constant(_pattern(self._spelling(trees[1])))
        if operation.validate:
            operation.validate(args)
        if name in ("number", "date") and args[0].op == "quote":
            args[0] = combine("quoted", *args[0].args)
        elif name == "cell" and len(args) == 4 and args[3].op == "const" and args[3].value is None:
            args.pop()
        elif name == "sum" and args[0].op == "each" and _is_one(args[0].args[0]):
            name = "count"  # As in Python, counting nothing this way gives 0.
        return combine(name, *(args or [combine("list")]), *direction)

    def _keyed(self, items: ast.expr, key: ast.expr, scope: Scope) -> Node:
        match key:
            case ast.Lambda(args=ast.arguments(args=[item], defaults=[], kwonlyargs=[], posonlyargs=[])):
                variable = ast.copy_location(ast.Name(item.arg), item)
                return self._comprehension(key.body, [ast.comprehension(variable, items, [], 0)], scope)
        raise Refused("key= takes a lambda of one argument", "write key=lambda r: r.amount")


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
        raise Refused(f"{name} takes {wanted} argument(s), not {given}", "see `reason help checks`")


def _pattern(spelling: str) -> StringLiteral:
    r"""A pattern as it was typed, so that "\b" is a word boundary and not a backspace."""
    body = spelling.lstrip("rRuU")
    body = body[3:-3] if body[:3] in ('"""', "'''") else body[1:-1]
    if "\\\\" in body and spelling[0] not in "rR":
        raise Refused("a doubled backslash in a pattern has two readings", 'write the pattern as r"..."')
    return StringLiteral(composed(body))
