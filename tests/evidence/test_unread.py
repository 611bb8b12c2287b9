"""Nothing passes on evidence that was left unread, or was read in another way than before."""

import json
import os
import shutil
import subprocess

import pytest

import reason
from tests.support import FIXTURES

PASSING = "<testsuite><testcase name='a'/></testsuite>"
FAILING = "<testsuite><testcase name='b'><failure/></testcase></testsuite>"
GLOBS = ["reps", "reps/**/junit.xml", "reps/*/junit.xml"]
STORE = "--store", "s.db"


@pytest.fixture
def reports(shell):
    shell.write("reps/a/junit.xml", PASSING)
    shell.write("elsewhere/junit.xml", FAILING)
    return shell


def gate(shell, given, *flags):
    return shell.run("check", "tests.failed == 0", "-e", f"tests={given}", *flags)


@pytest.mark.parametrize("given", GLOBS)
def test_a_linked_folder_is_read(reports, given):
    (reports.folder / "reps/b").symlink_to("../elsewhere")
    assert gate(reports, given, "-o", "a.json").returncode == 3
    assert reports.run("verify", "a.json").returncode == 0


def test_a_file_that_is_reached_twice_counts_once(reports):
    for link, target in {"latest": "a", "copy.xml": "a/junit.xml", "a/loop": "..", "a/top": "../.."}.items():
        (reports.folder / "reps" / link).symlink_to(target)
    assert reports.run("check", "tests.total == 1", "-e", "tests=reps").returncode == 0


@pytest.mark.parametrize("given", GLOBS)
@pytest.mark.parametrize("fault", ["is a link that leads nowhere", "is hidden"])
@pytest.mark.slow
def test_what_could_have_matched_leaves_it_undecided(reports, given, fault):
    if fault == "is hidden":
        reports.write("reps/.shard/junit.xml", FAILING)
    else:
        (reports.folder / "reps/b").symlink_to("../gone")
    done = gate(reports, given, "-o", "a.json")
    assert (done.returncode, fault in done.stdout) == (4, True)
    assert reports.json("verify", "a.json")[1]["verdict"] == "unknown"
    reports.run("session", "start", *STORE, "-e", f"tests={given}", "--check", "tests.failed == 0")
    assert reports.run("session", "inspect", *STORE, "--verify", "--fail-on", "reject").returncode == 4


def test_what_tools_leave_beside_a_report_does_not_count(reports):
    for name in ("a/._junit.xml", ".DS_Store", ".gitignore", "node_modules/x/junit.xml", ".git/junit.xml"):
        reports.write(f"reps/{name}", FAILING)
    assert gate(reports, "reps").returncode == 0


@pytest.mark.parametrize("given", GLOBS)
def test_a_folder_that_cannot_be_entered_is_no_pass(reports, given):
    shutil.copytree(reports.folder / "elsewhere", reports.folder / "reps/b")
    (reports.folder / "reps/b").chmod(0)
    # Root may enter any folder, unless it gives that power up.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    if plain and not shutil.which("setpriv"):
        pytest.skip("root can read anything")
    command = [*plain, reports.python, "-m", "reason", "check", "tests.failed == 0", "-e", f"tests={given}"]
    done = subprocess.run(command, cwd=reports.folder, env=reports.env, capture_output=True, text=True)
    (reports.folder / "reps/b").chmod(0o700)
    assert (done.returncode, "Permission denied" in done.stderr) == (1, True)


def test_a_link_out_of_a_servers_root_is_no_pass(reports, serve):
    (reports.folder / "reps/b").symlink_to("../elsewhere")
    server = serve("--root", "reps")
    assert server("check", claims=["tests.failed == 0"], files={"tests": "**/junit.xml"})["verdict"] == "unknown"


def test_a_capture_takes_the_reports_behind_a_link(reports):
    (reports.folder / "reps/b").symlink_to("../elsewhere")
    take = ("--take", "tests=reps/**/junit.xml", "--", "touch", "reps/a/junit.xml", "reps/b/junit.xml")
    reports.run("capture", "-o", "run.json", *take)
    assert reports.run("check", "run.tests.failed == 0", "-e", "run.json").returncode == 3


def test_eval_scores_the_cases_behind_a_link(shell):
    case = {"input": {"data": {"n": 1}}, "candidate": ["n == 1"], "expected_verdict": "accept"}
    shell.write("cases/a.json", case)
    shell.write("more/b.json", case | {"expected_verdict": "reject"})
    (shell.folder / "cases/more").symlink_to("../more")
    assert shell.run("eval", "cases", "--fail-on", "reject").returncode == 3


WEIGHTS = 'item,kg\nsalt,"1,250"\n'
HEAVY = "sum(r.kg for r in s) > 1000"


@pytest.mark.parametrize("privacy", [(), ("--option", "s.private=true")])
@pytest.mark.parametrize("again", ["s.csv", "s=next.csv"])
def test_a_session_reads_a_file_as_it_did_before(shell, privacy, again):
    shell.write("s.csv", WEIGHTS)
    shell.run("session", "start", *STORE, "-e", "s.csv", "--option", "s.decimal=,", *privacy, "--check", HEAVY)
    shell.write(again.rpartition("=")[2], WEIGHTS + 'flour,"2,500"\n')
    assert shell.json("session add", *STORE, "-e", again)[1]["verdict"] == "reject"
    assert shell.json("session add", *STORE, "-e", again, "--option", "s.decimal=.")[1]["verdict"] == "accept"


