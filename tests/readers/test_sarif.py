import json
from pathlib import PurePath

import pytest

from reason.kernel.language.undecided import Undecided
from reason.readers import registry
from reason.readers.ci import sarif
from reason.readers.file import File
from reason_contracts.errors import InputError
from tests.support import CORPORA, needs_corpora

RULE = {"id": "R1", "defaultConfiguration": {"level": "error"}, "messageStrings": {"m": {"text": "{{{0}}} unused"}}}
PLACE = {"artifactLocation": {"uri": "a%20b.py", "uriBaseId": "SRC"}, "region": {"startLine": 7}}
RUN = {
    "tool": {"driver": {"rules": [RULE, {"id": "R2"}]}},
    "originalUriBaseIds": {"SRC": {"uri": "src/", "uriBaseId": "TOP"}, "TOP": {"uri": "file:///elsewhere/"}},
    "invocations": [{"ruleConfigurationOverrides": [{"descriptor": {"index": 1}, "configuration": {"level": "note"}}]}],
    "results": [
        {"ruleIndex": 0, "message": {"id": "m", "arguments": ["x"]}, "locations": [{"physicalLocation": PLACE}]},
        {"ruleId": "R2"},
        {"ruleId": "R3", "suppressions": [{"status": "underReview"}]},
        {"ruleId": "R1", "kind": "review"},
        {"ruleId": "R1", "suppressions": [{"kind": "inSource"}]},
        {"ruleId": "R1", "kind": "pass"},
        {"ruleId": "R1", "baselineState": "absent"},
    ],
}


def log(*runs):
    return File(json.dumps({"version": "2.1.0", "runs": runs}).encode(), "lint.sarif")


def test_findings(shell):
    name = shell.write("lint.sarif", log(RUN).data)
    expected = {
        '[r.level for r in lint.results] == ["error", "note", "warning", "none"]': True,
        "lint.total == 4 and lint.by_level.error == 1": True,
        'any(r.level == "errors" for r in lint.results)': "invalid_check",
    }
    assert shell.outcomes(expected, "-e", name) == expected
    assert " src/a b.py:7: R1: {x} unused" in shell.run("check", "lint.total == 0", "-e", name).stdout


@pytest.mark.parametrize(
    "run",
    [
        {},
        {"results": [], "invocations": [{"executionSuccessful": False}]},
        {"results": [], "invocations": [{"toolExecutionNotifications": [{"level": "error"}]}]},
        {"results": [], "externalPropertyFileReferences": {"results": [{}]}},
    ],
)
def test_one_failed_run_leaves_all_undecided(run):
    clean = log({"results": []})
    assert sarif.read(clean).value["total"] == 0
    value = sarif.read_merged([clean, log(run)]).value
    assert {type(v) for v in (value["total"], value["results"], value["by_level"]["error"])} == {Undecided}


@pytest.mark.parametrize("results", [{}, ["x"], [{"level": "fatal"}]])
def test_refusals(results):
    with pytest.raises(InputError, match="not SARIF"):
        sarif.read(log({"results": results}))


# Where the count is not that of the listed results. None is undecided.
TOTALS = {
    **dict.fromkeys(("Catastrophic configuration error", "Catastrophic execution error", "Empty runs", "No runs")),
    **dict.fromkeys(("One run no results", "Notifications")),
    "Suppressions": 6,
    "suppressed-sarif": 2,
    "Baseline": 3,
    "with-category": 5,
}


@needs_corpora
def test_public_reports():
    folder = CORPORA / "ci-reports"
    entries = map(json.loads, (folder / "manifest.jsonl").read_text().splitlines())
    wrong = []
    for entry in (entry for entry in entries if entry["format"] == "sarif"):
        file = File((folder / entry["file"]).read_bytes(), entry["file"])
        total = sarif.read(file).value["total"]
        found = registry.reader_for(file), None if isinstance(total, Undecided) else total
        if found != ("sarif", TOTALS.get(PurePath(file.path).stem, entry["naive_count"]["results"])):
            wrong.append((file.path, found, total))
    assert wrong == []
