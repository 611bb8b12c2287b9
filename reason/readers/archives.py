"""Zip archives, such as workbooks and EPUBs, opened only if they unpack to a sane size."""

import io
import zipfile
import zlib

from reason.readers.file import File

# What reading a damaged member can raise.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_MAX_UNPACKED = 2**30
_MAX_RATIO = 100
_SMALL = 16 * 2**20


def open_zip(file: File) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    except DAMAGE:
        if file.data.startswith(b"PK"):
            raise file.refusal("this zip archive is cut short or damaged; save it again") from None
        raise file.refusal("this is not the zip archive that its name promises", code="wrong_format") from None
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise file.refusal("it is protected by a password; save it without one", code="encrypted")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise file.refusal("it is packed by an unusual method; save it again")
    unpacked = sum(member.file_size for member in members)
    if unpacked > min(_MAX_UNPACKED, max(_SMALL, _MAX_RATIO * len(file.data))):
        raise file.refusal(f"it would unpack to {unpacked // 2**20:,} MiB, which is too large", code="too_large")
    for member in members:
        _read_through(file, archive, member)
    return archive


def _read_through(file: File, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """A member may understate its size. Read in pieces, it fails its checksum before it can fill the memory."""
    size = member.file_size
    member.file_size += 1
    try:
        with archive.open(member) as stream:
            while stream.read(2**20):
                pass
            if stream.tell() != size:
                raise zipfile.BadZipFile
    except DAMAGE:
        raise file.refusal(f"its part {member.filename} is damaged; save it again") from None
    finally:
        member.file_size = size
