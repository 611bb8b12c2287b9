"""Any format may be compressed, and a bomb is refused."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile

import pytest

import reason
from tests.support import decide

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TABLE = b"item;price\ndesk;1,50\nlamp;2,25\n"
PACKERS = {"gz": gzip.compress, "zst": zstd.compress, "bz2": bz2.compress, "xz": lzma.compress}


def zipped(**members):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return sink.getvalue()


@pytest.mark.parametrize(("suffix", "pack"), PACKERS.items())
def test_each_kind(tmp_path, suffix, pack):
    in_two_frames = pack(TABLE[:15]) + pack(TABLE[15:])
    assert decide(tmp_path, f"t.csv.{suffix}", in_two_frames, "sum(t.price) == 3.75") == [True]
    assert decide(tmp_path, f"t.json.{suffix}", pack(b'{"n": 2}'), "t.n == 2") == [True]
    with pytest.raises(reason.InputError, match="cut short"):
        decide(tmp_path, f"t.csv.{suffix}", pack(TABLE)[:-6])
    with pytest.raises(reason.InputError, match="would unpack to over 64 MiB"):
        decide(tmp_path, f"t.csv.{suffix}", pack(b"0\n" * 2**19) * 70)


def test_it_is_named_and_verified_by_the_file_on_disk(shell):
    shell.write("prices.csv.gz", gzip.compress(TABLE))
    shell.write("prod.env.gz", gzip.compress(b"TOKEN=hunter2\n"))
    assert (
        shell.run(
            "run", "--candidate", shell.write("c.json", ["len(prices) == 2"]), "-e", "prices.csv.gz", "-o", "a.json"
        ).returncode
        == 0
    )
    assert shell.run("verify", "a.json").returncode == 0
    assert "hunter2" not in shell.run("facts", "-e", "prod.env.gz").stdout


def test_a_zip_is_its_one_file_or_a_record_of_several(tmp_path):
    one = zipped(**{"data/a.csv": TABLE, "__MACOSX/data/._a.csv": "\0", ".env": "A=1"})
    assert decide(tmp_path, "t.zip", one, "sum(t.price) == 3.75") == [True]
    several = zipped(**{"a.csv": TABLE, "b.json": "[1]"})
    assert decide(tmp_path, "t.zip", several, "len(t.a) == 2 > len(t.b)", "len(t) == 2") == [True, "ambiguous_value"]
    for inner in ({"a.zip": one}, {"prod.env": "A=1"}, {"a.csv": b"0" * 20 * 2**20}):
        with pytest.raises(reason.InputError, match="unpack"):
            decide(tmp_path, "t.zip", zipped(**inner))
