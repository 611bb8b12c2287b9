"""Who may talk to the HTTP server: the holder of the token, by a name that is this machine's, from no other site."""

import hmac
import secrets
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from reason_contracts.errors import ReasonError


class RefusedError(ReasonError):
    task_execution = "not_started"
    result_trust = "no_result"

    def __init__(self, status: int, kind: str, message: str) -> None:
        super().__init__(message)
        self.status, self.failure_class = status, kind


class Guard:
    """A link for a browser holds the `ticket`, good for one use, since a link shows in the list of processes."""

    def __init__(self, host: str, token: str) -> None:
        self._names, self._token = {"localhost", host.lower()}, token
        if host in ("0.0.0.0", "::"):
            self._names.add(socket.gethostname().lower())
        self.ticket: str | None = secrets.token_urlsafe(24)

    def check_site(self, headers: dict[bytes, bytes]) -> None:
        host, origin = headers.get(b"host", b""), headers.get(b"origin")
        if not self._is_ours(host.decode("latin-1")):
            raise RefusedError(403, "permission_denied", "the Host header names another server")
        if origin is not None and origin not in (b"http://" + host, b"https://" + host):
            raise RefusedError(403, "permission_denied", "the request comes from another site")

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine. It cannot do that with a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False

    def check_token(self, headers: dict[bytes, bytes]) -> None:
        scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer" or not hmac.compare_digest(given.strip(), self._token.encode()):
            raise RefusedError(401, "authentication", "send the server's token, as Authorization: Bearer TOKEN")

    def redeem(self, ticket: bytes) -> str:
        if not (self.ticket and hmac.compare_digest(ticket, self.ticket.encode())):
            raise RefusedError(401, "authentication", "this link has been used; paste the token in")
        self.ticket = None
        return self._token
