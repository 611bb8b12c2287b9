"""The options that have evidence found, in the library or on the web."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reason.cli.options.common import stacked

if TYPE_CHECKING:
    from reason.library.research import Research

library_path_option = click.option(
    "--library-path",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Use the library in this folder instead of your default one.",
)
research_options = stacked(
    click.option(
        "--library", is_flag=True, help="Search the documents that you added with `reason library add` for evidence."
    ),
    library_path_option,
    click.option(
        "--web", is_flag=True, help="Search the web for evidence, with the search service in your configuration."
    ),
    click.option(
        "--depth",
        type=click.Choice(["quick", "standard", "deep", "exhaustive"]),
        help="How many passages and web pages to read.  [default: standard]",
    ),
)
sources_option = click.option(
    "--sources",
    type=click.IntRange(1, 10),
    metavar="N",
    help="Require N independent sources for each claim. Needs --library or --web.",
)


class ResearchFlags(NamedTuple):
    library: bool
    library_path: Path | None
    web: bool
    depth: str | None
    sources: int | None

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "ResearchFlags":
        flags = cls(*(options.pop(name, None) for name in cls._fields))
        if (flags.depth or flags.sources) and not (flags.library or flags.library_path or flags.web):
            raise click.UsageError("--depth and --sources need --library or --web")
        return flags

    def research(self) -> "Research":
        from reason.library.research import Research

        return Research(self.library_path or self.library, self.web, self.depth or "standard", self.sources)

    def files(self) -> list[str]:
        """The library and its documents, which no output may replace."""
        if not (self.library or self.library_path):
            return []
        from reason.library.manage import files_of

        return files_of(self.library_path)
