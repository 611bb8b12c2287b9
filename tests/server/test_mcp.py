import json
import subprocess
import sys

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from reason.server.tools import TOOLS
from tests.benchmarks.incidents import INCIDENTS
from tests.inquire.test_inquire import role, script
from tests.scripted import claiming

FIRST = INCIDENTS[0]


def owners_side(shell, model):
    """Flags under which every tool has something to do."""
    inquiring = script(FIRST)
    shell.run("library", "add", shell.write("memo.txt", "The pump is blue."), "--keywords")

    def reply(request):
        is_inquiry = role(request) in ("Propose", "Criticise", "Reply", "Close")
        return (inquiring if is_inquiry else claiming("n == 1", "n is 1."))(request)

    files = [f"--evidence={shell.write(name, text)}" for name, text in FIRST.files.items()]
    return [*files, "--fact", "n=1", "--library", *model.says(reply)]


def use_every_tool(shell, call):
    """`call` gives a tool's structured result."""
    used = set()

    def use(name, **arguments):
        used.add(name)
        return call(name, arguments)

    assert use("readiness")["model_ready"]
    assert use("facts", expression="n + 1")["computed"]["value"] == 2
    checked = use("check", claims=["n == 1"], artifact=True)
    assert (checked["verdict"], use("verify", artifact=checked["artifact"])["valid"]) == ("accept", True)
    assert use("audit", report="n is 1. <!-- check: n == 1 -->")["sentences"][0]["state"] == "supported"
    assert use("rows", check="len(events) > 0")["pages"][0]["total"] == 24
    assert use("ask", question="Is n 1?")["finalization"]["text"] == "n == 1"
    assert use("think", question="Is n 1?", protocol="proofguard")["thought"]["measured"]["held"] == 1
    assert use("search_library", query="pump")["hits"][0]["source"] == "memo.txt"
    named = {"id": use("start", question=FIRST.question, cycles=1)["progress"]["id"]}
    for then in ("continue", "cancel"):
        while use("status", **named)["sessions"][0]["state"] == "running":
            pass
        use(then, **named)
    assert use("amend", claims=["n == 2"], **named)["verdict"] == "reject"
    assert (len(use("result", **named)["rivals"]), len(use("findings", **named)["rivals"])) == (1, 3)
    shell.run("session", "note", named["id"], "ask the night shift")
    assert use("search_notes", words="night")["notes"][0]["text"] == "ask the night shift"
    # The gate needs a repository, and is served in the tests of the gate.
    assert used == set(TOOLS) - {"gate"}


def with_client(transport, work, **options):
    async def main():
        async with Client(transport, **options) as client:
            await work(client)

    anyio.run(main)


def stdio(shell, *flags):
    registered = json.loads(shell.run("serve", "--print-registration", *flags).stdout)["mcpServers"]["reason"]
    return StdioServerParameters(**registered, env=shell.env, cwd=shell.folder.parent)


@pytest.mark.parametrize("transport", ["stdio", "stdio, with a handshake", "http"])
@pytest.mark.slow
def test_the_sdks_client_uses_every_tool(shell, model, serve, transport):
    async def work(client):
        def call(name, arguments):
            result = anyio.from_thread.run(client.call_tool, name, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        await anyio.to_thread.run_sync(use_every_tool, shell, call)

    if transport == "http":
        server = serve(*owners_side(shell, model))
        http = httpx2.AsyncClient(headers=server.headers, trust_env=False, timeout=60)
        with_client(streamable_http_client(f"{server.url}/mcp", http_client=http), work)
    else:
        with_client(stdio(shell, *owners_side(shell, model)), work, mode="legacy" if "," in transport else "auto")


def test_with_no_model_it_still_teaches_and_says_what_to_do(shell):
    async def work(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert all(tool.input_schema["additionalProperties"] is False for tool in tools.values())
        assert {n for n, tool in tools.items() if not tool.annotations.read_only_hint} == {
            "gate",
            "start",
            "amend",
            "continue",
            "cancel",
        }
        failed = await client.call_tool("ask", {"question": "How many?"})
        assert (
            failed.is_error and "reason setup" in failed.content[0].text and "reason setup" in tools["ask"].description
        )
        assert (await client.read_resource("reason://help/checks")).contents[0].text in tools["check"].description

    with_client(stdio(shell), work)


def test_stdout_is_the_protocols_and_the_server_ends_with_its_client(shell):
    done = shell.run("serve", "--mcp", "--format", "json", "-e", "missing.json")
    assert (done.returncode, done.stdout) == (1, "")
    command, pipes = (
        [sys.executable, "-m", "reason", "serve", "--mcp"],
        dict.fromkeys(("stdin", "stdout"), subprocess.PIPE),
    )
    with subprocess.Popen(command, cwd=shell.folder, env=shell.env, text=True, **pipes) as server:
        print('not JSON\n{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        while (reply := json.loads(server.stdout.readline())).get("id") != 1:
            assert "error" in reply
        server.stdin.close()
        assert server.wait(30) == 0
