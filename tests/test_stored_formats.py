"""The samples that release 0.2.0 wrote. Later releases must open them as they are, so never write them again."""

import shutil
import subprocess

import pytest

from reason.library.index import FORMAT_VERSION as LIBRARY_VERSION
from reason.models.recording import load
from reason_contracts import ENGINE_VERSION
from reason_sessions.blobs import VERSION_WITH_PATCHES
from reason_sessions.store import FORMAT_VERSION as SESSION_VERSION
from tests.support import FIXTURES

FORMATS = FIXTURES / "formats"


def copy(name, shell):
    shutil.copytree(FORMATS / name, shell.folder, dirs_exist_ok=True)


def test_each_version_that_is_written_has_a_sample():
    written = {
        f"artifact-v1-engine-{ENGINE_VERSION}",
        f"session-v{SESSION_VERSION}-engine-{ENGINE_VERSION}",
        f"session-v{VERSION_WITH_PATCHES}",
        f"library-v{LIBRARY_VERSION}",
    }
    assert written - {folder.name for folder in FORMATS.iterdir()} == set()


@pytest.mark.parametrize("arguments", [("artifact.json",), ("signed.json", "--key", "ci.pub")], ids=["plain", "signed"])
def test_an_artifact_of_a_report_a_glob_and_a_private_file(shell, arguments):
    copy("artifact-v1-engine-2", shell)
    code, result = shell.json("verify", *arguments)
    assert (code, result["valid"], result["verdict"]) == (0, True, "accept")
    shell.write("report.md", "Revenue was 900.\n")
    assert shell.json("verify", *arguments)[0] == 1


def test_an_inquiry_with_its_account_and_notes(shell):
    copy("session-v1-engine-2", shell)
    code, result = shell.json("session inspect", "--store", "inquiry.sqlite", "--verify")
    assert (code, result["verification"]["valid"], result["inquiry"]["resolution"]) == (0, True, "one_survivor")
    assert "That is why." in str(result["inquiry"])
    notes = shell.json("session trace", "--store", "inquiry.sqlite")[1]["scratch"]
    assert notes[0]["text"] == "Gremlins come out at night."


def test_a_gate_file_with_its_record_and_artifact(shell):
    sample = FORMATS / "gate-v1"
    shell.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
    shell.env["GIT_CONFIG_GLOBAL"] = "/dev/null"
    for name in ("reason.toml", "passed.xml"):
        shell.write(name, (sample / name).read_bytes())
    # The artifact names its base, so this must give the very same commit.
    base = "git init -qb main && git add . && git -c user.name=a -c user.email=a@example.com commit -qm Base"
    subprocess.run(base, shell=True, cwd=shell.folder, env=shell.env, check=True)
    shell.write("notes.txt", (sample / "notes.txt").read_bytes())
    shell.write(".reason-gate/.gitignore", "*\n")
    shell.write(".reason-gate/gate.json", (sample / "gate.json").read_bytes())
    code, result = shell.json("verify", sample / "artifact.json")
    assert (code, result["verdict"], shell.run("gate").returncode) == (0, "accept", 0)


def test_a_recording_that_names_its_prompts_and_release():
    recording = load(FORMATS / "recording-v1" / "full-prompts.json")
    assert (recording.prompts, recording.cli_version) == ("full", "0.2.0")
    assert [call.completion.text for call in recording.calls] == ['["n"]'] * 2


def test_a_configuration_with_a_database(shell):
    settings = shell.json("config", "--config", FORMATS / "config-v1" / "with-databases.json")[1]["settings"]
    values = {each["key"]: each["value"] for each in settings}
    assert (values["run.prompts"], values["databases.shop.password_from"]) == ("outline", "SHOP_PASSWORD")
