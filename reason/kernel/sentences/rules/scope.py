"""Whether a name is true of what a term read, and whether some names single out just that."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import compress
from operator import and_

from reason.kernel.language.columns import Column
from reason.kernel.language.values import Value
from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.meaning.vocabulary import Vocabulary
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.names import WEAK, Name
from reason.kernel.sentences.text.periods import Period, Stretch

_MOST_SIBLINGS = 2_000


def bears(term: Term, mention: Mention) -> bool:
    """Whether the mention is true of the term, or of a part of it."""
    terms = list(term.walk())
    return any(_has_name(each, mention) for each in terms) or any(is_true_of_rows(each, mention) for each in terms)


def is_of_baseline(term: Term) -> bool:
    return any(label.is_baseline for each in term.walk() for label in each.labels)


def period_of(term: Term) -> Period | None:
    """The one period that a term is of, if it is of one."""
    names = (name for each in term.walk() for name in (*each.labels, *each.fields, *each.titles))
    filters = (c for each in term.walk() for c in each.filters if not c.negated and c.relation in ("==", ">=", ">"))
    periods = {name.period for name in (*names, *(n for c in filters for n in c.names[:1])) if name.period}
    if not periods and term.vocabulary and term.rows is not None and len(term.rows) == 1:
        cells = ((field, term.vocabulary.cells(term.rows, field).at(0)) for field in term.vocabulary.time_fields)
        periods = {period for field, cell in cells if (period := term.vocabulary.periods(field).get(cell))}
    return Period(*map(max, Period(), *periods)) if periods else None


def earlier_of(first: Term, second: Term) -> int | None:
    """0 if the first is of an earlier time, and 1 if the second is."""
    if is_of_baseline(first) != is_of_baseline(second):
        return int(is_of_baseline(second))
    one, other = period_of(first), period_of(second)
    return int(one > other) if one and other and one != other else None


def _has_name(term: Term, mention: Mention) -> bool:
    if mention.stretch is None:
        return any(name in mention.names for name in term.own_names())
    bounds = {name for c in (*term.filters, *term.findings) if c.relation != "==" for name in c.names}
    names = [name for name in term.own_names() if name.period and name not in bounds]
    if not names or (mention.span and mention.span.exclusive):
        return False
    # The year may stand in a section's title, and the quarter in the row's label.
    periods = [name.period for name in names if name.period]
    periods.append(Period(*map(max, Period(), *periods)))
    is_same = any(name.stretch in (mention.stretch, mention.span) for name in names)
    return is_same or any(_lies_in(period, mention.stretch) for period in periods)


def _lies_in(period: Period, stretch: Stretch) -> bool:
    """A header may give the year alone, and leave the day to the one beside it."""
    return stretch.admits(period) and min(stretch.fields()) in period.fields()


def is_true_of_rows(term: Term, mention: Mention) -> bool:
    vocabulary, rows = term.vocabulary, term.rows
    if vocabulary is None or rows is None or not len(vocabulary.rows):
        return False
    # That there are none holds of whatever all the rows are.
    rows = rows if len(rows) else vocabulary.rows
    if mention.stretch:
        return bool(_time_cells(vocabulary, rows, mention))
    listed = _values_by_field(vocabulary, mention.group)
    for field, cells in _values_by_field(vocabulary, [mention]).items():
        found = set(_distinct(vocabulary, field, rows))
        if found <= listed[field] and found & cells:
            return True
    # A team that is named in every row, now at home and now away.
    fields = _values_by_field(vocabulary, [mention])
    return len(fields) > 1 and all(map(any, zip(*_passes(vocabulary, rows, fields), strict=True)))


def _distinct(vocabulary: Vocabulary, field: Name, rows: Column) -> list[Value]:
    everywhere = vocabulary.distinct(field)
    is_constant = len(everywhere) == 1 and None not in (vocabulary.column(field).distinct or ())
    return everywhere if is_constant else list(dict.fromkeys(vocabulary.cells(rows, field).values))


def _values_by_field(vocabulary: Vocabulary, mentions: Sequence[Mention]) -> dict[Name, set[Value]]:
    found: dict[Name, set[Value]] = {}
    for name in (name for mention in mentions for name in mention.names):
        field = name.dimension.field
        if field and field.dimension is vocabulary.fields:
            found.setdefault(field, set()).add(name.key)
    return found


def _passes(vocabulary: Vocabulary, rows: Column, wanted: dict[Name, set[Value]]) -> list[Iterator[bool]]:
    return [map(cells.__contains__, vocabulary.cells(rows, field).values) for field, cells in wanted.items()]


def _time_cells(vocabulary: Vocabulary, rows: Column, mention: Mention) -> dict[Name, set[Value]]:
    """If the period is true of all the rows: for each field that shows this, the values that lie in the period."""
    for stretches in _readings(mention):
        needed, found = set(mention.stretch.fields() if mention.stretch else ()), {}
        for field in vocabulary.time_fields if stretches else ():
            periods, cells = vocabulary.periods(field), _distinct(vocabulary, field, rows)
            given = [periods.get(cell) for cell in cells]
            are_inside = all(p and any(stretch.admits(p) for stretch in stretches) for p in given)
            if are_inside and given[0] and needed & given[0].fields():
                if not all(_has_ends(periods.values(), s) for s in stretches):
                    continue
                needed -= given[0].fields()
                found[field] = {cell for cell, p in periods.items() if p and any(s.admits(p) for s in stretches)}
        if not needed and found:
            return found
    return {}


def _readings(mention: Mention) -> Iterator[list[Stretch]]:
    """A period by itself, with those that it is listed with, or as one end of a range."""
    is_open = mention.span is not None and len(mention.group) == 1
    if mention.stretch and not is_open:
        yield [mention.stretch]
    if len(mention.group) > 1:
        yield list(dict.fromkeys(each.stretch for each in mention.group if each.stretch))
    if mention.span:
        yield [mention.span]


def _has_ends(periods: Collection[Period | None], stretch: Stretch) -> bool:
    """A range must not reach past the evidence, or it would speak for periods that nothing read."""
    ends = [stretch.first, stretch.last] if stretch.first and stretch.last and stretch.first != stretch.last else []
    if ends and stretch.first and stretch.last and stretch.first.year % 10 == 0 == (stretch.last.year + 1) % 10:
        return True
    return all(any(period and Stretch(end, end).admits(period) for period in periods) for end in ends)


def selects_rows(term: Term, mentions: Sequence[Mention], said: dict[Name, set[Value]]) -> list[Mention] | None:
    """The mentions that select just the term's rows, if they do with the values that are `said` already."""
    vocabulary, rows = term.vocabulary, term.rows
    if vocabulary is None or rows is None or not len(rows):
        return None
    wanted, used = dict(said), []
    for mention in mentions if len(rows) < len(vocabulary.rows) else ():
        if mention.stretch:
            cells = _time_cells(vocabulary, rows, mention)
        else:
            listed = _values_by_field(vocabulary, mention.group)
            cells = {f: own for f, own in listed.items() if own.issuperset(_distinct(vocabulary, f, rows))}
        for field, own in cells.items():
            wanted[field] = wanted.get(field, own) & own
        used += [mention] if cells else []
    if len(rows) == len(vocabulary.rows):
        return []
    key = frozenset((field, frozenset(cells)) for field, cells in wanted.items())
    if wanted and key not in vocabulary.counts:
        passes = reduce(lambda a, b: map(and_, a, b), _passes(vocabulary, vocabulary.rows, wanted))
        vocabulary.counts[key] = sum(1 for _ in compress(range(len(vocabulary.rows)), passes))
    return used if wanted and vocabulary.counts[key] == len(rows) else None


