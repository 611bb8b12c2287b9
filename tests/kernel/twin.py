"""A second evaluator of checks: slow, row by row, and sharing no code with the kernel.

It knows numbers, text, ISO dates, booleans and collections, but no versions or reasons for being undecided.
"""

import ast
import math
import operator
import re
import statistics
from datetime import date, timedelta
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise
from typing import NamedTuple

UNKNOWN = object()
ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


class Undecided(Exception):
    pass


class Literal(str):
    """Text written in the check."""


class Amount:
    def __init__(self, size, unit=""):
        self.size, self.unit = Fraction(size), unit


class Bag(NamedTuple):
    """The items that are surely in a collection. If it is `open`, there may be more."""

    items: list
    open: bool = False
    is_set: bool = False


class Table(NamedTuple):
    """A dict. One that `counts` has 0 for a key that it lacks."""

    keys: list
    values: list
    counts: bool = False


def decide(check, evidence, chance=None):
    """True, False, or None for undecided. Any tie is undecided too, unless it is broken by `chance`."""
    outcome = maybe(truth, value(ast.parse(check, mode="eval").body, imported(evidence) | {"#chance": chance}))
    return None if outcome is UNKNOWN else outcome


def imported(data):
    if isinstance(data, dict):
        return {key: imported(field) for key, field in data.items()}
    if isinstance(data, list):
        return Bag([imported(item) for item in data])
    return Amount(str(data)) if type(data) in (int, float) else data


def need(condition):
    if not condition:
        raise Undecided


def maybe(function, *arguments):
    try:
        return function(*arguments)
    except Undecided:
        return UNKNOWN


def known(x):
    need(x is not UNKNOWN and x is not None)
    return x


def truth(x):
    if isinstance(x, str) and x.lower() in ("true", "false"):
        return x.lower() == "true"
    need(isinstance(x, bool))
    return x


def some(outcomes):
    outcomes = list(outcomes)
    need(True in outcomes or UNKNOWN not in outcomes)
    return True in outcomes


def every(outcomes):
    return not some(x if x is UNKNOWN else not x for x in outcomes)


def number(x):
    if isinstance(x, Amount):
        return x
    match = isinstance(x, str) and re.fullmatch(r"([$€]?)(\(?)(-?[\d,]+(?:\.\d+)?(?:e\d)?)\)?(%?)( thousand)?", x)
    need(match)
    currency, bracket, digits, percent, scale = match.groups()
    return Amount(
        Fraction(digits.replace(",", "")) * (-1 if bracket else 1) * (1000 if scale else 1), currency + percent
    )


def one_unit(*units):
    need(len(set(units) - {""}) <= 1)
    return max(units, default="")


def sizes(items):
    amounts = [number(item) for item in items]
    one_unit(*(amount.unit for amount in amounts))
    return [amount.size for amount in amounts]


def equal(a, b):
    known(a), known(b)
    if isinstance(a, bool) or isinstance(b, bool):
        return truth(a) == truth(b)
    if isinstance(a, str) and isinstance(b, str):
        if a != b:
            need(a.lower() != b.lower())
            x, y = maybe(number, a), maybe(number, b)
            need(Literal in (type(a), type(b)) or UNKNOWN in (x, y) or x.size != y.size)
        return a == b
    if isinstance(a, date):
        return a == b
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and every(maybe(equal, a[key], b[key]) for key in a)
    if isinstance(a, Bag) and isinstance(b, Bag):
        need(a.is_set == b.is_set)
        if a.is_set:
            return every([maybe(subset, a, b), maybe(subset, b, a)])
        a, b = listed(a), listed(b)
        return len(a) == len(b) and every(maybe(equal, x, y) for x, y in zip(a, b, strict=True))
    return operator.eq(*sizes([a, b]))


def member(x, bag):
    known(x)
    return some([*(maybe(equal, x, item) for item in bag.items), UNKNOWN if bag.open else False])


def subset(a, b):
    return every([*(maybe(member, item, b) for item in a.items), UNKNOWN if a.open else True])


def listed(bag):
    """All the items, and of a set each only once."""
    need(not known(bag).open)
    if not bag.is_set:
        return bag.items
    repeats = [(j, equal(a, b)) for j, b in enumerate(bag.items) for a in bag.items[:j]]
    return [item for j, item in enumerate(bag.items) if equal(item, item) and (j, True) not in repeats]


def has_text(test, text, part):
    need(isinstance(text, str) and isinstance(part, str))
    need(test(text, part) or not test(text.lower(), part.lower()))
    return test(text, part)


