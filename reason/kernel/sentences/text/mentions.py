"""Finding the evidence's names, and periods, in a text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product

from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.names import WEAK, Index, Name
from reason.kernel.sentences.text.periods import Period, Stretch, periods_in
from reason.kernel.sentences.text.tokens import Phrases, Token, stem_of, stems_of, tokenize

_BEFORE_A_PERIOD = Phrases(lexicon.BEFORE_A_PERIOD)
_LONGEST_SPELLING = 12
# A word that more names than this share singles none of them out.
_MOST_SHARING = 12
_LONGEST_PARTLY_NAMED = 4
_ORDINARY = (
    lexicon.FILLERS
    | lexicon.PLAIN_VERBS
    | {phrase[0] for phrase in lexicon.LOGIC if len(phrase) == 1}
    | {phrase[0] for phrase in lexicon.BEFORE_A_FIGURE if len(phrase) == 1}
    | {*lexicon.NUMBER_WORDS, *lexicon.ORDINALS, *lexicon.MULTIPLES, *lexicon.SCALES, *lexicon.PERCENT_NAMES}
    | {"total", "average", "mean", "median", "sum", "half"}
)
_ORDINARY_STEMS = stems_of(frozenset({"total", "average", "mean", "median", "sum"}))
_INSIDE_A_NAME = lexicon.ARTICLES | {"of", "and", "s", "for", "to", "in", "on", "from", "at", "by", "per"}
_SYNONYMS = {stem_of(word): [stem_of(each) for each in words] for words in lexicon.SYNONYMS for word in words}
_OPPOSITES = {(stem_of(a), stem_of(b)) for pair in lexicon.OPPOSITES for a, b in (pair, pair[::-1])}


class Mention:
    """The tokens from `start` to `end` could be any of the `names`, or are a `stretch` of time.

    `whole` holds the names that it gives in full.
    """

    def __init__(
        self,
        start: int,
        end: int,
        names: Sequence[Name] = (),
        whole: Collection[Name] = (),
        stretch: Stretch | None = None,
    ) -> None:
        self.start, self.end, self.names, self.whole, self.stretch = start, end, names, whole, stretch
        # The wider stretch that it is an end of, as in "since 2019" or "2017 to 2019".
        self.span: Stretch | None = None
        # Those that it is listed with, as in "EU and US", itself among them.
        self.group: list[Mention] = [self]
        # Two mentions compete for a figure if they share one of these.
        self.topics: set[object] = {name.dimension for name in names} or set(_period_topics(stretch))

    @property
    def is_field(self) -> bool:
        return any(name.dimension.kind == "field" for name in self.names)

    @property
    def is_amount(self) -> bool:
        return any(name.is_amount for name in self.names)


def _period_topics(stretch: Stretch | None) -> Iterator[str]:
    for field in stretch.fields() if stretch else ():
        yield "year" if field == 0 else "weekday" if field == 5 else "time of year"


def with_aliases(tokens: list[Token], aliases: Mapping[str, str]) -> list[Token]:
    """Each alias as the words that it stands for, which keep its place in the text."""
    known = Phrases({tuple(t.stem or t.word for t in tokenize(k)): v for k, v in aliases.items() if tokenize(k)})
    stems, result, at = [token.stem or token.word for token in tokens], list[Token](), 0
    while at < len(tokens):
        if found := known.at(stems, at):
            start, end = tokens[at].start, tokens[found[0] - 1].end
            # No alias takes away what a word such as "heaviest" claims.
            result += (
                token for token in tokens[at : found[0]] if (token.word,) in lexicon.LOGIC and found[0] == at + 1
            )
            result += (token._replace(start=start, end=end) for token in tokenize(found[1]))
            at = found[0]
        else:
            result.append(tokens[at])
            at += 1
    return result


def mentions_in(tokens: Sequence[Token], indexes: Sequence[Index], own: Collection[Name]) -> list[Mention]:
    """The longest first, in the order of the text. The check's `own` names are found by less than the others are."""
    own_by_stem: dict[str, list[Name]] = {}
    for name in own:
        for stem in name.stems:
            own_by_stem.setdefault(stem, []).append(name)
    periods = list(_periods(tokens))
    timed = {at for mention in periods for at in range(mention.start, mention.end)}
    found = [m for m in _spelt_out(tokens, indexes, own) if not timed.issuperset(range(m.start, m.end))]
    found += _by_words(tokens, [own_by_stem, *(index.by_stem for index in indexes)], own, timed)
    named = _longest([*found, *_by_initials(tokens, own)], own)
    untimed = (mention for mention in named if any(name.stretch is None for name in mention.whole))
    inside = {at for mention in untimed for at in range(mention.start, mention.end)}
    return sorted([*named, *(m for m in periods if m.start not in inside)], key=lambda mention: mention.start)


