"""`check` and `run`: exit codes, failures, standard input and saved artifacts."""

import json
import stat

import pytest

from tests.support import Shell, outcome, validator

FACT = ("--fact", "n=3")


@pytest.mark.parametrize(
    ("arguments", "claims", "code"),
    [
        (["check", "n == 3"], [], 0),
        (["check", "n == 4", "m == 3"], [], 3),
        (["check"], [], 4),
        (["check", "n == 3"], ["m == 3"], 4),
        (["check", "n == 3", "--fail-on", "reject"], ["m == 3"], 0),
        (["check", "m == 3", "--fail-on", "reject"], ["n == 3"], 4),
        (["check", "n == 4"], [{"id": "harness_check_0", "check": "n == 3"}], 3),
        (["run", "--no-config"], ["n == 4"], 0),
        (["run", "--fail-on", "unknown"], ["n == 4"], 3),
        (["run", "--fail-on", "reject", "--hypothesis", "m=3"], [{"proposition": {"key": "m", "value": "3"}}], 4),
    ],
    ids=str,
)
def test_exit_code(shell, arguments, claims, code):
    assert shell.run(*arguments, *FACT, "--candidate", "-", stdin=json.dumps(claims)).returncode == code


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["verfy", "a.json"], 'did you mean "verify"'),
        (["check", "--fact", "n", "--format", "json"], "KEY=VALUE"),
        (["check", "-e", "a/x.json", "-e", "b/x.csv"], 'named "x"'),
        (["check", "-o", "-"], "-o takes a file"),
    ],
    ids=str,
)
def test_usage_errors_go_to_stderr(shell, arguments, words):
    done = shell.run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    ("arguments", "stdin", "words"),
    [
        (["--input", "-"], {"chekcs": []}, 'unknown field "chekcs"; did you mean "checks"'),
        (["--input", "-"], {"evidence": [{"id": "e", "source": " ", "observation": "o"}]}, "evidence[0].source"),
        (["--input", "-"], {"definitions": {"a": "b", "b": "a"}}, "cycle"),
        (["--input", "-", "--candidate", "-"], {}, "only once"),
        (["--input", "-"], {"files": {"x": "-"}}, "only the command line"),
        (["--candidate", "-"], {"answer": "yes"}, "no candidate"),
        (["--candidate", "-"], [""] * 200_001, "more than 200,000"),
        (["-e", "t=*.csv"], "", "no file matches"),
        (["n = 3"], "", "n = 3"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_failure_is_one_envelope(shell, arguments, stdin, words):
    done = shell.run("check", *arguments, "--format", "json", stdin=json.dumps(stdin))
    result = json.loads(done.stdout)["result"]
    validator("failure").validate(result)
    assert (done.returncode, done.stderr, result["failure"]["failure_class"]) == (1, "", "input")
    assert words in result["failure"]["message"]


def test_run_needs_a_candidate(shell):
    code, result = shell.json("run", *FACT)
    assert (code, result["failure"]["failure_class"]) == (1, "configuration")


def test_a_file_past_the_limit_is_refused_on_stderr(shell):
    with (shell.folder / "big.json").open("wb") as file:
        file.truncate(256 * 2**20 + 1)
    done = shell.run("check", "big.n == 1", "-e", "big.json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "larger than 256 MiB" in done.stderr


def test_evidence_can_be_piped_but_is_never_taken_unasked(shell):
    assert shell.run("check", "x.n == 3", "-e", "x=-", stdin='{"n": 3}').returncode == 0
    assert shell.run("check", "stdin.n == 3", stdin='{"n": 3}').returncode == 4


def test_a_flawed_candidate_is_still_judged(shell):
    claims = [
        {"id": "a", "check": "n == 3", "statement": "The job timed out 3 times.", "confidence": 1},
        {"id": "a", "check": "n == 4"},
        {"check": 7},
        None,
        {"id": "b", "statement": "A timeout occurred in the job."},
    ]
    why = {"id": "i", "premise_claim_ids": ["a"], "conclusion_claim_id": "b", "method": "five_whys"}
    judged = shell.claims({"claims": claims, "inferences": [why]}, *FACT, "-o", "a.json")
    assert {claim["id"]: outcome(claim) for claim in judged} == {
        "a": True,
        "a_1": False,
        "c3": "invalid_check",
        "c4": "invalid_check",
        "b": "missing_evidence",
    }
    artifact = shell.read("a.json")
    assert artifact["inferences"] == []
    assert [note["code"] for note in artifact["candidate_diagnostics"]] == [
        "ignored_unknown_field",
        "renamed_duplicate_claim_id",
        "dropped_restating_five_whys_inference",
    ]
    assert shell.run("verify", "a.json").returncode == 0


def test_what_a_supplied_receipt_can_decide(shell):
    def bound(key):
        return {"proposition": {"key": key, "value": "4"}}

    cases = [
        (bound("n"), [bound("n")], False),
        (bound("a"), [bound("a")], True),
        (bound("b"), [bound("b") | {"conclusion": "contradicted"}, bound("b")], False),
        (bound("c") | {"statement": "Fine."}, [{"claim_statement": "Fine."}], "missing_evidence"),
        ("d == 4", [{"claim_statement": "d == 4"}], "missing_evidence"),
    ]
    usual = {"verifier": "oracle", "conclusion": "supported", "evidence_ids": ["fact_0"]}
    receipts = [usual | {"id": f"r{n}"} | r for n, r in enumerate(r for _, given, _ in cases for r in given)]
    flags = (*FACT, "--receipts", shell.write("r.json", receipts), "-o", "a.json")
    assert list(map(outcome, shell.claims([case[0] for case in cases], *flags))) == [case[2] for case in cases]
    assert shell.run("verify", "a.json").returncode == 0


def test_the_same_input_gives_the_same_bytes_anywhere(tmp_path):
    saved = []
    for seed in "12":
        shell = Shell(tmp_path / seed)
        path = shell.folder / shell.write("in/t.csv", "k,n\n" + "".join(f"key{n},{n}\n" for n in range(20)))
        checks = ('{r.k for r in t} <= {"a", "b", "c"}', "t[0].x == 1")
        assert shell.run("check", *checks, "-e", path, "-o", "a.json", env={"PYTHONHASHSEED": seed}).returncode == 3
        saved.append((shell.folder / "a.json").read_bytes())
    assert saved[0] == saved[1]
    assert str(tmp_path).encode() not in saved[0]


def test_saving_replaces_a_file_whole_and_never_an_input(shell):
    target = shell.folder / shell.write("a.json", {"n": 3})
    target.chmod(0o600)
    for arguments in (["a.n == 3", "-e", "a.json", "-o", "a.json"], ["n == 3", *FACT, "-o", "no/a.json"]):
        assert shell.run("check", *arguments).returncode == 1
    assert shell.read("a.json") == {"n": 3}
    target.write_text("")
    code, result = shell.json("check", "n == 3", *FACT, "-o", "a.json")
    assert (code, shell.read("a.json")) == (0, result["outcome"]["artifact"])
    assert stat.S_IMODE(target.stat().st_mode) == 0o600
    assert list(shell.folder.iterdir()) == [target]


def test_checking_a_json_file_imports_no_heavy_library(shell):
    done = shell.run("check", "x.n == 3", "-e", shell.write("x.json", {"n": 3}), env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    heavy = {"httpx2", "http", "ssl", "keyring", "jsonschema", "mcp", "rich", "re2", "charset_normalizer", "asyncio"}
    assert (done.returncode, imported & (heavy | {"click"})) == (0, {"click"})
