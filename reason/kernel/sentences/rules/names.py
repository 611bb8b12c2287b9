"""What a sentence names, the check bears out."""

from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.rules.scope import bears, is_true_of_rows
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.mentions import Mention
from reason.kernel.sentences.text.periods import Stretch, periods_in

NOT_IN_EVIDENCE = "take it out, or check it; the owner can give it with --task or --alias"


def require_names_borne(binding: Binding) -> None:
    sentence = binding.sentence
    for mention in (each for each in sentence.mentions if each.start not in binding.quoted):
        if mention.is_field:
            _require_range(binding, mention)
        if _is_borne(binding, mention):
            binding.tie(mention)
        elif mention.stretch:
            _require_in_background(binding, mention, mention.stretch)
        elif not (_is_harmless_field(binding, mention) if mention.is_field else _is_harmless_value(binding, mention)):
            what = "measures something else" if mention.is_field else "is not limited to that"
            raise misfit(f"the sentence names {sentence.quoted(mention)}, and the check {what}")
    if lexicon.TOTALLING.isdisjoint(sentence.words):
        _require_context_borne(binding)


def _require_range(binding: Binding, mention: Mention) -> None:
    """What holds "in both subjects" or of "the other warehouses" is not shown by one, nor by all of them together."""
    sentence = binding.sentence
    word, fields = sentence.word(mention.start - 1), [name for name in mention.whole if not name.is_amount]
    if word not in ("both", "every", "each", "all", "other") or not fields or sentence.word(mention.start - 2) == "any":
        return
    is_named = any(name.dimension.field in fields for each in sentence.mentions for name in each.names)
    filters = (condition for term in binding.used_terms() for condition in term.filters)
    is_one = any(each.field in fields and each.names and each.relation == "==" and not each.negated for each in filters)
    is_pooled = word == "both" and not any(
        term.kind in ("all", "distinct") or term.is_exhaustive for term in binding.terms
    )
    if not is_named and (is_one or (is_pooled and lexicon.TOTALLING.isdisjoint(sentence.words))):
        raise misfit(
            f'the sentence says "{word}" of {sentence.quoted(mention)}, and the check does not test each of them'
        )


def _is_borne(binding: Binding, mention: Mention) -> bool:
    if not any(bears(term, mention) for term in binding.used):
        return False
    # "2016-19" is not borne out by reading 2017 to 2019.
    stretch, terms = mention.stretch, list(binding.used_terms())
    if stretch is None or stretch.first == stretch.last or any(is_true_of_rows(term, mention) for term in terms):
        return True
    ends = [Mention(0, 0, stretch=Stretch(end, end)) for end in (stretch.first, stretch.last)]
    is_one_name = any(name.stretch == stretch for term in terms for name in term.own_names())
    return is_one_name or all(any(bears(term, end) for term in binding.used) for end in ends)


def _require_context_borne(binding: Binding) -> None:
    """Under the heading "EU", a reader takes a figure to be the EU's."""
    for text in binding.context:
        for mention in (each for each in text.mentions if each in binding.inherited):
            is_limit = could_tell(binding, mention.stretch) if mention.stretch else _is_limit(mention)
            if is_limit and not any(bears(term, mention) for term in binding.used):
                message = f"the sentence stands under {text.quoted(mention)}, and the check is not limited to that"
                raise misfit(message, 'say "overall", or limit the check')


def _is_limit(mention: Mention) -> bool:
    return all(name.dimension.kind == "value" for name in mention.names)


def could_tell(binding: Binding, stretch: Stretch) -> bool:
    """Whether the evidence that was read gives such periods at all."""
    periods = [name.period for term in binding.used_terms() for name in term.own_names()]
    for vocabulary in filter(None, (term.vocabulary for term in binding.used_terms())):
        periods += (next(iter(vocabulary.periods(field).values()), None) for field in vocabulary.time_fields)
    return any(period and min(stretch.fields()) in period.fields() for period in periods)


def _require_in_background(binding: Binding, mention: Mention, stretch: Stretch) -> None:
    """A period that a title or the task gives is what all of the evidence is about."""
    sources = (each for term in binding.used_terms() for each in (term.vocabulary, term.statement) if each)
    starts = (found.stretch.first for source in sources for found in periods_in(source.titles))
    titles = [start.filled() for start in starts if start]
    is_title = any(stretch.fields() <= period.fields() and stretch.admits(period) for period in titles)
    wanted, is_known = mention.span or stretch, could_tell(binding, stretch)
    asked = [each for m in binding.task.mentions for each in (m.stretch, m.span) if each]
    is_asked = wanted in asked or (not is_known and any(wanted.is_same_time(each) for each in asked))
    if is_title or (is_asked and not _would_narrow(binding, wanted)):
        binding.tie(mention)
    elif is_known:
        message = f"the sentence names {binding.sentence.quoted(mention)}, and the check is not limited to that period"
        raise misfit(message, "correct the sentence, or limit the check")
    else:
        raise misfit(
            f"the sentence names {binding.sentence.quoted(mention)}, and nothing that was read gives that period",
            NOT_IN_EVIDENCE,
        )


def _would_narrow(binding: Binding, stretch: Stretch) -> bool:
    """Whether the check reads under another such period, or this one would select only some of a table's rows."""
    widest = min(stretch.fields())
    for term in binding.used_terms():
        if any(n.period and widest in n.period.fields() and n.dimension.kind != "value" for n in term.own_names()):
            return True
        vocabulary = term.vocabulary
        for field in vocabulary.time_fields if vocabulary else ():
            assert vocabulary
            inside = {stretch.admits(p) for p in vocabulary.periods(field).values() if p and widest in p.fields()}
            if len(inside) > 1 and ("?" in binding.task.text or field.is_one_of(lexicon.WHEN)):
                return True
    return False


