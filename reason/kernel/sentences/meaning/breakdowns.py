"""A breakdown as a sentence sees it: the value at a key is that of the rows which have the key."""

from collections.abc import Sequence
from fractions import Fraction

from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.conditions import constants
from reason.kernel.sentences.meaning.terms import Condition, Term
from reason.kernel.sentences.text.names import Notation


def term_of(op: str, args: Sequence[Term]) -> Term | None:
    """None if the operation is about no breakdown."""
    first = args[0] if args else Term("other")
    if op in ("groups", "Counter"):
        rows = _all_rows(first)
        return first.but(value=None, entry=rows if op == "groups" else _count(rows), view="keys", key=key_of(first))
    if (
        first.pair
        and first.kind != "rows"
        and op == "get"
        and args[1].kind == "constant"
        and args[1].value in (0, 1, -1)
    ):
        return first.pair[int(args[1].value)].but(value=None) if first.kind != "sorted" else None
    if first.entry is None:
        return None
    if op in (".keys", ".items"):
        return first.but(value=None, view=op[1:])
    if op == ".values":
        return first.but(
            value=None,
            fields=(),
            parts=(*first.parts, first.entry),
            entry=None,
            pair=None,
            notation=first.entry.notation,
        )
    if op == ".most_common":
        ranked = first.but(kind="sorted", value=None, fields=(), parts=(*first.parts, first.entry), direction=1)
        return ranked.but(entry=None, pair=item_of(first.but(view="items")).pair)
    if op in ("get", ".get") and first.view == "keys" and first.kind == "rows":
        if args[1].kind == "constant":
            return entry_for(first, args[1].value)
        # A key that is not a loop's own comes from somewhere, which the sentence must say.
        is_own = args[1].kind == "read" and args[1].value is None
        return first.entry.but(value=None, parts=(*first.entry.parts, *(() if is_own else args[1:2])))
    return None


def _all_rows(keyed: Term) -> Term:
    return keyed.but(kind="rows", value=None, fields=(), date_part=None, rows=None, notation=Notation())


def _count(rows: Term) -> Term:
    return rows.but(kind="count", factor=Fraction(1))


def by_count(keys: Term) -> Term:
    """The keys, to be ranked by how often each occurs."""
    return keys.but(kind="rows", value=None, fields=(), parts=(*keys.parts, _count(_all_rows(keys))), key=key_of(keys))


def key_of(keys: Term) -> Term:
    """A number in a column of months stands for that month."""
    key = item_of(keys.but(entry=None))
    is_month = len(key.fields) == 1 and key.fields[0].is_one_of(frozenset({"month"}))
    return key.but(date_part=key.date_part or "month") if is_month else key


def entry_for(breakdown: Term, key: Value) -> Term:
    assert breakdown.entry
    field = breakdown.fields[0] if len(breakdown.fields) == 1 else None
    names, numbers = constants(breakdown.key or breakdown, field, key if isinstance(key, list) else [key])
    filters = (*breakdown.entry.filters, *(f for f in breakdown.filters if f not in breakdown.entry.filters))
    own = [Condition(field, "==", names, numbers)] if field else [Condition(None, names=(name,)) for name in names]
    own += [Condition(None, numbers=(number,)) for number in numbers if not field]
    return breakdown.entry.but(value=None, filters=(*filters, *own), rows=None)


def item_of(source: Term) -> Term:
    """What a loop's variable stands for."""
    kind = "read" if source.fields else "row"
    item = Term(
        kind, fields=source.fields, vocabulary=source.vocabulary, notation=source.notation, date_part=source.date_part
    )
    return item.but(pair=(item, source.entry)) if source.entry and source.view == "items" else item
