"""The options that save an artifact."""

from typing import TYPE_CHECKING

import click

from reason.cli.options.common import stacked

if TYPE_CHECKING:
    from reason.check.save import ArtifactFile

saving_options = stacked(
    click.option(
        "-o",
        "--output",
        "save_to",
        metavar="FILE",
        help="Save the result as an artifact, a file that `reason verify` can check again.",
    ),
    click.option("--sign", metavar="KEY.pem", help="Sign the saved artifact with this Ed25519 private key."),
)


def artifact_file(path: str | None, sign: str | None) -> "ArtifactFile | None":
    if path in ("-", ""):
        raise click.UsageError("-o takes a file; --format json prints the artifact, inside the envelope")
    if path is None:
        if sign is not None:
            raise click.UsageError("--sign needs -o FILE")
        return None
    from reason.check.save import ArtifactFile

    return ArtifactFile(path, sign)
