"""The vocabulary of each table and record in the evidence. It is kept with the evidence, for every later sentence."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language.cells import Layout
from reason.kernel.language.documents import Document
from reason.kernel.language.tables import Table
from reason.kernel.language.values import Record, Value
from reason.kernel.namespace import Namespace
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.meaning.vocabulary import Statement, Vocabulary
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.names import Dimension, Index, lone_name

T = TypeVar("T")

_MOST_SIBLINGS = 50
_MOST_INDEXES = 100


def _kept(make: Callable[[Value], T], value: object, evidence: IndexedEvidence) -> T:
    # The value is kept beside its names, so that its id cannot pass to another.
    if id(value) not in evidence.vocabularies:
        evidence.vocabularies[id(value)] = value, make(value)
    return evidence.vocabularies[id(value)][1]  # type: ignore[return-value]


def vocabulary_of(value: Value, evidence: IndexedEvidence) -> Vocabulary | None:
    has_names = isinstance(value, Table | list | dict) and not isinstance(value, Document)
    return _kept(Vocabulary.of, value, evidence) if has_names else None


def statement_of(layout: Layout, evidence: IndexedEvidence) -> Statement:
    return _kept(Statement, layout, evidence)


def first_items(record: dict[str, Value]) -> Iterator[tuple[str, Value]]:
    return islice(record.items(), _MOST_SIBLINGS)


def has_twin(record: Value, key: str) -> bool:
    """Whether another key of the record holds the same kind of thing, so that this one narrows a check."""
    if not isinstance(record, dict) or key not in record:
        return False
    own = _shape(record[key])
    return any(own & _shape(value) for other, value in first_items(record) if other != key)


def _shape(value: Value) -> set[Value]:
    if isinstance(value, dict):
        return {key for key, _ in first_items(value)}
    return {tuple(value.header)} if isinstance(value, Table) else {list} if isinstance(value, list) else set()


def alike_sources(evidence: IndexedEvidence) -> Dimension:
    """The sources that only their names tell from others, as with one table for each region."""
    return _kept(_alike_sources, evidence.namespace, evidence)


def _alike_sources(namespace: Namespace) -> Dimension:
    by_shape: dict[Value, dict[str, Value]] = {}
    for name in (name for name, source in namespace.sources.items() if not source.private):
        if isinstance(value := namespace.read_public((name,)), Table | Record):
            by_shape.setdefault(frozenset(_shape(value)), {})[name] = value
    alike = Dimension("label", are_sources=True)
    for group in (group for group in by_shape.values() if len(group) > 1):
        current = [name for name in group if not lone_name(name).is_one_of(lexicon.EARLIER_SOURCES)]
        for name, value in group.items():
            # Beside a baseline, or named for just what it is, a source is the one that goes without saying.
            if current != [name] and name not in getattr(value, "subject", "").split():
                alike.name(name)
    return alike


def indexes_read(terms: Iterable[Term], evidence: IndexedEvidence) -> list[Index]:
    """Of what the terms read. A report's totals come with its table, whose names would narrow them."""
    sources = dict.fromkeys(source for term in terms for source in (term.vocabulary, term.statement) if source)
    indexes = [source.index for source in sources]
    for source in sources:
        record = source.rows.at(0) if isinstance(source, Vocabulary) and len(source.rows) == 1 else None
        for value in record.values() if isinstance(record, Record) else ():
            if isinstance(value, Table) and (table := vocabulary_of(value, evidence)) and table not in sources:
                indexes.append(table.values_index)
    alike = alike_sources(evidence)
    return [*indexes, _kept(lambda each: Index(each.names.values()), alike, evidence)] if alike.names else indexes


def indexes_of(evidence: IndexedEvidence) -> list[Index]:
    """Of all that a proposer may read, down to the tables and records inside other records."""
    return _kept(_all_indexes, evidence, evidence)


def _all_indexes(evidence: IndexedEvidence) -> list[Index]:
    namespace, indexes = evidence.namespace, list[Index]()
    names = [name for name, source in namespace.sources.items() if not source.private]
    values = [namespace.read_public((name,)) for name in names]
    for value in values:
        if (vocabulary := vocabulary_of(value, evidence)) and len(indexes) < _MOST_INDEXES:
            indexes.append(vocabulary.index)
            names += getattr(value, "subject", "").split()
            values += (item for _, item in first_items(value)) if isinstance(value, dict) else ()
    names += (key for keys in namespace.holders for key in keys.split("."))
    return [*indexes, Index(lone_name(name, "field") for name in (*names, *evidence.definitions))]
