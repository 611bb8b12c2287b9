"""Normalise the paths inside reports. Only text is compared, so no result depends on what is on the disk."""

import posixpath
import re
from urllib.parse import unquote

_DRIVE = re.compile(r"/?([A-Za-z]):(?=/|$)")


def is_absolute(path: str) -> bool:
    return bool(re.match(r"[/\\]|[A-Za-z][\w+.-]*:[/\\]", path))


def from_uri(uri: str) -> str:
    return unquote(re.sub(r"(?i)^file:(?://(?:localhost)?(?=/|[a-z]:))?", "", uri))


def join_path(base: str, path: str) -> str:
    return path if not base or is_absolute(path) else base.rstrip("/\\") + "/" + path


def relative_path(path: str, root: str) -> str:
    """Return `path` relative to `root`, with forward slashes. A path outside `root` stays absolute."""
    path = _normalize(path)
    return path.removeprefix(_normalize(root).rstrip("/") + "/") if root else path


def _normalize(path: str) -> str:
    path = path.strip().replace("\\", "/")
    if drive := _DRIVE.match(path):
        path = f"{drive[1].upper()}:{path[drive.end() :]}"
    return posixpath.normpath(path) if path and "://" not in path else path
