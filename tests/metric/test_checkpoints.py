import json
from dataclasses import replace

import numpy as np
import optax
import pytest
from orbax.checkpoint import v1 as ocp

from addml import RECIPES, InputError
from addml.metric import train
from tests.helpers import flat, python, random_arrays, random_fit

CONFIG = replace(RECIPES["paper"], hidden=(8,), steps=200, batch_size=8, optimizer="adam")


def fitted(workdir, config=CONFIG, **shape):
    return flat(random_fit(config, random_arrays(**shape), workdir=workdir).params).tolist()


KILLED = """
import os, pathlib, sys
from addml.metric import checkpoints
from tests.metric.test_checkpoints import fitted
checkpoints.log.info = lambda text, *values: values[0] == 150 and os._exit(9)
fitted(pathlib.Path(sys.argv[1]))
"""


def test_a_killed_run_ends_as_an_unbroken_one_even_from_a_damaged_checkpoint(tmp_path, caplog):
    unbroken, killed = fitted(None), tmp_path / "killed"
    assert python("-c", KILLED, killed, check=False).returncode == 9
    with caplog.at_level("INFO", "addml"):
        assert fitted(killed) == unbroken
        for path in (killed / "checkpoints" / "000000200").rglob("*"):
            if path.is_file():
                path.write_bytes(path.read_bytes()[:10])
        assert fitted(killed) == unbroken
    assert "Resuming from step 100" in caplog.text and "Resuming from step 150" in caplog.text
    logged = (killed / "metrics.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["step"] for line in logged] == [50, 100, 150, 200]
    stored = ocp.load(killed / "checkpoints" / "000000200")
    assert stored["params"]["mlp"]["Dense_0"]["kernel"].shape == (8, 8)


def test_a_resume_with_other_settings_or_data_is_refused(tmp_path):
    config = replace(CONFIG, steps=10)
    first = fitted(tmp_path, config)
    with pytest.raises(InputError, match="another config"):
        fitted(tmp_path, replace(config, eta=0.5))
    for shape in ({"seed": 1}, {"width": 5}, {"each": 4}):
        with pytest.raises(InputError, match="other data"):
            fitted(tmp_path, config, **shape)
    assert fitted(tmp_path, config) == first


def test_a_resume_sees_the_batches_and_what_the_loss_closes_over(tmp_path):
    def run(targets, batches, workdir=tmp_path):
        def loss(weights, batch, key):
            return ((batch * weights - targets) ** 2).mean()

        return train(loss, np.zeros(3, "f"), optax.sgd(0.1), batches, workdir=workdir)

    targets, batches = np.arange(3, dtype="f"), np.ones((80, 3), "f")
    run(targets, batches[:50])
    for other in ((targets + 1, batches), (targets, 2 * batches)):
        with pytest.raises(InputError, match="trained with other"):
            run(*other)
    resumed, unbroken = run(targets + 1e-6, batches), run(targets, batches, None)
    assert resumed[0] == pytest.approx(unbroken[0], abs=1e-5)
    assert resumed[1] == pytest.approx(unbroken[1], abs=1e-5)
