import base64
import hashlib
import json
import os
import sys
import threading
import time
from contextlib import suppress
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import attrs
import httpx2
import keyring
import pytest

from reason.cli.app import run
from reason_contracts.codec import to_json
from reason_contracts.config import Config, LocalMcp, OAuth, RemoteMcp, Resolution
from reason_contracts.errors import ResolverError
from reason_resolvers import vault
from reason_resolvers.command import bare_environment
from reason_resolvers.mcp.oauth_login import login
from reason_resolvers.mcp.tool import call_tool
from tests.resolvers import mcp_server

TOOL = {"server_id": "s", "tool": "t", "source": "s", "allowed_tools": ("t",), "read_only": True}
TOOL |= {"resolver_class": "evidence_acquisition"}
ASKED = {"request_id": "r", "attempt_index": 0}
EXACT = mcp_server.EXACT.encode()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REASON_HOME", str(tmp_path))


def local(script, **fields):
    return LocalMcp(**TOOL | {"program": sys.executable, "args": (mcp_server.__file__, json.dumps(script))} | fields)


def heard():
    return [json.loads(line) for line in Path("heard.jsonl").read_text().splitlines()]


def failure(block):
    with pytest.raises(ResolverError) as raised:
        call_tool(block, ASKED)
    assert "secret" not in str(raised.value)
    return raised.value.failure_class


def configured(**block):
    Path("c.json").write_bytes(to_json(Config("reason-config-v1", resolution=Resolution(**block))))
    return "--config", str(Path("c.json").resolve())


def ends(pid):
    for _ in range(200):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.01)
    return False


def test_a_tool_on_a_later_page_is_called_with_its_arguments_and_a_bare_environment():
    block = local({"page": 2}, fixed_arguments={"x": Decimal("1.5")}, provenance_argument="why")
    assert call_tool(block, ASKED) == ("2025-11-25", EXACT, "hi")
    names = ["initialize", "tools-list:0", "tools-list:1", "tools-list:2", "tools-call"]
    assert [r["id"] for r in heard() if "id" in r] == [f"reasoning-harness:r:0:{name}" for name in names]
    call = heard()[-1]
    assert call["params"]["arguments"] == {"x": 1.5, "why": ASKED}
    assert set(call["env"]) <= {*bare_environment(), "LC_CTYPE"}
    assert all(map(ends, call["pids"]))


@pytest.mark.parametrize("script", [{"version": "2026-07-28"}, {"modern": True}])
def test_the_newest_version_is_spoken_with_or_without_a_handshake(script):
    assert call_tool(local(script), ASKED) == ("2026-07-28", EXACT, "hi")
    older = {"supported_protocol_versions": ("2025-11-25",), "requested_protocol_version": "2025-11-25"}
    assert failure(local(script, **older)) == "negotiation"


@pytest.mark.parametrize("version", ["2025-03-26", "2025-06-18"])
def test_an_older_local_server_needs_no_setting(version):
    assert call_tool(local({"version": version}), ASKED)[::2] == (version, "hi")


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ({"fault": "hang"}, "timeout"),
        ({"fault": "exit"}, "session"),
        ({"fault": "flood"}, "protocol"),
        ({"fault": "rubbish"}, "protocol"),
        ({"fault": "stranger"}, "protocol"),
        ({"version": "2024-11-05"}, "negotiation"),
        ({"page": 8}, "session"),
        ({"page": 2, "cursor": "1"}, "session"),
        ({"errors": {"tools/list": None}}, "session"),
        ({"tool": {"name": "other"}}, "policy_denied"),
        ({"tool": {"annotations": {}}}, "policy_denied"),
        ({"tool": {"annotations": {"readOnlyHint": False}}}, "policy_denied"),
        ({"result": {"isError": True}}, "tool_execution"),
        ({"result": {"content": 3}}, "protocol"),
        ({"errors": {"tools/call": None}}, "tool_execution"),
        ({"errors": {"tools/call": {"reasoning_harness": {"operational_kind": "transport"}}}}, "transport"),
    ],
)
def test_each_fault_has_its_class_and_leaves_no_process(script, kind):
    assert failure(local(script, timeout_ms=1000 if kind == "timeout" else 20_000)) == kind
    assert all(ends(pid) for request in heard() for pid in request["pids"])
    assert kind != "policy_denied" or heard()[-1]["method"] == "tools/list"
    assert "cursor" not in script or [r["method"] for r in heard()].count("tools/list") == 2


