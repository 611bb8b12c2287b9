"""Listening on a port, with a token that lasts as long as the process."""

import os
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from reason.server.guard import Guard
from reason.server.http import application
from reason.server.tools import Dispatcher
from reason.settings.files import save_secret
from reason_contracts.errors import ConfigurationError
from reason_contracts.results.server import Listening

TOKEN_VARIABLE = "REASON_SERVER_TOKEN"
_SHORTEST_TOKEN = 16


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, dispatcher: Dispatcher) -> None:
        super().__init__(config)
        self._dispatcher = dispatcher

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._dispatcher.stop()
        await super().shutdown(sockets)


def listen(dispatcher: Dispatcher, host: str, port: int, announce: Callable[[Listening, str], None]) -> None:
    """Until it is interrupted. `announce` is also given a link that lets one browser in."""
    chosen = os.environ.get(TOKEN_VARIABLE)
    if chosen is not None and (len(chosen) < _SHORTEST_TOKEN or not all("!" <= char <= "~" for char in chosen)):
        raise ConfigurationError(f"{TOKEN_VARIABLE} needs {_SHORTEST_TOKEN} or more plain characters; or unset it")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such host"
        raise ConfigurationError(f"{host}:{port}: {cause}; choose another with --host or --port") from None
    # Connections inherit this. Without it, each reply waits 40 ms for the caller's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, token = listener.getsockname()[1], chosen or secrets.token_urlsafe(32)
    guard, name = Guard(host, token), "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    config = uvicorn.Config(
        application(dispatcher, guard),
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    token_file = None if chosen else save_secret(f"serve-{port}.token", token.encode())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            url = f"http://{name}:{port}"
            announce(Listening(url, str(token_file) if token_file else None), f"{url}/#{guard.ticket}")
            _Server(config, dispatcher).run([listener])
    finally:
        if token_file:
            token_file.unlink(missing_ok=True)
