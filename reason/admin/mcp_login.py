"""Sign in to, or out of, the configured remote MCP server."""

from collections.abc import Callable

from reason_contracts.config import RemoteMcp, Resolution, SignIn
from reason_contracts.errors import ConfigurationError


def _remote(resolution: Resolution) -> RemoteMcp:
    if not resolution.mcp_remote_readonly:
        raise ConfigurationError("no remote MCP server is configured; set resolution.mcp_remote_readonly")
    return resolution.mcp_remote_readonly


def sign_in(resolution: Resolution, show: Callable[[str], None], seconds: float, port: int = 0) -> SignIn:
    block = _remote(resolution)
    if not block.oauth:
        raise ConfigurationError("there is nowhere to sign in; set resolution.mcp_remote_readonly.oauth")
    from reason_resolvers.mcp.oauth_login import login

    login(block, block.oauth, show, seconds, port)
    return SignIn("login", block.server_id, block.endpoint, True)


def sign_out(resolution: Resolution) -> SignIn:
    block = _remote(resolution)
    from reason_resolvers import vault
    from reason_resolvers.mcp import oauth_tokens

    return SignIn("logout", block.server_id, block.endpoint, vault.remove(oauth_tokens.account(block)))