def saying(name: Name, mentions: Sequence[Mention], stems: Collection[str]) -> list[Mention] | None:
    """The mentions that single a name out among those beside it. `stems` are those of the whole text."""
    found: list[Mention] = []
    by_words = [m for m in mentions if name in m.names and _is_singled_out(name, m, stems)]
    if not by_words and name.dimension.kind == "label" and _has_every_word(name, stems):
        by_words = [Mention(0, 0)]
    if name.stretch and (_needs_period(name) or not by_words):
        found = [mention for mention in mentions if mention.stretch and _names_period(name, mention, mentions)]
        if not (found or any(name in mention.whole and name.dimension.kind == "value" for mention in by_words)):
            return None if _needs_period(name) or needs_words(name) else []
    return found + by_words if by_words or not needs_words(name) else None


def _has_every_word(name: Name, stems: Collection[str]) -> bool:
    """Whether a label's words are all there, in whatever order, and not just as part of a longer label's."""
    is_there = bool(name.stems) and name.stems.issubset(stems)
    return is_there and not any(name.stems < other.stems and other.stems.issubset(stems) for other in _siblings(name))


def _siblings(name: Name) -> list[Name]:
    names = name.dimension.names
    return [other for other in names.values() if other is not name] if len(names) <= _MOST_SIBLINGS else []