def test_what_cannot_or_may_not_start():
    assert failure(local({}, program="./absent")) == "unavailable"
    assert failure(local({}, allowed_tools=())) == "policy_denied"
    assert not Path("heard.jsonl").exists()


class Handler(BaseHTTPRequestHandler):
    """An MCP endpoint and a token endpoint."""

    def do_POST(self):
        site, body = self.server, self.rfile.read(int(self.headers["content-length"])).decode()
        site.paths.append(self.path)
        if self.path == "/token":
            site.forms.append(dict(parse_qsl(body)))
            site.token = f"a{len(site.forms)}"
            grant = {"access_token": site.token, "token_type": "Bearer", "refresh_token": f"r{len(site.forms)}"}
            return self.answer(site.grant_status, json.dumps(grant | {"expires_in": site.lifetime}))
        if site.token and self.headers["authorization"] != f"Bearer {site.token}":
            return self.answer(401)
        if self.path == "/older":
            return self.answer_after_handshake(json.loads(body))
        text = mcp_server.reply(json.loads(body), {"modern": True})
        match self.path:
            case "/hang":
                return site.over.wait()
            case "/flood":
                self.answer(200)
                with suppress(OSError):
                    while True:
                        self.wfile.write(b" " * 1000)
                return None
            case "/events":
                return self.answer(200, f": hello\r\n\r\ndata: {text}\r\n\r\n", {"content-type": "text/event-stream"})
        elsewhere = f"http://localhost:{site.server_port}/mcp"
        return self.answer(
            *{
                "/mcp": (200, text),
                "/rubbish": (200, "<html>"),
                "/packed": (200, text, {"content-encoding": "gzip"}),
                "/forbidden": (403,),
                "/moved": (307, "", {"location": "/mcp"}),
                "/away": (307, "", {"location": elsewhere}),
            }[self.path]
        )

    def answer_after_handshake(self, request):
        site, session = self.server, {"mcp-session-id": "one"}
        agreed = self.headers["mcp-session-id"], self.headers["mcp-protocol-version"]
        if request["method"] != "initialize" and agreed != ("one", site.version):
            return self.answer(*site.refusal)
        if "id" not in request:
            return self.answer(202)
        return self.answer(200, mcp_server.reply(request, {"version": site.version}), session)

    def answer(self, status, text="", headers=None):
        self.send_response(status)
        for header in ({"content-type": "application/json"} | (headers or {})).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(paths=[], forms=[], token=None, lifetime=3600, grant_status=200, over=threading.Event())
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.mark.parametrize("path", ["/mcp", "/events", "/moved"])
def test_http_keeps_numbers_exact_and_uses_no_proxy_for_loopback(site, monkeypatch, path):
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "")
    assert call_tool(RemoteMcp(**TOOL, endpoint=site.url + path), ASKED) == ("2026-07-28", EXACT, "hi")
    assert set(site.paths) <= {path, "/mcp"}


@pytest.mark.parametrize("version", ["2025-03-26", "2025-06-18", "2025-11-25"])
@pytest.mark.parametrize(
    "refusal",
    [
        (400, '{"jsonrpc": "2.0", "id": null, "error": {"code": -32000, "message": "Server not initialized"}}'),
        (400, "No session", {"content-type": "text/plain"}),
        (400, '{"error": "No session"}'),
        (404,),
    ],
)
def test_an_older_remote_server_needs_no_setting(site, version, refusal):
    site.version, site.refusal = version, refusal
    assert call_tool(RemoteMcp(**TOOL, endpoint=site.url + "/older"), ASKED)[::2] == (version, "hi")


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/hang", "timeout"),
        ("/flood", "protocol"),
        ("/rubbish", "protocol"),
        ("/packed", "protocol"),
        ("/forbidden", "permission_denied"),
        ("/away", "transport"),
    ],
)
def test_each_http_fault_has_its_class(site, path, kind):
    block = RemoteMcp(**TOOL, endpoint=site.url + path, timeout_ms=1000 if kind == "timeout" else 20_000)
    assert failure(block) == kind
    assert site.paths == [path]


