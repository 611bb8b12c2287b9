import random
import shutil
import signal
import sqlite3
import statistics
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reason.kernel.language.documents import Document
from reason.library import index, passages
from reason.library.index import Entry
from reason.library.search import SMALL, best_by_bm25, phrase_odds
from reason_contracts.inputs import Passage
from tests.benchmarks import retrieval
from tests.readers.test_documents import pdf, says
from tests.support import FIXTURES, needs_corpora


def add(shell, *arguments):
    return shell.json("library add", "--keywords", *arguments)


def found(shell, query, *arguments):
    code, result = shell.json("library search", query, *arguments)
    assert code == 0, result
    return [(hit["source"], hit["location"]) for hit in result["hits"]]


@pytest.fixture
def manuals(shell):
    shell.write("docs/pump.pdf", pdf(says("(The pump is blue.) Tj"), says("(Its warranty lasts 24 months.) Tj")))
    shell.write("docs/valve.md", "# Valve\n\nIt is brass.\n\n## Cleaning\n\nRinse the valve weekly.\n")
    shell.write("docs/old/notes.txt", "Order more gaskets.\n")
    assert add(shell, "docs")[1]["added"] == 3


def test_a_passage_is_cited_by_page_or_line(shell, manuals):
    assert found(shell, "How long are the warranties?") == [("docs/pump.pdf", "p. 2")]
    assert found(shell, "rinsing") == [("docs/valve.md", "line 5")]


def test_what_people_see(shell, manuals, snapshot):
    outputs = [
        shell.run("library", *command).stdout for command in (["search", "valve"], ["add", "--keywords", "docs"])
    ]
    assert outputs == snapshot


def test_adding_again_catches_up(shell, manuals):
    shell.write("docs/valve.md", "It is steel.")
    (shell.folder / "docs/old/notes.txt").unlink()
    result = add(shell, "docs")[1]
    assert [result[name] for name in ("added", "updated", "unchanged", "removed")] == [0, 1, 1, 1]
    assert found(shell, "brass gaskets") == []
    assert found(shell, "steel") == [("docs/valve.md", "line 1")]


def test_narrowing(shell, manuals):
    add(shell, shell.write("memo.txt", "The pump and the valve."), "--doc-type", "note")
    assert found(shell, "pump", "--doc-type", "note") == [("memo.txt", "line 1")]
    assert found(shell, "pump", "--doc-type", "PDF") == [("docs/pump.pdf", "p. 1")]
    assert found(shell, "pump valve", "--min-score", "0.9") == [("memo.txt", "line 1")]
    assert len(found(shell, "pump valve", "--top-k", "2")) == 2


def test_what_is_removed_leaves_no_trace(shell, manuals, tmp_path):
    assert shell.json("library remove", "docs/old")[1]["removed"] == 1
    stats = shell.json("library stats")[1]
    assert (stats["documents"], stats["doc_types"]) == (2, {"markdown": 1, "pdf": 1})
    assert b"gasket" not in (tmp_path / stats["path"]).read_bytes()
    assert shell.json("library remove", "docs/old")[0] == 1


def test_secrets_stay_out_and_a_damaged_document_is_refused(shell):
    shell.write("docs/prod.env", "TOKEN=swordfish")
    shell.write("docs/env.bak", "# old\nTOKEN=swordfish")
    shell.write("docs/key.txt", "-----BEGIN OPENSSH PRIVATE KEY-----\nswordfish".encode("utf-16"))
    shell.write("docs/logo.png", b"\x89PNG\0\0\0\x81")
    shell.write("docs/cut.pdf", "%PDF-1.4")
    shell.write("docs/good.txt", "plain words")
    (shell.folder / "docs/link.txt").symlink_to("prod.env")
    code, result = add(shell, "docs")
    assert (code, result["added"], len(result["skipped"])) == (1, 1, 4)
    assert [each["source"] for each in result["refused"]] == ["docs/cut.pdf"]
    assert found(shell, "swordfish") == []


