"""`reason library`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from reason.cli.options.common import output_options, stacked
from reason.cli.options.research import library_path_option
from reason.cli.output import Output
from reason_contracts.errors import Exit

_shared = stacked(library_path_option, output_options("human", "json"))
_keywords = click.option("--keywords", "keywords_only", is_flag=True, help="Use no embeddings, even with the extra.")


@click.group("library")
def library_command() -> None:
    """Index documents, so that questions can find their evidence.

    \b
      reason library add manuals/
      reason library search "warranty period"
      reason "How long is the warranty?" --library
    """


@library_command.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--doc-type", metavar="TYPE", help="A label to search by.  [default: the format, such as pdf]")
@_keywords
@click.option("--embedding-model", metavar="NAME|FOLDER", help="An ONNX model on Hugging Face, or on disk.")
@_shared
def add(output: Output, /, paths: Sequence[str], library_path: Path | None, **options: Any) -> Exit:
    """Add files, globs and folders. Run it again to catch up with changes."""
    from reason.library import manage
    from reason.reports.library import change_lines

    with output.working():
        change = manage.add(paths, library_path, **options)
    output.result(change, lambda terminal: terminal.plain(change_lines(change)))
    is_empty = not (change.added or change.updated or change.unchanged or change.removed)
    if is_empty and not change.refused:
        output.note("error: nothing was added, since no file is a document that a library can hold")
    return Exit.FAILED if change.refused or is_empty else Exit.COMPLETED


@library_command.command()
@click.argument("query")
@click.option("-k", "--top-k", type=click.IntRange(1, 1_000), default=5, show_default=True, metavar="N")
@click.option("--min-score", type=click.FloatRange(0, 1), default=0, metavar="N", help="Leave out weaker matches.")
@click.option("--doc-type", metavar="TYPE", help="Only this label or format.")
@_keywords
@_shared
def search(output: Output, /, query: str, library_path: Path | None, **options: Any) -> None:
    """Show the passages that best match."""
    from reason.library import manage
    from reason.reports.library import hit_lines

    found = manage.search(query, library_path, **options)
    output.result(found, lambda terminal: terminal.plain(hit_lines(found)))


@library_command.command()
@_shared
def stats(output: Output, /, library_path: Path | None) -> None:
    """Show what the library holds."""
    from reason.library import manage
    from reason.reports.library import stats_lines

    found = manage.stats(library_path)
    output.result(found, lambda terminal: terminal.plain(stats_lines(found)))


@library_command.command()
@click.argument("names", nargs=-1, required=True, metavar="PATH...")
@_shared
def remove(output: Output, /, names: Sequence[str], library_path: Path | None) -> None:
    """Take files or folders out of the library. They stay on disk."""
    from reason.library import manage
    from reason.reports.library import change_lines

    change = manage.remove(names, library_path)
    output.result(change, lambda terminal: terminal.plain(change_lines(change)))
