"""Whether the sources of a stored answer still say what was frozen of them."""

from collections.abc import Iterator, Sequence

from reason.evidence.disk import StrPath, read_bytes
from reason.library import index
from reason.library.manage import cut_up, library_file
from reason.library.passages import Cut
from reason.library.research import text_digest
from reason.readers.file import File
from reason_contracts.artifact import Artifact
from reason_contracts.config import Web
from reason_contracts.errors import InputError, ReasonError, ResolverError
from reason_contracts.inputs import FrozenSource
from reason_contracts.results.checks import SourceCheck

MAX_PAGES = 100


def recheck(artifact: Artifact, library: StrPath | None, web: Web | None, *, confined: bool) -> Iterator[SourceCheck]:
    """Pages are fetched only with `web`. A file is found through the library, never at a path of the artifact.

    With `confined`, the user's own library is not looked in unless it is named.
    """
    for result in filter(None, (record.result for record in artifact.evidence)):
        sources = result.sources or ()
        readings = _pages(sources, web) if result.name == "web" else _files(sources, library, confined)
        for source, now in zip(sources, readings, strict=True):
            citing = tuple(c.id for c in artifact.claims if any(w.file == source.source for w in c.witnesses))
            yield _compared(source, now, citing)


def _compared(source: FrozenSource, now: Sequence[Cut] | ReasonError | str, citing: tuple[str, ...]) -> SourceCheck:
    if isinstance(now, str | ReasonError):
        return SourceCheck(source.source, "not_checked" if isinstance(now, str) else "missing", str(now), citing)
    texts = [cut.passage.text for cut in now]
    whole = "".join("".join(texts).split())
    if not all("".join(passage.text.split()) in whole for passage in source.passages):
        return SourceCheck(source.source, "changed", "a retrieved passage is no longer in it", citing)
    if text_digest(texts) != source.text_sha256:
        return SourceCheck(source.source, "changed", "the retrieved passages are still in it", citing)
    return SourceCheck(source.source, "unchanged", "", citing)


def _files(
    sources: Sequence[FrozenSource], place: StrPath | None, confined: bool
) -> Iterator[Sequence[Cut] | ReasonError | str]:
    if not sources or (place is None and (confined or not library_file(None).exists())):
        yield from ["there is no library here; pass --library-path"] * len(sources)
        return
    with index.opened(library_file(place)) as library:
        paths = {entry.source: entry.path for entry in library.entries().values()}
    for source in sources:
        try:
            yield cut_up(File(read_bytes(paths[source.source], "its file"), paths[source.source]))[1]
        except KeyError:
            yield InputError("it is not in this library; name another with --library-path")
        except InputError:
            yield InputError("its file is gone or unreadable")


def _pages(sources: Sequence[FrozenSource], block: Web | None) -> Iterator[Sequence[Cut] | ReasonError | str]:
    if block is None:
        yield from ["pass --web to fetch it again"] * len(sources)
        return
    if len(sources) > MAX_PAGES:
        raise InputError(f"the artifact names more than {MAX_PAGES} pages")
    from reason.library.web import read_pages

    for source, page in zip(sources, read_pages([source.source for source in sources], block), strict=True):
        if isinstance(page, ResolverError) and page.failure_class != "not_found":
            raise ResolverError(page.failure_class, f"{source.source} cannot be checked: {page}")
        yield page if isinstance(page, ReasonError) else page.cuts
