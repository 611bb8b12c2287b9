"""Fetch a page from an untrusted URL: within limits on size, time and redirects, and from public addresses only."""

import socket
from collections.abc import Collection
from functools import partial
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx2

from reason_contracts.activity import note_begun
from reason_contracts.errors import ResolverError
from reason_resolvers import http

MAX_REDIRECTS = 5
_REDIRECT_STATUSES = (301, 302, 303, 307, 308)
# Only 2000::/3 is public IPv6. Within it, 6to4 and Teredo addresses embed an IPv4 address, which could be private.
_GLOBAL_V6, _TUNNELS = ip_network("2000::/3"), (ip_network("2002::/16"), ip_network("2001::/32"))
# Older releases of Python call the first public. The second is Azure's internal platform address.
_ALSO_PRIVATE = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


class Page(NamedTuple):
    """A fetched page. `url` is its address after redirects."""

    url: str
    data: bytes
    headers: httpx2.Headers


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        return address in _GLOBAL_V6 and address.is_global and not any(address in net for net in _TUNNELS)
    return address.is_global and not address.is_multicast and not any(address in net for net in _ALSO_PRIVATE)


def addresses_of(url: httpx2.URL, allowed_hosts: Collection[str]) -> list[str]:
    """Resolve the URL's host to IP addresses, which must all be public unless the host is allowed.

    The caller connects to these addresses, since a second look-up could give others.
    """
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise ResolverError("policy_denied", "this is no plain web address")
    found = [str(each[4][0]) for each in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)]
    names = {url.host, url.netloc.decode()}
    if names.isdisjoint(map(str.lower, allowed_hosts)) and not all(map(is_public, found)):
        raise ResolverError("policy_denied", "its address is not public; to allow it, add its host to allow_hosts")
    return list(dict.fromkeys(found))


def fetch(url: str, allowed_hosts: Collection[str], seconds: float, max_bytes: int) -> Page:
    note_begun("page download")
    return http.with_deadline(seconds, partial(_follow_redirects, url, allowed_hosts, max_bytes))


def _follow_redirects(start: str, allowed_hosts: Collection[str], max_bytes: int, deadline: float) -> Page:
    url = httpx2.URL(start)
    for _ in range(MAX_REDIRECTS + 1):
        addresses = addresses_of(url, allowed_hosts)
        response = http.request(
            "GET", url, addresses=addresses, deadline=deadline, max_bytes=max_bytes, accept_gzip=True
        )
        if response.status == 200:
            return Page(str(url.copy_with(fragment=None)), response.body, response.headers)
        if response.status not in _REDIRECT_STATUSES or "location" not in response.headers:
            kind = "not_found" if response.status in (404, 410) else "transport"
            raise ResolverError(kind, f"it answered {response.status}")
        url = url.join(response.headers["location"])
    raise ResolverError("protocol", f"it redirects more than {MAX_REDIRECTS} times")
