"""Each of an encoder's settings is honoured, or refused by name."""

import json
import shutil
from dataclasses import replace

import pytest

import addml
from addml import InputError
from addml.encoder import Encoder
from addml.encoder.hub import locate, locate_again
from addml.encoder.vector_files import read_vectors
from tests.helpers import FIXTURES

MODULES = [{"type": "models.Transformer", "path": ""}, {"type": "models.Pooling", "path": "pool"}]


def changed(tiny, folder, files):
    shutil.copytree(tiny, folder)
    for name, content in files.items():
        (path := folder / name).parent.mkdir(exist_ok=True)
        merged = json.loads(path.read_bytes()) | content if path.exists() else content
        path.write_text(json.dumps(merged), "utf-8")
    return str(folder)


@pytest.mark.parametrize(
    ("files", "setting", "value"),
    [
        ({"modules.json": MODULES, "pool/config.json": {"pooling_mode": "cls"}}, "pooling", "cls"),
        ({"tokenizer_config.json": {"model_max_length": 20}}, "max_tokens", 20),
        ({"config.json": {"num_attention_heads": 4}}, "heads", 4),
        ({"config.json": {"num_hidden_layers": 0}}, "layers", 0),
    ],
)
def test_a_setting_is_honoured_and_a_saved_model_notices(
    files, setting, value, tiny, by_rules, tmp_path
):
    by_rules.save(saved := tmp_path / "run")
    folder = changed(tiny, tmp_path / "copy", files)
    assert getattr(locate(folder), setting) == value
    with pytest.raises(InputError, match=f"differs in {setting}"):
        addml.load(saved, encoder=folder).transform(["The lens is good."])


def test_a_model_of_format_1_keeps_the_pooling_that_it_was_learned_with(tiny, tmp_path):
    files = {"modules.json": MODULES, "pool/config.json": {"pooling_mode": "cls"}}
    stamp = locate(changed(tiny, tmp_path / "copy", files)).stamp
    assert locate_again(replace(stamp, settings=None)).pooling == "mean"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"config.json": {"is_decoder": True}}, "is_decoder"),
        ({"modules.json": MODULES}, "lacks pool/config.json"),
        (
            {
                "config_sentence_transformers.json": {
                    "prompts": {"q": "Q: "},
                    "default_prompt_name": "q",
                }
            },
            "default prompt",
        ),
    ],
)
def test_what_is_refused_by_name(files, message, tiny, tmp_path):
    with pytest.raises(InputError, match=message):
        locate(changed(tiny, tmp_path / "copy", files))


def test_a_tokenizer_larger_than_its_table(tiny, tmp_path):
    from tokenizers import Tokenizer

    file = f"{changed(tiny, tmp_path / 'copy', {})}/tokenizer.json"
    (tokenizer := Tokenizer.from_file(file)).add_tokens(["brandnew"])
    tokenizer.save(file)
    with pytest.raises(InputError, match="embedding table of only"):
        Encoder(locate(str(tmp_path / "copy"))).embed(["brandnew"])


@pytest.fixture
def cached(tiny, tmp_path, monkeypatch):
    """The three needed files of the model "some/tiny", in a hub's cache with no network."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("addml.encoder.hub._download", lambda *_: 1 / 0)
    home = tmp_path / "models--some--tiny"
    shutil.copytree(tiny, home / "snapshots" / ("a" * 40))
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text("a" * 40, "utf-8")
    return home


def test_three_cached_files_are_no_whole_download(cached):
    with pytest.raises(InputError, match=r"only partly cached \(without modules.json"):
        locate("some/tiny")
    (absent := cached / ".no_exist" / ("a" * 40)).mkdir(parents=True)
    for name in ("modules.json", "sentence_bert_config.json"):
        (absent / name).touch()
    assert locate("some/tiny").revision == "a" * 40
    (cached / "refs" / "main").unlink()  # as after a download by the commit
    assert locate("some/tiny").revision == "a" * 40


def test_the_same_weights_under_another_commit_serve(cached, tiny):
    stamp = replace(locate(tiny).stamp, name="some/tiny", revision="b" * 40)
    assert locate_again(stamp).revision == "a" * 40


def test_vector_files_as_gensim_and_glove_have_them(tmp_path):
    (tmp_path / "a.txt").write_text("Lens 0 0\nlens 1 2\nlens 3 4\n", "utf-8")
    assert read_vectors(tmp_path / "a.txt", {"lens"})["lens"].tolist() == [1, 2]
    found = read_vectors(FIXTURES / "exports" / "glove_write_header.txt", {"screen"})
    assert found["screen"].tolist() == [4, 5, 6]
