"""The English that the sentence rule knows, as data. A word that names an operation is a trait of that operation."""

from fractions import Fraction
from typing import Literal, NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [tuple(phrase.split()) for phrase in text.split(",")]


# Words that carry no claim.

ARTICLES = _words("a an the")
DETERMINERS = ARTICLES | _words("its their his her our your my these those this that")
PRONOUNS = _words("it its they their them he his she her this these that those there")
AUXILIARIES = _words("is are was were be been being am has have had having do does did")
PLAIN_VERBS = _words(
    "record recorded records reach reached reaches stood stands came comes made makes make saw sees got gets went "
    "goes took takes amounted amounts accounted accounts reported shows show showed holds held contains contained "
    "remain remains remained ran run exist exists equals"
)
PREPOSITIONS = _words("of in on at by for to from with as into during across among within through via per over between")
FILLERS = (
    DETERMINERS
    | PRONOUNS
    | AUXILIARIES
    | PREPOSITIONS
    | _words(
        "and or but while whereas than then so also too we i you us who which whose what when where how many much "
        "now currently still just exactly both either some several any one ones such versus vs compared against "
        "respectively out overall together altogether different listed number amount value figure s ve time times"
    )
)
# A sentence with one of these capitalises its nouns, so that a capital marks no name.
GERMAN = _words("der das und ist sind wurde wurden betrug betrugen hatte hatten lag waren im")
ORDINARY_CAPITALS = _words("i ok ci pr api cli csv json xml sql pdf url id ids fy yoy qoq mom gaap utc")
REFERENCES = _words(
    "table figure fig chart section appendix chapter exhibit footnote note page slide issue pr ticket step"
)

EXISTENTIALS = _words("some several any a an there has have had with contains includes found")
RELATIVES = _words("which who where when there")
OPENING_WORDS = _words("however overall meanwhile note grand annual yearly mean average data")
TOTALLING = _words("total totals totalled totaled overall together combined altogether sum all")
DEFINITE = _words("the all these those both across its their our")
CHANGE_NOUNS = _words("rise increase growth jump gain fall drop decline decrease reduction improvement")
SHARE_NOUNS = _words("share percentage percent proportion fraction %")
CALENDAR_UNITS = _words("day days week weeks month months quarter quarters year years")
# Logic words that claim nothing unless they stand by a figure or a name, as in "after the fix" or "set up".
EVERYDAY = _words(
    "up down after later behind above below change changes changed gap spread single alone each same set present "
    "past growth drop drops fall clean flat leading led leads unique"
)
SUBTRACTING = _words("minus less net excluding after profit margin surplus deficit loss remaining left remain")
UNSIGNED_GAPS = _words("difference differ differs differed gap spread apart separated separates")

# Where clauses and the parts of a clause begin.

CLAUSE_OPENERS = _words("and or but while whereas although though yet because so ; |")
PART_OPENERS = _words(", ( ) than versus vs compared against")
BASELINE_MARKS = _words("than from versus vs compared against since")

# Names.

