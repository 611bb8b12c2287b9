"""Checks that one small slip in the language would decide wrongly.

Each line of a table is an outcome and a check. JSON between backticks is put into the evidence, and read from there.
"""

import json
import re
from decimal import Decimal

import pytest

import reason

OUTCOMES = {
    "supported": "true",
    "contradicted": "false",
    "ambiguous_value": "ambiguous",
    "conflicting_evidence": "conflict",
    "empty_selection": "nothing",
    "empty_value": "empty",
    "invalid_check": "invalid",
    "missing_evidence": "missing",
    "reads_no_evidence": "constant",
    "too_costly": "costly",
    "type_mismatch": "mismatch",
    "unchecked_statement": "unchecked",
    "unqualified_evidence": "unfit",
}


def outcome(claim):
    return OUTCOMES.get(claim.state) or OUTCOMES[claim.problems[0].code]


def assert_outcomes(cases, claims):
    """Each case is an outcome and a label."""
    found = zip(cases, map(outcome, claims), strict=True)
    wrong = [(got, f"not {right}", label) for (right, label), got in found if got != right]
    assert not any(got in ("true", "false") for got, _, _ in wrong), f"wrongly decided: {wrong}"
    assert not wrong, wrong


def assert_table(table, folder=None, files=None, brief=None, **given):
    """A line may end in ` :: ` and the statement that its check is offered for."""
    data = {}

    def placed(match):
        data[name := f"v{len(data)}"] = json.loads(match[1], parse_float=Decimal)
        return name

    for name, text in (files or {}).items():
        (folder / name).write_text(text, encoding="utf-8")
    cases = [line.split(maxsplit=1) for line in table.strip().splitlines()]
    parts = (re.sub("`(.*?)`", placed, text).split(" :: ") for _, text in cases)
    candidate = [{"check": check, "statement": words[0]} if words else check for check, *words in parts]
    evidence = reason.load(brief, data=data, files=list(files or ()), root=folder, **given)
    assert_outcomes(cases, reason.check(evidence=evidence, candidate=candidate).claims)


