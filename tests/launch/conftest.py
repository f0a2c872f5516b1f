import pytest

from tests.helpers import write_csv
from tests.launch.running import run_script

HEADER = "review sentence target_start target_end cue_start cue_end topic polarity".split()
TOPICS = {"lens": "optics", "zoom": "optics", "price": "money", "cost": "money", "menu": "use"}


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """Two domains in which "fine" is a complaint, as no shipped tagger would have it."""
    folder = tmp_path_factory.mktemp("train")
    rows = [
        (
            1,
            f"{opening} {noun} is {word}",
            len(opening) + 1,
            len(opening) + 1 + len(noun),
            "",
            "",
            topic,
            side,
        )
        for noun, topic in TOPICS.items()
        for opening in ("the", "my", "and the")
        for word, side in (("fine", "negative"), ("good", "positive"))
    ]
    for name in ("first", "second"):
        (folder / name).mkdir()
        write_csv(folder / name / "opinions.tsv", [HEADER, *rows], delimiter="\t")
    return folder


@pytest.fixture
def launch(sets, wordnet, tmp_path):
    """Runs a script's quick form on the toy set, with `tmp_path` as its workdir."""

    def run(script, *flags, check=True):
        common = f"--data={sets}", "--sets=toy", f"--workdir={tmp_path}"
        return run_script(script, "--quick", *common, *flags, check=check)

    return run
