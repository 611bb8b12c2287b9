"""One HTTP request, bounded in time and size. It follows no redirect, and uses no proxy for loopback.

Importing this module imports httpx2, which is slow, so import it only where a request is about to be sent.
"""

import ssl
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import httpx2

from reason_contracts import __version__
from reason_contracts.addresses import is_local
from reason_contracts.errors import ResolverError
from reason_resolvers.timeout import within

Result = TypeVar("Result")

HEADERS = {"user-agent": f"reason/{__version__}", "accept": "*/*", "accept-encoding": "identity"}
# A socket takes a timeout of zero as "do not block", and overflows on a very long one.
_MIN_TIMEOUT, _MAX_TIMEOUT = 0.001, 2**22


class Response(NamedTuple):
    status: int
    headers: httpx2.Headers
    body: bytes


class TooLargeError(ResolverError):
    def __init__(self, max_bytes: int) -> None:
        super().__init__("protocol", f"it is larger than {max_bytes:,} bytes")


class NoReplyError(ResolverError):
    """The request failed. Only the type of the cause is kept, since its message could quote a header."""

    def __init__(self, cause: Exception) -> None:
        self.cause = type(cause).__name__
        super().__init__("transport", f"it gave no reply ({self.cause})")


class ClientSetupError(NoReplyError):
    """The proxy or the certificates that the environment names cannot be used."""


def request(
    method: str,
    url: str | httpx2.URL,
    *,
    deadline: float,
    max_bytes: int,
    headers: Mapping[str, str] | None = None,
    content: bytes | None = None,
    accept_gzip: bool = False,
    read_error_body: bool = False,
    addresses: Sequence[str] | None = None,
) -> Response:
    """Send a request and read its reply. Raises ResolverError, or TimeoutError after `deadline` (`time.monotonic`).

    With `accept_gzip`, `max_bytes` bounds the unpacked body; without it, nothing is unpacked.
    Unless the status is 200 or `read_error_body` is set, the body is left unread.
    With `addresses`, the connection goes to the first of these IP addresses that answers, and never to a proxy.

    A name look-up or slow headers can outlast the deadline, so call this under `with_deadline` or `within`.
    """
    with _translate_errors():
        timeout = httpx2.Timeout(min(max(deadline - time.monotonic(), _MIN_TIMEOUT), _MAX_TIMEOUT))
        outgoing = httpx2.Request(
            method,
            url,
            headers={**HEADERS, **(headers or {})},
            content=content,
            extensions={"timeout": timeout.as_dict()},
        )
        if accept_gzip:
            outgoing.headers["accept-encoding"] = "gzip"
        with _send(outgoing) if addresses is None else _send_pinned(outgoing, addresses) as response:
            is_wanted = response.status_code == 200 or read_error_body
            body = _read_body(response, deadline, max_bytes, accept_gzip) if is_wanted else b""
            return Response(response.status_code, response.headers, body)


def with_deadline(seconds: float, call: Callable[[float], Result]) -> Result:
    """Run `call(deadline)` for at most `seconds`. A timeout or a network failure is raised as a ResolverError."""
    try:
        with _translate_errors():
            return within(seconds, partial(call, time.monotonic() + seconds))
    except TimeoutError:
        raise ResolverError("timeout", f"it took over {seconds:g} s") from None


def client_options(url: str) -> dict[str, Any]:
    """The arguments of an httpx2 client for `url`, whether sync or async."""
    return {
        "headers": HEADERS,
        "follow_redirects": False,
        "trust_env": not is_local(url),
        "verify": _tls_context(httpx2.URL(url).scheme),
    }


def is_compressed(response: httpx2.Response) -> bool:
    return _encoding(response) not in ("", "identity")


def _encoding(response: httpx2.Response) -> str:
    return str(response.headers.get("content-encoding", "")).lower()


@contextmanager
def _send(outgoing: httpx2.Request) -> Iterator[httpx2.Response]:
    try:
        client = httpx2.Client(**client_options(str(outgoing.url)))
    except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
        raise ClientSetupError(error) from None
    with client, closing(client.send(outgoing, stream=True)) as response:
        yield response


@contextmanager
def _send_pinned(outgoing: httpx2.Request, addresses: Sequence[str]) -> Iterator[httpx2.Response]:
    # The Host header is already set. The certificate, too, must be checked against the name and not the address.
    outgoing.extensions["sni_hostname"] = outgoing.url.raw_host.decode()
    # A bare transport keeps no cookie and uses no proxy, which would look the name up again.
    with httpx2.HTTPTransport(verify=_tls_context(outgoing.url.scheme)) as transport:
        yield _connect(transport, outgoing, addresses)


def _connect(transport: httpx2.HTTPTransport, outgoing: httpx2.Request, addresses: Sequence[str]) -> httpx2.Response:
    outgoing.url = outgoing.url.copy_with(host=addresses[0])
    try:
        return transport.handle_request(outgoing)
    except httpx2.ConnectError:
        if len(addresses) == 1:
            raise
        return _connect(transport, outgoing, addresses[1:])


def _read_body(response: httpx2.Response, deadline: float, max_bytes: int, accept_gzip: bool) -> bytes:
    # One layer of gzip expands a chunk a thousandfold at most. Other encodings have no such bound.
    if accept_gzip and is_compressed(response) and _encoding(response) != "gzip":
        raise ResolverError("protocol", "it is compressed in a way that was not asked for")
    body = bytearray()
    for chunk in response.iter_bytes() if accept_gzip else response.iter_raw():
        body += chunk
        if len(body) > max_bytes:
            raise TooLargeError(max_bytes)
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except (TimeoutError, httpx2.TimeoutException):
        raise TimeoutError from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, OverflowError) as error:
        raise NoReplyError(error) from None


@cache
def _tls_context(scheme: str) -> ssl.SSLContext:
    # Loading certificates is slow, so plain HTTP gets a context that trusts none.
    return httpx2.create_ssl_context() if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
