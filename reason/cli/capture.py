"""`reason capture`."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from reason.cli.options.common import pair_option
from reason.cli.output import Output, write_all
from reason_contracts.errors import Exit


@click.command("capture", context_settings={"allow_interspersed_args": False})
@click.option(
    "-o", "--output", "save_to", required=True, type=Path, metavar="FILE", help="The file to save the evidence in."
)
@pair_option(
    "--take",
    metavar="NAME=PATH",
    help="A report that the command must write, or a glob of reports, to save under NAME. Can be repeated.",
)
@click.option("--no-config", is_flag=True, hidden=True, expose_value=False)
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
@click.pass_obj
def capture_command(output: Output, /, save_to: Path, take: list[tuple[str, str]], command: tuple[str, ...]) -> int:
    """Run a command, and save what it did as evidence.

    The saved file holds the command's exit code, its output, its reports and the state of the working tree. If the
    working tree changes afterwards, checks on that file are undecided. COMMAND runs without a shell, and reason exits
    with its exit code.

    \b
    Examples:
      reason capture -o run.json --take tests=junit.xml -- pytest --junitxml=junit.xml
      reason check 'run.exit_code == 0' 'run.tests.failed == 0' -e run.json
    """
    from reason.gate.capture import capture

    if len(dict(take)) < len(take) or str(save_to) == "-":
        raise click.UsageError("give each --take a name of its own, and -o a file")
    record = capture(command, save_to, dict(take), (partial(_pass_on, 1), partial(_pass_on, 2)))
    refusals = [taken.refused for taken in record.reports.values() if taken.refused]
    for refusal in refusals:
        output.note(f"error: {refusal}, so checks on it are undecided")
    return record.exit_code or (Exit.FAILED if refusals else Exit.COMPLETED)


def _pass_on(descriptor: int, data: bytes) -> None:
    # Nobody listening is no reason to stop the command, or to lose its record.
    with suppress(OSError):
        write_all(descriptor, data)
