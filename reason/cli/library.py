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
_keywords = click.option(
    "--keywords", "keywords_only", is_flag=True, help="Use keywords only, even if embeddings are installed."
)


@click.group("library")
def library_command() -> None:
    """Index documents, so that questions can search them.

    \b
    Examples:
      reason library add manuals/
      reason library search "warranty period"
      reason "How long is the warranty?" --library
    """


@library_command.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--doc-type",
    metavar="TYPE",
    help="A label for these documents, which searches can filter by.  [default: the format, such as pdf]",
)
@_keywords
@click.option(
    "--embedding-model",
    metavar="NAME|FOLDER",
    help="The ONNX embedding model to use: its name on Hugging Face, or a folder.",
)
@_shared
def add(output: Output, /, paths: Sequence[str], library_path: Path | None, **options: Any) -> Exit:
    """Add files, globs or folders to the library.

    Run it again to pick up files that have changed.
    """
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
@click.option(
    "-k",
    "--top-k",
    type=click.IntRange(1, 1_000),
    default=5,
    show_default=True,
    metavar="N",
    help="How many passages to show.",
)
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="N",
    help="Leave out passages that score below this, from 0 to 1.",
)
@click.option("--doc-type", metavar="TYPE", help="Search only documents with this label or format.")
@_keywords
@_shared
def search(output: Output, /, query: str, library_path: Path | None, **options: Any) -> None:
    """Show the passages that best match QUERY."""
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
    """Remove files or folders from the library.

    The files themselves are not deleted.
    """
    from reason.library import manage
    from reason.reports.library import change_lines

    change = manage.remove(names, library_path)
    output.result(change, lambda terminal: terminal.plain(change_lines(change)))
