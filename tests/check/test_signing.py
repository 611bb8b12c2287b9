import base64
import json
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from securesystemslib.dsse import Envelope
from securesystemslib.signer import SSlibKey

from tests.support import FIXTURES


@pytest.fixture
def signed(shell):
    for name in ("ci", "other"):
        for command in (f"genpkey -algorithm ed25519 -out {name}.pem", f"pkey -in {name}.pem -pubout -out {name}.pub"):
            subprocess.run(["openssl", *command.split()], cwd=shell.folder, check=True)
    shell.write("d.json", {"n": 1})
    assert shell.run("check", "d.n == 1", "-e", "d.json", "-o", "a.json", "--sign", "ci.pem").returncode == 0
    return shell


def codes(shell, key="ci.pub"):
    code, result = shell.json("verify", "a.json", "--key", key, "--fail-on", "unknown")
    return code, [diagnostic["code"] for diagnostic in result["diagnostics"]]


def test_the_key_is_an_anchor_and_the_files_are_still_read(signed):
    assert codes(signed) == (0, [])
    assert signed.json("verify", "a.json")[1]["anchored"] is False
    signed.write("d.json", {"n": 2})
    assert codes(signed) == (1, ["evidence_file_changed", "claim_affected"])


def test_another_key_an_edit_or_no_signature_is_invalid(signed):
    assert codes(signed, "other.pub") == (1, ["signature_invalid"])
    envelope = signed.read("a.json")
    payload = base64.b64decode(envelope["payload"]).replace(b"== 1", b">= 1")
    signed.write("a.json", envelope | {"payload": base64.b64encode(payload).decode()})
    assert codes(signed) == (1, ["signature_invalid"])
    signed.write("a.json", json.loads(payload)["predicate"])
    assert codes(signed) == (1, ["signature_invalid"])


def test_another_dsse_library_accepts_it(signed):
    envelope = signed.read("a.json")
    key = SSlibKey.from_crypto(
        load_pem_public_key((signed.folder / "ci.pub").read_bytes()), envelope["signatures"][0]["keyid"]
    )
    parsed = Envelope.from_dict(envelope)
    assert list(parsed.verify([key], 1)) == [key.keyid]
    assert [subject["name"] for subject in json.loads(parsed.payload)["subject"]] == ["d.json"]


def test_the_key_id_is_only_a_hint(signed):
    envelope = signed.read("a.json")
    bare = {"sig": envelope["signatures"][0]["sig"]}
    for signature in (bare, bare | {"keyid": "another"}):
        signed.write("a.json", envelope | {"signatures": [signature]})
        assert codes(signed) == (0, [])


def test_the_wrong_half_of_a_key_is_named(signed):
    assert "no Ed25519 public key" in signed.run("verify", "a.json", "--key", "ci.pem").stderr
    assert "no Ed25519 private key" in signed.run("check", "n == 1", "-o", "b.json", "--sign", "ci.pub").stderr


def test_the_stored_sample_opens(shell):
    shutil.copytree(FIXTURES / "formats" / "signed-artifact-v1", shell.folder, dirs_exist_ok=True)
    assert codes(shell) == (0, [])
