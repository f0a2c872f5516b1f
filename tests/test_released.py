"""Programs written against a release keep working, and what it stored keeps opening."""

import csv
import dataclasses
import importlib
import inspect
import json
import runpy
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file

import addml
import hierarchy
from addml.arrays import flatten
from addml.corpus.spelling import fold
from addml.recipes.windows.recipe import WindowsRecipe
from tests.helpers import (
    DEMO,
    FIXTURES,
    group_of,
    python,
    random_arrays,
    random_fit,
    read_csv,
    write_csv,
    write_released_weights,
)
from tests.launch.running import forget_scripts

RELEASED = FIXTURES / "released"
RUNS = ["default", "paper", "corpus", "phrases"]


@pytest.mark.parametrize("file", ["reviews.csv", "later.csv"])
@pytest.mark.parametrize("run", RUNS)
def test_a_format_1_model_gives_the_groups_and_sentiment_that_it_gave(run, file, hub):
    hub()
    expected = json.loads((RELEASED / run / "answers.json").read_bytes())[file]
    result = addml.load(RELEASED / run).transform(RELEASED / file)
    columns = "review", "phrase", "start", "group", "sentiment"
    assert [[row[name] for name in columns] for row in result.mentions] == expected["mentions"]
    assert result.new_themes == expected["new_themes"]


@pytest.mark.parametrize("run", RUNS)
def test_a_format_1_model_gives_the_vectors_that_it_gave(run, hub, monkeypatch):
    hub()
    points, seen = WindowsRecipe.points, []
    monkeypatch.setattr(WindowsRecipe, "points", lambda *x: seen.append(points(*x)) or seen[-1])
    addml.load(RELEASED / run).transform(RELEASED / "later.csv")
    assert seen[0].vectors == pytest.approx(np.load(RELEASED / run / "vectors.npy"), abs=4e-3)


@pytest.mark.parametrize("run", RUNS)
def test_a_format_1_model_saved_again_gives_the_same(run, hub, tmp_path):
    hub()
    model = addml.load(RELEASED / run)
    model.save(tmp_path)
    later = RELEASED / "later.csv"
    assert addml.load(tmp_path).transform(later).mentions == model.transform(later).mentions


def test_every_config_field_is_still_taken():
    fields = json.loads((RELEASED / "paper" / "model" / "model.json").read_bytes())["config"]
    config = addml.Config(**fields)
    assert len(fields) == 33
    assert {name: getattr(config, name) for name in fields} == fields | {"hidden": (200, 100)}
    assert dataclasses.replace(addml.RECIPES["paper"], **fields) == addml.RECIPES["paper"]
    assert {"default", "untrained", "paper"} <= set(addml.RECIPES)
    assert config.needs_encoder and config.weights["context"] == 1


def test_every_name_of_addml(tiny, reviews, tmp_path):
    options = {"groups": 4, "depth": 2, "recipe": "untrained", "encoder": tiny, "seed": 1}
    reading = {"text_column": "text", "title_column": "", "rating_column": "rating"}
    reading |= {"id_column": "", "by": "product", "encoding": None}
    model = addml.AspectModel(**options)
    assert options.items() <= model.set_params(groups=4).get_params().items()
    phrases = ["lens", "zoom", "price", "battery", "screen"]
    result = model.fit_transform(reviews, None, edits={"zoom": "lens"}, phrases=phrases, **reading)
    assert isinstance(result, addml.Result) and result is model.result_
    assert list(model.groups_[0]) == ["phrase", "group", "mentions"]
    released = "review sentence phrase start end group sentiment".split()
    assert list(model.mentions_[0])[:7] == released
    assert (result.groups, result.mentions) == (model.groups_, model.mentions_)
    assert isinstance(model.tree_, hierarchy.Tree) and result.tree.names == model.tree_.names
    assert result.new_themes == [] and result.notes and "mentions of" in str(result)
    model.save(tmp_path / "a")
    later = addml.load(tmp_path / "a", encoder=tiny).transform(reviews, **reading)
    later.save(tmp_path / "b")
    assert later.groups == result.groups and (tmp_path / "b" / "report.html").exists()
    assert issubclass(addml.InputError, ValueError) and addml.__version__


