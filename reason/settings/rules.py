"""Validation rules for a configuration, beyond the types of its fields."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import attrs

from reason.kernel.validation import MAX_RANK, scope_flaws
from reason_contracts.addresses import is_local
from reason_contracts.config import (
    MCP_VERSIONS,
    Admission,
    Config,
    Database,
    Investigation,
    LocalMcp,
    OAuth,
    Releases,
    RemoteMcp,
    Run,
    Tool,
    TrustedCommand,
    Web,
)

_SECRET_NAME = (
    r".*(token|apikey|password|credential|privatekey)"
    r"|secret|secretkey|clientsecret|passwd|credentials|authorization|authorizationcode|codeverifier|pkceverifier|cookie"
)
_SIGNER = r"(?:ssh|ecdsa|sk)-\S+ [\w+/=]+(?: .*)?|(?:[0-9A-Fa-f] *){40}(?:(?:[0-9A-Fa-f] *){24})?"
_UPPER_BOUNDS = {"max_tool_list_pages": 32, "timeout_ms": 86_400_000}
_UNBOUNDED_FIELDS = ("selection_priority", "evaluation_time_unix_seconds")
PRICING = ("input_cost_per_million", "output_cost_per_million", "pricing_source")
# The owner chooses the keys under these fields, so one such as "token" is only a name.
_NAMED_BY_OWNER = ("authority_ranks", "sources", "scope", "required_scope", "queries")

Problem = tuple[str, str]  # A field's path, and advice.


def secret_fields(data: Any, path: str = "") -> Iterator[Problem]:
    """Yield a problem for each key, at any depth, whose name suggests a secret."""
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in items:
        if re.fullmatch(_SECRET_NAME, re.sub(r"[^a-z0-9]", "", str(key).lower())):
            yield f"{path}{key}", "a secret cannot be configured; keep it in the environment or the keyring"
        if key not in _NAMED_BY_OWNER or "fixed_arguments" in path:
            yield from secret_fields(value, f"{path}{key}.")


def problems(block: Any, path: str = "") -> Iterator[Problem]:
    """Yield the problems of a block and of every block nested in it."""
    for name in attrs.fields_dict(type(block)):
        value = getattr(block, name)
        if isinstance(value, str) and not value.strip():
            yield path + name, "this is blank"
        elif name in ("read_only", "trusted") and not value:
            yield path + name, "this must be true"
        elif name in PRICING[:2] or name == "max_cost":
            if value is not None and value < 0:
                yield path + name, "this cannot be negative"
        elif type(value) is int and name not in _UNBOUNDED_FIELDS and not 1 <= value <= _UPPER_BOUNDS.get(name, 2**53):
            yield path + name, f"use 1 to {_UPPER_BOUNDS[name]:,}" if name in _UPPER_BOUNDS else "use 1 or more"
        elif name in ("scope", "required_scope") and value is not None:
            yield from ((flaw.path, flaw.advice) for flaw in scope_flaws(value, path + name))
            if not value:
                yield path + name, "this is empty; fill it in, or leave it out"
        elif name in ("sources", "capabilities", "databases") and value:
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from problems(inner, f"{path}{name}.{key}.")
        elif attrs.has(type(value)):
            yield from problems(value, f"{path}{name}.")
    yield from ((path + name, advice) for name, advice in _block_problems(block))


def _block_problems(block: Any) -> Iterator[Problem]:
    """Yield the problems that are specific to this type of block."""
    if isinstance(block, Tool):
        if block.tool not in block.allowed_tools:
            yield "allowed_tools", f'it must list the tool "{block.tool}"'
        if block.provenance_argument in block.fixed_arguments:
            yield "provenance_argument", "fixed_arguments has this name too"
    match block:
        case Run(base_url=str(url)):
            yield from _url_problems("base_url", url)
        case RemoteMcp(endpoint=url) | Web(endpoint=str(url)):
            yield from _url_problems("endpoint", url)
        case Database(url=url) if re.search(
            r"(?i)^[^@/]*//[^/@]*:[^/@]*@|^[^@/:]+:[^@/]+@|\b(?:password|pwd)\s*=", url
        ):
            yield "url", "a password cannot be configured; name its variable, or the keyring, in password_from"
        case Database(url=url, driver=None) if not url.startswith(("postgresql://", "postgres://")):
            yield "url", "begin it with postgresql://, or name an ADBC driver"
        case Web(service="searxng"):
            yield "endpoint", "give the address of your SearXNG"
        case Releases(signer=str(signer)) if not re.fullmatch(_SIGNER, signer):
            yield "signer", "give an SSH public key, or all the digits of an OpenPGP fingerprint"
        case OAuth():
            for name in ("issuer", "authorization_endpoint", "token_endpoint"):
                yield from _url_problems(name, getattr(block, name))
        case LocalMcp(supported_protocol_versions=supported):
            if not set(supported) <= set(MCP_VERSIONS) or block.requested_protocol_version not in supported:
                yield "supported_protocol_versions", f"choose from {', '.join(MCP_VERSIONS)}, with the requested one"
        case Admission(authority_ranks=ranks, sources=sources):
            if not ranks or not sources or not all(0 <= rank <= MAX_RANK for rank in ranks.values()):
                yield "authority_ranks", f"give at least one source, and one class with a rank from 0 to {MAX_RANK}"
            for rank in (block.minimum_authority_class, *(source.authority_class for source in sources.values())):
                if rank not in (None, *ranks):
                    yield "authority_ranks", f'the class "{rank}" has no rank'
        case Investigation(capabilities=capabilities):
            if not 1 <= len({capability.id for capability in capabilities}) == len(capabilities) <= 16:
                yield "capabilities", "give 1 to 16, each with an id of its own"
            if len({str(c.admission.authority_ranks) for c in capabilities if c.admission}) > 1:
                yield "capabilities", "all must have the same authority_ranks"


def _url_problems(name: str, url: str) -> Iterator[Problem]:
    try:
        parts = urlsplit(url)
        secure = parts.port != 0 and (parts.scheme == "https" or (parts.scheme == "http" and is_local(url)))
    except ValueError:
        yield name, "this is no address"
        return
    if not (secure and parts.hostname):
        yield name, "use an https address; plain http is only for this machine"
    if parts.username or parts.password or any(secret_fields(dict.fromkeys(re.findall(r"([^&=]+)=", parts.query)))):
        yield name, "an address cannot hold a secret"


def combined_problems(config: Config) -> Iterator[Problem]:
    """Yield the problems that show only once the layers are merged."""
    if len({getattr(config.run, name) is None for name in PRICING}) > 1:
        yield "run", f"give all of {', '.join(PRICING)}, or none"
    if config.run.max_cost is not None and config.run.pricing_source is None:
        yield "run.max_cost", f"a cost needs {', '.join(PRICING)}"
    blocks = attrs.asdict(config.resolution, recurse=False)
    resolvers = [name for name, block in blocks.items() if block and not isinstance(block, TrustedCommand | Web)]
    if len(resolvers) > 1:
        yield "resolution", f"use one of {' and '.join(resolvers)}, not both"
