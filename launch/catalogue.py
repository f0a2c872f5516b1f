"""The sets that the repository builds: where their sources are, and what they must come out as."""

import hashlib
from pathlib import Path

import requests

from addml.errors import InputError
from addml.progress import log

HU_LIU, TBOD = "product_reviews_1.zip", "tbod.tar.gz"
ADDRESSES = {
    HU_LIU: f"https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{HU_LIU}",
    TBOD: "https://github.com/ITALIC-US/Taxonomy-Based-Opinion-Dataset/archive/HEAD.tar.gz",
}
CHECKSUMS = {
    "crd-dc": "f728bb5538ead843",
    "crd-dvd": "ce29d26c68229850",
    "crd-mp3": "3012f0aa048f5cc1",
    "crd-phone": "a24b3c5c636be6dd",
    "headphones": "fc4abc84f02b77ec",
    "hotels": "b921ff61b4928989",
    "restaurants": "8c1da316283d6c30",
}
"""Of each set as it is built. An archive's own bytes change whenever its host packs it anew."""

_FILES = ("mentions.tsv", "groups.tsv", "tree.tsv", "reviews.csv")
_SECONDS = 60


def set_checksum(folder: Path) -> str:
    """The start of the SHA-256 of a set's files, one after another."""
    files = [folder / name for name in _FILES if (folder / name).is_file()]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def differs(folder: Path) -> bool:
    """Whether a set has the name of one in the catalogue, but other content."""
    return folder.name in CHECKSUMS and set_checksum(folder) != CHECKSUMS[folder.name]


def download(name: str, folder: Path, mirror: str = "") -> Path:
    """One of the `ADDRESSES` as a file in this folder. A mirror has it under that name."""
    if not (path := folder / name).exists():
        address = f"{mirror.rstrip('/')}/{name}" if mirror else ADDRESSES[name]
        log.info("Downloading %s", address)
        try:
            response = requests.get(address, timeout=_SECONDS)
            response.raise_for_status()
        except requests.RequestException as error:
            raise InputError(
                f"Cannot download {address} ({type(error).__name__}). Give --mirror, or the "
                "source itself: see docs/credits.md."
            ) from error
        path.write_bytes(response.content)
    return path
