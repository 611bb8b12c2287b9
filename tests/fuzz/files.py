"""The readers of evidence. The input's first line names a sample, and the rest stands in for its content.

After `NAME:PART`, the rest stands in for that part of an archive. Of a binary file, each character is one byte.
"""

import bz2
import gzip
import lzma
import re
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest import mock

import pyarrow as pa

import reason
from tests.fuzz import edits, samples

_CSV = b"a,b\nEU,120\nUS,80\n"
_TYPED = {"plain": samples.PLAIN, "times": samples.TIMES, "nested": samples.NESTED, "extended": samples.EXTENDED}
ARCHIVES = {
    "t.ods": samples.ODS,
    "t.docx": samples.DOCX,
    "one.zip": {"t.csv": _CSV.decode()},
    "two.zip": {"t.json": samples.FRAMES["split"], "d/u.xml": samples.TEST_REPORTS["xunit.xml"]},
}
# A checksum guards all that these hold.
GUARDED = {"t.csv.gz": gzip.compress(_CSV, mtime=0), "t.csv.bz2": bz2.compress(_CSV), "t.csv.xz": lzma.compress(_CSV)}
GUARDED |= {name: samples.zipped(parts) for name, parts in ARCHIVES.items()}
BINARY = {
    **GUARDED,
    **{f"{name}.parquet": samples.parquet(table, compression=None) for name, table in _TYPED.items()},
    **{f"{name}.arrow": samples.arrow(table) for name, table in _TYPED.items()},
    "bare.parquet": samples.parquet(samples.NESTED, store_schema=False, compression="zstd"),
    "t.feather": samples.arrow(samples.PLAIN, compression="lz4"),
    "t.arrows": samples.arrow(samples.NESTED, pa.ipc.new_stream, "zstd"),
    "t.sqlite": samples.sqlite(),
    "t.csv.zst": pa.compress(_CSV, "zstd", asbytes=True),
}
TEXTS = {
    **samples.TEST_REPORTS,
    **{f"{name}.json": text for name, text in samples.FRAMES.items()},
    **{f"{name}:{part}": text for name, parts in ARCHIVES.items() for part, text in parts.items()},
    "t.ipynb": samples.NOTEBOOK,
}
_MAIN_PARTS = ["t.ods:content.xml", "t.docx:word/document.xml", "t.ipynb"]
SEEDS = [f"{name}\n{data.decode('latin-1')}" for name, data in BINARY.items()]
SEEDS += [f"{name}\n{TEXTS[name]}" for name in [*TEXTS, *_MAIN_PARTS * 3]]
WORDS = [
    *edits.ODD_VALUES,
    *["Total", "...", "PT1H1M1.2.3S", "PT99999999999H0M0S", "float", "date", "time", "of:=SUM([.A1:.ZZZZ9])"],
]


def _of_table(table):
    each = ("len(set({0})) == 2", "max({0}) == min({0})", "sum({0}) == 200", "all(v is None for v in {0})")
    by_column = [check.format(f"{table}.{column}") for column in "abcd" for check in each]
    return [f"len({table}) == 3", f"{table}[0] == {table}[-1]", f"all(r.b == 1 for r in {table})", *by_column]


def checks_of(name):
    if name in samples.TEST_REPORTS:
        return ["t.failed == 0", "t.passed == t.total", "all(c.status == 'passed' for c in t.cases)"]
    if name in ("t.docx", "t.ipynb"):
        return ["quote(t, 'was 150')", "'x' in t.lines", "len(t.cells) == 1", *_of_table("t.tables[0]")[:11]]
    if name in ("t.sqlite", "two.zip"):
        return [*_of_table("t.t"), "t.u.failed == 0", "t.u[0] == t.u[1]"]
    return _of_table("t")


@cache
def folder():
    return Path(tempfile.mkdtemp(prefix="fuzz-file-"))


def written(text):
    """The name of the file that the input stands for, once it is saved. None if it names no sample."""
    label, _, content = text.partition("\n")
    name, _, part = label.partition(":")
    if label in BINARY:
        data = content.encode("latin-1", errors="ignore")
    elif label in TEXTS or label == "t.md":
        data = content.encode(errors="ignore")
    else:
        return None
    (folder() / name).write_bytes(samples.zipped(ARCHIVES[name] | {part: data}) if part else data)
    return name


def _extract_here(module, file):
    """A child process would be slow, and would turn a traceback into a refusal."""
    return import_module(module).extract(file)


def states(text):
    """None if the file is refused."""
    if not (name := written(text)):
        return None
    with (
        mock.patch("reason.readers.documents.docx.extract_in_child", _extract_here),
        mock.patch("reason.readers.documents.notebook.extract_in_child", _extract_here),
    ):
        try:
            judgement = reason.check(evidence=reason.load(files={"t": name}, root=folder()), candidate=checks_of(name))
        except reason.InputError as error:
            assert name in str(error)
            return None
    reason.to_json(judgement.artifact)
    return [claim.state for claim in judgement.claims]


@cache
def _undamaged(name):
    return states(f"{name}\n{BINARY[name].decode('latin-1')}")


def run(text):
    found, (label, _, content) = states(text), text.partition("\n")
    if found is None:
        return
    is_cut_short = label in BINARY and BINARY[label].decode("latin-1").startswith(content)
    if is_cut_short or label in GUARDED:
        for state, right in zip(found, _undamaged(label), strict=True):
            assert state == right or state not in ("supported", "contradicted")
    if label in samples.TEST_REPORTS and re.search(r'name="b"[^<>]*="(Failed|Fail|FAIL|False)"', content, re.I):
        assert "supported" not in found


def mutate(text, rng):
    label, _, content = text.partition("\n")
    if label in BINARY:
        return f"{label}\n{edits.of_bytes(content, rng)}"
    edit = {"<": edits.of_xml, "{": edits.of_json}.get(content[:1], edits.of_tokens)
    return f"{label}\n{(edit if rng.random() < 0.9 else edits.of_tokens)(content, WORDS, rng)}"