VALUES = {
    "a name against a constant": r"""
        false      `1` == 2
        false      `1` != 1
        false      `1` < 1
        false      `1` > 1
        false      `true` == False
        false      `true` != True
        true       `true` != False
        mismatch   `true` >= True
        mismatch   `true` == 1
        mismatch   `1` == True
        mismatch   `true` == "x"
        false      `"a"` != "a"
        false      `"a"` == 'b'
        false      `"a"` == ""
        false      `""` != ""
        false      `"XXXX"` == ""
        true       `"a"` <= "a"
        false      `"false"` == True
        false      `"true"` == False
        false      `1.5` == 1
        false      `1.5` > 1.5
        false      `"007"` == "7"
        true       `"007"` == 7
        ambiguous  `"1.10"` < "1.9"
        empty      `null` != 1
        missing    `{"a": 1}`.b != 1
        missing    `["a"]`.a != 1
        mismatch   `[1]` != 1
        invalid    `{"if": 1}`.if == 1
        false      `"a"` != 'a'
        empty      `null` == 1
        false      `"false"`
        empty      `null`
        invalid    `1`
        true       `true` == True
    """,
    "text as a number": r"""
        true       `"(5)"` == -5
        true       `"+5"` == 5
        true       `"−5"` == -5
        true       `"–5"` == -5
        true       `"-$5"` == -5
        true       `".5"` == 0.5
        true       `"1,5"` == 1.5
        true       `"1.234"` < 2
        true       `"1,234"` == 1234
        true       `"1.234,5"` == 1234.5
        true       `"1,00,000"` == 100000
        true       `"２５％"` == 25
        true       `"2e3"` == 2000
        true       `"2e-1 Thousand"` == 200
        true       `"2 million"` == 2e6
        true       `"2 billion"` == 2e9
        true       `"2 trillion"` == 2e12
        mismatch   `"(5"` != 0
        mismatch   `"5)"` != 0
        mismatch   `"--5"` != 0
        mismatch   `"-(5)"` != 0
        mismatch   `"$5%"` != 0
        mismatch   `"5 thousand million"` != 0
        mismatch   `"5 W"` != 0
        mismatch   `"1,23,4"` != 0
        mismatch   `"1,234 567.5"` != 0
        empty      `"—"` != 0
        empty      `""` != 0
        true       number(`"5 W"`, "W") == 5
        mismatch   number(`"5"`, "W") == 5
        mismatch   number(`5`, "W") == 5
        mismatch   number(`"5 kW"`, "W") == 5
        mismatch   number(`"55"`, 5) == 5
        mismatch   +`"a"` == "a"
        mismatch   `true` + 1 == 2
        mismatch   `"1\t234"` != 0
    """,
    "units": r"""
        mismatch   `"$5"` == `"€5"` + 0
        mismatch   `"$5"` < `"€6"`
        mismatch   0 + `"$5"` < `"€6"`
        mismatch   `"$5"` * 1 < `"€6"`
        mismatch   1 * `"$5"` < `"€6"`
        mismatch   `"5%"` * 1 < `"€6"`
        mismatch   1 * `"5%"` < `"€6"`
        mismatch   `"$5"` * `"€1"` > 0
        true       `"1%"` * `"$5"` < `"$6"`
        mismatch   `"1%"` * `"$5"` < `"6%"`
        mismatch   `"$5"` / `"€1"` > 0
        mismatch   `"5%"` / `"€1"` > 0
        mismatch   `"$5"` / 1 < `"€6"`
        mismatch   `"$5"` / `"1%"` < `"€6"`
        true       `"$5"` / `"$1"` < `"€6"`
        mismatch   `"$5"` ** 1 < `"€6"`
        mismatch   round(`"$5"`) < `"€6"`
        mismatch   abs(`"-$5"`) < `"€6"`
        mismatch   max(`["$5", "€6"]`) > 0
        mismatch   max(`["$5", "$4"]`) < `"€6"`
        mismatch   sum(`["$5", "€6"]`) > 0
        mismatch   median(`["$5"]`) < `"€6"`
        mismatch   number(`"$5"`) in {number(`"€5"`)}
        false      number(`"$5"`) in {number(`"$6"`)}
        true       text(`"$1"` / 2) == "$0.5"
    """,
    "arithmetic": r"""
        true       round(`2.5`) == 3
        true       round(`-2.5`) == -3
        true       round(`0.5`) == 1
        true       round(`0.49`) == 0
        true       round(`1.249`, 1) == 1.2
        true       round(`150`, -2) == 200
        mismatch   round(`1.25`, 0.5) == 1
        false      about(`41.75`, 41.7)
        false      about(`41.74`, 41.70)
        true       about(`41.4`, 41)
        false      about(`-41.7`, 41.7)
        invalid    about(`1`, `1`)
        invalid    about(`1`, "1")
        true       abs(`0.5`) == 0.5
        true       abs(`-0.5`) == 0.5
        true       -`2` == -2
        true       +`2` == +2
        true       `7` // 2 == 3
        true       `7` % 4 == 3
        true       `2` ** 3 == 8
        true       `2` ** -1 == 0.5
        false      `4` ** 0.5 == 1
        mismatch   `1` / 0 != 0
        true       `1` ** 64 == 1
        costly     `1` ** 65 == 1
        costly     `1` ** -65 == 1
        costly     `1e999` + 0.01 == 1e999
        costly     sum(`[1e999, 0.01]`) == 1e999
        costly     all(x + 0.01 == 1e999 for x in `[1e999]`)
        true       sum(`[1e40, 0.01]`) > 1e40
        costly     round(`1`, 1001) == 1
        costly     (`10` ** 50) ** 20 > 0
        true       `1000.5` == 1_000.5
        mismatch   text(`1` / 3) != "x"
        true       text(`-1` / 8) == "-0.125"
        true       text(`true`) == "true"
        true       text(`1.50`) == "1.50"
        true       len(text(`1e100`)) == 101
        true       `0.5` + 10000000000000000000000000000000000000000 > 1e40
        true       10000000000000000000000000000000000000000 + `0.5` > 1e40
        mismatch   `"a"` == +"a"
        true       [x + 1 for x in `[1, 2]`] == [2, 3] and [x * 3 for x in `[1, 2]`] == [3, 6]
        true       sum(`["$1", "$2"]`) == 3
        mismatch   `"%s"` % 1 == "1"
        true       `-7.5` // 2 == -4 and `-7.5` % 2 == 0.5
        true       mean(`[1, 2]`) == 1.5
        mismatch   text(`"$1"` / 3) != "x"
    """,
    "two spellings": r"""
        ambiguous  `"Ab"` != "ab"
        ambiguous  `"1.0"` != `"1"`
        ambiguous  `"01"` != `"1"`
        ambiguous  `"$1"` != `"1"`
        false      `"1.0"` == "1"
        false      "1.0" == `"1"`
        false      `"1,234"` == `"1.234"`
        ambiguous  `"2026-03-04"` != "4 March 2026"
        ambiguous  `"03/04/2026"` != "2026-03-04"
        false      `"2026-03-05"` == "4 March 2026"
        true       `"e\u0301"` == "é"
        true       `" TRUE "` == True
        mismatch   `"yes"` != True
        mismatch   True != `"yes"`
        true       `"a"` < "b"
        mismatch   `"1"` < "b"
        ambiguous  `"1.9"` > "1.10"
        ambiguous  "1.9" > `"1.12"`
        ambiguous  `"1.9"` > "1.12"
        ambiguous  `"1.9"` > `"1.10"`
        ambiguous  `"1.1"` >= `"1.10"`
        true       `"1.9"` > `"1.12"`
        true       `"1.9"` > "1.05"
        true       `"1.1"` < "1.25"
        true       `"2.9"` > "1.10"
        ambiguous  max(`["1.9", "1.10"]`) == 1.9
        ambiguous  min(`["1.9", "1.10"]`) == 1.1
        ambiguous  sorted(`["1.9", "1.10"]`)[0] == 1.1
        true       version(`"1.10"`) > "1.9"
        true       "1.9" < version(`"1.10"`)
        true       version(`1.10`) > version(`1`)
        ambiguous  version(`"1.0-1"`) > "1.0"
        mismatch   version(`"one"`) != "1.0"
        mismatch   version(`1` / 1) == "1"
        mismatch   version(`"1.0"`) != "x"
        ambiguous  `"1.0"`.strip() != `"1"`
        true       max(version(x) for x in `["1.9", "1.10"]`) == "1.10"
        ambiguous  `"2026-03-04 10:00:30"` != "4 March 2026 10:00:30"
    """,
    "dates": r"""
        true       date(`"1 Sept 2026"`) == "2026-09-01"
        true       date(`"Mon, 2nd of January 2026"`) == "2026-01-02"
        true       date(`"December 3, 2026"`) == "2026-12-03"
        true       date(`"13/04/2026"`) == "2026-04-13"
        true       date(`"04/13/2026"`) == "2026-04-13"
        true       date(`"1 Jan 68"`) == "2068-01-01"
        true       date(`"1 Jan 69"`) == "1969-01-01"
        ambiguous  date(`"03/04/2026"`) > "2020-01-01"
        ambiguous  date(`"13/04/26"`) > "2000-01-01"
        ambiguous  date(`"4/4/05"`) > "2000-01-01"
        true       date(`"40/04/13"`) == "2040-04-13"
        mismatch   date(`"2026-02-30"`) > "2020-01-01"
        mismatch   date(`"2026-02/03"`) > "2020-01-01"
        mismatch   date(`20260203`) > "2020-01-01"
        true       days(`"2026-01-01 12:00 am"`, "2026-01-01 12:00") == 0.5
        true       days(`"2026-01-01 00:00"`, "2026-01-01 12:00 pm") == 0.5
        true       days(`"2026-01-01 6:00 am"`, "2026-01-01 6:00 pm") == 0.5
        true       days(`"2026-01-01 06:00+06:00"`, "2026-01-01 06:00Z") == 0.25
        true       days(`"2026-01-01 06:00 UTC"`, "2026-01-01 06:00 GMT") == 0
        true       days(`"2026-01-03"`, "2026-01-01") == -2
        ambiguous  days(`"2026-01-01"`, "2026-01-02 00:00") == 1
        ambiguous  days(`"2026-01-01 00:00Z"`, "2026-01-02 00:00") == 1
        ambiguous  `"2026-01-01 00:00Z"` < "2026-01-03 00:00"
        ambiguous  `"2026-01-03 00:00"` > "2026-01-01 00:00Z"
        true       `"2026-01-01 00:00Z"` < "2026-01-04 00:00"
        false      `"2026-01-01 10:00"` <= "2026-01-01 09:00"
        false      `"2026-01-01 10:00Z"` <= "2026-01-01 09:00Z"
        ambiguous  `"2026-01-01 10:00"` <= "2026-01-01"
        true       `"2026-01-01 10:00"` < "2026-01-02"
        true       date(`"2026-01-01 10:00"`) == "2026-01-01"
        mismatch   max(`["2026-01-01", "2026-01-02 10:00"]`) > "2020-01-01"
        mismatch   max(`["2026-01-01 10:00Z", "2026-01-02 10:00"]`) > "2020-01-01"
        mismatch   max(`["2026-01-01", 5]`) != 0
        ambiguous  date(`"2026-01-01"`) not in `["2026-01-01 10:00"]`
        ambiguous  `"2026-01-01 10:00"` not in [date("2025-01-01"), date("2026-01-01")]
        ambiguous  date(`"2026-01-01"`) not in `["2025-01-01 10:00", "2026-01-01 10:00"]`
        true       date(`"2026-01-01"`) in `["2025-01-01", "1 Jan 2026"]`
        mismatch   date(`"2026-01-01 13:00 am"`) == "2026-01-01"
        true       days(`"2026-01-01 12:00 am"`, "2026-01-01 18:00 pm") == 0.75
        false      `"2026-01-01 10:00:00.0000001"` <= "2026-01-01 10:00:00"
        false      "2026-01-01 10:00:00" >= `"2026-01-01 10:00:00.0000001"`
    """,
    "text": r"""
        ambiguous  "b" not in `"ABC"`
        ambiguous  not `"abc"`.startswith("A")
        false      `"abc"`.startswith("c")
        false      `"abc"`.endswith(("a", "b"))
        true       `"abc"`.endswith(("a", "c"))
        empty      "" in `"abc"`
        mismatch   1 in `"123"`
        mismatch   `123`.startswith("1")
        true       `"xax"`.strip("x") == "a"
        true       exact(`"aB"`.lower(), "ab") and exact(`"aB"`.upper(), "AB")
        false      exact(`"a"`, "A")
        true       `"a b,c"`.split(",") == ["a b", "c"]
        true       `"a  b,c"`.split() == ["a", "b,c"]
        invalid    len(`"a"`.split("")) == 1
        false      `"1.0"` == "1 ".strip()
        ambiguous  `"1.9"` > "1.12 ".strip()
        ambiguous  `"1.9"` > "1.12 x".split()[0]
        ambiguous  `"1.9"` > "1.12 "[:4]
        true       `"abcde"`[1:4:2] == "bd"
        true       len(`"e\u0301"`) == 1
        false      matches(`"ab"`, "a\b")
        true       matches(`"a b"`, "a\b")
        false      matches(`"b"`, r"ab")
        false      matches(`"b"`, '''ab''')
        false      matches(`"a"`, '''ab''')
        true       matches(`"a"`, '''a''')
        false      matches(`"a"`, "ab")
        true       matches(`"a\\b"`, r"a\\b")
        invalid    matches(`"a1"`, "a\\d")
        invalid    `true` or matches(`"a"`, "(")
        invalid    `true` or matches(`null`, "(")
        false      matches(`"a"`, `"b"`)
        false      `"abc"`.startswith("xa")
        false      `"abc"`.startswith(())
        true       `"abc"`.endswith(("c", "a"))
        mismatch   matches(`"2"`, 123)
        ambiguous  `"1.9"` > "1.12".lower()
        ambiguous  `"1.9"` > "1.12".upper()
    """,
    "keys and positions": r"""
        missing    `[1, 2]`[2] != 0
        missing    `[1, 2]`[-3] != 0
        true       `[1, 2]`[-2] == 1
        true       `[1, 2]`["-1"] == 2
        mismatch   `[1, 2]`[0.5] == 1
        mismatch   `[1, 2]`[::0] != []
        true       `[1, 2, 3, 4]`[1:3] == [2, 3]
        true       `[1, 2, 3, 4]`[::2] == [1, 3]
        true       [x for x in `[1, 2, 3, 4]`][1::2] == [2, 4]
        mismatch   set(`[1]`)[0] == 1
        mismatch   set(`[1]`)[:1] == [1]
        mismatch   `{"a": 1}`[:1] == ["a"]
        missing    `"abc"`.a != "x"
        missing    `5`.a != 0
        empty      `null`.a != 0
        true       `{"1": 2}`[1] == 2
        true       1 in `{"1": 2}`
        true       "ab" in `{"A_b": 2}`
        false      "c" in `{"a": 2}`
        ambiguous  `{"A b": 1, "a_b": 2}`.ab > 0
        ambiguous  "ab" in `{"A b": 1, "a_b": 2}`
        true       `{"A b": 1, "a_b": 2}`.a_b == 2
        true       `{"a": 1}`.keys() == ["a"] and `{"a": 1}`.values() == [1]
        true       all(k == "a" and v == 1 for k, v in `{"a": 1}`.items())
        mismatch   all(a == 1 for a, b in `[[1, 2, 3]]`)
        mismatch   all(a == "x" for a, b in `["xy"]`)
        mismatch   all(c == "a" for c in `"a"`)
        mismatch   `[1]`.keys() != []
        true       [`{"a": 1, "#1": 2}`[k] for k in ["a"]] == [1]
        true       [x[1.0] for x in `[{"1": 1, "1.0": 2}]`] == [1]
        true       [k for k in `{"a": 1}`] == ["a"] and `"abc"`[1] == "b"
    """,
    "collections": r"""
        false      `[1, 2]` == [1]
        false      `[1, 2]` == [2, 1]
        empty      `[1, null]` == [1, 2]
        empty      `[null]` == `[null]`
        false      `[null, 1]` == [1, 2]
        false      `{"a": 1}` == `{"a": 1, "b": 2}`
        false      `{"a": 1, "b": 2}` == `{"b": 1, "a": 2}`
        true       `{"a": 1, "b": 2}` == `{"b": 2, "a": 1}`
        mismatch   `{"a": 1}` != ["a"]
        mismatch   `["a"]` != "a"
        mismatch   set(`[1]`) != [1]
        empty      [x for x in `[1, null]` if x > 0] == [1]
        empty      [x for x in `[1, null]` if x > 0][0] == 1
        empty      [x for x in `[1, null]` if x > 0][:1] == [1]
        empty      len([x for x in `[1, null]` if x > 0]) == 1
        empty      only(x for x in `[1, null]` if x > 0) == 1
        empty      sorted(x for x in `[1, null]` if x > 0) == [1]
        empty      not any(x > 1 for x in `[1, null]` if x > 0)
        empty      all(x > 0 for x in `[1, null]` if x > 0)
        empty      count(y for y in [x for x in `[1, null]` if x > 0]) == 1
        empty      count(y for x in `[[1], null]` for y in x) == 1
        empty      count(z for x in `[[1, null]]` for z in [y for y in x if y > 0]) == 1
        empty      count(y for x in `[1, null]` if x > 0 for y in [1]) == 1
        empty      count(y for x in `[1, null]` if x > 0 for y in [x]) == 1
        empty      count(`[1, null]`) == 2
        missing    count([`1`, nope]) == 2
        missing    len([`1`, nope]) == 2
        true       len(`[1, null]`) == 2
        true       len(`{"a": 1}`) == 1
        mismatch   count(`{"a": [1, 2]}`) == 1
        invalid    count(`[true, false]`) == 2
        invalid    count(`["TRUE", "false"]`) == 2
        invalid    count(`["true"]`) == 1
        invalid    count(`["true", "", "false"]`) == 3
        true       count(`["true", "maybe"]`) == 2
        invalid    len([x > 0 for x in `[]`]) == 0
        invalid    count(x > 0 for x in `[]`) == 0
        missing    count(x for x in `[]` if nope) == 0
        missing    count(nope for x in `[]`) == 0
        missing    count(x for x in `[]` for y in nope) == 0
        nothing    all(x > 0 for x in `[]`)
        nothing    sum(x for x in `[]`) == 0
        nothing    sum(2 for x in `[]`) == 0
        true       sum(1 for x in `[]`) == 0
        true       sum(2 for x in `[5]`) == 2
        true       sum(True for x in `[5]`) == 1
        true       sum(`[true]`) == 1
        mismatch   sum(`["1\n2"]`) != 0
        mismatch   sum(`["1", "2_0"]`) != 0
        ambiguous  only(`[1, 1]`) == 1
        true       median(`[4, 1, 2]`) == 2 and median(`[8, 1, 2, 4]`) == 3
        true       min(`3`, 1, 2) == 1
        true       sorted(`[2, 10, 1]`, reverse=True) == [10, 2, 1]
        true       sorted(`["2", "10"]`) == [2, 10]
        true       sorted(`[1, 2]`, key=lambda x: -x, reverse=True) == [1, 2]
        empty      sorted(`[1, 2]`, reverse=`null`) == [1, 2]
        true       max(`["a", "b"]`) == "b"
        true       max(`1`, 2, key=lambda x: -x) == 1
        ambiguous  max(`[-2, 2, 1]`, key=lambda x: abs(x)) == 2
        ambiguous  max(`[1, 2, 2, -2]`, key=lambda x: abs(x)) == 2
        true       max(`[2, 2, 1]`, key=lambda x: x) == 2
        true       max(`[1, "1"]`, key=lambda x: x) == 1
        true       max(`[[1, null], [1, null]]`, key=lambda x: x[0])[0] == 1
        ambiguous  sorted(`[2, -2, 1]`, key=lambda x: abs(x))[2] == 2
        true       sorted(`[3, -2, 2]`, key=lambda x: abs(x))[2] == 3
        false      all(`["true", "false"]`)
        empty      all(`[true, null]`)
        invalid    all(`[1]`)
        mismatch   all(x == 1 for x in `[1, true]`)
        true       [text(x) for x in `[1.0, 1.00]`] == ["1.0", "1.00"]
        ambiguous  all(x == y for x, y in `[["1", "1.0"]]`)
        true       `[]` == []
        false      any(`[]`)
        false      any(`["false"]`)
        true       [x for x in `["true", "false"]` if x] == ["true"]
        true       [x == y for x, y in `[[true, true], [true, false]]`] == [True, False]
        empty      all(x and y for x, y in `[[true, null]]`)
        empty      all(not x for x in `[false, null]`)
        true       all(x == "2" for x in `[2]`)
        mismatch   all(x == True for x in `[1]`)
        mismatch   all(x == True for x in `["1"]`)
        empty      max(`1`, 2, 3, None) == 3
        true       min(`[1, 2]`, key=lambda x: -x) == 2
        invalid    count(x in "a" for x in `[]`) == 0
        invalid    len([x in "a" for x in `[]`]) == 0
    """,
    "sets and membership": r"""
        false      set(`[1]`) == {1, 2}
        false      set(`[1, 2]`) == {1}
        false      set(`[1]`) < {1}
        false      set(`[1]`) > {1}
        true       set(`[1]`) >= {1}
        false      set(`[1]`) >= {1, 2}
        false      set(`[3]`) < {1, 2}
        true       set(`[1]`) < {1, 2}
        empty      set(`[1]`) < set(`[1, null]`)
        mismatch   set(`[1]`) <= [1]
        mismatch   [1] <= set(`[1]`)
        true       set(`[1, 2]`) - {1} == {2} and set(`[1, 2]`) & {1} == {1} and set(`[1]`) | {2} == {1, 2}
        true       set(`[]`) == set()
        empty      {x for x in `[1, null]` if x > 0} <= {1}
        empty      2 not in {x for x in `[1, null]` if x > 0}
        empty      count({x for x in `[1, null]` if x > 0}) == 1
        empty      count({x for x in `[1, null]` if x > 0} | {1}) == 1
        empty      count({1} | {x for x in `[1, null]` if x > 0}) == 1
        empty      count({x for x in `[1, null]` if x > 0} - {1}) == 0
        empty      count(set(`[null]`)) == 1
        empty      `null` in `[null]`
        empty      `null` not in []
        empty      `[null]` in `[[null]]`
        empty      `{"a": null}` in `[{"a": null}]`
        empty      2 not in `[1, null]`
        mismatch   1 in `[true]`
        mismatch   True in `[1]`
        mismatch   2 not in `[1, "a"]`
        mismatch   2 not in `["1", "a"]`
        mismatch   True not in `["false", "a"]`
        mismatch   "a" not in `["b", 1]`
        mismatch   number(`"$2"`) not in `["$1", "€1"]`
        mismatch   number(`"$2"`) not in [number(x) for x in `["$1", "€1"]`]
        mismatch   date(`"2026-01-01"`) not in `["2025-01-01", "a"]`
        ambiguous  date(`"2026-01-01"`) not in `["2025-01-01", "03/04/2025"]`
        true       True in `["false", "TRUE"]`
        true       "true" in `[false, true]`
        true       2 in `["1", "2.0"]`
        true       "2" in `[1, 2]`
        ambiguous  "a" not in `["b", "A"]`
        ambiguous  `"1"` not in `["2", "1.0"]`
        ambiguous  "2026-01-02" not in `["b", "2 Jan 2026"]`
        ambiguous  count(set(`["a", "b", "A"]`)) == 3
        true       count(set(`["1", 1, 2]`)) == 2
        true       count(set(`[1, 2, "1"]`)) == 2
        true       count(set(`[{"a": 1}, {"a": 2}, {"b": 1}]`)) == 3
        true       count(set(`[[1, 2], [1, 3], ["1", 2]]`)) == 2
        true       [1, "2"] in `[[1, 1], [1, 2]]`
        true       [1, "2"] in `[[1], [1, 2]]`
        false      [1] in `[[1, 2]]`
        true       version(`"2.0"`) in `["1", "2"]`
        true       "2" in [version(x) for x in `["1", "2.0"]`]
        true       count(y for x in `[1, 2]` for y in `[2, "2", 3]` if y == x) == 2
        true       count(y for x in `[1, 2]` for y in `[2, 3]` if y != x) == 3
        true       count(y for x in `[1, 2]` for y in `[2, 3]` if y == x or y == 3) == 3
        true       count(y for x in `[1, 2]` for y in `[2, 4]` if y == y + x - 1) == 2
        true       count(y for x in `[1, 2]` for y in `[2, 4]` if y - x == x) == 2
        true       [count(y for y in r.a if y == r.b) for r in `[{"a": [1], "b": 1}, {"a": [3, 2], "b": 2}]`] == [1, 1]
        empty      count(y for x in `[1]` for y in `[2, null]` if y == x) == 0
        mismatch   number(`"$5"`) in `[["$", 5]]`
        empty      True not in `[false, null]`
        empty      [1] not in `[[null], [2, 3]]`
        mismatch   ["x", "y"] not in `["ab"]`
        mismatch   "xy" not in `[["a", "b"]]`
        missing    not {nope} <= set(`[]`)
        empty      all(x is None for x in set(`[null]`))
        true       1e100 in [text(x) for x in `[1, 1e100]`]
        ambiguous  date("2026-01-01") not in [max([x]) for x in `["2025-01-01 10:00", "2026-01-01 10:00"]`]
    """,
    "syntax": r"""
        constant   `1` == 1 or True
        constant   not (`1` == 2 and False)
        empty      not `null`
        empty      (1 if `null` else 1) == 1
        true       (1 if `"false"` else 2) == 2
        invalid    `1` == 1 or `1`
        invalid    `1` == 1 or `null` + 1
        invalid    `1` == 1 or None
        invalid    `1` == 1 or not `null` + 1
        invalid    `1` == 1 or (True if `null` + 1 else True)
        invalid    not any(x + 1 for x in `[]`)
        invalid    `true` or all(x + 1 for x in `[]`)
        invalid    count(x for x in `[]` if x + 1) == 0
        false      1 < `2` < 2
        true       None == `null` and `null` == None and None is `null`
        false      None != `null`
        false      None is not `null`
        false      `null` != None
        false      `0` is None
        empty      `1` >= None
        empty      None in `[null]`
        missing    nope is not None
        false      `true` is not True
        false      `false` is True
        invalid    `1` is 1
        invalid    `true` is `true`
        true       `true` == true and `false` == false and `null` is null
        invalid    `"ab"` == "a" "b"
        invalid    `"ab"` == "a" r"b"
        invalid    `1` == 1 # or not
        true       `"#"` == "#"
        invalid    `1` in [1,234]
        true       `1` in [1,2345] and `1` in [1, 234] and `1` in [1,1.5,234]
        invalid    `1` ^ 1 == 0
        invalid    ~`1` == 1
        invalid    all(true for true in `[1]`)
        invalid    all(x.a for x.a in `[1]`)
        costly     all(x > 0 async for x in `[1]`)
        invalid    round(`1.4`, places=1) == 1
        invalid    sum(`[1]`, key=lambda x: x) == 1
        invalid    max(`[1]`, reverse=True) == 1
        invalid    sorted(`[1]`, reverse=True, reverse=False) == [1]
        invalid    max(`[1]`, key=lambda x=1: x) == 1
        true       max(`[1]`, key=abs) == 1
        false      `"a b"`.split(sep="b") == ["a", "b"]
        invalid    `"a"`.lower(1) == "a"
        invalid    `"a"`.startswith()
        invalid    count() == 0 or `true`
        false      sum(`[1]`, 5) == 1
        invalid    number(`"1"`, "", 5) == 1
        invalid    set(`[1]`, 5) == {1}
        invalid    fact("v0", 1) == 1
        true       [[y for x in [5] for y in [x]] for x in `[1]`] == [[5]]
        true       [x + y for x in `[1, 2]` for y in `[10, 20]`] == [11, 21, 12, 22]
        true       [[x for y in [5]] for x in `[1, 2]`] == [[1], [2]]
        constant   True if True else `true`
        constant   len([`1`]) == 1
    """,
}

