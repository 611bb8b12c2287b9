"""`reason verify`."""

from typing import Any

import click

from reason.cli.options.common import OwnersSide, fail_on_option, gate, output_options, owner_options
from reason.cli.options.research import library_path_option
from reason.cli.options.resolver import has_settings, load_settings
from reason.cli.output import Output
from reason.reports.formats import FORMATS
from reason_contracts.errors import Exit


@click.command("verify")
@click.argument("artifact")
@owner_options
@fail_on_option()
@click.option("--key", metavar="PUBLIC.pem", help="Require a signature by this key, which then is the anchor.")
@click.option("--trust-artifact", is_flag=True, help="Gate on the artifact's own evidence and checks.")
@click.option("--candidate", metavar="FILE", help="The report that its claims came from, if that has moved.")
@library_path_option
@click.option("--web", is_flag=True, help="Fetch its web pages again, to see which have changed.")
@output_options("human", "json", *FORMATS)
def verify_command(
    output: Output, /, artifact: str, fail_on: str | None, key: str | None, trust_artifact: bool, **owner: Any
) -> Exit:
    """Derive an artifact again, and exit 1 if it differs.

    Whoever made the artifact also chose its evidence and checks. To gate on it, give your own, as for
    `run`. They are the anchor: only the proposer's claims are then taken from the artifact.

    \b
      reason verify artifact.json
      reason verify artifact.json --input gate.toml --fail-on unknown
    """
    from reason.check.verify import verify

    library, candidate, web = owner.pop("library_path"), owner.pop("candidate"), None
    settings = load_settings(output) if has_settings(output) else None
    if owner.pop("web"):
        from reason_contracts.config import Web

        web = (settings and settings.config.resolution.web) or Web()
    side = OwnersSide(**owner)
    anchor = (
        side.declare(artifact, candidate) if any(value for name, value in owner.items() if name != "root") else None
    )
    brief = anchor.brief if anchor else None
    if (
        fail_on
        and not (trust_artifact or key is not None)
        and not (anchor and anchor.has_evidence and brief and (side.checks or brief.checks or brief.hypotheses))
    ):
        raise click.UsageError(
            "--fail-on needs an anchor: your own evidence and at least one check, as in -e FILE --check CHECK; "
            "or --key. To believe the artifact's own, pass --trust-artifact"
        )
    with output.reading():
        owners: dict[str, Any] = {"anchor": anchor, "receipts": side.receipts or (), "root": side.root}
        owners["candidate"] = candidate or ()
        result = verify(artifact, *side.checks, key=key, trusted=trust_artifact, library=library, web=web, **owners)
    if output.format != "json":
        for diagnostic in result.diagnostics:
            output.note(f"{diagnostic.code}: {diagnostic.message}")
    if output.format in FORMATS:
        from reason.reports.report import Report

        output.report(Report.of_verification(result))
    else:
        output.result(result, lambda terminal: terminal.verification(result))
    if not result.valid:
        return Exit.FAILED
    return gate(fail_on, result.verdict, result.required_open)
