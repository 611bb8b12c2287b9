import pytest

from reason.readers import markdown_report
from reason.readers.file import File
from tests.support import outcome

REPORT = """# 1. Results

We ran **12** tests. <!-- check: t.ran == 12 --> It took 9 seconds.
Of 12, 3 failed <!-- check: t.ran == 12 -->. <!-- check:
  t.failed == 3 -->
Of 12, 4 failed. <!-- check: t.ran == 12 -->

| Name | 2026 |
|---|---|
| failed | 5 | <!-- check: t.failed == 5 or t.ran == "|" -->

1. All 12 ran.
   <!-- check: t.ran == 12 -->
2. Both hold. <!-- check: t.ran == 0) or (t.ran == 12 --> <!-- check: t.failed == 3 -->
"""


def claims(text):
    return markdown_report.read(File(text.encode(), "r.md")).claims


def test_sentences_become_claims_that_verify(shell):
    shell.write("t.json", {"ran": 12, "failed": 3})
    shell.write("r.md", REPORT.replace('t.ran == "|"', "len({t.ran} | {1}) == 0"))
    _, result = shell.json("run", "-e", "t.json", "--candidate", shell.folder / "r.md", "-o", "a.json")
    found = result["outcome"]["artifact"]["claims"]
    assert [(c["location"], c.get("proposed_statement") or c["statement"], outcome(c)) for c in found] == [
        ("r.md:3", "We ran 12 tests.", True),
        ("r.md:3", "It took 9 seconds.", "missing_evidence"),
        ("r.md:4", "Of 12, 3 failed.", True),
        ("r.md:6", "Of 12, 4 failed.", "unchecked_statement"),
        ("r.md:10", "failed | 5", False),
        ("r.md:12", "All 12 ran.", True),
        ("r.md:14", "Both hold.", "invalid_check"),
        ("r.md:14", "Both hold.", True),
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
