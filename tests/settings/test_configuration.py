import shutil
import stat
from pathlib import Path

import pytest

from tests.support import FIXTURES

PROJECT = ".reason/config.json"
CHECK = "check", "n == 1"


def config(**blocks):
    return {"schema_version": "reason-config-v1"} | blocks


def write_user(shell, content, name="config.json"):
    return shell.write(Path(shell.env["REASON_HOME"], name), content)


def test_layers_merge_by_field_and_say_where_each_came_from(shell):
    write_user(shell, config(run={"provider": "groq", "model": "a", "max_tokens": 5, "format": "json"}))
    shell.write(PROJECT, config(run={"max_tokens": 6}))
    shell.write("c.json", config(run={"provider": "mistral"}))
    settings = {s["key"]: (s["value"], s["source"]) for s in shell.json("config", "--config", "c.json")[1]["settings"]}
    assert settings["run.max_tokens"] == (6, "project")
    assert settings["run.provider"] == ("mistral", "explicit")
    assert "run.model" not in settings
    assert '"config_sources": [\n        "user",\n        "project"' in shell.run(*CHECK).stdout
    assert shell.run(*CHECK, "--no-config").stdout.startswith("? n == 1")
    assert shell.run(*CHECK, "--format", "human").stdout.startswith("? n == 1")
    assert shell.run(*CHECK, "--no-config", "--config", "c.json").returncode == 2


TOOL = {"server_id": "s", "tool": "t", "source": "s", "allowed_tools": ["t"], "read_only": True}
TOOL |= {"resolver_class": "evidence_acquisition"}


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ({"run": {"api_key": "sk-hunter2"}}, "run.api_key: a secret cannot be configured"),
        ({"run": {"modle": "a"}}, 'did you mean "model"?'),
        ({"run": {"max_tokens": 0}}, "use 1 or more"),
        ({"run": {"input_cost_per_million": 1}}, "or none"),
        ({"run": {"base_url": "https://me:sk-hunter2@example.com"}}, "cannot hold a secret"),
        ({"resolution": {"mcp_remote_readonly": TOOL | {"endpoint": "http://example.com"}}}, "use an https address"),
        ({"resolution": {"mcp_readonly": TOOL | {"program": "x", "allowed_tools": []}}}, "must list the tool"),
        ({"resolution": {"mcp_readonly": TOOL | {"program": "x", "read_only": False}}}, "must be true"),
        (
            {
                "resolution": {
                    "mcp_readonly": TOOL | {"program": "x", "fixed_arguments": {"a": [{"Auth-Token": "sk-hunter2"}]}}
                }
            },
            "a secret cannot be configured",
        ),
        ({"resolution": {"mcp_readonly": TOOL | {"program": "x"}, "external_command": {"program": "x"}}}, "not both"),
        ({"resolution": {"investigation": {"capabilities": [{"kind": "shell"}]}}}, "choose from"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_repeated(shell, blocks, cause):
    code, result = shell.json(*CHECK, "--config", shell.write("c.json", config(**blocks)))
    assert (code, result["failure"]["failure_class"]) == (1, "configuration")
    assert cause in result["failure"]["message"]
    assert "hunter2" not in str(result)


def ran(shell, *arguments):
    (shell.folder / "ran").unlink(missing_ok=True)
    failure_class = shell.json(*CHECK, *arguments)[1]["failure"]["failure_class"]
    assert (failure_class == "project_trust") != (shell.folder / "ran").exists()
    return failure_class != "project_trust"


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ({"program": "./go.sh"}, "go.sh"),
        ({"program": "sh", "args": ["go.sh"]}, "go.sh"),
        ({"program": "sh", "args": ["-c", "true && ./go.sh"]}, "go.sh"),
        ({"program": "sh", "args": ["-c", "cd tools && sh go.sh"]}, "tools/go.sh"),
        ({"program": "python", "args": ["-m", "pkg.go"]}, "pkg/go.py"),
    ],
)
@pytest.mark.slow
def test_a_project_runs_nothing_until_trusted_and_an_edit_ends_the_trust(shell, command, script):
    text = "open('ran', 'w')\n" if script.endswith(".py") else f"#!/bin/sh\ntouch {shell.folder}/ran\n"
    (shell.folder / shell.write(script, text)).chmod(0o755)
    shell.write(PROJECT, config(resolution={"external_command": command}))
    assert not ran(shell)
    assert ran(shell, "--config", PROJECT)
    assert shell.json("trust add")[1]["state"] == "trusted"
    assert ran(shell)
    shell.write(script, text + "# edited\n")
    assert not ran(shell)
    shell.write(script, text)
    shell.write(PROJECT, config(resolution={"external_command": command | {"timeout_ms": 9_999}}))
    assert shell.json("trust status")[1]["state"] == "stale"


def test_an_address_needs_trust_and_a_trusted_command_never_gets_it(shell):
    shell.write(PROJECT, config(run={"base_url": "https://example.com"}))
    assert not ran(shell)
    assert shell.json("config")[1]["sources"][1]["state"] == "untrusted"
    shell.run("trust", "add")
    assert stat.S_IMODE(Path(shell.env["REASON_HOME"], "project-trust.json").stat().st_mode) == 0o600
    assert [p["project_path"] for p in shell.json("trust list")[1]["projects"]] == [str(shell.folder)]
    assert (shell.json("trust revoke")[1]["revoked"], ran(shell)) == (1, False)
    shell.write(
        PROJECT, config(resolution={"trusted_command": {"program": "true", "trusted": True, "verifier_id": "v"}})
    )
    assert (shell.run("trust", "add").returncode, ran(shell)) == (1, False)


def test_the_stored_samples_open(shell):
    shutil.copytree(FIXTURES / "formats" / "config-v1", shell.env["REASON_HOME"])
    assert {"key": "run.max_tokens", "value": 512, "source": "user"} in shell.json("config")[1]["settings"]
    assert [project["project_path"] for project in shell.json("trust list")[1]["projects"]] == ["/srv/shop"]
