"""Tell a row that sums up others: by its label, and by its figures."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from reason.kernel.language.columns import Column, PlainNumbers
from reason.kernel.language.comparison import attempt, is_numeric
from reason.kernel.language.dates import is_moment
from reason.kernel.language.numbers import as_number, split
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, cell_text
from reason.readers.tables.conventions import Cells, Conventions, is_gap, is_quantity
from reason.readers.tables.grid import Grid

# A row anywhere that has one of these is looked at.
TOTAL_WORDS = ("total", "sum", "gesamt", "totaal", "итог", "合計", "合计", "小計", "小计", "总计", "総計")
_TOTAL = (
    r"(?i)\W*(?:(?:grand|sub|sous)[- ]?)?(?:total[aesit]?|totaal|sum[ae]?|summ[ae]|(?:ins)?gesamt(?:summe|ergebnis)?|"
    r"zwischensumme|(?:общий )?итого?|[合小总総][計计])\W*"
)
_NAMED_TOTAL = r"(?i)\W*(?:(?:grand|sub)[- ]?)?totals?[\s:(].+|.+\s(?:sub-?)?totals?\W*"
# These are taken for summaries only at the end of a table.
_CLOSING = (
    r"(?i)\W*(?:(?:weighted |overall )?(?:averages?|avg|mean)|median|overall|all|career|(?:record |row )?count|"
    r"min(?:imum)?|"
    r"max(?:imum)?|std ?dev|(?:closing|ending|end|final|new) balance|balance(?: carried forward)?|(?:end)?saldo|solde|"
    r"mittelwert|durchschnitt|moyenne|promedio|"
    r"gemiddelde?|razem|celkem|yhteensä|toplam|összesen|i alt|всего|平均|합계)\W*"
)
_OPENING = (
    r"(?i)\W*(?:(?:opening|starting|beginning|previous) balance|(?:balance )?brought forward|anfangs(?:saldo|bestand)|"
    r"solde (?:initial|précédent)|saldo inicial|beginsaldo)\W*"
)
_SAMPLE = 200


def _labels(row: Cells) -> list[str]:
    return [cell_text(cell) for cell in row if not (isinstance(cell, Undecided) or is_gap(cell) or is_quantity(cell))]


@lru_cache(maxsize=1_024)
def is_label(cell: str) -> bool:
    """Whether a row with this cell could be labelled as a total."""
    return bool(re.fullmatch(_TOTAL, cell_text(cell)) or re.fullmatch(_NAMED_TOTAL, cell_text(cell)))


def is_labelled_total(row: Cells) -> bool:
    labels = _labels(row)
    is_alone = len(labels) == 1 and next(filter(None, map(cell_text, row))) == labels[0]
    return any(re.fullmatch(_TOTAL, label) for label in labels) or bool(
        is_alone and re.fullmatch(_NAMED_TOTAL, labels[0])
    )


def is_labelled_summary(row: Cells, above: Cells) -> bool:
    """It has such a label, and no other but in the cells where the row `above` is no fuller."""
    labels = _labels(row)
    is_emptier = sum(map(is_gap, row)) > sum(map(is_gap, above))
    return any(re.fullmatch(_CLOSING, label) for label in labels) and (len(labels) == 1 or is_emptier)


def is_summary(row: Cells, above: Cells) -> bool:
    """It is labelled as one, or not at all."""
    return is_labelled_total(row) or is_labelled_summary(row, above) or not _labels(row)


def is_opening_balance(row: Cells) -> bool:
    return any(re.fullmatch(_OPENING, label) for label in _labels(row))


def is_unlabelled(row: Cells, above: Cells) -> bool:
    """It has only figures, where the row `above` begins with a name or a date."""
    return bool(row and above) and not cell_text(row[0]) and bool(cell_text(above[0])) and not _labels(row)


def _amount(cell: Value) -> Fraction | None:
    number = attempt(as_number, cell)
    return Fraction(split(number)[0]) if is_numeric(number) else None


def _last_place(cell: Value) -> Fraction:
    number = split(as_number(cell))[0]
    return Fraction(10) ** int(number.as_tuple().exponent) if isinstance(number, Decimal) else Fraction(1)


class Arithmetic:
    """Compares the figures of one row with those of the `others`."""

    def __init__(self, rows: Grid, conventions: Conventions, position: int, others: Sequence[int]) -> None:
        self._rows, self._conventions, self._position, self._others = rows, conventions, position, others
        self._columns = [at for at, cell in enumerate(rows[position]) if not is_gap(cell) and is_quantity(cell)]

    def _figures(self, index: int) -> tuple[Value, list[Fraction]]:
        """The row's own cell, and the amounts of the others."""
        column = self._column(index)
        amounts = (_amount(cell) for cell in column.numbers or column.values)
        return (column.at(0) if next(amounts) else None), [amount for amount in amounts if amount is not None]

    def _column(self, index: int) -> Column:
        return self._rows.settled(index, self._conventions, [self._position], self._others)

    def _total(self, index: int) -> tuple[Value, Fraction, int]:
        """The row's own cell, and the sum and the number of the others' amounts."""
        column = self._column(index)
        if isinstance(numbers := column.numbers, PlainNumbers) and numbers[0]:
            return column.at(0), Fraction(numbers.total()) - Fraction(numbers[0]), len(numbers) - 1
        own, amounts = self._figures(index)
        return own, sum(amounts, Fraction()), len(amounts)

    def bears_out_its_label(self) -> bool:
        """Whether one of its figures is the sum or the mean of the others, as far as their rounding allows."""
        for own, total, terms in map(self._total, self._columns):
            if own is not None and terms:
                value, place = _amount(own), _last_place(own)
                assert value is not None
                is_sum = abs(total - value) <= (place * terms / 2 if place < 1 and abs(value) > 100 * place else 0)
                is_mean = not is_labelled_total(self._rows[self._position]) and terms > 2
                if is_sum or (is_mean and 2 * abs(total / terms - value) <= place):
                    return True
        return False

    def adds_up(self) -> bool:
        """Whether most of its figures are exactly the sums of two or more others. A row with a date is data."""
        figures = [(own, _amount(own), rest) for own, rest in map(self._figures, self._columns) if own is not None]
        sums = 0
        for own, value, rest in figures:
            # In 1, 2, 3 the last is the sum of the others too.
            terms = sum(map(bool, rest)) - (abs(value or Fraction()) < 10 * _last_place(own))
            sums += terms > 1 and value == sum(rest)
        return 2 * sums > len(figures) and not any(map(is_moment, self._rows[self._position]))

    def adds_up_beyond_chance(self) -> bool:
        """In 1, 2, 3 the last is the sum of the others too. And a row that begins with an id or a date is data."""
        if self._columns[:1] == [0]:
            return False
        signs = 0
        for own, amounts in map(self._figures, filter(self._could_be_a_sum, self._columns)):
            if own is None or (terms := sum(map(bool, amounts))) < 2:
                continue
            value, place = _amount(own) or Fraction(), _last_place(own)
            digits = str(abs(value / place))
            if len(digits) < 3 and min(amounts) < 0 < max(amounts):
                continue
            # Rounded figures miss their total by a little.
            if abs(value - sum(amounts)) <= (min(place * terms / 2, abs(value) / 300) if terms > 2 else 0):
                signs += (terms > 2) + (terms > 2 and len(digits) > 1) + 2 * (len(digits.strip("0")) > 2)
        # Among many columns, one may add up by chance.
        return signs >= (2 if len(self._columns) <= 4 else 4)

    def _could_be_a_sum(self, index: int) -> bool:
        """A long table's column is only added up if the figure is larger than the sum of its first rows."""
        if len(self._others) <= _SAMPLE:
            return True
        rows = map(self._rows.__getitem__, (self._position, *self._others[:_SAMPLE]))
        column = self._conventions.column([row[index] if index < len(row) else "" for row in rows])
        own, *sizes = (abs(_amount(cell) or Fraction()) for cell in column.values)
        return own > sum(sizes) and not self._runs_on(index, own)

    def _runs_on(self, index: int, size: Fraction) -> bool:
        """Whether the figure before it is nearly as large, as in a column of ids."""
        row = self._rows[self._others[-1]]
        return index < len(row) and 2 * abs(_amount(row[index]) or Fraction()) > size
