import json
import shutil

import pytest

from tests.helpers import DEMO, ROOT, python, read_csv
from tests.launch.forked import run_module


@pytest.fixture
def launch(sets, tiny, wordnet, tmp_path):
    def run(script, *flags, check=True):
        common = f"--data={sets}", "--sets=toy", f"--workdir={tmp_path}", f"--encoder={tiny}"
        command = f"launch.{script}", "--quick", "--word_dim=8", *common, *flags
        return run_module(*command, cwd=ROOT, check=check)

    return run


def test_baselines_with_every_example_variant_and_a_restart(launch, tmp_path):
    variants = [path for path in (ROOT / "configs").glob("*.py") if path.stem != "__init__"]
    flag = "--variants=" + ",".join(map(str, variants))
    first = launch("baselines", flag)
    rows = read_csv(tmp_path / "results.csv")
    assert len({row["method"] for row in rows}) == 14 + len(variants)
    assert all(0 < float(row["purity"]) <= 1 for row in rows)
    again = launch("baselines", flag)
    assert again.stdout == first.stdout and "toy: ADDML" in first.stderr
    assert "toy: ADDML" not in again.stderr
    assert "±" not in first.stdout
    other = launch("baselines", "--methods=AP", "--window=3", "--splits=2")
    assert "toy: AP" in other.stderr and len(read_csv(tmp_path / "results.csv")) == 2
    given = json.loads((tmp_path / "run.json").read_bytes())["flags"]
    assert (given["window"], given["splits"], given["methods"]) == ("3", 2, ["AP"])


@pytest.mark.parametrize(
    ("script", "flags", "printed", "file"),
    [
        ("ablation", ["--methods=AP,cnn+ml,default atn+ml"], "purity gain", "results.md"),
        ("recipe", ["--methods=no span view,random k-means start"], "no span view", "results.md"),
        ("threshold", [], "eta=0.85", "threshold.png"),
        ("attention", [], "| paper, literal | 0.000 |", "attention-toy.png"),
        ("placement", [], "nearest neighbour", "results.csv"),
        ("train", ["--config=default", "--hidden=8,4"], "purity", "toy/metrics.jsonl"),
        ("glove", [f"--reviews={DEMO}"], "words in", "vectors.txt"),
        ("benchmark", ["--parts=search"], "SciPy linkage", "results.csv"),
    ],
)
def test_each_script(launch, tmp_path, script, flags, printed, file):
    assert printed in launch(script, *flags).stdout and (tmp_path / file).stat().st_size


def test_the_accelerator_checks_refuse_a_machine_that_has_none(tmp_path):
    flags = "-m", "launch.accelerator", f"--workdir={tmp_path}"
    done = python(*flags, check=False, JAX_PLATFORMS="cpu")
    assert done.returncode == 2 and "no accelerator" in done.stderr


def test_a_missing_set_is_a_clear_error(launch):
    done = launch("train", "--sets=nowhere", check=False)
    assert done.returncode == 2 and "launch.prepare" in done.stderr


PARTIAL = """
import functools
from dataclasses import replace
from addml import RECIPES
from configs.hinge_loss import hinge
def scaled(distance, label, config, scale):
    return scale * hinge(distance, label, config)
VARIANT = replace(RECIPES["paper"], loss=functools.partial(scaled, scale={}))
"""


def test_a_cell_follows_a_partials_arguments_and_the_projects_code(sets, tiny, wordnet, tmp_path):
    copy = tmp_path / "project"
    for name in ("addml", "hierarchy", "launch", "configs"):
        shutil.copytree(ROOT / name, copy / name)

    def computes(scale):
        (copy / "mine.py").write_text(PARTIAL.format(scale), "utf-8")
        flags = f"--data={sets}", "--sets=toy", f"--encoder={tiny}", "--quick", "--word_dim=8"
        mine = "--variants=mine.py", "--methods=mine"
        return "toy: mine" in run_module("launch.baselines", *flags, *mine, cwd=copy).stderr

    assert computes(1) and not computes(1) and computes(2)
    with (copy / "addml" / "vectors.py").open("a", encoding="utf-8") as file:
        file.write("_ROUNDS = 0\n")
    assert computes(2)


def test_the_tree_experiment_takes_any_cost(launch, tmp_path):
    (tmp_path / "flat.py").write_text("VARIANT = lambda trees: trees.kept.sum(axis=0)", "utf-8")
    launch("hierarchy", f"--costs=readable,{tmp_path / 'flat.py'}")
    for row in read_csv(tmp_path / "results.csv"):
        assert int(row["flat: inner nodes"]) < int(row["readable: inner nodes"])
    assert (tmp_path / "toy-learned-trees.png").stat().st_size
