import json
import shutil
from collections import defaultdict

import pytest

from addml.encoder.encoding import Encoder
from tests.helpers import (
    DEMO,
    FIXTURES,
    check_tree,
    python,
    read_csv,
    snapshot,
    write_csv,
    write_tiny_encoder,
)


def groups_of(run):
    return {row["phrase"]: row["group"] for row in read_csv(run / "groups.csv")}


def tree_of(run):
    return json.loads((run / "tree.json").read_bytes())


def test_the_files_keep_the_contract_and_repeat_in_a_new_process(saved, tmp_path):
    plain = {"ADDML_CACHE_MB": "0", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = python("-m", "addml", "group", DEMO, "--out", tmp_path, "--by", "product", **plain)
    assert snapshot(tmp_path) == snapshot(saved)
    assert "text = 'text'" in done.stderr and "cpu" in done.stderr and "mentions of" in done.stdout
    groups, mentions = groups_of(saved), read_csv(saved / "mentions.csv")
    assert check_tree(tree_of(saved), groups) <= 3
    columns = "review sentence phrase start end group sentiment product date rating"
    assert list(mentions[0]) == [*columns.split(), "issue", "wish", "confidence"]
    assert sum(int(row["mentions"]) for row in read_csv(saved / "groups.csv")) == len(mentions)
    topics = defaultdict(set)
    for row in mentions:
        assert row["sentence"][int(row["start"]) : int(row["end"])] == row["phrase"]
        topics[row["phrase"].lower()].add(row["group"])
    assert set(topics) == set(groups)
    assert sum(group in topics[phrase] for phrase, group in groups.items()) > 0.95 * len(groups)


def test_the_demo_finds_synonyms_and_opinions_with_no_noun(hub, command, tmp_path):
    hub()
    assert command("demo", "--out", tmp_path)[0] == 0
    groups = groups_of(tmp_path)
    assert groups["pictures"] == groups["photos"] == groups["image quality"] != groups["price"]
    assert groups["screen"] == groups["display"] != groups["battery"]
    assert tree_of(tmp_path)["name"] == groups["delighted"] == "overall"
    assert groups["stopped working"] == groups["broke down"] == groups["dead"] != "overall"
    assert groups["overpriced"] == groups["price"] == "price"
    issues = read_csv(tmp_path / "recurring-issues.csv")
    assert any("battery" in row["issue"].lower() for row in issues[:3])
    assert any("viewfinder" in row["issue"] for row in issues if row["wish"] == "1")
    assert any("burned my hand" in row["sentence"] for row in read_csv(tmp_path / "urgent.csv"))


@pytest.mark.parametrize(
    "pairs",
    [
        [("a lens", "lens")],
        [("a lens", "lens"), ("a strap", "strap")],
        [("a b c d e", letter) for letter in "abcde"],
        [("😀 ☃ ☂", sign) for sign in "😀☃☂"] * 2,
        [
            ("=1+1 -x @y", "-x"),
            ("+z \x1b[31mred", "\x1b[31mred"),
            ("Lens LENSES", "lenses"),
            ("lens", "lens"),
        ],
    ],
)
def test_small_and_odd_input_just_works(pairs, command, tiny, tmp_path):
    rows = [("sentence", "phrase", "group"), *((*pair, "=theirs") for pair in pairs)]
    status, out, err = command(
        "group",
        write_csv(tmp_path / "m.csv", rows),
        "--out",
        tmp_path,
        "--encoding=utf-8",  # so short a file with control characters is taken for binary
        "--finder=rules",
        "--encoder",
        tiny,
    )
    assert status == 0 and "\x1b" not in out + err
    check_tree(tree_of(tmp_path), {phrase.lower() for _, phrase in pairs})
    mentions = read_csv(tmp_path / "mentions.csv")
    assert [row["group (2)"] for row in mentions] == ["'=theirs"] * len(pairs)
    cells = [cell for row in mentions + read_csv(tmp_path / "groups.csv") for cell in row.values()]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert (tmp_path / "groups.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["missing.csv"], "missing.csv does not exist"),
        ([DEMO, "--text-column", "body"], "no column 'body'"),
        ([DEMO, "--by", "shop"], "Give --by one of"),
        ([DEMO, "--groups", "0"], "from 1 up"),
        ([DEMO, "--seed", "-1"], "seed is -1"),
        ([DEMO, "--set", "steps=many"], "like steps="),
        ([DEMO, "--encoding", "klingon"], "no encoding"),
        ([DEMO, "--encoder", "./nowhere"], "no encoder folder"),
        ([DEMO, "--word-vectors", "nowhere.vec"], "no file nowhere.vec"),
        ([DEMO, "--edits", DEMO], "needs a header"),
    ],
)
def test_bad_input_exits_with_2_before_any_work(
    flags, message, command, tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr(Encoder, "encode", lambda *_: pytest.fail("started encoding"))
    status, out, err = command(
        "group", "--finder=rules", "--encoder", tiny, "--out", tmp_path / "a" / "b", *flags
    )
    assert (status, out) == (2, "") and message in err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--help"], "usage"),
        (["group", "-x"], "usage"),
        (["group", DEMO, "--out=run", "--text-column=x"], "no column 'x'"),
        (["apply", FIXTURES / "format-1", DEMO, "--out=run", "--text-column=x"], "no column 'x'"),
    ],
)
def test_help_and_early_errors_import_nothing_heavy(flags, said, tmp_path):
    done = python("-X", "importtime", "-m", "addml", *flags, check=False, cwd=tmp_path)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "addml" in imported and not imported & {"jax", "sklearn", "nltk"}
    assert said in done.stdout + done.stderr


