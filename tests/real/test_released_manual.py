"""A program that follows the manual of release 0.1.0 keeps working, or finds its upgrade step in the changelog.

Each page's examples run three times: today as they are printed, and with JSON output both today and under the release.
"""

import doctest
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.real.released import SOURCE, lost, released_shell, require_release
from tests.scripted import claiming, is_audit
from tests.serving import Served
from tests.support import PROJECT, Shell

pytestmark = pytest.mark.real

# Each difference that is a gain for users, with the words of the changelog that give its upgrade step.
GAINS = {
    r"(max_tokens|settings\[\]\.value) was 1024, and is 16000": "set `--max-tokens` and `--timeout-ms`",
    r"(timeout_ms|settings\[\]\.value) was 120000, and is 300000": "set `--max-tokens` and `--timeout-ms`",
    r"planner_max_tokens was 256": "set `planner_max_tokens`",
    r"supported_protocol_versions was": "list only the versions that you want in `supported_protocol_versions`",
    r'^reason "What did .*\.(generation|usage\.run)\.': "Use `--prompts short` to keep the earlier prompts",
    r'^reason facts .*(samples was|no longer prints r\.\w+ +\w+ +")': "Do not rely on the number of samples",
    r"--candidate report\.md: no longer prints claimed:": "read `--format json` instead",
    r"statement was 'US \| 40%', and is 'Region: US \| Share: 40%'": "Match rows by their `location`",
    r"^reason verify signed\.json --key ci\.pub: result\.required_open was 0": "Test `valid` before",
    r"^inquire: .*stop_reason was 'nothing_new', and is 'settled'": "Accept that `stop_reason`",
    r"no longer so: .*\.file\.(sha256|size) is required": "Treat those two fields as optional",
}
# These were in the signature, for the command line's use, and never in the manual.
UNDOCUMENTED = re.compile(r"reason\.verify\((confined|trusted|web)\b")
PAGES = [
    *("README", "asking", "batch", "capture", "checks", "configuration", "contracts", "cookbook", "evidence"),
    *("getting-started", "install", "library", "python", "reports", "resolvers", "serve", "sessions", "trust", "web"),
]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TAKES_FORMAT = re.compile(r"(?:^|&& )reason (?!capture|batch|serve|--version)")
# What differs from one run to the next, or is a sentence for people.
INCIDENTAL = {"cli_version", "head", "latency_ms", "elapsed_ms", "message", "hint", "what_failed"}
INCIDENTAL |= {"current_fingerprint", "stored_fingerprint"}
CLOCK_OR_DISK = re.compile(r"\b\d{6,}\b")
# The reports that these examples make hold the time.
TIMED = r"-e (old=base/|run\.json).*\.file\.(sha256|size) was"
# Loading every plugin of the tests' own environment would take most of the time.
QUICK_PYTEST = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "pytest_cov.plugin"}


def text_of(page):
    require_release()
    return (SOURCE / ("README.md" if page == "README" else f"docs/{page}.md")).read_text()


def assert_only_gains(differences):
    faults = [each for each in differences if not any(re.search(pattern, each) for pattern in (*GAINS, TIMED))]
    assert not faults, "\n".join(faults)


def test_each_gain_has_its_upgrade_step():
    changelog = " ".join((PROJECT / "CHANGELOG.md").read_text().split())
    assert [words for words in GAINS.values() if words not in changelog] == []


def test_no_page_with_examples_is_left_out():
    names = ["README", *(path.stem for path in sorted((SOURCE / "docs").glob("*.md")))]
    assert [name for name in names if re.search("```(console|pycon)", text_of(name))] == PAGES


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    require_release()
    folder = tmp_path_factory.mktemp("demo")
    shutil.copytree(SOURCE / "fixtures/demo", folder, dirs_exist_ok=True)
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=junit.xml"], cwd=folder, capture_output=True)
    return folder


