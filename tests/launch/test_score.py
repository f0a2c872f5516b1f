"""The scorer, on output whose right scores are known, and on the command itself."""

import subprocess

import pytest

from tests.helpers import read_csv, write_csv
from tests.launch.running import run_script

GOLD = "review sentence target_start target_end cue_start cue_end topic polarity issue urgent"
FOUND = "review sentence start group sentiment issue"
PARTS = {"lid": "Closure", "strap": "Carrying", "price": "Money"}


@pytest.fixture
def score(tmp_path, monkeypatch):
    """Scores given files in place of a run's. Reviews 0 to 5 each fault three parts."""
    (folder := tmp_path / "bags").mkdir()
    rows = [
        (n, f"The {part} fails.", 4, 4 + len(part), "", "", part, "negative", f"bad {part}", urgent)
        for n, urgent in enumerate(["safety", "safety", "", "", "", ""])
        for part in PARTS
    ]
    write_csv(folder / "opinions.tsv", [GOLD.split(), *rows], delimiter="\t")
    real = subprocess.run

    def run(measure, mentions, urgent=()):
        def write(command, **options):
            if "group" not in command:
                return real(command, **options)
            (out := tmp_path / command[-1].removeprefix("--out=")).mkdir()
            write_csv(out / "mentions.csv", [FOUND.split(), *mentions])
            write_csv(out / "urgent.csv", [["review"], *([n] for n in urgent)])
            return subprocess.CompletedProcess(command, 0)

        monkeypatch.setattr(subprocess, "run", write)
        where = f"--data={tmp_path}", f"--workdir={tmp_path / measure}"
        run_script("score", *where, "--sets=bags", f"--measures={measure}")
        (row,) = read_csv(tmp_path / measure / "results.csv")
        return {name: float(value) for name, value in list(row.items())[2:]}

    return run


def test_groups_are_matched_to_topics_but_a_codebook_needs_the_names(score):
    whole = "The lid fails. The strap fails. The price fails."  # split otherwise than the gold
    mentions = [(n, whole, 4, "Closure", "negative", "") for n in range(6)]
    mentions += [(n, whole, 19, "strap", "negative" if n < 3 else "positive", "") for n in range(6)]
    found = score("opinions", mentions)
    assert (found["complaints:P"], found["complaints:R"]) == (1, 0.5)
    assert score("codebook", mentions)["F1"] == pytest.approx(2 * 3 / (18 + 3))


def test_issues_are_matched_one_to_one_and_urgent_reviews_are_counted(score):
    mentions = [(n, f"The {p} fails.", 4, "g", "negative", "x") for n in range(6) for p in PARTS]
    assert score("issues", mentions) == pytest.approx({"recovered": 1, "F1": 0.5 / 20})
    assert score("urgent", [], urgent=[1, 2, 3, 99]) == pytest.approx(
        {"P": 1 / 3, "R": 0.5, "F1": 0.4}
    )


def test_it_scores_the_command_with_the_flags_given(launch, tmp_path):
    launch("score", "--measures=grouping,tree")
    grouping, tree = read_csv(tmp_path / "results.csv")
    assert (
        float(grouping["groups"]) == 5 and float(grouping["AMI"]) > 0.7 and float(tree["rho"]) > 0.3
    )
    assert "no file nowhere" in launch("score", "--word_vectors=nowhere", check=False).stderr
