import gzip
import socket
import threading

import httpx2
import pytest

from reason_contracts.errors import ResolverError
from reason_resolvers.web import pages
from tests.sites import HOSTS

INSIDE = (
    "127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 192.0.0.9 ::1 :: fe80::1%lo"
)
DISGUISED = "fc00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1"


def test_which_addresses_are_public():
    assert [address for address in f"{INSIDE} {DISGUISED}".split() if pages.is_public(address)] == []
    assert pages.is_public("93.184.216.34") and pages.is_public("2606:2800:220:1::1")


def test_one_inside_address_bars_a_name(monkeypatch):
    found = [(0, 0, 0, "", (address, 0)) for address in ("93.184.216.34", "10.0.0.1")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    with pytest.raises(ResolverError, match="not public"):
        pages.addresses_of(httpx2.URL("http://mixed.example"), ["example"])
    assert len(pages.addresses_of(httpx2.URL("http://mixed.example"), ["Mixed.example"])) == 2


@pytest.mark.parametrize("url", ["file:///a", "ftp://a.example", "http://name:word@a.example", "http://"])
def test_only_plain_web_addresses(url):
    with pytest.raises(ResolverError, match="no plain web address"):
        pages.addresses_of(httpx2.URL(url), ["a.example"])


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("x" * 2_000, "larger than"),
        ((200, {"content-encoding": "gzip"}, gzip.compress(b"x" * 99_999)), "larger than"),
        ((200, {"content-encoding": "gzip, gzip"}, b""), "compressed"),
        ((302, {"location": "/page"}, b""), "redirects"),
        ((302, {"location": "http://["}, b""), "no reply"),
        ((200, {"content-length": 99}, b"cut"), "no reply"),
    ],
)
def test_limits(sites, page, message):
    with pytest.raises(ResolverError, match=message):
        pages.fetch(sites.publish(0, "/page", page), HOSTS, 30, 1_000)


def test_a_page_that_never_comes(sites):
    over = threading.Event()
    with pytest.raises(ResolverError, match="took over"):
        pages.fetch(sites.publish(0, "/page", lambda: over.wait() and ""), HOSTS, 0.2, 1_000)
    over.set()
