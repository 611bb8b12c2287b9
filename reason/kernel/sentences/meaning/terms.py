"""What a check computed, in the terms that a sentence would use: each value with its measure and its scope."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from attrs import define

from reason.kernel.language.columns import Column
from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.vocabulary import Statement, Vocabulary
from reason.kernel.sentences.text.names import PLAIN, Name, Notation


class Condition(NamedTuple):
    """A test that rows pass, or that a value was found to pass.

    It holds the `field` to one of some `names` or `numbers`, or to an `other` term. With none of these, the field is
    simply true or present. `relation` is a comparison's symbol.
    """

    field: Name | None
    relation: str = "=="
    names: tuple[Name, ...] = ()
    numbers: tuple[Fraction, ...] = ()
    other: "Term | None" = None
    negated: bool = False
    # Of a test that is none of these: the parts that it reads.
    parts: "tuple[Term, ...]" = ()


@define(eq=False, slots=False)
class Term:
    """One value, and how it came about. Inside a loop it has no value.

    `kind` is the name of a statistic, such as "mean", or one of:

    - "constant"; "read", for one cell or key; "rows"; "row"; "sorted"
    - "count", "distinct", "rank", and the quantifiers "all" and "any"
    - "difference", "ratio" and "change", each of two `parts`, where the second is what the first is measured against
    - "scaled", for its one part times a constant; "test"; and "other"
    """

    kind: str
    value: Value = None
    parts: "tuple[Term, ...]" = ()
    # The measure.
    fields: tuple[Name, ...] = ()
    # The scope: `labels` are keys, row labels and headings, and `filters` select the `rows`.
    labels: tuple[Name, ...] = ()
    filters: tuple[Condition, ...] = ()
    vocabulary: Vocabulary | None = None
    statement: Statement | None = None
    rows: Column | None = None
    # Its rows were taken by their position.
    is_picked: bool = False
    # Names that it may go by, and need not: its source, and keys that narrow nothing.
    titles: tuple[Name, ...] = ()
    # An owner's definition. Saying its name says all of the term.
    definition: Name | None = None
    # What the check found of it, where that is no number.
    findings: tuple[Condition, ...] = ()
    # The findings name every item that there is.
    is_exhaustive: bool = False
    # The numbers that the check compared it with.
    bounds: tuple[Fraction, ...] = ()
    # Numbers of the check's own that went into it.
    constants: tuple[Fraction, ...] = ()
    # Of a rank: 1 from the top or -1 from the bottom, the place, and whether it takes all the places up to that.
    direction: int = 0
    place: int = 1
    is_top: bool = False
    is_between_groups: bool = False
    # Of a breakdown, whose `fields` are its keys: what each key has, and whether it yields its keys or its "items".
    entry: "Term | None" = None
    view: str = "keys"
    # Of a breakdown and of what is made from it: one of its keys.
    key: "Term | None" = None
    # Of one of a breakdown's items: its key and what that has.
    pair: "tuple[Term, Term] | None" = None
    # It is this part of the date in its field, such as the "month".
    date_part: str | None = None
    notation: Notation = PLAIN
    # The check multiplied the value by this, only to convert it; rounded it to this; or dropped its minus sign.
    factor: Fraction = Fraction(1)
    rounded: Fraction | None = None
    was_negative: bool = False

    def but(self, **changes: Value) -> "Term":
        """A copy, with some fields changed."""
        other = object.__new__(Term)
        other.__dict__ = self.__dict__ | changes
        return other

    def walk(self) -> "Iterator[Term]":
        """This term and all that went into it."""
        yield self
        for part in self.parts:
            yield from part.walk()
        for condition in (*self.filters, *self.findings):
            for part in (*condition.parts, *filter(None, [condition.other])):
                yield from part.walk()

    def own_names(self) -> Iterator[Name]:
        yield from (*self.fields, *self.labels, *self.titles, *filter(None, [self.definition]))
        yield from self.key.fields if self.key else ()
        for condition in (*self.filters, *self.findings):
            yield from (*condition.names, *filter(None, [condition.field]))

    def is_like(self, other: "Term") -> bool:
        """Whether both are the same reading, written twice."""
        mine, theirs = ([name.key for term in each.walk() for name in term.own_names()] for each in (self, other))
        return (self.kind, self.value) == (other.kind, other.value) and mine == theirs


class Contrast(NamedTuple):
    """Two terms that the check sets against each other, and the term that measures the gap, if any does."""

    first: Term
    second: Term
    gap: Term | None = None


class Meaning(NamedTuple):
    """`roots` are the terms that the check's deciding conditions are about."""

    roots: list[Term]
    contrasts: list[Contrast]
    quotes: list[str]
