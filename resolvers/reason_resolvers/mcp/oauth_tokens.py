"""Get, store and refresh a remote MCP server's OAuth tokens. Only the configured token endpoint is used."""

import threading
import time
from typing import Annotated

import anyio
import msgspec

from reason_contracts.config import OAuth, RemoteMcp
from reason_contracts.errors import ResolverError
from reason_resolvers import vault
from reason_resolvers.mcp.context import CallContext
from reason_resolvers.mcp.http import SIGN_IN_ADVICE, bounded_client

_REFRESH_MARGIN_SECONDS = 30
# A refresh token may be good for one use only.
_refresh_lock = threading.Lock()


class _TokenResponse(msgspec.Struct):
    access_token: Annotated[str, msgspec.Meta(pattern=r"\A[!-~]+\Z")]
    token_type: Annotated[str, msgspec.Meta(pattern=r"(?i)\Abearer\Z")]
    expires_in: float | None = None
    refresh_token: str | None = None


class Tokens(msgspec.Struct):
    issued_for: list[str]
    access: str
    refresh: str | None
    expires_at: float | None


def account(block: RemoteMcp) -> str:
    """Return the keyring account that holds this server's tokens."""
    return f"mcp:{block.endpoint}"


def _token_settings(oauth: OAuth) -> list[str]:
    """Return the settings that tokens are issued for. If they change, stored tokens are not used."""
    return [oauth.issuer, oauth.authorization_endpoint, oauth.token_endpoint, oauth.client_id, *sorted(oauth.scopes)]


async def redeem(block: RemoteMcp, oauth: OAuth, form: dict[str, str], context: CallContext) -> Tokens:
    """Exchange the authorization code or refresh token in `form` for new tokens."""
    with context.connection_scope():
        async with bounded_client(oauth.token_endpoint, context) as client:
            sent = form | {"client_id": oauth.client_id, "resource": block.endpoint}
            response = await client.post(oauth.token_endpoint, data=sent, headers={"accept": "application/json"})
    if response.status_code == 429 or response.is_server_error:
        raise ResolverError("transport", f"the token endpoint answered HTTP {response.status_code}; try again later")
    try:
        grant = msgspec.json.decode(response.content if response.is_success else b"", type=_TokenResponse, strict=False)
    except ValueError:
        raise ResolverError(
            "authentication", f"no token was given (HTTP {response.status_code}); {SIGN_IN_ADVICE}"
        ) from None
    expires_at = None if grant.expires_in is None else time.time() + grant.expires_in
    return Tokens(
        _token_settings(oauth), grant.access_token, grant.refresh_token or form.get("refresh_token"), expires_at
    )


def store_tokens(block: RemoteMcp, tokens: Tokens) -> None:
    vault.put(account(block), msgspec.json.encode(tokens).decode())


async def access_token(block: RemoteMcp, oauth: OAuth, context: CallContext, refused: str | None = None) -> str:
    """Return the stored token, refreshed first if it is about to expire or is the one that the server `refused`."""
    try:
        with _refresh_lock:
            tokens = _load_tokens(block, oauth, min(vault.TIMEOUT_SECONDS, context.deadline - anyio.current_time()))
            margin = _REFRESH_MARGIN_SECONDS if tokens.refresh else 0
            if tokens.access != refused and (tokens.expires_at is None or time.time() + margin < tokens.expires_at):
                return tokens.access
            if not tokens.refresh:
                raise ResolverError("authentication", f"the sign-in has ended; {SIGN_IN_ADVICE}")
            tokens = await redeem(
                block, oauth, {"grant_type": "refresh_token", "refresh_token": tokens.refresh}, context
            )
            store_tokens(block, tokens)
            return tokens.access
    except vault.VaultUnavailableError as error:
        raise ResolverError("authentication", f"{error}, and {SIGN_IN_ADVICE}") from None


def _load_tokens(block: RemoteMcp, oauth: OAuth, seconds: float) -> Tokens:
    try:
        tokens = msgspec.json.decode(vault.get(account(block), seconds=seconds) or "", type=Tokens)
    except ValueError:
        raise ResolverError("authentication", f"you are not signed in; {SIGN_IN_ADVICE}") from None
    if tokens.issued_for != _token_settings(oauth):
        raise ResolverError("authentication", f"oauth has changed since you signed in; {SIGN_IN_ADVICE}")
    return tokens
