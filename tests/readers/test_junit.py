import json

import pytest

import reason
from tests.support import CORPORA, needs_corpora

MIXED = """<testsuites><testsuite name="shop" failures="1" errors="1">
<testcase classname="a" name="passes"/>
<testcase classname="a" name="fails"><failure message="1 != 2"/></testcase>
<testcase classname="a" name="breaks"><error>no database</error></testcase>
<testcase classname="a" name="waits"><skipped/></testcase>
<testcase classname="a" name="wavers"><flakyFailure/></testcase>
</testsuite></testsuites>"""


def test_totals_are_counted_from_the_cases(shell):
    totals = "[t.total, t.passed, t.failed, t.errors, t.skipped, t.flaky] == [5, 2, 2, 1, 1, 1]"
    claims = shell.claims([totals, "t.failed == 0"], "-e", shell.write("t.xml", MIXED))
    assert [claim["state"] for claim in claims] == ["supported", "contradicted"]
    assert [(w["line"], w["value"]) for w in claims[1]["witnesses"]] == [
        (3, "fails: 1 != 2"),
        (4, "breaks: no database"),
    ]


@pytest.mark.parametrize(
    "report",
    [
        '<testsuite tests="0"/>',
        '<testsuite tests="1"><testcase name="a"/><testcase time="0.000"/></testsuite>',
        '<testsuite><testcase name="a"><skipped/></testcase></testsuite>',
        '<testsuite errors="1"><testcase name="a"/></testsuite>',
        '<testsuite><error message="import failed"/><testcase name="a"/></testsuite>',
    ],
)
def test_a_report_that_shows_no_honest_run_passes_no_gate(shell, report):
    checks = ["t.failed == 0", "t.errors == 0", 'not any(c.status == "failed" for c in t.cases)']
    outcomes = shell.outcomes(checks, "-e", shell.write("t.xml", report))
    assert set(outcomes.values()) <= {"missing_evidence", "conflicting_evidence"}


def test_a_glob_merges_reports(shell):
    shell.write("a.xml", MIXED)
    shell.write("b.xml", '<testsuite><testcase name="z"><skipped/></testcase></testsuite>')
    assert shell.run("check", "t.total == 6 and t.failed == 2", "-e", "t=*.xml").returncode == 0


def public_reports():
    manifest = CORPORA / "ci-reports" / "manifest.jsonl"
    entries = map(json.loads, manifest.read_text().splitlines()) if manifest.exists() else []
    return [entry for entry in entries if entry["format"] == "junit"]


# Where a report's own project counts differently. docs/evidence.md gives our conventions.
OUR_TOTALS = {
    "flaky_all_failures.xml": {"total": 3},
    "flaky_success_first.xml": {"total": 3, "failed": 2},
    "flaky_with_classname_file.xml": {"total": 5},
}
REFUSED = {"non-junit.xml": "no JUnit", "expected.xml": "not well-formed", "expectedRetries.xml": "not well-formed"}


@needs_corpora
@pytest.mark.parametrize("entry", public_reports(), ids=lambda entry: entry["file"])
def test_public_reports(entry):
    path = CORPORA / "ci-reports" / entry["file"]
    files = {"t": {"path": path, "reader": "junit"}}
    if path.name in REFUSED:
        with pytest.raises(reason.InputError, match=REFUSED[path.name]):
            reason.load(files=files)
        return
    report = reason.load(files=files).namespace.read(("t",))
    gold = entry.get("expected") or {}
    expected = {"total": gold.get("tests", entry["naive_count"]["testcase_elements"])}
    if "skipped" in gold:
        expected["skipped"] = gold["skipped"]
    if results := gold.get("case_results"):
        expected["passed"] = results.get("success", 0)
        expected["skipped"] = results.get("skipped", 0) + results.get("disabled", 0)
        expected["failed"] = results.get("failure", 0) + results.get("error", 0)
    expected |= OUR_TOTALS.get(path.name, {})
    assert {name: report[name] for name in expected} == expected


@pytest.mark.parametrize("report", ["<testsuite/>", "<testsuite errors='1'><testcase name='a'/></testsuite>"])
def test_all_passed_is_not_known_of_an_empty_or_crashed_run(shell, report):
    assert shell.run("check", "t.passed == t.total", "-e", shell.write("t.xml", report)).returncode == 4
