import pytest

from tests.helpers import DEMO, ROOT, python, read_csv


@pytest.fixture
def launch(sets, tiny, wordnet, tmp_path):
    def run(script, *flags, check=True):
        common = f"--data={sets}", "--sets=toy", f"--workdir={tmp_path}", f"--encoder={tiny}"
        command = "-m", f"launch.{script}", "--quick", "--word_dim=8", *common, *flags
        return python(*command, check=check, JAX_OPTIMIZATION_LEVEL="O0")  # compiles sooner

    return run


def test_baselines_with_every_example_variant_and_a_restart(launch, tmp_path):
    variants = [path for path in (ROOT / "configs").glob("*.py") if path.stem != "__init__"]
    flag = "--variants=" + ",".join(map(str, variants))
    first = launch("baselines", flag)
    rows = read_csv(tmp_path / "results.csv")
    assert len({row["method"] for row in rows}) == 12 + len(variants)
    assert all(0 < float(row["purity"]) <= 1 for row in rows)
    again = launch("baselines", flag)
    assert again.stdout == first.stdout and "toy: ADDML" in first.stderr
    assert "toy: ADDML" not in again.stderr
    assert "toy: AP" in launch("baselines", "--methods=AP", "--window=3").stderr


@pytest.mark.parametrize(
    ("script", "flags", "printed", "file"),
    [
        ("ablation", ["--methods=AP,cnn+ml,default atn+ml"], "purity gain", "results.md"),
        ("recipe", ["--methods=no span view,random k-means start"], "no span view", "results.md"),
        ("threshold", [], "eta=0.85", "threshold.png"),
        ("attention", [], "| paper, literal | 0.000 |", "attention-toy.png"),
        ("hierarchy", [], "general+domain", "toy-learned-trees.png"),
        ("placement", [], "nearest neighbour", "results.csv"),
        ("train", ["--config=default", "--hidden=8,4"], "purity", "toy/metrics.jsonl"),
        ("glove", [f"--reviews={DEMO}"], "words in", "vectors.txt"),
        ("benchmark", ["--parts=search"], "SciPy linkage", "results.csv"),
    ],
)
def test_each_script(launch, tmp_path, script, flags, printed, file):
    assert printed in launch(script, *flags).stdout and (tmp_path / file).stat().st_size


def test_a_missing_set_is_a_clear_error(launch):
    done = launch("train", "--sets=nowhere", check=False)
    assert done.returncode == 2 and "launch.prepare" in done.stderr
