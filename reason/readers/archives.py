"""Open zip archives, such as workbooks and EPUBs, with a limit on their unpacked size."""

import io
import zipfile
import zlib

from reason.readers.file import File

# What reading a damaged member can raise.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_MAX_UNPACKED_BYTES = 2**30
_MAX_RATIO = 100
_ALWAYS_ALLOWED_BYTES = 16 * 2**20


def open_zip(file: File) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    except ZIP_ERRORS:
        if file.data.startswith(b"PK"):
            raise file.refusal("this zip archive is cut short or damaged; save it again") from None
        raise file.refusal("this is not the zip archive that its name promises", code="wrong_format") from None
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise file.refusal("it is protected by a password; save it without one", code="encrypted")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise file.refusal("it is packed by an unusual method; save it again")
    unpacked = sum(member.file_size for member in members)
    if unpacked > min(_MAX_UNPACKED_BYTES, max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * len(file.data))):
        raise file.refusal(f"it would unpack to {unpacked // 2**20:,} MiB, which is too large", code="too_large")
    for member in members:
        _verify_member(file, archive, member)
    return archive


def _verify_member(file: File, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Check a member's checksum and declared size. It is read in chunks, so a false size cannot fill the memory."""
    size = member.file_size
    member.file_size += 1
    try:
        with archive.open(member) as stream:
            while stream.read(2**20):
                pass
            if stream.tell() != size:
                raise zipfile.BadZipFile
    except ZIP_ERRORS:
        raise file.refusal(f"its part {member.filename} is damaged; save it again") from None
    finally:
        member.file_size = size
