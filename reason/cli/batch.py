"""`reason batch`."""

import os
import sys
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reason.cli.options.common import fail_on_option, output_options
from reason.cli.output import Output, write_all
from reason_contracts.errors import CancelledError, Exit, InputError, ReasonError

if TYPE_CHECKING:
    from reason.kernel.verdict import FailOn

_OUTCOMES = ("accept", "reject", "unknown", "failed")


@click.command("batch")
@click.argument("cases", metavar="FILE")
@click.option(
    "-o", "--output", "save_to", metavar="FILE", help="Write the results to this file instead of standard output."
)
@click.option("--resume", is_flag=True, help="Keep the results already in the -o file, and continue after them.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 512),
    help="How many processes to use.  [default: one for each core, if the input is large]",
)
@click.option("--dask", metavar="ADDRESS", help="Run on the Dask cluster at this scheduler address.")
@fail_on_option()
@output_options("jsonl", "json")
def batch_command(
    output: Output,
    /,
    cases: str,
    save_to: str | None,
    resume: bool,
    jobs: int | None,
    dask: str | None,
    fail_on: "FailOn | None",
) -> Exit:
    """Check many cases from a JSON Lines file.

    Each line of FILE is a case, {"id", "input", "candidate"}, whose paths are relative to FILE. Give - to read
    standard input. The results come in the same order, one on each line, as {"id", "verdict", "claims"} or {"id",
    "failure"}. If a case fails to run, the rest still run and the exit code is 1.

    \b
    Example:
      reason batch cases.jsonl -o results.jsonl --resume
    """
    from reason.check.batch.run import case_lines, judge_all
    from reason.cli.progress import progress
    from reason.evidence.disk import open_file
    from reason.kernel.verdict import exit_code, rule_on_cases
    from reason_contracts.names import counted

    save_to = None if save_to == "-" else save_to
    if resume and not save_to:
        raise click.UsageError("--resume needs -o FILE")
    if jobs and dask:
        raise click.UsageError("give --jobs or --dask, not both")
    output.format, counts = "jsonl", Counter[str]()
    with ExitStack() as stack:
        file = stack.enter_context(open_file(cases))
        status, lines, results = os.fstat(file.fileno()), case_lines(file), sys.stdout.buffer
        if save_to:
            if Path(save_to).exists() and os.path.samestat(status, Path(save_to).stat()):
                raise InputError(f"{save_to}: this holds the cases, and -o would overwrite it; choose another")
            from reason.check.batch.results_file import open_results

            results, counts = open_results(save_to, None if cases == "-" else Path(cases), lines, resume=resume)
        bar = stack.enter_context(progress(output.note, enabled=output.decorates and not results.isatty()))
        size = status.st_size if file.seekable() else 0
        blocks = stack.enter_context(
            closing(judge_all(lines, Path(cases), Path(save_to or "-"), size=size, jobs=jobs, dask=dask))
        )
        try:
            for block in blocks:
                write_all(results.fileno(), block.lines)
                counts.update(block.counts)
                bar.report(f"KiB; {_total(counts):,} cases", file.tell() // 1024 if size else 0, size // 1024)
        except BrokenPipeError:
            # Cases went unjudged, so no gate has been passed.
            return Exit.FAILED if fail_on or counts["failed"] else Exit.COMPLETED
        except OSError as error:
            raise ReasonError(f"the batch stopped after {_total(counts):,} cases: {error.strerror}") from None
        except KeyboardInterrupt:
            advice = "; --resume goes on from there" if save_to else ""
            raise CancelledError(f"interrupted after {_total(counts):,} cases{advice}") from None
    output.note(f"{counted(_total(counts), 'case')}: " + ", ".join(f"{counts[name]:,} {name}" for name in _OUTCOMES))
    return Exit.FAILED if counts["failed"] else exit_code(rule_on_cases(counts, counts["required_open"]), fail_on)


def _total(counts: Counter[str]) -> int:
    return sum(counts[name] for name in _OUTCOMES)
