"""A sentence, taken apart into names, figures and logic words, and into clauses."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeVar

from reason.kernel.language.operations import OPERATIONS
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure, figures_of
from reason.kernel.sentences.text.lexicon import Sense
from reason.kernel.sentences.text.mentions import Mention, mentions_in, with_aliases
from reason.kernel.sentences.text.names import Index, Name
from reason.kernel.sentences.text.tokens import Phrases, tokenize

_STATISTICS = {
    tuple(phrase.split()): Sense("statistic", operation=name)
    for name, operation in reversed(OPERATIONS.items())
    for phrase in operation.said_as
}
LOGIC = Phrases(lexicon.LOGIC | _STATISTICS)
_LISTING = frozenset({",", "and", "or", "&", "/", "the", "plus", "nor"})
_NOTATIONS = frozenset({*lexicon.UNITS, *lexicon.CURRENCIES, *lexicon.SCALES, *lexicon.PERCENT_NAMES})
_ENDING_A_PHRASE = lexicon.CLAUSE_OPENERS | lexicon.PART_OPENERS | lexicon.AUXILIARIES
_DENYING_ALL = frozenset({"never", "no", "none", "nobody", "nothing"})
_SAYS_WHEN = frozenset(
    {"in", "of", "during", "for", "since", "from", "to", "by", "year", "fiscal", "fy", "until", "on"}
)


class LogicWord(NamedTuple):
    start: int
    end: int
    sense: Sense


Span = Mention | Figure | LogicWord
S = TypeVar("S", bound=Span)


class Sentence:
    """`clauses` and `parts` give each token the number of its clause, and of its part: a clause has one or more."""

    def __init__(self, text: str, indexes: Sequence[Index], own: Collection[Name], aliases: Mapping[str, str]) -> None:
        self.text = text
        self.tokens = with_aliases(tokenize(text), aliases) if aliases else tokenize(text)
        self.words = [token.word for token in self.tokens]
        self.mentions = [m for m in mentions_in(self.tokens, indexes, own) if not self._is_in_a_phrase(m, own)]
        self.mention_at = {at: each for each in reversed(self.mentions) for at in range(each.start, each.end)}
        # A lone year may as well be an amount.
        self.years = {m.start: m for m in self.mentions if self._could_be_a_figure(m)}
        self.figures = figures_of(self.tokens, self.mention_at.keys() - self.years.keys())
        self.figure_at = {at: figure for figure in self.figures for at in range(figure.start, figure.end)}
        self.logic = list(self._logic_words())
        self._list_mentions()
        self.clauses, self.parts = self._divided()

    def _is_in_a_phrase(self, mention: Mention, own: Collection[Name]) -> bool:
        """As a field named "year" would be in "year over year"."""
        if mention.end - mention.start > 1 or not mention.names or any(n in own and n.is_amount for n in mention.names):
            return False
        phrases = ((at, LOGIC.at(self.words, at)) for at in range(max(mention.start - 4, 0), mention.end))
        ends = ((at, found[0]) for at, found in phrases if found and found[1].kind != "superlative")
        return any(end > max(mention.start, at + 1) for at, end in ends)

    def _could_be_a_figure(self, mention: Mention) -> bool:
        is_year = mention.stretch and self.tokens[mention.end - 1].is_number and mention.stretch.fields() == {0}
        is_alone = mention.end == mention.start + 1 and not mention.span
        return bool(is_year and is_alone and self.word(mention.start - 1) not in _SAYS_WHEN - {"of", "by", "to"})

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def quoted(self, span: Span) -> str:
        return f'"{self.text[self.tokens[span.start].start : self.tokens[span.end - 1].end][:60]}"'

    def _logic_words(self) -> Iterator[LogicWord]:
        at = 0
        while at < len(self.words):
            found = LOGIC.at(self.words, at) or self._unknown_degree(at)
            if found and found[1].kind == "superlative" and self.words[at] in ("#", "number", "no"):
                self._drop_figures(at, found[0])
            # In "twice as many", the multiple is the comparison.
            if found and found[1].kind == "same" and self.words[at] == "as" and at - 1 in self.figure_at:
                found = found[0], Sense("neutral")
            if found and not any(each in self.mention_at or each in self.figure_at for each in range(at, found[0])):
                yield self._logic_word(at, *found)
                at = found[0]
            else:
                at += 1

    def _unknown_degree(self, at: int) -> tuple[int, Sense] | None:
        """As in "the sunniest" and "sunnier than". It points no way, so no check bears it out."""
        word, before = self.words[at], self.word(at - 1)
        if word.endswith("er") and self.word(at + 1) == "than" and not self._awaits_than(at):
            return at + 1, Sense("comparative")
        is_picked_out = before in lexicon.DETERMINERS or before in lexicon.ORDINALS or before in ("s", "-")
        is_superlative = word.endswith("est") and len(word) > 5 and word not in lexicon.ENDING_IN_EST
        return (at + 1, Sense("superlative")) if is_picked_out and is_superlative else None

    def _awaits_than(self, at: int) -> bool:
        """As "more" does in "more water than", where the word before "than" is only a noun."""
        phrase = takewhile(lambda word: word not in _ENDING_A_PHRASE, reversed(self.words[:at]))
        return any(lexicon.LOGIC.get((word,), Sense("neutral")).kind == "comparative" for word in phrase)

    def _logic_word(self, start: int, end: int, sense: Sense) -> LogicWord:
        """A comparative before "than any other" is a superlative."""
        than = next((at for at in range(end, min(end + 5, len(self.words))) if self.words[at] == "than"), None)
        if sense.kind == "comparative" and than and self.word(than + 1) in ("any", "anyone", "anywhere", "anybody"):
            sense = sense._replace(kind="superlative")
        return LogicWord(start, end, sense)

    def _drop_figures(self, start: int, end: int) -> None:
        """The 1 of "#1" is part of a superlative."""
        for figure in {self.figure_at.pop(at) for at in range(start, end) if at in self.figure_at}:
            self.figures.remove(figure)

    def _list_mentions(self) -> None:
        for first, second in pairwise(self.mentions):
            between = self.words[first.end : second.start]
            is_range = first.span is not None and first.span is second.span
            is_listed = between and _LISTING.issuperset(between) and between != ["the"] and first.topics & second.topics
            # In "270 in the EU and US 100", the second name belongs with what follows it.
            starts_anew = second.end in self.figure_at and any(f.end <= first.start for f in self.figures)
            if is_range or (is_listed and not starts_anew and not self._ends_a_clause(first, second)):
                first.group.append(second)
                second.group = first.group

    def _ends_a_clause(self, first: Mention, second: Mention) -> bool:
        """As the first name does in "revenue was 270 in the EU and the US made 100"."""
        figures = [figure.digits for figure in self.figures if figure.digits not in self.years]
        if not (figures and figures[0] < first.start and figures[-1] > second.start):
            return False
        following = self.word(second.end)
        return following not in lexicon.PART_OPENERS and following not in ("and", "from", "to", "by", "at", "with")

    def _divided(self) -> tuple[list[int], list[int]]:
        joined = set(self.mention_at) | set(self.figure_at)
        for mention in self.mentions:
            joined.update(range(mention.group[0].end, mention.start))
        for phrase in self.logic:
            joined.update(range(phrase.start + 1, phrase.end))
        for first, second in pairwise(self.figures):
            joined.update(range(first.end, second.start) if first.range_end < 0 else ())
        joined.update(self._asides())
        clauses, parts, clause, part = [], [], 0, 0
        for at, word in enumerate(self.words):
            if at not in joined:
                clause += word in lexicon.CLAUSE_OPENERS and not (word in ("and", "or") and self._joins_two(at))
                part += word in lexicon.CLAUSE_OPENERS or self._opens_a_part(at)
            clauses.append(clause)
            parts.append(part)
        return clauses, parts

    def _asides(self) -> Iterator[int]:
        """The brackets round a unit, and the punctuation in a table's header, which part no name from its figure."""
        in_header = "|" in self.words
        for at, word in enumerate(self.words):
            in_header = word == "|" or (in_header and word != ":")
            if word == "(" and self.word(at + 2) == ")" and self.words[at + 1] in _NOTATIONS:
                yield from (at, at + 2)
            elif word in ("(", ")", ",") and in_header and ":" in takewhile("|".__ne__, self.words[at:]):
                yield at

    def _joins_two(self, at: int) -> bool:
        """Whether an "and" or an "or" stands between two figures, or belongs to "between" or to "or more"."""
        if (self.words[at], self.word(at + 1)) in lexicon.AFTER_A_FIGURE:
            return True
        earlier = [word for word in self.words[:at] if word in ("between", "and") or word in lexicon.AUXILIARIES]
        before = at - 1 - (self.words[at - 1 : at + 1] == [",", "or"])
        return (at + 1 in self.figure_at and before in self.figure_at) or earlier[-1:] == ["between"]

    def _opens_a_part(self, at: int) -> bool:
        word = self.words[at]
        if word == "(" and at - 1 in self.mention_at and (figure := self.figure_at.get(at + 1)):
            return self.word(figure.end) != ")"
        return word in lexicon.PART_OPENERS or (word in ("from", "to") and at + 1 in self.figure_at)

    def in_clause(self, at: int, spans: Sequence[S]) -> list[S]:
        return [span for span in spans if self.clauses[span.start] == self.clauses[at]]

    def in_one_cell(self, first: Span, second: Span) -> bool:
        """All of a sentence that is no table's row is."""
        return "|" not in self.words[min(first.start, second.start) : max(first.start, second.start)]

    def logic_in_clause(self, at: int) -> list[LogicWord]:
        return self.in_clause(at, self.logic)

    def senses(self, at: int) -> list[Sense]:
        return [word.sense for word in self.logic_in_clause(at)]

    def free_words(self, at: int) -> list[str]:
        """The words of a token's clause that are part of no name."""
        clause = self.clauses[at]
        return [w for each, w in enumerate(self.words) if self.clauses[each] == clause and each not in self.mention_at]

    def words_in_part(self, at: int) -> list[str]:
        return [word for word, part in zip(self.words, self.parts, strict=True) if part == self.parts[at]]

    def nearest(self, word: Span, figures: Sequence[Figure]) -> Figure | None:
        """The figure that a word qualifies: in its part if any is, and after it rather than before."""

        def distance(figure: Figure) -> tuple[bool, bool, bool, int]:
            is_after = figure.start >= word.end
            gap = figure.start - word.end if is_after else word.start - figure.end
            is_in_other_part = self.parts[figure.start] != self.parts[word.start]
            return not self.in_one_cell(word, figure), is_in_other_part, not is_after and gap > 3, gap

        return min((figure for figure in figures if figure.digits not in self.years), key=distance, default=None)

    def negation_before(self, figure: Figure) -> LogicWord | None:
        """The "never" of "never fell below 36"."""
        earlier = [word for word in self.logic_in_clause(figure.start) if word.end <= figure.start]
        denials = [word for word in earlier if self.words[word.start] in _DENYING_ALL]
        return denials[0] if len(denials) == 1 else None

    def is_baseline(self, span: Span) -> bool:
        """Whether it is what something else is compared with, as after "than" or "from"."""
        if self.words[span.start] in lexicon.BASELINE_MARKS:
            return True
        for at in range(span.start - 1, -1, -1):
            word = self.words[at]
            if at in self.mention_at or (at in self.figure_at and word not in ("than", "to")):
                continue
            if word in lexicon.BASELINE_MARKS and at not in self.figure_at:
                return word != "from" or self._is_a_start(at)
            if (word == "to" and self.word(at - 1) != "compared") or self.parts[at] != self.parts[span.start]:
                return False
        return False

    def _is_a_start(self, at: int) -> bool:
        """The word "from" starts a change only before a figure or a period, or after a word such as "up"."""
        following = self.mention_at.get(at + 1)
        is_after_change = any(word.end == at and word.sense.kind == "change" for word in self.logic)
        return at + 1 in self.figure_at or bool(following and following.stretch) or is_after_change

    def following(self, end: int) -> list[Mention]:
        """The names that stand together right after a position, as "EU orders" does after "of the"."""
        found: list[Mention] = []
        while end < len(self.words):
            if mention := self.mention_at.get(end):
                found.append(mention)
                end = mention.end
            elif self.words[end] in lexicon.DETERMINERS or self.words[end] in ("all", "total", "s", "-"):
                end += 1
            else:
                break
        return found

    def attached(self, span: Span) -> tuple[list[Mention], list[Mention]]:
        """The names that go with a figure or a word: the nearest in its own part, and those that it inherits."""
        part, own, inherited = self.parts[span.start], list[Mention](), list[Mention]()
        others = [m for m in self.mentions if m is not span and not (m.start in self.years and m.start == span.start)]
        results: list[Span] = [*self.figures, *(word for word in self.logic if word.sense.kind == "negation")]
        by_topic: dict[object, list[Mention]] = {}
        for mention in others:
            for topic in mention.topics:
                by_topic.setdefault(topic, []).append(mention)
        for mentions in by_topic.values():
            if paired := self._respective(span, mentions):
                own.append(paired)
            elif here := [m for m in mentions if self.parts[m.start] == part]:
                own += self._nearest(span, here)
            elif earlier := [m for m in mentions if m.start < span.start and not self.is_baseline(m)]:
                inherited += earlier[-1].group
            elif not any(self.parts[each.start] == self.parts[mentions[0].start] for each in results):
                inherited += () if self.is_baseline(mentions[0]) else mentions[0].group
        return list(dict.fromkeys(own)), [m for m in dict.fromkeys(inherited) if m not in own]

    def _respective(self, span: Span, mentions: Sequence[Mention]) -> Mention | None:
        """In "EU and US made 270 and 100", or "EU beat US, 270 to 100", figures and names go in the same order."""
        figures = [figure for figure in self.figures if figure.digits not in self.years]
        if span not in figures or len(figures) != len(mentions) or len(figures) < 2:
            return None
        if figures[0].start < mentions[-1].end and figures[-1].end > mentions[0].start:
            return None
        gaps = [self.words[a.end : b.start] for a, b in pairwise(figures)]
        if mentions[0].group == list(mentions):
            is_list = not figures[0].range_end and all({",", "and"} & set(gap) and len(gap) <= 3 for gap in gaps)
        else:
            is_compared = any(w.sense.kind == "comparative" and w.end <= mentions[1].start for w in self.logic)
            is_set_off = self.word(figures[0].start - 1) in (",", "(", ":")
            is_list = is_compared and is_set_off and len(gaps) == 1 and 0 < len(gaps[0]) <= 3
        return mentions[figures.index(span)] if is_list else None

    def _nearest(self, span: Span, mentions: Sequence[Mention]) -> list[Mention]:
        """With one figure in the part, all its names go with that. With more, the pattern of the first is kept."""
        part = self.parts[span.start]
        rivals = [f for f in self.figures if self.parts[f.start] == part and f.digits not in self.years]
        if len(rivals) < 2 or mentions[0].group is mentions[-1].group or not isinstance(span, Figure):
            return list(mentions)
        before, after = [m for m in mentions if m.start < span.start], [m for m in mentions if m.start > span.start]
        if mentions[0].is_field:
            return min(mentions, key=lambda m: max(m.start - span.end, span.start - m.end + 0.5)).group
        return (before[-1] if before and (mentions[0].start < rivals[0].start or not after) else after[0]).group
