import functools
import shutil
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler

import nltk
import pytest

from addml.research import sources
from addml.research.sets import gold_groups, load_set
from tests.helpers import read_csv
from tests.launch.running import run_script

HU_LIU = "product_reviews_1.zip"


@pytest.fixture
def served(tmp_path):
    (folder := tmp_path / "served").mkdir()
    return folder


@pytest.fixture
def prepare(served, tmp_path, monkeypatch):
    """Runs the script against a local server, on a machine that has none of NLTK's data."""
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=served)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        mirror = f"--mirror=http://127.0.0.1:{server.server_port}"
        where = f"--data={tmp_path / 'sets'}", f"--workdir={tmp_path}"
        yield functools.partial(run_script, "prepare", mirror, *where)
        server.shutdown()


def test_one_command_gets_the_sets_of_the_catalogue(prepare, served, shared, tmp_path):
    shutil.copy(shared / "raw" / "tbod.tar.gz", served)
    shutil.copy(shared.parent / "nltk_data" / "corpora" / HU_LIU, served)
    files = (shared / "raw" / f"semeval16-restaurants-{part}.xml" for part in ("train", "test"))
    said = prepare(f"--semeval=restaurants={','.join(map(str, files))}").stderr
    assert said.count("Downloading") == 2
    assert [row["in the catalogue"] for row in read_csv(tmp_path / "results.csv")] == ["True"] * 7
    for folder in (tmp_path / "sets").iterdir():
        ours, theirs = (
            {(sources.fold(phrase), group) for phrase, group in gold_groups(each).items()}
            for each in (folder, shared / "sets" / folder.name)
        )
        assert len(ours & theirs) >= 0.9 * len(ours | theirs), (folder.name, ours ^ theirs)
    assert load_set(tmp_path / "sets" / "crd-dc").mentions.given


def test_a_source_that_is_missing_damaged_or_changed_gives_no_set(prepare, served, tmp_path):
    def refusal():
        done = prepare("--sets=crd-dc", check=False)
        assert done.returncode == 2 and not (tmp_path / "sets").exists()
        return done.stderr

    assert "Cannot download" in refusal()
    (served / HU_LIU).write_bytes(b"<html>Moved</html>")
    assert "not a whole zip archive" in refusal()
    with zipfile.ZipFile(served / HU_LIU, "w") as archive:
        archive.writestr("reviews/Canon_G3.txt", "[t]A title\nlens[+2]##the lens is sharp .\n")
    assert "its source has changed" in refusal()


def test_a_set_that_only_has_a_catalogued_name_is_pointed_out(launch, sets, tmp_path):
    shutil.copytree(sets / "toy", tmp_path / "crd-dc")
    said = launch("baselines", "--methods=Kmeans", f"--data={tmp_path}", "--sets=crd-dc").stderr
    assert "not the set that launch.prepare builds" in said
