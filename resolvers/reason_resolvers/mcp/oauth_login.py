"""OAuth sign-in for a remote MCP server: the authorization code flow, with PKCE and a loopback redirect."""

import secrets
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import parse_qsl, urlencode

from mcp.client.auth import PKCEParameters

from reason_contracts.config import OAuth, RemoteMcp
from reason_contracts.errors import ResolverError
from reason_resolvers import vault
from reason_resolvers.mcp import oauth_tokens
from reason_resolvers.mcp.context import run_call


def login(block: RemoteMcp, oauth: OAuth, show: Callable[[str], None], seconds: float, port: int = 0) -> None:
    """Sign in and store the tokens. `show` is called with the URL that the user must open."""
    vault.get(oauth_tokens.account(block))  # With no keyring, fail before anyone signs in.
    pkce, state = PKCEParameters.generate(), secrets.token_urlsafe(32)
    answers: SimpleQueue[dict[str, str]] = SimpleQueue()
    with _listen(port, state, answers) as server:
        redirect = {"redirect_uri": f"http://127.0.0.1:{server.server_port}/callback"}
        query = redirect | {
            "response_type": "code",
            "client_id": oauth.client_id,
            "state": state,
            "code_challenge": pkce.code_challenge,
            "code_challenge_method": "S256",
            "resource": block.endpoint,
        }
        if oauth.scopes:
            query["scope"] = " ".join(oauth.scopes)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            show(
                oauth.authorization_endpoint + ("&" if "?" in oauth.authorization_endpoint else "?") + urlencode(query)
            )
            answer = answers.get(timeout=seconds)
        except Empty:
            raise ResolverError("timeout", f"nobody signed in within {seconds:g} s; try again") from None
        finally:
            server.shutdown()
    if answer.get("iss", oauth.issuer) != oauth.issuer:
        raise ResolverError("authentication", f"the answer came from another issuer than {oauth.issuer}")
    if "code" not in answer:
        raise ResolverError("authentication", f"the sign-in was refused: {answer.get('error', 'no code')[:40]!r}")
    form = redirect | {"grant_type": "authorization_code", "code": answer["code"], "code_verifier": pkce.code_verifier}
    oauth_tokens.store_tokens(block, run_call(block, lambda context: oauth_tokens.redeem(block, oauth, form, context)))


def _listen(port: int, state: str, answers: SimpleQueue[dict[str, str]]) -> ThreadingHTTPServer:
    """Return a loopback server that puts the query of a redirect with the right `state` in `answers`."""

    class Callback(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path, _, query = self.path.partition("?")
            answer = dict(parse_qsl(query))
            if path != "/callback" or not secrets.compare_digest(answer.get("state", "").encode(), state.encode()):
                self.send_error(400)
                return
            try:
                self.send_response(200)
                self.send_header("Content-Type", "text/plain")
                self.end_headers()
                self.wfile.write(b"You can close this page, and go back to the terminal.\n")
            finally:
                answers.put(answer)

        def log_message(self, format: str, *args: Any) -> None:
            """Log nothing: the request line holds the authorization code."""

    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Callback)
    except OSError as error:
        raise ResolverError("transport", f"port {port} cannot be listened on: {error.strerror}") from None
