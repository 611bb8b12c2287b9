import json
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from tests.benchmarks.incidents import INCIDENTS
from tests.support import FIXTURES

FIRST = INCIDENTS[0]
UNFAIR = "count(r for r in events) == 0"


def role(request):
    return request["messages"][0]["content"].split()[0]


def script(incident, *, criticism=(), accepts=False, ideas=None):
    """A model that proposes the rivals and the true cause, whenever it is asked."""
    causes = [*incident.rivals, incident.true_cause]
    ideas = ideas or [{"statement": cause.statement, "checks": [cause.check], "builds_on": ""} for cause in causes]
    replies = {
        "Propose": {"conjectures": ideas},
        "Test": {"objection": "It is surely wrong.", "checks": list(criticism)},
        "You": {"accepted": [accepts] * len(criticism)},
    }
    return lambda request: replies[role(request)]


def arguments(shell, incident):
    return (
        incident.question,
        *(f"--attach={shell.write(name, text)}" for name, text in incident.files.items()),
        "--id",
        "why",
    )


def inquire(shell, flags, *more, incident=FIRST):
    code, result = shell.json("inquire", *arguments(shell, incident), *flags, *more)
    assert code == 0, result
    return result


def statuses(result):
    return {each["id"]: each["status"] for group in ("surviving", "refuted", "suspended") for each in result[group]}


@pytest.mark.parametrize("incident", INCIDENTS, ids=range(10))
def test_wrong_rivals_are_refuted_and_the_true_cause_is_not(shell, model, incident):
    result = inquire(shell, model.says(script(incident, criticism=[UNFAIR])), incident=incident)
    assert [(each["statement"], each["status"]) for each in result["surviving"]] == [
        (incident.true_cause.statement, "supported")
    ]
    assert [each["refuters"][0]["check"] for each in result["refuted"]] == [rival.check for rival in incident.rivals]
    assert (result["resolution"], result["stop_reason"], result["cycles"]) == ("one_survivor", "nothing_new", 2)
    # Refuted ideas came back five times, and no critic was paid for them.
    assert [role(request) for request in model.requests].count("Test") == 1


def test_the_report_and_each_conjectures_artifact(shell, model, snapshot):
    done = shell.run("inquire", *arguments(shell, FIRST), *model.says(script(FIRST, criticism=[UNFAIR])))
    assert done.stdout == snapshot
    inquiry = shell.json("session inspect", "why", "--verify")[1]["inquiry"]
    for each, verdict in ((inquiry["surviving"][0], "accept"), (inquiry["refuted"][0], "reject")):
        assert shell.json("verify", shell.write("a.json", each["artifact"]))[1]["verdict"] == verdict


def test_a_critics_check_binds_only_if_the_defender_accepted_it_unseen(shell, model):
    result = inquire(shell, model.says(script(FIRST, criticism=[UNFAIR], accepts=True)))
    assert (result["resolution"], result["refuted"][2]["refuters"][0]["check"]) == ("no_survivor", UNFAIR)
    defence = next(request for request in model.requests if role(request) == "You")
    assert ("24" in json.dumps(defence["messages"]), "is a table" in json.dumps(defence["messages"])) == (False, False)


def test_prose_is_untested_and_what_builds_on_the_refuted_is_suspended(shell, model):
    ideas = [
        {"statement": "A rival.", "checks": [FIRST.rivals[0].check], "builds_on": ""},
        {"statement": "More of it.", "checks": [FIRST.true_cause.check], "builds_on": "k1"},
        {"statement": "Gremlins.", "checks": ["1 == 1", "gremlins.seen > 0"], "builds_on": ""},
    ]
    result = inquire(shell, model.says(script(FIRST, ideas=ideas)), "--shallow")
    assert statuses(result) == {"k3": "untested", "k1": "refuted", "k2": "suspended"}
    assert (result["resolution"], len(result["unknowns"]), {role(r) for r in model.requests}) == (
        "underdetermined",
        2,
        {"Propose"},
    )


