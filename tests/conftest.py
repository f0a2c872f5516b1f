import csv
import os
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest
from hypothesis import settings

from tests.helpers import DEMO, SHARED, write_tiny_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    cache = tempfile.mkdtemp()
    config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))
    os.environ["ADDML_CACHE"] = cache
    if not hasattr(config, "workerinput"):  # pytest's workers inherit it, and share programs
        os.environ["JAX_COMPILATION_CACHE_DIR"] = str(Path(cache, "programs"))
    os.environ["OMP_NUM_THREADS"] = "1"  # with a worker on each core, more threads only spin
    os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # many tests start Python anew
    if version("jaxlib").startswith("0.10."):  # XLA aborts on a flag that it does not know
        sooner = "--xla_cpu_use_fusion_emitters=false --xla_cpu_parallel_codegen_split_count=1"
        os.environ.setdefault("XLA_FLAGS", sooner)  # much of the suite's time is compiling
    if (SHARED / "nltk_data").is_dir():  # NLTK is strict about who may write to its folders
        data = shutil.copytree(
            SHARED / "nltk_data", Path(cache, "nltk_data"), copy_function=shutil.copyfile
        )
        for folder in (data, data / "corpora"):
            folder.chmod(0o700)
        os.environ["NLTK_DATA"] = str(data)


def unavailable(reason):
    """CI has everything, so there a missing resource is a failure."""
    (pytest.fail if os.environ.get("CI") and SHARED.is_dir() else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the labelled data in ../shared")
    return SHARED / "data"


@pytest.fixture(scope="session")
def wordnet():
    from addml import InputError
    from addml.metric.wordnet import load_wordnet

    try:
        return load_wordnet()[0]
    except InputError:
        unavailable("needs WordNet: python -m nltk.downloader wordnet wordnet_ic")


@pytest.fixture(scope="session")
def hub():
    """Finds a real encoder, downloading it if need be."""
    from addml import InputError
    from addml.encoder.hub import locate

    def find(name="sentence-transformers/all-MiniLM-L6-v2"):
        try:
            return locate(name)
        except InputError:
            unavailable(f"needs {name}, which is not cached and cannot be downloaded")

    return find


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a small BERT with random weights."""
    return str(write_tiny_encoder(tmp_path_factory.mktemp("tiny")))


@pytest.fixture(scope="session")
def reviews():
    with DEMO.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def by_rules(tiny):
    """The demo, by the rules and untrained windows of a random encoder."""
    import addml

    return addml.AspectModel(encoder=tiny, finder="rules").fit(DEMO, by="product")


@pytest.fixture(scope="session")
def fitted(hub):
    """The demo, fitted as a user would: with the shipped tagger."""
    import addml

    hub()
    return addml.AspectModel().fit(DEMO, by="product")


@pytest.fixture(scope="session")
def fine(hub):
    """The demo in so many groups that some phrases have mentions in several."""
    import addml

    hub()
    return addml.AspectModel(groups=50).fit(DEMO)


@pytest.fixture(scope="session")
def saved(fitted, tmp_path_factory):
    """A run's folder. Copy it before changing it."""
    fitted.save(folder := tmp_path_factory.mktemp("saved") / "run")
    return folder


@pytest.fixture
def command(capsys):
    """Runs `addml` in this process, and gives its exit status, output and errors."""
    from addml.cli import main

    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def sets(tmp_path_factory, by_rules, hub):
    """A folder with one synthetic labelled set, `toy`."""
    hub()
    folder = tmp_path_factory.mktemp("sets") / "toy"
    folder.mkdir()
    groups = {
        "picture": "picture,picture quality,photo,image quality,photo quality,image",
        "power": "battery,battery life,charger,power adapter",
        "screen": "screen,display,touchscreen,monitor",
        "lens": "lens,zoom,zoom lens,optics,autofocus,focus",
        "cost": "price,cost,delivery,shipping,packaging",
    }
    gold = [(phrase, group) for group, phrases in groups.items() for phrase in phrases.split(",")]
    mentions = [(m["sentence"], m["phrase"]) for m in by_rules.mentions_]
    gold = [pair for pair in gold if pair[0] in {phrase for _, phrase in mentions}]
    tree = [("all", ""), ("optics", "all"), ("picture", "optics"), ("lens", "optics")]
    tree += [(group, "all") for group in ("power", "screen", "cost")]
    for name, rows in {
        "mentions": [("sentence", "phrase"), *mentions],
        "groups": [("phrase", "group"), *gold],
        "tree": [("group", "parent"), *tree],
    }.items():
        (folder / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows), "utf-8")
    return folder.parent