def scripted_reply(request):
    if is_audit(request) or "Sentences:" in request["messages"][-1]["content"]:
        return ["len(orders) == 8", ""]
    return ["sum(r.amount for r in orders if r.region == 'EU')"]


def prepared(shell, demo, model=None, reply=scripted_reply):
    shutil.copytree(demo, shell.folder, dirs_exist_ok=True)
    if model:
        model.says(reply)
        run = {"provider": "openai-compatible", "base_url": model.url, "model": "scripted"}
        shell.write(f"{shell.env['REASON_HOME']}/config.json", {"schema_version": "reason-config-v1", "run": run})
    return shell


def run_line(shell, line, stderr=subprocess.STDOUT):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": stderr}
    return subprocess.run(
        line, shell=True, cwd=shell.folder, env=shell.env | QUICK_PYTEST, text=True, timeout=120, **pipes
    )


def transcript(shell, text, *, as_json):
    """Each command of a page, with what the page shows, its exit code and its output."""
    status, ran = 0, []
    for language, title, body in BLOCK.findall(text):
        if title:
            shell.write(title, body)
        for command, shown in COMMAND.findall(body) if language == "console" else ():
            flag = " --format json" if as_json and TAKES_FORMAT.search(command) else ""
            done = run_line(
                shell, f"(exit {status}); {command}{flag}", subprocess.PIPE if as_json else subprocess.STDOUT
            )
            status = done.returncode
            ran.append((command, shown, status, done.stdout.replace(str(shell.folder), "FOLDER")))
    return ran


def documents(command, output):
    if command.startswith("reason batch"):
        return [json.loads(line) for line in output.splitlines()]
    return json.loads(CLOCK_OR_DISK.sub("0", output)) if TAKES_FORMAT.search(command) else None


def printed_differences(command, shown, output):
    """Lines may be added. One that the manual shows, and that is no longer printed in its place, is a difference."""
    rest = iter(output.splitlines())
    for line in (line for line in shown.splitlines() if line != "..."):
        ahead = list(rest)
        fits = [doctest.OutputChecker().check_output(line, each, doctest.ELLIPSIS) for each in ahead]
        if not any(fits):
            yield f"{command}: no longer prints {line.strip()}"
        rest = iter(ahead[fits.index(True) + 1 :] if any(fits) else ahead)


def differences_in(text, tmp_path, demo, model=None):
    shells = released_shell(tmp_path / "old"), Shell(tmp_path / "new"), Shell(tmp_path / "printed")

    def run(shell):
        return transcript(prepared(shell, demo, model), text, as_json=shell is not shells[-1])

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, shells))
    assert runs[0]
    for (command, shown, status, before), (*_, json_status, after), (*_, text_status, output) in zip(
        *runs, strict=True
    ):
        if not status == json_status == text_status:
            yield f"{command}: exited {status}, and now {json_status} or {text_status}"
        yield from printed_differences(command, shown, output)
        for path, was, now in lost(documents(command, before), documents(command, after), INCIDENTAL):
            yield f"{command}: {path} was {was!r}, and is {now!r}"


@pytest.mark.parametrize("page", [page for page in PAGES if page != "python"])
def test_console_examples(page, tmp_path, demo, model):
    differences = differences_in(text_of(page), tmp_path, demo, model if page == "asking" else None)
    assert_only_gains(differences)


def test_python_examples(shell, demo, monkeypatch):
    monkeypatch.chdir(prepared(shell, demo).folder)
    blocks = "".join(body for language, _, body in BLOCK.findall(text_of("python")) if language == "pycon")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(blocks, {}, "python.md", None, 0))
    assert (outcome.failed, outcome.attempted) == (0, 8)


