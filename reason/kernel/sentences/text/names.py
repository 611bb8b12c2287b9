"""A name that the evidence has, and what its words say of periods and units."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from reason.kernel.language.values import Value
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.lexicon import Unit
from reason.kernel.sentences.text.periods import Period, Stretch, periods_in
from reason.kernel.sentences.text.tokens import Token, folded, stems_of, tokenize

# Of a field with more values than this, a value is only found when it is written out whole.
MOST_SPLIT_INTO_WORDS = 2_000
_GENERIC, WEAK = stems_of(lexicon.GENERIC_NAMES), stems_of(lexicon.WEAK_WORDS)
_OF_A_PERIOD = stems_of(frozenset({"fiscal", "year"}))
_FOOTNOTE = re.compile(r"(?<=\S)\s*(?:\(\d(?:,\s*\d)*\)|\[\w\])")
_NOT_SPELLING = re.compile(r"[^\w\0.]|_|(?<!\d)\.|\.(?!\d)")
_PLAIN_WORDS = (
    lexicon.ARTICLES | lexicon.PREPOSITIONS | lexicon.AUXILIARIES | {"and", "or", "s", "st", "nd", "rd", "th"}
)


class Notation(NamedTuple):
    """How numbers are written: in which `scale`, as a power of ten, and in what. A `rate` may be 35 or 0.35."""

    scale: int = 0
    currency: str | None = None
    unit: Unit | None = None
    percent: bool = False
    rate: bool = False

    def over(self, other: "Notation") -> "Notation":
        """This, with whatever it leaves open taken from `other`."""
        return Notation(*(mine or theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[arg-type]


PLAIN = Notation()


def spellings(texts: Iterable[str]) -> list[str]:
    """Each text's letters and digits, which are the same however it is spaced, punctuated or capitalised."""
    return _NOT_SPELLING.sub("", folded("\0".join(text.replace("\0", "") for text in texts))).split("\0")


def notation_of(tokens: Sequence[Token]) -> tuple[Notation, set[int]]:
    """What a header or a title says of its numbers, and the positions of the tokens that say it."""
    found, taken, words = Notation(), set(), ["", *(token.word for token in tokens), ""]
    for at, word in enumerate(words[1:-1]):
        before, after = words[at], words[at + 2]
        is_suffix = at > 0 and after in ("", ")", "]", "/")
        if word in lexicon.CURRENCIES and word != "cent":
            own = Notation(currency=lexicon.CURRENCIES[word])
        elif word in lexicon.SCALES or word == "000":
            own = Notation(lexicon.SCALES.get(word, 3))
        elif word in lexicon.SCALE_LETTERS and (before in lexicon.CURRENCIES or (is_suffix and word == "k")):
            own = Notation(lexicon.SCALE_LETTERS[word])
        elif word in lexicon.PERCENT_NAMES:
            own = Notation(percent=True)
        elif word in lexicon.UNITS and before != "per" and _is_meant_as_unit(word, before, is_suffix=is_suffix):
            own = Notation(unit=lexicon.UNITS[word])
        else:
            found = found._replace(rate=found.rate or word in lexicon.RATE_NAMES)
            continue
        found = found.over(own)
        taken.add(at)
    return found, taken


def _is_meant_as_unit(word: str, before: str, *, is_suffix: bool) -> bool:
    """A field named "day" holds dates, and "stay (days)" a length of time."""
    if word in lexicon.CALENDAR_UNITS or word == "second":
        return is_suffix and (word.endswith("s") or before == "(")
    return is_suffix or len(word) > 3


class Dimension:
    """Names among which a sentence chooses: a table's fields, a field's values, or the labels down or across it."""

    def __init__(
        self, kind: Literal["field", "value", "label"], field: "Name | None" = None, *, are_sources: bool = False
    ) -> None:
        self.kind, self.field, self.are_sources = kind, field, are_sources
        self.names: dict[Value, Name] = {}
        # For the values of a field of times, which are not all made into names.
        self.periods: Callable[[], Collection[Period | None]] | None = None

    def name(self, key: Value, text: str | None = None) -> "Name":
        if key not in self.names:
            self.names[key] = Name(str(key) if text is None else text, self, key)
        return self.names[key]


