"""The real limits, each passed by a hair, in a process whose memory is capped."""

import gzip
import sys
import zipfile

import pyarrow as pa
import pytest
from pyarrow import parquet

from addml.corpus import limits
from tests.helpers import python

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000, 1_500_000_000))
from addml.cli import main
sys.exit(main(sys.argv[1:]))
"""
MEGABYTE = b"the lens is good \xc2\xb7\n" * 50_000


def packed(path, size):
    path.write_bytes(gzip.compress(MEGABYTE) * (size // len(MEGABYTE) + 1))


def workbook(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("a", "w") as part,
    ):
        for _ in range(limits.WHOLE_FILE_BYTES // len(MEGABYTE) + 1):
            part.write(MEGABYTE)


def archive(path):
    """Its directory claims the size, so nothing need be unpacked."""
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("a.csv", MEGABYTE)
        file.filelist[0].file_size = limits.FILE_BYTES + 1


MAKERS = {
    "big.zip": archive,
    "deep.json": lambda path: path.write_bytes(b"[" * (n := limits.NESTING + 1) + b"]" * n),
    "big.csv.gz": lambda path: packed(path, limits.FILE_BYTES),
    "big.xml.gz": lambda path: packed(path, limits.WHOLE_FILE_BYTES),
    "big.xlsx": workbook,
    "rows.parquet": lambda path: parquet.write_table(
        pa.table({"text": pa.repeat("a b", limits.ROWS + 1)}), path
    ),
    "cell.csv": lambda path: path.write_bytes(b"text\n" + b"a" * (limits.TEXT_CHARACTERS + 1)),
    "line.txt": lambda path: path.write_bytes(b"a" * (limits.LINE_CHARACTERS + 1)),
    "phrase.csv": lambda path: path.write_bytes(
        b"sentence,phrase\na," + b"a" * (limits.PHRASE_CHARACTERS + 1)
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_DATA")
@pytest.mark.parametrize("name", MAKERS)
def test_input_just_past_a_limit_is_refused(name, tiny, tmp_path):
    MAKERS[name](tmp_path / name)
    flags = "group", tmp_path / name, "--out", tmp_path / "run", "--encoder", tiny
    done = python("-c", CAPPED, *flags, check=False, OPENBLAS_NUM_THREADS="1")
    assert done.returncode == 2 and ("the limit" in done.stderr or "longer than" in done.stderr)