def _longest(found: Sequence[Mention], own: Collection[Name]) -> list[Mention]:
    """Of mentions that overlap, the longest. Those of just the same words become one."""
    kept: dict[int, Mention] = {}
    for mention in sorted(found, key=lambda each: (each.start - each.end, not each.whole)):
        span = range(mention.start, mention.end)
        if kept.keys().isdisjoint(span):
            kept |= dict.fromkeys(span, mention)
        elif (same := kept.get(mention.start)) and (same.start, same.end) == (mention.start, mention.end):
            # A name that is given in full beats those that the same words are only part of.
            is_equal = mention.whole or not same.whole
            names = [n for n in mention.names if n not in same.names and (is_equal or _is_apart(n, same, own))]
            same.names, same.whole = [*same.names, *names], {*same.whole, *mention.whole}
            same.topics |= {name.dimension for name in names}
    return list(dict.fromkeys(kept.values()))


def _is_apart(name: Name, mention: Mention, own: Collection[Name]) -> bool:
    """Whether it is the check's own, and of another kind than the names that the mention gives in full."""
    kinds = {(other.dimension, other.is_number) for other in mention.whole}
    return name in own and (name.dimension, name.is_number) not in kinds


def _periods(tokens: Sequence[Token]) -> Iterator[Mention]:
    words, found = [token.word for token in tokens], list(periods_in(tokens))
    while found:
        (start, end, stretch), before = found[0], words[found.pop(0).start - 1]
        between = tuple(words[end : found[0].start]) if found else ()
        is_range = between in (("-",), ("through",), ("to",), ("until",)) or (before, *between) == ("between", "and")
        if is_range:
            # "From 2018 to 2019" is a span, and also two periods to compare.
            ends = [Mention(start, end, stretch=stretch), Mention(*found[0][:2], stretch=found.pop(0).stretch)]
            yield from _as_range(*ends)
        elif relation := _BEFORE_A_PERIOD.ending_at(words, start):
            is_lower, exclusive = ">" in relation[1], "=" not in relation[1]
            edge = stretch.last if is_lower == exclusive else stretch.first
            mention = Mention(relation[0], end, stretch=stretch)
            mention.span = Stretch(edge, None, exclusive) if is_lower else Stretch(None, edge, exclusive)
            yield mention
        else:
            yield Mention(start, end, stretch=stretch)


def _as_range(first: Mention, last: Mention) -> list[Mention]:
    assert first.stretch and first.stretch.first and last.stretch and last.stretch.last
    start, end = first.stretch.first, last.stretch.last
    if end.year and not start.year:
        start = start._replace(year=end.year)
    first.span = last.span = Stretch(min(start, end, key=Period.months), max(end, start, key=Period.months))
    return [first, last]


