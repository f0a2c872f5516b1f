import json
import re
import shutil

import numpy as np
import pytest
from scipy import stats

import addml
from addml.corpus.files import checksum
from addml.research.protocol import UNUSED_FIELDS
from tests.helpers import OTHER_SETTINGS, ROOT, read_csv

AP = "baselines", "--methods=AP"
SPY = """
import json, pathlib
import numpy as np
from addml import Config
def VARIANT(trial):
    pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(vars(trial.adjust(Config()))))
    return [[np.zeros(len(split.scored))] for split in trial.splits]
"""
PARTIAL = """
import functools
import numpy as np
def in_turn(trial, groups):
    return [[np.arange(len(split.scored)) % groups] for split in trial.splits]
VARIANT = functools.partial(in_turn, groups={})
"""


def test_every_field_flag_arrives_and_is_recorded_with_the_commit_and_data(launch, sets, tmp_path):
    (tmp_path / "spy.py").write_text(SPY, "utf-8")
    given = json.loads(json.dumps(OTHER_SETTINGS))
    flags = [f"--{name}={str(value).strip('[]')}" for name, value in given.items()]
    said = launch("baselines", f"--variants={tmp_path / 'spy.py'}", "--methods=spy", *flags).stderr
    assert json.loads((tmp_path / "spy.json").read_bytes()) == given
    assert re.findall(r"--(\w+) has no effect", said) == list(UNUSED_FIELDS)
    about = json.loads((tmp_path / "run.json").read_bytes())
    assert about["configs"]["recipe paper"] == given and about["flags"]["methods"] == ["spy"]
    assert about["data"]["toy/groups.tsv"] == checksum(sets / "toy" / "groups.tsv")
    if (ROOT / ".git").exists():
        assert re.fullmatch(r"[0-9a-f]{40}(-dirty)?", about["commit"])


def test_a_sweep_runs_every_combination_and_pairs_them_by_split(launch, tmp_path):
    printed = launch(*AP, "--sweep=word_dim=2,8", "--sweep=seed=0,1", "--splits=3").stdout
    rows = read_csv(tmp_path / "results.csv")
    points = [(row["word_dim"], row["seed"]) for row in rows[::3]]
    assert points == [("2", "0"), ("2", "1"), ("8", "0"), ("8", "1")]
    own = json.loads((tmp_path / "word_dim=8_seed=1" / "run.json").read_bytes())
    assert own["configs"]["recipe paper"]["word_dim"] == 8

    ami = np.array([float(row["AMI"]) for row in rows]).reshape(4, 3)
    low, high = stats.ttest_rel(ami[2], ami[0]).confidence_interval()
    line = next(line for line in printed.splitlines() if line.startswith("| word_dim=8 seed=0"))
    assert low < high and line.endswith(f"({low:+.3f}, {high:+.3f}) |")

    launch(*AP, "--word_dim=8", "--splits=3")
    assert [float(row["AMI"]) for row in read_csv(tmp_path / "results.csv")] == list(ami[2])


@pytest.mark.parametrize("sweep", ["seed=0,1", "splits=1,2"])
def test_a_sweep_over_the_repeats_themselves_pairs_nothing(sweep, launch):
    printed = launch("baselines", "--methods=Kmeans", f"--sweep={sweep}").stdout
    last = printed.strip().splitlines()[-1]
    assert last.startswith(f"| {sweep.partition('=')[0]}={sweep[-1]} | 0.") and "(" not in last


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sweep=colour=1,2"], "Cannot sweep"),
        (["--sweep=beta=1,2", "--beta=3"], "both given and swept"),
        (["--sweep=splits=many"], "splits"),
        (["--sweep=steps=many"], "like steps="),
        (["--sets=nowhere"], "launch.prepare"),
    ],
)
def test_flags_that_cannot_be_followed(flags, message, launch):
    done = launch(*AP, *flags, check=False)
    assert done.returncode == 2 and message in done.stderr


def test_a_cell_is_kept_until_its_method_flags_data_or_code_change(
    launch, sets, tmp_path, monkeypatch
):
    data, mine = shutil.copytree(sets, tmp_path / "data"), tmp_path / "mine.py"

    def computes(groups, *flags):
        mine.write_text(PARTIAL.format(groups), "utf-8")
        flags = f"--data={data}", f"--variants={mine}", "--methods=mine", *flags
        return "toy: mine" in launch("baselines", *flags).stderr

    assert computes(1) and not computes(1) and computes(2) and computes(2, "--window=3")
    with (data / "toy" / "groups.tsv").open("a", encoding="utf-8") as file:
        file.write("strap\tlens\n")
    assert computes(2) and not computes(2)
    (code := tmp_path / "code").mkdir()
    monkeypatch.setattr(addml, "__file__", str(code / "__init__.py"))
    for text in ("a = 1", "a = 2"):
        (code / "module.py").write_text(text, "utf-8")
        assert computes(2)