@pytest.mark.parametrize("query", ['"rinse', "rinse AND NOT (", "body:rinse*", "RINSE", "ｒｉｎｓｅ"])
def test_a_query_is_only_words(shell, manuals, query):
    assert found(shell, query) == [("docs/valve.md", "line 5")]


def test_other_scripts_and_encodings(shell):
    shell.write("docs/a.txt", "保修期为二十四个月。")
    shell.write("docs/b.txt", "Le café ferme à midi.".encode("utf-16"))
    add(shell, "docs")
    assert found(shell, "保修期多长") == [("docs/a.txt", "line 1")]
    assert found(shell, "cafe") == [("docs/b.txt", "line 1")]


def test_no_library_and_a_strangers_file(shell):
    assert "reason library add" in shell.run("library", "search", "x").stderr
    done = shell.run("library", "add", shell.write("a.txt", "precious"), "--library-path", "a.txt")
    assert (done.returncode, (shell.folder / "a.txt").read_text()) == (1, "precious")


@pytest.mark.slow
def test_a_kill_leaves_a_working_library(shell):
    chance = random.Random(1)
    for number in range(300):
        shell.write(f"docs/{number}.md", "\n\n".join(f"word{chance.randrange(999)} pump." for _ in range(200)))
    command = [sys.executable, "-m", "reason", "library", "add", "docs", "--keywords", "--library-path", "lib"]
    with subprocess.Popen(command, cwd=shell.folder, env=shell.env) as adding:
        while (
            not (shell.folder / "lib/library.sqlite").exists()
            or not shell.json("library stats", "--library-path", "lib")[1]["documents"]
        ):
            time.sleep(0.01)
        adding.send_signal(signal.SIGKILL)
    assert found(shell, "pump", "--library-path", "lib")
    result = add(shell, "docs", "--library-path", "lib")[1]
    assert result["added"] + result["unchanged"] == 300
    with sqlite3.connect(shell.folder / "lib/library.sqlite") as connection:
        connection.execute("INSERT INTO words (words, rank) VALUES ('integrity-check', 1)")


def test_the_stored_format_opens(shell):
    shutil.copy(FIXTURES / "formats/library-v1/library.sqlite", shell.folder)
    assert found(shell, "warranty", "--library-path", ".") == [("manual.md", "line 1")]


@given(st.lists(st.sampled_from(["word", "3 million", ". ", "\n", "\n\n", " ", "x" * 300, "語" * 90]), max_size=300))
def test_cutting_loses_nothing(parts):
    text = "".join(parts)
    cuts = [cut.passage for cut in passages.cut(Document("a", text), {2, 5})]
    assert "".join("".join(each.text for each in cuts).split()) == "".join(text.split())
    assert all(len(each.text) <= passages.MAX_CHARACTERS for each in cuts)
    assert all(each.text.split("\n")[0] in text.split("\n")[each.lines[0] - 1] for each in cuts)


def test_skipping_common_words_changes_no_ranking():
    chance, words = random.Random(2), [f'"w{number}"' for number in range(30)]
    texts = (" ".join(chance.choices(words, [1 / n for n in range(1, 31)], k=12)) for _ in range(SMALL + 1))
    with index.in_memory() as library:
        library.put([(Entry("a", "a", "", "text", "text"), [passages.Cut(Passage(text), 0) for text in texts])])
        for _ in range(100):
            wanted, count = chance.sample(words, 5), chance.choice([1, 10, 400])
            plain = library.bm25_scores(wanted, wanted, count, None)
            pruned = best_by_bm25(library, phrase_odds(library, wanted), count, None)
            assert list(pruned.values()) == pytest.approx(list(plain.values()))


@needs_corpora
def test_keyword_ranking_on_cranfield(tmp_path):
    retrieval.cranfield_library(tmp_path, hybrid=False)
    assert statistics.mean(retrieval.ndcg(tmp_path, retrieval.cranfield_queries(tuning=True), hybrid=False)) >= 0.49
