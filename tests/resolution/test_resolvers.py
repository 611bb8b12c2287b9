import json
import os
import sys
import time

import pytest

from tests.support import CORPORA, needs_corpora, validator

NOW = 1_000
SITE = {"site": {"kind": "values", "values": ["oslo", "bergen"]}}
POLICY = {
    "authority_ranks": {"meter": 20, "rumour": 1},
    "sources": {
        "plant": {"authority_class": "meter", "max_age_seconds": 100},
        "chat": {"authority_class": "rumour", "max_age_seconds": 100},
        "north": {"authority_class": "meter", "max_age_seconds": 100, "scope": SITE},
    },
    "minimum_authority_class": "meter",
    "evaluation_time_unix_seconds": NOW,
}
# Logs its request and environment, and prints the reply that was left for the key, or the common one.
SCRIPT = """
import json, os, sys
request = json.load(sys.stdin)
open("asked.jsonl", "a").write(json.dumps([request, sorted(os.environ)]) + "\\n")
replies = json.load(open("replies.json"))
print(json.dumps(next((r for k, r in replies.items() if k in request["request"]["id"]))))
"""


def acquired(facts, record="p1", source="plant", **about):
    about = {
        "observed_at_unix_seconds": 950,
        "retrieved_at_unix_seconds": 960,
        "claimed_authority_class": "meter",
    } | about
    evidence = {"id": record, "source": source, "observation": "seen", "facts": facts, "acquisition_metadata": about}
    return contribution("acquired_evidence", evidence=[evidence])


def contribution(kind, **fields):
    return {"schema_version": "reason-external-resolver-response-v1", "contribution": {"kind": kind, **fields}}


def configure(shell, replies=None, script=SCRIPT, block="external_command", **fields):
    shell.write("replies.json", replies or {})
    settings = {"program": sys.executable, "args": [shell.write("resolver.py", script)]} | fields
    settings = {"admission": POLICY} | settings if block == "external_command" else settings
    return "--config", shell.write("c.json", {"schema_version": "reason-config-v1", "resolution": {block: settings}})


def asked(shell):
    return [json.loads(line) for line in (shell.folder / "asked.jsonl").read_text().splitlines()]


def check(shell, *arguments, **options):
    code, result = shell.json("check", *arguments, **options)
    [done] = result["resolution_rounds"]
    validator("resolution-round").validate(json.loads(json.dumps(done, default=float)))
    return code, done


def test_a_check_asks_for_the_keys_that_it_lacks_and_the_artifact_verifies(shell):
    both = acquired({"pump.on": "true", "pump.bar": "3"}) | {"cost": {"added_tokens": 5, "other": "x"}}
    arguments = "pump.on == True and pump.bar < limit", "--fact", "limit=4", "-o", "a.json"
    code, done = check(shell, *arguments, *configure(shell, {"": both}), env={"API_KEY": "secret"})
    assert (code, done["initial_verdict"], done["terminal_status"]) == (0, "unknown", "resolved_supported")
    assert (done["usage"]["attempts"], done["usage"]["added_tokens"]) == (2, 10)
    assert done["final_artifact"]["evidence"][1]["metadata"] == {
        "temporal": {"effective_from_unix_seconds": 950, "effective_until_unix_seconds": 1050},
        "provenance_class": "meter",
    }
    for request, environment in asked(shell):
        validator("resolver-request").validate(request)
        assert "API_KEY" not in environment
    assert {r["request"]["id"] for r, _ in asked(shell)} == {f"resolution:qualify:pump.{k}=?" for k in ("on", "bar")}
    assert shell.run("verify", "a.json").returncode == 0
    assert (
        shell.run(
            "verify", "a.json", "--fact", "limit=4", "--check", "limit == 4 and pump.bar == 3", "--fail-on", "reject"
        ).returncode
        == 4
    )


