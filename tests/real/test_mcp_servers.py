"""Other people's MCP servers, which .ci/run installs."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from reason_contracts.config import RemoteMcp
from reason_resolvers.mcp.tool import call_tool
from tests.support import PROJECT

pytestmark = pytest.mark.real

PYTHON = PROJECT / "build/mcp-python/bin"
NODE = PROJECT / "build/node/bin/node"
SCRIPTS = PROJECT / "build/mcp-node/node_modules/.bin"
HTTP_SERVER = """
const {McpServer} = require("@modelcontextprotocol/sdk/server/mcp.js");
const {StreamableHTTPServerTransport} = require("@modelcontextprotocol/sdk/server/streamableHttp.js");

async function open(sessionIdGenerator) {
  const server = new McpServer({name: "desks", version: "1"});
  server.registerTool("count", {annotations: {readOnlyHint: true}}, () => ({content: [{type: "text", text: "12"}]}));
  const transport = new StreamableHTTPServerTransport({sessionIdGenerator});
  await server.connect(transport);
  return transport;
}

const session = open(() => "one");
const site = require("node:http").createServer(async (request, response) => {
  const transport = await (request.url === "/session" ? session : open(undefined));
  await transport.handleRequest(request, response);
});
site.listen(0, "127.0.0.1", () => console.log(site.address().port));
"""


def server(shell, command, tool, **arguments):
    policy = {"authority_ranks": {"tool": 1}, "sources": {"found": {"authority_class": "tool", "max_age_seconds": 60}}}
    block = {
        "program": str(command[0]),
        "args": list(map(str, command[1:])),
        "server_id": "real",
        "tool": tool,
        "allowed_tools": [tool],
        "source": "found",
        "read_only": True,
        "resolver_class": "evidence_acquisition",
        "fixed_arguments": arguments,
        "admission": policy,
    }
    config = {"schema_version": "reason-config-v1", "resolution": {"mcp_readonly": block}}
    return "--config", shell.write("c.json", config)


def decides(shell, config, true, false):
    assert shell.outcomes([true, false], *config) == {true: True, false: False}


def test_time(shell):
    config = server(shell, [PYTHON / "mcp-server-time"], "get_current_time", timezone="Asia/Tokyo")
    decides(shell, config, 'found.timezone == "Asia/Tokyo"', "found.is_dst == True")


def test_the_documented_example(shell):
    page = (PROJECT / "docs/resolvers.md").read_text()
    shell.write("ci.json", re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    command = shlex.split(re.search(r"^reason (check .*)", page, re.MULTILINE)[1])
    assert shell.run(*command, env={"PATH": f"{PYTHON}:{shell.env['PATH']}"}).returncode == 0


def test_git(shell):
    subprocess.run(["git", "init", "-q", "-b", "trunk"], cwd=shell.folder, check=True)
    config = server(shell, [PYTHON / "mcp-server-git"], "git_status", repo_path=str(shell.folder))
    decides(shell, config, '"trunk" in found', '"trunk" not in found')


def test_filesystem(shell):
    path = shell.folder / shell.write("note.txt", "twelve desks")
    config = server(shell, [NODE, SCRIPTS / "mcp-server-filesystem", shell.folder], "read_text_file", path=str(path))
    decides(shell, config, 'found.content == "twelve desks"', 'found.content == "no desks"')


@pytest.mark.parametrize("path", ["session", "stateless"])
def test_an_http_server_on_the_typescript_sdk_needs_no_setting(path):
    fields = {"server_id": "s", "source": "s", "read_only": True, "resolver_class": "evidence_acquisition"}
    with subprocess.Popen([NODE, "-e", HTTP_SERVER], cwd=SCRIPTS.parents[1], stdout=subprocess.PIPE) as node:
        try:
            endpoint = f"http://127.0.0.1:{int(node.stdout.readline())}/{path}"
            assert (
                call_tool(RemoteMcp(endpoint=endpoint, tool="count", allowed_tools=("count",), **fields), {}).text
                == "12"
            )
        finally:
            node.kill()


def test_a_writing_tool_is_refused(shell):
    path, command = shell.folder / "new.txt", [NODE, SCRIPTS / "mcp-server-filesystem", shell.folder]
    config = server(shell, command, "write_file", path=str(path), content="x")
    code, result = shell.json("check", 'found.content == "x"', *config)
    assert (code, result["failure"]["failure_class"], path.exists()) == (1, "policy_denied", False)


@pytest.mark.parametrize(
    ("scenario", "tool"), [("initialize", "-"), ("tools_call", "add_numbers"), ("sse-retry", "test_reconnection")]
)
def test_conformance(tmp_path, scenario, tool):
    client = shlex.join([sys.executable, str(Path(__file__).with_name("conformance_client.py")), tool])
    command = [NODE, SCRIPTS / "conformance", "client", "--command", client, "--scenario", scenario, "-o", tmp_path]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    [report] = tmp_path.rglob("checks.json")
    assert {check["status"] for check in json.loads(report.read_text())} - {"INFO"} == {"SUCCESS"}
