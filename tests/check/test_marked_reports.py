import pytest

import reason
from reason.evidence.report_claims import claims_of
from reason.readers.file import File
from tests.support import outcome

REPORT = """# 1. Results

We ran **12** tests. <!-- check: t.ran == 12 --> It took 9 seconds.
12 ran and 3 failed <!-- check: t.ran == 12 -->. <!-- check:
  t.failed == 3 -->
12 ran and 4 failed. <!-- check: t.ran == 12 -->

| Name | 2026 |
|---|---|
| failed | 5 | <!-- check: t.failed == 5 or t.ran == "|" -->

1. Just 12 ran.
   <!-- check: t.ran == 12 -->
2. 3 failed. <!-- check: t.ran == 0) or (t.ran == 12 --> <!-- check: t.failed == 3 -->
"""


def claims(text):
    return claims_of(File(text.encode(), "r.md"), reason.load()).candidate.claims


def test_sentences_become_claims_that_verify(shell):
    shell.write("t.json", {"ran": 12, "failed": 3})
    shell.write("r.md", REPORT.replace('t.ran == "|"', "len({t.ran} | {1}) == 0"))
    _, result = shell.json("run", "-e", "t.json", "--candidate", shell.folder / "r.md", "-o", "a.json")
    found = result["outcome"]["artifact"]["claims"]
    assert [(c["location"], c.get("proposed_statement") or c["statement"], outcome(c)) for c in found] == [
        ("r.md:3", "We ran 12 tests.", True),
        ("r.md:3", "It took 9 seconds.", "missing_evidence"),
        ("r.md:4", "12 ran and 3 failed.", True),
        ("r.md:6", "12 ran and 4 failed.", "unchecked_statement"),
        ("r.md:10", "Name: failed | 2026: 5", False),
        ("r.md:12", "Just 12 ran.", True),
        ("r.md:14", "3 failed.", "invalid_check"),
        ("r.md:14", "3 failed.", True),
    ]
    assert shell.json("verify", "a.json")[1]["valid"]


@pytest.mark.parametrize(
    "text",
    [
        "Fine. <!-- chekc: t.ok -->",
        "Fine. <!-- check t.ok -->",
        "Fine. <!-- check: -->",
        "Fine. <!-- t.ran == 12 -->",
        "Fine. <!-- unchecked -->",
        "Fine. <!- check: t.ok -->",
        "Fine. <!-- check: t.ok\n\nMore. <!-- check: t.ok -->",
        '[Fine](a "<!-- check: t.ok -->")',
        "| a |\n|---|\n| b | c <!-- check: t.ok --> |",
    ],
)
def test_a_broken_check_never_vanishes(text):
    assert sum(bool(claim.fault) for claim in claims(text)) == 1


@pytest.mark.parametrize("text", ["## Up 5%", "Up `5%`", "<div>\nUp 5%\n</div>", "![Up 5%](a.png)", "<!-- a -->Up 5%"])
def test_a_figure_cannot_hide(text):
    assert [(claim.statement, claim.check) for claim in claims(text)] == [("Up 5%", None)]


def test_what_is_no_figure():
    text = (
        "3. See [this](a/12) <https://a.b/3> https://a.b/4 `<!-- check: x -->`<!-- 7 -->\n\n```\n5 <!--\n```\nUp 6 -->"
    )
    assert [claim.statement for claim in claims(text)] == ["Up 6 -->"]


SALES = "region,q1,q2\nEU,1000,1250\nUS,800,700\n"
EU, US = 'cell(s, "EU", "q2")', 'cell(s, "US", "q2")'
GROWTH = f'{EU} / cell(s, "EU", "q1") - 1'


def check(shell, report, *flags, sales=SALES):
    return shell.run("check", "-e", shell.write("s.csv", sales), "--candidate", shell.write("r.md", report), *flags)


