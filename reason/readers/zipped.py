"""The files in a zip archive."""

from pathlib import PurePosixPath

from reason.readers.archives import open_zip
from reason.readers.file import File

_MOST_MEMBERS = 1_000


def members(file: File) -> list[File]:
    """Each is named as if the archive were its folder. Hidden files are left out, as is what macOS adds."""
    archive = open_zip(file)
    listed = [each for each in archive.infolist() if not each.is_dir()]
    shown = [e for e in listed if not any(p.startswith((".", "__MACOSX")) for p in PurePosixPath(e.filename).parts)]
    if not 0 < len(shown) <= _MOST_MEMBERS:
        raise file.refusal(f"it holds {len(shown):,} files, and must hold 1 to {_MOST_MEMBERS:,}; unpack it")
    return [file._replace(data=archive.read(each), path=f"{file.path}/{each.filename}") for each in shown]
