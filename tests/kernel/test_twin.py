"""The kernel against its twin, on generated checks and tables."""

import csv
import os
import re
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import reason
from reason.kernel.language import evaluator
from tests.kernel import twin

SCALE = int(os.environ.get("EXAMPLES_SCALE", "1"))
RANDOMS = st.randoms(use_true_random=True)

PLAIN = ["0", "1", "2", "2", "3", "5"]
NUMBERS = [
    PLAIN,
    [*PLAIN, "-1", "0.1", "0.2", "2.5"],
    [*PLAIN, "2.0", "02", "(1)", "1e1", "1,000", "1 thousand"],
    ["$1", "$2", "$(1)", "$2.5", "3"],
    [*PLAIN, "$2", "€2", "2%", "5%", "many"],
]
WORDS = [["ant", "bee", "cow"], ["ant", "bee", "bee", "cow", "Bee", "antler"]]


def make_rows(random, *, typed):
    """Rows of a CSV file, or with `typed`, of a JSON list."""
    blanks = random.choice([0, 0, 0, 0.15])
    pools = {"n": random.choice(NUMBERS), "m": PLAIN, "w": random.choice(WORDS), "f": ["true", "false", "TRUE"]}
    pools["d"] = ["2024-02-29", "2026-01-05", "2026-12-31"]
    if typed:
        pools |= {"m": [0, 1, 2, 2.0, 3, 0.1], "f": [True, False]}
        pools["n"] = random.choice([pools["n"], pools["m"], pools["n"] + pools["m"]])
    return [
        {"id": f"row{i}"} | {key: None if random.random() < blanks else random.choice(pools[key]) for key in pools}
        for i in range(random.randint(1, 5))
    ]


def make_tables(random):
    return {"sheet": make_rows(random, typed=False), "listed": make_rows(random, typed=True)}


def load(tables, folder):
    with (folder / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(tables["sheet"][0]))
        writer.writeheader()
        writer.writerows(tables["sheet"])
    # A random row may happen to be the sum of others.
    sheet = {"path": "sheet.csv", "subtotals": "keep"}
    return reason.load(files={"sheet": sheet}, data={"listed": tables["listed"]}, root=folder)


# Each kind of expression has its simple forms, then its compound ones. `@` is a row in scope, and `~` binds a new one.
GRAMMAR = {
    "test": (
        ["<num> <cmp> <num>", "@.m <cmp> <digit>", "<word> <eq> <word>", "@.f", "@.f <eq> @.f", "@.n <eq> @.n"],
        [
            *["<num> <cmp> <num>"] * 3,
            "(<test> and <test>)",
            "(<test> or <test>)",
            "(not <test>)",
            "<num> <= <num> <cmp> <num>",
            "about(<num>, 2)",
            "about(<num>, 1.5)",
            "@.n is None",
            "@.w is not None",
            '@.n <eq> "2"',
            "<word> <in> <word>",
            '<word>.startswith("b")',
            "<num> <in> <nums>",
            "<num> <in> <numset>",
            "<word> <in> <wordset>",
            "(@.w, @.n) <in> <pairset>",
            "<nums> <eq> <nums>",
            "<numset> <setcmp> <numset>",
            "<wordset> <setcmp> <wordset>",
            "<pairset> <setcmp> <pairset>",
            "about(<num>, <num>, 1)",
            "<inexact> <order> 0.7",
            "<word> <order> <word>",
            "(x := <num>) > 1 < x",
            "date(@.d) + timedelta(days=360) <cmp> date(@.d)",
            "@.w.isalpha()",
            *["any(~<test>)", "all(~<test>)"] * 3,
        ],
    ),
    "num": (
        ["@.n", "@.m", "<digit>"],
        [
            "@.n",
            "<digit>",
            "(<num> <op> <num>)",
            "(<num> <op> <num>)",
            "(-<num>)",
            "<unary>(<num>)",
            "(<num> if <test> else <num>)",
            "<fold>(<nums>)",
            "<fold>(<nums>)",
            "count(~@)",
            "count(<numset>)",
            "count(<wordset>)",
            "count(<pairset>)",
            "<nums>[<index>]",
            "<row>.n",
            "<newer>",
            "<newer>",
        ],
    ),
    "newer": 2
    * (
        [
            "sum(~<digit> < @.m)",
            "mean(~<digit> < @.m)",
            'percentile(<nums>, 30, "<method>")',
            "Counter(<table>.w)[<word>]",
            "Counter(<table>.m).get(<digit>, 7)",
            "max(count(g) for g in groups(<table>, key=lambda k: (k.w, k.m)).values())",
            '{k: sum(g.m) for k, g in groups(<table>, key=lambda k: k.w).items()}["bee"]',
            "<table>.w.count(<word>)",
            "<table>.m.index(<digit>)",
            "@.d.<part>",
            "(date(@.d) - date(@.d)).days",
        ],
    ),
    "inexact": 2 * (["<root>(@.m)", "stdev(<nums>)", "pstdev(<nums>)", "correlation(sheet.m, sheet.n)"],),
    "word": (
        ["@.w", "@.w", '"ant"', '"bee"'],
        [
            *["@.w", '"bee"', "@.w.lower()", "<row>.w", "@.w.<change>", "mode(<table>.w)"],
            *['extract(@.w, "[a-c]+")', 'f"{sheet[0].w}ler"', '@.d.strftime("x%a")'],
        ],
    ),
    "nums": (
        ["[~@.n]", "[~@.m]", "[1, 2]", "<table>.m"],
        [
            *["[~<num>]", "[~<num>]", "[<num>, <num>]", "sorted(<nums>)", "list(reversed(<nums>))", "range(3)"],
            *["[i * a for i, a in enumerate(<nums>)]", "[a - b for a, b in zip(<nums>, <nums>)]"],
            "[b - a for a, b in pairwise(<nums>)]",
        ],
    ),
    "numset": (["{~@.n}", "{~@.m}", "{1, 2}"], ["set(<nums>)", "(<numset> <setop> <numset>)"]),
    "wordset": (["{~@.w}", '{"ant", "bee"}'], ["{~<word>}", "(<wordset> <setop> <wordset>)"]),
    "pairset": (["{~(@.w, @.n)}", "{~(@.w, @.m)}"], ["{~(@.w, <num>)}", "(<pairset> <setop> <pairset>)"]),
    "row": (
        ["<table>[<index>]"],
        [
            "max(<table>, key=lambda k: k.n)",
            "min([~@], key=lambda k: k.m)",
            "sorted(<table>, key=lambda k: -k.m)[<index>]",
            "only(~@)",
        ],
    ),
}
TOKENS = {
    "cmp": ["==", "!=", "<", "<=", ">", ">="],
    "eq": ["==", "!="],
    "in": ["in", "not in"],
    "setcmp": ["==", "!=", "<="],
    "setop": ["-", "&", "|"],
    "op": ["+", "-", "*", "/", "//", "%"],
    "unary": ["abs", "round", "number", "int", "floor", "ceil"],
    "order": ["<", ">="],
    "root": ["sqrt", "log", "exp"],
    "method": ["linear", "nearest_rank"],
    "part": ["year", "month", "day", "weekday()"],
    "change": ["upper()", "title()", 'replace("e", "")', 'removesuffix("ler")', 'rstrip("e")'],
    "fold": ["sum", "min", "max", "mean", "median", "count", "variance", "pvariance", "next"],
    "digit": ["0", "1", "2", "3", "0.3", "2.5"],
    "index": ["0", "0", "-1", "1"],
    "table": ["sheet", "listed"],
}


