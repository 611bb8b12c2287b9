"""The library's slow paths: hybrid search at three sizes, and indexing PDFs. Hybrid search needs the extra."""

import random
import shutil
import statistics
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import pypdfium2

from reason.library import embeddings, index, manage
from tests.benchmarks import retrieval
from tests.benchmarks.timing import race

MANUAL = Path("/usr/share/R/doc/manual/R-exts.pdf")
SIZES = (2_000, 20_000, 100_000)
PASSAGES_PER_FILE = 20
SMALL_PDFS = 100
QUERY = "heat transfer in a laminar boundary layer"
# What a user would run instead. Each only extracts the text, and indexes nothing.
PYTHON_LOOP = """python -c 'import glob, {0}; [page.{2}() for file in glob.glob("FOLDER/*") for page in {0}.{1}]'"""
EXTRACTORS = {
    "pdftotext": """sh -c 'for file in FOLDER/*; do pdftotext "$file" -; done'""",
    "pymupdf": PYTHON_LOOP.format("pymupdf", "open(file)", "get_text"),
    "pypdf": PYTHON_LOOP.format("pypdf", "PdfReader(file).pages", "extract_text"),
}


def embedded_library(folder, size):
    """Its vectors are random: embedding this much would take an hour, and a search takes as long with any values."""
    import numpy as np

    retrieval.write_shuffled(folder / "documents", ".txt", size // PASSAGES_PER_FILE, PASSAGES_PER_FILE)
    manage.add([folder / "documents"], folder, keywords_only=True)
    width, chance = len(embeddings.embedder(embeddings.DEFAULT_MODEL).vector(QUERY)), np.random.default_rng(7)
    with index.opened(manage.library_file(folder)) as library, library.transaction(writing=True):
        for entry in library.entries().values():
            vectors = chance.standard_normal((len(library.texts(entry.path)), width), np.float32) / width**0.5
            library.put_vectors(entry, embeddings.DEFAULT_MODEL, vectors.astype(embeddings.STORED_TYPE).tobytes())


def median_search_seconds(folder, queries):
    """By keywords, and hybrid. The first search of each kind is not counted."""
    times = {True: [], False: []}
    for query in queries:
        for keywords_only, taken in times.items():
            start = time.perf_counter()
            found = manage.search(query, folder, keywords_only=keywords_only)
            taken.append(time.perf_counter() - start)
            assert found.mode == ("keywords" if keywords_only else "hybrid")
    return [statistics.median(taken[1:]) for taken in times.values()]


def time_hybrid_search(root):
    queries = retrieval.five_word_queries(random.Random(7))[:21]
    print("| Passages | Through | Keywords, ms | Hybrid, ms | Hybrid over keywords | Hybrid, MiB |")
    for size in SIZES:
        embedded_library(folder := root / str(size), size)
        command = f"reason library search '{QUERY}' --library-path ."
        plain, hybrid = race([f"{command} --keywords", command], folder, 3)
        for name, (keywords, both), memory in (
            ("the CLI", (plain.seconds, hybrid.seconds), f"{hybrid.mebibytes:.0f}"),
            ("Python", median_search_seconds(folder, queries), ""),
        ):
            print(
                f"| {size:,} | {name} | {keywords * 1000:.0f} | {both * 1000:.0f} | {both / keywords:.1f} | {memory} |"
            )


def time_pdf_indexing(root):
    manual = pypdfium2.PdfDocument(MANUAL)
    for name in ("small", "long"):
        (root / name).mkdir()
    shutil.copy(MANUAL, root / "long")
    for number in range(SMALL_PDFS):
        part = pypdfium2.PdfDocument.new()
        part.import_pages(manual, [10 + 2 * number, 11 + 2 * number])
        part.save(root / "small" / f"{number}.pdf")
    rivals = {name: command for name, command in EXTRACTORS.items() if shutil.which(name) or find_spec(name)}
    print("| PDFs | Our seconds | Other tool | Its seconds | Our time over its |")
    for folder, label in (("small", f"{SMALL_PDFS} of 2 pages"), ("long", f"1 of {len(manual)} pages")):
        ours = f"sh -c 'rm -rf new; reason library add {folder} --keywords --library-path new'"
        own, *others = race([ours, *(command.replace("FOLDER", folder) for command in rivals.values())], root, 1)
        for name, other in zip(rivals, others, strict=True):
            print(f"| {label} | {own.seconds:.2f} | {name} | {other.seconds:.2f} | {own.seconds / other.seconds:.2f} |")
        if not rivals:
            print(f"| {label} | {own.seconds:.2f} | | | |")


def main():
    with tempfile.TemporaryDirectory() as name:
        if embeddings.is_installed():
            time_hybrid_search(Path(name))
        else:
            print("hybrid search is not timed: install the embeddings extra")
        if MANUAL.exists():
            time_pdf_indexing(Path(name))
        else:
            print("PDFs are not timed: install Debian's r-doc-pdf")


if __name__ == "__main__":
    main()
