import json

import pytest

import reason
from tests.support import CORPORA, decide, needs_corpora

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
# Their suites count more tests than they list.
CUT_DOWN = (
    *("/xunit.xml", "/test.xml", "/mocha.xml", "/multi-level.xml", "test_10.xml", "test_11.xml", "test_12.xml"),
    *("model/jest-junit.xml", "no-message-or-type.xml", "no-cases-but-tests.xml", "JvctbPerformerTest.xml"),
)
REFUSED = {
    "non-junit.xml": "no such test report",
    "expected.xml": "not well-formed",
    "expectedRetries.xml": "not well-formed",
}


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
    if entry["file"].endswith(CUT_DOWN):
        assert report["total"].code == report["failed"].code == "conflicting_evidence"
        return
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


TOTALS = "[t.total, t.passed, t.failed, t.errors, t.skipped, t.flaky] == "
OTHER_FORMATS = {
    "nunit 3": (
        """<test-run total="4" failed="2" result="Failed"><test-suite name="A" result="Failed">
        <test-case name="a" result="Passed"/><test-case name="b" result="Failed"/>
        <test-case name="c" result="Failed" label="Error"/><test-case name="d" result="Inconclusive"/>
        </test-suite></test-run>""",
        "[4, 1, 2, 1, 1, 0]",
    ),
    "nunit 2": (
        """<test-results total="2" failures="1"><test-suite name="A" success="False"><results>
        <test-case name="a" executed="True" success="True"/><test-case name="b" executed="True" result="Failure"/>
        <test-case name="c" executed="False" result="Ignored"/></results></test-suite></test-results>""",
        "[3, 1, 1, 0, 1, 0]",
    ),
    "xunit": (
        """<assemblies><assembly name="A.dll" run-date="2026-01-01" total="2" errors="1">
        <errors><error type="fixture-cleanup"/></errors>
        <collection><test name="a" result="Pass"/><test name="b" result="Skip"/></collection>
        </assembly></assemblies>""",
        "[3, 1, 1, 1, 1, 0]",
    ),
    "trx": (
        """<TestRun><Results><UnitTestResult testName="a" outcome="Timeout"/>
        <UnitTestResult testName="b" outcome="Passed"><InnerResults><UnitTestResult testName="b (1)" outcome="Passed"/>
        <UnitTestResult testName="b (2)" outcome="NotExecuted"/></InnerResults></UnitTestResult></Results>
        <ResultSummary outcome="Failed"><Counters total="4" timeout="1"/></ResultSummary></TestRun>""",
        "[3, 1, 1, 1, 1, 0]",
    ),
    "testng": (
        """<testng-results passed="1" skipped="1"><suite name="s"><test><class name="C">
        <test-method name="up" is-config="true" status="FAIL"/><test-method name="a" status="SKIP" retried="true"/>
        <test-method name="a" status="PASS"/><test-method name="b" status="SKIP"/></class></test>
        </suite></testng-results>""",
        "[3, 1, 1, 1, 1, 1]",
    ),
    "ctest": (
        """<testsuite tests="3" skipped="2"><testcase name="a" status="run"/>
        <testcase name="b" status="notrun"><skipped message="Unable to find executable"/></testcase>
        <testcase name="c" status="notrun"><skipped message="SKIP_RETURN_CODE=77"/></testcase></testsuite>""",
        "[3, 1, 1, 1, 1, 0]",
    ),
    "node": (
        '<testsuites><testcase name="a"/><testcase name="b"><skipped type="todo"/><failure/></testcase></testsuites>',
        "[2, 1, 0, 0, 1, 0]",
    ),
}


@pytest.mark.parametrize("kind", OTHER_FORMATS)
def test_other_tools_give_the_same_totals(tmp_path, kind):
    report, totals = OTHER_FORMATS[kind]
    assert decide(tmp_path, "t.xml", report, TOTALS + totals) == [True]


@pytest.mark.parametrize(
    ("report", "check"),
    [
        ('<testsuite tests="6"><testcase name="a"/></testsuite>', "t.failed == 0"),
        ('<testsuite tests="1" skipped="2"><testcase name="a"/></testsuite>', "t.skipped == 0"),
        ('<test-run result="Failed"><test-suite><test-case result="Passed"/></test-suite></test-run>', "t.failed == 0"),
        (
            '<TestRun><Results><R outcome="Passed"/></Results><ResultSummary outcome="Aborted"/></TestRun>',
            "t.failed == 0",
        ),
    ],
)
def test_a_summary_that_admits_to_more_than_its_cases(tmp_path, report, check):
    assert decide(tmp_path, "t.xml", report, check) == ["conflicting_evidence"]
