"""Keeping the environment's secrets out of what is recorded."""

import re
from collections.abc import Mapping

_SECRET_NAME = re.compile(r"(?i)secret|passw(or)?d|credential|(^|_)(token|key|apikey|pat|pass|dsn)(_|$)")
_NAMES_A_FILE = re.compile(r"(?i)_(file|path|dir)$")
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
# Shorter values are too likely to be ordinary words, and replacing those would change a report's meaning.
_SHORTEST = 8
_SHORTEST_PART = 6
_MARK = "[redacted]"


class Redactor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        named = {v for k, v in environment.items() if _SECRET_NAME.search(k) and not _NAMES_A_FILE.search(k)}
        in_urls = {password for value in environment.values() for password in _PASSWORD_IN_URL.findall(value)}
        secrets = (value for value in named | in_urls if len(value) >= _SHORTEST)
        self._secrets = sorted(secrets, key=len, reverse=True)

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _MARK)
            if secret[:_SHORTEST_PART] in text or secret[-_SHORTEST_PART:] in text:
                text = re.sub(_shortened(secret), _MARK, text)
        return text

    def data(self, data: bytes) -> bytes:
        return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _shortened(secret: str) -> str:
    """A pattern for either end of a secret beside an ellipsis, which is how test runners print a long value."""
    sizes = range(min(len(secret), 200), _SHORTEST_PART - 1, -1)
    heads, tails = ("|".join(re.escape(secret[:n] if head else secret[-n:]) for n in sizes) for head in (True, False))
    return rf"(?:{heads})(?=\.\.\.|…)|(?:(?<=\.\.\.)|(?<=…))(?:{tails})"
