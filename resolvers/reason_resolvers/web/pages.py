"""Fetching a page whose address came from a stranger: bounded in size, time and redirects, and never from inside."""

import socket
import ssl
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache, partial
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx

from reason_contracts import __version__
from reason_contracts.errors import ResolverError
from reason_resolvers.timeout import within

MAX_REDIRECTS = 5
HEADERS = {"user-agent": f"reason/{__version__}", "accept-encoding": "gzip"}
# Of IPv6, only this is on the internet. These two parts of it carry an IPv4 address, which could be a private one.
_GLOBAL_V6, _TUNNELS = ip_network("2000::/3"), (ip_network("2002::/16"), ip_network("2001::/32"))
# Older releases of Python call the first public. The second is where Azure's hosts answer their own machines.
_INSIDE = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


class Page(NamedTuple):
    """`url` is where the redirects ended."""

    url: str
    data: bytes
    headers: httpx.Headers


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        return address in _GLOBAL_V6 and address.is_global and not any(address in net for net in _TUNNELS)
    return address.is_global and not address.is_multicast and not any(address in net for net in _INSIDE)


def addresses_of(url: httpx.URL, allowed_hosts: Collection[str]) -> list[str]:
    """Where to connect. The name is looked up once, so that it cannot lead elsewhere a moment later."""
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise ResolverError("policy_denied", "this is no plain web address")
    found = [str(each[4][0]) for each in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)]
    names = {url.host, url.netloc.decode()}
    if names.isdisjoint(map(str.lower, allowed_hosts)) and not all(map(is_public, found)):
        raise ResolverError("policy_denied", "its address is not public; to allow it, add its host to allow_hosts")
    return list(dict.fromkeys(found))


def fetch(url: str, allowed_hosts: Collection[str], seconds: float, max_bytes: int) -> Page:
    with translated_failures(seconds):
        return within(seconds, partial(_follow, httpx.URL(url), allowed_hosts, time.monotonic() + seconds, max_bytes))


def _follow(url: httpx.URL, allowed_hosts: Collection[str], deadline: float, max_bytes: int) -> Page:
    for _ in range(MAX_REDIRECTS + 1):
        # No proxy, which would look the name up again; and a new client for each hop, so that no cookie follows.
        with httpx.HTTPTransport(verify=_tls()) as transport:
            response = _connect(transport, url, addresses_of(url, allowed_hosts), deadline)
            if response.status_code == 200:
                return Page(str(url.copy_with(fragment=None)), body_of(response, max_bytes, deadline), response.headers)
            if not response.has_redirect_location:
                kind = "not_found" if response.status_code in (404, 410) else "transport"
                raise ResolverError(kind, f"it answered {response.status_code}")
        url = url.join(response.headers["location"])
    raise ResolverError("protocol", f"it redirects more than {MAX_REDIRECTS} times")


def _connect(transport: httpx.HTTPTransport, url: httpx.URL, addresses: list[str], deadline: float) -> httpx.Response:
    timeout = httpx.Timeout(max(deadline - time.monotonic(), 0.001)).as_dict()
    request = httpx.Request(
        "GET",
        url.copy_with(host=addresses[0]),
        headers=HEADERS | {"host": url.netloc.decode()},
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": timeout},
    )
    try:
        return transport.handle_request(request)
    except httpx.ConnectError:
        if len(addresses) == 1:
            raise
        return _connect(transport, url, addresses[1:], deadline)


def body_of(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    # One layer of gzip swells a chunk a thousandfold at most. Other encodings have no such bound.
    if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
        raise ResolverError("protocol", "it is compressed in a way that was not asked for")
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > max_bytes:
            raise ResolverError("protocol", f"it is larger than {max_bytes:,} bytes")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(data)


@contextmanager
def translated_failures(seconds: float) -> Iterator[None]:
    """The library's own messages could quote a header, so only their kind is given."""
    try:
        yield
    except (TimeoutError, httpx.TimeoutException):
        raise ResolverError("timeout", f"it took over {seconds:g} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError) as error:
        raise ResolverError("transport", f"it gave no reply ({type(error).__name__})") from None


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
