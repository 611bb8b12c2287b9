"""The HTTP API, the page and Streamable HTTP, as one application behind one guard."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from reason.readers.json_text import parse
from reason.reports import html
from reason.server import mcp, openapi, views
from reason.server.guard import Guard, RefusedError
from reason.server.load import noticing_disconnects
from reason.server.service import BusyError
from reason.server.sessions import NoSuchSessionError
from reason.server.tools import GUIDE, TOOLS, Dispatcher, StoppingError
from reason.server.watched_evidence import EvidenceUnavailableError
from reason_contracts.codec import to_json, unstructure
from reason_contracts.errors import BudgetError, InputError, ProviderError, ReasonError, ResolverError
from reason_contracts.results.envelope import Envelope
from reason_contracts.results.failure import FailedResult
from reason_contracts.results.server import MAX_REQUEST_BYTES

_JSON = "application/json"
_ASSETS = files("reason.server") / "page"
_SCRIPTS = {f"/{each.name}": each for each in _ASSETS.iterdir() if each.name.endswith(".js")}
_OPEN = ("/", *_SCRIPTS, "/page.css", "/guide.txt", "/ticket", "/openapi.json")
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_PAGE_HEADERS = _HEADERS | {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}
_STATUSES: dict[type[ReasonError], int] = {
    NoSuchSessionError: 404,
    BusyError: 429,
    EvidenceUnavailableError: 503,
    StoppingError: 503,
    InputError: 400,
    BudgetError: 400,
    ProviderError: 502,
    ResolverError: 502,
}


def _status(error: ReasonError) -> int:
    if isinstance(error, RefusedError):
        return error.status
    by_class = {"timeout": 504, "session_state": 400, "session_finalized": 400}.get(error.failure_class)
    return by_class or next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def _enveloped(command: str, result: Any) -> bytes:
    return to_json(Envelope(command=command, result=unstructure(result)), indent=0)


def _failure(command: str, error: ReasonError) -> Response:
    status = _status(error)
    advice = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}.get(status, {})
    return Response(_enveloped(command, FailedResult.of(error)), status, _HEADERS | advice, _JSON)


async def _body(request: Request, limit: int) -> bytes:
    too_large = RefusedError(413, "input", f"the request is over {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise InputError("the request was cut short") from None
    return bytes(body)


def application(dispatcher: Dispatcher, guard: Guard) -> ASGIApp:
    def endpoint(name: str, finish: Callable[[Any], bytes], media_type: str) -> Callable[[Request], Any]:
        async def respond(request: Request) -> Response:
            try:
                body = await _body(request, MAX_REQUEST_BYTES)
                written = await dispatcher.call(name, lambda: parse(body or b"{}", "the request"), finish)
            except ReasonError as error:
                return _failure(name, error)
            return Response(written, 200, _HEADERS, media_type)

        return respond

    def fixed(path: str, content: bytes | str, media_type: str) -> Route:
        async def respond(_: Request) -> Response:
            return Response(content, 200, _PAGE_HEADERS, media_type)

        return Route(path, respond)

    async def redeem(request: Request) -> Response:
        return Response(guard.redeem(await _body(request, 1_000)), 200, _HEADERS, "text/plain")

    async def not_routed(_: Request, error: Any) -> Response:
        response = _failure("serve", RefusedError(error.status_code, "input", f"{error.detail}; see /openapi.json"))
        response.headers.update(error.headers or {})
        return response

    async def failed(_: Request, error: Any) -> Response:
        return _failure("serve", error)

    streamable = StreamableHTTPSessionManager(
        mcp.server(dispatcher), json_response=True, stateless=True, max_request_body_size=MAX_REQUEST_BYTES
    )

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with streamable.run():
            yield

    routes = [
        *(Route(f"/v1/{name}", endpoint(name, partial(_enveloped, name), _JSON), methods=["POST"]) for name in TOOLS),
        *(Route(f"/view/{name}", endpoint(name, views.render, _JSON), methods=["POST"]) for name in views.SHOWN),
        Route("/view/saved", endpoint("audit", views.whole_page, "text/html"), methods=["POST"]),
        Route("/view/artifact", endpoint("audit", views.artifact_file, _JSON), methods=["POST"]),
        Route("/mcp", StreamableHTTPASGIApp(streamable)),
        Route("/ticket", redeem, methods=["POST"]),
        fixed("/", (_ASSETS / "index.html").read_bytes(), "text/html"),
        *(fixed(path, script.read_bytes(), "text/javascript") for path, script in _SCRIPTS.items()),
        fixed("/guide.txt", GUIDE, "text/plain"),
        fixed("/page.css", html.STYLE + (_ASSETS / "page.css").read_text("utf-8"), "text/css"),
        fixed("/openapi.json", to_json(openapi.document()), _JSON),
    ]
    app = Starlette(
        routes=routes, lifespan=lifespan, exception_handlers={HTTPException: not_routed, ReasonError: failed}
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            try:
                guard.check_site(headers := dict(scope["headers"]))
                if scope["path"] not in _OPEN:
                    guard.check_token(headers)
            except RefusedError as error:
                return await _failure("serve", error)(scope, receive, send)
            return await noticing_disconnects(app, scope, receive, send)
        return await app(scope, receive, send)

    return guarded
