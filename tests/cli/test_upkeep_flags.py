"""What the flags of the upkeep commands do, with stand-ins for the keyring, the browser and the installer."""

import os
import pty
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

KEYRING = """
from pathlib import Path
from keyring.backend import KeyringBackend

class OneKey(KeyringBackend):
    priority = 1
    def get_password(self, service, name):
        return Path("key.txt").read_text() if Path("key.txt").exists() else None
    def set_password(self, service, name, secret):
        Path("key.txt").write_text(secret)
"""
# The embeddings extra, as far as loading a model. Each file that it is given is logged.
EMBEDDINGS = {
    "huggingface_hub/__init__.py": "def hf_hub_download(model, name, **_): return f'hub/{model}/{name}'",
    "huggingface_hub/constants.py": "",
    "tokenizers.py": """
class Tokenizer:
    def from_file(path):
        print(path, file=open("loaded.txt", "a"), flush=True)
        return Tokenizer()
    def compile(self): return self
""",
    "onnxruntime.py": """
def disable_telemetry_events(): pass
def InferenceSession(path, **_):
    print(path, file=open("loaded.txt", "a"), flush=True)
    raise ValueError("no model")
""",
}


@pytest.fixture(autouse=True)
def stand_ins(shell):
    """Modules in ./lib and programs in ./bin come first. The keyring is the test's own, and no key is inherited."""
    shell.write("lib/ring.py", KEYRING)
    shell.env = {name: value for name, value in shell.env.items() if not name.endswith("_API_KEY")}
    for name, folder in (("PYTHONPATH", "lib"), ("PATH", "bin")):
        shell.env[name] = os.pathsep.join(filter(None, [str(shell.folder / folder), shell.env.get(name)]))
    shell.env["PYTHON_KEYRING_BACKEND"] = "ring.OneKey"


def program(shell, name, source):
    path = shell.folder / shell.write(f"bin/{name}", f"#!{sys.executable}\n{source}")
    path.chmod(0o755)
    return str(path)


def configure(shell, path=None, **blocks):
    path = path or Path(shell.env["REASON_HOME"], "config.json")
    shell.write(path, {"schema_version": "reason-config-v1", **blocks})


def test_only_the_configured_model_is_listed(shell):
    configure(shell, run={"provider": "groq", "model": "mine"})
    _, found = shell.json("models", "--configured")
    assert [(each["provider"], each["model"]) for each in found["models"]] == [("groq", "mine")]


@pytest.mark.parametrize(
    ("flags", "asks"), [([], True), (["--non-interactive"], False), (["--skip-live-check"], False)], ids=str
)
def test_setup_at_a_terminal_offers_a_live_check_unless_told_not_to(shell, model, flags, asks):
    command = [shell.python, "-m", "reason", "setup", *model.says({"ok": True}), *flags]
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:  # noqa: PTH123
        keys.write(b"y\n")
        done = subprocess.run(
            command, cwd=shell.folder, env=shell.env, stdin=stdin, capture_output=True, text=True, timeout=60
        )
    assert (done.returncode, "Try it" in done.stderr, bool(model.requests)) == (0, asks, asks)
    assert f"live check: {'passed' if asks else 'skipped'}" in done.stdout


def test_setup_replaces_a_stored_key_only_on_request(shell):
    key = shell.folder / shell.write("key.txt", "sk-old")
    setup = "setup", "--provider", "groq", "--model", "m", "--credential-stdin"
    assert (shell.run(*setup, stdin="sk-new").returncode, key.read_text()) == (1, "sk-old")
    assert (shell.run(*setup, "--replace-credential", stdin="sk-new").returncode, key.read_text()) == (0, "sk-new")


def test_a_project_in_another_folder_is_trusted_and_revoked(shell):
    configure(shell, "other/.reason/config.json", resolution={"external_command": {"program": sys.executable}})
    assert shell.json("trust add", "--project", "other")[1]["trusted"]
    _, status = shell.json("trust status", "--project", "other")
    assert (status["trusted"], status["config_path"]) == (True, str(shell.folder / "other/.reason/config.json"))
    assert shell.json("trust revoke", "--project", "other")[1]["revoked"] == 1


def test_signing_in_without_a_browser_prints_the_address_and_waits_only_so_long(shell, sites):
    oauth = {"issuer": sites.url(0), "client_id": "me"}
    oauth |= {"authorization_endpoint": sites.url(0, "/authorize"), "token_endpoint": sites.url(0, "/token")}
    remote = {"server_id": "s", "tool": "t", "source": "s", "allowed_tools": ["t"], "read_only": True}
    remote |= {"resolver_class": "evidence_acquisition", "endpoint": sites.url(0, "/mcp"), "oauth": oauth}
    configure(shell, resolution={"mcp_remote_readonly": remote})
    browser = program(shell, "browser", "open('opened.txt', 'w')")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    done = shell.run("mcp", "login", "--no-browser", "--wait", 1, "--port", port, env={"BROWSER": browser})
    assert (done.returncode, (shell.folder / "opened.txt").exists()) == (1, False)
    assert quote(f"http://127.0.0.1:{port}/callback", safe="") in done.stderr
    assert f"Sign in at {sites.url(0, '/authorize')}?" in done.stderr
    assert "nobody signed in within 1 s" in done.stderr


def test_an_update_that_changes_the_engine_needs_more_than_yes(shell):
    shell.write("origin/contracts/reason_contracts/__init__.py", '__version__ = "999"\nENGINE_VERSION = "999"\n')
    origin, installed = shell.folder / "origin", shell.folder / "installed.txt"
    shell.env |= {"GIT_CONFIG_GLOBAL": os.devnull}
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "999"], ["tag", "v999"]):
        subprocess.run([*git, *arguments], env=shell.env, check=True, capture_output=True)
    # This copy now seems to have come from that origin, by an installer that only notes what it is asked.
    record = "lib/reason_harness-1.dist-info"
    shell.write(f"{record}/METADATA", "Name: reason-harness\nVersion: 1\n")
    shell.write(f"{record}/INSTALLER", "uv")
    shell.write(f"{record}/direct_url.json", {"url": origin.as_uri(), "vcs_info": {"vcs": "git"}})
    program(shell, "uv", f"import sys; open({str(installed)!r}, 'w').write(sys.argv[-1])")

    done = shell.run("update", "--yes")
    assert (done.returncode, "the engine changes" in done.stderr, installed.exists()) == (1, True, False)
    shell.run("update", "--yes", "--allow-engine-change")
    assert installed.read_text().startswith(f"git+{origin.as_uri()}@")


@pytest.mark.parametrize(("name", "place"), [("mine", "{folder}/mine"), ("owner/other", "hub/owner/other")])
def test_the_embedding_model_is_loaded_from_its_folder_or_by_its_name(shell, name, place):
    for module, source in EMBEDDINGS.items():
        shell.write(f"lib/{module}", source)
    shell.write("mine/tokenizer.json", {})
    done = shell.run("library", "add", shell.write("a.txt", "Kittens need feeding."), "--embedding-model", name)
    place, loaded = place.format(folder=shell.folder), (shell.folder / "loaded.txt").read_text().splitlines()
    assert loaded == [f"{place}/tokenizer.json", f"{place}/onnx/model.onnx"]
    assert (done.returncode, f"{name} cannot be loaded" in done.stderr) == (1, True)
