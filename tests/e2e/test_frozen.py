"""A plugin built against the 1.0 header works in this host."""

import pytest
from conftest import BUILD, SMALL

FOLDER = BUILD / "tests" / "abi" / "1.0"
FROZEN = ["--plugin-dir", FOLDER]


def train(altgrad, level, *settings, **options):
    return altgrad.run(SMALL, f"stage.1.trainer=frozen-{level}", *settings, flags=FROZEN, **options)


def test_it_conforms(altgrad):
    assert "checks passed" in altgrad("plugin", "check", FOLDER / "frozen.so").stdout


@pytest.mark.parametrize("level", ["signal", "step", "solver"])
def test_each_level_learns(altgrad, level):
    train(altgrad, level, "stage.1.epochs=15")
    assert altgrad.result()["test"]["accuracy"] > 0.85


def test_it_reads_the_batch_and_its_figures_are_recorded(altgrad):
    train(altgrad, "signal", "stage.1.batch=1000")  # two steps an epoch
    assert altgrad.metrics()[-1]["reported"] == {"step": 3, "epoch": 1, "lr": 0.004}


def test_its_wide_state_and_its_products_are_right(altgrad):
    train(altgrad, "solver")
    expected = {"passes": 10, "sum": 250, "inverse": -0.5}
    assert altgrad.metrics()[-1]["reported"] == pytest.approx(expected)


def test_its_refusals_and_its_memory_count(altgrad):
    assert "needs one hidden layer" in train(altgrad, "step", "model.hidden=[]", status=2).stderr
    assert "about 500 TB" in train(altgrad, "solver", "stage.1.options.bytes=5e14", status=2).stderr
