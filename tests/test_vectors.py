import numpy as np
import pytest

from addml.vectors import RowFile, in_bytes, unit


def test_a_row_file_gives_back_the_directions_also_between_appends():
    rows, file = np.random.default_rng(0).normal(0, 5, (50, 24)), RowFile(24)
    rows[7] = 0
    assert len(file) == 0
    file.append(in_bytes(rows[:20]))
    assert file[np.array([19, 7, 0])] == pytest.approx(unit(rows[[19, 7, 0]]), abs=0.01)
    for part in (rows[20:20], rows[20:]):
        file.append(in_bytes(part))
    which = np.array([49, 3, 20, 3])
    assert len(file) == 50 and file[which] == pytest.approx(unit(rows[which]), abs=0.01)
    assert file[which[:0]].shape == (0, 24)
    with pytest.raises(IndexError):
        file[np.array([50])]


def test_rows_from_several_mapped_parts_keep_their_order(monkeypatch):
    monkeypatch.setattr("addml.vectors._ROWS_MAPPED", 3)
    file, which = RowFile(10), np.array([9, 0, 4, 9, 2])
    file.append(in_bytes(np.eye(10)))
    assert file[which].argmax(axis=1).tolist() == which.tolist()