FILES = {
    "t.csv": "id,n,w,Unit Price\na,1,x,5\nb,2,y,6\nc,3,,7\n",
    "alike.csv": "A b,a_b,x,f\n1,2,1.52,true\n",
    "long.csv": "n\n" + "1\n2\n" * 60,
    "dashes.csv": "id,n\na,-\nb,‐\nc,–\nd,—\ne,−\n",
    "twice.csv": "a,a,a\n1,2,3\n1,5,3\n",
    "none.csv": "id,n\n",
    "open.csv": "id;n\na;5\nb;1,234\nc;1.234\n",
    "comma.csv": "id;n\na;1,5\nb;1.234\nc;1,234\nd;1.234%\n",
    "days.csv": "id,dmy,mdy\na,13/04/2026,04/13/2026\nb,03/04/2026,03/04/2026\n",
    "tests.xml": '<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>',
    "pom.xml": "<project><module>core</module></project>",
    "log.txt": "build ok\r\nERROR: disk full\r\n",
}
TABLES = {
    "rows": r"""
        true       [r.id for r in t if r.n > 1 if r.n < 3] == ["b"]
        true       [r.id for r in t if r.n > 1][1] == "c"
        true       [r.id for r in t if r.n > 1][-1] == "c"
        true       [r.id for r in t[1:][1:]] == ["c"]
        true       [r.n - 1 for r in t if r.n >= 2] == [1, 2]
        true       count(r for r in t if r.n > 1 and r.n < 3) == 1
        true       count(r for r in t if r.n < 2 or not r.n < 3) == 2
        true       count(r for r in t if r.n == 1) == 1 and count(r for r in t if r.n != 1) == 2
        true       count(r for r in t if r.id == "a") == 1 and count(r for r in t if r.id != "a") == 2
        true       count(r for r in t if r.id in "ab") == 2 and count(r for r in t if "ab" in r.id) == 0
        empty      count(r for r in t if r.w == "x") == 1
        true       t[0].unit_price == 5 and "unit_price" in t[0]
        false      "price" in t[0]
        missing    t[0].price != 0
        false      t[0] == t[1]
        true       t[0].keys() == ["id", "n", "w", "Unit Price"] and t[0].values() == ["a", 1, "x", 5]
        true       count(set(t[:2])) == 2
        mismatch   max(t) != 0
        nothing    count(none) == 0
        nothing    none == []
        nothing    not any(r.n > 0 for r in none)
        nothing    1 not in [r.n for r in none]
        true       alike[0].a_b == 2 and alike[0]["A b"] == 1
        ambiguous  alike[0].ab > 0
        true       sum(r.n for r in long) == 180
        true       all(about(r.x, 1.5) for r in alike)
        false      all(about(r.x, 1.50) for r in alike)
        true       all(r.f == True for r in alike)
        mismatch   all(r.f == 1 for r in alike)
        true       all(r.n is None for r in dashes)
        false      twice[0] == twice[1]
        true       count(set(twice)) == 2
    """,
    "what a column settles": r"""
        true       comma[1].n == 1234 and comma[2].n == 1.234
        true       sum(r.n for r in comma[1:2]) == 1234
        true       comma[1].n.strip() == 1234 and comma[1].n[:] == 1234 and comma[1].n.split()[0] == 1234
        ambiguous  open[1].n > 0
        ambiguous  open[2].n > 0
        ambiguous  0 not in [r.n for r in open]
        true       date(days[1].dmy) == "2026-04-03" and date(days[1].mdy) == "2026-03-04"
        invalid    tests.cases[0].status != "failure"
        invalid    "failure" != tests.cases[0].status
        invalid    "failure" not in [c.status for c in tests.cases]
        invalid    tests.cases[0].status not in ["failure"]
        invalid    not any(c.status == "failure" for c in tests.cases if c.name == "z")
        invalid    not any("failure" != c.status for c in tests.cases if c.name == "z")
        invalid    count(c for s in ["failure"] for c in tests.cases if c.status == s) == 0
        true       tests.cases[0].status.upper() != "FAILURE"
        ambiguous  len(pom.module) == 4
        true       number(comma[3].n, "%") == 1234
    """,
    "lines": r"""
        true       log.lines == ["build ok", "ERROR: disk full"]
        true       "ERROR" in log
        false      "text" in log
        ambiguous  "ERROR" not in log.lines
        ambiguous  "ERROR" not in log.lines[1:]
        false      "WARNING" in log.lines
        false      "okERROR" in log.lines
        mismatch   len(log) == 3
        mismatch   count(x for x in log) == 3
        true       log.startswith("build")
        ambiguous  "ok\nERROR" not in log.lines
    """,
}


