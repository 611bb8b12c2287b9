"""Rewriting the calls that are other spellings of what checks have. Python's tree goes in, and comes out."""

import ast

# Their functions are written without them.
_MODULES = {"math", "statistics", "collections", "itertools", "datetime", "date", "decimal", "fractions", "re", "np"}
_SAME = {
    **dict.fromkeys(("float", "Decimal", "Fraction"), "number"),
    **dict.fromkeys(("tuple", "iter"), "list"),
    "fromisoformat": "datetime",
    "fabs": "abs",
    "fsum": "sum",
}
_REWRITTEN = {*_SAME, "pow", "log10", "log2", "map", "filter"}
_SET_OPERATORS = {"union": ast.BitOr, "intersection": ast.BitAnd, "difference": ast.Sub}
_SET_TESTS = {"issubset": ast.LtE, "issuperset": ast.GtE}
_ITEM = "item of key"


def call(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name), list(args), [])


def _module(tree: ast.expr, shadowed: object) -> str | None:
    match tree:
        case ast.Name(id=name) if name in _MODULES and name not in shadowed:  # type: ignore[operator]
            return name
        case ast.Attribute(value=ast.Name(id="datetime"), attr="date" | "datetime" as name):
            return name
    return None


def as_lambda(function: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """The variable and the body of a function of one argument, such as `len` or `totals.get`."""
    item = ast.Name(_ITEM)
    match function:
        case ast.Lambda(args=ast.arguments(args=[only], defaults=[], kwonlyargs=[], posonlyargs=[]), body=body):
            return ast.copy_location(ast.Name(only.arg), only), body
        case ast.Attribute(value=ast.Name(id="str"), attr=method):
            return item, ast.Call(ast.Attribute(item, method), [], [])
        case ast.Name() | ast.Attribute():
            return item, ast.Call(function, [item], [])
    return None


def plainer(tree: ast.Call, shadowed: object, methods: object) -> ast.expr:
    """`tree` itself, if it is already as checks write it. `shadowed` holds the check's own names."""
    if type(tree.func) is ast.Name and tree.func.id not in _REWRITTEN:
        return tree
    match tree:
        case ast.Call(func=ast.Attribute(value=ast.Call() as found, attr="group"), args=[] | [_] as group):
            inner = _search(found, shadowed)
            return call("extract", *inner, *(group or [ast.Constant(0)])) if inner else tree
        case ast.Call(func=ast.Attribute(value=receiver, attr=name)) if module := _module(receiver, shadowed):
            if search := _search(tree, shadowed):
                return call("matches", *search)
            if (module, name) == ("re", "findall") and len(tree.args) == 2:
                return call("findall", tree.args[1], tree.args[0])
            if (module, name) == ("date", "fromisoformat"):
                return ast.Call(ast.Name("date"), tree.args, tree.keywords)
            is_own = name in methods and name != "date"  # type: ignore[operator]
            return tree if is_own else ast.Call(ast.Name(name), tree.args, tree.keywords)
        case ast.Call(func=ast.Name(id="Fraction"), args=[top, bottom], keywords=[]):
            return ast.BinOp(top, ast.Div(), bottom)
        case ast.Call(func=ast.Name(id=name)) if name in _SAME:
            return ast.Call(ast.Name(_SAME[name]), tree.args, tree.keywords)
        case ast.Call(func=ast.Name(id="pow"), args=[base, exponent], keywords=[]):
            return ast.BinOp(base, ast.Pow(), exponent)
        case ast.Call(func=ast.Name(id="log10" | "log2" as name), args=[number], keywords=[]):
            return call("log", number, ast.Constant(int(name[3:])))
        case ast.Call(func=ast.Name(id="map" | "filter" as name), args=[function, items], keywords=[]):
            if parts := as_lambda(function):
                item, tests = (parts[1], []) if name == "map" else (parts[0], [parts[1]])
                return ast.ListComp(item, [ast.comprehension(parts[0], items, tests, 0)])
        case ast.Call(func=ast.Attribute(value=left, attr=name), args=[right]) if name in _SET_OPERATORS:
            return ast.BinOp(left, _SET_OPERATORS[name](), call("set", right))
        case ast.Call(func=ast.Attribute(value=left, attr=name), args=[right]) if name in _SET_TESTS:
            return ast.Compare(left, [_SET_TESTS[name]()], [call("set", right)])
    return tree


class Pattern(ast.Constant):
    """A pattern that was typed, with what its function or flags add `before` and `after` it."""

    typed: ast.Constant
    before: str
    after: str


def _search(tree: ast.Call, shadowed: object) -> tuple[ast.expr, ast.expr] | None:
    """The text and the pattern of `re.search`, `re.match` or `re.fullmatch`."""
    match tree:
        case ast.Call(
            func=ast.Attribute(value=receiver, attr="search" | "match" | "fullmatch" as name),
            args=[ast.Constant(value=str()) as typed, text, *flags],
        ) if _module(receiver, shadowed) == "re":
            flags += (keyword.value for keyword in tree.keywords)
            if any(getattr(flag, "attr", "") not in ("I", "IGNORECASE") for flag in flags):
                return None
            pattern = Pattern(typed.value)
            pattern.typed, pattern.before = typed, "(?i)" * bool(flags) + ("" if name == "search" else "^(?:")
            pattern.after = {"search": "", "match": ")", "fullmatch": ")$"}[name]
            return text, pattern
    return None
