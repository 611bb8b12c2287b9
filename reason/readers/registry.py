"""Choose the reader for a file, and run it.

A reader is a module with `read(file)`, and is imported only when used. It may also have `read_merged(files)`, to
combine several files in its own way.
"""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath

from reason.readers import compression
from reason.readers.file import File, Reading
from reason_contracts.errors import suggest

# Each reader's module, and the file suffixes that it reads.
READERS = {
    "json": ("data.json_data", ".json"),
    "jsonl": ("data.json_lines", ".jsonl .ndjson"),
    "yaml": ("data.yaml_data", ".yaml .yml"),
    "toml": ("data.toml_data", ".toml"),
    "ini": ("data.ini_data", ".ini .cfg"),
    "env": ("data.env_data", ".env"),
    "xml": ("data.xml_data", ".xml"),
    "csv": ("tables.delimited", ".csv .tsv .tab"),
    "xlsx": ("tables.workbook", ".xlsx .xlsm"),
    "ods": ("tables.ods", ".ods"),
    "parquet": ("tables.parquet", ".parquet .parq"),
    "arrow": ("tables.arrow", ".arrow .arrows .feather .ipc"),
    "sqlite": ("tables.sqlite", ".sqlite .sqlite3"),
    "columns": ("data.json_columns", ""),
    "zip": ("", ".zip"),
    "junit": ("ci.junit", ""),
    "nunit": ("ci.nunit", ""),
    "xunit": ("ci.xunit", ""),
    "trx": ("ci.trx", ".trx"),
    "testng": ("ci.testng", ""),
    "cobertura": ("ci.cobertura", ""),
    "jacoco": ("ci.jacoco", ""),
    "lcov": ("ci.lcov", ".lcov"),
    "sarif": ("ci.sarif", ".sarif"),
    "diff": ("ci.diff", ".diff .patch"),
    "capture": ("ci.capture", ""),
    "gate": ("ci.gate_record", ""),
    "text": ("documents.text", ".txt .log"),
    "markdown": ("documents.markdown", ".md .markdown"),
    "html": ("documents.html", ".html .htm .xhtml"),
    "pdf": ("documents.pdf.reader", ".pdf"),
    "epub": ("documents.epub", ".epub"),
    "docx": ("documents.docx", ".docx"),
    "notebook": ("documents.notebook", ".ipynb"),
}
DOCUMENTS = ("text", "markdown", "html", "pdf", "epub", "docx", "notebook")
_BY_SUFFIX = {suffix: reader for reader, (_, suffixes) in READERS.items() for suffix in suffixes.split()}
_BY_XML_ROOT = {
    **dict.fromkeys(("testsuites", "testsuite", "testcase"), "junit"),
    **dict.fromkeys(("test-run", "test-results", "test-suite"), "nunit"),
    "TestRun": "trx",
    "testng-results": "testng",
    "coverage": "cobertura",
    "html": "html",
}
# The first bytes of binary formats, each with its description and the readers that accept it.
_SIGNATURES = {
    b"%PDF-": ("a PDF", ("pdf",)),
    b"PK\x03\x04": ("a zip archive, such as a workbook or an EPUB", ("xlsx", "epub", "ods", "docx", "zip")),
    b"\x1f\x8b": ("a gzip archive", ()),
    b"\xd0\xcf\x11\xe0": ("an old or password-protected Office file", ()),
    b"\x89PNG\r\n": ("a PNG image", ()),
    b"\xff\xd8\xff": ("a JPEG image", ()),
    b"GIF89a": ("a GIF image", ()),
    b"PAR1\x15": ("a Parquet file", ("parquet",)),
    b"ARROW1\0": ("an Arrow file", ("arrow",)),
    b"SQLite format 3\0": ("an SQLite database", ("sqlite",)),
    b"\x28\xb5\x2f\xfd": ("a zstd archive", ()),
    b"\xfd7zXZ\0": ("an xz archive", ()),
    b"\x7fELF": ("a program", ()),
    b"version https://git-lfs": ("a Git LFS pointer, not the file itself", ()),
}
_SARIF = r'(?s)"\$schema"[^,]*sarif|"runs"\s*:.*"(driver|ruleId)"|"2\.1\.0".*"runs"\s*:|"runs"\s*:.*"2\.1\.0"'
_SNIFF_BYTES = 4_096


def holds_secrets(path: str) -> bool:
    """Return whether the name is like `.env`, `.env.production` or `prod.env`. Such files are always private."""
    name = PurePath(compression.inner_name(path)).name.lower()
    return name.startswith(".env.") or name.endswith(".env")


