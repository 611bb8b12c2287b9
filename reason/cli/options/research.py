"""The options that have evidence found, in the library or on the web."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reason.cli.options.common import stacked
from reason.cli.output import Output

if TYPE_CHECKING:
    from reason.evidence.load import Evidence
    from reason.library.research import Research
    from reason.settings.layers import Settings

library_path_option = click.option(
    "--library-path", type=click.Path(path_type=Path), metavar="DIR", help="A library other than your own."
)
research_options = stacked(
    click.option("--library", is_flag=True, help="Look for evidence in your library."),
    library_path_option,
    click.option("--web", is_flag=True, help="Look for it with the configured search service."),
    click.option(
        "--depth", type=click.Choice(["quick", "standard", "deep", "exhaustive"]), help="How far.  [default: standard]"
    ),
)
sources_option = click.option(
    "--sources", type=click.IntRange(1, 10), metavar="N", help="Require N independent sources for each claim."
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
        if (flags.depth or flags.sources) and not any(flags[:3]):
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

    def gather(
        self, output: Output, evidence: "Evidence", settings: "Settings", about: str | None = None
    ) -> "Evidence":
        if not any(self[:3]):
            return evidence
        from reason.cli.progress import progress
        from reason.library.research import gather

        with progress(enabled=output.decorates) as report:
            report("looking for evidence", 0, 0)
            found = gather(evidence, self.research(), settings, about)
        for record in found.brief.evidence:
            for note in record.result.notes or () if record.result else ():
                output.note(f"note: {note}")
        return found
