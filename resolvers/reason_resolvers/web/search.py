"""Asking a search service for addresses. Its snippets and answers are never used: only fetched pages are evidence."""

import json
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx

from reason_contracts.addresses import is_local
from reason_contracts.errors import ResolverError
from reason_resolvers.timeout import within
from reason_resolvers.web.pages import HEADERS, body_of, translated_failures

MAX_QUERY = 400
_MAX_REPLY_BYTES = 4 * 2**20
_STATUSES = {
    401: ("authentication", "check the key"),
    403: ("permission_denied", "check the key; SearXNG needs json among search.formats in its settings"),
    429: ("rate_limit", "wait, and run this again"),
    **dict.fromkeys((432, 433), ("quota", "the plan's limit is used up")),
}


class Service(NamedTuple):
    """`request` makes httpx's arguments from the query, the page of results and the key."""

    endpoint: str | None
    key_variable: str | None
    results: str
    link: str
    pages: int
    request: Callable[[str, int, str], dict[str, Any]]


SERVICES = {
    "searxng": Service(
        None, None, "results", "url", 3,
        lambda query, page, _: {"method": "GET", "params": {"q": query, "format": "json", "pageno": page}},
    ),
    "tavily": Service(
        "https://api.tavily.com", "TAVILY_API_KEY", "results", "url", 1,
        lambda query, _, key: {
            "method": "POST", "json": {"query": query, "max_results": 20}, "headers": {"authorization": f"Bearer {key}"}
        },
    ),
    "serper": Service(
        "https://google.serper.dev", "SERPER_API_KEY", "organic", "link", 3,
        lambda query, page, key: {"method": "POST", "json": {"q": query, "page": page}, "headers": {"x-api-key": key}},
    ),
}  # fmt: skip


def search(service: Service, endpoint: str, key: str, query: str, count: int, seconds: float) -> list[str]:
    """At least `count` addresses, best first, if the service has so many."""
    found: dict[str, None] = {}
    for page in range(1, service.pages + 1):
        try:
            with translated_failures(seconds):
                request = service.request(query[:MAX_QUERY], page, key)
                reply = within(seconds, lambda request=request: _ask(endpoint, request, seconds))  # type: ignore[misc]
            links = _links(service, reply, is_first=page == 1)
        except ResolverError as error:
            raise ResolverError(error.failure_class, f"the search service: {error}") from None
        before = len(found)
        found |= dict.fromkeys(links)
        if len(found) >= count or len(found) == before:
            break
    return list(found)


def _ask(endpoint: str, request: dict[str, Any], seconds: float) -> bytes:
    url, deadline = f"{endpoint.rstrip('/').removesuffix('/search')}/search", time.monotonic() + seconds
    client = httpx.Client(headers=HEADERS, timeout=seconds, trust_env=not is_local(url))
    with client, client.stream(url=url, **request) as response:
        if response.status_code != 200:
            kind, advice = _STATUSES.get(response.status_code, ("transport", "check its address, or try later"))
            raise ResolverError(kind, f"it answered {response.status_code}; {advice}")
        return body_of(response, _MAX_REPLY_BYTES, deadline)


def _links(service: Service, data: bytes, *, is_first: bool) -> list[str]:
    try:
        reply = json.loads(data)
        links = [result.get(service.link) for result in reply[service.results]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ResolverError("protocol", "its reply is no list of results; check the service and its address") from None
    # SearXNG answers 200 even when every engine behind it is down.
    if is_first and not links and reply.get("unresponsive_engines"):
        raise ResolverError("transport", "its engines did not answer; try later")
    return [link.partition("#")[0] for link in links if isinstance(link, str) and len(link) <= 2_048]
