"""What `reason library` found or did, as lines for a terminal."""

import textwrap
from collections.abc import Iterator

from reason_contracts.results.library import Hits, LibraryChange, LibraryStats

_MAX_SKIPPED = 5


def change_lines(change: LibraryChange) -> Iterator[str]:
    yield from (f"refused {each.message} [{each.code}]" for each in change.refused)
    yield from (f"skipped {each.message}" for each in change.skipped[:_MAX_SKIPPED])
    counts = {name: getattr(change, name) for name in ("added", "updated", "unchanged", "removed", "embedded")}
    counts |= {"skipped": len(change.skipped), "refused": len(change.refused)}
    done = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    yield f"files: {done or 'none'}" + (f"; passages: {change.passages:,} new" if change.passages else "")


def hit_lines(found: Hits) -> Iterator[str]:
    if not found.hits:
        yield "no passage matches by keywords" if found.mode == "keywords" else "no passage matches"
    for position, hit in enumerate(found.hits):
        if position:
            yield ""
        yield f"{hit.score:.2f}  {hit.source}  {hit.location}".rstrip()
        yield from textwrap.wrap(" ".join(hit.text.split()), 100, initial_indent="  ", subsequent_indent="  ")


def stats_lines(stats: LibraryStats) -> Iterator[str]:
    types = ", ".join(f"{count:,} {name}" for name, count in stats.doc_types.items())
    yield f"documents  {stats.documents:,}" + (f" ({types})" if types else "")
    yield f"passages   {stats.passages:,}"
    yield f"search     {stats.mode}" + (f", with {stats.embedding_model}" if stats.mode == "hybrid" else "")
    if stats.embedding_model and stats.not_embedded:
        yield f"           {stats.not_embedded:,} documents have no embeddings; run `reason library add` again"
    yield f"file       {stats.path} ({stats.bytes / 2**20:,.1f} MiB)"
