"""Finding evidence for a question: passages from a library and the web, frozen as `library` and `web`."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import attrs

from reason.evidence.disk import StrPath, read_bytes
from reason.evidence.load import Evidence, refuse_names
from reason.evidence.progress import Observer, observed_by, observer
from reason.library import index
from reason.library.independence import Work, origins, site_of
from reason.library.index import Entry, Index
from reason.library.manage import library_file
from reason.library.search import Match, Searcher
from reason.settings.layers import Settings
from reason_contracts import inputs
from reason_contracts.errors import InputError, suggest
from reason_contracts.inputs import FrozenSource, Metadata, ToolResult


class Depth(NamedTuple):
    pages: int
    passages: int


DEPTHS = {"quick": Depth(3, 3), "standard": Depth(8, 6), "deep": Depth(16, 10), "exhaustive": Depth(30, 16)}
_CANDIDATES = 60
_PASSAGES_COMPARED = 500
# A passage that scores under this share of the best has little more than a common word of the question.
_WEAKEST_SHARE = 0.25


class Research(NamedTuple):
    """`library` is True for the user's own, or the path of another."""

    library: bool | StrPath = False
    web: bool = False
    depth: str = "standard"
    sources: int | None = None


NO_RESEARCH = Research()


class Lead(NamedTuple):
    """A document that matched, under the evidence `name` that it would have."""

    name: str
    entry: Entry
    matches: list[Match]
    texts: list[str]


def text_digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("".join("".join(texts).split()).encode(errors="replace")).hexdigest()


def with_research(evidence: Evidence, research: Research, settings: Settings, about: str | None = None) -> Evidence:
    """The evidence, with what was found for its task, or for the text that it is `about`."""
    if not (research.library or research.web):
        return evidence
    observer().progress("looking for evidence", 0, 0)
    if research.depth not in DEPTHS:
        raise InputError(f"depth: {suggest(research.depth, DEPTHS)}")
    if research.sources is not None and not 1 <= research.sources <= 10:
        raise InputError("require 1 to 10 sources")
    query, depth = (about or evidence.brief.task).encode(errors="replace").decode(), DEPTHS[research.depth]
    notes: dict[str, list[str]] = {name: [] for name in ("library", "web") if getattr(research, name)}
    refuse_names([*evidence.namespace.sources, *notes])
    leads, standing, ranks = list[Lead](), dict[str, Metadata](), dict[str, int]()
    reranking = not _replays_first_release(settings)
    if research.library:
        with index.opened(library_file(None if research.library is True else research.library)) as library:
            public = (
                lead
                for lead in _leads("library", library, query, reranking=reranking)
                if not evidence.private_files.holds(lead.entry.path, lead.entry.sha256)
            )
            leads += (lead for lead in public if _is_current(lead.entry, notes["library"]))
    if research.web:
        from reason.library import web

        block = settings.config.resolution.web
        pages = web.find_pages(query, block, max(depth.pages, research.sources or 0), notes["web"])
        ranks = ((block and block.admission) or web.ANY_SITE).authority_ranks
        standing = {page.entry.source: metadata for page, metadata in pages}
        with index.in_memory() as fetched:
            fetched.put((page.entry, page.cuts) for page, _ in pages)
            leads += _leads("web", fetched, query, reranking=reranking)

    found = _chosen(leads, max(depth.passages, research.sources or 0))
    records = []
    for name, noted in notes.items():
        sources = tuple(source for owner, source in found if owner == name)
        if not sources:
            noted.append(f"nothing in the {name} matches the question")
        for note in noted:
            observer().note(f"note: {note}")
        # All that one name offers stands no higher than the weakest page in it.
        admitted = [standing[source.source] for source in sources if name == "web"]
        weakest = min(admitted, key=lambda each: ranks[each.provenance_class or ""], default=Metadata())
        result = ToolResult(name, sources=sources, notes=tuple(noted) or None)
        records.append(inputs.Evidence(name, name, "retrieved passages", metadata=weakest, result=result))
    return evidence.adding(records, ranks | evidence.brief.authority_policy.ranks)


