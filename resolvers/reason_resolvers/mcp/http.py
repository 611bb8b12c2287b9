"""MCP over Streamable HTTP, with a limit on size. The SDK follows a redirect only within the same origin.

The SDK sends the requests and streams the replies, so only the client's options come from `reason_resolvers.http`.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from reason_resolvers.http import client_options, is_compressed
from reason_resolvers.mcp.context import Wire

SIGN_IN = "run `reason mcp login`"


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, wire: Wire) -> None:
        self._stream, self._wire = stream, wire

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self._wire.bodies.append(body := bytearray())
        async for chunk in self._stream:
            self._wire.bound(len(body) + len(chunk))
            body += chunk
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def client_for(url: str, wire: Wire) -> httpx2.AsyncClient:
    async def before(_: httpx2.Request) -> None:
        # The SDK would spend five more seconds on saying goodbye.
        if wire.scope.cancel_called:
            raise httpx2.RequestError("the call has ended")

    async def after(response: httpx2.Response) -> None:
        # A small compressed body can unpack to any size.
        if is_compressed(response):
            raise wire.fail("protocol", "it compressed its reply, though asked not to")
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Bounded(response.stream, wire)

    return httpx2.AsyncClient(
        **client_options(url), timeout=None, event_hooks={"request": [before], "response": [after]}
    )


@asynccontextmanager
async def connect(endpoint: str, wire: Wire, token: str | None) -> AsyncIterator[Any]:
    async def refuse(response: httpx2.Response) -> None:
        status = response.status_code
        if response.request.method != "POST":
            return
        if status == 401:
            raise wire.fail("authentication", f"it wants a sign-in; {'' if token else 'set oauth, and '}{SIGN_IN}")
        if status == 403:
            raise wire.fail("permission_denied", "it refuses this account (HTTP 403); check the scopes")
        target = response.url.join(response.headers.get("location", ""))
        moved = (target.scheme, target.netloc) != (response.url.scheme, response.url.netloc)
        if response.is_redirect and (moved or status not in (307, 308)):
            raise wire.fail("transport", "it redirects elsewhere; set endpoint to the final address")
        if status in (429, 502, 503, 504):
            raise wire.fail("transport", f"it answered HTTP {status}; try again later")

    async with client_for(endpoint, wire) as client:
        client.event_hooks["response"].insert(0, refuse)
        if token:
            client.headers["authorization"] = f"Bearer {token}"
        async with streamable_http_client(endpoint, http_client=client, max_sse_event_size=None) as streams:
            yield streams
