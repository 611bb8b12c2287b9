"""`reason gate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import base_option, fail_on_option, output_options
from reason.cli.options.saving import artifact_file, saving_options
from reason.cli.output import Output
from reason.reports.formats import FORMATS
from reason_contracts.errors import Exit

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn


@click.command("gate")
@base_option
@click.option(
    "--message",
    metavar="FILE",
    help="A file with the author's summary of the change, whose claims are checked. Give - for standard input.",
)
@click.option(
    "--waive",
    "waived",
    multiple=True,
    metavar="ID",
    help="Accept the finding with this id, so that it does not fail the gate. Can be repeated.",
)
@fail_on_option("unknown")
@saving_options
@output_options("human", "json", *FORMATS)
def gate_command(
    output: Output,
    /,
    base: str | None,
    message: str | None,
    waived: tuple[str, ...],
    fail_on: "FailOn",
    save_to: str | None,
    sign: str | None,
) -> Exit:
    """Test a code change, and check what its author says about it.

    It runs the commands in reason.toml on your working tree and on the commit that the change started from, which is
    called the base. It also runs the base's tests on the new code. It exits with 0 only if nothing broke, no test was
    weakened, and no claim that it recognises in the message is false. Run `reason init` first.

    \b
    Examples:
      reason gate
      echo "All 41 tests pass." | reason gate --message -
    """
    from reason.evidence.disk import read_bytes, shown
    from reason.gate.project import find
    from reason.gate.run import GateRequest, run_gate
    from reason.kernel.verdict import exit_code
    from reason.readers.file import File

    project, saved = find(Path(), base), artifact_file(save_to, sign)
    data = read_bytes(message) if message else b""
    text = File(data, shown(message)).text() if message and data else ""
    with output.working():
        gated = run_gate(
            GateRequest(project, text, waived, own_files=[path for path in (message, save_to, sign) if path])
        )
    for unused in sorted(set(waived) - {each.id for each in gated.record.findings}):
        output.note(f"note: no finding has the id {unused}, so that waiver does nothing")
    if saved:
        saved.write(gated.judgement.artifact)
    if output.format in FORMATS:
        output.report(gated.report())
    else:
        result = gated.result()
        output.result(result, lambda terminal: terminal.gate(result))
    return exit_code(gated.judgement.ruling, fail_on)