def make_check(random, form="<test>", depth=3, rows=()):
    head, bound, rest = form.partition("~")
    if bound:
        end = rest.index("]") if head.startswith("min") else len(rest) - 1
        loops, inner = "", rows
        for _ in range(random.choice([1, 1, 1, 2])):
            row, key = f"r{len(inner)}", random.choice("nmw")
            filters = ["", "", " if <test>", f' if {row}.w == "bee"', f" if {row}.n == <digit> and <test>"]
            if inner:
                join = f" if {row}.{key} == {random.choice(inner)}.{key}"
                filters += [join, join + " and <test>"]
            inner = (*inner, row)
            loops += make_check(random, f" for {row} in <table>{random.choice(filters)}", min(depth, 1), inner)
        return head + make_check(random, rest[:end], depth, inner) + loops + rest[end:]

    def fill(match):
        if match[0] == "@":
            return random.choice([*rows, *rows[-1:]]) if rows else make_check(random, "<row>", depth)
        if match[1] in TOKENS:
            return random.choice(TOKENS[match[1]])
        return make_check(random, random.choice(GRAMMAR[match[1]][depth > 0]), depth - 1, rows)

    return re.sub(r"@|<([a-z]+)>", fill, form)


def outcomes(checks, evidence):
    """True, False, or the code of why a check is undecided."""
    decided = {"supported": True, "contradicted": False}
    claims = reason.check(evidence=evidence, candidate=checks).claims
    return [decided[claim.state] if claim.state in decided else claim.problems[0].code for claim in claims]


def test_the_kernel_agrees_with_its_twin(tmp_path, monkeypatch):
    seen = Counter()

    @settings(max_examples=100 * SCALE)
    @given(RANDOMS)
    def compare(random):
        monkeypatch.setattr(evaluator, "LEAST_ROWS_LOOKED_UP", random.choice([1, 1_000]))
        tables = make_tables(random)
        checks = [make_check(random, depth=random.randint(1, 3)) for _ in range(25)]
        for check, outcome in zip(checks, outcomes(checks, load(tables, tmp_path)), strict=True):
            if outcome == "reads_no_evidence":
                assert twin.decide(check, {}) is not None, check
                continue
            if outcome == "missing_evidence":  # The kernel reports a bad index even where no row reaches it.
                assert re.search(r"\[-?\d\]|\.index\(|\[\"bee", check), check
                continue
            truth = outcome if isinstance(outcome, bool) else None
            expected = [twin.decide(check, tables)]
            if truth is not None and expected == [None]:
                # The kernel may look past a tie, if the check is the same however it is broken.
                expected = [twin.decide(check, tables, Random(seed)) for seed in range(8)]
            assert {truth} == set(expected), f"{check} is {outcome} on {tables}"
            seen[truth] += 1

    compare()
    assert min(seen[True], seen[False], seen[None]) > seen.total() / 6, seen
