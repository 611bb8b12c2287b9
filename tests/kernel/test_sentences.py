"""A true check supports a sentence only if the sentence says what the check found."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reason
from reason.kernel.language.operations import OPERATIONS
from reason.kernel.sentences.text.lexicon import NUMBER_WORDS
from tests.kernel import sentence_cases
from tests.kernel.sentence_cases import EU
from tests.support import CORPORA, needs_corpora

CASES = dict(sentence_cases.cases())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sentences")
    for name, text in sentence_cases.FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def evidence(folder):
    return reason.load(files=list(sentence_cases.FILES), root=folder)


def judged(evidence, check, *sentences):
    return reason.check(evidence=evidence, candidate=[{"statement": each, "check": check} for each in sentences]).claims


def held(evidence, check, sentences):
    """Whether each is supported. A misfit is never contradicted."""
    claims = judged(evidence, check, *sentences)
    assert {problem.code for claim in claims for problem in claim.problems} <= {"unchecked_statement"}
    return {sentence: claim.state == "supported" for sentence, claim in zip(sentences, claims, strict=True)}


@pytest.mark.parametrize("check", CASES, ids=range(len(CASES)))
def test_true_sentences_are_supported_and_false_ones_are_not(evidence, check):
    assert held(evidence, check, CASES[check]) == CASES[check]


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (2.5, "3|about 3|2.5|2,5", "2|2.4|25|about 4"),
        (2.54, "2.5|2.54", "2.50|2.6"),
        (
            1234,
            "1,234|1234|1 thousand|about 1,200|1.2k|over 1,000",
            "1.234|1,200|about 1,300|1,234 million|under 1,234",
        ),
        (1_200_000, "1.2 Million|1.2M|1.2mn|1200k|12 lakh|nearly 1.21 million", "1.2|1.2bn|1.3M|nearly 1.19 million"),
        (2 * 10**9, "2b|2B|2bn|two billion", "2 million|2|billions of them"),
        (-3, "-3|−3|minus 3|a loss of 3", "3|+3"),
        (3, "3|+3|three|at least 3|3 or more|between 2 and 4", "-3|3%|3 km|$3|over 3|thirty|3 million|not 3"),
        (21, "twenty-one|Twenty one", "twenty|one"),
        (240, "two hundred and forty", "two hundred|forty"),
        *((value, word, f"{value + 1}") for word, value in NUMBER_WORDS.items() if value > 1),
    ],
)
def test_the_ways_to_write_a_figure(value, right, wrong):
    expected = {
        f"It is {text}.": is_right for is_right, texts in ((True, right), (False, wrong)) for text in texts.split("|")
    }
    assert held(reason.load(data={"n": value}), f"n == {value} and n > {value - 1}", expected) == expected


def test_the_ways_to_write_a_date():
    expected = {
        "It is due on 15 October 2026.": True,
        "It is due on Oct. 15th.": True,
        "It is due on 2026-10-15.": True,
        "It is due on 10 October.": False,
        "It is due on December 15, 2026.": False,
        "It is due on 15 October 2025.": False,
    }
    for due in ("2026-10-15", "10/15/2026"):
        assert held(reason.load(data={"due": due}), "date(due) == '2026-10-15'", expected) == expected


def test_the_task_can_give_a_scope_a_period_or_a_currency(folder):
    evidence = reason.load({"task": "Sum up EU sales, in dollars, for Acme"}, files=["sales.csv"], root=folder)
    expected = {"Acme's revenue was $270.": True, "Overall revenue was $270.": False, "Revenue was €270.": False}
    assert held(evidence, f"{EU} == 270", expected) == expected
    assert held(evidence, "sum(r.revenue for r in sales) == 500", ["EU revenue was 500."]) == {
        "EU revenue was 500.": False
    }


def test_only_the_owner_can_widen_the_vocabulary(shell, folder):
    claim = {"statement": "Takings in Europe were 270.", "check": f"{EU} == 270", "context": ["EU revenue"]}
    flags = (
        "-e",
        folder / "sales.csv",
        "--candidate",
        shell.write("c.json", {"claims": [claim], "aliases": {"Europe": "EU"}}),
    )
    assert shell.run("check", *flags).returncode == 4
    aliases = "--alias", "Europe=EU", "--input", shell.write("i.toml", '[aliases]\ntakings = "revenue"')
    assert shell.run("check", *flags, *aliases, "-o", "a.json").returncode == 0
    assert shell.run("verify", "a.json", "--root", folder).returncode == 0
    assert shell.json("session start", "--store", "s.db", *flags)[1]["verdict"] == "unknown"
    assert shell.json("session add", "--store", "s.db", *aliases)[1]["verdict"] == "accept"
    assert shell.run("session", "inspect", "--store", "s.db", "--verify").returncode == 0


def test_a_definition_can_be_said_by_its_name(folder):
    evidence = reason.load(
        files=["sales.csv"], root=folder, definitions={"profit": "sum(r.revenue - r.cost for r in sales)"}
    )
    expected = {"Profit was 190.": True, "EU profit was 190.": False, "Revenue was 190.": False}
    assert held(evidence, "profit == 190", expected) == expected


def test_a_proposition_is_no_way_round(evidence):
    claims = [
        {"statement": sentence, "proposition": {"key": "config.eu.workers", "value": "8"}}
        for sentence in ("The EU has 8 workers.", "The US has 8 workers.", "The feature is complete.")
    ]
    assert [c.state for c in reason.check(evidence=evidence, candidate=claims).claims] == [
        "supported",
        "assumed",
        "assumed",
    ]


def test_the_owners_own_words_are_not_tested():
    assert reason.check(evidence=reason.load({"checks": [{"check": "n == 1", "statement": "It is 2."}]}, data={"n": 1}))


def test_a_private_files_names_are_no_part_of_the_vocabulary(shell):
    shell.write("r.md", "Zed was the best.\n\nThere are 2 rows. <!-- check: len(t) == 2 -->")
    flags = "-e", shell.write("t.csv", "a\n1\n2\n"), "-e", shell.write("pay.csv", "name\nZed\n"), "--candidate", "r.md"
    assert shell.run("check", *flags).returncode == 4
    assert shell.run("check", *flags, "--option", "pay.private=true").returncode == 0


def test_words_that_nothing_verified_are_marked(evidence):
    [claim] = judged(evidence, f"{EU} == 270", "EU revenue was a strong 270, because of demand.")
    assert (claim.state, claim.unverified) == ("supported", ("strong", "because", "demand"))


def test_each_misfit_names_the_word_and_the_way_to_mend_it(evidence, snapshot):
    claims = judged(evidence, f"{EU} == 270", *(s for s, is_true in CASES[f"{EU} == 270"].items() if not is_true))
    assert (
        "\n".join(f"{c.proposed_statement}\n  {c.problems[0].message}\n  {c.problems[0].hint}" for c in claims)
        == snapshot
    )


def test_every_check_has_a_reading(evidence, snapshot):
    assert all(operation.wording or operation.shown_as == "connective" for operation in OPERATIONS.values())
    assert (
        "\n".join(claim.reading for claim in reason.check(evidence=evidence, candidate=list(CASES)).claims) == snapshot
    )


SENTENCES = [sentence for sentences in CASES.values() for sentence in sentences]
WORDS = sorted({word for sentence in SENTENCES for word in sentence.split()} | set("()|:-%$/'"))


@settings(max_examples=150)
@given(
    st.sampled_from(list(CASES)),
    st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(), max_size=20),
)
def test_no_text_breaks_the_rule_or_contradicts_a_true_check(evidence, check, sentences):
    assert all(claim.state != "contradicted" for claim in judged(evidence, check, *sentences))


@needs_corpora
def test_the_shared_samples():
    folder = CORPORA.parent / "cases" / "sentences"
    evidence = reason.load(files=[folder / "monthly.csv"])
    true, false = (
        reason.check(evidence=evidence, candidate=json.loads((folder / f"{name}.json").read_text())).claims
        for name in ("true", "false")
    )
    assert sum(claim.state == "supported" for claim in true) >= 12
    assert [claim.proposed_statement for claim in false if claim.state == "supported"] == []