def _needs_period(name: Name) -> bool:
    if name.dimension.kind == "value":
        return not name.stems or any(other.stems == name.stems for other in _siblings(name))
    return any(other.stretch and other.stretch != name.stretch for other in _siblings(name))


def needs_words(name: Name) -> bool:
    """Not if they are only what every such name has, or what could be the name of any number."""
    if name.dimension.kind == "value":
        return bool(name.stems)
    if name.is_generic and (name.dimension.kind == "field" or not name.is_one_of(frozenset({"total"}))):
        return False
    if name.dimension.kind == "field":
        return True
    beside = [other for other in _siblings(name) if other.text and (other.stretch == name.stretch or not name.stretch)]
    return bool(name.stems) and (any(other.stems != name.stems for other in beside) or not _siblings(name))


def _is_singled_out(name: Name, mention: Mention, stems: Collection[str]) -> bool:
    alike = (other for other in mention.names if (other.dimension, other.is_number) == (name.dimension, name.is_number))
    rivals = [other for other in alike if other.stems != name.stems]
    if name in mention.whole:
        return True
    own = sum(stem in stems for stem in name.stems), -len(name.stems - WEAK)
    if name.dimension.kind != "label":
        return all(sum(stem in stems for stem in other.stems) < own[0] for other in rivals)
    shared = name.stems.intersection(stems)
    return all(
        (sum(stem in stems for stem in other.stems), -len(other.stems - WEAK)) < own
        for other in _siblings(name)
        if other.stems != name.stems and shared <= other.stems
    )


def _names_period(name: Name, mention: Mention, mentions: Sequence[Mention]) -> bool:
    assert mention.stretch and name.period
    if mention.span and len(mention.group) == 1:
        return mention.span.admits(name.period) and not mention.span.exclusive and mention.stretch == name.stretch
    if mention.stretch == name.stretch or mention.span == name.stretch:
        return True
    if mention.span and _lies_in(name.period, mention.span) and name.dimension.kind != "value":
        return True
    is_part = name.stretch is not None and name.stretch.fields() < mention.stretch.fields()
    if not (_lies_in(name.period, mention.stretch) or (is_part and mention.stretch.admits(name.period))):
        return False
    # Apart from it, the sentence may give the year of a month.
    stretches = [mention.stretch, *(m.stretch for m in mentions if m.stretch and not m.topics & mention.topics)]
    others = (other for other in periods_beside(name) if other and not Stretch(other, other).admits(name.period))
    return not any(all(stretch.admits(other) for stretch in stretches) for other in others)


def periods_beside(name: Name) -> Collection[Period | None]:
    if name.dimension.periods:
        return name.dimension.periods()
    own = name.stems - WEAK
    return [other.period for other in _siblings(name) if other.stems == name.stems or not (own and other.stems - WEAK)]