def with_more_passages(evidence: Evidence, query: str, *, research: Research, settings: Settings) -> Evidence:
    """The evidence, with what the library has for another `query` added to what was found in it before."""
    others = tuple(record for record in evidence.records_given if record.id != "library")
    with observed_by(Observer()):
        found = with_research(evidence.changed(evidence=others), research._replace(web=False), settings, query)
    earlier, later = (next((r for r in each.records_given if r.id == "library"), None) for each in (evidence, found))
    if not (earlier and earlier.result and later and later.result):
        return found
    sources = {source.source: source for source in earlier.result.sources or ()}
    for source in later.result.sources or ():
        known = sources.setdefault(source.source, source)
        more = (passage for passage in source.passages if passage not in known.passages)
        sources[source.source] = attrs.evolve(known, passages=(*known.passages, *more))
    result = attrs.evolve(earlier.result, sources=tuple(sources.values()))
    return evidence.changed(evidence=(*others, attrs.evolve(earlier, result=result)))


def _replays_first_release(settings: Settings) -> bool:
    """A recording replays only with the passages that it was made with, and release 0.1.0 chose them by BM25 alone."""
    run = settings.config.run
    if run.provider == "replay" and run.model and Path(run.model).is_file():
        # Opening the model reports a recording that cannot be read. Only those of 0.1.0 do not name their prompts.
        with suppress(InputError, ValueError, TypeError, RecursionError):
            return "prompts" not in json.loads(read_bytes(run.model))
    return False


def _leads(name: str, library: Index, query: str, *, reranking: bool) -> list[Lead]:
    matches, by_entry = Searcher(library, reranking=reranking).search(query, _CANDIDATES), dict[Entry, list[Match]]()
    for match in matches:
        by_entry.setdefault(match.entry, []).append(match)
    return [Lead(name, entry, own, library.texts(entry.path)) for entry, own in by_entry.items()]


def _is_current(entry: Entry, notes: list[str]) -> bool:
    """A passage of a file that has changed would be cited to a place that no longer says it."""
    if not os.path.lexists(entry.path):
        notes.append(f"{entry.source} is no longer on disk; the library's copy is used")
    elif hashlib.sha256(read_bytes(Path(entry.path), entry.source)).hexdigest() != entry.sha256:
        notes.append(f"{entry.source} has changed, and was left out; run `reason library add` again")
        return False
    return True


def _work(lead: Lead) -> Work:
    site = site_of(lead.entry.path) if lead.name == "web" else None
    return Work(" ".join(lead.texts[:_PASSAGES_COMPARED]), [match.passage.text for match in lead.matches[:4]], site)


def _chosen(leads: Sequence[Lead], count: int) -> list[tuple[str, FrozenSource]]:
    """The best passages, taken so that copies and one long document cannot crowd other sources out."""
    origin, seen, ranked = origins(list(map(_work, leads))), Counter[int](), []
    candidates = [(match, number) for number, lead in enumerate(leads) for match in lead.matches]
    for match, number in sorted(candidates, key=lambda candidate: -candidate[0].score):
        seen[origin[number]] += 1
        ranked.append((match.score / seen[origin[number]], seen[origin[number]] > 1, match, number))
    ranked.sort(key=lambda each: -each[0])
    # The best passage of each independent source is kept however weak, since it may be the one that disagrees.
    kept = [each for each in ranked if not each[1] or each[2].score >= _WEAKEST_SHARE * ranked[0][0]][:count]
    return [
        (
            leads[number].name,
            FrozenSource(
                leads[number].entry.source,
                leads[number].entry.sha256,
                text_digest(leads[number].texts),
                leads[origin[number]].entry.source,
                tuple(match.passage for _, _, match, owner in kept if owner == number),
            ),
        )
        for number in dict.fromkeys(number for *_, number in kept)
    ]
