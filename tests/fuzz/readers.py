"""The number and date readers, against `Decimal` and `datetime`. Each line of the input is a cell of one column."""

import re
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise

from attrs import evolve

from reason.kernel.language.comparison import attempt
from reason.kernel.language.dates import as_version, comparable_moments, date_readings, days, read_date
from reason.kernel.language.numbers import read_number, readings, rounded, split
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import BLANKS, composed, show
from reason.readers.tables.conventions import Conventions
from reason_contracts.inputs import ReaderOptions


def parse_column(options, mark, cells):
    return Conventions(evolve(options, missing=""), mark, list).column(cells)


SEEDS = [
    *[
        "1,234.50",
        "1 234,50",
        "$ 6,577",
        "(16.6)",
        "−3",
        "1e3",
        "12%",
        "1.2 million",
        "1'234.5",
        "12,34,567",
        "１．２３４",
    ],
    *["-0.125\n.5\n1.5e-7", "1.234\n1,5", "1,234\n2.50\n—", "1e999\n1e-999", "1.2.3rc1", "EUR 1.234.567,8"],
    *["2026-03-04", "2026-03-04T10:11:12.123456+02:00\n0001-01-01T00:00Z", "9999-12-31 23:59:59-23:59"],
    *["03/04/2026\n25/04/2026", "3.4.26\n1.13.26", "Wed, 4th of March 2026", "Sept. 4, 2026 12:30 pm UTC"],
]
MARKS = "0 00 000 999 , . ' ’ e E e- % $ € US$ USD ( ) - − – + million thousand ０ ． ， ² ٣"
DATE_PARTS = "/ : T Z am pm utc +05:30 jan feb may sept december mon sunday st th of 2026 12 13 24 29 31 60 0000 9999"
WORDS = [*MARKS.split(), *DATE_PARTS.split(), *"\n \t\x0c\x1f\xa0\u202f", "9" * 31]


def run(text):
    cells = text.split("\n")
    moments = [moment for cell in cells[:4] if isinstance(moment := read(cell)[1], date)]
    for first, second in pairwise(moments):
        attempt(comparable_moments, first, second)
        there, back = attempt(days, first, second), attempt(days, second, first)
        assert isinstance(there, Undecided) or there == -back
    for usual_mark in (".", None):
        column = parse_column(ReaderOptions(), usual_mark, cells)
        trimmed = [re.sub(r'^="([^"]*)"$', r"\1", composed(cell.strip())) for cell in cells]
        assert list(column.values) == [None if cell in BLANKS else cell for cell in trimmed]
        assert meanings(column.values) == meanings(parse_column(ReaderOptions(), usual_mark, cells[::-1]).values)[::-1]
        assert meanings(column.values) == meanings(parse_column(ReaderOptions(), usual_mark, trimmed).values)
        if column.numbers is not None:
            assert list(column.numbers) == list(map(read_number, column.values))
    # A reader option decides every cell that can be read its way.
    for cell in filter(None, parse_column(ReaderOptions(decimal=",", date_order="dmy"), ".", cells).values):
        if isinstance(found := attempt(readings, cell), dict) and "," in found:
            assert split(read_number(cell))[0] == split(found[","])[0]
        if "dmy" in (found := date_readings(cell)):
            assert read_date(cell) == found["dmy"]


def mutate(text, rng):
    """Swaps one token of one cell. Coverage cannot see into a regular expression, and so gives little guidance."""
    tokens = re.findall(r"(?s)\d+|[a-zA-Z]+|.", rng.choice([text, rng.choice(SEEDS)])) or [""]
    tokens[rng.randrange(len(tokens))] = rng.choice([*WORDS, *tokens, ""])
    return "".join(tokens)


def meanings(cells):
    return [cell and [show(attempt(reader, cell)) for reader in (read_number, read_date)] for cell in cells]


def read(cell):
    number, moment = attempt(read_number, cell), attempt(read_date, cell)
    attempt(as_version, cell)
    if re.fullmatch(r"[-+]?[0-9]{0,200}\.?[0-9]{1,200}([eE][-+]?[0-9]{1,2})?", cell):
        assert number == Decimal(cell)
    if number is not None and not isinstance(number, Undecided):
        value = split(number)[0]
        show(attempt(rounded, number, 2))
        assert not isinstance(moment, date)
        assert not re.search(r"\d[\t-\r]\d", cell)
        assert read_number(show(value, 5_000)) == value or len(show(value, 5_000)) > 1_000
        assert value == 0 or (value < 0) == bool(re.match(r"[^\d]*[-−–(－（]", cell))
    if re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[-+]\d\d:[0-5]\d)?)?", cell, re.ASCII):
        try:
            expected = (datetime if len(cell) > 10 else date).fromisoformat(cell)
        except ValueError:
            expected = None
        assert moment == expected
    if isinstance(moment, date):
        assert read_date(moment.isoformat()) == moment
        if clock := re.search(r"(\d\d?):[\d:.,]+\s*[ap]m", cell.lower()):
            assert int(clock[1]) <= 12 or moment.hour == int(clock[1])
    return number, moment
