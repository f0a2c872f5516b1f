"""Bytes to lines of text: gzip, encodings, and the limits on size."""

import codecs
import contextlib
import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from addml.corpus import limits
from addml.errors import InputError

_BLOCK = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def suffix(path: Path) -> str:
    """The ending that names the format, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextlib.contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's content, unpacked if it is gzip. Failures to read become `InputError`."""
    if not path.is_file():
        problem = "is a folder or a pipe, not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Check the path.")
    try:
        with path.open("rb") as file:
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged or cut short ({error}). Get it again.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error}). Check that it is yours.") from error


def checksum(path: Path) -> str:
    """The SHA-256 of a file as it is stored."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_size(path: Path, size: int, limit: int) -> None:
    """Refuse a file whose content is over `limit` bytes."""
    if size > limit:
        raise InputError(
            f"{path} holds more than {limit // 10**6:,} MB, the limit for its format. "
            "Split it into several files, or take a sample."
        )


def blocks(path: Path, limit: int) -> Iterator[bytes]:
    """A file's unpacked content in pieces, up to the limit."""
    with open_bytes(path) as file:
        check_size(path, path.stat().st_size, limit)
        size = 0
        while block := file.read(_BLOCK):
            check_size(path, size := size + len(block), limit)
            yield block


def read_whole(path: Path) -> bytes:
    """All of a file in a format that cannot be streamed."""
    return b"".join(blocks(path, limits.WHOLE_FILE_BYTES))


def find_encoding(path: Path) -> str:
    """UTF-8 if the whole file is that; else what its byte-order mark or its bytes suggest."""
    decoder, first, odd = codecs.getincrementaldecoder("utf-8")(), b"", b""
    for block in blocks(path, limits.FILE_BYTES):
        first = first or block
        try:
            decoder.decode(b"" if odd else block)
        except UnicodeDecodeError:
            odd = block
    for mark, encoding in _MARKS:
        if first.startswith(mark):
            return encoding
    wide = first.count(0) > len(first) // 10
    if not (odd or wide) or first.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    from charset_normalizer import from_bytes

    sample = first if wide else b"\n".join(x for x in odd.split(b"\n") if not x.isascii())
    matches = from_bytes(sample)
    if (best := matches.best()) is None:
        raise InputError(
            f"{path} is not text in an encoding that could be recognised. "
            "Save it as UTF-8 CSV or as XLSX, or name its encoding with --encoding."
        )
    # A few accents fit many Latin code pages equally well, and Windows' Western one is commonest.
    western = any("cp1252" in m.could_be_from_charset and m.chaos <= best.chaos for m in matches)
    return "cp1252" if western and not wide else best.encoding


def lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their ends, which may be LF, CRLF or CR."""
    with open_bytes(path) as file, io.TextIOWrapper(file, encoding, newline="") as text:
        number = 0
        try:
            while line := text.readline(limits.LINE_CHARACTERS + 1):
                number += 1
                if len(line) > limits.LINE_CHARACTERS:
                    raise InputError(
                        f"{path}, line {number}: longer than {limits.LINE_CHARACTERS:,} "
                        "characters. Put each review on a line of its own."
                    )
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError as error:
            raise InputError(
                f"{path} is not {encoding} text after line {number}. "
                "Save it as UTF-8, or name its encoding with --encoding."
            ) from error
