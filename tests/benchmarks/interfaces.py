"""Every command that needs no network, on a small and a large input, through each interface that offers it."""

import asyncio
import random
import shlex
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

import reason
from tests.benchmarks.timing import BARE_IMPORT, race
from tests.scripted import ScriptedModel, is_audit
from tests.serving import Served
from tests.support import Shell

SIZES = {"small": 8, "large": 200_000}
TOTAL = "sum(r.amount for r in orders if r.region == 'EU')"
CHECK, QUESTION = f"{TOTAL} > 0", "What did EU orders total?"
STARTING = ["--help", "schema artifact", "session list", "check n==1 --fact n=1"]
UNSIZED = ["--version", "help checks", "completions bash", "config", "trust list", "models", "auth list", "doctor"]
UNSIZED += ["think --list", "uninstall --dry-run", "serve --print-registration", "capture -o run.json -- true"]


def reply(request):
    """At once, so that only the time of reason itself is measured."""
    system = request["messages"][0]["content"]
    if system.startswith(("Propose", "Criticise", "Reply", "Close", "Conclude", "Someone")):
        empty = {name: [] for name in ("criticisms", "replies", "withhold")}
        return empty | {
            "conjectures": [{"statement": "EU", "checks": [CHECK]}],
            "summary": "EU",
            "recommendation": "EU",
        }
    return [CHECK] if is_audit(request) else [TOTAL] if "Python" in system else "EU sells."


def prepare(shell, rows):
    chance = random.Random()
    lines = (
        f"{n},{chance.choice(['EU', 'US']) if n else 'EU'},{chance.randrange(1, 99_999) / 100}" for n in range(rows)
    )
    shell.write("orders.csv", "id,region,amount\n" + "\n".join(lines))
    case = {"input": {"files": {"orders": "../orders.csv"}}, "candidate": [CHECK]}
    shell.write("cases/a.json", case | {"expected_verdict": "accept"})
    shell.write("cases/all.jsonl", case)
    shell.run("check", CHECK, "-e", "orders.csv", "-o", "a.json")
    shell.run("library", "add", "orders.csv", "--keywords")
    shell.run("session", "start", "--id", "s", "-e", "orders.csv", "--check", CHECK)


def commands(flags):
    given, asked = "-e orders.csv", f"{shlex.quote(QUESTION)} -e orders.csv {shlex.join(flags)}"
    return {
        "facts": f"reason facts {given}",
        "check": f"reason check {shlex.quote(CHECK)} {given}",
        "verify": "reason verify a.json",
        "ask": f"reason ask {asked}",
        "think": f"reason think {asked} -p proofguard",
        "search_library": "reason library search EU",
        "start": f"reason session start {given} --check {shlex.quote(CHECK)}",
        "amend": f"reason session add s {given}",
        "result": "reason session inspect s",
        "status": "reason session list",
        "inquire": f"reason inquire {asked} --cycles 1",
        "session inspect --verify": "reason session inspect s --verify",
        "session fork": "reason session fork s",
        "session trace": "reason session trace s",
        "session metrics": "reason session metrics s",
        "library add": "sh -c 'rm -rf new; reason library add orders.csv --keywords --library-path new'",
        "batch": "reason batch cases/all.jsonl",
        "eval": "reason eval cases",
    }


def requests(shell, thread_id):
    return {
        "facts": {},
        "check": {"claims": [CHECK]},
        "verify": {"artifact": shell.read("a.json")},
        "ask": {"question": QUESTION},
        "think": {"question": QUESTION, "protocol": "proofguard"},
        "search_library": {"query": "EU"},
        "start": {"question": QUESTION, "kind": "session", "claims": [CHECK]},
        "amend": {"id": thread_id},
        "result": {"id": thread_id},
        "status": {},
    }


def median(call):
    """Of five calls, after one that fills the caches."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return sorted(times[1:])[2]


def through_python(shell, model):
    evidence = reason.load(files=["orders.csv"], root=shell.folder)
    run = {"evidence": evidence, "provider": "openai-compatible", "base_url": model.url, "model": "scripted"}
    calls = {
        "check": lambda: reason.check(CHECK, evidence=evidence),
        "verify": lambda: reason.verify(shell.folder / "a.json", anchor=evidence),
        "ask": lambda: reason.ask(QUESTION, **run),
        "think": lambda: reason.think(QUESTION, protocol="proofguard", **run),
        "search_library": lambda: reason.search("EU", shell.env["REASON_HOME"]),
    }
    return {name: median(call) for name, call in calls.items()}


async def through_mcp(shell, flags, wanted):
    arguments, loop = ["-m", "reason", "serve", "--mcp", *flags], asyncio.get_running_loop()
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, cwd=shell.folder, env=shell.env)
    ) as client:

        def call(name):
            assert not asyncio.run_coroutine_threadsafe(client.call_tool(name, wanted[name]), loop).result().is_error

        return {name: await asyncio.to_thread(median, lambda name=name: call(name)) for name in wanted}


def measure(shell, model):
    """Seconds, by command, for the CLI, Python, HTTP and MCP."""
    flags = model.says(reply)
    lines = commands(flags)
    cli = {
        name: timing.seconds
        for name, timing in zip(lines, race(list(lines.values()), shell.folder, 3, shell.env), strict=True)
    }
    server = Served(shell, *(flags := ("-e", "orders.csv", "--library", *flags)))
    try:
        wanted = requests(shell, server("start", question=QUESTION, kind="session", claims=[CHECK])["progress"]["id"])
        http = {name: median(lambda name=name: server(name, **wanted[name])) for name in wanted}
    finally:
        server.close()
    return cli, through_python(shell, model), http, asyncio.run(through_mcp(shell, flags, wanted))


def main(folder):
    (folder / "empty").mkdir()
    shell = Shell(folder / "empty")
    setup = f"setup --non-interactive --live-check {shlex.join(ScriptedModel().says(lambda _: 'OK')[:6])}"
    for names, rounds in ((STARTING, 30), ([*UNSIZED, setup], 3)):
        bare, *timings = race([BARE_IMPORT, *(f"reason {name}" for name in names)], shell.folder, rounds, shell.env)
        for name, timing in zip(names, timings, strict=True):
            ratio = timing.seconds / bare.seconds
            print(f"{name:32.30}{timing.seconds * 1000:7.0f} ms {ratio:6.2f} times the bare import")
    for size, rows in SIZES.items():
        (folder / size).mkdir()
        prepare(shell := Shell(folder / size), rows)
        columns = measure(shell, ScriptedModel())
        print(f"\n{size + ', in ms':28}{'CLI':>9}{'Python':>9}{'HTTP':>9}{'MCP':>9}")
        for name in columns[0]:
            print(f"{name:28}" + "".join(f"{each[name] * 1000:9.1f}" if name in each else " " * 9 for each in columns))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
