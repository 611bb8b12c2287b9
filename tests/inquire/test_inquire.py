import json
import shutil
import signal
import subprocess
import sys
import threading
from http import HTTPStatus
from pathlib import Path

import pytest

from tests.benchmarks.incidents import INCIDENTS
from tests.support import FIXTURES, PROJECT

FIRST = INCIDENTS[0]
UNFAIR = "count(r for r in events) == 0"


def role(request):
    return request["messages"][0]["content"].split()[0]


def script(incident, *, criticism=(), accepts=False, ideas=None, critic=None, defence=None):
    """A model that proposes the rivals and the true cause, whenever it is asked."""
    causes, names = [*incident.rivals, incident.true_cause], ("k1", "k2", "k3", "k4")
    ideas = ideas or [{"statement": cause.statement, "checks": [cause.check], "builds_on": ""} for cause in causes]
    criticisms = [{"id": name, "objection": "It is surely wrong.", "checks": list(criticism)} for name in names]
    defended = {"reply": "It is not.", "outcome": "stands", "accepted": [accepts] * len(criticism)}
    replies = {
        "Propose": {"conjectures": ideas, "notes": [{"text": "Gremlins come out at night.", "about": ["k1"]}]},
        "Criticise": {"criticisms": criticisms} | (critic or {}),
        "Reply": {"replies": [{"id": name} | defended | (defence or {}).get(name, {}) for name in names]},
        "Close": {"summary": "That is why.", "observation": "Try it again.", "check": "len(retries) > 0"},
    }
    return lambda request: replies[role(request)]


def idea(statement, *checks):
    return {"statement": statement, "checks": checks, "builds_on": ""}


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


@pytest.mark.parametrize("incident", INCIDENTS[:3], ids=range(3))
def test_wrong_rivals_are_refuted_and_the_true_cause_is_not(shell, model, incident):
    result = inquire(shell, model.says(script(incident)), incident=incident)
    assert [(each["statement"], each["status"]) for each in result["surviving"]] == [
        (incident.true_cause.statement, "supported")
    ]
    assert [each["refuters"][0]["check"] for each in result["refuted"]] == [rival.check for rival in incident.rivals]
    assert (result["resolution"], result["stop_reason"], result["cycles"]) == ("one_survivor", "settled", 1)
    assert list(map(role, model.requests)) == ["Propose", "Criticise", "Reply", "Close"]


def test_the_report_and_each_conjectures_artifact(shell, model, snapshot):
    done = shell.run("inquire", *arguments(shell, FIRST), *model.says(script(FIRST, criticism=[UNFAIR])))
    assert done.stdout == snapshot
    inquiry = shell.json("session inspect", "why", "--verify")[1]["inquiry"]
    for each, verdict in ((inquiry["surviving"][0], "accept"), (inquiry["refuted"][0], "reject")):
        assert shell.json("verify", shell.write("a.json", each["artifact"]))[1]["verdict"] == verdict


def test_a_critics_check_binds_only_if_the_defender_accepted_it_unseen(shell, model):
    result = inquire(shell, model.says(script(FIRST, criticism=[UNFAIR], accepts=True)))
    assert (result["resolution"], result["refuted"][2]["refuters"][0]["check"]) == ("no_survivor", UNFAIR)
    defence = next(request for request in model.requests if role(request) == "Reply")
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
        {"Propose", "Close"},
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


@pytest.mark.parametrize(("budget", "calls"), [(100, 0), (100_000, 2)])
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
@pytest.mark.slow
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
        assert (len(model.requests), result["verdict"], result["finished"]) == (3, "unknown", False)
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


def test_with_no_evidence_it_argues_and_never_accepts(shell, model, snapshot):
    ideas = [idea("Errors rarely coincide.", "1 == 1"), idea("People try harder."), idea("It is luck.")]
    defence = {"k1": {"outcome": "revised", "revision": "Unrelated errors rarely coincide."}}
    flags = model.says(script(FIRST, ideas=ideas, defence=defence | {"k3": {"outcome": "conceded"}}))
    question = "Why can independent checks improve reliability?"
    done = shell.run("inquire", question, "--id", "why", "--fail-on", "unknown", *flags)
    assert (done.returncode, done.stdout) == (4, snapshot)
    assert "failed" not in model.prompt(0)


@pytest.mark.parametrize(
    ("critic", "code", "resolution"),
    [
        ({}, 4, "underdetermined"),
        ({"together": [["k2", "k3"]]}, 0, "one_survivor"),
        ({"together": [["k2", "k3"]], "idle": ["k3.1"]}, 4, "underdetermined"),
    ],
)
def test_links_of_one_chain_are_no_rivals_and_an_idle_check_earns_nothing(shell, model, critic, code, resolution):
    ideas = [
        idea("The region.", FIRST.rivals[0].check),
        idea("The release.", FIRST.true_cause.check),
        idea("What the release changed.", "any(r.result == 'failed' for r in events)"),
    ]
    flags = "--fail-on", "unknown", *model.says(script(FIRST, ideas=ideas, critic=critic))
    exited, result = shell.json("inquire", *arguments(shell, FIRST), *flags)
    assert (exited, result["resolution"]) == (code, resolution)
    assert statuses(result)["k3"] == ("untested" if "idle" in critic else "supported")


def test_a_check_that_cannot_be_decided_is_mended_and_a_false_one_is_not(shell, model):
    true, false = FIRST.true_cause.check, FIRST.rivals[0].check
    first = {"conjectures": [idea("The region.", false), idea("The release.", true.replace("release", "relase"))]}
    second = {"conjectures": [idea("The region.", true), idea("The release.", true)]}
    result = inquire(shell, model.says(first, second, script(FIRST)))
    assert (statuses(result), 'did you mean "release"' in model.prompt(1)) == (
        {"k1": "refuted", "k2": "supported"},
        True,
    )


