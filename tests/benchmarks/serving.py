"""`reason serve`: a small check beside OPA's server, and 50 clients for a minute while an inquiry runs."""

import asyncio
import http.client
import itertools
import json
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.scripted import ScriptedModel
from tests.serving import Served
from tests.support import Shell

TESTS = {"total": 120, "failed": 0, "skipped": 2}
REQUEST = {"claims": ["tests.failed == 0", "tests.total == 120", "tests.skipped < 5"]}
POLICY = "package gate\nallow if {\n input.failed == 0\n input.total == 120\n input.skipped < 5\n}\n"
CALLS = 3_000


def median_ms(call):
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def over_http(address, path, body, headers, expected):
    connection, data = http.client.HTTPConnection(address), json.dumps(body).encode()

    def call():
        connection.request("POST", path, data, headers)
        assert expected in connection.getresponse().read()

    return median_ms(call)


def opa(shell):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [
        "opa",
        "run",
        "--server",
        "--skip-version-check",
        "-l",
        "error",
        "-a",
        address,
        shell.write("p.rego", POLICY),
    ]
    with subprocess.Popen(command, cwd=shell.folder) as server:
        time.sleep(2)
        try:
            return over_http(address, "/v1/data/gate/allow", {"input": TESTS}, {}, b"true")
        finally:
            server.kill()


async def over_mcp(shell):
    arguments, times = ["-m", "reason", "serve", "--mcp", "-e", "tests.json"], []
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=shell.folder)) as client:
        for _ in range(CALLS):
            start = time.perf_counter()
            assert (await client.call_tool("check", REQUEST)).structured_content["verdict"] == "accept"
            times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 2**20


async def crowd(server, seconds):
    outcomes, end, body = Counter(), time.monotonic() + seconds, json.dumps(REQUEST)
    head = f"POST /v1/check HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {server.token}\r\n"

    async def client():
        reader, writer = await asyncio.open_connection(*server.url.removeprefix("http://").split(":"))
        while time.monotonic() < end:
            writer.write(f"{head}content-length: {len(body)}\r\n\r\n{body}".encode())
            reply = await reader.readuntil(b"}\n")
            outcomes["right" if b" 200 " in reply[:16] and b'"accept"' in reply else "wrong"] += 1
        writer.close()

    await asyncio.gather(*(client() for _ in range(50)))
    return outcomes


def endless_ideas():
    numbers = itertools.count()

    def reply(_):
        time.sleep(0.2)
        idea = {"statement": f"cause{next(numbers)}", "checks": ["tests.failed == 0"], "builds_on": ""}
        return {"conjectures": [idea], "objection": "", "checks": []}

    return reply


def main():
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "work")).mkdir()
        shell = Shell(folder)
        server = Served(shell, "-e", shell.write("tests.json", TESTS), *ScriptedModel().says(endless_ideas()))
        try:
            address = server.url.removeprefix("http://")
            print(f"HTTP: {over_http(address, '/v1/check', REQUEST, server.headers, b'accept'):.2f} ms")
            print(f"OPA's server: {opa(shell):.2f} ms" if shutil.which("opa") else "OPA is not installed")
            print(f"MCP over stdio, with the SDK's client: {asyncio.run(over_mcp(shell)):.2f} ms")
            inquiry = server("start", question="Why?", cycles=100)["progress"]["id"]
            # An inquiry holds its own record in memory, so growth is also watched once it has stopped.
            for seconds, is_cancelled in ((10, False), (60, False), (10, True), (60, True)):
                if is_cancelled:
                    server("cancel", id=inquiry)
                outcomes = asyncio.run(crowd(server, seconds))
                state = server("status", id=inquiry)["sessions"][0]["state"]
                print(
                    f"50 clients, {seconds} s: {dict(outcomes)}, {megabytes(server.process):.1f} MiB, inquiry {state}"
                )
        finally:
            server.close()


if __name__ == "__main__":
    main()
