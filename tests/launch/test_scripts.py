import json
import math
from dataclasses import replace

import numpy as np
import pytest

import addml
from addml.encoder.vector_files import read_vectors
from addml.research import protocol
from addml.research.sets import load_set
from tests.helpers import DEMO, ROOT, python, read_csv
from tests.launch.running import read_events


def by_method(folder, score):
    return {row["method"]: float(row[score]) for row in read_csv(folder / "results.csv")}


def is_png(path):
    return path.read_bytes().startswith(b"\x89PNG")


def test_baselines_with_every_example_variant(launch, tmp_path):
    variants = [path for path in (ROOT / "configs").glob("*.py") if path.stem != "__init__"]
    printed = launch("baselines", "--word_dim=8", "--variants=" + ",".join(map(str, variants)))
    purity = by_method(tmp_path, "purity")
    assert len(purity) == 14 + len(variants) and all(0 < x <= 1 for x in purity.values())
    assert purity["default"] >= 0.8
    assert all(f"| {name} | {x:.3f} |" in printed.stdout for name, x in purity.items())
    assert "±" not in printed.stdout


def test_ablation_has_the_protocols_scores_and_their_gains_over_ap(launch, sets, tmp_path):
    printed = launch("ablation", "--word_dim=8", "--methods=AP,atn+ml,the tagger's head").stdout
    data = load_set(sets / "toy")
    trial = protocol.Trial(data, protocol.make_splits(data, 1), runs=2)
    small = {"word_dim": 8, "steps": 10, "mentions_per_phrase": 4, "hidden": ()}
    ami = by_method(tmp_path, "AMI")
    for name, config in {
        "atn+ml": replace(addml.RECIPES["paper"], **small),
        "the tagger's head": addml.RECIPES["default"],
    }.items():
        assert ami[name] == pytest.approx(protocol.evaluate(config, trial)[0]["AMI"])
        assert ami[name] == ami["AP"] or f"| {ami[name] - ami['AP']:+.3f} |" in printed


def test_recipe_runs_whole_sets_over_seeds(launch, tmp_path):
    launch("recipe", "--methods=default,embeddings + k-means", "--seeds=3", "--seed=4")
    rows = read_csv(tmp_path / "results.csv")
    assert [(row["split"], row["seed"]) for row in rows] == [("0", seed) for seed in "456"] * 2
    assert len({row["AMI"] for row in rows[:3]}) == 1 < len({row["AMI"] for row in rows[3:]})


def test_threshold_varies_its_field(launch, tmp_path):
    flags = "--field=word_dim", "--values=2,0,0,8", "--steps=0"  # --quick takes every third value
    launch("threshold", *flags)
    configs = json.loads((tmp_path / "run.json").read_bytes())["configs"]
    assert {m: configs[m]["word_dim"] for m in by_method(tmp_path, "AMI")} == {
        "word_dim=2": 2,
        "word_dim=8": 8,
    }
    assert is_png(tmp_path / "threshold.png")
    assert launch("threshold", *flags, "--word_dim=4", check=False).returncode == 2


def test_only_phrase_aware_attention_moves_with_the_phrase(launch, tmp_path):
    launch(
        "attention",
        "--word_dim=8",
        "--sentence=a sharp lens at a low price",
        "--phrases=lens,price",
    )
    moved = [float(row["weight moved by the phrase"]) for row in read_csv(tmp_path / "results.csv")]
    assert moved[0] < 1e-6 < min(moved[1:]) and is_png(tmp_path / "attention-toy.png")


def test_placement_beats_chance_among_five_groups(launch, tmp_path):
    launch("placement")
    (row,) = read_csv(tmp_path / "results.csv")
    assert 0.3 < float(row["apply"]) <= 1 - float(row["left as new themes"]) + 1e-9


def test_train_logs_its_loss_and_validation_scores(launch, tmp_path):
    launch("train", "--config=paper", "--word_dim=8", "--steps=150", "--validate_every=100")
    events = read_events(tmp_path / "toy" / "events")
    logged = (tmp_path / "toy" / "metrics.jsonl").read_text("utf-8").splitlines()
    assert events["loss"] == pytest.approx({x["step"]: x["loss"] for x in map(json.loads, logged)})
    assert events["loss"][150] < events["loss"][50]
    assert list(events["validation/purity"]) == [100, 150]
    assert 0 < float(read_csv(tmp_path / "results.csv")[0]["purity"]) <= 1


def test_glove_writes_vectors_that_the_product_reads(launch, tmp_path):
    launch("glove", f"--reviews={DEMO}", "--word_dim=8")
    vectors = read_vectors(tmp_path / "vectors.txt", {"lens", "price", "unicorn"})
    assert set(vectors) == {"lens", "price"} and vectors["lens"].shape == (8,)
    assert np.isfinite(vectors["lens"]).all() and (vectors["lens"] != vectors["price"]).all()


def test_benchmark_gives_each_jobs_time_over_the_firsts(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    launch("benchmark", "--parts=search")
    rows = read_csv(tmp_path / "results.csv")
    assert [row["job"].split(",")[0] for row in rows] == ["SciPy linkage", *["search"] * 3]
    for row in rows:
        assert math.isclose(float(row["ratio"]), float(row["seconds"]) / float(rows[0]["seconds"]))


def test_the_tree_experiment_takes_any_cost(launch, tmp_path):
    (tmp_path / "flat.py").write_text("VARIANT = lambda trees: trees.kept.sum(axis=0)", "utf-8")
    launch("hierarchy", "--word_dim=8", f"--costs=readable,{tmp_path / 'flat.py'}")
    for row in read_csv(tmp_path / "results.csv"):
        assert int(row["flat: inner nodes"]) < int(row["readable: inner nodes"])
    assert is_png(tmp_path / "toy-learned-trees.png")


def test_the_accelerator_checks_refuse_a_machine_that_has_none(tmp_path):
    flags = "-m", "launch.accelerator", f"--workdir={tmp_path}"
    done = python(*flags, check=False, JAX_PLATFORMS="cpu")
    assert done.returncode == 2 and "no accelerator" in done.stderr
