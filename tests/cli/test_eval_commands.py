"""`eval-resolution` and `eval-judges`, which each score one kind of case."""

import json

from tests.support import CORPORA, needs_corpora

REQUEST = {"id": "r", "task": "Is it right?", "kind": "contradiction", "target": {"type": "claim", "claim_id": "c"}}


def scores(shell, *arguments):
    done = shell.run(*arguments, "--format", "json")
    return done.returncode, json.loads(done.stdout)["result"]


@needs_corpora
def test_only_resolution_cases_are_scored(shell):
    folder = CORPORA / "v1" / "fixtures"
    code, result = scores(shell, "eval-resolution", folder, "--fail-on", "unknown")
    assert (code, result["correct"]) == (0, len(list(folder.glob("resolution/*.json"))))


def test_each_recorded_judge_is_scored_or_else_a_model(shell, model):
    said = [{"judge": {"judge_id": "a"}, "decision": "finding"}, {"judge": {"judge_id": "b"}, "decision": "no_finding"}]
    shell.write("cases/x.json", {"id": "x", "request": REQUEST, "label": "positive", "recorded_observations": said})
    shell.write("cases/verdict.json", {"input": {}, "expected_verdict": "accept"})
    done = shell.run("eval-judges", "cases", "--fail-on", "reject")
    assert (done.returncode, done.stdout.splitlines()[:2]) == (
        3,
        ["x.json (x/b): expected finding, got no_finding", "1 of 2 semantic checks correct"],
    )
    code, result = scores(shell, "eval-judges", "cases", *model.says({"decision": "finding", "advisory_note": ""}))
    assert (code, result["total"], result["semantic"]["correct"], result["skipped"]) == (0, 0, 1, ["verdict.json"])
    assert "positive" not in model.prompt()