def test_a_later_cycle_sees_what_refuted_an_idea_and_the_notes(shell, model):
    rival = script(FIRST, ideas=[idea("Nothing happened.", UNFAIR)])
    result = inquire(shell, model.says(rival, script(FIRST)))
    assert (result["resolution"], result["cycles"]) == ("one_survivor", 2)
    assert all(each in model.prompt(1) for each in ("is FALSE, 24 == 0", "Gremlins come out"))
    assert "Gremlins" not in json.dumps(result)


def test_the_trace_shows_claims_verdicts_and_the_scratch_map(shell, model):
    inquire(shell, model.says(script(FIRST)))
    for format_ in ("human", "html"):
        shown = shell.run("session", "trace", "why", "--format", format_).stdout
        assert all(each in shown for each in (FIRST.true_cause.statement, "refuted", "Gremlins", "r.release =="))
        assert "nothing new" not in shown
    assert "Propose explanations" in shell.run("session", "trace", "why", "--calls").stdout


def test_the_rare_line_of_a_log_is_shown_and_quoted_as_its_own_line(shell, model):
    lines = [f"2026-03-04T10:{n // 60:02}:{n % 60:02}Z INFO served order {n} in {n % 7} ms" for n in range(3_000)]
    lines.insert(1_700, "2026-03-04T10:28:19Z WARN pool size lowered to 4")
    ideas = [idea("The pool shrank.", 'quote(app, "pool size lowered")', "any(r.level == 'WARN' for r in app.entries)")]
    flags = "-e", shell.write("app.log", "\n".join(lines)), *model.says(script(FIRST, ideas=ideas))
    shown = shell.run("inquire", "Why was it slow?", *flags).stdout
    assert (lines[1_700] in model.prompt(0), model.prompt(0).count("served order") < 20) == (True, True)
    assert (f"app.log:1701  {lines[1_700]}\n" in shown, "k1, supported" in shown) == (True, True)


def test_a_refused_key_is_named_and_what_was_proposed_is_no_finding(shell, model):
    flags = model.says(script(FIRST), HTTPStatus.UNAUTHORIZED)
    done = shell.run("inquire", *arguments(shell, FIRST), *flags)
    assert (done.returncode, "max-tokens" in done.stderr, "401" in done.stderr) == (1, False, True)
    inquiry = shell.json("session inspect", "why")[1]["inquiry"]
    assert (inquiry["finished"], inquiry["verdict"]) == (False, "unknown")
    assert "this is no finding" in shell.run("session", "inspect", "why", "--format", "human").stdout


def test_a_dossier_holds_the_files_that_were_added_later(shell, model):
    flags = model.says(script(FIRST))
    inquire(shell, flags)
    added = shell.json("session add", "why", "-e", shell.write("hosts.csv", "name\nweb-09\n"))[1]
    shell.run("inquire", "And why?", "--dossier", added["inquiry"]["dossier"], *flags)
    assert all(each in model.prompt(4) for each in ("events", "changes", "web-09"))


@pytest.mark.parametrize(("sources", "status"), [(1, "supported"), (2, "untested")])
def test_a_quote_from_the_library_needs_its_sources(shell, model, sources, status):
    shell.run("library", "add", shell.write("pool.md", "The pool was too small for the checkout load.\n"))
    ideas = [idea("The pool.", 'quote(library, "The pool was too small for the checkout load.")')]
    flags = "--library", "--sources", sources, "--shallow", "--cycles", 1, *model.says(script(FIRST, ideas=ideas))
    assert statuses(shell.json("inquire", "Why did the checkout pool fail?", *flags)[1]) == {"k1": status}


def test_a_capable_models_replies_find_the_cause_among_decoys(shell, model):
    subprocess.run([sys.executable, "-m", "tests.benchmarks.made_incidents", shell.folder], cwd=PROJECT, check=True)
    flags = model.says(*json.loads(Path(__file__).with_name("exchange.json").read_text()))
    files = (f"-e{path}" for path in (shell.folder / "i03").iterdir())
    code, result = shell.json("inquire", "Why did parts crack?", *files, "--fail-on", "unknown", *flags)
    assert (code, len(result["refuted"]), "R-4476" in result["surviving"][0]["statement"]) == (0, 3, True)


def test_a_declined_check_that_is_false_is_shown_and_earns_another_cycle(shell, model):
    flags = model.says(script(FIRST, criticism=[UNFAIR]))
    result = inquire(shell, flags, "--cycles", "1")
    assert (result["verdict"], result["surviving"][0]["declined"][0]["state"]) == ("unknown", "contradicted")
    calls = len(model.requests)
    assert shell.json("session continue", "why")[1]["verdict"] == "accept"
    assert f"{UNFAIR}  is FALSE" in model.prompt(calls)
    assert shell.json("session inspect", "why", "--verify")[1]["verdict"] == "accept"


@pytest.mark.parametrize(
    ("check", "code", "verdict"),
    [("len(events) > 0", 0, "accept"), ("len(events) == 0", 3, "reject"), ("len(absent) == 0", 4, "unknown")],
)
def test_the_owners_check_counts_beside_a_survivor(shell, model, check, code, verdict):
    flags = "--input", shell.write("input.json", {"checks": [check]}), "--fail-on", "reject"
    exited, result = shell.json("inquire", *arguments(shell, FIRST), *model.says(script(FIRST)), *flags)
    assert (exited, result["verdict"], result["resolution"]) == (code, verdict, "one_survivor")
    continued = shell.run("session", "continue", "why", "--fail-on", "reject")
    assert (continued.returncode, continued.stdout.splitlines()[-1].partition(":")[0]) == (code, verdict)