class Name:
    """`stems` are its words, apart from any `stretch` of time and `notation` in it. `key` is as the evidence has it."""

    def __init__(self, text: str, dimension: Dimension, key: Value) -> None:
        self.text, self.dimension, self.key = text, dimension, key
        # Of a field.
        self.is_number = self.is_time = False
        tokens = tokenize(_FOOTNOTE.sub("", text))
        self.stretch: Stretch | None = None
        timed: set[int] = set()
        for found in periods_in(tokens):
            timed.update(range(found.start, found.end))
            self.stretch = _joined(self.stretch, found.stretch)
        self.notation, noted = (Notation(), set()) if dimension.kind == "value" else notation_of(tokens)
        words = [(at, token) for at, token in enumerate(tokens) if token.stem and at not in timed]
        content = [(at, token) for at, token in words if token.word not in _PLAIN_WORDS] or ([] if timed else words)
        proper = [token for at, token in content if at not in noted] or ([] if timed else [t for _, t in content])
        self.stems = frozenset(token.stem for token in proper)
        # In their order, without any remark in brackets.
        bracket = next((token.start for token in tokens[1:] if token.word == "("), len(text))
        self.main_stems = [token.stem for token in proper if token.start < bracket] or [token.stem for token in proper]
        self.all_stems = frozenset(token.stem for _, token in words)
        # What it is for each of, as in "GDP per capita".
        self.per = next((after.stem for (_, token), (_, after) in pairwise(words) if token.word == "per"), None)

    def __repr__(self) -> str:
        return f"<Name {self.text}>"

    @cached_property
    def is_generic(self) -> bool:
        return self.stems - (_OF_A_PERIOD if self.stretch else frozenset()) <= _GENERIC

    @cached_property
    def is_amount(self) -> bool:
        """Whether it is a field of quantities, and not of numbers that only label a row."""
        is_label = self.is_time or (self.stems <= stems_of(lexicon.SEQUENCE_NAMES | lexicon.RANK_NAMES | {"id"}))
        return self.is_number and not is_label

    @property
    def is_baseline(self) -> bool:
        """Whether it is a source that gives an earlier state of another."""
        return self.dimension.are_sources and self.is_one_of(lexicon.EARLIER_SOURCES)

    @cached_property
    def initials(self) -> str:
        """Of a name of several words; or its one word, if that is in capitals."""
        if len(self.main_stems) > 1:
            return "".join(stem[0] for stem in self.main_stems)
        word = self.text.partition(" ")[0]
        return word.lower() if word.isupper() and word.isalpha() and len(word) > 2 else ""

    @cached_property
    def spelling(self) -> str:
        return spellings([self.text])[0]

    @cached_property
    def period(self) -> Period | None:
        return self.stretch.first.filled() if self.stretch and self.stretch.first else None

    def is_one_of(self, words: frozenset[str]) -> bool:
        return not self.all_stems.isdisjoint(stems_of(words))


def _joined(earlier: Stretch | None, later: Stretch) -> Stretch:
    """Headers that are stacked may give the day in one row and the year in the next."""
    if earlier and earlier.first and later.first and earlier.fields().isdisjoint(later.fields()):
        period = Period(*map(max, earlier.first, later.first))
        return Stretch(period, period)
    return earlier or later


@lru_cache(maxsize=256)
def source_name(text: str) -> Name:
    return lone_name(text, "field")


def lone_name(text: str, kind: Literal["field", "value", "label"] = "value") -> Name:
    return Dimension(kind).name(text)


class Index:
    """Names by their whole spelling, and by each of their words."""

    def __init__(self, names: Iterable[Name] = ()) -> None:
        self.by_spelling: dict[str, list[tuple[Dimension, Value]]] = {}
        self.by_stem: dict[str, list[Name]] = {}
        self._add(list(names))

    def add_values(self, dimension: Dimension, cells: Sequence[str]) -> None:
        if len(cells) <= MOST_SPLIT_INTO_WORDS:
            self._add([dimension.name(cell) for cell in cells])
            return
        for spelling, cell in zip(spellings(cells), cells, strict=True):
            self.by_spelling.setdefault(spelling, []).append((dimension, cell))

    def _add(self, names: list[Name]) -> None:
        for spelling, name in zip(spellings(name.text for name in names), names, strict=False):
            self.by_spelling.setdefault(spelling, []).append((name.dimension, name.key))
            for stem in name.stems:
                self.by_stem.setdefault(stem, []).append(name)
