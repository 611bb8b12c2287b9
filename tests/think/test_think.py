"""`reason think`, with a scripted model."""

import itertools
import json
import threading
from decimal import Decimal
from pathlib import Path

import pytest

import reason
from tests.scripted import claiming, is_audit

CUSTOM = """\
id: mine
name: "Mine"
version: "1.0.0"
input:
  required: [query]
  optional: [context]
steps:
  - id: ideas
    action: {type: generate, min_count: 2, max_count: 3}
    prompt_template: "Ideas for {{query}} {{#if context}}Given: {{context}}{{/if}}"
  - id: summary
    depends_on: [ideas]
    action: {type: synthesize, sources: [ideas]}
    prompt_template: "Sum up {{ideas}}"
output: [ideas, summary]
"""


def statuses(result):
    return [step["status"] for run in result["runs"] for step in run["steps"]]


def test_the_list_needs_no_model_and_has_the_users_files(shell):
    toml = 'id = "terse"\n[[steps]]\nid = "only"\nprompt_template = "Be brief."\n'
    shell.write(Path(shell.env["REASON_HOME"], "protocols", "terse.toml"), toml)
    listed = shell.run("think", "--list").stdout
    assert all(name in listed for name in ("terse", "brutalhonesty", "powercombo", "bedrock (if under 90%)"))


def test_with_nothing_measured_every_step_runs_and_nothing_passes(shell, model):
    code, result = shell.json("think", "Why tea?", *model.says("Confidence: 1.0"))
    assert (code, statuses(result), result.get("passed")) == (0, ["done"] * 12, None)
    assert all("Why tea?" in model.prompt(call) for call in range(12))


def test_values_are_not_expanded_again(shell, model):
    flags = "-p", shell.write("mine.yaml", CUSTOM), "--with", "context=rain", *model.says("{{context}}\n✓ so")
    shown = shell.run("think", "Why {{context}}?", *flags).stdout
    assert "Ideas for Why {{context}}? Given: rain" in model.prompt(0)
    assert "Sum up {{context}}" in model.prompt(1)
    assert "mine: summary (unverified opinion)\n  │ {{context}}\n  │ ✓ so" in shown


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("{{ideas}}", "{{idea}}", 'did you mean "ideas"'),
        ("{{/if}}", "", "{{#if context}} is neither"),
        ("for {{query}}", "{{summary}}", "wait for each other"),
        ("depends_on", "depends", "steps[1]"),
    ],
)
def test_a_mistake_names_its_file(shell, old, new, told):
    done = shell.run("think", "Why?", "-p", shell.write("mine.yaml", CUSTOM.replace(old, new)))
    assert done.returncode == 1 and "mine.yaml" in done.stderr and told in done.stderr


def test_independent_steps_are_in_flight_together(shell, model):
    both = threading.Barrier(2, timeout=20)
    flags = model.says("First.", *[lambda _: f"Arrival {both.wait()}."] * 2, "So.")
    assert statuses(shell.json("think", "Why?", "-p", "laserlogic", *flags)[1]) == ["done"] * 3


@pytest.mark.parametrize(("rows", "bedrock", "passed"), [("1\n2\n", "skipped", True), ("1\n", "ran", False)])
def test_checks_decide_the_chain_and_the_mark(shell, model, rows, bedrock, passed):
    flags = "-e", shell.write("orders.csv", f"id\n{rows}"), "--save-trace", *model.says(claiming("len(orders) == 2"))
    _, result = shell.json("think", "How many?", *flags)
    assert (result["runs"][2]["status"], result["passed"], result["measured"]["checks"]) == (bedrock, passed, 1)
    trace = shell.run("session", "trace", result["thread_id"], "--format", "json").stdout
    assert trace.count('"model_called"') == len(model.requests)
    assert f"turn 1: {'accept' if passed else 'reject'}" in trace
    metrics = json.loads(shell.run("session", "metrics", "--format", "json").stdout)
    assert f'"model_calls": {len(model.requests)},' in json.dumps(metrics)


def test_samples_vote(shell, model):
    answers = itertools.cycle(["Answer: no", "**Answer:** Yes.", "So it is.\nanswer: yes", "I cannot say."])
    flags = model.says(lambda request: next(answers) if "Sum up" in json.dumps(request) else "Ideas.")
    _, result = shell.json("think", "Is it?", "-p", shell.write("mine.yaml", CUSTOM), "--samples", 4, *flags)
    [run] = result["runs"]
    assert (run["vote"]["answer"], result["measured"]["score"]) == ("yes", Decimal("0.5"))
    assert "yes" in run["steps"][1]["opinion"].lower()


def test_a_budget_stops_with_what_is_done(shell, model):
    code, result = shell.json("think", "Why?", "--budget", "1500t", *model.says("So."))
    assert (code, result["stop_reason"], result["runs"][-1]["status"]) == (0, "budget_exhausted", "not_run")
    assert 0 < statuses(result).count("done") * 110 == result["usage"]["total_tokens"] <= 1500


def test_a_cut_off_reply_is_dropped_and_the_rest_goes_on(shell, model):
    _, result = shell.json("think", "Why?", "-p", "bedrock", *model.says("Half a thou…", "So."))
    assert (result["stop_reason"], statuses(result)) == ("incomplete", ["cut_off", "done", "done"])
    assert "Half a" not in model.prompt(1) + str(result)