@pytest.mark.parametrize(
    ("report", "code"),
    [
        (f"EU sales rose 25%<!-- check: {GROWTH} --> in Q2, to 1,250<!-- check: {EU} -->.", 0),
        (f"EU sales rose **25.0%** in Q2. <!-- check: ({GROWTH}) * 100 -->", 0),
        (f"EU sales were about 1.3k<!-- check: {EU} --> in Q2.", 0),
        (f"EU sales were over 1,200<!-- check: {EU} --> in Q2.", 0),
        (f'US sales fell 12.5%<!-- check: {US} / cell(s, "US", "q1") - 1 --> in Q2.', 0),
        (f"EU sales rose 26%<!-- check: {GROWTH} --> in Q2.", 3),
        (f"EU sales fell 25%<!-- check: {GROWTH} --> in Q2.", 4),
        (f"In Q2 the EU sold 700<!-- check: {EU} --> and the US 1,250<!-- check: {US} -->.", 3),
        ("The EU<!-- check: max(s, key=lambda r: r.q2).region --> had the highest sales in Q2.", 0),
        ("The US<!-- check: max(s, key=lambda r: r.q2).region --> had the highest sales in Q2.", 4),
        (f"## EU\n\nQ2 sales were 1,250<!-- check: {EU} -->.", 0),
        (f"## US\n\nQ2 sales were 1,250<!-- check: {EU} -->.", 4),
        ("## US\n\nQ2 sales were 1,950<!-- check: sum(r.q2 for r in s) -->.", 4),
        ("## US\n\nOverall Q2 sales were 1,950<!-- check: sum(r.q2 for r in s) -->.", 0),
        (f"The EU is a region. It sold 1,250<!-- check: {EU} --> in Q2.", 0),
        (f"The EU is a region. Sales were 1,250<!-- check: {EU} --> in Q2.", 4),
        (
            f"| Region | Q2 | Q2 growth (%) |\n|-|-|-|\n"
            f"| EU | 1,250<!-- check: {EU} --> | 25<!-- check: {GROWTH} --> |",
            0,
        ),
        (f"| Region | Q1 |\n|-|-|\n| EU | 1,250<!-- check: {EU} --> |", 4),
    ],
)
def test_a_value_binds_to_the_figure_before_it_in_its_context(shell, report, code):
    done = check(shell, report, "-o", "a.json")
    assert done.returncode == code, done.stdout
    assert reason.verify(shell.folder / "a.json", root=shell.folder).valid


@pytest.mark.parametrize("sentence", ["The EU was the busiest region.", "Cancellations tripled.", "Four rose."])
def test_a_claim_without_digits_needs_a_check_too(shell, sentence):
    assert check(shell, f"EU sales were 1,250<!-- check: {EU} --> in Q2. {sentence}").returncode == 4


def test_other_sentences_are_counted_and_listed_and_pass_nothing_by_themselves(shell, snapshot):
    done = check(shell, f"# Sales\n\nEU sales were a fine 1,250<!-- check: {EU} --> in Q2. See Table 2. We are glad.")
    assert (done.returncode, done.stdout) == (0, snapshot)
    assert check(shell, "We are glad.", "--check", "len(s) == 2").returncode == 4


def test_fix_rewrites_bound_figures_in_their_own_format_and_nothing_else(shell):
    report = (
        f"\ufeff# Café 1,250\r\n\r\nEU sales rose *25.0%*<!-- check: {GROWTH} --> in Q2, "
        f"to [1,250](a/1,250)<!-- check: {EU} -->.\r\n"
        f"US sales were 0.7k<!-- check: {US} --> in Q2. There are two<!-- check: len(s) --> regions.\r\n"
        f"EU sales were 1,250 in Q2. <!-- check: {EU} == 1250 -->\r\n"
    )
    done = check(shell, report, "--fix", sales="region,q1,q2\nEU,1000,12345\nUS,800,900\nUK,1,1\n")
    expected = (
        report.replace("25.0%", "1,134.5%")
        .replace("[1,250]", "[12,345]")
        .replace("0.7k", "0.9k")
        .replace("two", "three")
    )
    assert (shell.folder / "r.md").read_bytes() == expected.encode()
    assert (done.returncode, done.stderr.splitlines()[0]) == (3, "r.md:3: 25.0 → 1,134.5")


def test_fix_reports_a_sentence_whose_words_no_longer_fit(shell):
    done = check(
        shell, f"EU sales rose 25%<!-- check: {GROWTH} --> in Q2.", "--fix", sales=SALES.replace("1250", "900")
    )
    assert (done.returncode, '"rose"' in done.stdout) == (4, True)
    assert (shell.folder / "r.md").read_text().startswith("EU sales rose 10%<")


def test_the_task_gives_a_currency_and_a_title_may_span_years(shell):
    report = shell.write("r.md", "# Sales, 2025 to 2026\n\nRevenue was $12<!-- check: sum(sales.revenue) -->.\n")
    flags = "check", "--candidate", report, "-e", shell.write("sales.csv", "revenue\n5\n7\n")
    assert "give it with --task" in shell.run(*flags).stdout
    assert shell.run(*flags, "--task", "In dollars.").returncode == 0


def test_there_were_points_back_to_nothing(shell):
    report = 'EU revenue was 5<!-- check: sum(r.revenue for r in sales if r.region == "EU") -->. '
    report += "There were 2<!-- check: len(sales) --> sales."
    sales = shell.write("sales.csv", "region,revenue\nEU,5\nUS,7\n")
    assert shell.run("check", "--candidate", shell.write("r.md", report), "-e", sales).returncode == 0
