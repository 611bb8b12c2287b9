from pathlib import Path

import pytest

from tests.benchmarks import logic2text, passages, sentences, tatqa
from tests.benchmarks.tally import tally
from tests.support import needs_corpora

MANUAL = Path("/usr/share/R/doc/manual/R-intro.pdf")


@needs_corpora
@pytest.mark.parametrize(("corpus", "least"), [(logic2text, 0.99), (tatqa, 0.97)], ids=["logic2text", "tatqa"])
@pytest.mark.slow
def test_what_strictly_holds_is_supported_and_no_false_twin_is(corpus, least):
    result = tally(corpus.cases())
    assert result.strict > 600
    assert result.supported >= least * result.strict
    assert result.false_twins_supported == 0


@needs_corpora
@pytest.mark.slow
def test_most_true_sentences_are_supported_and_few_false_twins_are():
    result = sentences.score([*sentences.logic2text_sentences(tuning=True), *sentences.tatqa_sentences(tuning=True)])
    assert result.states["contradicted"] == 0
    assert result.true_share >= 0.8
    assert result.false_share <= 0.01


@pytest.mark.skipif(not MANUAL.exists(), reason="Debian's r-doc-pdf is not installed")
@pytest.mark.slow
def test_retyped_passages_are_found_and_no_changed_one_is():
    found, twins = passages.measure(MANUAL, seed=1)[:2]
    # The rest hold a power or a footnote's mark, which the retyping turns into a plain digit.
    assert found >= 190
    assert twins == 0