def reader_for(file: File, chosen: str | None = None) -> str:
    """Return `chosen`, or else the detected reader. Refuse a binary file that this reader cannot read."""
    if chosen is not None and chosen not in READERS:
        raise file.refusal(f'there is no reader "{chosen}"; {suggest(chosen, READERS)}')
    reader = chosen or reader_by_content(file)
    if file.data[257:263] in (b"ustar\0", b"ustar "):
        raise file.refusal("this is a tar archive; unpack it", code="wrong_format")
    for signature, (kind, readers) in _SIGNATURES.items():
        if file.data.startswith(signature) and reader not in readers:
            raise file.refusal(f"this is {kind}; convert or rename it", code="wrong_format")
    return reader


def reader_by_name(path: str) -> str | None:
    return _BY_SUFFIX.get(PurePath(compression.inner_name(path)).suffix.lower()) or (
        "env" if holds_secrets(path) else None
    )


def reader_by_content(file: File) -> str:
    """Detect the reader from the file's suffix and first bytes. The default is text."""
    suffix, reader = PurePath(compression.inner_name(file.path)).suffix.lower(), reader_by_name(file.path)
    for signature, (_, readers) in _SIGNATURES.items() if reader is None else ():
        if file.data.startswith(signature) and readers in (("parquet",), ("arrow",), ("sqlite",)):
            return readers[0]
    # Dropping NULs and the byte order mark lets the same patterns match UTF-8 and UTF-16.
    opening = file.data[:_SNIFF_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    if reader is None and suffix in ("", ".info", ".dat", ".out"):
        openings = {"%PDF-": "pdf", '{"': "json", "{\n": "json", "[": "json", "<": "xml", "TN:": "lcov", "SF:": "lcov"}
        reader = next((reader for start, reader in openings.items() if opening.startswith(start)), None)
        reader = None if reader == "json" and opening[0] == "[" and not re.match(r'\[\s*[\]\[{"]', opening) else reader
    if reader in ("json", None) and (own := re.match(r'\{\s*"schema_version":\s*"reason-(capture|gate)-', opening)):
        return own[1]
    if reader is None and re.match(
        r"(?s)diff --git |.*\d files? changed[^\n]*\n(?: [^\n]*\n)*\r?\ndiff --git ", opening
    ):
        return "diff"
    if reader == "json" and re.search(_SARIF, opening) and re.search(rb'"\0?r\0?u\0?n\0?s\0?"', file.data):
        return "sarif"
    if reader == "xml" and (root := re.search(r"<(?:\w+:)?([A-Za-z][\w-]*)", re.sub(r"(?s)<!--.*?-->", "", opening))):
        if root[1] == "report" and re.search(r"JACOCO|<(sessioninfo|package|group|counter)\b", opening):
            return "jacoco"
        if root[1] in ("assemblies", "assembly") and re.search(
            r"\b(run-date|test-framework|timestamp|passed)=", opening
        ):
            return "xunit"
        return _BY_XML_ROOT.get(root[1], "xml")
    return reader or "text"


def read(files: Sequence[File], readers: Sequence[str], *, merged: bool = False) -> Reading:
    """Read the files of one evidence name. `merged` is set if a glob or a folder named them, even if only one."""
    if "zip" in readers:
        return _read_zipped(files, readers, merged=merged)
    modules = [import_module(f"reason.readers.{READERS[reader][0]}") for reader in readers]
    pairs = zip(files, readers, strict=True)
    files = [file.whole() if file.streamed and reader != "csv" else file for file, reader in pairs]
    reading: Reading
    if not merged:
        reading = modules[0].read(files[0])
    elif len(set(readers)) == 1 and hasattr(modules[0], "read_merged"):
        reading = modules[0].read_merged(files)
    else:
        from reason.readers.documents.isolation import shared_children
        from reason.readers.merge import merge

        with shared_children():
            reading = merge(files, [module.read(file) for module, file in zip(modules, files, strict=True)])
    return reading


def unpacked(file: File, chosen: str | None) -> File:
    return compression.unpacked(file, is_csv=(chosen or reader_by_name(file.path)) == "csv")


def _read_zipped(files: Sequence[File], readers: Sequence[str], *, merged: bool) -> Reading:
    """An archive of one file stands for that file, and one of several is a record of them."""
    from reason.kernel.language.values import Sheets
    from reason.readers.zipped import members

    inner = [members(file) if reader == "zip" else [file] for file, reader in zip(files, readers, strict=True)]
    found = [(each, reader_for(each)) for archive in inner for each in archive]
    for each, reader in found:
        if reader in ("zip", "env"):
            raise each.refusal("an archive or a .env file cannot be read from inside an archive; unpack it")
    size = sum(each.size for each, _ in found)
    if merged or len(found) == 1:
        return read(*zip(*found, strict=True), merged=merged)._replace(size=size)
    readings = {PurePath(each.path).stem: read([each], [reader]) for each, reader in found}
    if len(readings) < len(found):
        raise files[0].refusal("two of its files have one name; unpack it")
    notes = tuple(f"{name}: {note}" for name, reading in readings.items() for note in reading.notes)
    return Reading(Sheets({name: reading.value for name, reading in readings.items()}), notes, size)