def test_correcting_the_evidence_reinstates_what_it_had_refuted(shell, model):
    inquire(shell, model.says(script(FIRST)))
    calls = len(model.requests)
    shell.write("events.csv", FIRST.files["events.csv"].replace("east", "west"))
    inquiry = shell.json("session add", "why", "-e", "events.csv", "--question", "Why, really?")[1]["inquiry"]
    assert (statuses(inquiry)["k1"], inquiry["resolution"], inquiry["epoch"]) == ("supported", "underdetermined", 2)
    assert len(model.requests) == calls
    assert shell.json("session continue", "why")[1]["stop_reason"] == "nothing_new"
    assert "Why, really?" in model.prompt()
    assert (
        shell.json("session continue", "why", "--model", "other")[1]["failure"]["failure_class"]
        == "session_incompatible"
    )


@pytest.mark.parametrize(("budget", "calls"), [(100, 0), (2_300, 2)])
def test_running_out_is_an_ordinary_stop(shell, model, budget, calls):
    result = inquire(shell, model.says(script(FIRST)), "--token-budget", budget, "--max-model-calls", "2")
    assert (result["stop_reason"], result["usage"]["total_tokens"] <= budget) == ("budget_exhausted", True)
    assert len(model.requests) <= calls


def test_a_dossier_needs_no_files(shell, model):
    flags = model.says(script(FIRST))
    dossier = inquire(shell, flags)["dossier"]
    (shell.folder / "events.csv").unlink()
    again = shell.json("inquire", "And why?", "--dossier", dossier[:12], *flags)[1]
    assert (again["dossier"], again["resolution"]) == (dossier, "one_survivor")


def test_a_model_that_says_nothing_usable_is_a_failure(shell, model):
    assert (
        shell.json("inquire", *arguments(shell, FIRST), *model.says("cut…"))[1]["failure"]["failure_class"]
        == "protocol"
    )


@pytest.mark.parametrize(("how", "censored"), [("kill", False), ("kill", True), ("ctrl-c", False), ("cancel", False)])
def test_stopping_and_going_on_repeats_no_completed_call(shell, model, how, censored):
    if censored:
        shell.env["DEPLOY_TOKEN"] = FIRST.question
    reached, release, reply = threading.Event(), threading.Event(), script(FIRST)
    flags = model.says(reply, reply, lambda request: (reached.set(), release.wait(60), reply(request))[2], reply)
    command = [sys.executable, "-m", "reason", "inquire", *arguments(shell, FIRST), *flags, "--format", "json"]
    process = subprocess.Popen(command, cwd=shell.folder, env=shell.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert reached.wait(60)
    if how == "kill":
        process.kill()
        process.wait()
    elif how == "ctrl-c":
        process.send_signal(signal.SIGINT)
        process.stderr.readline()
    else:
        assert shell.run("session", "cancel", "why").returncode == 0
    release.set()
    if how != "kill":
        result = json.loads(process.communicate()[0])["result"]
        assert (process.returncode, result["stop_reason"], result["cycles"]) == (0, "cancelled", 1)
    assert shell.json("session continue", "why")[1]["resolution"] == "one_survivor"
    asked = [json.dumps(request) for request in model.requests]
    assert len(asked) - len(set(asked)) == (how == "kill")
    assert ("[redacted]" in asked[0]) == censored
    assert shell.json("session inspect", "why", "--verify")[0] == 0


def test_a_model_that_qualified_below_full_is_refused_a_critic(shell, model):
    flags = model.says(["nothing"])
    shell.run("models", "qualify", *flags)
    failure = shell.json("inquire", *arguments(shell, FIRST), *flags)[1]["failure"]
    assert "reason inquire --shallow" in failure["message"]


def test_the_stored_sample_verifies(shell):
    shutil.copy(FIXTURES / "formats" / "session-v1" / "inquiry.sqlite", shell.folder / "s.db")
    code, result = shell.json("session inspect", "--store", "s.db", "--verify")
    assert (code, result["inquiry"]["resolution"]) == (0, "one_survivor")


def test_no_commitment_and_no_premise_is_lost(shell, model):
    true = [f"len(events) > {n}" for n in range(9)]
    ideas = [
        {"statement": "First.", "checks": [*true, UNFAIR], "builds_on": ""},
        {"statement": "Second.", "checks": true, "builds_on": "K1, surely"},
        {"statement": "Third.", "checks": true, "builds_on": "k77"},
    ]
    result = inquire(shell, model.says(script(FIRST, ideas=ideas)), "--shallow")
    assert statuses(result) == {"k1": "refuted", "k2": "suspended", "k3": "suspended"}
