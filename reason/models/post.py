"""Post a request to a provider, and report a network failure as the provider's."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from reason_contracts.addresses import is_local
from reason_contracts.errors import ConfigurationError, ProviderError

MAX_REPLY_BYTES = 8 * 2**20


class HttpReply(NamedTuple):
    status: int
    retry_after: str
    text: str


def post(url: str, headers: Mapping[str, str], body: bytes | None, deadline: float) -> HttpReply:
    """Return the reply, whatever its status. With no `body` it is a GET. Raises TimeoutError after `deadline`."""
    from reason_resolvers import http

    try:
        response = http.request(
            "GET" if body is None else "POST",
            url,
            headers={"content-type": "application/json", **headers},
            content=body,
            deadline=deadline,
            max_bytes=MAX_REPLY_BYTES,
            read_error_body=True,
        )
    except http.TooLargeError:
        raise ProviderError("protocol", f"the reply is over {MAX_REPLY_BYTES // 2**20} MiB") from None
    except http.ClientSetupError:
        raise ConfigurationError("HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE cannot be used; correct it") from None
    except http.NoReplyError as error:
        advice = "check that the server is running" if is_local(url) else "check the network and the address"
        host = urlsplit(url).netloc.rpartition("@")[2]
        raise ProviderError("transport", f"no reply from {host} ({error.cause}); {advice}") from None
    return HttpReply(response.status, response.headers.get("retry-after", ""), response.body.decode(errors="replace"))
