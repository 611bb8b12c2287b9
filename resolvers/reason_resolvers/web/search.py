"""Get URLs from a search service. Its snippets and answers are never used: only fetched pages are evidence."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from reason_contracts.activity import note_begun
from reason_contracts.errors import ResolverError
from reason_resolvers import http

MAX_QUERY = 400
_MAX_REPLY_BYTES = 4 * 2**20
_FAILURES_BY_STATUS = {
    401: ("authentication", "check the key"),
    403: ("permission_denied", "check the key; SearXNG needs json among search.formats in its settings"),
    429: ("rate_limit", "wait, and run this again"),
    **dict.fromkeys((432, 433), ("quota", "the plan's limit is used up")),
}


class SearchRequest(NamedTuple):
    """`fields` is sent as the query string of a GET, or as the JSON body of a POST."""

    method: str
    fields: dict[str, Any]
    headers: dict[str, str]


class Service(NamedTuple):
    """A search API. `request` takes the query, the page number and the key.

    In a reply, `results_field` holds the list of results, and `link_field` the URL of each.
    """

    endpoint: str | None
    key_variable: str | None
    results_field: str
    link_field: str
    max_pages: int
    request: Callable[[str, int, str], SearchRequest]


def _searxng(query: str, page: int, key: str) -> SearchRequest:
    return SearchRequest("GET", {"q": query, "format": "json", "pageno": page}, {})


def _tavily(query: str, page: int, key: str) -> SearchRequest:
    return SearchRequest("POST", {"query": query, "max_results": 20}, {"authorization": f"Bearer {key}"})


def _serper(query: str, page: int, key: str) -> SearchRequest:
    return SearchRequest("POST", {"q": query, "page": page}, {"x-api-key": key})


SERVICES = {
    "searxng": Service(None, None, "results", "url", 3, _searxng),
    "tavily": Service("https://api.tavily.com", "TAVILY_API_KEY", "results", "url", 1, _tavily),
    "serper": Service("https://google.serper.dev", "SERPER_API_KEY", "organic", "link", 3, _serper),
}


def search(service: Service, endpoint: str, key: str, query: str, count: int, seconds: float) -> list[str]:
    """Return URLs, best first. Pages of results are requested until there are `count`, or no more."""
    note_begun("web search")
    found: dict[str, None] = {}
    for page in range(1, service.max_pages + 1):
        try:
            request = service.request(query[:MAX_QUERY], page, key)
            reply = http.with_deadline(seconds, partial(_send, endpoint, request))
            links = _links(service, reply, is_first=page == 1)
        except ResolverError as error:
            raise ResolverError(error.failure_class, f"the search service: {error}") from None
        before = len(found)
        found |= dict.fromkeys(links)
        if len(found) >= count or len(found) == before:
            break
    return list(found)


def _send(endpoint: str, request: SearchRequest, deadline: float) -> bytes:
    url = f"{endpoint.rstrip('/').removesuffix('/search')}/search"
    send = partial(http.request, request.method, deadline=deadline, max_bytes=_MAX_REPLY_BYTES, accept_gzip=True)
    if request.method == "GET":
        response = send(f"{url}?{urlencode(request.fields)}", headers=request.headers)
    else:
        headers = request.headers | {"content-type": "application/json"}
        response = send(url, headers=headers, content=json.dumps(request.fields).encode())
    if response.status != 200:
        kind, advice = _FAILURES_BY_STATUS.get(response.status, ("transport", "check its address, or try later"))
        raise ResolverError(kind, f"it answered {response.status}; {advice}")
    return response.body


def _links(service: Service, data: bytes, *, is_first: bool) -> list[str]:
    try:
        reply = json.loads(data)
        links = [result.get(service.link_field) for result in reply[service.results_field]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ResolverError("protocol", "its reply is no list of results; check the service and its address") from None
    # SearXNG answers 200 even when every engine behind it is down.
    if is_first and not links and reply.get("unresponsive_engines"):
        raise ResolverError("transport", "its engines did not answer; try later")
    return [link.partition("#")[0] for link in links if isinstance(link, str) and len(link) <= 2_048]
