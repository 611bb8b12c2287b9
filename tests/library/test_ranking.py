import shutil

import pytest

from reason.library import index, reranking
from reason.library.passages import Cut
from reason.library.search import Searcher
from reason_contracts.inputs import Passage
from tests.support import FIXTURES

OTHERS = [f"Invoice {number} was paid late." for number in range(20)]


def ranked(query, texts, count=5, **options):
    with index.in_memory() as library:
        library.put([(index.Entry("a", "a", "", "text", "text"), [Cut(Passage(text), 0) for text in texts + OTHERS])])
        return [(match.passage.text, match.score) for match in Searcher(library, **options).search(query, count)]


def order(query, texts, **options):
    return [text for text, _ in ranked(query, texts, **options)]


@pytest.mark.parametrize(
    ("query", "holder", "rival"),
    [
        ("XJ-900", "Order the XJ-900 from the depot in good time", "900 of XJ, and XJ at 900"),
        ("R_SHELL", "Set R_SHELL before the build is started", "R shell, R shell"),
        ('"Ada Stone"', "It was signed by Ada\nStone of the north depot", "Stone for Ada, and Ada for stone"),
        ("universe", "Much is unknown about the universe as a whole", "University, universal"),
    ],
)
def test_the_exact_words_come_first_though_many_passages_score_more(query, holder, rival):
    assert order(query, [rival] * (reranking.DEPTH + 10) + [holder])[0] == holder


def test_common_words_side_by_side_do_not_displace_a_name():
    texts = ["Pump seal.", "Ask Okonkwo.", *["The pump of the well.", "A seal on the wall."] * 7]
    assert order("pump seal Okonkwo", texts)[0] == "Ask Okonkwo."


def test_words_side_by_side_and_in_the_first_sentence_count_more():
    apart, together = "Heat lamps aid transfer.", "Lamps aid heat transfer."
    assert order("what of heat transfers", [apart, together]) == [together, apart]
    late, early = "Brass parts. Clean valves.", "Clean valves. Brass parts."
    assert order("a valve", [late, early]) == [early, late]


def test_a_passage_like_the_best_one_rises():
    best, unlike, alike = "Seal leak: gasket flange torque.", "Arctic fish feed seal.", "Torque flange gasket seal."
    assert order("leak in a seal", [best, unlike, alike], reranking=False) == [best, unlike, alike]
    assert order("leak in a seal", [best, unlike, alike]) == [best, alike, unlike]


def test_asking_for_more_changes_neither_the_first_nor_the_scores():
    texts = [f"Pump {'seal ' * (number % 3)}part{number % 7} {'x ' * (number % 11)}" for number in range(80)]
    every = ranked("seal pump", texts, 80)
    assert ranked("seal pump", texts, 3) == every[:3]
    assert [score for _, score in every] == [score for _, score in ranked("seal pump", texts, 80, reranking=False)]


def test_recordings_of_this_release_and_of_the_first_replay(shell, model):
    shutil.copytree(FIXTURES / "formats/library-recording-v1", shell.folder, dirs_exist_ok=True)
    shell.run("library", "add", "docs", "--keywords")
    ask = ("ask", "When is the pump seal replaced?", "--library")
    shell.run(*ask, *model.says(["quote(library, 'Replace it every 24 months')"]), "--record", "new.json")
    for recording in ("calls.json", "new.json"):
        assert "every 24 months" in shell.run(*ask, "--provider", "replay", "--model", recording).stdout
