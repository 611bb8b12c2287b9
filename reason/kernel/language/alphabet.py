"""The order of plain text, where Python's order and a reader's agree."""

import re
import unicodedata

from reason.kernel.language.dates import MONTHS, WEEKDAYS
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import BLANKS, composed, show, style_of, unfit

_CALENDAR = {*MONTHS, *WEEKDAYS, *(day[:3] for day in WEEKDAYS)}


class Word:
    """Text as a key to sort by."""

    __slots__ = ("_read", "text")

    def __init__(self, text: str) -> None:
        self.text = composed(text)
        bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
        if text in BLANKS:
            raise unfit(None, "text")
        if style_of(text).is_ranked:
            hint = 'go by its place in a list, as in ["low", "high"].index(x)'
            raise Undecided("ambiguous_value", f"{show(text)} is one of some labels with an order of their own", hint)
        if re.match(r"\W*\d", bare):
            hint = r'take its number with extract(x, "\d+"); for versions, use version(x)'
            raise Undecided("type_mismatch", f"{show(text)} is not a number or a date", hint)
        if (day := re.fullmatch(r"([a-z]+)(?:\.?,? .*\d.*)?", bare)) and day[1] in _CALENDAR:
            hint = 'read it as a date, as in strptime(x, "%B %d")'
            raise Undecided("ambiguous_value", f"{show(text)} may be meant in the order of the calendar", hint)
        self._read = re.sub(r"\d{1,30}", lambda digits: digits[0].zfill(30), bare)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __lt__(self, other: "Word") -> bool:
        if self.text != other.text and (
            self._read == other._read or (self.text < other.text) != (self._read < other._read)
        ):
            message = f"{show(self.text)} and {show(other.text)} have one order in Python, and another for a reader"
            by_digits = (self.text.casefold() < other.text.casefold()) != (self._read < other._read)
            hint = "order by a number that extract() takes" if by_digits else "order by x.lower()"
            raise Undecided("ambiguous_value", message, hint)
        return self.text < other.text

    def __gt__(self, other: "Word") -> bool:
        return other < self

    def __le__(self, other: "Word") -> bool:
        return not other < self

    def __ge__(self, other: "Word") -> bool:
        return not self < other
