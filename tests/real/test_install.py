"""The product as users get it: installed outside the checkout, from a wheel and from git, then updated and removed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.real.test_keyring import WITH_KEYRING, beside_keyring
from tests.serving import Served
from tests.support import FIXTURES, PROJECT
from tests.test_docs import run_examples

pytestmark = pytest.mark.real

NEWEST = PROJECT / "build/python/bin/python"
INSTALLERS = PROJECT / "build/installers/bin"
VERSIONS = "contracts/reason_contracts/__init__.py"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """This code as v1.0, then v1.1, both signed; v1.2 signed by a stranger; v1.3 unsigned; and v1.0 again as v1.4."""
    folder, keys = tmp_path_factory.mktemp("origin"), tmp_path_factory.mktemp("keys")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=PROJECT).splitlines():
        if (PROJECT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, folder / name)
    for name in ("owner", "stranger"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gpg.format=ssh"]
    run(*git, "init")
    for version, signer in {"1.0": "owner", "1.1": "owner", "1.2": "stranger", "1.3": None}.items():
        lines = (folder / VERSIONS).read_text().splitlines(keepends=True)
        (folder / VERSIONS).write_text(
            "".join(f'__version__ = "{version}"\n' if "__version__" in x else x for x in lines)
        )
        run(*git, "add", ".")
        run(*git, "commit", "-m", version)
        run(*git, "tag", *(["-u", keys / signer, "-m", version] if signer else []), f"v{version}")
    run(*git, "tag", "v1.4", "v1.0")
    return folder, (keys / "owner.pub").read_text().strip()


@pytest.fixture
def outside(shell):
    """A shell whose `reason` is whichever gets installed into ./bin or ./venv."""
    places = {
        "PIPX_HOME": "pipx",
        "PIPX_BIN_DIR": "bin",
        "PIPX_MAN_DIR": "man",
        "UV_TOOL_DIR": "uv",
        "UV_TOOL_BIN_DIR": "bin",
    }
    shell.env |= {name: str(shell.folder / place) for name, place in places.items()}
    path = [shell.folder / "bin", shell.folder / "venv/bin", INSTALLERS, *os.environ["PATH"].split(os.pathsep)]
    shell.env["PATH"] = os.pathsep.join(str(each) for each in path if Path(each) != Path(sys.executable).parent)
    shell.env.pop("PYTHONPATH", None)
    return shell


@pytest.mark.parametrize("python", [sys.executable, NEWEST], ids=["oldest", "newest"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_readme_think_and_the_page(outside, origin, model, python, source):
    shell, uv = outside, INSTALLERS / "uv"
    run(uv, "venv", "--python", python, shell.folder / "venv")
    wanted = f"git+{origin[0].as_uri()}@v1.0"
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", shell.folder / "dist", origin[0])
        [wanted] = shell.folder.glob("dist/*.whl")
    shell.python = shell.folder / "venv/bin/python"
    run(uv, "pip", "install", "--python", shell.python, wanted)
    shutil.copytree(FIXTURES / "demo", shell.folder, dirs_exist_ok=True)
    subprocess.run(
        [sys.executable, "-m", "pytest", "test_shop.py", "--junitxml=junit.xml"], cwd=shell.folder, capture_output=True
    )
    # The README's gate runs the demo's tests.
    run(uv, "pip", "install", "--python", shell.python, "pytest", "pytest-cov")
    run_examples(PROJECT / "README.md", shell, model)
    Path(shell.env["REASON_HOME"], "config.json").unlink()
    assert shell.json("think", "Why?", "--profile", "quick", *model.says("Because."))[1]["stop_reason"] == "completed"
    assert shell.json("library add", "orders.csv")[1]["added"] == 1
    assert (
        shell.json("session start", "Eight?", "-e", "orders.csv", "--check", "len(orders) == 8")[1]["verdict"]
        == "accept"
    )
    server = Served(shell, "-e", "orders.csv")
    try:
        assert all(httpx2.get(server.url + path, trust_env=False).is_success for path in ("/", "/page.js", "/page.css"))
        assert "All checks hold" in server.client.post("/view/check", json={"claims": ["len(orders) == 8"]}).text
    finally:
        server.close()


@pytest.mark.parametrize("installer", ["pip", "pipx", "uv"])
def test_update_roll_back_and_uninstall(outside, origin, installer):
    shell, wanted = outside, f"git+{origin[0].as_uri()}@v1.0"
    if installer == "pip":
        run(sys.executable, "-m", "venv", shell.folder / "venv")
    commands = {"pip": ["pip", "install"], "pipx": ["pipx", "install"], "uv": ["uv", "tool", "install"]}
    run(*commands[installer], wanted, env=shell.env)

    def reason(*arguments):
        done = subprocess.run(
            ["reason", *arguments, "--format", "json"], env=shell.env, input="", capture_output=True, text=True
        )
        return done.returncode, json.loads(done.stdout)["result"] if done.stdout else None

    def version():
        return run("reason", "--version", env=shell.env).split()[1]

    home = Path(shell.env["REASON_HOME"])
    shell.write(home / "config.json", {"schema_version": "reason-config-v1", "update": {"signer": origin[1]}})
    shell.write(home / "mine.txt", "not reason's")
    planned = reason("update", "--check", "--version", "1.1")[1]
    commit = run("git", "-C", origin[0], "rev-parse", "v1.1^{commit}").strip()
    assert [planned[key] for key in ("installer", "commit", "signature")] == [installer, commit, "verified"]
    assert [reason("update", "--yes", "--no-config", "--version", v)[0] for v in ("1.2", "1.3", "1.4", "9")] == [1] * 4
    assert (reason("update", "--version", "1.1")[0], version()) == (2, "1.0")
    assert (reason("update", "--version", "1.1", "--yes")[1].get("applied"), version()) == (True, "1.1")
    assert reason("update", "--version", "1.0", "--yes")[0] == 1
    assert (reason("update", "--rollback", "1.0", "--yes")[1].get("applied"), version()) == (True, "1.0")

    reason("session", "start", "Kept?", "--id", "kept")
    assert len(reason("uninstall", "--dry-run", "--purge-data")[1]["data"]) == 2
    purging = installer == "uv"
    assert reason("uninstall", "--yes", *["--purge-data"] * purging)[1]["binary_removed"]
    assert not list(shell.folder.glob("**/bin/reason"))
    left = sorted(path.name for path in home.rglob("*") if path.is_file())
    assert left == (["mine.txt"] if purging else ["config.json", "kept.sqlite", "mine.txt"])


COMPLETING = {
    "bash": """eval "$(reason completions bash)"; COMP_WORDS=(reason library se); COMP_CWORD=2
        _reason_completion reason; echo $COMPREPLY""",
    "fish": "reason completions fish | source; complete -C 'reason library se'",
    "zsh": """compdef() {}; _describe() { echo ${(P)3} }; eval "$(reason completions zsh)"
        words=(reason library se); CURRENT=3; _reason_completion""",
}


@pytest.mark.parametrize("program", COMPLETING)
def test_completions(shell, program):
    assert run(program, "-c", COMPLETING[program], env=shell.env).startswith("search")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("library se", "search"), ("check --cand", "--candidate"), ("check -e my", "'./my file.csv'")],
)
def test_completions_in_powershell(shell, typed, offered):
    shell.write("my file.csv", "")
    line = f"reason {typed}"
    script = f"""reason completions powershell | Out-String | Invoke-Expression
        (TabExpansion2 '{line}' {len(line)}).CompletionMatches.CompletionText"""
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    assert run("pwsh", "-NoProfile", "-Command", script, env=shell.env | quiet, cwd=shell.folder).strip() == offered


def test_an_openpgp_signer_and_a_kept_extra(outside, origin, tmp_path_factory):
    shell, clone = outside, outside.folder / "clone"
    shell.env["GNUPGHOME"] = str(tmp_path_factory.mktemp("gpg"))
    prints = {}
    for name in ("owner", "stranger"):
        run("gpg", "--batch", "--passphrase", "", "--quick-generate-key", name, "ed25519", env=shell.env)
        prints[name] = re.search(r"fpr:+(\w+)", run("gpg", "--with-colons", "-k", name, env=shell.env))[1]
    run("git", "clone", origin[0], clone)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "tag", "--force", "-u", "owner", "-m", "1.1", "v1.1", "v1.1^{commit}", env=shell.env)
    run("gpgconf", "--kill", "all", env=shell.env)
    run("uv", "tool", "install", f"reason-harness[bedrock] @ git+{clone.as_uri()}@v1.0", env=shell.env)

    def update(signer):
        config = shell.write("c.json", {"schema_version": "reason-config-v1", "update": {"signer": signer}})
        command = ["reason", "update", "--version", "1.1", "--yes", "--config", config]
        return subprocess.run(command, env=shell.env, cwd=shell.folder, capture_output=True).returncode

    assert [update(signer) for signer in (prints["stranger"], origin[1], prints["owner"])] == [1, 1, 0]
    run(shell.folder / "uv/reason-harness/bin/python", "-c", "import botocore")


@pytest.mark.skipif(not WITH_KEYRING.exists(), reason="with-keyring is not beside the project")
def test_keys_go_only_when_asked_for(outside, origin):
    install = f"uv tool install -q git+{origin[0].as_uri()}@v1.0"
    status = f"{sys.executable} -m reason auth status groq --format json"
    commands = ["reason auth login groq --stdin", "reason uninstall --yes", status, install]
    outputs = beside_keyring(outside, install, *commands, "reason uninstall --yes --purge-credentials", status)
    assert [json.loads(outputs[n])["result"]["providers"][0]["os_store"] for n in (3, 6)] == ["present", "missing"]
