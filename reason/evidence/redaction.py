"""Keeping secrets out of what is recorded: those of the environment, of `.env` files, and of well-known shapes."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

_SECRET_NAME = re.compile(r"(?i)secret|passw(or)?d|credential|(^|_)(token|key|apikey|pat|pass|dsn)(_|$)")
_NAMES_A_FILE = re.compile(r"(?i)_(file|path|dir)$")
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_TOKEN = re.compile(
    r"\b(?:gh[opsur]_|github_pat_|glpat-|xox[abprs]-|sk-(?:proj|ant)-|[rs]k_live_|npm_|pypi-AgE|hf_|AIza)[\w-]{30,}"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:(?!-----)[\s\S]){0,10000}+-----END [A-Z ]{0,20}PRIVATE KEY-----"
)
_TEMPLATES = (".example", ".sample", ".template", ".dist")
# Shorter values are too likely to be ordinary words, and replacing those would change a report's meaning.
_SHORTEST = 8
_SHORTEST_PART = 6
_MARK = "[redacted]"


class Redactor:
    def __init__(self, environment: Mapping[str, str], *folders: Path) -> None:
        """A command may load the `.env` files in the `folders` for itself."""
        variables = [*environment.items(), *(each for folder in folders for each in _in_env_files(folder))]
        named = {v for k, v in variables if _SECRET_NAME.search(k) and not _NAMES_A_FILE.search(k)}
        in_urls = {password for _, value in variables for password in _PASSWORD_IN_URL.findall(value)}
        secrets = (value for value in named | in_urls if len(value) >= _SHORTEST)
        self._secrets = sorted(secrets, key=len, reverse=True)

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _MARK)
            if secret[:_SHORTEST_PART] in text or secret[-_SHORTEST_PART:] in text:
                text = re.sub(_shortened(secret), _MARK, text)
        return _TOKEN.sub(_MARK, text)

    def data(self, data: bytes) -> bytes:
        return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _in_env_files(folder: Path) -> Iterator[tuple[str, str]]:
    for path in (*folder.glob(".env"), *folder.glob(".env.*")):
        if path.is_file() and path.suffix not in _TEMPLATES:
            from dotenv import dotenv_values

            with suppress(OSError, UnicodeError):
                yield from ((name, value) for name, value in dotenv_values(path, interpolate=False).items() if value)


def _shortened(secret: str) -> str:
    """A pattern for either end of a secret beside an ellipsis, which is how test runners print a long value."""
    sizes = range(min(len(secret), 200), _SHORTEST_PART - 1, -1)
    heads, tails = ("|".join(re.escape(secret[:n] if head else secret[-n:]) for n in sizes) for head in (True, False))
    return rf"(?:{heads})(?=\.\.\.|…)|(?:(?<=\.\.\.)|(?<=…))(?:{tails})"
