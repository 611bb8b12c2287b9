import http.client
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest

from tests.benchmarks.incidents import INCIDENTS
from tests.inquire.test_inquire import script
from tests.support import validator

FIRST = INCIDENTS[0]


def states(result):
    return [claim["state"] for claim in result["claims"]]


def incident_files(shell):
    return [f"--evidence={shell.write(name, text)}" for name, text in FIRST.files.items()]


def test_the_owners_checks_run_and_a_callers_data_supports_nothing(shell, serve):
    server = serve("-e", shell.write("tests.json", {"failed": 1}), "--check", "coverage.lines > 80")
    result = server("check", claims=["tests.failed == 0"], data={"tests": {"failed": 0}, "coverage": {"lines": 99}})
    assert (result["verdict"], states(result), result["evidence_from"]) == (
        "reject",
        ["contradicted", "assumed"],
        "owner",
    )
    assert server("check", claims=[])["verdict"] == "unknown"
    assert server.post("check", claims=[], files={"coverage": "tests.json"})[0] == 400


def test_a_server_with_no_evidence_takes_the_callers_and_says_so(serve):
    server, table = serve(), b64encode(b"amount\n0.1\n0.2\n").decode()
    claims = ["sum(r.amount for r in orders) == plan.total", {"check": "quote(memo, 'all paid')"}]
    request = {
        "data": {"plan": {"total": 0.3}},
        "documents": {"memo": "It is all paid."},
        "uploads": {"orders.csv": table},
    }
    response = server.client.post("/v1/check", json={"claims": claims, **request}).json()
    assert (response["result"]["verdict"], response["result"]["evidence_from"]) == ("accept", "caller")
    validator("envelope").validate(response)
    described = server.client.get("/openapi.json").json()["paths"]["/v1/check"]["post"]["responses"]["200"]
    jsonschema.validate(response, described["content"]["application/json"]["schema"])
    assert server("check", claims=claims)["verdict"] == "unknown"


def test_evidence_is_read_again_but_the_gate_is_fixed(shell, serve):
    shell.write("runs/a.csv", "failed\n0\n")
    gate = {"files": {"runs": "runs/*.csv"}, "checks": ["sum(r.failed for r in runs) == 0"]}
    server = serve("--input", shell.write("gate.json", gate))
    shell.write("gate.json", gate | {"checks": ["len(runs) > 0"]})
    for failed in (0, 1, 0, 1, 0):
        shell.write("runs/a.csv", f"failed\n{failed}\n")
        assert server("check", claims=[])["verdict"] == ("reject" if failed else "accept")
    shell.write("runs/b.csv", "failed\n1\n")
    assert server("check", claims=[])["verdict"] == "reject"
    shell.write("runs/b.csv", b"\0\1")
    assert [server.post("check", claims=[])[0] for _ in range(2)] == [503, 503]


def test_only_what_is_under_the_root_is_offered(shell, serve):
    for name in ("root/in.json", "out.json", "root/.hidden/a.json"):
        shell.write(name, {"x": 1})
    for name in ("root/a.csv", "root/b/c.csv", "out.csv"):
        shell.write(name, "n\n1\n")
    (shell.folder / "root/link.json").symlink_to("../out.json")
    (shell.folder / "root/up").symlink_to("..")
    server = serve("--root", "root")
    result = server("check", claims=["a.x == 1"], files={"a": "in.json"})
    assert (result["verdict"], result["evidence_from"]) == ("accept", "root")
    assert server("check", claims=["len(a) == 2"], files={"a": "**/*.csv"})["verdict"] == "accept"
    named = {
        "id": server("start", question="q", kind="session", claims=["a.x == 1"], files={"a": "in.json"})["progress"][
            "id"
        ]
    }
    shell.write("root/in.json", {"x": 2})
    assert [server("amend", **named)[key] for key in ("verdict", "evidence_from")] == ["reject", "root"]
    outside = str(shell.folder / "out.json")
    for path in (
        "../out.json",
        outside,
        "link.json",
        "*/out*",
        "*/zz*",
        "hidden",
        "up/out.json",
        "up/oot.json",
        ".hidden/a.json",
        "-",
        "",
    ):
        status, result = server.post("facts", files={"a": path})
        assert (status, result["failure"]["code"]) == (400, "outside_root"), path


