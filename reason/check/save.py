"""Saving an artifact, signed or not."""

from typing import BinaryIO

import msgspec

from reason.evidence.destinations import Destination, Kind
from reason.evidence.disk import StrPath
from reason_contracts.artifact import Artifact
from reason_contracts.codec import to_json
from reason_contracts.errors import InputError

_LARGEST = 2**30


def _is_artifact(file: BinaryIO) -> bool:
    try:
        opening = file.read(4_096)
        if not opening.lstrip().startswith(b"{"):
            return False
        match msgspec.json.decode(opening + file.read(_LARGEST)):
            case {"schema_version": "reasoning-artifact-v1"}:
                return True
            case {"payloadType": _} as envelope:
                from reason.check import signatures

                return bool(signatures.unwrap(envelope, None, "")[0])
    except (msgspec.DecodeError, RecursionError, UnicodeError, InputError):
        pass
    return False


class ArtifactFile:
    """A path or a private `key` that cannot be used fails here, before any work is done."""

    def __init__(self, path: StrPath, key: StrPath | None = None) -> None:
        self._destination, self._key = Destination(path, Kind("artifact", _is_artifact)), None
        if key is not None:
            from reason.check import signatures

            self._key = signatures.private_key(key)

    def write(self, artifact: Artifact) -> None:
        if self._key is None:
            self._destination.write(to_json(artifact))
        else:
            from reason.check import signatures

            self._destination.write(to_json(signatures.sign(artifact, self._key)))
