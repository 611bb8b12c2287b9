"""Which way a comparative or a superlative points, and the words that say a rank."""

from collections.abc import Sequence
from itertools import pairwise

from reason.kernel.sentences.meaning.terms import Term
from reason.kernel.sentences.meaning.vocabulary import Vocabulary
from reason.kernel.sentences.rules.binding import Binding, misfit
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.figures import Figure
from reason.kernel.sentences.text.lexicon import Sense
from reason.kernel.sentences.text.names import Name
from reason.kernel.sentences.text.sentence import LOGIC, LogicWord, Sentence, Span
from reason.kernel.sentences.text.tokens import stems_of

_AGE = frozenset({"age"})
_TIMES = {unit for unit in lexicon.UNITS.values() if unit.kind == "time"}


def tells_time(field: Name) -> bool:
    return field.is_time or field.is_one_of(lexicon.SEQUENCE_NAMES | {"date", "year", "time"})


def measures(term: Term) -> list[Name]:
    return [name for each in term.walk() for name in (*each.fields, *each.labels) if name.stems or name.is_time]


def direction(sense: Sense, fields: Sequence[Name]) -> int:
    """1 if the word means more of these fields, -1 if less, and 0 if it could mean either, or is not about them."""
    is_rank = any(field.is_one_of(lexicon.RANK_NAMES) for field in fields)
    is_time = any(map(tells_time, fields))
    match sense.axis:
        case "size":
            # The highest rank is the smallest number to some, and the largest to others.
            return 0 if is_rank or any(field.is_time and not field.stretch for field in fields) else sense.direction
        case "time":
            return sense.direction if is_time or is_rank else 0
        case "age":
            return sense.direction if any(f.is_one_of(_AGE) for f in fields) else -sense.direction if is_time else 0
        case "speed":
            is_duration = any(f.is_one_of(lexicon.DURATION_NAMES) or f.notation.unit in _TIMES for f in fields)
            is_speed = any(field.is_one_of(lexicon.SPEED_NAMES) for field in fields)
            return sense.direction if is_speed else -sense.direction if is_duration else 0
        case "heat" | "rain":
            names = lexicon.HEAT_NAMES if sense.axis == "heat" else lexicon.RAIN_NAMES
            return sense.direction if any(field.is_one_of(names) for field in fields) else 0
    is_unwelcome = any(field.is_one_of(lexicon.UNWELCOME) or field.notation.unit in _TIMES for field in fields)
    return -sense.direction if is_rank or is_unwelcome else sense.direction


def implies(sentence: Sentence, field: Name) -> bool:
    """The word "earlier" says that it is the week that is meant, and "heaviest" the weight."""
    for names in (lexicon.MEASURING[word] for word in lexicon.MEASURING.keys() & sentence.words):
        if field.is_one_of(names) and sum(each.is_one_of(names) for each in field.dimension.names.values()) < 2:
            return True
    speed = next((word.sense for word in sentence.logic if word.sense.axis == "speed"), None)
    if speed and field.stems <= stems_of(lexicon.PACE_NAMES):
        return [each for each in field.dimension.names.values() if each.is_amount and direction(speed, [each])] == [
            field
        ]
    return field.is_one_of(lexicon.SEQUENCE_NAMES) and any(word.sense.axis == "time" for word in sentence.logic)


def is_in_time_order(vocabulary: Vocabulary) -> bool:
    for field in vocabulary.time_fields[:1]:
        periods = map(vocabulary.periods(field).get, vocabulary.column(field).values)
        return all(first <= second for first, second in pairwise(filter(None, periods)))
    return True


def place_of(sentence: Sentence, word: LogicWord) -> Figure | None:
    """The "second" of "second highest", or the 3 of "top 3" and "3 largest"."""
    start = word.start - (sentence.word(word.start - 1) in ("-", "to"))
    if (figure := sentence.figure_at.get(start - 1)) and figure.form == "ordinal":
        return figure
    beside = (sentence.figure_at.get(word.end + (sentence.word(word.end) == "-")), figure)
    counts = (f for f in beside if f and f.is_bare and f.relation == "==" and f.step == 1)
    is_top = sentence.words[word.start] in ("top", "bottom", "first", "last") or sentence.word(word.start - 2) == "the"
    return next(counts, None) if is_top else None


