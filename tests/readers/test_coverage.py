import json

import pytest

from reason.kernel.language.undecided import Undecided
from reason.readers import registry
from reason.readers.file import File
from reason_contracts.errors import InputError
from tests.support import CORPORA, decide, needs_corpora

COBERTURA = """<coverage><sources><source>ROOT/src</source></sources><packages><package><classes>
<class name="a" filename="a.py"><methods><method><lines><line number="1" hits="1"/></lines></method></methods><lines>
<line number="1" hits="1" branch="true" condition-coverage="50% (1/2)"/><line number="2" hits="0"/></lines></class>
<class name="b" filename="b.py"><lines><line number="1" hits="3"/></lines></class>
</classes></package></packages></coverage>"""
JACOCO = """<report name="r"><package name="src">
<sourcefile name="a.py"><line nr="1" mi="1" ci="1" mb="1" cb="1"/><line nr="2" mi="2" ci="0"/></sourcefile>
<sourcefile name="b.py"><line nr="1" ci="3"/></sourcefile></package></report>"""
LCOV = """SF:ROOT/src/a.py\nDA:1,1\nDA:2,0\nBRDA:1,0,0,1\nBRDA:1,0,1,-\nend_of_record
SF:src\\b.py\nDA:1,3\nend_of_record\n"""


def read(*texts, name="c"):
    files = [File(text if isinstance(text, bytes) else text.encode(), name, root="/r") for text in texts]
    return registry.read(files, [registry.reader_for(file) for file in files], merged=len(files) > 1).value


@pytest.mark.parametrize(("name", "text"), [("c.xml", COBERTURA), ("c.xml", JACOCO), ("c.info", LCOV)], ids=range(3))
def test_each_format(shell, name, text):
    shell.write(name, text.replace("ROOT", str(shell.folder)))
    expected = {
        "c.lines * 3 == 200 and c.lines_total == 3 and c.branches == 50": True,
        'only(f.lines for f in c.files if f.path == "src/a.py") == 50': True,
        "all(f.branches >= 50 for f in c.files)": "empty_value",
        "c.lines >= 80": False,
    }
    assert shell.outcomes(expected, "-e", name) == expected
    assert "src/a.py: 1 of 2 lines covered" in shell.run("check", "c.lines >= 80", "-e", name).stdout


def test_merging_never_overstates():
    twice = read(COBERTURA, COBERTURA)
    assert (twice["lines_covered"], twice["lines_total"], twice["branches_covered"]) == (2, 3, 1)
    assert read(LCOV, LCOV.replace("0,1\n", "0,0\n").replace("-", "1"))["branches_covered"] == 2
    assert read(LCOV, LCOV.replace("DA:2,0", "DA:2,1\nDA:3,1"))["lines"].code == "conflicting_evidence"
    assert read(LCOV, "SF:c.py\nDA:1,1\nend_of_record")["branches"].code == "missing_evidence"
    assert read(LCOV, "TN:\n")["lines"].code == "missing_evidence"


def test_a_summary_that_admits_to_more():
    assert read("SF:a\nDA:1,1\nLF:9\nLH:1\nend_of_record")["lines_total"].code == "conflicting_evidence"
    assert read(COBERTURA.replace("<coverage>", '<coverage line-rate="0.07">'))["lines"].code == "conflicting_evidence"
    assert read(COBERTURA.replace("<coverage>", '<coverage line-rate="0.66">'))["lines_total"] == 3


def test_different_files_with_one_path_are_not_united(tmp_path):
    def package(name, hits):
        return f'<package name="{name}"><class filename="u.java"><line number="1" hits="{hits}"/></class></package>'

    assert read(f"<coverage>{package('p', 1)}{package('q', 0)}</coverage>")["lines_total"] == 2
    for name, hits in (("a", 0), ("b", 1)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "lcov.info").write_text(f"SF:index.js\nDA:1,{hits}\nBRDA:1,U0,0,0\nend_of_record")
    assert decide(tmp_path, "*/lcov.info", None, "t.lines == 100") == ["conflicting_evidence"]
    assert decide(tmp_path, "*/lcov.info", None, "t.lines == 100", overlap="same") == [True]
    assert decide(tmp_path, "*/lcov.info", None, "t.lines == 50", "t.branches == 0", overlap="different") == [
        True,
        "missing_evidence",
    ]


@pytest.mark.parametrize("text", ["SF:a\nDA:1,1\n", "SF:a\nDA:1,x\nend_of_record", "<coverage><project/></coverage>"])
def test_refusals(text):
    with pytest.raises(InputError):
        read(text)


@needs_corpora
def test_public_reports():
    folder = CORPORA / "ci-reports"
    entries = map(json.loads, (folder / "manifest.jsonl").read_text().splitlines())
    wrong = []
    for entry in (entry for entry in entries if entry["format"] in ("cobertura", "jacoco", "lcov")):
        file = File((folder / entry["file"]).read_bytes(), entry["file"])
        assert registry.reader_for(file) == entry["format"], file.path
        value = registry.read([file], [entry["format"]]).value
        if isinstance(value["lines_total"], Undecided):
            assert "admits to more" in value["lines_total"].message, file.path
            continue
        for measure, counter in (("lines", "line"), ("branches", "branch")):
            given = entry.get("self_declared", {}).get(counter) or {
                key: (entry["expected"] or {}).get(f"{measure}_{key}") for key in ("covered", "missed")
            }
            found = value[f"{measure}_covered"], value[f"{measure}_total"]
            if (
                type(found[0]) is int
                and given["covered"] is not None
                and found != (given["covered"], given["covered"] + given["missed"])
            ):
                wrong.append((file.path, measure, found, given))
    # Their project counts a line with branches by those branches, not by its hits.
    assert [(path.rpartition("/")[2], found) for path, _, found, _ in wrong] == [
        ("cobertura.xml", (63, 82)),
        ("report.lcov", (3, 6)),
    ]