def _is_harmless_value(binding: Binding, mention: Mention) -> bool:
    """Whether a value or a label that the check does not use could be there without narrowing the sentence."""
    sentence = binding.sentence
    tokens = sentence.tokens[mention.start : mention.end]
    is_background = all(token.stem in binding.background for token in tokens if token.stem)
    is_label = all(name.dimension.kind == "label" and not name.dimension.are_sources for name in mention.names)
    if mention.whole:
        is_general = is_background or all(name.is_generic for name in mention.names)
        return (is_label and is_general) or binding.is_in_task(mention, 2)
    # Part of a value names it where it is capitalised, or stands where a scope would.
    before = sentence.word(mention.start - 1)
    is_proper = tokens[0].text[0].isupper() or before in lexicon.PREPOSITIONS or before in ("than", "and", "against")
    return is_label or is_background or len(mention.names) > 2 or not is_proper


def _is_harmless_field(binding: Binding, mention: Mention) -> bool:
    """Whether a field that the check does not use could be there without being taken for one that it does."""
    word = binding.sentence.words[mention.end - 1]
    if binding.is_in_task(mention):
        return True
    if mention.whole and not mention.is_amount and _labels_anothers_value(binding, mention):
        return False
    # "Players" names the rows, and "moved" says what they did, unless that is just how the field is named.
    is_inflected = word.endswith(("s", "ed")) and not any(name.text.lower().endswith(word) for name in mention.whole)
    is_rival = bool(mention.whole) and not is_inflected and _has_unsaid_field(binding)
    if all(name.is_amount for name in mention.names) and not all(name.is_generic for name in mention.names):
        return _is_only_a_noun(binding, mention) and (word.endswith("s") or not is_rival)
    # "Game" and "month" say what a row is, unless a figure is given in them.
    is_row = all(name.is_one_of(lexicon.ROW_NAMES) for name in mention.whole)
    is_row = is_row or binding.sentence.word(mention.start - 1) in ("every", "each", "any", "other")
    is_row = is_row or word in lexicon.CALENDAR_UNITS - {"year"}
    figure = binding.sentence.figure_at.get(mention.start - 1)
    term = binding.figures.get(figure.digits) if figure else None
    is_row = is_row and not (term and term.kind == "difference")
    return not ((is_rival and not is_row) or _is_counted_wrongly(binding, mention))


def _labels_anothers_value(binding: Binding, mention: Mention) -> bool:
    """As "region" does in "the Widget region", where Widget is a product."""
    sentence = binding.sentence
    after = mention.end + (sentence.word(mention.end) in ("of", "was", "is"))
    said = {name for each in sentence.mentions for name in each.names}
    is_plural = sentence.words[mention.end - 1].endswith("s") and not any(n.text.endswith("s") for n in mention.whole)
    for value in () if is_plural else filter(None, map(sentence.mention_at.get, (mention.start - 1, after))):
        fields = {name.dimension.field for name in value.whole}
        if value.start in binding.tied and fields and None not in fields and said.isdisjoint(fields):
            return True
    return False


def _is_only_a_noun(binding: Binding, mention: Mention) -> bool:
    """As "flights" is in "JFK flights covered 5 million miles", where miles are the measure."""
    sentence = binding.sentence
    word, before, after = sentence.words[mention.end - 1], sentence.word(mention.start - 1), sentence.word(mention.end)
    measures = [m for m in sentence.mentions if m.start in binding.tied and any(name.is_number for name in m.names)]
    has_measure = bool(measures) or (not mention.whole and len(mention.names) > 1)
    is_noun = word.endswith("s") or before in ("per", "a", "each") or not mention.whole
    is_modified = any(m.end == mention.start and not sentence.words[m.end - 1].endswith("ed") for m in measures)
    is_head = after in ("was", "were", "is", "are") or (bool(mention.whole) and (is_modified or after == "that"))
    is_verb = before in lexicon.AUXILIARIES and sentence.word(mention.start - 2) in ("and", "or")
    is_listed = any(m.group is mention.group for m in measures)
    return has_measure and is_noun and not (is_head or is_verb or is_listed)


def _has_unsaid_field(binding: Binding) -> bool:
    tested = (each.field for term in binding.used_terms() for each in (*term.filters, *term.findings))
    fields = {*tested, *(field for term in binding.used for field in term.fields)}
    said = {name for mention in binding.sentence.mentions for name in mention.names}
    return any(field and not field.is_time for field in fields - said)


def _is_counted_wrongly(binding: Binding, mention: Mention) -> bool:
    """Three rows are not "3 customers" if two of them have one customer."""
    sentence = binding.sentence
    start = mention.start
    while (value := sentence.mention_at.get(start - 1)) and value.names and not value.is_field:
        start = value.start
    figure = sentence.figure_at.get(start - 1 - (sentence.word(start - 1) == "different"))
    term = binding.figures.get(figure.digits) if figure else None
    if term is None or term.kind != "count" or term.vocabulary is None or term.rows is None:
        return False
    fields = [name for name in mention.whole if name.dimension is term.vocabulary.fields]
    return bool(fields) and all(len(term.vocabulary.distinct(field, term.rows)) != term.value for field in fields)