def test_the_sdk_logs_nothing(shell, site):
    config = configured(mcp_remote_readonly=RemoteMcp(**TOOL, endpoint=site.url + "/rubbish"))
    done = shell.run("check", "s.n > 0", *config, "--format", "json")
    assert (done.returncode, done.stderr) == (1, "")
    assert json.loads(done.stdout)["result"]["failure"]["failure_class"] == "protocol"


class Keyring(dict):
    def get_password(self, _, account):
        return self.get(account)

    def set_password(self, _, account, secret):
        self[account] = secret

    def delete_password(self, _, account):
        del self[account]


@pytest.fixture
def store(monkeypatch):
    store = Keyring()
    monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    return store


@pytest.fixture
def guarded(site, store):
    site.token = "unknown"
    oauth = OAuth(site.url, site.url + "/authorize", site.url + "/token", "me", ("read",))
    return RemoteMcp(**TOOL, endpoint=site.url + "/mcp", oauth=oauth)


def approve(address, **answer):
    """What a browser would do. Returns the query that it was sent with."""
    query = dict(parse_qsl(urlsplit(address).query))
    httpx2.get(query["redirect_uri"], params={"state": query["state"], "code": "c"} | answer, trust_env=False)
    return query


def test_login_check_and_logout(site, guarded, store, monkeypatch, capfd):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(approve(address) | {"at": address}))
    config = configured(mcp_remote_readonly=guarded)
    assert run(["check", "s.n > 0", *config]) == 1
    assert "reason mcp login" in capfd.readouterr().err
    assert not opened + site.paths
    assert run(["mcp", "login", *config, "--format", "json"]) == 0
    assert json.loads(capfd.readouterr().out)["result"]["operation"] == "login"
    [query], [form] = opened, site.forms
    digest = hashlib.sha256(form["code_verifier"].encode()).digest()
    assert query["code_challenge"] == base64.urlsafe_b64encode(digest).decode().rstrip("=")
    assert (query["resource"], form["resource"], query["scope"]) == (guarded.endpoint, guarded.endpoint, "read")
    assert call_tool(guarded, ASKED).text == "hi"
    assert os.listdir() == ["c.json"]  # noqa: PTH208
    assert (run(["mcp", "logout", *config]), store) == (0, {})


def test_a_token_is_refreshed_when_it_expires_or_is_refused(site, guarded):
    site.lifetime = 0
    login(guarded, guarded.oauth, approve, 10)
    site.lifetime = 3600
    call_tool(guarded, ASKED)
    site.token = "revoked"
    call_tool(guarded, ASKED)
    assert [form.get("refresh_token") for form in site.forms] == [None, "r1", "r2"]
    site.token, site.grant_status = "revoked", 400
    assert failure(guarded) == "authentication"


def test_a_token_goes_only_where_it_was_issued_for(site, guarded):
    login(guarded, guarded.oauth, approve, 10)
    assert failure(attrs.evolve(guarded, endpoint=site.url + "/events")) == "authentication"
    moved = attrs.evolve(guarded.oauth, token_endpoint=site.url + "/other")
    assert failure(attrs.evolve(guarded, oauth=moved)) == "authentication"
    assert site.paths == ["/token"]


@pytest.mark.parametrize(
    ("answer", "why"), [({"state": "x"}, "nobody"), ({"iss": "x"}, "another"), ({"code": ""}, "ref")]
)
def test_a_wrong_answer_is_not_redeemed(site, guarded, answer, why):
    with pytest.raises(ResolverError, match=why):
        login(guarded, guarded.oauth, lambda address: approve(address, **answer), 0.5)
    assert not site.paths


def test_a_keyring_that_forgets_or_hangs_is_unavailable(store):
    store.set_password = lambda *_: None
    with pytest.raises(vault.VaultUnavailableError, match="did not keep"):
        vault.put("a", "b")
    unlocked = threading.Event()
    store.get_password = lambda *_: unlocked.wait()
    with pytest.raises(vault.VaultUnavailableError, match="did not answer"):
        vault.get("a", seconds=0.05)
    unlocked.set()