OSLO, ROME = ({"site": {"kind": "values", "values": [name]}} for name in ("oslo", "rome"))
REJECTIONS = [
    ("untrusted_source", {"source": "elsewhere"}, {}),
    ("missing_observation_time", {"observed_at_unix_seconds": None}, {}),
    ("missing_retrieval_time", {"retrieved_at_unix_seconds": None}, {}),
    ("invalid_evidence", {"retrieved_at_unix_seconds": 940}, {}),
    ("invalid_evidence", {"retrieved_at_unix_seconds": NOW + 1}, {}),
    ("missing_authority_claim", {"claimed_authority_class": " "}, {}),
    ("authority_claim_mismatch", {"source": "chat"}, {}),
    ("insufficient_authority", {"source": "chat", "claimed_authority_class": "rumour"}, {}),
    ("stale", {"observed_at_unix_seconds": 899}, {}),
    ("not_yet_valid", {}, {"as_of_unix_seconds": 949}),
    ("missing_scope_metadata", {"source": "north"}, {}),
    ("scope_mismatch", {"source": "north", "scope": {"tier": {"kind": "any"}}}, {}),
    ("scope_expansion", {"source": "north", "scope": {"site": {"kind": "any"}}}, {}),
    ("scope_mismatch", {"scope": ROME}, {"scope": OSLO}),
    ("scope_expansion", {"scope": OSLO}, {"scope": SITE}),
    (None, {"source": "north", "scope": OSLO, "observed_at_unix_seconds": 900}, {"scope": OSLO}),
]


@pytest.mark.parametrize(("rejection", "about", "requirement"), REJECTIONS)
def test_admission(shell, rejection, about, requirement):
    need = {"evidence_requirements": [{"proposition": {"key": "pump.on", "value": "yes"}} | requirement]}
    config = configure(shell, {"": acquired({"pump.on": "yes"}, **about)})
    arguments = "--hypothesis", "pump.on=yes", "--input", shell.write("i.json", need), "--max-resolution-attempts", "1"
    code, done = check(shell, *arguments, *config)
    assert (code, [a.get("admission_rejection") for a in done["attempts"]]) == (4 if rejection else 0, [rejection])


def test_a_class_without_a_rank_is_refused():
    from reason.kernel.admission import admit
    from reason_contracts.codec import structure
    from reason_contracts.config import Admission
    from reason_contracts.resolution import Acquired

    item = structure(acquired({})["contribution"]["evidence"][0], Acquired, "")
    assert admit(item, structure(POLICY, Admission, ""), None, {"other": 1}, NOW) == "unknown_authority_class"


def test_nothing_is_admitted_without_a_policy(shell):
    done = shell.run("check", "pump.on == 1", *configure(shell, {"": acquired({"pump.on": "1"})}, admission=None))
    assert (done.returncode, "without an admission policy" in done.stderr, len(asked(shell))) == (4, True, 3)


def test_acquired_evidence_overrules_nothing_and_private_keys_are_not_asked_for(shell):
    shell.write(".env", "A=1")
    config = configure(shell, {"": acquired({"n": "1", "m": "1"})})
    code, result = shell.json("check", "n + m == 2", "env.b == 1", "-e", ".env", "--fact", "n=2", *config)
    assert (code, len(asked(shell))) == (4, 1)
    assert result["outcome"]["artifact"]["claims"][0]["problems"][0]["code"] == "conflicting_evidence"