def test_every_name_of_hierarchy():
    points = np.array([[0, 0], [0, 1], [1, 0], [9, 9], [9, 8], [8, 9]], float)
    seen = []
    result = hierarchy.build(
        points,
        list("abcdef"),
        alpha=[0.5, 1],
        beta=0.5,
        cost=lambda candidates: seen.append(candidates) or hierarchy.fit_cost(candidates),
        metric="euclidean",
    )
    assert isinstance(result, hierarchy.Result) and isinstance(seen[0], hierarchy.Candidates)
    assert result.costs.shape == (len(result.alphas), len(result.betas)) == (2, 1)
    assert result.alpha in (0.5, 1) and result.beta == 0.5
    assert hierarchy.paper_cost(seen[0]).shape == (2,)
    tree = result.tree
    members = "parents names heights n_leaves root children depths walk leaves totals cut truncate"
    assert all(hasattr(tree, name) for name in [*members.split(), "contract", "from_parents"])
    assert len(set(tree.cut(groups=2))) == len(set(tree.cut(depth=1))) == 2
    assert hierarchy.spearman(tree, hierarchy.from_json(hierarchy.to_json(tree))) > 0.99
    assert hierarchy.to_newick(tree).endswith(";") and "a" in hierarchy.to_text(result.binary)
    for name in "acd tcd atcd wacd from_table lca_distances agreement".split():
        assert inspect.isfunction(getattr(hierarchy, name))


def test_every_flag_of_the_command_takes_effect(command, tiny, reviews, tmp_path):
    header = "Zeile", "Kopf", "Inhalt", "Zahl", "Ware", "id", "text"
    rows = [
        (f"é{n}", "Menu good", x["text"], x["rating"], x["product"], n, "The strap is poor.")
        for n, x in enumerate(reviews)
    ]
    with (file := tmp_path / "in.csv").open(
        "w", encoding="cp850", errors="ignore", newline=""
    ) as lines:
        csv.writer(lines).writerows([header, *rows])
    reading = "--id-column=Zeile --title-column=Kopf --text-column=Inhalt --rating-column=Zahl"
    shared = *reading.split(), "--by=Ware", "--encoding=cp850", f"--encoder={tiny}", "--quiet"
    edits = write_csv(tmp_path / "e.csv", [("phrase", "group", "parent"), ("lens", "Glass", "Kit")])
    listed = ["lens", "zoom", "price", "battery", "screen"]
    (tmp_path / "phrases.txt").write_text("\n".join(listed), "utf-8")
    flags = "--groups=3 --depth=1 --recipe=untrained --seed=2 --word-vectors=encoder --set=window=4"
    lists = f"--edits={edits}", f"--phrases={tmp_path / 'phrases.txt'}"
    first, second = tmp_path / "a", tmp_path / "b"
    status, _, said = command("group", file, f"--out={first}", *flags.split(), *lists, *shared)
    assert (status, said) == (0, "")

    expected = {"seed": 2, "word_vectors": "encoder", "window": 4, "steps": 0, "encoder": tiny}
    assert expected.items() <= vars(addml.load(first).recipe).items()
    groups = group_of(read_csv(first / "groups.csv"))
    assert set(map(fold, groups)) == set(map(fold, listed)) and len(set(groups.values())) == 3
    children = json.loads((first / "tree.json").read_bytes())["children"]
    assert groups["lens"] == "Glass" and [x["name"] for x in children if x.get("children")] == [
        "Kit"
    ]
    review = read_csv(first / "by-review.csv")[0]
    assert [review[name] for name in ("review", "text", "rating", "segment")] == [
        "é0",
        f"Menu good\n{reviews[0]['text']}",
        reviews[0]["rating"],
        reviews[0]["product"],
    ]
    assert command("apply", first, file, f"--out={second}", *shared)[0] == 0
    assert read_csv(first / "by-review.csv") == read_csv(second / "by-review.csv")
    assert "like first-host" in command("group", DEMO, f"--out={first}", "--distributed=x")[2]
    assert "--quiet" in python("-m", "addml", "demo", "--help").stdout


LAUNCH_FLAGS = {
    "ablation": "variants methods",
    "attention": "sentence phrases",
    "baselines": "variants methods",
    "benchmark": "parts reviews peers repeats",
    "glove": "reviews",
    "hierarchy": "",
    "placement": "",
    "prepare": "tbod semeval",
    "pretrain": "hold_out multilingual init synthetic rows depth frozen_layers temperature hold",
    "recipe": "variants methods",
    "threshold": "config field values variants methods",
    "train": "config",
}


@pytest.mark.parametrize("script", LAUNCH_FLAGS)
def test_every_flag_of_a_script_is_still_taken(script):
    """`tests/launch` and `tests/research/test_protocol.py` hold that they take effect."""
    fields = json.loads((RELEASED / "paper" / "model" / "model.json").read_bytes())["config"]
    forget_scripts()
    taken = set(importlib.import_module(f"launch.{script}").harness.FLAGS)
    assert {"data", "sets", "workdir", "quick", *fields, *LAUNCH_FLAGS[script].split()} <= taken


@pytest.mark.parametrize("path", sorted((RELEASED / "configs").glob("*.py")), ids=lambda p: p.stem)
def test_the_released_variants_run(path, sets, tiny, wordnet):
    from addml.research.protocol import Trial, evaluate, make_splits
    from addml.research.sets import load_set

    def small(config):
        return dataclasses.replace(config, encoder=tiny, steps=5, word_dim=8, hidden=(4,))

    data = load_set(sets / "toy")
    trial = Trial(data, make_splits(data, 1, "all"), 1, small)
    (scores,) = evaluate(runpy.run_path(str(path))["VARIANT"], trial)
    assert scores["purity"] > 0.3


