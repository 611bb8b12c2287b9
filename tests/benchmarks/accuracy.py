"""How much is decided on public data, and whether anything false gets through. Usage: make accuracy [ARGS=PDF]"""

import random
import sys

from tests.benchmarks import logic2text, passages, sentences, tatqa, wikitable
from tests.benchmarks.tally import tally

if __name__ == "__main__":
    print(f"Logic2Text: {tally(logic2text.cases())}")
    print(f"TAT-QA: {tally(tatqa.cases())}")
    print(f"WikiTableQuestions: {wikitable.summary('untuned')}")
    print(f"Logic2Text's sentences: {sentences.score(sentences.logic2text_sentences(tuning=False))}")
    print(f"TAT-QA's sentences: {sentences.score(sentences.tatqa_sentences(tuning=False))}")
    for path in sys.argv[1:]:
        seed = random.randrange(100_000)
        found, false, seconds = passages.measure(path, seed)
        print(f"{path} (seed {seed}): {found} of 200 passages and {false} of 200 twins found, in {seconds:.2f} s")
