"""One HTTP request, bounded in time and size, that follows no redirect."""

import time
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from reason_contracts.addresses import is_local
from reason_contracts.errors import ConfigurationError, ProviderError

if TYPE_CHECKING:
    import ssl

    import httpx

MAX_REPLY_BYTES = 8 * 2**20


class Reply(NamedTuple):
    status: int
    retry_after: str
    text: str


def post(url: str, headers: Mapping[str, str], body: bytes, deadline: float) -> Reply:
    """Raises TimeoutError. The library's own messages could quote a header, so only their kind is given."""
    import httpx

    # Uncompressed, so that the bound on size is also one on memory.
    headers = {"content-type": "application/json", "accept-encoding": "identity", **headers}
    seconds = min(max(deadline - time.monotonic(), 0.001), 2**22)
    try:
        with _client(url) as client, client.stream("POST", url, headers=headers, content=body, timeout=seconds) as got:
            data = bytearray()
            for chunk in got.iter_raw():
                data += chunk
                if len(data) > MAX_REPLY_BYTES:
                    raise ProviderError("protocol", f"the reply is over {MAX_REPLY_BYTES // 2**20} MiB")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Reply(got.status_code, got.headers.get("retry-after", ""), data.decode(errors="replace"))
    except httpx.TimeoutException:
        raise TimeoutError from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        advice = "check that the server is running" if is_local(url) else "check the network and the address"
        host = urlsplit(url).netloc.rpartition("@")[2]
        raise ProviderError("transport", f"no reply from {host} ({type(error).__name__}); {advice}") from None


def _client(url: str) -> "httpx.Client":
    import httpx

    try:
        return httpx.Client(verify=_tls(urlsplit(url).scheme == "https"), trust_env=not is_local(url))
    except (OSError, ValueError, ImportError, httpx.InvalidURL):
        raise ConfigurationError("HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE cannot be used; correct it") from None


@cache
def _tls(needed: bool) -> "ssl.SSLContext":
    """Loading certificates is slow, so plain HTTP gets a context that trusts none."""
    import ssl

    import httpx

    return httpx.create_ssl_context() if needed else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