# A column or key with such a name need not be said.
GENERIC_NAMES = _words("amount value val total count n num number no qty quantity sum figure result x y")
# A key with such a name says nothing without the key above it.
SETTING_NAMES = _words("enabled active on max min limit")
GENERIC_SOURCES = _words("data table input file sheet rows export result results df")
# A source with such a name is an earlier state of the others that are like it.
EARLIER_SOURCES = _words("baseline base before old previous prior prev original")
EARLIER = _words("before previously earlier originally formerly")
ROW_NOUNS = _words("row rows record records entry entries item items line lines")
# Too common in labels to single one out.
WEAK_WORDS = _words(
    "net gross total other new current number less year years ended ending end fiscal yes true false north south east "
    "west central united national state city university college school team club company inc ltd group"
)
RANK_NAMES = _words("rank ranking position place placing seed standing")
# Numbers that label a row, in the order of time.
ROW_NAMES = _words("week game match episode day sprint season")
SEQUENCE_NAMES = ROW_NAMES | _words("round pick period step lap stage series")
DURATION_NAMES = _words("time duration latency delay runtime elapsed wait")
SPEED_NAMES = _words("speed velocity throughput rate growth bandwidth mph kph rps")
# A field that is named with only these words is what "fastest" is about.
PACE_NAMES = _words("time duration latency runtime elapsed speed finish lap race run seconds minutes hours")
# Such a field is in years, unless it gives another unit.
IN_YEARS = _phrases("age, life expectancy, life exp")
STATUS_NAMES = _words("status http")
HEAT_NAMES = _words("temperature")
RAIN_NAMES = _words("rain rainfall precipitation")
# A value of such a field is where something comes from, or where it goes to.
ORIGIN_NAMES = _words("origin sender exporter")
DESTINATION_NAMES = _words("destination recipient importer")
WHEN = _words("year date month quarter period")
TOTAL = _words("total")
CHANGE_NAMES = _words("change growth delta diff difference increase decrease variance yoy")
FALSE_WORDS = _words("no false")
FAILURE_NAMES = _words("failed errors exit findings violations warnings problems")
COUNTED = FAILURE_NAMES | _words("skipped flaky")
# Less of these is better.
UNWELCOME = FAILURE_NAMES | DURATION_NAMES | _words("cost expense loss cancelled churn defects debt")
# Unless the evidence has it, such a word names some other quantity than the one that was measured.
QUANTITIES = _words(
    "profit margin cost expense tax refund return discount fee debt headcount salary budget forecast target "
    "growth churn ebitda dividend savings delay threshold mark"
)
# Unless the evidence has it, such a word picks out some of what was counted.
NARROWING = _words(
    "new added removed deleted fixed lost missed delayed late overdue early damaged defective faulty cancelled "
    "canceled refunded rejected returned approved resolved active inactive pending avoided other remaining extra "
    "additional online offline domestic foreign male female boys girls "
    "spring summer autumn winter weekend weekends weekday weekdays morning afternoon evening night nights overnight "
    "holiday holidays projected forecast forecasted estimated expected planned budgeted adjusted organic recurring"
)
# Each of these words names what it compares.
MEASURING = {
    word: _words(measures)
    for words, measures in (
        ("heavier heaviest lighter lightest", "weight mass"),
        ("cheaper cheapest expensive", "price cost"),
        ("taller tallest", "height"),
        ("longer longest shorter shortest", "length duration"),
        ("older oldest eldest younger youngest", "age"),
        ("hotter hottest warmer warmest colder coldest cooler coolest", "temperature"),
        ("wetter wettest rainier rainiest drier driest", "rain rainfall precipitation"),
    )
    for word in words.split()
}
PROFIT_NAMES = _words("profit income loss earnings")
REVENUE_NAMES = _words("revenue sales turnover")
LOSSES = _words("loss losses lost deficit negative shortfall outflow decrease")
GAINS = _words("profit income gain gains surplus earnings positive inflow increase")
# Statements print these as negative numbers, and prose gives their size.
OUTGOINGS = _words(
    "cost costs expense expenses used paid payments payable depreciation amortization amortisation allowance "
    "provision less forfeited cancelled exercised repayments purchase purchases liabilities impairment spend spent "
    "spending outflow dividends"
)
# The first of each is the form that the others are read as.
WORD_FORMS = _phrases(
    "loss lost lose loses losing, win won, sale sold sell sells selling, buy bought, pay paid, spend spent, "
    "draw drawn drew, build built, child children, person people, man men, woman women, birth born, "
    "death die died, "
    "average avg, percent pct percentage, quantity qty, temperature temp, point pts, population pop, "
    "frequency freq, maximum max, minimum min, high height, long length, weight weigh weighed weighs, "
    "arrival arr, departure dep, destination dest, capita cap"
)
# Either of a pair says the other, where the evidence does not have both.
SYNONYMS = _phrases("revenue sales turnover, cost expense spend, attendance crowd spectator, viewer audience")
# The place that each adjective stands for, where the evidence does not have the adjective itself.
PLACES = {
    words[0]: words[1]
    for words in _phrases(
        "african africa, asian asia, european europe, american usa, australian australia, austrian austria, "
        "belgian belgium, brazilian brazil, british uk, canadian canada, chinese china, danish denmark, "
        "dutch netherlands, egyptian egypt, finnish finland, french france, german germany, greek greece, "
        "indian india, indonesian indonesia, irish ireland, italian italy, japanese japan, kenyan kenya, "
        "korean korea, mexican mexico, nigerian nigeria, norwegian norway, portuguese portugal, russian russia, "
        "spanish spain, swedish sweden, swiss switzerland, turkish turkey"
    )
}
OPPOSITES = _phrases(
    "net gross, home away, current noncurrent, import export, male female, basic diluted, open closed, "
    "minimum maximum, line branch, actual budget, east west, north south, "
    "income expense, income cost, revenue cost, asset liability, payable receivable, arrival departure"
)

# Figures.