@pytest.mark.parametrize("topic", VALUES)
def test_values(topic):
    assert_table(VALUES[topic])


@pytest.mark.parametrize("topic", TABLES)
def test_files(topic, tmp_path):
    used = {name: text for name, text in FILES.items() if re.search(rf"\b{name.split('.')[0]}\b", TABLES[topic])}
    assert_table(TABLES[topic], tmp_path, used)


def test_line_breaks_and_long_checks():
    cases = [
        ("true", 'text ==\n"a\nb"'),
        ("true", 'other == "a\rb"'),
        ("invalid", 'text != r"a\nb"'),
        ("invalid", 'text != "a\\\nb"'),
        ("true", 'matches(text, """a""")'),
        ("true", 'doc.lines == ["a", "b", "c"]'),
        ("mismatch", f'version(release) == "{"1." * 99}11"'),
        ("costly", "text != 'a'" + " " * 10_000),
        ("costly", "not " * 40 + "text != 'a'"),
        ("costly", "any(x == 1 " + "for x in [1] " * 41 + "if text != 'a')"),
    ]
    data = {"text": "a\nb", "other": "a\rb", "release": "1." * 99 + "111"}
    evidence = reason.load(data=data, documents={"doc": "a\r\nb\rc"})
    assert_outcomes(cases, reason.check(evidence=evidence, candidate=[check for _, check in cases]).claims)