def test_verify_tells_of_nothing_that_is_not_offered(shell, serve):
    for name in ("open.json", "other.json", "key.json"):
        shell.write(name, {"x": 1})
    shell.write("other.json", {"x": 1, "y": 2})
    shell.write("key.json", {"x": 1, "z": 2})
    server = serve("-e", "open.json", "-e", "key.json", "--option", "key.private=true")

    def verified(name, *flags):
        shell.run("check", f"{name}.x == 1", "-e", f"{name}.json", *flags, "-o", "a.json")
        result = server("verify", artifact=shell.read("a.json"))
        return result["valid"], [each["code"] for each in result["diagnostics"]][:1]

    assert verified("open") == (True, [])
    assert verified("other") == verified("key", "--option", "key.private=true") == (False, ["evidence_file_missing"])
    assert states(server("check", claims=["key.x == 1"])) == ["assumed"]
    assert server.post("check", claims=[], artifact=True)[0] == 400


def test_refusals(serve):
    server = serve()

    def status(path="/v1/readiness", body=b"{}", **headers):
        response = server.client.post(path, content=body, headers=headers)
        validator("failure").validate(response.json()["result"])
        return response.status_code

    for path in ("/v1/readiness", "/view/status", "/mcp", "/nothing"):
        assert status(path, authorization="") == status(path, authorization="Bearer wrong") == 401
        assert status(path, origin="http://other.example") == status(path, host="other.example") == 403
    assert status(origin="null") == status(origin="http://127.0.0.1:1") == 403
    assert status("/ticket", b"guess") == 401
    assert status("/nothing") == status("/v1/result", b'{"id": "../x"}') == 404
    for body in (b"{", b"[]", b'{"claims": 1}', b'{"claims": [], "provider": "x"}', b"[" * 9_999):
        assert status("/v1/check", body) == 400
    assert status("/v1/think", b'{"question": "q", "protocol": "a.yaml"}') == 400
    assert "reason setup" in server.post("ask", question="How many?")[1]["failure"]["message"]
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("POST", "/v1/check", headers=server.headers | {"content-length": "99999999"})
    assert connection.getresponse().status == 413
    connection.close()


def test_the_token_is_private_and_goes_with_the_process(serve):
    server = serve()
    server("readiness")
    assert server.token_file.stat().st_mode & 0o77 == 0
    assert (server.close(), server.token_file.exists()) == (0, False)


def test_the_owners_budget_is_a_ceiling(serve, model):
    server = serve(
        "--fact", "n=1", "--max-model-calls", "2", *model.says(["a == 1"], ["b == 1"], ["c == 1"], ["d == 1"])
    )
    assert server("ask", question="What is n?", max_model_calls=99)["usage"]["model_calls"] == 2
    result = server("ask", question="What is n?", max_model_calls=1, documents={"memo": "n is 7"})
    assert (result["usage"]["model_calls"], result["verdict"], result["claims"]) == (1, "unknown", [])
    assert "n is 7" in model.prompt()


def test_runs_are_bounded_and_hold_up_no_check(serve, model):
    asked, free = threading.Event(), threading.Event()
    server = serve("--fact", "n=1", "--max-runs", "1", *model.says(lambda _: (asked.set(), free.wait(), ["n"])[-1]))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(server, "ask", question="What is n?")
        asked.wait(30)
        refused, checked = server.post("start", question="Why?")[0], server("check", claims=["n == 1"])["verdict"]
        free.set()
    assert (refused, checked, first.result()["finalization"]["text"]) == (429, "accept", 'n == "1"')