NUMBER_WORDS = {
    word: value
    for words, values in (
        ("zero one two three four five six seven eight nine ten eleven twelve", range(13)),
        ("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", range(13, 20)),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
    )
    for word, value in zip(words.split(), values, strict=True)
}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
FRACTIONS = {"half": 2, "quarter": 4} | {word: number for word, number in ORDINALS.items() if number > 2}
MULTIPLES = {
    word: Fraction(factor)
    for words, factor in (
        ("double doubled doubles doubling twice twofold", "2"),
        ("triple tripled triples tripling trebled threefold", "3"),
        ("quadrupled quadruples fourfold", "4"),
        ("tenfold", "10"),
        ("halved halves halving", "1/2"),
    )
    for word in words.split()
}
# As powers of ten. A letter counts only if it touches the digits.
SCALES = {"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
SCALES |= {"mn": 6, "mio": 6, "bn": 9, "tn": 12} | {f"{word}s": power for word, power in SCALES.items()}
SCALE_LETTERS = {"k": 3, "m": 6, "mm": 6, "b": 9}
VAGUE_AMOUNTS = _words("dozens hundreds thousands millions billions")
PERCENT_NAMES = _words("% percent pct percentage")
# Such a column may hold a percentage as 35 or as 0.35.
RATE_NAMES = _words("rate share ratio margin coverage yield growth accuracy")
CURRENCIES = {
    word: names[0]
    for names in _phrases(
        "$ usd dollar dollars, € eur euro euros, £ gbp sterling, ¥ jpy yen, ₹ inr rupee rupees, chf franc francs, "
        "cad, aud, cny yuan rmb, sek, nok, dkk, kroner kronor, pln, brl, ₩ krw, cent cents ¢, "
        "₽, ₺, ₪, ₫, ₱, ฿, ₦, ₴, ₿"
    )
    for word in names
}


class Unit(NamedTuple):
    kind: str
    size: Fraction


UNITS = {
    word: Unit(kind, Fraction(size))
    for kind, units in {
        "time": "1e-9 ns nanosecond nanoseconds, 1e-6 μs microsecond microseconds, 1e-3 ms millisecond milliseconds, "
        "1 s sec secs second seconds, 60 min mins minute minutes, 3600 h hr hrs hour hours, 86400 day days, "
        "604800 week weeks",
        "calendar": "1 month months, 12 yr yrs year years",
        "length": "1e-3 mm, 1e-2 cm, 1 m meter meters metre metres, 1000 km kilometer kilometers kilometre kilometres, "
        "0.0254 inch inches, 0.3048 ft foot feet, 0.9144 yd yds yard yards, 1609.344 mi mile miles",
        "mass": "1e-3 mg, 1 g gram grams, 1000 kg kilogram kilograms, 1e6 tonne tonnes ton tons, "
        "453.59237 lb lbs pound pounds",
        "data": "1 byte bytes, 1e3 kb, 1e6 mb, 1e9 gb, 1e12 tb, 1024 kib, 1048576 mib, 1073741824 gib",
        "power": "1 w watt watts, 1e3 kw, 1e6 mw, 1e9 gw",
        "energy": "1 wh, 1e3 kwh, 1e6 mwh, 1e9 gwh",
        "volume": "1e-3 ml, 1 liter liters litre litres, 3.785411784 gallon gallons",
        "speed": "1 kph kmh, 1.609344 mph",
        "celsius": "1 celsius",
        "fahrenheit": "1 fahrenheit",
    }.items()
    for size, *words in _phrases(units)
    for word in words
}

Relation = Literal["==", "!=", "<", "<=", ">", ">=", "about", "nearly", "just over"]

OPPOSITE_BOUNDS: dict[str, Relation] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}

_BEFORE_A_FIGURE: dict[Relation, str] = {
    ">": "over, above, more than, greater than, higher than, larger than, bigger than, longer than, exceeded, exceeds, "
    "exceed, exceeding, in excess of, topped, surpassed, beyond, upwards of, better than, >",
    ">=": "at least, no less than, no fewer than, not less than, a minimum of, minimum of, ≥, > =",
    "<": "under, below, less than, fewer than, lower than, smaller than, shorter than, short of, <",
    "<=": "at most, up to, no more than, not more than, no higher than, a maximum of, maximum of, within, ≤, < =",
    "about": "about, around, roughly, approximately, approx, approx ., some, circa, close to, near, ~, ≈",
    "nearly": "nearly, almost, just under, just below, just short of, slightly under, slightly less than",
    "just over": "just over, just above, slightly over, slightly more than, a little over",
    "!=": "not, other than, ≠, ! =",
}
_AFTER_A_FIGURE: dict[Relation, str] = {
    ">=": "or more, or higher, or above, or greater, or over, and above, and more, and over, and up, or later, +",
    "<=": "or less, or fewer, or lower, or below, or under, and below, and under, or earlier",
}
BEFORE_A_FIGURE = {phrase: relation for relation, text in _BEFORE_A_FIGURE.items() for phrase in _phrases(text)}
AFTER_A_FIGURE = {phrase: relation for relation, text in _AFTER_A_FIGURE.items() for phrase in _phrases(text)}

