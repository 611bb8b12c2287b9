"""Unpack gzip, zstd, bzip2 and xz, within a limit."""

import io
import re
import sys
import zlib
from importlib import import_module

from reason.readers.file import MAX_FILE_BYTES, File, has_engine

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": _ZSTD, b"\xfd7zXZ\0": "lzma"}
_BZIP2 = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")
SUFFIXES = (".gz", ".zst", ".bz2", ".xz")
_MAX_RATIO = 100
_ALWAYS_ALLOWED_BYTES = 64 * 2**20
_MAX_TABLE_BYTES = 2**30


def inner_name(path: str) -> str:
    return path.rpartition(".")[0] if path.lower().endswith(SUFFIXES) else path


def unpacked(file: File, *, is_csv: bool) -> File:
    """The file itself, unless it is compressed."""
    name = next((name for start, name in _MODULES.items() if file.data.startswith(start)), None)
    if not (name := "bz2" if _BZIP2.match(file.data) else name):
        return file
    module, whole = import_module(name), file.whole()
    most = _MAX_TABLE_BYTES if is_csv and has_engine() else MAX_FILE_BYTES
    limit, target = min(most, max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * whole.size)), io.BytesIO()
    own_error = getattr(module, "ZstdError", getattr(module, "LZMAError", zlib.error))
    try:
        with module.open(io.BytesIO(whole.data)) as stream:
            while target.write(stream.read(2**20)):
                if target.tell() > limit:
                    raise file.refusal(f"it would unpack to over {limit // 2**20:,} MiB; unpack it", code="too_large")
    except (OSError, EOFError, own_error):
        raise file.refusal("this archive is cut short or damaged; save it again") from None
    return whole._replace(data=target.getvalue())
