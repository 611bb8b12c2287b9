import gzip
import json
import socket
import ssl
import subprocess
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from reason_contracts.errors import ResolverError
from reason_resolvers import http
from reason_resolvers.web import search

GZIP = {"content-encoding": "gzip"}


def get(url, **options):
    return http.request("GET", url, deadline=time.monotonic() + 30, max_bytes=1_000, **options)


@pytest.fixture(autouse=True)
def fresh_certificates():
    http._tls_context.cache_clear()
    yield
    http._tls_context.cache_clear()


@pytest.fixture
def proxy(sites, monkeypatch):
    """The third site is the environment's proxy. A request that reaches it has a whole URL as its path."""
    monkeypatch.setenv("http_proxy", sites.url(2))
    monkeypatch.setenv("no_proxy", "")


def test_a_redirect_is_returned_and_not_followed(sites):
    assert get(sites.publish(0, "/a", (302, {"location": "/b"}, b""))).status == 302
    assert len(sites.requests) == 1


def test_a_body_is_unpacked_only_if_gzip_was_asked_for(sites):
    url = sites.publish(0, "/a", (200, GZIP, packed := gzip.compress(b"text")))
    assert (get(url).body, get(url, accept_gzip=True).body) == (packed, b"text")
    assert [headers["accept-encoding"] for _, headers, _ in sites.requests] == ["identity", "gzip"]


def test_the_body_of_an_error_is_read_only_on_request(sites):
    url = sites.publish(0, "/a", (404, {}, b"x" * 1_001))
    assert get(url).body == b""
    with pytest.raises(http.TooLargeError):
        get(url, read_error_body=True)


def test_a_failure_quotes_no_header(sites):
    with pytest.raises(http.NoReplyError) as raised:
        get(sites.url(0), headers={"x-api-key": "secret\nkey"})
    assert str(raised.value) == "it gave no reply (LocalProtocolError)"


@pytest.mark.usefixtures("proxy")
def test_loopback_and_pinned_requests_use_no_proxy(sites):
    get(sites.url(0, "/local"))
    host = f"site.invalid:{sites.servers[0].server_port}"
    get(f"http://{host}/pinned", addresses=["127.0.0.1"])
    get(f"http://{host}/proxied")
    assert [path for path, _, _ in sites.requests] == ["/local", "/pinned", f"http://{host}/proxied"]
    assert sites.requests[1][1]["host"] == host


def test_a_pinned_request_tries_each_address(sites):
    port = sites.servers[0].server_port
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.2", port))
        assert get(f"http://site.invalid:{port}/a", addresses=["127.0.0.2", "127.0.0.1"]).status == 404


def test_a_pinned_request_checks_the_certificate_against_the_name(sites, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=site.invalid"
    subprocess.run([*command.split(), "-addext", "subjectAltName=DNS:site.invalid"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    server = sites.servers[0]
    server.get_request = lambda: (context.wrap_socket(server.socket.accept()[0], server_side=True), ("", 0))

    def fetch(name):
        return get(f"https://{name}:{server.server_port}/a", addresses=["127.0.0.1"])

    with pytest.raises(http.NoReplyError):
        fetch("site.invalid")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    http._tls_context.cache_clear()
    assert fetch("site.invalid").status == 404
    with pytest.raises(http.NoReplyError):
        fetch("other.invalid")


def test_certificates_that_cannot_be_loaded(sites, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    assert get(sites.url(0)).status == 404
    with pytest.raises(http.ClientSetupError):
        get(sites.url(0).replace("http:", "https:"))


def test_the_deadline_covers_the_whole_call():
    with pytest.raises(ResolverError, match=r"took over 0\.05 s"):
        http.with_deadline(0.05, lambda _: time.sleep(1))


def test_a_query_reaches_each_search_service_unchanged(sites):
    query = "größe & 1+1 #x"
    for service in search.SERVICES.values():
        search.search(service, sites.url(0), "key", query, 1, 30)
    searxng, tavily, serper = sites.requests
    assert parse_qs(urlsplit(searxng[0]).query) == {"q": [query], "format": ["json"], "pageno": ["1"]}
    assert (json.loads(tavily[2])["query"], json.loads(serper[2])["q"]) == (query, query)
    assert tavily[1]["content-type"] == "application/json"
