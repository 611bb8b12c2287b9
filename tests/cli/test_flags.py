"""What the flags of the commands that ask and check do, and that no flag is without a test."""

import itertools
import re
import socket
import sys
import threading
from urllib.parse import urlsplit

import click
import pytest

from reason.cli.app import app
from tests.support import PROJECT

QUESTION = "What is twice the price?"
ASK = QUESTION, "--fact", "price=21"
# Has nothing to offer, and says so in about 100 bytes.
RESOLVER = """
import json
print(json.dumps({"schema_version": "reason-external-resolver-response-v1", "contribution": {"kind": "no_result"}}))
"""


def commands(command, name):
    """Each command by its full name. `models` is no group, so it is asked for its subcommand as a user would."""
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")
    elif name == "reason models":
        yield f"{name} qualify", command.make_context("models", ["qualify"], resilient_parsing=True).command


def test_every_visible_flag_is_in_a_test():
    tests = PROJECT / "tests"
    files = [path for path in tests.rglob("test_*.py") if not path.is_relative_to(tests / "benchmarks")]
    text = "\n".join(path.read_text("utf-8") for path in files)
    # A short flag must be a string of its own, since a dash and a letter are common in other text.
    used = {*re.findall(r"(?<![\w-])--\w[\w-]*", text), *re.findall(r'"(-\w)"', text)}
    found = dict(commands(app, "reason"))
    assert found["reason models qualify"] is not found["reason models"]
    assert "reason session continue" in found
    untested = [
        f"{name} {flag}"
        for name, command in found.items()
        for option in command.params
        if isinstance(option, click.Option) and not option.hidden
        for spellings in (option.opts, option.secondary_opts)
        for flag in spellings
        if flag.startswith("--") and used.isdisjoint([flag, *(short for short in spellings if len(short) == 2)])
    ]
    assert untested == []


def test_every_command_and_visible_option_has_help():
    found = dict(commands(app, "reason"))
    options = [(name, each) for name in found for each in found[name].params if isinstance(each, click.Option)]
    assert [name for name, command in found.items() if not command.help] == []
    assert [f"{name} {each.opts[-1]}" for name, each in options if not (each.help or each.hidden)] == []


def test_help_leads_with_the_three_jobs(shell):
    assert re.findall(r"^    reason (\S+)", shell.run("--help").stdout, re.MULTILINE) == [
        "init",
        "gate",
        "check",
        '"What',
    ]


@pytest.mark.parametrize("flag", ["--verbose", "--diagnostic-trace"])
def test_failed_claims_are_shown_on_stderr_alone(shell, model, flag):
    done = shell.run("ask", *ASK, *model.says(["price * 2 == 999"]), flag)
    assert (done.returncode, "999" in done.stdout, "price * 2 == 999" in done.stderr) == (0, False, True)


def test_the_flags_of_other_v1_tools_are_taken_and_the_gate_is_the_same(shell, model):
    flags = *model.says(["price * 2", "price == 999"]), "--safety-profile", "legacy-v1", "--ephemeral"
    _, result = shell.json("ask", *ASK, *flags, env={"REASON_HOME": str(shell.folder / "home")})
    assert (result["safety_runtime"]["profile"], result["finalization"]["status"]) == (
        "legacy-v1",
        "qualified_partial_answer",
    )
    assert list(shell.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("flag", "limit", "kind"), [("--timeout-ms", 100, "timeout"), ("--max-seconds", 1, "usage_budget_exceeded")]
)
def test_a_time_limit_ends_the_wait_for_a_model(shell, model, flag, limit, kind):
    over = threading.Event()

    def held_back(_):
        """It answers well within the default limit, so only the flag can make the command fail."""
        over.wait(30)
        return ["price * 2"]

    model.server.handle_error = lambda *_: None
    code, result = shell.json("ask", *ASK, *model.says(held_back), flag, limit)
    over.set()
    assert (code, result.get("failure", {}).get("failure_class")) == (1, kind)


def resolved(shell, script, *flags):
    """The exit code, and the class of any failure, of a check that needs the resolver."""
    resolver = "--resolver-command", sys.executable, "--resolver-arg", shell.write("resolver.py", script)
    code, result = shell.json("check", "pump.bar < 4", *resolver, *flags)
    return code, result.get("failure", {}).get("failure_class")


def test_a_time_limit_ends_the_wait_for_a_resolver(shell):
    within_the_default = f"import threading; threading.Event().wait(10)\n{RESOLVER}"
    assert resolved(shell, within_the_default, "--resolver-timeout-ms", 50) == (1, "timeout")


def test_a_resolver_may_print_only_so_much(shell):
    assert resolved(shell, RESOLVER, "--resolver-max-response-bytes", 200, "--max-resolution-attempts", 1) == (4, None)
    assert resolved(shell, RESOLVER, "--resolver-max-response-bytes", 50) == (1, "protocol")


def test_depth_sets_how_many_passages_the_model_is_shown(shell, model):
    for number in range(20):
        shell.write(f"docs/{number}.txt", f"The mast at site{number} is {300 + number} metres tall.")
    assert shell.run("library", "add", "docs", "--keywords").returncode == 0
    shell.run("ask", "How tall is the mast?", "--library", "--depth", "deep", *model.says([]))
    assert len(set(re.findall(r"site\d+", model.prompt(0)))) == 10


def test_an_inquiry_that_could_go_on_stops_after_its_cycles(shell, model):
    bounds = itertools.count(100)

    def always_a_new_idea(request):
        if not request["messages"][0]["content"].startswith("Propose"):
            return {"objection": "None.", "checks": []}
        bound = next(bounds)
        return {"conjectures": [{"statement": f"It is over {bound}.", "checks": [f"price > {bound}"], "builds_on": ""}]}

    flags = model.says(always_a_new_idea)
    _, first = shell.json("inquire", "Why so dear?", "--fact", "price=21", "--id", "why", *flags, "--cycles", 1)
    _, second = shell.json("session continue", "why", *flags, "--cycles", 2)
    assert [(each["stop_reason"], each["cycles"]) for each in (first, second)] == [
        ("cycle_limit", 1),
        ("cycle_limit", 3),
    ]


def test_the_temperature_reaches_the_model(shell, model):
    protocol = shell.write("terse.toml", 'id = "terse"\n[[steps]]\nid = "only"\nprompt_template = "Be brief."\n')
    shell.run("think", "Why?", "--protocol", protocol, "--temperature", 0.25, *model.says("Because."))
    assert model.requests[0]["temperature"] == 0.25


def test_a_server_listens_at_the_host_that_it_is_given(serve):
    address = urlsplit(serve("--host", "127.0.0.2").url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        assert connection.getpeername()[0] == "127.0.0.2"


def test_the_effort_reaches_the_model(shell, model):
    shell.run("ask", *ASK, "--effort", "low", *model.says(["price * 2"]))
    assert model.requests[0]["reasoning_effort"] == "low"


def test_the_working_of_a_profile_is_shown_on_request(shell, model):
    thinking = "think", "Why?", "--profile", "quick", *model.says("Because.")
    assert ["laserlogic: " in shell.run(*thinking, *more).stdout for more in ([], ["--steps"])] == [False, True]
