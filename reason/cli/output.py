"""Where a command's result goes: one envelope or a report on stdout, and everything else on stderr."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reason.reports.formats import FORMATS, render
from reason_contracts.errors import ReasonError

if TYPE_CHECKING:
    from reason.reports.report import Report
    from reason.reports.terminal import Terminal


def write_all(descriptor: int, data: bytes) -> None:
    if sys.platform == "win32":
        _write_on_windows(descriptor, data)
        return
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]


def _write_on_windows(descriptor: int, data: bytes) -> None:
    """A console would read raw bytes in its own code page, but Python's file object for it takes UTF-8."""
    try:
        with open(descriptor, "wb", closefd=False) as file:
            file.write(data)
    except OSError as error:
        # This is how Windows reports a pipe that its reader has closed.
        if error.errno == errno.EINVAL:
            raise BrokenPipeError from None
        raise


class Output:
    def __init__(self) -> None:
        self.command, self.format, self.plain = "reason", "human", False
        self.config: str | None = None
        self.no_config = self.format_was_chosen = False

    @property
    def decorates(self) -> bool:
        # The old Windows console prints escape codes as text. The terminals that obey them set one of these.
        if sys.platform == "win32" and os.environ.keys().isdisjoint(("WT_SESSION", "TERM_PROGRAM", "TERM")):
            return False
        return not (self.plain or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb")

    @contextmanager
    def working(self) -> Iterator[None]:
        """Show the progress and the notes of what is done meanwhile."""
        from reason.cli.progress import progress
        from reason.evidence.progress import Observer, observed_by

        with progress(self.note, enabled=self.decorates) as bar, observed_by(Observer(*bar)):
            yield

    def result(self, result: Any, report: Callable[["Terminal"], Iterable[str]]) -> None:
        if self.format == "json":
            self.envelope(result)
        else:
            self.lines(report)

    def lines(self, report: Callable[["Terminal"], Iterable[str]]) -> None:
        from reason.reports.terminal import Terminal
        from reason.reports.wording import log_safe

        terminal = Terminal(colour=self.decorates and sys.stdout.isatty())
        self.write("".join(f"{log_safe(line)}\n" for line in report(terminal)).encode())

    def report(self, report: "Report") -> None:
        """Write in the chosen format, which is one of FORMATS."""
        self.write(render(self.format, report).encode())
        if self.format == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
            from reason.reports.github import append_summary

            try:
                append_summary(report, Path(path))
            except OSError as error:
                # Only a note, since the exit code must not depend on the format.
                self.note(f"note: the job summary cannot be written: {error.strerror}")

    def envelope(self, result: Any) -> None:
        from reason_contracts.codec import to_json, unstructure
        from reason_contracts.results.envelope import Envelope

        document = to_json(Envelope(command=self.command, result=unstructure(result)))
        # GitHub's runner obeys `##[` anywhere in a line of a job's log.
        self.write(document.replace(b"##[", rb"##\u005b"))

    def write(self, data: bytes) -> None:
        try:
            # A reader that stops early, as `head` does, must not change a gate's exit code.
            with suppress(BrokenPipeError):
                write_all(sys.stdout.fileno(), data)
        except OSError as error:
            self.format = "human"
            raise ReasonError(f"the output cannot be written: {error.strerror}") from None

    def note(self, text: str) -> None:
        from reason.reports.wording import escape_controls, log_safe

        with suppress(OSError):
            print(log_safe(escape_controls(text)), file=sys.stderr)

    def failure(self, error: ReasonError) -> None:
        from reason_contracts.results.failure import FailedResult

        if self.format == "json":
            with suppress(ReasonError):
                return self.envelope(FailedResult.of(error))
        if self.format in FORMATS:
            from reason.reports.report import Report

            with suppress(ReasonError):
                self.report(Report.of_failure(str(error)))
        return self.explain(error)

    def explain(self, error: ReasonError) -> None:
        from reason.cli.failure import failure_lines

        for line in failure_lines(error, self.command):
            self.note(line)
