"""A server under load: abandoned work stops, light calls get through, and spending is bounded."""

import http.client
import json
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

TABLE = "id,n\n" + "".join(f"{n},{n * 7 % 1_000}\n" for n in range(100_000))
# Minutes of work.
HEAVY = [f"count(a for a in t[:600] for b in t[:600] if str(a.n * b.n + {n}).endswith('7')) > 0" for n in range(90)]


@contextmanager
def heavy_calls(server, count, path="/v1/check"):
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "check", "arguments": {"claims": HEAVY}},
    }
    headers = server.headers | {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    clients = [http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60) for _ in range(count)]
    for client in clients:
        client.request("POST", path, json.dumps(call if path == "/mcp" else {"claims": HEAVY}), headers)
    yield clients
    for client in clients:
        client.close()


def is_computing(server):
    def ticks():
        return int(Path(f"/proc/{server.process.pid}/stat").read_text().split()[13])

    before = ticks()
    time.sleep(0.3)
    return ticks() > before + 1


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="there is no /proc")
@pytest.mark.slow
def test_light_calls_get_through_abandoned_work_stops_and_stopping_is_quiet(shell, serve, capfd):
    server = serve("-e", shell.write("t.csv", TABLE))
    for path in ("/v1/check", "/mcp"):
        with heavy_calls(server, 16, path):
            assert server("check", claims=["len(t) > 0"])["verdict"] == "accept"
            assert any(is_computing(server) for _ in range(20))
        assert not all(is_computing(server) for _ in range(20))
    with heavy_calls(server, 16) as clients:
        server("readiness")
        server.process.terminate()
        assert (clients[0].getresponse().status, server.process.wait(30)) == (503, 0)
    assert capfd.readouterr().err == ""


def test_all_runs_together_have_an_allowance(serve, model):
    limits = "--prompts", "short", "--max-tokens", "100", "--max-tokens-per-hour", "5000"
    server = serve("--fact", "n=1", *limits, *model.says(["n"]))
    replies = [server.post("ask", question="What is n?") for _ in range(50)]
    assert (replies[0][0], replies[-1][0]) == (200, 400)
    assert ("max_tokens_per_hour" in replies[-1][1]["failure"]["message"], 110 * len(model.requests) <= 5_000) == (
        True,
        True,
    )
