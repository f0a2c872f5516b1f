import errno
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import addml
from addml.edits.codes import Code
from addml.edits.steering import Steering
from addml.edits.table import Edits
from addml.store import folder, writing
from addml.store.migrations import FORMAT
from addml.store.models import load_model, save_model
from tests.helpers import DEMO, python, snapshot


@pytest.fixture
def run(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "run")


def publish(out, text="new"):
    with folder.publishing(out) as draft:
        for name in folder.FILES:
            (draft / name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), 2, "make room"),
        (KeyboardInterrupt(), 130, "stopped"),
    ],
)
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_run(
    error, status, message, run, command, tiny, monkeypatch
):
    def fail(*_):
        raise error

    before = snapshot(run)
    monkeypatch.setattr(writing, "render", fail)
    done = command("group", DEMO, "--out", run, "--finder=rules", "--encoder", tiny, "--groups", 2)
    assert done[0] == status and message in done[2] and snapshot(run) == before


KILLED = """
import os, pathlib, sys
from tests.store.test_folder import publish
from addml.store import folder
moves, real = [], os.replace
def move(*paths):
    moves.append(real(*paths))
    if len(moves) == 3:
        os._exit(9)
if sys.argv[2] == "moving":
    os.replace = move
else:
    folder._seal = lambda *_: os._exit(9)
publish(pathlib.Path(sys.argv[1]))
"""


def test_a_kill_while_writing_keeps_the_earlier_run(run, saved):
    assert python("-c", KILLED, run, "writing", check=False).returncode == 9
    assert snapshot(saved).items() <= snapshot(run).items()
    publish(run)
    assert set(snapshot(run)) == {*snapshot(saved), *folder.FILES}


def test_a_kill_while_moving_is_finished_by_the_next_reader(run):
    assert python("-c", KILLED, run, "moving", check=False).returncode == 9
    folder.settle(run)
    assert {(run / name).read_bytes() for name in folder.FILES} == {b"new"}


def test_other_peoples_files_are_never_touched(run, tmp_path):
    for name in ("notes.txt", "model/mine.bin", "groups.csv"):
        (run / name).write_text("mine", "utf-8")
    publish(run)
    kept = [name for name, content in snapshot(run).items() if content == b"mine"]
    assert sorted(kept) == ["groups.edited-1.csv", "model/mine.bin", "notes.txt"]
    (tmp_path / "report.html").write_text("mine", "utf-8")
    with pytest.raises(addml.InputError, match=r"report\.html, which addml has no record"):
        publish(tmp_path)
    assert (tmp_path / "report.html").read_bytes() == b"mine"


def test_a_second_run_into_one_folder_is_refused(run):
    with folder.publishing(run) as draft:
        (draft / "tree.json").write_text("first", "utf-8")
        with pytest.raises(addml.InputError, match="Another run"):
            publish(run)
    assert (run / "tree.json").read_bytes() == b"first"


def test_an_unwritable_folder(run, monkeypatch):
    with pytest.raises(addml.InputError, match="Cannot write"):
        publish(run / "groups.csv")

    def refuse(*_, **__):
        raise PermissionError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(Path, "mkdir", refuse)  # permissions would not stop root
    with pytest.raises(addml.InputError, match="Read-only"):
        publish(run)


@pytest.mark.parametrize("name", folder.MODEL_FILES)
@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b.replace(b"e", b"a", 40), lambda b: b""]
)
def test_a_damaged_model(run, name, damage):
    (run / name).write_bytes(damage((run / name).read_bytes()))
    with pytest.raises(addml.InputError, match="damaged"):
        addml.load(run)


def test_a_newer_format_and_no_model(run, tmp_path):
    (run / "model/model.json").write_text(json.dumps({"format": FORMAT + 1}), "utf-8")
    with pytest.raises(addml.InputError, match="Upgrade addml"):
        addml.load(run)
    with pytest.raises(addml.InputError, match="no saved model"):
        addml.load(tmp_path)


@settings(max_examples=15)
@given(st.dictionaries(st.text(), st.text()), st.lists(st.text()))
def test_any_text_survives_saving_and_loading(saved, tmp_path_factory, groups, listed):
    edits = Edits(groups, groups, groups, [Code(*pair) for pair in groups.items()])
    model = replace(load_model(saved), steering=Steering(edits, edits, edits), listed=listed)
    (out := tmp_path_factory.mktemp("any")).joinpath("model").mkdir()
    save_model(model, out)
    back = load_model(out)
    assert (back.steering, back.listed, back.topics.taxonomy) == (
        model.steering,
        listed,
        model.topics.taxonomy,
    )
    assert list(back.steering.edits.groups) == list(groups)
    assert (back.topics.coder.exemplars == model.topics.coder.exemplars).all()