def test_a_session_keeps_the_reader_and_gives_the_options_to_a_new_name(shell):
    shell.write("s.txt", WEIGHTS)
    shell.run("session", "start", *STORE, "-e", "s.txt", "--option", "s.decimal=,", "--option", "s.reader=csv")
    assert shell.json("session add", *STORE, "-e", "t=s.txt", "--check", "t[0].kg == 1.25")[1]["verdict"] == "accept"


def test_an_anchor_that_drops_an_option_passes_nothing(shell):
    shell.run("check", HEAVY, "-e", shell.write("s.csv", WEIGHTS), "--option", "s.decimal=,", "-o", "a.json")
    anchored = ("verify", "a.json", "-e", "s.csv", "--check", HEAVY, "--fail-on", "unknown")
    done = shell.run(*anchored)
    assert (done.returncode, "--option s.decimal=," in done.stderr) == (1, True)
    assert [shell.run(*anchored, "--option", f"s.decimal={mark}").returncode for mark in ",."] == [3, 0]


REPORT = "There is 1 row. <!-- check: len(s) == 1 -->\n"


@pytest.fixture
def checked(shell):
    shell.write("s.csv", WEIGHTS)
    assert shell.run("check", "-e", "s.csv", "--candidate", shell.write("r.md", REPORT), "-o", "a.json").returncode == 0
    assert shell.run("verify", "a.json").returncode == 0
    return shell


@pytest.mark.parametrize("edited", [REPORT.replace("is 1", "is 7"), REPORT + "\nAll is well.\n"])
def test_verify_reads_the_report_again(checked, edited):
    checked.write("r.md", edited)
    done = checked.run("verify", "a.json")
    assert (done.returncode, "r.md has been edited" in done.stderr) == (1, True)
    assert not reason.verify(checked.folder / "a.json", root=checked.folder).valid


def test_a_report_that_has_moved_must_be_given(checked, serve):
    (checked.folder / "r.md").rename(checked.folder / "moved.md")
    assert checked.run("verify", "a.json").returncode == 1
    assert checked.run("verify", "a.json", "--candidate", "moved.md").returncode == 0
    server, artifact = serve("-e", "s.csv"), checked.read("a.json")
    assert not server("verify", artifact=artifact)["valid"]
    assert server("verify", artifact=artifact, documents={"report": REPORT})["valid"]


@pytest.mark.parametrize(("edited", "code"), [(REPORT, 0), (REPORT.replace("is 1", "is 7"), 1), (REPORT + "Up 5%.", 1)])
def test_so_it_does_for_an_artifact_that_kept_no_hash_of_it(checked, edited, code):
    checked.write("a.json", {k: v for k, v in checked.read("a.json").items() if k not in ("report", "engine")})
    checked.write("r.md", edited)
    assert checked.run("verify", "a.json").returncode == code


def test_a_source_that_was_not_read_again_is_no_pass(shell, serve):
    shutil.copy(FIXTURES / "formats/library-v1/answer.json", shell.folder)
    code, result = shell.json("verify", "answer.json")
    assert (code, [each["code"] for each in result["diagnostics"]]) == (1, ["source_not_checked"])
    assert not serve()("verify", artifact=shell.read("answer.json"))["valid"]


def test_adding_nothing_to_a_library_is_a_failure(shell):
    for name in ("a.png", "b.png"):
        shell.write(f"docs/{name}", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\x81")
    assert shell.run("library", "add", "docs", "--keywords").returncode == 1
    shell.write("docs/c.txt", "Some words.")
    assert [shell.run("library", "add", "docs", "--keywords").returncode for _ in range(2)] == [0, 0]


def test_a_name_that_is_not_utf8_verifies(shell):
    name = shell.write(os.fsdecode(b"caf\xe9/caf\xe9.csv"), WEIGHTS)
    report = shell.write(os.fsdecode(b"r\xe9.md"), REPORT)
    for given in (name, name.partition("/")[0]):
        assert shell.run("check", "-e", f"s={given}", "--candidate", report, "-o", "a.json").returncode == 0
        assert shell.run("verify", "a.json").returncode == 0
        assert shell.run("verify", "a.json", "-e", f"s={given}").returncode == 0
    assert shell.run("session", "start", *STORE, "-e", f"s={name}", "--check", "len(s) == 1").returncode == 0
    assert json.loads(shell.run("session", "inspect", *STORE, "--verify").stdout)["result"]["verdict"] == "accept"


def test_verify_notices_a_file_that_was_added_to_a_glob(reports):
    gate(reports, "reps/*/junit.xml", "-o", "a.json")
    reports.write("reps/b/junit.xml", FAILING)
    done = reports.run("verify", "a.json")
    assert (done.returncode, "evidence_file_added" in done.stderr) == (1, True)


def test_a_corrected_report_replaces_its_claims_in_a_session(shell):
    flags = "-e", shell.write("t.json", {"n": 2}), "--candidate", "report.md", "--fail-on", "unknown"
    shell.write("report.md", "There are 3. <!-- check: t.n == 3 -->")
    assert shell.run("session", "start", *STORE, *flags).returncode == 3
    shell.write("report.md", "\nThere are 2. <!-- check: t.n == 2 -->")
    assert shell.run("session", "add", *STORE, *flags).returncode == 0
