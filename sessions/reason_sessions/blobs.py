"""The copies of evidence in a session's file. A large one that is much like an earlier one is kept as a patch on it."""

import hashlib
import sqlite3
import sys
from importlib import import_module
from typing import Any

from reason_contracts.errors import SessionError

# A file is of version 1 until it holds a patch.
VERSION_WITH_PATCHES = 2
_PATCHES = "CREATE TABLE IF NOT EXISTS patches (sha256 TEXT PRIMARY KEY, base TEXT NOT NULL, data BLOB NOT NULL)"
_LEAST_PATCHED, _MOST_BYTES = 64 * 2**10, 256 * 2**20
# A patch must be this many times smaller than the copy. Otherwise the copy is kept whole, and is a base for later ones.
_LEAST_SAVING = 20
_WINDOW_LOG = 29


def _zstd() -> Any:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def keep_blob(db: sqlite3.Connection, digest: str, data: bytes) -> None:
    if db.execute("SELECT 1 FROM blobs WHERE sha256 = ?", (digest,)).fetchone() or _patch_of(db, digest):
        return
    nearest = "SELECT sha256 FROM blobs WHERE length(data) >= ? ORDER BY abs(length(data) - ?), rowid DESC LIMIT 1"
    base = len(data) >= _LEAST_PATCHED and db.execute(nearest, (len(data) // 2, len(data))).fetchone()
    if base and len(patch := _difference(read_blob(db, base[0]), data)) * _LEAST_SAVING < len(data):
        db.execute(_PATCHES)
        db.execute(f"PRAGMA user_version = {VERSION_WITH_PATCHES}")
        db.execute("INSERT INTO patches VALUES (?, ?, ?)", (digest, base[0], patch))
    else:
        db.execute("INSERT INTO blobs VALUES (?, ?)", (digest, data))


def read_blob(db: sqlite3.Connection, digest: str) -> bytes:
    patch = _patch_of(db, digest)
    row = db.execute("SELECT data FROM blobs WHERE sha256 = ?", (patch[0] if patch else digest,)).fetchone()
    data = _patched(row[0], patch[1]) if row and patch else row and row[0]
    if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != digest:
        raise SessionError("invalid", f"the frozen evidence {str(digest)[:12]} was {'changed' if row else 'removed'}")
    return data


def _patch_of(db: sqlite3.Connection, digest: str) -> Any:
    has_patches = db.execute("PRAGMA user_version").fetchone()[0] == VERSION_WITH_PATCHES
    return has_patches and db.execute("SELECT base, data FROM patches WHERE sha256 = ?", (digest,)).fetchone()


def _difference(base: bytes, data: bytes) -> bytes:
    zstd = _zstd()
    setting, window = zstd.CompressionParameter, min((len(base) + len(data)).bit_length(), _WINDOW_LOG)
    options = {setting.window_log: window, setting.enable_long_distance_matching: 1}
    patch: bytes = zstd.compress(data, options=options, zstd_dict=zstd.ZstdDict(base, is_raw=True).as_prefix)
    return patch


def _patched(base: Any, patch: Any) -> bytes | None:
    zstd = _zstd()
    try:
        options = {zstd.DecompressionParameter.window_log_max: _WINDOW_LOG}
        unpacker = zstd.ZstdDecompressor(zstd.ZstdDict(base, is_raw=True).as_prefix, options)
        data: bytes = unpacker.decompress(patch, _MOST_BYTES)
    except (zstd.ZstdError, TypeError, ValueError):
        return None
    return data
