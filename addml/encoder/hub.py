"""Find an encoder's files: in a folder, in Hugging Face's cache, or on its hub."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from addml.encoder.description import (
    NEEDED,
    EncoderStamp,
    Source,
    check_architecture,
    describe,
    missing_files,
    pooling_file,
    read_json,
)
from addml.errors import InputError, some
from addml.progress import log

# A model may lack any of these. The cache remembers which ones it does.
_STEPS = ("modules.json", "sentence_bert_config.json")
_EXTRAS = ("tokenizer_config.json", "config_sentence_transformers.json")
_HUB_SECONDS = 8


def locate(name: str, revision: str | None = None) -> Source:
    """Find the encoder. The network is used only when it is neither a folder nor wholly cached."""
    if folder := _folder(name):
        return describe(str(folder), folder, None)
    if revision is None and _snapshots(name) and not _cached(name, None)[0]:
        # It was fetched by its commit, and so is on no branch.
        revision = next((x.name for x in _snapshots(name) if _cached(name, x.name)[0]), None)
    folder = _fetch(name, revision)
    return describe(name, folder, folder.name)


def locate_again(stamp: EncoderStamp, moved_to: str | None = None) -> Source:
    """Find the very encoder that a model was learned with."""
    name = moved_to or stamp.name
    for source in _candidates(name, stamp.revision if name == stamp.name else None, stamp):
        if not (differences := source.differences(stamp)):
            return source
    raise InputError(
        f"The model was learned with the encoder {stamp.name} (revision "
        f"{stamp.revision or stamp.fingerprint[:12]}), and {name} is a different one: it differs "
        f"in {some(differences)}. Give --encoder a copy of the first, or rerun `addml group`."
    )


def _candidates(name: str, revision: str | None, stamp: EncoderStamp) -> Iterator[Source]:
    """A later commit often has the same weights, so every cached one comes before a download."""
    is_format_1 = stamp.settings is None
    if folder := _folder(name):
        yield describe(str(folder), folder, None, is_format_1)
        return
    for folder in sorted(_snapshots(name), key=lambda folder: folder.name != revision):
        with contextlib.suppress(InputError):
            yield describe(name, folder, folder.name, is_format_1)
    folder = _fetch(name, revision)
    yield describe(name, folder, folder.name, is_format_1)


def _snapshots(name: str) -> list[Path]:
    """The cached commits of a model, the last fetched first."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folders = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}").glob("snapshots/*")
    return sorted(folders, key=lambda folder: -folder.stat().st_mtime)


def _folder(name: str) -> Path | None:
    """The folder of that name; None if it is a name on the hub."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder.resolve()
    if folder.is_absolute() or name.startswith((".", "~")) or name.count("/") > 1:
        raise InputError(f"There is no encoder folder {name}. Check the path given to --encoder.")
    return None


def _fetch(name: str, revision: str | None) -> Path:
    folder: Path | None = None
    lacking: list[str] = []
    try:
        folder, lacking = _cached(name, revision)
        if folder and not lacking:
            return folder
        return _download(name, folder.name if folder else revision)
    except InputError:
        raise
    except Exception as error:  # the hub's errors share no base with its HTTP client's
        if folder and set(lacking) <= set(_EXTRAS):
            return folder
        state = f"only partly cached (without {some(lacking)})" if folder else "not cached"
        raise InputError(
            f"The encoder {name} is {state} and could not be downloaded "
            f"({type(error).__name__}). Check the name and the network, or copy the model's "
            "folder to this machine and give its path to --encoder."
        ) from error


def _cached(name: str, revision: str | None) -> tuple[Path | None, list[str]]:
    """The folder with the cached weights, and the files that it may lack."""
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(name, "model.safetensors", revision=revision)
    if not isinstance(weights, str):
        return None, []
    folder = Path(weights).parent
    optional = filter(None, (*_STEPS, pooling_file(folder), *_EXTRAS))
    unknown = [f for f in optional if try_to_load_from_cache(name, f, revision=folder.name) is None]
    return folder, missing_files(folder) + unknown


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import HfApi, hf_hub_download

    # Downloads retry for minutes on a dead network; this one call gives up in seconds.
    about = HfApi().model_info(name, revision=revision, timeout=_HUB_SECONDS)
    offered = {file.rfilename for file in about.siblings or ()}
    folder = Path(hf_hub_download(name, "config.json", revision=revision)).parent
    check_architecture(name, read_json(folder / "config.json"))
    log.info("Downloading %s; later runs need no network", name)

    def download(file: str) -> None:
        if file in offered:
            hf_hub_download(name, file, revision=revision)
        elif ".." not in file and not Path(file).is_absolute():
            absent = folder.parent.parent / ".no_exist" / folder.name / file  # the cache's own mark
            absent.parent.mkdir(parents=True, exist_ok=True)
            absent.touch()

    for file in (*_STEPS, *_EXTRAS, *NEEDED):
        download(file)
    if pooling := pooling_file(folder):
        download(pooling)
    return folder
