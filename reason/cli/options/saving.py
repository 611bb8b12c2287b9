"""The options that save a result, and keeping them from destroying anything."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import stacked
from reason_contracts.errors import InputError

if TYPE_CHECKING:
    from reason.evidence.load import Evidence
    from reason_contracts.artifact import Artifact

saving_options = stacked(
    click.option("-o", "--output", "save_to", metavar="FILE", help="Save the artifact, for `reason verify`."),
    click.option("--sign", metavar="KEY.pem", help="Sign what -o saves with this Ed25519 key."),
)


def artifact_saver(path: str | None, sign: str | None) -> "Callable[[Artifact], None] | None":
    """A path or a key that cannot be used fails here, before any work is done."""
    if path in ("-", ""):
        raise click.UsageError("-o takes a file; --format json prints the artifact, inside the envelope")
    if path is None:
        if sign is not None:
            raise click.UsageError("--sign needs -o FILE")
        return None
    from reason.evidence.destinations import ARTIFACT, Destination
    from reason_contracts.codec import to_json

    destination = Destination(path, ARTIFACT)
    if sign is None:
        return lambda artifact: destination.write(to_json(artifact))
    from reason.check import signatures

    key = signatures.private_key(sign)
    return lambda artifact: destination.write(to_json(signatures.sign(artifact, key)))


def refuse_overwriting(path: str | None, evidence: "Evidence | None", read: Sequence[str | None]) -> None:
    """`path` is about to be written, and must be none of the files that this run reads."""
    files = (file for loaded in evidence.loaded.values() for file in loaded.paths) if evidence else ()
    if path and Path(path).resolve() in {Path(file).resolve() for file in (*read, *files) if file}:
        raise InputError(f"{path}: this run reads that file, and would overwrite it; choose another")