@pytest.mark.parametrize("page", ["install", "investigation", "mcp"])
def test_configuration_examples(page, shell):
    """These are the ones that no console example uses."""
    (body,) = [
        body for _, _, body in BLOCK.findall(text_of(page)) if body.startswith("{") and "reason-config-v1" in body
    ]
    shell.write(f"{shell.env['REASON_HOME']}/config.json", body.replace("AAAAC3...", "AAAAC3NzaC1lZDI1NTE5"))
    before, after = (each.run("config", "--format", "json") for each in (released_shell(shell.folder), shell))
    assert (before.returncode, after.returncode) == (0, 0)
    settings = [json.loads(each.stdout)["result"]["settings"] for each in (before, after)]
    differences = lost(*({each["key"]: each["value"] for each in listed} for listed in settings))
    assert_only_gains(f"config: {path} was {was!r}, and is {now!r}" for path, was, now in differences)


def any_reply(request):
    ideas = [{"statement": f"There are {n} rows.", "checks": [f"len(events) == {n}"], "builds_on": ""} for n in (1, 2)]
    replies = {
        "Propose": {"conjectures": ideas},
        "Test": {"objection": "", "checks": []},
        "Criticise": {"criticisms": []},
        "Reply": {"replies": []},
        "Close": {"summary": "That is why."},
    }
    role = request["messages"][0]["content"].split()[0]
    return replies.get(role) or claiming("len(orders) == 8", "There are 8 orders.")(request)


@pytest.mark.parametrize("page", ["think", "inquire"])
def test_shell_examples_that_need_a_model(page, tmp_path, demo, model):
    """The manual shows no output for these, and what a model is asked has changed, so only the outcome is compared."""
    lines = "".join(body for language, _, body in BLOCK.findall(text_of(page)) if language == "sh").splitlines()

    def outcomes(shell):
        prepared(shell, demo, model, any_reply).write("events.csv", "id\n7\n")
        shell.write("changes.log", "Released.\n")
        runs = [run_line(shell, f"{line} --format json", subprocess.PIPE) for line in lines]
        results = [json.loads(done.stdout)["result"] | {"exit": done.returncode} for done in runs]
        outcome = {"exit", "verdict", "resolution", "stop_reason"}
        return [{key: each[key] for key in each.keys() & outcome} for each in results]

    before, after = outcomes(released_shell(tmp_path / "old")), outcomes(Shell(tmp_path / "new"))
    assert {each["exit"] for each in before} == {0}
    assert_only_gains(f"{page}: {path} was {was!r}, and is {now!r}" for path, was, now in lost(before, after))


def test_the_example_of_a_protocol_and_a_profile(shell, model):
    protocol, profile = (body for language, _, body in BLOCK.findall(text_of("think")) if language == "yaml")
    shell.write(f"{shell.env['REASON_HOME']}/protocols/premortem.yaml", protocol)
    arguments = "Should we split?", "--profile", shell.write("careful.yaml", profile), *model.says("It would fail.")
    code, thought = shell.json("think", *arguments)
    assert (code, [each["protocol"] for each in thought["runs"]]) == (0, ["premortem", "brutalhonesty"])


def test_a_gate_that_the_release_wrote_still_passes_and_stops_a_change(shell):
    shell.write("pytest.ini", "[pytest]\n")
    shell.write(".gitignore", "__pycache__\n.pytest_cache\n")
    shell.write("test_a.py", "def test_a():\n    pass\n\n\ndef test_b():\n    pass\n")
    commit = "git add . && git -c user.name=a -c user.email=a@example.com commit -qm"
    written = run_line(released_shell(shell.folder), f"git init -qb main && {commit} a && reason init && {commit} b")
    assert written.returncode == 0, written.stdout
    gate = "sh reason.sh main && reason check --input reason.toml"
    assert run_line(shell, gate).returncode == 0
    shell.write("test_a.py", "def test_a():\n    pass\n")
    assert run_line(shell, gate).returncode == 3
    # The upgrade step, for the action and the pre-commit hook.
    assert "reason init --force" in shell.run("gate").stderr
    assert run_line(shell, "reason init --force && reason gate").returncode == 3