def words_for_rank(binding: Binding, rank: Term, subject: Span | None, reading: Figure | None = None) -> list[Span]:
    """Raises unless the sentence gives the rank's end and its place. `reading` is how a `subject` figure is taken."""
    sentence, fields = binding.sentence, measures(rank)
    words = _superlatives(sentence, subject)
    for word in words:
        figure = None if (beside := place_of(sentence, word)) is subject else beside
        place = figure.value if figure else 1, figure is not None and figure.form != "ordinal"
        is_place = place == (rank.place, rank.is_top) or (figure is None and _lists_the_top(binding, rank))
        if direction(word.sense, fields) == rank.direction and is_place:
            return [word, figure] if figure else [word]
    if not words and (found := _without_superlative(sentence, rank, reading)) is not None:
        return found
    end = ("latest", "earliest") if any(map(tells_time, fields)) else ("highest", "lowest")
    if any(field.is_one_of(lexicon.RANK_NAMES) for field in fields):
        end = ("worst", "best")
    before = "" if rank.place == 1 else f"{rank.place} " if rank.is_top else f"{_ordinal(rank.place)} "
    wanted = f"the {before}{end[rank.direction < 0]}"
    said = f"says {sentence.quoted(words[0])}" if words else "does not say so"
    raise misfit(f"the check takes {wanted}, and the sentence {said}", f'say "{wanted}", or change the check')


def _lists_the_top(binding: Binding, rank: Term) -> bool:
    """In "China and India are the largest", the list says how many places are meant."""
    groups = (mention.group for mention in binding.sentence.mentions if len(mention.group) == rank.place)
    lists = [{name for each in group for name in each.names} for group in groups]
    holders = (root for root in binding.roots if root.is_exhaustive and rank in root.parts)
    tops = (set(finding.names) for root in holders for finding in root.findings)
    return rank.is_top and any(len(top) == rank.place and top <= names for top in tops for names in lists)


def _superlatives(sentence: Sentence, subject: Span | None) -> list[LogicWord]:
    """Those that could speak for the subject, even from inside a name, as "max" does in "max speed"."""
    found = ((at, LOGIC.at(sentence.words, at)) for at in sentence.mention_at)
    inside_names = (LogicWord(at, *word) for at, word in found if word)
    words = [word for word in (*sentence.logic, *inside_names) if word.sense.kind == "superlative"]
    if isinstance(subject, Figure):
        part, at = sentence.parts[subject.start], subject.start
        return sorted(words, key=lambda w: (sentence.parts[w.start] != part, w.start > at, abs(w.start - at)))[:1]
    return [word for word in words if word == subject] or words


def _without_superlative(sentence: Sentence, rank: Term, reading: Figure | None) -> list[Span] | None:
    """As in "from 2 to 9", "up to 9", "never above 9", "always under 9", "the third game" and "ranks second"."""
    if rank.place == 1 and reading:
        if reading.range_end or (len(sentence.figures) > 1 and any(w.sense.kind == "range" for w in sentence.logic)):
            return []
        is_bound = reading.relation in lexicon.OPPOSITE_BOUNDS and ("<" in reading.relation) == (rank.direction > 0)
        every = [word for word in sentence.logic_in_clause(reading.start) if word.sense.kind == "all"]
        if is_bound and (every or reading.is_limit or sentence.words[reading.start] == "up"):
            return [*every]
    is_timed = any(map(tells_time, measures(rank)))
    for figure in (each for each in sentence.figures if each.form == "ordinal" and each.value == rank.place):
        is_ranked = sentence.word(figure.start - 1) in ("ranks", "ranked", "came", "comes", "placed")
        if rank.direction == (-1 if is_timed else 1) and (is_timed or is_ranked):
            return [figure]
    return None


def _ordinal(number: int) -> str:
    return next((word for word, value in lexicon.ORDINALS.items() if value == number), f"{number}th")
