import numpy as np
import pytest

from addml import cache


def test_the_cache_is_bounded_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("ADDML_CACHE", str(tmp_path))
    monkeypatch.setenv("ADDML_CACHE_MB", "1")
    for key in "abcd":
        cache.cached(key, lambda: np.zeros(50_000))
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.npz")) <= 1e6
    assert len(cache.cached("d", lambda: pytest.fail("computed again"))) == 50_000
    whole = (path := tmp_path / "vectors" / "d.npz").read_bytes()
    for damaged in (b"", whole[:999], whole[:999] + b"x" + whole[1000:]):
        path.write_bytes(damaged)
        assert cache.cached("d", lambda: np.ones(1)).tolist() == [1]
