"""MCP over Streamable HTTP, with a limit on size. The SDK follows a redirect only within the same origin.

The SDK sends the requests and streams the replies, so only the client's options come from `reason_resolvers.http`.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from reason_resolvers.http import client_options, is_compressed
from reason_resolvers.mcp.context import CallContext

SIGN_IN_ADVICE = "run `reason mcp login`"


class _BoundedStream(httpx2.AsyncByteStream):
    """A response body that is recorded in the context, and fails once it is too large."""

    def __init__(self, stream: httpx2.AsyncByteStream, context: CallContext) -> None:
        self._stream, self._context = stream, context

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self._context.bodies.append(body := bytearray())
        async for chunk in self._stream:
            self._context.check_size(len(body) + len(chunk))
            body += chunk
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def bounded_client(url: str, context: CallContext) -> httpx2.AsyncClient:
    """Return a client that refuses compressed and oversized replies."""

    async def refuse_after_cancel(_: httpx2.Request) -> None:
        # The SDK would otherwise spend up to five seconds on closing the session.
        if context.scope.cancel_called:
            raise httpx2.RequestError("the call has ended")

    async def bound_response(response: httpx2.Response) -> None:
        # A small compressed body can unpack to any size.
        if is_compressed(response):
            raise context.fail("protocol", "it compressed its reply, though asked not to")
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _BoundedStream(response.stream, context)

    return httpx2.AsyncClient(
        **client_options(url),
        timeout=None,
        event_hooks={"request": [refuse_after_cancel], "response": [bound_response]},
    )


@asynccontextmanager
async def connect(endpoint: str, context: CallContext, token: str | None) -> AsyncIterator[Any]:
    """Yield the SDK's read and write streams for a remote server."""

    async def check_status(response: httpx2.Response) -> None:
        status = response.status_code
        if response.request.method != "POST":
            return
        if status == 401:
            raise context.fail(
                "authentication", f"it wants a sign-in; {'' if token else 'set oauth, and '}{SIGN_IN_ADVICE}"
            )
        if status == 403:
            raise context.fail("permission_denied", "it refuses this account (HTTP 403); check the scopes")
        target = response.url.join(response.headers.get("location", ""))
        is_other_origin = (target.scheme, target.netloc) != (response.url.scheme, response.url.netloc)
        if response.is_redirect and (is_other_origin or status not in (307, 308)):
            raise context.fail("transport", "it redirects elsewhere; set endpoint to the final address")
        if status in (429, 502, 503, 504):
            raise context.fail("transport", f"it answered HTTP {status}; try again later")

    async with bounded_client(endpoint, context) as client:
        client.event_hooks["response"].insert(0, check_status)
        if token:
            client.headers["authorization"] = f"Bearer {token}"
        async with streamable_http_client(endpoint, http_client=client, max_sse_event_size=None) as streams:
            yield streams
