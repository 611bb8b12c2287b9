"""Getting, keeping and refreshing a remote MCP server's tokens, at the configured token endpoint only."""

import threading
import time
from typing import Annotated

import anyio
import msgspec

from reason_contracts.config import OAuth, RemoteMcp
from reason_contracts.errors import ResolverError
from reason_resolvers import vault
from reason_resolvers.mcp.context import Wire
from reason_resolvers.mcp.http import SIGN_IN, client_for

_EARLY_SECONDS = 30
# A refresh token may be good for one use only.
_refreshing = threading.Lock()


class _Grant(msgspec.Struct):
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
    return f"mcp:{block.endpoint}"


def _binding(oauth: OAuth) -> list[str]:
    return [oauth.issuer, oauth.authorization_endpoint, oauth.token_endpoint, oauth.client_id, *sorted(oauth.scopes)]


async def redeem(block: RemoteMcp, oauth: OAuth, form: dict[str, str], wire: Wire) -> Tokens:
    with wire.exchange():
        async with client_for(oauth.token_endpoint, wire) as client:
            sent = form | {"client_id": oauth.client_id, "resource": block.endpoint}
            response = await client.post(oauth.token_endpoint, data=sent, headers={"accept": "application/json"})
    if response.status_code == 429 or response.is_server_error:
        raise ResolverError("transport", f"the token endpoint answered HTTP {response.status_code}; try again later")
    try:
        grant = msgspec.json.decode(response.content if response.is_success else b"", type=_Grant, strict=False)
    except ValueError:
        raise ResolverError("authentication", f"no token was given (HTTP {response.status_code}); {SIGN_IN}") from None
    expires_at = None if grant.expires_in is None else time.time() + grant.expires_in
    return Tokens(_binding(oauth), grant.access_token, grant.refresh_token or form.get("refresh_token"), expires_at)


def keep(block: RemoteMcp, tokens: Tokens) -> None:
    vault.put(account(block), msgspec.json.encode(tokens).decode())


async def access_token(block: RemoteMcp, oauth: OAuth, wire: Wire, refused: str | None = None) -> str:
    """Refreshed if it is about to expire, or is the one that the server `refused`."""
    try:
        with _refreshing:
            tokens = _stored(block, oauth, min(vault.PATIENCE_SECONDS, wire.deadline - anyio.current_time()))
            early = _EARLY_SECONDS if tokens.refresh else 0
            if tokens.access != refused and (tokens.expires_at is None or time.time() + early < tokens.expires_at):
                return tokens.access
            if not tokens.refresh:
                raise ResolverError("authentication", f"the sign-in has ended; {SIGN_IN}")
            tokens = await redeem(block, oauth, {"grant_type": "refresh_token", "refresh_token": tokens.refresh}, wire)
            keep(block, tokens)
            return tokens.access
    except vault.VaultUnavailableError as error:
        raise ResolverError("authentication", f"{error}, and {SIGN_IN}") from None


def _stored(block: RemoteMcp, oauth: OAuth, seconds: float) -> Tokens:
    try:
        tokens = msgspec.json.decode(vault.get(account(block), seconds=seconds) or "", type=Tokens)
    except ValueError:
        raise ResolverError("authentication", f"you are not signed in; {SIGN_IN}") from None
    if tokens.issued_for != _binding(oauth):
        raise ResolverError("authentication", f"oauth has changed since you signed in; {SIGN_IN}")
    return tokens
