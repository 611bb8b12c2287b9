"""Which reader a file needs. A reader is a module with `read(file)`, and is imported only when used."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath

from reason.evidence.reading import File, Reading
from reason_contracts.failures import suggest

READERS = {
    "json": "json_data",
    "toml": "toml_data",
    "csv": "delimited",
    "junit": "junit",
}
_BY_SUFFIX = {".json": "json", ".toml": "toml", ".csv": "csv", ".xml": "junit"}


def reader_for(file: File, chosen: str | None = None) -> str:
    if chosen is not None:
        if chosen not in READERS:
            raise file.refusal(f'there is no reader "{chosen}"; {suggest(chosen, READERS)}')
        return chosen
    if reader := _BY_SUFFIX.get(PurePath(file.path).suffix.lower()):
        return reader
    if opening := re.match(rb"\s*([\[{<])", file.data):
        return "junit" if opening[1] == b"<" else "json"
    raise file.refusal(f"its name does not say how to read it; set the reader option reader ({', '.join(READERS)})")


def read(files: Sequence[File], reader: str, *, merged: bool = False) -> Reading:
    module = import_module(f"reason.evidence.{READERS[reader]}")
    reading: Reading
    if not merged:
        reading = module.read(files[0])
    elif hasattr(module, "read_merged"):
        reading = module.read_merged(files)
    else:
        from reason.evidence.merging import merge

        reading = merge(files, [module.read(file) for file in files])
    return reading