# Periods.

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_BEFORE_A_PERIOD: dict[Relation, str] = {
    "<": "before, prior to, earlier than, pre",
    "<=": "until, through, up to, by, on or before, no later than",
    ">": "after, later than, post",
    ">=": "since, on or after, starting in, starting",
}
BEFORE_A_PERIOD = {phrase: relation for relation, text in _BEFORE_A_PERIOD.items() for phrase in _phrases(text)}

# Logic words.

Kind = Literal[
    "change",  # It rose or fell.
    "comparative",
    "difference",  # Two things differ, either way.
    "same",
    "superlative",
    "range",
    "all",
    "most",
    "only",
    "negation",
    "affirmation",
    "success",
    "failure",
    "share",
    "step",  # What it is compared with is so many months earlier.
    "statistic",
    "rate",  # So much for each day, month, quarter or year.
    "unprovable",  # No operation bears it out.
    "neutral",  # A phrase in which a logic word means something else.
]
# What a word orders by: size; time; age, which runs against dates; speed, against durations; merit; or the weather.
Axis = Literal["size", "time", "age", "speed", "merit", "heat", "rain"]


class Sense(NamedTuple):
    """`direction` is 1 for more and -1 for less. For a step it is the months, and for a rate a field of `Period`.

    A rate of 5 is for a week.
    """

    kind: Kind
    direction: int = 0
    axis: Axis = "size"
    operation: str = ""


