"""What the parts agree on about addresses."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_local(url: str | None) -> bool:
    """Whether it names this machine, where plain HTTP is safe and no proxy is wanted."""
    try:
        host = urlsplit(url or "").hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
