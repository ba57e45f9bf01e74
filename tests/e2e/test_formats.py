"""What users stored in format 1 opens whole."""

import csv
import json
import shutil

import pytest
from conftest import ROOT

STORED = ROOT / "tests" / "formats" / "1"
PIPELINE = STORED / "pipeline.toml"
KEEP = ["--on-change", "keep"]  # the plugins have been rebuilt since


def test_a_model_predicts_what_it_did(altgrad):
    printed = altgrad(
        "predict", STORED / "model.safetensors", STORED / "table.csv", "--probabilities"
    ).stdout
    now, then = (
        list(csv.reader(text.splitlines()))
        for text in (printed, (STORED / "predictions.csv").read_text())
    )
    assert now[0] == then[0]
    for ours, stored in zip(now[1:], then[1:], strict=True):
        assert ours[0] == stored[0]
        assert list(map(float, ours[1:])) == pytest.approx(list(map(float, stored[1:])), abs=1e-5)


def test_a_half_finished_run_ends_where_the_whole_one_did(altgrad):
    shutil.copytree(STORED / "half-finished", altgrad.folder / "out")
    before = altgrad.metrics()
    altgrad.run(PIPELINE, flags=KEEP)
    assert altgrad.metrics()[: len(before)] == before

    # Another CPU rounds differently. A lost moment or feedback matrix would do far more.
    whole = json.loads((STORED / "study/base/seed-1/result.json").read_text())
    for part in ("train", "validation", "test"):
        assert altgrad.result()[part]["loss"] == pytest.approx(whole[part]["loss"], rel=1e-3)


def test_a_study_is_reported_and_takes_another_seed(altgrad):
    shutil.copytree(STORED / "study", altgrad.folder / "out")
    first = altgrad.result("out/base/seed-1")
    assert "46.48%" in altgrad("report", "out").stdout
    altgrad.run(PIPELINE, "study.seeds=[1, 2]", flags=KEEP)
    assert altgrad.result("out/base/seed-1") == first
    [variant] = json.loads((altgrad.folder / "out/summary.json").read_text())["variants"]
    assert variant["test_accuracy"]["n"] == 2