def _spelt_out(tokens: Sequence[Token], indexes: Sequence[Index], own: Collection[Name]) -> Iterator[Mention]:
    words = [(at, token.word.replace(",", "")) for at, token in enumerate(tokens) if token.stem]
    for first, (start, _) in enumerate(words):
        spelling = ""
        for last, word in words[first : first + _LONGEST_SPELLING]:
            spelling += word
            for index in indexes:
                if spelling in index.by_spelling:
                    names = [dimension.name(key) for dimension, key in index.by_spelling[spelling]]
                    run = tokens[start : last + 1]
                    if _is_ordinary(run) and not _is_counted_outcome(tokens, start):
                        names = [name for name in names if _is_meant(name, run, own)]
                    yield from [Mention(start, last + 1, names, names)] if names else ()


def _is_counted_outcome(tokens: Sequence[Token], at: int) -> bool:
    """In "4 tests passed", the word is the name of a count."""
    return tokens[at].word in ("passed", "failed") and any(t.stem.isdecimal() for t in tokens[max(at - 2, 0) : at])


def _by_initials(tokens: Sequence[Token], own: Collection[Name]) -> Iterator[Mention]:
    """As "R&D" stands for "Research and development", and "monthly recurring revenue" for "MRR"."""
    words = [(at, token) for at, token in enumerate(tokens) if token.stem]
    for name in (name for name in own if name.dimension.kind != "value" and name.initials):
        is_short = len(name.main_stems) == 1
        if any(other.initials == name.initials for other in name.dimension.names.values() if other is not name):
            continue
        for first, (start, token) in enumerate(words):
            run = words[first : first + len(name.initials)]
            letters = "".join(each.word[0] for _, each in run)
            if letters == name.initials and all(
                len(each.word) > 2 if is_short else each.text.isupper() for _, each in run
            ):
                yield Mention(start, run[-1][0] + 1, [name], [name])
            elif token.text == name.initials.upper() and len(token.text) > 2:
                yield Mention(start, start + 1, [name], [name])


def _is_meant(name: Name, tokens: Sequence[Token], own: Collection[Name]) -> bool:
    """An ordinary word is a name only if the check uses that name, or both are written in capitals, as "US" is."""
    if name in own:
        return not all(token.is_number for token in tokens) or len(tokens) > 1 or name.dimension.kind != "field"
    return len(name.text) > 1 and name.text.isupper() and name.text == "".join(token.text for token in tokens)


def _by_words(
    tokens: Sequence[Token], postings: Sequence[Mapping[str, list[Name]]], own: Collection[Name], timed: set[int]
) -> Iterator[Mention]:
    """Names of which some words stand together, in any order and form."""
    seen: set[tuple[Name, int]] = set()
    stems = [token.stem for token in tokens]
    for at, token in enumerate(tokens):
        if not token.stem or at in timed:
            continue
        sharing = (by_stem.get(token.stem, ()) for by_stem in postings)
        names = [name for each in sharing if len(each) <= _MOST_SHARING for name in each]
        synonyms = () if any(name.is_number for name in names) else _SYNONYMS.get(token.stem, ())
        unsaid = (name for stem in synonyms if stem not in stems for name in postings[0].get(stem, ()))
        if alike := [name for name in unsaid if len(name.stems) == 1]:
            yield Mention(at, at + 1, alike, alike)
        if not names and (places := _places_for(token, postings)):
            yield Mention(at, at + 1, places, places)
        for name in names:
            if (name, at) not in seen:
                start, end, matched = _run(tokens, stems, at, name)
                seen.update((name, each) for each in range(start, end))
                if matched >= name.stems and (name in own or not _is_ordinary(tokens[start:end])):
                    yield Mention(start, end, [name], [name])
                elif part := _part(tokens, start, end, name, own):
                    yield Mention(*part, [name])


def _places_for(token: Token, postings: Sequence[Mapping[str, list[Name]]]) -> list[Name]:
    """The value Japan, for "Japanese"."""
    if token.word not in lexicon.PLACES:
        return []
    stem = stem_of(lexicon.PLACES[token.word])
    return list(dict.fromkeys(name for by_stem in postings for name in by_stem.get(stem, ()) if name.stems == {stem}))


