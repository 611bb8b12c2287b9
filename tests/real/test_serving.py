"""Other people's clients against `reason serve`: the MCP inspector, the conformance suite and schemathesis."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.real.test_mcp_servers import NODE, SCRIPTS
from tests.server.test_mcp import owners_side, use_every_tool

pytestmark = pytest.mark.real

# The suite's other scenarios need sessions, or the tools, prompts and resources of its own example server.
SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "dns-rebinding-protection",
]


def test_the_inspector_uses_every_tool(shell, model, serve):
    server = serve(*owners_side(shell, model))
    env = shell.env | {"PATH": f"{NODE.parent}:{shell.env['PATH']}", "HOME": str(shell.folder)}

    def call(name, arguments):
        command = [SCRIPTS / "mcp-inspector", "--cli", f"{server.url}/mcp", "--transport", "http"]
        command += ["--header", f"Authorization: Bearer {server.token}", "--method", "tools/call", "--tool-name", name]
        for key, value in arguments.items():
            command += ["--tool-arg", f"{key}={json.dumps(value)}"]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)["structuredContent"]

    use_every_tool(shell, call)


@pytest.fixture
def signed_in(serve):
    """The suite cannot send a token, so this relay adds it, and passes all else on as it is."""
    server = serve()

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            reply = server.client.post(self.path, content=body, headers=dict(self.headers))
            self.send_response(reply.status_code)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.content)

        def do_GET(self):
            self.send_error(405)

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{relay.server_port}/mcp"
        relay.shutdown()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(signed_in, tmp_path, scenario):
    command = [NODE, SCRIPTS / "conformance", "server", "--url", signed_in, "--scenario", scenario, "-o", tmp_path]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    [report] = tmp_path.rglob("checks.json")
    assert {check["status"] for check in json.loads(report.read_text())} - {"INFO"} == {"SUCCESS"}


def test_schemathesis_finds_no_server_error(shell, model, serve):
    shell.write("root/a.json", {"x": 1})
    shell.run("library", "add", "root", "--keywords")
    server = serve("--root", "root", "--library", "--max-runs", "64", *model.says({"claims": [], "conjectures": []}))
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance,ignored_auth"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--checks", checks]
    command += ["-H", f"Authorization: Bearer {server.token}", "--max-examples", "30", "--seed", "1"]
    done = subprocess.run(command, cwd=shell.folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-8_000:] + done.stderr