_LOGIC = {
    Sense("change", 1): "rose, rise, rises, risen, rising, grew, grow, grows, grown, growing, growth, increase, "
    "increased, increases, increasing, up, climbed, climbs, jumped, jump, surged, soared, gained, expanded, spiked, "
    "raised, boosted, widened",
    Sense("change", -1): "fell, fall, falls, fallen, falling, dropped, drop, drops, decline, declined, declines, "
    "declining, decrease, decreased, decreases, decreasing, down, shrank, shrunk, slipped, slid, dipped, plunged, "
    "reduced, reduction, contracted, sank, tumbled, eased, trimmed, slashed, lowered, narrowed",
    Sense("change", 1, "merit"): "improved, improves, improvement",
    Sense("change", -1, "merit"): "worsened, deteriorated, regressed",
    Sense("comparative", 1): "more, higher, larger, greater, bigger, longer, taller, heavier, wider, deeper, busier, "
    "above, exceeded, exceeds, exceed, surpassed, topped, outsold, outnumbered, outnumber, outpaced, overtook, "
    "past, overshot, outspent, outscored, outstripped, more expensive",
    Sense("comparative", -1): "less, fewer, lower, smaller, shorter, lighter, narrower, cheaper, quieter, below, "
    "less expensive, short of",
    Sense("comparative", 1, "merit"): "better, beat, beats, ahead of, outperformed, stronger",
    Sense("comparative", -1, "merit"): "worse, behind, trailed, trails, lagged, underperformed, weaker, lost to",
    Sense("comparative", 1, "time"): "later, after, newer, more recent, more recently",
    Sense("comparative", -1, "time"): "earlier, before, sooner, prior to, preceded",
    Sense("comparative", 1, "age"): "older",
    Sense("comparative", -1, "age"): "younger",
    Sense("comparative", 1, "speed"): "faster, quicker",
    Sense("comparative", -1, "speed"): "slower",
    Sense("comparative", 1, "heat"): "hotter, warmer",
    Sense("comparative", -1, "heat"): "colder, cooler",
    Sense("comparative", 1, "rain"): "wetter, rainier",
    Sense("comparative", -1, "rain"): "drier",
    Sense("difference"): "change, changed, changes, difference, differ, differs, differed, gap, spread, apart, delta, "
    "separated, separates, increase / ( decrease ), increase ( decrease ), increase / decrease, increase or decrease",
    Sense("same"): "same, equal, equally, identical, unchanged, flat, tied, as many, as much, no change",
    Sense("superlative", 1): "highest, largest, greatest, biggest, longest, tallest, heaviest, widest, deepest, "
    "busiest, the most, maximum, max, peak, peaked, top, record high, all time high, a record, most expensive, "
    "commonest, dominant, predominant, costliest, priciest",
    Sense("superlative", -1): "lowest, smallest, shortest, lightest, cheapest, quietest, fewest, least, minimum, min, "
    "bottom, record low, all time low, least expensive, rarest, scarcest, narrowest, shallowest",
    Sense("superlative", 1, "merit"): "best, strongest, led, leads, leading, leader, # 1, number one, no . 1",
    Sense("superlative", -1, "merit"): "worst, weakest, poorest",
    Sense("superlative", 1, "time"): "latest, last, newest, most recent, the most recent, most recently",
    Sense("superlative", -1, "time"): "earliest, first",
    Sense("superlative", 1, "age"): "oldest, eldest",
    Sense("superlative", -1, "age"): "youngest",
    Sense("superlative", 1, "speed"): "fastest, quickest",
    Sense("superlative", -1, "speed"): "slowest",
    Sense("superlative", 1, "heat"): "hottest, warmest",
    Sense("superlative", -1, "heat"): "coldest, coolest",
    Sense("superlative", 1, "rain"): "wettest, rainiest",
    Sense("superlative", -1, "rain"): "driest",
    Sense("range"): "range, ranged, ranges, ranging, varied, varies",
    Sense("all"): "all, every, each, always, everything, everyone, everywhere",
    Sense("most", 1): "most, majority, mostly, usually, mainly, predominantly, the bulk",
    Sense("most", -1): "minority, few, rarely, seldom",
    Sense("only"): "only, sole, solely, unique, alone, single",
    Sense("negation"): "no, not, never, none, nor, neither, nobody, nothing, without, cannot, non, excluding, except, "
    "other than, apart from, outside, free of, off, disabled, false, absent, missing, empty, blank, lacks, lack",
    Sense("affirmation"): "enabled, true, present, set, turned on",
    Sense("success"): "pass, passes, passed, passing, succeed, succeeds, succeeded, successful, successfully, green, "
    "clean, cleanly",
    Sense("failure"): "fail, fails, failed, failing, broken, broke, crashed, unsuccessful",
    Sense("share"): "share, proportion, fraction, ratio",
    Sense("step", 12): "year over year, year on year, yoy, a year earlier, a year ago, previous year, prior year, "
    "year before, last year",
    Sense("step", 3): "quarter over quarter, quarter on quarter, qoq, previous quarter, prior quarter, last quarter",
    Sense("step", 1): "month over month, month on month, a month earlier, previous month, prior month, month before, "
    "last month",
    Sense("rate", 0): "a year, per year, per annum, average year, typical year",
    Sense("rate", 2): "a quarter, per quarter, quarterly, average quarter, typical quarter",
    Sense("rate", 3): "a month, per month, monthly, average month, typical month",
    Sense("rate", 4): "a day, per day, daily, average day, typical day",
    Sense("rate", 5): "a week, per week, weekly, average week, typical week",
    Sense(
        "unprovable"
    ): "on time, consecutive, in a row, steadily, consistently, ever, today, yesterday, this year, this "
    "quarter, this month, this week, last week, next year, next quarter, next month, year to date, ytd, will, would",
    Sense(
        "neutral"
    ): "of all, in all, across all, among all, for all, over all, from all, out of all, all time, all month, all year, "
    "all together, made up, make up, makes up, making up, set up, runner up, runners up, add up, adds up, added up, "
    "picked up, took up, ended up, table below, table above, shown below, shown above, see below, see above, "
    "listed below, listed above, each other, high rise, at all, after tax, before tax, as well, at least, at most, "
    "to the nearest, rather than",
}
LOGIC = {phrase: sense for sense, text in _LOGIC.items() for phrase in _phrases(text)}
# Any other such word after "the" is a superlative, though of what and which way cannot be told.
ENDING_IN_EST = _words(
    "request interest forest rainforest harvest contest manifest protest digest arrest unrest conquest inquest bequest "
    "midwest northwest southwest ingest modest honest earnest priest tempest pretest posttest retest subtest backtest "
    "pytest vitest unittest doctest conftest"
)
# After a multiple, as in "twice as fast".
ADJECTIVES = {
    word: LOGIC[comparative,]
    for word, comparative in _phrases(
        "fast faster, quick quicker, slow slower, cheap cheaper, small smaller, short shorter, low lower, few fewer"
    )
}
