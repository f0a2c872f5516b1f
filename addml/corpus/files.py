"""Bytes to lines of text: gzip, zip, encodings, and the limits on size."""

import contextlib
import gzip
import hashlib
import io
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

from addml.corpus import limits
from addml.errors import InputError

_BLOCK = 1 << 20
_FOUND_UTF_8 = "utf-8-sig"  # a file that a person wrongly calls "utf-8" must still fail
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253
cp1254 cp1255 cp1256 cp874 mac-roman cp932 euc-jp gb18030 big5 cp949""".split()
"""Those that spreadsheets save in."""


@dataclass(frozen=True)
class Member:
    """A file inside a zip."""

    archive: Path
    inner: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.inner).name

    def __str__(self) -> str:
        return f"{self.archive}/{self.inner}"


File = Path | Member


def suffix(path: File) -> str:
    """The ending that names the format, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextlib.contextmanager
def open_bytes(path: File) -> Iterator[IO[bytes]]:
    """A file's content, unpacked if it is gzip. Failures to read become `InputError`."""
    try:
        with _open_stored(path) as file:
            is_packed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_packed else file
    except (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged or cut short ({error}). Get it again.") from error
    except OSError as error:
        raise InputError(
            f"{str(path)[:200]} cannot be read ({error.strerror}). Check the path, and that the "
            "file is yours."
        ) from error


def _open_stored(path: File) -> IO[bytes]:
    if isinstance(path, Member):
        try:
            with zipfile.ZipFile(path.archive) as archive:
                return archive.open(path.inner)
        except RuntimeError as error:  # a password, or a rare method of packing
            raise InputError(f"{path} cannot be unpacked ({error}). Unzip it yourself.") from error
    if not path.is_file():
        problem = "is a folder or a pipe, not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Check the path.")
    return path.open("rb")


def checksum(path: Path) -> str:
    """The SHA-256 of a file as it is stored."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_size(path: File, size: int, limit: int) -> None:
    """Refuse a file whose content is over `limit` bytes."""
    if size > limit:
        raise InputError(
            f"{path} holds more than {limit // 10**6:,} MB, the limit for its format. "
            "Split it into several files, or take a sample."
        )


def blocks(path: File, limit: int) -> Iterator[bytes]:
    """A file's unpacked content in pieces, up to the limit."""
    with open_bytes(path) as file:
        check_size(path, path.stat().st_size if isinstance(path, Path) else 0, limit)
        size = 0
        while block := file.read(_BLOCK):
            check_size(path, size := size + len(block), limit)
            yield block


def read_whole(path: File) -> bytes:
    """All of a file in a format that cannot be streamed."""
    return b"".join(blocks(path, limits.WHOLE_FILE_BYTES))


def find_encoding(path: File) -> str:
    import chardet

    deque(blocks(path, limits.FILE_BYTES), maxlen=0)  # a file past the limit is never held
    with open_bytes(path) as file:
        content = file.read()
    # Every detector rules UTF-8 out at one cut character, however many whole ones there are.
    text = content.decode("utf-8", "replace")
    if len(text) - len(text.encode("ascii", "ignore")) >= max(2 * text.count("\ufffd"), 1):
        return _FOUND_UTF_8
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(
            f"{path} is not text in an encoding that could be recognised. "
            "Save it as UTF-8 CSV or as XLSX, or name its encoding with --encoding."
        )
    return found["encoding"].lower()


def on_errors(encoding: str) -> str:
    """In UTF-8 a cut character spoils only itself."""
    return "replace" if encoding == _FOUND_UTF_8 else "strict"


def lines(path: File, encoding: str) -> Iterator[str]:
    """Lines with their ends, which may be LF, CRLF or CR."""
    with (
        open_bytes(path) as file,
        io.TextIOWrapper(file, encoding, on_errors(encoding), "") as text,
    ):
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


@contextlib.contextmanager
def reading_as(path: File, kind: str) -> Iterator[None]:
    """For the libraries that fail on damaged files with errors of every class."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as {kind} ({type(error).__name__}: {error}). "
            "Export it again, or save it as CSV."
        ) from error
