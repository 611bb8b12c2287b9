"""With the engine and without it, a check comes to the same artifact in the same steps."""

import csv
import io
from contextlib import contextmanager, suppress
from random import Random

import pytest

import reason
from reason.engine import columns
from reason.engine.figures import Figures
from reason.evidence import streaming
from reason.evidence.outline import outline
from reason.kernel.checks import evaluate
from reason.kernel.language import evaluator
from reason.kernel.language.parser import parse_check
from reason.kernel.language.undecided import Refused
from reason.readers.tables import delimited, large_delimited
from reason_contracts.codec import to_json
from tests.fuzz.checks import FILES, SEEDS
from tests.kernel.test_twin import NUMBERS, SCALE, WORDS, make_check

FIGURES = [
    *NUMBERS,
    ["1.50", "2.25", "0.10", "-3.00", "0.00"],
    ["1.5", "2.25", "3", "-0.5", "0", "1.10", "1.9"],
    ["1.250", "2.500", "3", "0.125"],
    ["1", "2", "NA", "3", "-"],
    ["-0", "0", "007", "1", "999999999999999.9", "123456789012345678901"],
    ["1,5", "2", " 3", "4 "],
]
LABELS = [*WORDS, ["ant", "bee", "NA", "café", "a,b", 'say "hi"', "two\nlines", " bee", "Total", "consumer"]]
ODD_LINES = [
    "",
    "# remark",
    "Total,9,9,,,",
    "id,n,m,w,f,d",
    "x",
    ",,,,,",
    "row9,1,1,ant,true,2026-01-05,extra",
    '5" nail,1,1,ant,true,',
]
ON_COLUMNS = [
    "sum(r.n * r.m - 0.5 for r in sheet if r.n is not None and r.n > 1) > 2",
    "max(-r.n * 2 for r in sheet if r.m != 2) == min(r.n + r.m for r in sheet)",
    "count(r for r in sheet if r.n < r.m or not r.m >= 2.5) == count(r for r in sheet if r.n * 1 == r.m)",
    'sum(r.n for r in sheet if r.w == "bee" and r.m == 2 and r.d.year == 2026) == 2',
    'count(r for r in sheet if r.w == "ant" and r.f == "true" and r.n is None) == 1',
    "max(sheet.n) == 2.25 or median(sheet.n) > percentile(sheet.n, 90) or max(sheet.d) == date(2026, 1, 5)",
    "{k: sum(r.n for r in g if r.m > 1) for k, g in groups(sheet, key=lambda r: (r.w, r.f)).items()} == {}",
    'all(r.n <= 5 and r.w in ["ant", "bee"] for r in sheet) or len(set(sheet.n)) == 3',
    "max(sheet, key=lambda r: r.n).id == sorted(sheet, key=lambda r: r.m)[0].id",
    'count(r for r in sheet if date(r.d) >= date(2026, 1, 1) if r.n != 1e999 if r.m < 1 / 3) == 0',
    "sum(a.n for a in sheet for b in listed if a.w == b.w and b.m > 1) == 3",
]  # fmt: skip


@contextmanager
def engine(random):
    """It reads files of any size, in blocks of a few rows."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "LEAST_BYTES_FOR_ENGINE", 0)
        patch.setattr(streaming, "LEAST_BYTES_STREAMED", random.choice([0, 10**9]))
        patch.setattr(delimited, "BLOCK_BYTES", random.choice([100, 400, 10_000]))
        patch.setattr(large_delimited, "LEAST_BLOCK_BYTES", 40)
        patch.setattr(large_delimited, "PACKED_FROM_BYTES", random.choice([0, 10**9, 10**9]))
        patch.setattr(columns, "LEAST_ROWS", random.choice([1, 1, 4]))
        yield


def messy_file(random):
    pools = [random.choice(FIGURES), random.choice(FIGURES[:1] * 9 + FIGURES), random.choice(LABELS)]
    pools += [["true", "false", "true", "TRUE"][: random.choice([3, 4])], ["2024-02-29", "2026-01-05", "2026-12-31"]]
    blanks, separator, ending = random.choice([0, 0, 0.1]), random.choice(",,,;\t"), random.choice(["\n", "\r\n"])
    text = io.StringIO()
    quoting = random.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    text.write(random.choice(["", "", "", "\ufeff", f"Sales{ending}{ending}", f"sep={separator}{ending}"]))
    writer.writerow(["id", *"nmwfd"])
    odd = random.choice([0, 0, 0, 0.05])
    for number in range(random.choice([1, 4, 30, 80])):
        writer.writerow([f"row{number}", *("" if random.random() < blanks else random.choice(pool) for pool in pools)])
        text.write(random.choice(ODD_LINES).replace(",", separator) + ending if random.random() < odd else "")
    return text.getvalue().removesuffix(random.choice(["", ending]))


def findings(files, checks, folder):
    try:
        evidence = reason.load(files=files, root=folder)
    except reason.InputError as error:
        return [str(error)]
    found = [to_json(outline(evidence))]
    for check in checks:
        budget = evidence.budget()
        with suppress(Refused):
            evaluate(parse_check(check), evidence, budget, owners=False)
        found.append((check, budget.spent, to_json(reason.check(evidence=evidence, candidate=[check]).artifact)))
    return found


@pytest.mark.parametrize("seed", range(12 * SCALE))
def test_on_messy_columns(tmp_path, monkeypatch, seed):
    random = Random(seed)
    monkeypatch.setattr(evaluator, "LEAST_ROWS_LOOKED_UP", random.choice([1, 1_000]))
    texts = {name: messy_file(random) for name in ("sheet.csv", "listed.csv")}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, newline="")
    checks = [*ON_COLUMNS, *(make_check(random, depth=random.randint(1, 2)) for _ in range(8))]
    expected = findings(list(texts), checks, tmp_path)
    with engine(random):
        for ours, theirs in zip(findings(list(texts), checks, tmp_path), expected, strict=True):
            assert ours == theirs


def test_on_the_fuzzers_checks(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    expected = findings(list(FILES), SEEDS, tmp_path)
    with engine(Random(1)):
        assert findings(list(FILES), SEEDS, tmp_path) == expected
        assert isinstance(reason.load(files=[tmp_path / "u.csv"]).namespace.read(("u",)).column("n"), Figures)