def test_without_wordnet_the_paper_recipe_gives_the_command(tiny, tmp_path):
    code = "import nltk, sys, addml.cli; nltk.data.path.clear(); sys.exit(addml.cli.main())"
    done = python(
        "-c",
        code,
        "group",
        DEMO,
        "--out",
        tmp_path,
        "--recipe=paper",
        "--finder=rules",
        "--encoder",
        tiny,
        check=False,
    )
    assert done.returncode == 2 and "python -m nltk.downloader wordnet wordnet_ic" in done.stderr


def test_the_paper_recipe_on_corpus_vectors_needs_no_encoder(wordnet, command, tmp_path):
    flags = "--recipe=paper --word-vectors=corpus --encoder=./none --set=steps=50 --set=word_dim=8"
    first, second = tmp_path / "a", tmp_path / "b"
    assert command("group", DEMO, "--out", first, "--set=fine_tune=true", *flags.split())[0] == 0
    assert command("apply", first, DEMO, "--out", second)[0] == 0
    assert groups_of(first) == groups_of(second) and len(set(groups_of(first).values())) > 5


def test_edits_hold_and_a_rerun_encodes_no_sentence(by_rules, command, tiny, tmp_path, monkeypatch):
    states, longest = Encoder.states, [0]
    spy = lambda self, ids: longest.extend(map(len, ids)) or states(self, ids)  # noqa: E731
    monkeypatch.setattr(Encoder, "states", spy)
    rows = [("price", "Money", "Buying"), ("lens", "Money", ""), ("cost", "=Other", "Buying")]
    rows += [("menu", "(ignore)", ""), ("tripod", "Extras", "Kit")]
    edits = write_csv(tmp_path / "edits.csv", [("phrase", "group", "parent"), *rows])
    before = edits.read_bytes()
    flags = (
        "--out",
        tmp_path,
        "--finder=rules",
        "--encoder",
        tiny,
        "--edits",
        edits,
        "--groups",
        7,
        "--depth",
        1,
    )
    status, _, err = command("group", DEMO, *flags)
    groups = groups_of(tmp_path)
    assert (
        status == 0
        and "'tripod'" in err
        and "no group 'Extras'" in err
        and edits.read_bytes() == before
    )
    assert [groups.get(p) for p, _, _ in rows] == ["Money", "Money", "'=Other", None, None]
    (buying,) = [node for node in tree_of(tmp_path)["children"] if node["name"] == "Buying"]
    assert {node["name"] for node in buying["children"]} == {"Money", "=Other"}
    assert len(set(groups.values())) == 7 and max(longest) < 15
    monkeypatch.undo()
    later = write_csv(tmp_path / "later.csv", [["text"], ["The tripod and the menu are good."]])
    assert command("apply", tmp_path, later, "--out", tmp_path / "later")[0] == 0
    assert groups_of(tmp_path / "later") == {"tripod": "Extras"}


def test_groups_csv_is_an_edits_file_and_is_never_overwritten(saved, command, tmp_path):
    run = shutil.copytree(saved, tmp_path / "run")
    flags = ("group", DEMO, "--edits", run / "groups.csv", "--seed=1", "--out")
    assert command(*flags, tmp_path / "other")[0] == 0
    assert groups_of(tmp_path / "other") == groups_of(saved)
    status, _, err = command(*flags, run)
    assert status == 2 and "edits.csv" in err and snapshot(run) == snapshot(saved)


def test_apply_repeats_a_moved_run_on_its_own_input(saved, command, hub, tmp_path):
    moved, encoder = (
        shutil.copytree(saved, tmp_path / "a b"),
        shutil.copytree(hub().folder, tmp_path / "e"),
    )
    assert command("apply", moved, DEMO, "--out", tmp_path / "out", "--encoder", encoder)[0] == 0
    for name in ("groups.csv", "mentions.csv", "tree.json"):
        assert (tmp_path / "out" / name).read_bytes() == (saved / name).read_bytes()
    assert "holds the saved run" in command("apply", moved, DEMO, "--out", moved)[2]
    other = write_tiny_encoder(tmp_path / "other", seed=1)
    status, _, err = command("apply", moved, DEMO, "--out", tmp_path / "no", "--encoder", other)
    assert status == 2 and "is a different one" in err


def test_more_groups_than_phrases_is_an_error(command, tiny, tmp_path):
    status, _, err = command(
        "group", DEMO, "--finder=rules", "--encoder", tiny, "--out", tmp_path, "--groups", 9999
    )
    assert status == 2 and "there are only" in err and not list(tmp_path.iterdir())