def test_an_inquiry_can_be_cancelled_and_continued(shell, serve, model):
    free, reply = threading.Event(), script(FIRST)
    server = serve(*incident_files(shell), *model.says(lambda request: free.wait() and reply(request)))
    named = {"id": server("start", question=FIRST.question)["progress"]["id"]}
    refused = server.post("amend", question="Why not?", **named)[0]
    server("cancel", **named)
    free.set()
    assert (refused, server.stopped(named["id"])["stop_reason"]) == (429, "cancelled")
    server("continue", **named)
    assert server.stopped(named["id"])["stop_reason"] == "settled"
    assert [rival["statement"] for rival in server("result", **named)["rivals"]] == [FIRST.true_cause.statement]
    assert [rival["status"] for rival in server("findings", **named)["rivals"]] == ["supported", "refuted", "refuted"]
    assert shell.run("session", "inspect", named["id"], "--verify").returncode == 0


def test_a_failed_inquiry_says_so(serve, model):
    server = serve(*model.says("no JSON"))
    progress = server.stopped(server("start", question="Why?")["progress"]["id"])
    assert (progress["state"], progress["failure"]["failure_class"]) == ("failed", "protocol")


@pytest.mark.slow
def test_a_caller_reaches_only_sessions_of_the_same_offer(shell, serve):
    shell.run("session", "start", "Mine", "--id", "mine", "--fact", "salary=9", "--check", "salary == 9")
    offer = ("-e", shell.write("tests.json", {"failed": 1}), "--check", "tests.failed == 0")
    server = serve(*offer)
    begun = server("start", question="Ready?", kind="session", claims=["tests.failed < 5"])
    named = {"id": begun["progress"]["id"]}
    assert server.post("amend", withdraw=["harness_check_0"], **named)[0] == 400
    shell.write("tests.json", {"failed": 0})
    assert server("result", **named)["notes"] == ["tests has changed since; call `amend`"]
    assert (begun["verdict"], server("amend", **named)["verdict"]) == ("reject", "accept")
    assert server.post("result", id="mine")[0] == 404
    assert [each["id"] for each in serve(*offer)("status")["sessions"]] == [named["id"]]
    other = serve("--all-sessions")
    assert (other("result", id="mine")["verdict"], other.post("amend", **named)[0]) == ("accept", 404)


def test_an_owners_check_does_not_spell_out_a_private_value(shell, serve, model):
    gate = {"files": {"sec": shell.write(".env", "PW=hunter22")}, "definitions": {"ok": "sec.PW == 'hunter22'"}}
    server = serve("--input", shell.write("gate.json", gate), "--check", "sec.PW == 'hunter22'", *model.says([]))
    results = [
        server("facts"),
        server("check", claims=[]),
        server("verify", artifact={}),
        server("ask", question="Hm?"),
    ]
    results.append(server("start", question="Hm?", kind="session"))
    assert "hunter22" not in str(results) + model.prompt()
    assert results[1]["verdict"] == "accept"


@pytest.mark.slow
def test_nor_does_a_definition_a_failing_resolver_or_another_session(shell, serve):
    gate = {
        "files": {"sec": shell.write(".env", "PW=hunter22")},
        "definitions": {"pw": "sec.PW"},
        "checks": ["pw == 'hunter22'"],
    }
    shell.run("session", "start", "--id", "mine", "--input", shell.write("gate.json", gate))
    config = {"schema_version": "reason-config-v1", "resolution": {"external_command": {"program": "false"}}}
    server = serve("--input", "gate.json", "--config", shell.write("c.json", config))
    results = [server.post("check", claims=claims) for claims in ([], ["missing == 1"])]
    results.append(serve("--all-sessions").post("result", id="mine"))
    assert ([status for status, _ in results], "hunter22" in str(results)) == ([200, 502, 200], False)
