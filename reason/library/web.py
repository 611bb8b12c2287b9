"""Search for web pages, fetch them, apply the owner's admission policy, and read them as documents."""

import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from reason.evidence.redaction import Redactor
from reason.kernel.admission import admit
from reason.library.index import Entry
from reason.library.manage import cut_up
from reason.library.passages import Cut
from reason.models.credentials import is_well_formed
from reason.readers.file import File
from reason_contracts.config import Admission, SourcePolicy, Web
from reason_contracts.errors import ConfigurationError, CredentialsError, InputError, ReasonError, ResolverError
from reason_contracts.inputs import Metadata, ReaderOptions
from reason_contracts.resolution import Acquired, Acquisition
from reason_resolvers.web import pages, search

ANY_SITE = Admission({"web": 0}, {"*": SourcePolicy("web", 100 * 365 * 86_400)})
_MAX_PARALLEL_FETCHES = 8
_READERS = {
    **dict.fromkeys(("text/html", "application/xhtml+xml"), "html"),
    "text/plain": "text",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/epub+zip": "epub",
}


class Fetched(NamedTuple):
    entry: Entry
    cuts: list[Cut]
    modified: int | None


class Admitted(NamedTuple):
    page: Fetched
    metadata: Metadata


def read_page(url: str, block: Web) -> Fetched:
    page = pages.fetch(url, block.allow_hosts, block.timeout_ms / 1000, block.max_response_bytes)
    declared = Message()
    declared["content-type"] = page.headers.get("content-type", "")
    if (reader := _READERS.get(declared.get_content_type())) is None:
        raise InputError("it is no document", "wrong_format")
    options = ReaderOptions(encoding=_charset(page.data, declared.get_content_charset()))
    reader, cuts = cut_up(File(page.data, "the page", options), reader)
    modified = None
    with suppress(ValueError, OverflowError):
        modified = int(parsedate_to_datetime(page.headers.get("last-modified", "")).timestamp())
    return Fetched(Entry(page.url, page.url, hashlib.sha256(page.data).hexdigest(), reader, reader), cuts, modified)


def _charset(data: bytes, declared: str | None) -> str | None:
    """Return the declared charset if the data decodes in it."""
    with suppress(LookupError, ValueError):
        data.decode(declared or "")
        return declared
    return None


def read_pages(urls: Sequence[str], block: Web) -> Iterator[Fetched | ReasonError]:
    """Fetch pages in parallel, and yield each page or its error in the order of `urls`."""

    def attempt(url: str) -> Fetched | ReasonError:
        try:
            return read_page(url, block)
        except ReasonError as error:
            return error

    with ThreadPoolExecutor(_MAX_PARALLEL_FETCHES) as pool:
        yield from pool.map(attempt, urls)


def find_pages(query: str, block: Web | None, count: int, notes: list[str]) -> list[Admitted]:
    """Fetch the first `count` results, and return those admitted. Each one left out adds a line to `notes`."""
    if block is None:
        raise ConfigurationError(
            "--web needs a search service; set resolution.web in the configuration; see docs/asking.md"
        )
    policy, service = block.admission or ANY_SITE, search.SERVICES[block.service]
    key = os.environ.get(service.key_variable or "", "").strip()
    if service.key_variable and not is_well_formed(key):
        raise CredentialsError(f"{block.service} needs its key in {service.key_variable}")
    endpoint, query = block.endpoint or service.endpoint or "", Redactor(os.environ).text(query)
    links = search.search(service, endpoint, key, query, count, block.timeout_ms / 1000)
    # A site that the policy does not name is not even contacted.
    wanted = [link for link in links if _policy_name(link, policy)][:count]
    if links and not wanted:
        notes.append(f"{len(links):,} results were on no site that the admission policy names")
    pages, outages = dict[str, Admitted](), list[ReasonError]()
    for link, page in zip(wanted, read_pages(wanted, block), strict=True):
        if isinstance(page, ReasonError):
            notes.append(f"{link} was left out: {page}")
            if page.failure_class in ("transport", "timeout"):
                outages.append(page)
        elif isinstance(metadata := _admit(page, policy), str):
            notes.append(f"{page.entry.source} was not admitted: {metadata}")
        else:
            pages[page.entry.source] = Admitted(page, metadata)
    if outages and not pages:
        raise ResolverError(outages[0].failure_class, f"no page could be fetched; {notes[-1]}")
    return list(pages.values())


def _policy_name(url: str, policy: Admission) -> str | None:
    """Return the policy's entry for a URL: its host, the nearest parent domain, or `*`."""
    try:
        labels = (urlsplit(url).hostname or "").rstrip(".").split(".")
    except ValueError:
        return None
    names = [".".join(labels[start:]) for start in range(len(labels))]
    return next(filter(policy.sources.__contains__, [*names, "*"]), None)


def _admit(page: Fetched, policy: Admission) -> Metadata | str:
    """Return the page's metadata, or why it is refused. Only its date comes from the page; the rest is the policy's."""
    name, now = _policy_name(page.entry.source, policy) or "", int(time.time())
    source = policy.sources.get(name)
    observed = min(page.modified or now, now)
    claimed = Acquisition(observed, now, source.authority_class, source.scope) if source else None
    return admit(Acquired(page.entry.sha256, name, "page", {}, claimed), policy, None, policy.authority_ranks, now)
