"""`reason auth` against a real, throwaway Secret Service."""

import json
import subprocess

import pytest

from tests.support import PROJECT

WITH_KEYRING = PROJECT.parent / "shared" / "tools" / "with-keyring"
KEY = "sk-test-4f9a1c77e2"
LOCK = (
    "dbus-send --session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets"
    " org.freedesktop.Secret.Service.Lock array:objpath:/org/freedesktop/secrets/collection/login >/dev/null"
)

pytestmark = [
    pytest.mark.real,
    pytest.mark.skipif(not WITH_KEYRING.exists(), reason="with-keyring is not beside the project"),
]


def beside_keyring(shell, *commands):
    """Each command's output. The key is on standard input, for the first to read."""
    script = "\n".join(f"{{ {command}; }} >{number}.out" for number, command in enumerate(commands))
    env = {name: value for name, value in shell.env.items() if name not in ("GROQ_API_KEY", "DISPLAY")}
    env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.SecretService.Keyring"
    done = subprocess.run(
        [WITH_KEYRING, "bash", "-ec", script],
        cwd=shell.folder,
        env=env,
        input=KEY,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, KEY in done.stderr) == (0, False), done.stderr
    return [(shell.folder / f"{number}.out").read_text() for number in range(len(commands))]


def auth(arguments):
    return f"python -m reason auth {arguments} --format json"


def source(output):
    return json.loads(output)["result"]["providers"][0]["effective_source"]


def test_a_key_is_kept_and_removed(shell):
    read = "python -m keyring get reason provider:groq:account:default"
    login, kept, before, logout, after = beside_keyring(
        shell, auth("login groq --stdin"), read, auth("status groq"), auth("logout groq"), auth("status groq")
    )
    assert (kept.strip(), source(before), source(after)) == (KEY, "os_store", "missing")
    assert KEY not in login + before + logout + after


def test_a_locked_keyring_is_reported(shell):
    *_, status = beside_keyring(shell, auth("login groq --stdin"), LOCK, auth("status groq"))
    assert source(status) == "credential_store_unavailable"
