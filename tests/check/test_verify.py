"""`verify`, with and without an anchor."""

import json
import shutil

import pytest

import reason
from tests.support import FIXTURES

SAMPLE = FIXTURES / "formats/artifact-v1"
GATE = ("--fail-on", "unknown")


@pytest.fixture
def sample(shell):
    shutil.copytree(SAMPLE, shell.folder, dirs_exist_ok=True)
    return shell.read("artifact.json")


def codes(result):
    return [diagnostic["code"] for diagnostic in result["diagnostics"]]


def save(shell, brief, claims=(), **options):
    """An artifact that follows from `brief`, whether or not that is the owner's."""
    judgement = reason.check(evidence=reason.load(brief, root=shell.folder), candidate=claims, **options)
    return shell.write("a.json", reason.to_json(judgement.artifact))


def test_the_stored_artifact_still_verifies(shell):
    code, result = shell.json("verify", SAMPLE / "artifact.json", "--root", SAMPLE)
    assert (code, result["valid"], result["verdict"], result["anchored"]) == (0, True, "reject", False)


@pytest.mark.parametrize(
    ("edit", "found"),
    [
        (lambda a: a["claims"][-1].update(state="supported"), "state_not_derived"),
        (lambda a: a["claims"][2].update(state="known"), "state_not_derived"),
        (lambda a: a["claims"][0].update(observed="1 == 1"), "claim_not_derived"),
        (lambda a: a["claims"][0].update(statement="All is well."), "claim_not_derived"),
        (lambda a: a["claims"][-1].update(check="tests.failed == 1"), "claim_not_derived"),
        (lambda a: a["claims"].pop(), "missing_required_claim"),
        (lambda a: a["verification_receipts"].pop(), "verification_receipt_not_derived"),
        (lambda a: a["evidence"][-1]["file"].update(size=1), "evidence_not_derived"),
        (lambda a: a["claims"][-1]["problems"][0].update(message="new", hint="wording"), None),
    ],
)
def test_an_edit_is_caught(edit, found):
    evidence = reason.load(SAMPLE / "input.json", root=SAMPLE)
    sample = json.loads(reason.to_json(reason.check(evidence=evidence, candidate=SAMPLE / "agent.json").artifact))
    edit(sample)
    result = reason.verify(sample, root=SAMPLE)
    assert (result.valid, result.diagnostics[0].code if found else None) == (not found, found)


def test_under_another_engine_only_states_are_compared(shell, sample):
    sample["claims"][0].update(observed="as it was put then", witnesses=[])
    assert shell.run("verify", shell.write("a.json", sample)).returncode == 0
    sample["claims"][-1].update(state="supported")
    done = shell.run("verify", shell.write("a.json", sample), "--trust-artifact", *GATE)
    assert (done.returncode, "was supported under engine 1, and is contradicted" in done.stderr) == (1, True)
    assert "the rules have changed" in done.stdout


def test_the_output_of_run_is_verified_with_its_verdict(shell, sample):
    output = shell.run("run", "--input", "input.json", "--candidate", "agent.json", "--format", "json").stdout
    assert shell.run("verify", "-", "--trust-artifact", *GATE, stdin=output).returncode == 3
    code, result = shell.json("verify", "-", stdin=output.replace('"verdict": "reject"', '"verdict": "accept"'))
    assert (code, codes(result)) == (1, ["verdict_not_derived"])


def test_a_changed_file_names_its_claims_and_no_value(shell, sample):
    shell.write("orders.csv", "id,region,amount\n1,EU,987654\n")
    done = shell.run("verify", "artifact.json")
    assert done.returncode == 1
    assert "orders.csv has changed" in done.stderr
    assert 'claim "c1"' in done.stderr
    assert "harness_check_0" not in done.stderr
    assert "987654" not in done.stdout + done.stderr


def test_an_artifact_cannot_ask_for_the_values_of_a_file(shell):
    shell.write("x.json", {"s": "swordfish"})
    save(shell, {"files": {"x": "x.json"}}, ['x.s == "a"', "x.s > 1"])
    artifact = shell.read("a.json")
    for claim in artifact["claims"]:
        claim.update(observed="", witnesses=[], problems=[])
    code, result = shell.json("verify", shell.write("a.json", artifact))
    assert (code, codes(result)) == (1, ["claim_not_derived"] * 2)
    assert "swordfish" not in str(result)


@pytest.mark.parametrize("way", ["missing", "link", "dots"])
def test_files_are_read_only_under_the_root(shell, sample, way):
    shell.write("root/junit.xml", (SAMPLE / "junit.xml").read_bytes())
    if way == "link":
        (shell.folder / "root/orders.csv").symlink_to(shell.folder / "orders.csv")
    text = json.dumps(sample).replace("orders.csv", "../orders.csv" if way == "dots" else "orders.csv")
    code, result = shell.json("verify", "-", "--root", "root", stdin=text)
    assert (code, codes(result)) == (1, ["evidence_file_missing", "claim_affected"])
    assert ("outside the root" in result["diagnostics"][0]["message"]) == (way != "missing")


@pytest.mark.parametrize("anchor", [[], ["-e", "orders.csv"], ["--check", "tests.failed == 0"]])
def test_a_gate_needs_a_whole_anchor(shell, sample, anchor):
    assert shell.run("verify", "artifact.json", *anchor, *GATE).returncode == 2


OWNER = {"data": {"n": 3, "ok": 1}, "checks": ["n > 0"]}


@pytest.mark.parametrize(
    ("owner", "forged", "claim", "code"),
    [
        pytest.param({}, {}, "n == 3", 0, id="honest"),
        pytest.param({}, {"data": {"n": 4, "ok": 1}}, "n == 4", 3, id="forged evidence"),
        pytest.param({}, {"data": {"n": 3, "ok": True}}, "ok == True", 4, id="true for 1"),
        pytest.param({"checks": ["n > 0", "n > 5"]}, {}, "n == 3", 3, id="deleted check"),
        pytest.param({}, {"documents": {"m": "x"}}, 'm.text == "x"', 4, id="added evidence"),
        pytest.param({}, {"definitions": {"m": "n + 1"}}, "m == 4", 4, id="added definition"),
    ],
)
def test_the_anchor_decides(shell, owner, forged, claim, code):
    artifact = save(shell, OWNER | forged, [claim])
    assert reason.verify(shell.folder / artifact).verdict == "accept"
    assert shell.run("verify", artifact, "--input", shell.write("gate.json", OWNER | owner), *GATE).returncode == code


def test_an_anchor_believes_only_its_own_receipts(shell):
    bound = {"proposition": {"key": "m", "value": "1"}}
    receipts = [bound | {"id": "r", "verifier": "oracle", "conclusion": "supported", "evidence_ids": ["n"]}]
    flags = (save(shell, OWNER, [bound], receipts=receipts), "--input", shell.write("gate.json", OWNER), *GATE)
    assert shell.run("verify", *flags).returncode == 4
    assert shell.run("verify", *flags, "--receipts", shell.write("r.json", receipts)).returncode == 0
