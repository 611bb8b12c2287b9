"""Hybrid search with a tiny model in the hub's cache. `.ci/run` runs this with the extra at its lower bounds."""

import pytest

from reason.library import embeddings, index, manage

onnx = pytest.importorskip("onnx")
pytestmark = pytest.mark.skipif(not embeddings.is_installed(), reason="the embeddings extra is not installed")

VECTORS = {"[UNK]": (0, 0), "cat": (1, 0), "kitten": (1, 0), "invoice": (0, 1)}
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {word: n for n, word in enumerate(VECTORS)}},
}


def lookup_model():
    weights = ", ".join(str(number) for vector in VECTORS.values() for number in vector)
    return onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 13]>
        lookup (int64[1, N] input_ids) => (float[1, N, 2] vectors) <float[4, 2] weights = {{{weights}}}> {{
            vectors = Gather(weights, input_ids)
        }}
    """).SerializeToString()


def test_a_cached_model_finds_a_synonym(shell):
    cached, commit = f"hub/models--{embeddings.DEFAULT_MODEL.replace('/', '--')}", "0" * 40
    shell.write(f"{cached}/refs/main", commit)
    shell.write(f"{cached}/snapshots/{commit}/tokenizer.json", TOKENIZER)
    shell.write(f"{cached}/snapshots/{commit}/onnx/model.onnx", lookup_model())
    shell.env |= {"HF_HUB_CACHE": str(shell.folder / "hub"), "HF_HUB_OFFLINE": "1"}
    shell.write("docs/pets.txt", "the kitten sleeps")
    shell.write("docs/tax.txt", "the invoice is due")
    assert shell.json("library add", "docs")[1]["embedded"] == 2
    found = shell.json("library search", "cat")[1]
    assert (found["mode"], [hit["source"] for hit in found["hits"]]) == ("hybrid", ["docs/pets.txt"])


def test_vectors_are_loaded_again_only_when_the_library_changes(shell, monkeypatch):
    shell.write("model/tokenizer.json", TOKENIZER)
    shell.write("model/onnx/model.onnx", lookup_model())
    loads, load = [], index.Index.vectors
    monkeypatch.setattr(index.Index, "vectors", lambda library: loads.append(1) or load(library))

    def add(pets, tax):
        shell.write("docs/pets.txt", pets)
        shell.write("docs/tax.txt", tax)
        manage.add([shell.folder / "docs"], shell.folder, embedding_model=str(shell.folder / "model"))

    def about_cats():
        return [hit.source for hit in manage.search("cat", shell.folder).hits]

    add("the kitten sleeps", "the invoice is due")
    assert (about_cats(), about_cats(), len(loads)) == (["docs/pets.txt"], ["docs/pets.txt"], 1)
    add("the invoice is due", "the kitten sleeps")
    assert about_cats() == ["docs/tax.txt"]
    manage.library_file(shell.folder).unlink()
    add("the kitten sleeps", "the invoice is due")
    assert about_cats() == ["docs/pets.txt"]
    manage.remove(["docs/pets.txt"], shell.folder)
    assert about_cats() == []