def _run(tokens: Sequence[Token], stems: Sequence[str], at: int, name: Name) -> tuple[int, int, set[str]]:
    matched, ends = {stems[at]}, [at, at]
    for side, step in enumerate((-1, 1)):
        position = at + step
        while 0 <= position < len(tokens):
            token = tokens[position]
            if (stem := _stem_in(name, token)) and stem not in matched:
                matched.add(stem)
                ends[side] = position
            elif not _is_inside(token, name):
                break
            position += step
    return ends[0], ends[1] + 1, matched


def _stem_in(name: Name, token: Token) -> str | None:
    """A field may shorten a word, as `lifeExp` does."""
    if token.stem in name.stems:
        return token.stem
    short = (stem for stem in sorted(name.stems) if len(stem) == 3 and stem.isalpha() and token.word.startswith(stem))
    return next(short, None) if name.dimension.kind == "field" and token.word not in _ORDINARY else None


def _is_inside(token: Token, name: Name) -> bool:
    """Whether a mark or a small word could stand between two words of the name."""
    if token.stem:
        return token.word in ("of", "s") or (token.word in _INSIDE_A_NAME and token.stem in name.all_stems)
    return token.word == "-" or token.word in name.text


def _is_ordinary(tokens: Sequence[Token]) -> bool:
    return all(token.word in _ORDINARY or token.is_number or not token.stem for token in tokens)


def _part(tokens: Sequence[Token], start: int, end: int, name: Name, own: Collection[Name]) -> tuple[int, int] | None:
    """Where some of a name's words stand for it. A number beside them is left to be a figure."""
    while start < end and (tokens[start].stem.isdecimal() or not tokens[start].stem):
        start += 1
    while start < end and (tokens[end - 1].stem.isdecimal() or not tokens[end - 1].stem):
        end -= 1
    telling = name.stems - WEAK - _ORDINARY_STEMS
    words = [token.word for token in tokens[start:end] if token.stem in telling and token.word not in _ORDINARY]
    words = [word for word in words if name in own or word not in lexicon.UNITS]
    if name.dimension.kind == "value":
        # Part of a value must be written as the value has it: "elections" is no part of "re-elected".
        words = [word for word in words if word.removesuffix("s") in name.spelling]
    before, after = ([token.stem for token in side if token.stem] for side in (tokens[:start], tokens[end:]))
    beside = {*before[-1:], *(token.stem for token in tokens[start:end]), *after[:1]}
    if not words or not _OPPOSITES.isdisjoint(product(name.stems - beside, beside - name.stems)):
        return None
    if name.dimension.kind == "field" and name.per and all(token.stem != name.per for token in tokens):
        return None
    if name.dimension.kind == "value" and _is_another_name(tokens, start, end, name):
        return None
    if name not in own and (len(name.stems) > _LONGEST_PARTLY_NAMED or max(map(len, words)) < 3):
        return None
    return start, end


def _is_another_name(tokens: Sequence[Token], start: int, end: int, name: Name) -> bool:
    """Whether a strange word stands where the rest of a value would, as "Jane" does for "John Smith"."""
    field = name.dimension.field
    if field and all(token.stem in field.stems for token in tokens[start:end]):
        return True
    for at, beside, edge in ((start, start - 1, 0), (end - 1, end, -1)):
        if 0 <= beside < len(tokens) and tokens[at].stem != name.main_stems[edge]:
            other = tokens[beside]
            is_alike = other.text[0].isupper() == tokens[at].text[0].isupper()
            is_known = other.word in _ORDINARY or other.word.endswith("ed") or (field and other.stem in field.stems)
            is_known = is_known or other.stem in name.stems or (not other.text[0].isupper() and end - start > 1)
            if other.word[0].isalpha() and is_alike and not is_known:
                return True
    return False