def test_every_command_flag_and_python_name_is_still_there(shell):
    def names(program):
        command = [program.python, "-P", Path(__file__).with_name("interface.py")]
        return set(json.loads(subprocess.check_output(command, cwd=program.folder, env=program.env)))

    before = names(released_shell(shell.folder))
    assert {"reason session fork --new-id VALUE", "reason.load(files)", "reason check --fail-on reject"} <= before
    assert [name for name in sorted(before - names(shell)) if not UNDOCUMENTED.match(name)] == []


def promises(schema, root, path, within=()):
    """Each field, type and listed value of a schema, and each field that it requires."""
    if not isinstance(schema, dict):
        return
    if (reference := schema.get("$ref")) and reference not in within:
        yield from promises(root["$defs"][reference.rpartition("/")[2]], root, path, (*within, reference))
    types = schema.get("type", [])
    yield from (f"{path} may be of type {each}" for each in ([types] if isinstance(types, str) else types))
    yield from (f"{path} may be {value}" for value in schema.get("enum", [schema.get("const")]) if value is not None)
    yield from (f"{path}.{name} is required" for name in schema.get("required", ()))
    for name, field in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from promises(field, root, f"{path}.{name}", within)
    for item in (schema.get("items"), schema.get("additionalProperties")):
        yield from promises(item, root, f"{path}[]", within)
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from promises(choice, root, path, within)


def broken_promises(before, after, name):
    old, new = set(promises(before, before, name)), set(promises(after, after, name))
    assert old
    yield from (f"no longer so: {each}" for each in sorted(old - new))
    # A field that was optional, or a new one in an object that was there, would refuse what used to be taken.
    required = (each for each in sorted(new - old) if each.endswith(" is required"))
    yield from (f"now so: {each}" for each in required if f"{each.rpartition('.')[0]} may be of type object" in old)


def test_every_json_field_is_still_there():
    require_release()
    differences = []
    for path in sorted((SOURCE / "schemas").iterdir()):
        before, after = (json.loads(each.read_text()) for each in (path, PROJECT / "schemas" / path.name))
        differences += broken_promises(before, after, path.name.partition(".")[0])
    assert_only_gains(differences)


def offered(shell):
    """The schemas of a server's routes and MCP tools, its resources, and its answers to the manual's calls."""
    with closing(Served(shell, "-e", "orders.csv")) as served:

        def mcp(method):
            headers = {"accept": "application/json, text/event-stream", "mcp-protocol-version": "2025-11-25"}
            reply = served.client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method}, headers=headers)
            return json.loads(reply.text[reply.text.index("{") :])["result"]

        schemas = {}
        for route, methods in served.client.get("/openapi.json").json()["paths"].items():
            bodies = {"request": methods["post"]["requestBody"], "reply": methods["post"]["responses"]["200"]}
            schemas |= {
                f"{route} {side}": body["content"]["application/json"]["schema"] for side, body in bodies.items()
            }
        schemas |= {f"tool {tool['name']}": tool["inputSchema"] for tool in mcp("tools/list")["tools"]}
        checked = served("check", claims=["len(orders) == 8", "len(orders) == 9"], artifact=True)
        answers = {
            "resources": {each["uri"]: True for each in mcp("resources/list")["resources"]},
            "check": checked,
            "verify": served("verify", artifact=checked["artifact"]),
            "facts": served("facts", expression="len(orders)"),
            "refusals": [served.post("result", id="none")[0], served.post("ask", question="How many?")[0]],
        }
        return schemas, answers


def test_every_route_and_tool_is_still_there(shell, demo):
    shells = released_shell(shell.folder), prepared(shell, demo)
    with ThreadPoolExecutor() as pool:
        (schemas, answers), (new_schemas, new_answers) = pool.map(offered, shells)
    assert {"/v1/check request", "tool check"} <= schemas.keys() <= new_schemas.keys()
    differences = [each for name in schemas for each in broken_promises(schemas[name], new_schemas[name], name)]
    differences += (f"{path} was {was!r}, and is {now!r}" for path, was, now in lost(answers, new_answers, INCIDENTAL))
    assert_only_gains(differences)
