"""The library: ranking on Cranfield and TAT-QA, and the speed of indexing and searching. `--hybrid` needs the extra."""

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

CORPORA = Path(__file__).parents[3] / "shared" / "corpora"
CRANFIELD = CORPORA / "cranfield"


def rows(name):
    return [json.loads(line) for line in (CRANFIELD / f"{name}.jsonl").read_text().splitlines()]


def cranfield_library(folder, *, hybrid):
    (folder / "documents").mkdir(exist_ok=True)
    for row in rows("documents"):
        (folder / "documents" / f"{row['id']}.txt").write_text(row["text"])
    manage.add([folder / "documents"], folder, keywords_only=not hybrid)


def cranfield_queries(*, tuning):
    """The ranking was tuned on every other query."""
    return rows("queries")[0 if tuning else 1 :: 2]


def tatqa_library(folder, *, hybrid):
    """Return the questions that the text of a report answers, each with the paragraphs that its annotator marked."""
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    queries = []
    for number, report in enumerate(json.loads((CORPORA / "tatqa" / "tatqa_dataset_dev.json").read_text())):
        for paragraph in report["paragraphs"]:
            (folder / "documents" / f"{number}-{paragraph['order']}.txt").write_text(paragraph["text"])
        queries += (
            {"query": row["question"], "relevant": [f"{number}-{order}" for order in row["rel_paragraphs"]]}
            for row in report["questions"]
            if row["answer_from"] == "text" and row["rel_paragraphs"]
        )
    manage.add([folder / "documents"], folder, keywords_only=not hybrid)
    return queries


def ndcg(folder, queries, *, hybrid, reranking=True):
    """Of each query, at 10, with each document at the rank of its best passage."""
    scores = []
    with index.opened(manage.library_file(folder)) as opened:
        searcher = Searcher(opened, keywords_only=not hybrid, reranking=reranking)
        for row in queries:
            found = list(dict.fromkeys(Path(match.entry.path).stem for match in searcher.search(row["query"], 40)))
            gain = sum(1 / math.log2(rank + 2) for rank, name in enumerate(found[:10]) if name in row["relevant"])
            scores.append(gain / sum(1 / math.log2(rank + 2) for rank in range(min(len(row["relevant"]), 10))))
        assert bool(searcher.space) == hybrid
    return scores


def print_ranking(name, folder, queries, *, hybrid):
    """Beside plain BM25, with the standard error of the gain over it."""
    plain, ours = (ndcg(folder, queries, hybrid=hybrid, reranking=reranking) for reranking in (False, True))
    for part, which in (("tuning half", slice(0, None, 2)), ("untuned half", slice(1, None, 2)), ("all", slice(None))):
        gains = [after - before for before, after in zip(plain[which], ours[which], strict=True)]
        print(
            f"nDCG@10, {name}, {'hybrid' if hybrid else 'keywords'}, {part} ({len(gains)} queries):",
            f"{statistics.mean(ours[which]):.3f}; without reranking {statistics.mean(plain[which]):.3f};",
            f"gain {statistics.mean(gains):+.3f} ± {statistics.stdev(gains) / len(gains) ** 0.5:.3f}",
        )


def write_shuffled(folder, suffix, files, paragraphs):
    """Paragraphs of Cranfield's sentences in a new order, so that words are as common as in real text."""
    chance = random.Random(7)
    sentences = [sentence for row in rows("documents") for sentence in row["text"].split(" . ")]
    folder.mkdir(parents=True)
    for number in range(files):
        text = "\n\n".join(". ".join(chance.choices(sentences, k=6)) + "." for _ in range(paragraphs))
        (folder / f"{number}{suffix}").write_text(text)
    return chance


def five_word_queries(chance):
    queries = ([w for w in row["query"].split() if w.isalpha() and w not in COMMON] for row in rows("queries"))
    return [" ".join(chance.sample(words, min(len(words), 5))) for words in queries]


def speed(folder, suffix, files, paragraphs):
    chance = write_shuffled(source := folder / "documents", suffix, files, paragraphs)
    start = time.perf_counter()
    count = manage.add([source], folder, keywords_only=True).passages
    print(f"index {files:,} {suffix} files, {count:,} passages: {count / (time.perf_counter() - start):,.0f} a second")
    times = []
    for query in five_word_queries(chance):
        start = time.perf_counter()
        manage.search(query, folder, top_k=10)
        times.append((time.perf_counter() - start) * 1000)
    print(f"  five words: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for hybrid in (False, True)[: 1 + ("--hybrid" in sys.argv)]:
            cranfield_library(folder, hybrid=hybrid)
            print_ranking("Cranfield", folder, rows("queries"), hybrid=hybrid)
            print_ranking("TAT-QA", folder / "tatqa", tatqa_library(folder / "tatqa", hybrid=hybrid), hybrid=hybrid)
        speed(folder / "text", ".txt", 2_000, 50)
        speed(folder / "markdown", ".md", 1_000, 10)


if __name__ == "__main__":
    main()
