"""GloVe, word2vec and fastText files, streamed so that only the wanted words are kept."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from addml.corpus.files import open_bytes
from addml.errors import InputError
from addml.progress import track

_LONGEST_LINE = 1 << 20
_HEADER = re.compile(rb"\s*(\d{1,10}) +([1-9]\d{0,4})\s*")


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """The vectors of the wanted lower-case words. "Paris" stands in if there is no "paris".

    A repeated word keeps its first vector, as in gensim.
    """
    found: dict[str, np.ndarray] = {}
    exact: set[str] = set()
    with open_bytes(path) as file:
        first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
        header = _HEADER.fullmatch(first)  # word2vec and fastText have one; GloVe has none
        width = int(header[2]) if header else len(first.split()) - 1
        body = file.tell() if header else file.tell() - len(first)
        file.seek(body)
        binary = bool(header) and not _is_text(file.readline(_LONGEST_LINE), width)
        file.seek(body)
        entries, count, word = _binary(file, width) if binary else _text(file, width), 0, ""
        try:
            for spelled, numbers in track(entries, f"Reading {path.name}, words"):
                word = spelled.decode("utf-8", "replace")
                if (key := word.lower()) in wanted and key not in (exact if key == word else found):
                    exact |= {key} & {word}
                    values = np.frombuffer(numbers, "<f4") if binary else numbers.split()
                    found[key] = np.array(values, np.float32)
                    if len(values) != width or not np.isfinite(found[key]).all():
                        raise ValueError(f"{word!r} does not have {width} finite numbers")
                count += 1
            # GloVe's own header does not count the "<unk>" that it writes last.
            if header and int(header[1]) not in (count, count - (word == "<unk>")):
                raise ValueError(f"the header promises {int(header[1])} words")
        except ValueError as error:
            raise InputError(
                f"{path}, after {count:,} words: {error}. The file is cut short, or is not in "
                "GloVe, word2vec or fastText .vec format. Get it again."
            ) from error
    if not found:
        raise InputError(f"{path} has none of the input's words. Give vectors in its language.")
    return found


def write_vectors(path: Path, words: Sequence[str], table: np.ndarray) -> None:
    """Write word2vec's text format."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(words)} {table.shape[1]}\n")
        for word, vector in zip(words, table, strict=True):
            file.write(f"{word} {' '.join(f'{value:.6g}' for value in vector)}\n")


def _is_text(line: bytes, width: int) -> bool:
    numbers = line.split()[1:]
    return len(numbers) >= width and all(re.fullmatch(rb"[-+.\deE]+", n) for n in numbers[-width:])


def _text(file: IO[bytes], width: int) -> Iterator[tuple[bytes, bytes]]:
    while line := file.readline(_LONGEST_LINE):
        if line := line.rstrip().replace(b"\t", b" "):
            if (spare := line.count(b" ") - width) < 0 or width < 1:
                raise ValueError(f"a line does not have a word and {max(width, 1)} numbers")
            *word, numbers = line.split(b" ", spare + 1)  # some GloVe "words" hold spaces
            yield b" ".join(word).rstrip(), numbers


def _binary(file: IO[bytes], width: int) -> Iterator[tuple[bytes, bytes]]:
    """A word, a space, `width` floats, and a line end that some writers leave out."""
    pending = b""
    while block := file.read(_LONGEST_LINE):
        pending, at = pending + block, 0
        while 0 <= (space := pending.find(b" ", at)) <= len(pending) - 1 - 4 * width:
            yield (
                pending[at:space].lstrip(b"\n"),
                pending[space + 1 : (at := space + 1 + 4 * width)],
            )
        if len(pending := pending[at:]) > _LONGEST_LINE:
            break
    if pending.strip():
        raise ValueError("the last vector is incomplete")
