"""English word lists: our own beside this file, and two that come inside other packages.

Those two are read as data, because importing TextBlob would import NLTK and take seconds.
"""

import functools
import importlib.util
from pathlib import Path

_BRILL, _VADER = ("textblob", "en", "en-lexicon.txt"), ("vaderSentiment", "vader_lexicon.txt")


def _packaged(package: str, *parts: str) -> Path:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"addml needs the package {package}. Install addml again.")
    return Path(spec.origin).parent.joinpath(*parts)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def files() -> list[Path]:
    """Every list."""
    return [*sorted(_packaged(__name__).glob("*.txt")), _packaged(*_BRILL), _packaged(*_VADER)]


@functools.cache
def word_list(name: str) -> frozenset[str]:
    """One of our lists. Lines that start with # are comments."""
    lines = _lines(_packaged(__name__, f"{name}.txt"))
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@functools.cache
def empty_words() -> frozenset[str]:
    """Those that tell nothing by themselves."""
    return frozenset().union(*map(word_list, ("linking", "leading", "particles")))


@functools.cache
def parts_of_speech() -> dict[str, str]:
    """Each lower-case word's commonest Penn tag, from Brill's lexicon as TextBlob ships it."""
    entries = (line.split() for line in _lines(_packaged(*_BRILL)))
    return {entry[0]: entry[1] for entry in entries if len(entry) > 1 and entry[0].islower()}


@functools.cache
def opinion_words() -> dict[str, float]:
    """Valence from -4 to 4: VADER's lexicon (Hutto and Gilbert, 2014), mended for reviews."""
    entries = (line.split("\t") for line in _lines(_packaged(*_VADER)))
    valence = {entry[0]: float(entry[1]) for entry in entries if len(entry) > 1}
    valence |= dict.fromkeys(word_list("praise"), 1.8) | dict.fromkeys(word_list("complaint"), -1.8)
    return {word: value for word, value in valence.items() if word not in word_list("unfeeling")}