@pytest.mark.parametrize("run", RUNS)
def test_encode_gives_a_format_1_models_stored_vectors(run, hub):
    hub()
    phrases = json.loads((RELEASED / run / "model" / "model.json").read_bytes())["anchors"]
    stored = load_file(RELEASED / run / "model" / "arrays.safetensors")["vectors"]
    assert addml.load(RELEASED / run).encode(phrases) == pytest.approx(stored, abs=1e-3)


def test_a_format_1_checkpoint_resumes(tmp_path, caplog):
    workdir = shutil.copytree(RELEASED / "checkpoint" / "workdir", tmp_path / "workdir")
    begun = json.loads((workdir / "config.json").read_bytes())
    config = dataclasses.replace(addml.RECIPES["paper"], **begun)
    with pytest.raises(addml.InputError, match="another shape"):
        random_fit(config, random_arrays(width=5), workdir=workdir)
    with caplog.at_level("INFO", "addml"):
        params = flatten(random_fit(config, random_arrays(), workdir=workdir).params)
    assert "Resuming from step 50" in caplog.text
    unbroken = dict(np.load(RELEASED / "checkpoint" / "final.npz"))
    # The phrase's half of W_a cancels in the softmax. Its gradient is rounding error alone, which
    # Adam scales up into steps that differ between processors. So only the word's half counts.
    for weights in (params, unbroken):
        weights["composer/w_a"], _ = np.split(weights["composer/w_a"], 2)
    for name, expected in unbroken.items():
        assert params[name] == pytest.approx(expected, abs=1e-4), name
    logged = (workdir / "metrics.jsonl").read_text("utf-8").splitlines()
    first = json.loads((RELEASED / "checkpoint" / "workdir" / "metrics.jsonl").read_bytes())
    assert json.loads(logged[0]) == pytest.approx(first) and len(logged) == 2


def test_a_format_2_model_gives_what_it_gave_whatever_weights_now_ship(hub, monkeypatch, tmp_path):
    """The fixture was fitted on `released/reviews.csv`, with `hidden=16` and two edits."""
    hub()
    monkeypatch.setattr("addml.recipes.choice.load_weights", lambda *_: pytest.fail("loaded"))
    model = addml.load(FIXTURES / "format-2")
    model.save(tmp_path)
    columns = "review", "phrase", "start", "group", "sentiment"
    expected = json.loads((FIXTURES / "format-2" / "answers.json").read_bytes())
    for each in (model, addml.load(tmp_path)):
        mentions = each.transform(RELEASED / "later.csv").mentions
        assert [[row[name] for name in columns] for row in mentions] == expected


def test_a_format_3_model_gives_what_it_gave_whatever_weights_now_ship(hub, monkeypatch, tmp_path):
    """The fixture was fitted on `released/reviews.csv`, with five edits and a small tagger."""
    hub()
    monkeypatch.setattr("addml.recipes.choice.load_weights", lambda *_: pytest.fail("loaded"))
    model = addml.load(FIXTURES / "format-3")
    model.save(tmp_path)
    columns = "review", "phrase", "start", "group", "sentiment", "issue", "wish"
    expected = json.loads((FIXTURES / "format-3" / "answers.json").read_bytes())
    for each in (model, addml.load(tmp_path)):
        mentions = each.transform(RELEASED / "later.csv").mentions
        assert [[row[name] for name in columns] for row in mentions] == expected


def test_the_released_files_of_weights_are_still_taken(hub, command, tmp_path):
    hub()
    weights, later = write_released_weights(tmp_path), RELEASED / "later.csv"
    tagger, adapter = f"--tagger={weights}/tagger.safetensors", f"--set=adapter={weights}"
    expected = json.loads((FIXTURES / "format-2" / "answers.json").read_bytes())
    found = {}
    for name, flags in {
        "tagger": [tagger],
        "adapter": [adapter],
        "both": [tagger, adapter],
    }.items():
        status, _, said = command("group", later, "--out", tmp_path / name, *flags)
        assert status == 0 and "not used" not in said
        model = addml.load(tmp_path / name)
        mentions = model.transform(later).mentions
        assert [m["group"] for m in mentions] == [
            m["group"] for m in read_csv(tmp_path / name / "mentions.csv")
        ]
        found[name] = [[m[c] for c in ("review", "phrase", "start", "sentiment")] for m in mentions]
        assert model._model.network.adapter.kind == ("tagger" if name == "tagger" else "metric")
    assert found["tagger"] == found["both"] == [[*row[:3], row[4]] for row in expected]