def test_from_python(model, monkeypatch, tmp_path):
    monkeypatch.setenv("REASON_HOME", str(tmp_path))
    model.says("So.")
    run = {"provider": "openai-compatible", "base_url": model.url, "model": "scripted"}
    assert reason.think("Why?", profile="quick", budget="5m", **run).runs[1].steps[2].opinion == "So."
    prices = {"input_cost_per_million": 1000, "output_cost_per_million": 1000, "pricing_source": "a list"}
    thought = reason.think("Why?", budget="$0.01", **run, **prices)
    assert (thought.exhausted_limit, thought.usage.model_calls, len(model.requests)) == ("max_cost", 0, 8)


def test_a_check_of_something_else_counts_against_the_score(shell, model):
    flags = "-e", shell.write("orders.csv", "id\n1\n"), *model.says(claiming("len(orders) < 2"))
    measured = shell.json("think", "How many?", "-p", "laserlogic", *flags)[1]["measured"]
    assert (measured["checks"], measured["held"]) == (1, 0)


def test_no_usable_reply_is_a_failure(shell, model):
    code, result = shell.json("think", "Why?", "-p", "laserlogic", *model.says("cut…"))
    assert (code, result["failure"]["failure_class"]) == (1, "protocol")


def test_a_step_that_could_not_be_checked_is_no_accept(shell, model):
    audits = itertools.count()
    honest = claiming("len(orders) == 2")

    def reply(request):
        return "No JSON." if is_audit(request) and next(audits) else honest(request)

    flags = "-e", shell.write("orders.csv", "id\n1\n2\n"), "--fail-on", "unknown", *model.says(reply)
    code, result = shell.json("think", "How many?", "-p", "laserlogic", *flags)
    assert (code, result["verdict"], result["stop_reason"], result["measured"]["held"]) == (
        4,
        "unknown",
        "incomplete",
        1,
    )


def test_a_false_conclusion_is_not_carried_by_a_true_sentence(shell, model):
    orders = shell.write("orders.csv", "region,amount\nEU,1\nUS,9\n")
    reply = claiming("len(orders) == 2", "The table has 2 orders.", " EU is clearly our best region.")
    flags = "-e", orders, "--profile", "paranoid", "--fail-on", "unknown", *model.says(reply)
    code, result = shell.json("think", "Is EU our best region?", *flags)
    assert (code, result["verdict"], result["passed"]) == (4, "unknown", False)
    assert {run["status"] for run in result["runs"]} == {"ran"}


def test_the_recommendation_leads_with_its_grounds(shell, model, snapshot):
    flags = "-e", shell.write("orders.csv", "id\n1\n2\n"), "-f", "text", *model.says(claiming("len(orders) == 2"))
    assert shell.run("think", "How many?", "--profile", "paranoid", *flags).stdout == snapshot


@pytest.mark.parametrize("name", ["gt", "ll", "br", "pg", "bh"])
def test_context_reaches_every_step_of_every_protocol(shell, model, name):
    assert shell.run("think", "Why?", "-p", name, "--with", "context=Four bakers", *model.says("So.")).returncode == 0
    assert {"Four bakers" in json.dumps(request) for request in model.requests} == {True}


def test_proofguard_looks_things_up(shell, model):
    look = {"looks": [{"tool": "evaluate", "name": "", "text": "sum(r.amount for r in orders)"}]}
    found = {"claims": [{"statement": "The total amount was {}.", "check": "sum(r.amount for r in orders)"}]}
    flags = model.says(look, found, claiming("len(orders) == 2"))
    shell.run(
        "think", "What is the total amount?", "-p", "pg", "-e", shell.write("orders.csv", "amount\n40\n3\n"), *flags
    )
    assert "43" in model.prompt(1)
    assert "The total amount was 43." in model.prompt(3)


@pytest.mark.parametrize(("check", "verdict"), [("", "unknown"), ("len(orders) > 5", "reject"), (None, "accept")])
def test_a_finding_with_no_figure_in_the_recommendation_is_audited(shell, model, check, verdict):
    finding, ground = "Buyers are flocking in.", {"statement": "There are 2 orders.", "check": "len(orders) == 2"}

    def reply(request):
        if is_audit(request):
            return {"claims": [] if check is None else [{"statement": finding, "check": check}]}
        return {"recommendation": f"Hire now. {finding}", "claims": [ground]}

    flags = "-e", shell.write("orders.csv", "id\n1\n2\n"), *model.says("So.", "So.", "So.", reply)
    assert shell.json("think", "Should we hire?", "-p", "laserlogic", *flags)[1]["verdict"] == verdict


def test_a_conclusion_that_rests_on_no_check_misses_the_mark(shell, model):
    counting = claiming("len(orders) == 2")

    def reply(request):
        if request["messages"][0]["content"].startswith("Conclude"):
            return {"recommendation": "Go ahead.", "assumptions": ["All are listed."], "would_change": ["A third."]}
        return {"claims": []} if "Go ahead." in str(request["messages"]) else counting(request)

    _, result = shell.json("think", "Go ahead?", "-e", shell.write("orders.csv", "id\n1\n2\n"), *model.says(reply))
    assert (result["measured"]["score"], result["verdict"], result["passed"]) == (1, "unknown", False)
