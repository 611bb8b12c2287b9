"""Faults that fuzzing brought to light in files, sentences and closing messages, each with the right outcome."""

import time

import pytest

import reason
from tests.fuzz import files, messages, reports, samples, sentences
from tests.kernel.sentence_cases import EU
from tests.support import decide


@pytest.mark.parametrize("target", [files, reports, sentences, messages])
def test_some_seeds_pass_their_oracles(target):
    for seed in target.SEEDS[:: 1 + len(target.SEEDS) // 12]:
        target.run(seed)


@pytest.mark.parametrize(
    ("sentence", "is_supported"),
    [
        ("EU revenue was 270 (Fig. 3b).", True),
        ("EU revenue was 270 (see #12).", True),
        ("EU revenue was 270 [4].", True),
        ("\ufeffEU revenue was 270\u200b.", True),
        ("Note 99% EU revenue was 270.", False),
        ("A figure 99 EU revenue was 270.", False),
        ("Issue. 12 EU orders had revenue of 270.", False),
        ("EU revenue, now #2, was 270.", False),
        ("EU revenue was 270 (ranked #3).", False),
        ("EU revenue was n\xadot 270.", False),
        *((f"EU revenue was {sign}270.", False) for sign in ("≠ ", "≪ ", "‒", "↑", "₽", "\u202e")),
        *((f"EU revenue was 270{sign}.", False) for sign in ("e3", "‰", "¢", "万")),
    ],
)
def test_no_figure_or_sign_is_passed_over(sentence, is_supported):
    assert sentences.is_supported(f"{EU} == 270", sentence) == is_supported


def test_a_sign_in_a_name_is_part_of_it():
    evidence = reason.load(data={"runs": [{"rate": "1e-3", "steps": 40}, {"rate": "auto", "steps": 50}]})
    claim = {
        "statement": "At 1e-3, steps were 40.",
        "check": "only(r.steps for r in runs if exact(r.rate, '1e-3')) == 40",
    }
    assert reason.check(evidence=evidence, candidate=[claim])


@pytest.mark.parametrize(
    ("message", "figure"),
    [
        ("```pytest``` ran.\n\nAll 212 tests pass.", "212"),
        ("````\n```\n````\nAll 212 tests pass.", "212"),
        ("```\n~~~\n```\nAll 212 tests pass.", "212"),
        (f"{'It is fine. ' * 400}All 212 tests pass.", "212"),
        ("`shop/cart.py`,212 tests pass.", "212"),
        ("`shop/cart.py`212 tests pass, and nothing else changed.", "212"),
        ("All 0212 tests pass.", "212"),
        ("All ２１２ tests pass.", "212"),
        ("All fıve tests pass.", "5"),
        ("Coverage is 50.00092%.", "50.00092"),
    ],
    ids=lambda value: value[:30],
)
def test_a_claim_in_a_message_is_found(message, figure):
    assert any(figure in check.split() for check in messages.checks_in(message, "green"))


def test_damaged_parquet_metadata_does_not_abort_the_process(tmp_path):
    data = samples.parquet(samples.PLAIN.select(["b"]))
    # The column becomes required, which its histogram of missing values then contradicts.
    damaged = data.replace(b"\x25\x02\x18\x01b", b"\x25\x00\x18\x01b")
    assert damaged != data
    with pytest.raises(reason.InputError, match=r"t\.parquet"):
        decide(tmp_path, "t.parquet", damaged, "sum(t.b) == 230")


def test_a_test_run_has_one_summary(tmp_path):
    with pytest.raises(reason.InputError, match="several summaries"):
        decide(tmp_path, "t.trx", "<TestRun><ResultSummary/><ResultSummary/></TestRun>")


@pytest.mark.parametrize(
    ("target", "text"),
    [
        (files, "one.zip:t.csv\na,b\n" + "US,80\n\n" * 1_500),
        (messages, "It is in " + "`src/accents.ts`" * 250),
        (messages, "The tests pass " + "and it builds." * 280),
        (sentences, "4\nRevenue in " + "January and " * 160 + "February was 240."),
    ],
    ids=["double-spaced table", "many files", "many clauses", "many periods"],
)
def test_what_took_many_seconds_does_not(target, text):
    target.run(target.SEEDS[0])
    began = time.process_time()
    target.run(text)
    assert time.process_time() - began < 2
