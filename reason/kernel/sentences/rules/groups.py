"""Figures that only say how many rows or groups there are: "the three airports", "34 of the 36"."""

from collections.abc import Iterator, Sequence

from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.rules.binding import Binding
from reason.kernel.sentences.rules.comparisons import months_apart
from reason.kernel.sentences.rules.roles import role_of, total_of
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.mentions import Mention


def counts_groups(binding: Binding, figure: Figure) -> bool:
    sentence = binding.sentence
    is_over = sentence.words[figure.start] == "over"
    is_length = figure.unit and sentence.word(figure.start - 1) in lexicon.AUXILIARIES
    if (
        is_length
        or not (figure.relation == "==" or is_over)
        or figure.form != "number"
        or figure.currency
        or figure.step != 1
    ):
        return False
    # A change "over two years" is between periods that far apart.
    apart = [months for term in binding.used_terms() if (months := months_apart(term))]
    if apart and figure.unit and figure.unit.kind == "calendar":
        return figure.value * figure.unit.size in apart
    is_whole, named = role_of(sentence, figure) == "whole", sentence.following(figure.digits + 1)
    is_definite = is_whole or is_over or sentence.word(figure.start - 1) in lexicon.DEFINITE
    sizes = {len(binding.used)} if is_definite and len(binding.used) > 1 else set()
    for term in binding.used_terms():
        sizes.update(_listed(term) if is_definite else ())
        sizes.update(_in_rows(binding, term, named, is_definite=is_definite, is_whole=is_whole))
        sizes.update(filter(None, [total_of(term)]) if is_whole else ())
    return figure.value in sizes


def _listed(term: Term) -> Iterator[int]:
    sizes = (len(term.parts), *(len(each.names) + len(each.numbers) for each in term.filters))
    return (size for size in sizes if size > 1)


def _in_rows(
    binding: Binding, term: Term, named: Sequence[Mention], *, is_definite: bool, is_whole: bool
) -> Iterator[int]:
    vocabulary = term.vocabulary
    if vocabulary is None or term.rows is None or (term.kind in ("count", "read") and not is_definite):
        return
    fields = [n for m in named[:1] for n in m.names if n.dimension is vocabulary.fields and not n.is_amount]
    is_narrowed = any(mention.names and not mention.is_field for mention in named)
    # The part cannot stand for its own whole, as it would in "4 of 4".
    is_part = is_whole and term.kind == "count" and term in binding.figures.values()
    for rows in [*([vocabulary.rows] if is_definite and not is_narrowed else ()), *(() if is_part else [term.rows])]:
        yield from () if fields else [len(rows)]
        unnamed = [field for field in vocabulary.all_fields if not field.is_amount and is_definite and not is_whole]
        yield from (len(vocabulary.distinct(field, rows)) for field in fields or unnamed)
