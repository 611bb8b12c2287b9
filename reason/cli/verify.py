"""`reason verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reason.cli.options.common import fail_on_option, output_options
from reason.cli.options.owner import OwnerFlags, owner_options, task_option
from reason.cli.options.research import library_path_option
from reason.cli.options.settings import has_settings, load_settings
from reason.cli.output import Output
from reason.reports.formats import FORMATS
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.evidence.case import OwnersSide
    from reason.kernel.verdict import FailOn


@click.command("verify")
@click.argument("artifact")
@owner_options
@task_option
@fail_on_option()
@click.option("--key", metavar="PUBLIC.pem", help="Require the artifact to be signed by the owner of this public key.")
@click.option(
    "--trust-artifact",
    is_flag=True,
    help="Let --fail-on rely on the evidence and checks that the artifact's author chose.",
)
@click.option("--candidate", metavar="FILE", help="The report that the claims came from, if it has moved since.")
@click.option(
    "--base",
    metavar="REF",
    help="For an artifact of `reason gate`, the base that it must have used.  [default: the main branch]",
)
@library_path_option
@click.option("--web", is_flag=True, help="Fetch the artifact's web pages again, to see which have changed.")
@output_options("human", "json", *FORMATS)
def verify_command(
    output: Output,
    /,
    artifact: str,
    fail_on: "FailOn | None",
    key: str | None,
    trust_artifact: bool,
    candidate: str | None,
    base: str | None,
    library_path: Path | None,
    web: bool,
    **options: Any,
) -> Exit:
    """Check a saved result again.

    ARTIFACT is a file that was saved with -o. Its verdict is computed again, and the exit code is 1 if anything
    differs.

    Whoever made the file also chose its evidence and checks. So to use --fail-on, give your own evidence and checks,
    and only the claims are taken from the file. Or give --key, to require the signature of someone you trust.

    \b
    Examples:
      reason verify artifact.json
      reason verify artifact.json --input gate.toml --fail-on unknown
    """
    from reason.check.verify import VerifyRequest, run_verify
    from reason.kernel.verdict import Ruling, exit_code

    settings, flags = load_settings(output) if has_settings(output) else None, OwnerFlags(**options)
    anchor = flags.side([artifact, candidate]) if any(flags._replace(root=None)) else None
    if fail_on and not (trust_artifact or key is not None or (anchor and _can_gate(anchor))):
        raise click.UsageError(
            "--fail-on needs an anchor: your own evidence and at least one check, as in -e FILE --check CHECK; "
            "or --key. To believe the artifact's own, pass --trust-artifact"
        )
    pages, reports = None, [candidate] if candidate else []
    if web:
        from reason_contracts.config import Web

        pages = (settings and settings.config.resolution.web) or Web()
    with output.working():
        result = run_verify(
            VerifyRequest(artifact, anchor, key, trust_artifact, flags.root, library_path, pages, reports, base=base)
        )
    if output.format != "json":
        for diagnostic in result.diagnostics:
            output.note(f"{diagnostic.code}: {diagnostic.message}")
    if output.format in FORMATS:
        from reason.reports.report import Report

        output.report(Report.of_verification(result))
    else:
        output.result(result, lambda terminal: terminal.verification(result))
    return exit_code(Ruling(result.verdict, result.required_open), fail_on) if result.valid else Exit.FAILED


def _can_gate(anchor: "OwnersSide") -> bool:
    from reason.evidence.load import Declared

    brief, has_evidence = anchor.evidence.brief, isinstance(anchor.evidence, Declared) and anchor.evidence.has_evidence
    return has_evidence and bool(anchor.checks or brief.checks or brief.hypotheses)
