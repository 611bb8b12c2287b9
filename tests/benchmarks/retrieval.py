"""The library: ranking on Cranfield, and the speed of indexing and searching. `--hybrid` needs the extra."""

import json
import math
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from reason.library import index, manage
from reason.library.search import Searcher
from reason.library.terms import COMMON

CRANFIELD = Path(__file__).parents[3] / "shared" / "corpora" / "cranfield"


def rows(name):
    return [json.loads(line) for line in (CRANFIELD / f"{name}.jsonl").read_text().splitlines()]


def cranfield_library(folder, *, hybrid):
    (folder / "documents").mkdir(exist_ok=True)
    for row in rows("documents"):
        (folder / "documents" / f"{row['id']}.txt").write_text(row["text"])
    manage.add([folder / "documents"], folder, keywords_only=not hybrid)


def ndcg(folder, *, hybrid):
    """At 10, with each document at the rank of its best passage."""
    scores = []
    with index.opened(manage.library_file(folder)) as opened:
        searcher = Searcher(opened, keywords_only=not hybrid)
        for row in rows("queries"):
            found = list(dict.fromkeys(Path(match.entry.path).stem for match in searcher.search(row["query"], 40)))
            gain = sum(1 / math.log2(rank + 2) for rank, name in enumerate(found[:10]) if name in row["relevant"])
            scores.append(gain / sum(1 / math.log2(rank + 2) for rank in range(min(len(row["relevant"]), 10))))
        assert bool(searcher.space) == hybrid
    return statistics.mean(scores)


def speed(folder, suffix, files, paragraphs):
    """Paragraphs of Cranfield's sentences in a new order, so that words are as common as in real text."""
    chance = random.Random(7)
    sentences = [sentence for row in rows("documents") for sentence in row["text"].split(" . ")]
    (source := folder / "documents").mkdir(parents=True)
    for number in range(files):
        text = "\n\n".join(". ".join(chance.choices(sentences, k=6)) + "." for _ in range(paragraphs))
        (source / f"{number}{suffix}").write_text(text)
    start = time.perf_counter()
    count = manage.add([source], folder, keywords_only=True).passages
    print(f"index {files:,} {suffix} files, {count:,} passages: {count / (time.perf_counter() - start):,.0f} a second")
    times = []
    for row in rows("queries"):
        words = [word for word in row["query"].split() if word.isalpha() and word not in COMMON]
        start = time.perf_counter()
        manage.search(" ".join(chance.sample(words, min(len(words), 5))), folder, top_k=10)
        times.append((time.perf_counter() - start) * 1000)
    print(f"  five words: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for hybrid in (False, True)[: 1 + ("--hybrid" in sys.argv)]:
            cranfield_library(folder, hybrid=hybrid)
            print(f"nDCG@10, {'hybrid' if hybrid else 'keywords'}: {ndcg(folder, hybrid=hybrid):.3f}")
        speed(folder / "text", ".txt", 2_000, 50)
        speed(folder / "markdown", ".md", 1_000, 10)


if __name__ == "__main__":
    main()
