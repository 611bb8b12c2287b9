"""A model's honest mistakes do not reach the asker, and its usual ways of being right do."""

import pytest

import reason

POWER = """\
year,source,net_generation,price,price_change
2016,Coal,30,5,1
2016,Wind,10,4,2
2017,Coal,20,6,1
2017,Wind,20,3,-1
2018,Wind,20,3,0
"""
NOTHING_WITHHELD = {"withhold": [], "missing": ""}


@pytest.fixture
def ask(shell, model):
    shell.write("power.csv", POWER)

    def answer(question, *replies, file="power.csv"):
        model.says(*replies)
        given = {"provider": "openai-compatible", "base_url": model.url, "model": "scripted"}
        return reason.ask(question, evidence=reason.load(files=[file], root=shell.folder), **given).finalization

    return answer


@pytest.mark.parametrize(
    ("question", "expression", "value"),
    [
        (
            "What is the total net generation by source?",
            "{k: sum(g.net_generation) for k, g in groups(power, key=lambda r: r.source).items()}",
            '{"Coal": 50, "Wind": 50}',
        ),
        (
            "What is the mean net generation of each source?",
            "{k: mean(r.net_generation for r in power if r.source == k) for k in sorted(set(power.source))}",
            '"Wind": 16.67}',
        ),
        ("By how much did the price move in 2016?", "sum(r.price_change for r in power if r.year == 2016)", "== 3"),
    ],
)
def test_a_right_expression_is_an_answer(ask, question, expression, value):
    answer = ask(question, [expression], NOTHING_WITHHELD)
    assert (answer.status, answer.text.endswith(value)) == ("grounded_answer", True)


def test_a_breakdown_must_keep_the_questions_filter(ask):
    by_source = "{k: sum(g.net_generation) for k, g in groups(power, key=lambda r: r.source).items()}"
    assert '"2017"' in ask("What was the net generation by source in 2017?", [by_source]).open[0]


@pytest.mark.parametrize(("divisor", "status"), [("", "unresolved"), (" / {0} * 100", "grounded_answer")])
def test_a_percentage_change_is_no_difference(ask, divisor, status):
    first, last = (f"sum(r.net_generation for r in power if r.year == {year})" for year in (2017, 2018))
    question = "What was the percentage change in net generation from 2017 to 2018?"
    assert ask(question, [f"({last} - {first}){divisor.format(first)}"]).status == status


def test_a_claim_that_the_model_gave_up_is_not_shown(ask):
    wrong = {
        "statement": "The net generation in 2016 was {}.",
        "check": "sum(r.price for r in power if r.year == 2016)",
    }
    answer = ask("What was the demand in 2016?", {"claims": [wrong]}, {"claims": [], "open": ["the demand"]})
    assert (answer.status, answer.text) == ("unresolved", None)


def test_a_field_that_is_always_empty_gives_no_answer(ask, shell):
    log = shell.write("backup.log", "".join(f"2026-03-0{day} 02:00:00 rsync error\n" for day in range(1, 7)))
    yes_if = "any(e.level is not None and e.level == 'ERROR' for e in backup.entries)"
    answer = ask("Were there any errors in the log?", {"yes_if": yes_if}, file=log)
    assert (answer.answer, answer.open) == (None, ("no row has any level",))


def test_the_second_reading_sees_the_text_round_a_quote(ask, shell, model):
    terms = shell.write("terms.md", "Pay within 30 days.\n\nAmendment: the term is now 45 days.\n")
    objection = {"withhold": [{"number": 1, "why": "it was amended"}], "missing": "the present term"}
    answer = ask("When must I pay?", ["quote(terms, 'Pay within 30 days')"], objection, file=terms)
    assert ("Amendment" in model.prompt(1), answer.text) == (True, None)
    assert answer.open[-1] == "the answer lacks this, says the model: the present term"


@pytest.mark.parametrize(
    ("sentence", "whole", "state"),
    [
        ("Wind made up 20% of the net generation in 2017.", "", "assumed"),
        ("In 2017, Wind made up 20% of net generation.", "", "assumed"),
        ("Wind made up 50% of the net generation in 2017.", " if r.year == 2017", "supported"),
        ("In 2017, Wind made up 50% of net generation.", " if r.year == 2017", "supported"),
        ("Wind in 2017 made up 20% of all net generation.", "", "supported"),
    ],
)
def test_a_share_is_of_the_whole_that_its_sentence_sets(shell, sentence, whole, state):
    part = "sum(r.net_generation for r in power if r.year == 2017 and r.source == 'Wind')"
    check = f"{part} / sum(r.net_generation for r in power{whole}) == {0.5 if whole else 0.2}"
    evidence = reason.load(files=[shell.write("power.csv", POWER)], root=shell.folder)
    assert reason.check(evidence=evidence, candidate=[{"statement": sentence, "check": check}]).claims[0].state == state
