"""Whether a figure, with its sign, scale and unit, is a term's value."""

from collections.abc import Iterator
from fractions import Fraction

from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.binding import Binding, misfit, shown
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure, header_notation
from reason.kernel.sentences.text.names import PLAIN, Notation
from reason.kernel.sentences.text.tokens import stem_of, stems_of

_COUNTS = ("count", "distinct")
_OWNERS_WORD = "or the owner can give it with --task"


def in_figures_terms(figure: Figure, term: Term, value: Fraction, header: Notation = PLAIN) -> Iterator[Fraction]:
    """Each amount that `value` could be written as, in the figure's form, scale and unit."""
    notation, is_ratio = term.notation, term.kind in ("ratio", "change")
    is_summary = term.kind in ("difference", "mean", "rank", "sum")
    is_fraction = is_ratio or (is_summary and any(part.kind in ("ratio", "change") for part in term.parts[:1]))
    is_times_100 = abs(term.factor) == 100
    if figure.form in ("percent", "points") or header.percent:
        if is_fraction or (abs(value) <= 1 and not notation.percent and (notation.rate or is_times_100)):
            yield value * 100
        if notation.percent or (notation.rate and not (is_ratio or is_times_100)):
            yield value
    elif figure.form == "fraction":
        yield from [value] if is_ratio or notation.rate else ()
        yield from [value / 100] if notation.percent else ()
    elif figure.form == "one in":
        yield from [max(value, 1 / value)] if is_ratio and value > 0 else ()
    elif figure.form == "multiple":
        yield from [value] if term.kind == "ratio" else [value + 1] if term.kind == "change" else ()
    elif figure.form != "vague":
        amount = value * figure.per * Fraction(10) ** (notation.scale - header.scale)
        unit = figure.unit or header.unit
        if unit and notation.unit and unit.kind == notation.unit.kind:
            amount *= notation.unit.size / unit.size
        yield amount
        if figure.is_bare and not header.scale and not (unit and notation.unit):
            yield value * figure.per
            yield from [value * 100] if is_fraction and is_times_100 and figure.per == 1 else ()


def matching_value(binding: Binding, figure: Figure, term: Term, value: Fraction) -> bool:
    header, scale = header_notation(binding.sentence.tokens, figure), binding.task_notation.scale
    values = [value, *([term.rounded * value / term.value] if term.rounded is not None and term.value else [])]
    if scale and not term.notation.scale and figure.scale and term.kind not in _COUNTS:
        values += [each * 10**scale for each in values]
    if figure.scale and not figure.value:
        return False
    return any(figure.fits(amount) for each in values for amount in in_figures_terms(figure, term, each, header))


def require_units(binding: Binding, figure: Figure, term: Term) -> None:
    notation, quoted = term.notation, binding.sentence.quoted(figure)
    currency = figure.currency or header_notation(binding.sentence.tokens, figure).currency
    known = notation.currency or _currency_in_rows(term) or binding.task_notation.currency
    if currency and (currency != known or term.kind in _COUNTS or notation.percent):
        gives = f"is in {known}" if known and term.kind not in _COUNTS else "gives no such currency"
        raise misfit(f"the sentence has {quoted}, and the evidence {gives}", f"leave the currency out, {_OWNERS_WORD}")
    unit = notation.unit or binding.task_notation.unit
    is_known = figure.unit and unit and unit.kind == figure.unit.kind and (notation.unit or unit == figure.unit)
    if figure.unit and not (is_known or _is_unit_implied(binding, figure, term)):
        hint = f"leave the unit out, {_OWNERS_WORD}"
        raise misfit(f"the sentence has {quoted}, and the evidence gives no such unit", hint)
    if not figure.unit and notation.unit and term.kind not in (*_COUNTS, "ratio", "change"):
        _require_no_other_unit(binding, figure, notation.unit)


def _require_no_other_unit(binding: Binding, figure: Figure, unit: lexicon.Unit) -> None:
    """As in "the mass in kilograms was 3,701". A header's unit of the same kind has been converted to."""
    sentence = binding.sentence
    in_header = header_notation(sentence.tokens, figure).unit
    for at, word in enumerate(sentence.words[: figure.start]):
        is_free = (
            at not in sentence.figure_at and at not in sentence.mention_at and sentence.word(at - 1) in ("in", "(")
        )
        said = lexicon.UNITS.get(word) if is_free and sentence.parts[at] == sentence.parts[figure.start] else None
        is_converted = said and said == in_header and said.kind == unit.kind
        if said and said != unit and not is_converted and word not in lexicon.CALENDAR_UNITS | {"second"}:
            raise misfit(f'the sentence gives {sentence.quoted(figure)} in "{word}", and the evidence does not')


def _is_unit_implied(binding: Binding, figure: Figure, term: Term) -> bool:
    """The unit is a word in one of the term's names, or the term counts days or takes one year from another."""
    assert figure.unit
    is_inside = binding.sentence.word(figure.end - 1) in lexicon.UNITS
    stem = stem_of(binding.sentence.word(figure.end - is_inside))
    if any(stem in name.all_stems for each in term.walk() for name in each.own_names()):
        return True
    if stem == "year" and term.kind not in (*_COUNTS, "ratio", "change") and _is_in_years(term):
        return True
    if term.kind == "difference":
        return stem == "year" and any(field.is_time for field in term.parts[0].fields)
    # "On four days" counts rows, and "were four days late" does not.
    is_length = binding.sentence.word(figure.start - 1) in lexicon.AUXILIARIES | {"by", "took", "lasted"}
    is_length = is_length and binding.sentence.word(figure.start - 2) != "there"
    return (
        term.kind in _COUNTS
        and stem in stems_of(lexicon.CALENDAR_UNITS)
        and not is_length
        and _has_a_period_each(term, stem)
    )


def _has_a_period_each(term: Term, unit: str) -> bool:
    """Four rows are "4 months" only if no two are of one month, as far as their dates can tell."""
    vocabulary = term.vocabulary
    if term.kind != "count" or vocabulary is None or term.rows is None:
        return True
    counts = []
    for field in vocabulary.time_fields:
        periods = map(vocabulary.periods(field).get, vocabulary.distinct(field, term.rows))
        if (known := {period.containing(unit) for period in periods if period}) and None not in known:
            counts.append(len(known))
    return not counts or term.value in counts


def _is_in_years(term: Term) -> bool:
    fields = [field for each in term.walk() for field in each.fields if field.is_amount]
    names = [stems_of(frozenset(words)) for words in lexicon.IN_YEARS]
    return bool(fields) and all(field.stems in names and not field.notation.unit for field in fields)


def _currency_in_rows(term: Term) -> str | None:
    """From a field named "currency", where all the rows that were read have the same one."""
    for each in term.walk():
        if each.vocabulary is None or each.rows is None:
            continue
        for field in (field for field in each.vocabulary.all_fields if field.stems == {stem_of("currency")}):
            if len(found := each.vocabulary.distinct(field, each.rows)) == 1:
                return lexicon.CURRENCIES.get(str(found[0]).lower())
    return None


def describe(term: Term) -> str:
    assert term.value is not None
    if term.kind in ("ratio", "change") and not term.notation.currency:
        return f"{shown(term.value)}, or {shown(round(term.value * 100, 2))}%"
    scale = next((word for word, power in lexicon.SCALES.items() if power == term.notation.scale), "")
    unit = next((word for word, unit in lexicon.UNITS.items() if unit == term.notation.unit), "")
    return " ".join(filter(None, (shown(term.value) + ("%" if term.notation.percent else ""), scale, unit)))
