import os
import signal
import threading

import pytest

from reason.library import manage
from reason.readers.documents import isolation, workers
from reason.readers.file import File
from reason_contracts.errors import InputError, ReasonError
from tests.readers.test_documents import pdf, says


def parsed_by(data):
    return isolation.extract_in_child("tests.library.stand_in_parser", File(data, "a.pdf")).text


def test_one_child_reads_many_documents_and_a_crash_costs_only_its_own():
    with isolation.shared_children():
        first = parsed_by(b"noisy")
        assert parsed_by(b"x" * 10**6) == first
        os.kill(int(first), signal.SIGKILL)
        assert parsed_by(b"") != first
        with pytest.raises(InputError, match="crashed"):
            parsed_by(b"crash")
        last = parsed_by(b"")
    with pytest.raises(ProcessLookupError):
        os.kill(int(last), 0)


def test_stopping_does_not_wait_for_a_slow_document():
    with isolation.shared_children() as children:
        parsed_by(b"")
        threading.Timer(0.1, children.close).start()
        with pytest.raises(ReasonError, match="stopped"):
            parsed_by(b"hang")


def test_each_of_many_pdfs_keeps_its_own_text_and_few_children_start(tmp_path, monkeypatch):
    started, start = [], workers.Child
    monkeypatch.setattr(workers, "Child", lambda *arguments: started.append(1) or start(*arguments))
    (folder := tmp_path / "docs").mkdir()
    for number in range(20):
        (folder / f"{number}.pdf").write_text(pdf(says(f"(Part p{number}) Tj")))
    (folder / "5.pdf").write_text("%PDF-1.4\n%%EOF")
    change = manage.add([folder], tmp_path, keywords_only=True)
    assert (change.added, [each.source for each in change.refused]) == (19, ["docs/5.pdf"])
    hits = manage.search("part", tmp_path, top_k=20).hits
    assert {(hit.source, hit.text) for hit in hits} == {(f"docs/{n}.pdf", f"Part p{n}") for n in range(20) if n != 5}
    assert len(started) <= 4