def compare(op, a, b):
    need(a is not UNKNOWN and b is not UNKNOWN)
    match op:
        case ast.Is() | ast.IsNot():
            return (a is None) == isinstance(op, ast.Is)
        case ast.Eq() | ast.NotEq():
            return equal(a, b) == isinstance(op, ast.Eq)
        case ast.In() | ast.NotIn():
            found = member(a, b) if isinstance(b, Bag) else has_text(str.__contains__, b, a)
            return found == isinstance(op, ast.In)
        case ast.LtE() if isinstance(a, Bag):
            return subset(a, b)
    return ORDERS[type(op)](*order_keys([a, b]))


def order_keys(items):
    if items and all(isinstance(item, date) for item in items):
        return items
    if items and all(isinstance(item, str) and maybe(number, item) is UNKNOWN for item in items):
        # Only plain words have an order, and only where letter case does not change it.
        for a, b in combinations(items, 2):
            need(a == b or (a.lower() != b.lower() and (a < b) == (a.lower() < b.lower())))
        return items
    return sizes(items)


def combine_sets(op, a, b):
    if isinstance(op, ast.BitOr):
        return Bag(a.items + b.items, a.open or b.open, True)
    held = [maybe(member, item, b) for item in a.items]
    kept = [item for item, found in zip(a.items, held, strict=True) if found is isinstance(op, ast.BitAnd)]
    return Bag(kept, a.open or UNKNOWN in held, True)


def compute(op, a, b):
    a, b = number(a), number(b)
    match op:
        case ast.Add():
            return Amount(a.size + b.size, one_unit(a.unit, b.unit))
        case ast.Sub():
            return Amount(a.size - b.size, one_unit(a.unit, b.unit))
        case ast.Mult():
            return Amount(a.size * b.size, one_unit(a.unit.strip("%"), b.unit.strip("%")) or a.unit or b.unit)
    need(b.size != 0)
    if isinstance(op, ast.Mod):
        return Amount(a.size % b.size, one_unit(a.unit, b.unit))
    one_unit(a.unit, b.unit.strip("%"))
    size = a.size / b.size if isinstance(op, ast.Div) else a.size // b.size
    return Amount(size, "" if a.unit == b.unit else a.unit)


def rounded(x, places):
    x = number(x)
    size = Fraction(int(abs(x.size) * 10**places + Fraction(1, 2)), 10**places)
    return Amount(size if x.size >= 0 else -size, x.unit)


def require_no_bare_percentage(items):
    amounts = [amount for item in items if (amount := maybe(number, item)) is not UNKNOWN]
    need(not {"", "%"} <= {amount.unit for amount in amounts if amount.size or amount.unit})


def total(items):
    need(items)
    return reduce(lambda a, b: compute(ast.Add(), a, b), map(number, items))


def mean(items):
    return compute(ast.Div(), total(items), Amount(len(items)))


def ranked(items, keys, reverse=False):
    """The items in the order of their keys, each with its rank."""
    return sorted(zip(order_keys(keys), items, strict=True), key=lambda pair: pair[0], reverse=reverse)


def call_with_key(name, items, key, scope):
    keys = [value(key.body, scope | {key.args.args[0].arg: item}) for item in items]
    require_no_bare_percentage(keys)
    if name == "groups":
        return grouped(keys, items, Bag)
    return placed(name, items, keys, scope["#chance"])


def grouped(keys, items, gather):
    distinct = listed(Bag([known(key) for key in keys], is_set=True))
    return Table(distinct, [gather([x for k, x in zip(keys, items, strict=True) if equal(k, key)]) for key in distinct])


def look_up(table, key, default=UNKNOWN):
    found = [maybe(equal, known(key), each) for each in table.keys]
    if some(found):
        return table.values[found.index(True)]
    return Amount(0) if table.counts and default is UNKNOWN else default


def placed(name, items, keys, chance):
    if chance:
        pairs = chance.sample(list(zip(items, keys, strict=True)), len(items))
        order = [item for _, item in ranked([x for x, _ in pairs], [k for _, k in pairs], name == "max")]
        need(order or name == "sorted")
        return Bag(order) if name == "sorted" else order[0]
    order = ranked(items, keys, name == "max")
    places = []
    for rank, item in order:
        rivals = combinations([other for other_rank, other in order if other_rank == rank], 2)
        places.append(item if all(maybe(equal, a, b) is True for a, b in rivals) else UNKNOWN)
    need(places or name == "sorted")
    return Bag(places) if name == "sorted" else places[0]