LINGERS = "import subprocess; open('pid', 'w').write(str(subprocess.Popen(['sleep', '60']).pid))\n"
FAULTS = {
    "hangs": (LINGERS + "import time; time.sleep(60)", "timeout", "timed_out"),
    "floods": (LINGERS + "while True: print('x' * 9999)", "protocol", "operational_failure"),
    "rubbish": (LINGERS + "print('hello')", "protocol", "operational_failure"),
    "crashes": (LINGERS + "raise SystemExit(3)", "protocol", "operational_failure"),
    "declines": (
        LINGERS
        + """print('{"failure": {"kind": "authentication"}, '"""
        + """'"schema_version": "reason-external-resolver-response-v1"}')""",
        "authentication",
        "denied",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_an_outage_is_not_an_answer_and_leaves_no_process(shell, fault):
    script, failure_class, terminal = FAULTS[fault]
    code, result = shell.json("check", "pump.on == 1", *configure(shell, script=script, timeout_ms=2_000))
    assert (code, result["failure"]["failure_class"]) == (1, failure_class)
    assert result["resolution_rounds"][0]["terminal_status"] == terminal
    stat, deadline = f"/proc/{(shell.folder / 'pid').read_text()}/cmdline", time.monotonic() + 10
    while os.path.exists(stat) and open(stat).read():  # noqa: PTH110, PTH123, SIM115
        assert time.monotonic() < deadline


def test_a_failure_that_no_claim_needed_is_only_recorded(shell):
    config = configure(shell, {":a=": acquired({"a": "1"})})
    code, done = check(shell, "a == 1 or b == 1", *config)
    assert (code, [a["status"] for a in done["attempts"]]) == (0, ["applied_evidence", "protocol_failure"])
    assert (
        shell.json("check", "a == 1", "--resolver-command", "./absent")[1]["failure"]["failure_class"] == "unavailable"
    )


def test_requests_run_side_by_side(shell):
    waits = "import os, time; open(f'{os.getpid()}.here', 'w')\n"
    waits += "while sum('.here' in n for n in os.listdir()) < 3: time.sleep(0.01)\n"
    config = configure(shell, {"": acquired({"a": "1", "b": "1", "c": "1"})}, waits + SCRIPT)
    assert check(shell, "a + b + c == 3", *config)[0] == 0


def test_a_revision_replaces_only_undecided_claims(shell):
    revision = contribution("candidate_revision", candidate=["n == 1", "n < 5"])
    arguments = "--fact", "n=1", "--candidate", shell.write("claims.json", ["n == 2", "m < 5"])
    code, done = check(shell, *arguments, *configure(shell, {"": revision}))
    assert (code, [claim["check"] for claim in done["final_artifact"]["claims"]]) == (3, ["n == 2", "n < 5"])


def test_human_review_ends_the_asking(shell):
    code, done = check(shell, "a == 1", *configure(shell, {"": contribution("human_review_required")}))
    assert (code, done["terminal_status"], len(done["attempts"])) == (4, "human_review_required", 1)


def test_a_resolver_fact_is_used_only_when_it_is_lacked(shell):
    code, done = check(shell, "a.b == 1", "--resolver-fact", "a.b=1", "--resolver-fact", "c=2")
    assert (code, [record["facts"] for record in done["final_artifact"]["evidence"]]) == (0, [{"a.b": "1"}])


@pytest.mark.parametrize(
    ("conclusion", "cited", "code"),
    [("supported", ["fact_0"], 0), ("contradicted", ["fact_0"], 3), ("no_result", [], 4), ("supported", ["other"], 1)],
)
def test_a_trusted_verifier_gives_a_receipt(shell, conclusion, cited, code):
    reply = {
        "schema_version": "reason-trusted-verifier-response-v1",
        "result": {"conclusion": conclusion, "evidence_ids": cited},
    }
    config = configure(shell, {"": reply}, block="trusted_command", trusted=True, verifier_id="oracle")
    assert check(shell, "--hypothesis", "proof.ok=yes", "--fact", "n=1", "-o", "a.json", *config)[0] == code
    validator("verifier-request").validate(asked(shell)[0][0])
    assert code == 1 or shell.run("verify", "a.json").returncode == 0


@needs_corpora
def test_the_public_resolution_cases(shell):
    code, scores = shell.json("eval", CORPORA / "v1" / "fixtures" / "resolution")
    assert (code, scores["total"], scores["correct"]) == (0, 9, 9)
