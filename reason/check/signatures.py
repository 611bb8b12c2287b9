"""Sign and verify artifacts, as an in-toto statement in a DSSE envelope with an Ed25519 signature."""

import hashlib
from base64 import b64decode, b64encode
from typing import Any

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from reason.evidence.disk import StrPath, read_bytes, shown
from reason.readers.json_text import parse
from reason_contracts.artifact import Artifact
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import InputError

PAYLOAD_TYPE = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:reason:reasoning-artifact-v1"
_MAX_SIGNATURES = 16


def private_key(path: StrPath) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(read_bytes(path), password=None)
    except TypeError:
        raise InputError(f"{shown(path)}: the key has a password; give one without, as from a CI secret") from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError(f"{shown(path)}: this is no Ed25519 private key; make one: openssl genpkey -algorithm ed25519")
    return key


def public_key(path: StrPath) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(read_bytes(path))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError(f"{shown(path)}: this is no Ed25519 public key; make one: openssl pkey -in KEY.pem -pubout")
    return key


def _pre_authentication_encoding(payload: bytes) -> bytes:
    """Return the bytes that DSSE signs: the payload and its type, each with its length."""
    return b"DSSEv1 %d %s %d %s" % (len(PAYLOAD_TYPE), PAYLOAD_TYPE.encode(), len(payload), payload)


def sign(artifact: Artifact, key: Ed25519PrivateKey) -> dict[str, Any]:
    """Return a signed envelope. Its subjects are the public evidence files or, with none, the artifact itself."""
    digests = {
        record.file.path: record.file.sha256 for record in artifact.evidence if record.file and record.file.sha256
    }
    digests = digests or {"artifact": hashlib.sha256(to_json(artifact)).hexdigest()}
    statement = {
        "_type": STATEMENT_TYPE,
        "subject": [{"name": name, "digest": {"sha256": digest}} for name, digest in digests.items()],
        "predicateType": PREDICATE_TYPE,
        "predicate": unstructure(artifact),
    }
    payload = to_json(statement, indent=0)
    signature = {
        "keyid": hashlib.sha256(key.public_key().public_bytes_raw()).hexdigest(),
        "sig": b64encode(key.sign(_pre_authentication_encoding(payload))).decode(),
    }
    return {"payloadType": PAYLOAD_TYPE, "payload": b64encode(payload).decode(), "signatures": [signature]}


def unwrap(envelope: dict[str, Any], key: Ed25519PublicKey | None, origin: str) -> tuple[Any, bool]:
    """Return the artifact in an envelope, and whether `key` signed it. Key ids are ignored, as DSSE allows."""
    try:
        payload = _decode_base64(envelope["payload"])
        signatures = [_decode_base64(signature["sig"]) for signature in envelope["signatures"][:_MAX_SIGNATURES]]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{origin}: this is no whole DSSE envelope") from None
    statement = parse(payload, f"{origin}: payload")
    kinds = (statement.get("_type"), statement.get("predicateType")) if isinstance(statement, dict) else ()
    if (envelope["payloadType"], *kinds) != (PAYLOAD_TYPE, STATEMENT_TYPE, PREDICATE_TYPE):
        raise InputError(f"{origin}: this envelope holds no artifact of reason")
    return statement.get("predicate"), bool(key and any(_is_valid(key, sig, payload) for sig in signatures))


def _decode_base64(text: str) -> bytes:
    """Decode standard or URL-safe base64. DSSE allows both."""
    return b64decode(text, altchars=b"-_" if "-" in text or "_" in text else None, validate=True)


def _is_valid(key: Ed25519PublicKey, signature: bytes, payload: bytes) -> bool:
    try:
        key.verify(signature, _pre_authentication_encoding(payload))
    except InvalidSignature:
        return False
    return True