def call(name, x):
    match name:
        case "abs":
            return Amount(abs(number(x).size), number(x).unit)
        case "round":
            return rounded(x, 0)
        case "number":
            return number(x)
        case "int" | "floor" | "ceil":
            return Amount(getattr(math, name.replace("int", "trunc"))(number(x).size), number(x).unit)
        case "sqrt" | "log" | "exp":
            need(name == "exp" or number(x).size > 0 or (name == "sqrt" and number(x).size == 0))
            need(number(x).size < 100 or name != "exp")
            return Amount(getattr(math, name)(number(x).size))
        case "date":
            return date.fromisoformat(x)
        case "range":
            return Bag([Amount(n) for n in range(int(number(x).size))])
        case "list":
            return x
        case "set":
            return x._replace(is_set=True)
        case "any":
            return some([*(maybe(truth, item) for item in x.items), UNKNOWN if x.open else False])
        case "all":
            return every([*(maybe(truth, item) for item in x.items), UNKNOWN if x.open or not x.items else True])
    items = listed(x)
    match name:
        case "Counter":
            return grouped(items, items, lambda alike: Amount(len(alike)))._replace(counts=True)
        case "next":
            need(items)
            return items[0]
        case "reversed":
            return Bag(items[::-1])
        case "enumerate":
            return Bag([Bag([Amount(n), item]) for n, item in enumerate(items)])
        case "pairwise":
            return Bag([Bag(list(pair)) for pair in pairwise(items)])
    if name not in ("count", "only"):
        require_no_bare_percentage(items)
    match name:
        case "count":
            return Amount(len([known(item) for item in items]))
        case "only":
            need(len(items) == 1)
            return items[0]
        case "sum":
            return total(items)
        case "mean":
            return mean(items)
        case "variance" | "pvariance" | "stdev" | "pstdev":
            need(len(items) > (name[0] != "p"))
            unit = one_unit(*(number(item).unit for item in items))
            return Amount(getattr(statistics, name)(sizes(items)), unit if "stdev" in name else "")
    order = [item for _, item in ranked(items, items, name == "max")]
    if name == "sorted":
        return Bag(order)
    need(order)
    return mean(order[(len(order) - 1) // 2 : len(order) // 2 + 1]) if name == "median" else as_read(order[0])


def as_read(item):
    return item if maybe(number, item) is UNKNOWN else number(item)


def percentile(items, percent, method):
    need(items)
    require_no_bare_percentage(items)
    values, unit = sorted(sizes(items)), one_unit(*(number(item).unit for item in items))
    if method == "nearest_rank":
        return Amount(values[math.ceil(Fraction(percent, 100) * len(values)) - 1], unit)
    return Amount(
        statistics.quantiles(values * (2 if len(values) == 1 else 1), n=100, method="inclusive")[percent - 1], unit
    )


def method(name, x, arguments):
    if isinstance(x, Table):
        items = {
            "keys": x.keys,
            "values": x.values,
            "items": [Bag(list(p)) for p in zip(x.keys, x.values, strict=True)],
        }
        return look_up(x, *arguments) if name == "get" else Bag(items[name])
    if isinstance(x, Bag):
        found = []
        for item in listed(x):
            if equal(item, arguments[0]) and name == "index":
                return Amount(len(found))
            found.append(equal(item, arguments[0]))
        need(name == "count")
        return Amount(found.count(True))
    if name == "weekday":
        return Amount(date.fromisoformat(x).weekday())
    if name == "strftime":
        return date.fromisoformat(x).strftime(*arguments)
    result = getattr(x, name)(*arguments)
    return type(x)(result) if isinstance(result, str) else result


def comprehend(item, loops, scope):
    if not loops:
        return Bag([value(item, scope)])
    source = known(value(loops[0].iter, scope))
    items, is_open = [], source.open
    for each in listed(source) if source.is_set else source.items:
        target = loops[0].target
        names = [target.id] if isinstance(target, ast.Name) else [name.id for name in target.elts]
        inner = scope | dict(zip(names, [each] if isinstance(target, ast.Name) else each.items, strict=True))
        passes = maybe(every, [maybe(truth, value(test, inner)) for test in loops[0].ifs])
        if passes is True:
            rest = comprehend(item, loops[1:], inner)
            items, is_open = items + rest.items, is_open or rest.open
        is_open = is_open or passes is UNKNOWN
    return Bag(items, is_open)


def value(tree, scope):
    return maybe(evaluate, tree, scope)


def evaluate(tree, scope):
    def of(part):
        return value(part, scope)

    match tree:
        case ast.Constant(value=constant):
            return Literal(constant) if isinstance(constant, str) else imported(constant)
        case ast.Name(id=name):
            return scope.get(name, UNKNOWN)
        case ast.NamedExpr(target=target, value=named):
            scope[target.id] = of(named)
            return scope[target.id]
        case ast.Attribute(value=ast.BinOp(left=left, right=right), attr="days"):
            return Amount((known(of(left)) - known(of(right))).days)
        case ast.Attribute(value=record, attr="year" | "month" | "day" as key):
            return Amount(getattr(date.fromisoformat(known(of(record))), key))
        case ast.Attribute(value=record, attr=key):
            holder = known(of(record))
            return Bag([row[key] for row in holder.items]) if isinstance(holder, Bag) else holder.get(key, UNKNOWN)
        case ast.Subscript(value=ast.Call(func=ast.Name(id="Counter")) | ast.DictComp() as table, slice=key):
            return look_up(known(of(table)), of(key))
        case ast.DictComp():
            pairs = listed(comprehend(ast.Tuple([tree.key, tree.value]), tree.generators, scope))
            keys, values = ([pair.items[at] for pair in pairs] for at in (0, 1))
            return grouped(keys, values, lambda alike: alike[0])
        case ast.JoinedStr(values=parts):
            return "".join(
                known(of(getattr(part, "value", None) if isinstance(part, ast.FormattedValue) else part))
                for part in parts
            )
        case ast.Subscript(value=bag, slice=index):
            items, position = listed(of(bag)), ast.literal_eval(index)
            need(-len(items) <= position < len(items))
            return items[position]
        case ast.BoolOp(op=op, values=parts):
            return (every if isinstance(op, ast.And) else some)(maybe(truth, of(part)) for part in parts)
        case ast.UnaryOp(op=ast.Not(), operand=part):
            return not truth(of(part))
        case ast.UnaryOp(op=ast.USub(), operand=part):
            return compute(ast.Sub(), Amount(0), of(part))
        case ast.BinOp(left=left, op=op, right=right):
            a, b = known(of(left)), known(of(right))
            if isinstance(a, date):
                return a + b
            return combine_sets(op, a, b) if isinstance(a, Bag) else compute(op, a, b)
        case ast.Compare(left=left, ops=ops, comparators=others):
            sides = [of(side) for side in (left, *others)]
            return every(maybe(compare, op, sides[i], sides[i + 1]) for i, op in enumerate(ops))
        case ast.IfExp(test=test, body=chosen, orelse=otherwise):
            return of(chosen if truth(of(test)) else otherwise)
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
            return Bag([of(part) for part in parts], is_set=isinstance(tree, ast.Set))
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
            return comprehend(tree.elt, tree.generators, scope)._replace(is_set=isinstance(tree, ast.SetComp))
        case ast.Call(func=ast.Attribute(value=text, attr="startswith"), args=[start]):
            return has_text(str.startswith, of(text), of(start))
        case ast.Call(func=ast.Attribute(value=x, attr="isalpha" | "isdigit")) if of(x) is None:
            return False
        case ast.Call(func=ast.Attribute(value=x, attr=name), args=arguments):
            return method(name, known(of(x)), [known(of(argument)) for argument in arguments])
        case ast.Call(func=ast.Name(id="timedelta"), keywords=[days]):
            return timedelta(days=days.value.value)
        case ast.Call(func=ast.Name(id="extract"), args=[text, pattern]):
            need(of(text) is not UNKNOWN)
            found = re.search(pattern.value, of(text) or "")
            return found and found[0]
        case ast.Call(func=ast.Name(id="zip"), args=lists):
            return Bag([Bag(list(items)) for items in zip(*(listed(of(each)) for each in lists), strict=False)])
        case ast.Call(func=ast.Name(id="percentile"), args=[x, percent, name]):
            return percentile(listed(of(x)), percent.value, name.value)
        case ast.Call(func=ast.Name(id="correlation"), args=lists):
            for each in lists:
                require_no_bare_percentage(listed(of(each)))
            first, second = (sizes(listed(of(each))) for each in lists)
            need(len(set(first)) > 1 and len(set(second)) > 1)
            return Amount(statistics.correlation(list(map(float, first)), list(map(float, second))))
        case ast.Call(func=ast.Name(id="mode"), args=[x]):
            counts = call("Counter", known(of(x)))
            return placed("max", counts.keys, counts.values, scope["#chance"])
        case ast.Call(func=ast.Name(id="sum"), args=[ast.GeneratorExp(elt=test, generators=[*outer, loop])]):
            counted = ast.comprehension(loop.target, loop.iter, [*loop.ifs, test])
            return Amount(len(listed(comprehend(ast.Constant(1), [*outer, counted], scope))))
        case ast.Call(func=ast.Name(id="mean"), args=[ast.GeneratorExp() as tests]):
            truths = [truth(item) for item in listed(of(tests))]
            return compute(ast.Div(), Amount(sum(truths)), Amount(len(truths)))
        case ast.Call(func=ast.Name(id="about"), args=[x, y, tolerance]):
            return abs(compute(ast.Sub(), of(x), of(y)).size) <= of(tolerance).size
        case ast.Call(func=ast.Name(id="about"), args=[x, ast.Constant(value=written)]):
            return rounded(of(x), len(str(written).partition(".")[2])).size == Fraction(str(written))
        case ast.Call(func=ast.Name(id=name), args=[items], keywords=[key]):
            return call_with_key(name, listed(of(items)), key.value, scope)
        case ast.Call(func=ast.Name(id=name), args=[x]):
            return call(name, known(of(x)))
    raise NotImplementedError(ast.unparse(tree))
