"""`altgrad run`: what a single run does, prints and leaves behind."""

import json
import math
import os
import pty
import re
import tomllib

import pytest
from conftest import QUICKSTART, ROOT, SMALL, SUPPORT

NINE = ["bp", "fa", "fa-sign", "dfa", "dfa-weighted", "lsra", "rsra", "lsra-rsra", "rsra-lsra"]
AWKWARD = ["--plugin-dir", SUPPORT / "plugins"]


def test_the_quickstart_reaches_96_percent(altgrad):
    done = altgrad("run", QUICKSTART)
    (folder,) = (altgrad.folder / "runs").iterdir()
    assert re.fullmatch(r"quickstart-\d{8}-\d{6}", folder.name)
    result = altgrad.result(folder)
    assert result["test"]["accuracy"] >= 0.96
    heading, *rows = done.stdout.splitlines()
    assert heading.split()[:2] == ["stage", "trainer"]
    for row, stage in zip(rows, result["stages"], strict=True):
        assert stage["trainer"] in row and f"{stage['test']['accuracy']:.2%}" in row
    assert "\x1b" not in done.stdout + done.stderr


def test_the_folder_holds_a_full_record(altgrad):
    done = altgrad.run(SMALL, "data.validation=0.2", "compute.threads=1", flags=["--json", "-q"])
    result, lines = altgrad.result(), altgrad.metrics()
    assert json.loads(done.stdout) == result
    assert done.stderr == ""
    (stage,) = result["stages"]
    assert (stage["optimizer"], stage["lr"], result["threads"]) == ("adam", 1e-3, 1)
    assert 0 < stage["train_seconds"] < stage["seconds"] <= result["seconds"]
    assert stage["samples"] == pytest.approx(2 * 0.8 * 0.8 * 1797, abs=20)
    assert result["cpu"] and result["version"] and len(result["data_checksum"]) == 64
    assert result["plugins"]["bp"]["library"] == "bp.so"
    assert [(line["stage"], line["epoch"]) for line in lines] == [(1, 1), (1, 2)]
    for part in ("validation", "test"):
        assert lines[-1][f"{part}_loss"] == result[part]["loss"] == stage[part]["loss"]
    assert result["train"]["loss"] < lines[-1]["train_loss"]  # the final weights, not the epoch's
    confusion = result["test"]["confusion"]
    right = sum(row[k] for k, row in enumerate(confusion))
    assert right / sum(map(sum, confusion)) == result["test"]["accuracy"]


@pytest.mark.parametrize("trainer", NINE)
def test_any_trainer_can_be_swapped_in(altgrad, trainer):
    altgrad.run(SMALL, f"stage.1.trainer={trainer}", "stage.1.optimizer.lr=0.01")
    assert altgrad.result()["stages"][0]["trainer"] == trainer
    assert altgrad.result()["test"]["accuracy"] > 0.3  # chance is 0.1


def test_the_same_command_and_its_config_give_the_same_bits(altgrad):
    settings = ["stage.2.trainer=dfa", "stage.2.epochs=2", "stage.2.dropout=0.1"]
    for out in ("first", "second"):
        altgrad.run(QUICKSTART, *settings, out=out)
    altgrad.run(altgrad.folder / "first" / "config.toml", out="third")
    altgrad.run(QUICKSTART, *settings, "seed=2", out="other")
    models = [altgrad.model(out).read_bytes() for out in ("first", "second", "third", "other")]
    assert models[0] == models[1] == models[2] != models[3]


def test_early_stopping_keeps_the_best_epoch_on_validation(altgrad):
    settings = ["data.validation=0.1", "stage.1.optimizer.lr=0.05"]
    altgrad.run(SMALL, *settings, "stage.1.epochs=200", "stage.1.patience=3")
    scores = [line["validation_accuracy"] for line in altgrad.metrics()]
    best = scores.index(max(scores)) + 1
    (stage,) = altgrad.result()["stages"]
    assert (stage["best_epoch"], stage["epochs"], len(scores)) == (best, best + 3, best + 3)
    altgrad.run(SMALL, *settings, f"stage.1.epochs={best}", out="short")
    assert altgrad.model().read_bytes() == altgrad.model("short").read_bytes()
    for part in ("train", "validation", "test"):
        assert altgrad.result()[part] == altgrad.result("short")[part]


def test_a_dry_run_checks_every_stage_and_writes_nothing(altgrad):
    done = altgrad("run", QUICKSTART, "--dry-run")
    assert tomllib.loads(done.stdout)["stage"][1]["name"] == "finetune"
    unfit = ["model.activation=relu", "stage.1.trainer=bp", "stage.2.trainer=lsra"]
    for flags in ([], ["--dry-run"]):
        refusal = altgrad.run(QUICKSTART, *unfit, flags=flags, status=2).stderr
        assert "stage 2 (finetune)" in refusal and "relu" in refusal
    assert list(altgrad.folder.iterdir()) == []


def test_divergence_stops_the_run_and_saves_nothing(altgrad):
    settings = ["model.output=linear", "model.activation=relu", "checkpoint_seconds=0"]
    optimizer = 'stage.1.optimizer={kind="sgd",lr=1e6}'
    message = altgrad.run(SMALL, *settings, optimizer, status=1).stderr
    assert "stage 1 (bp), epoch 1: training diverged" in message
    assert "--set stage.1.optimizer.lr=" in message
    assert not altgrad.model().exists() and not (altgrad.folder / "out/result.json").exists()


def test_a_failing_plugin_is_named_and_earlier_stages_are_kept(altgrad):
    pipeline = SMALL + '[[stage]]\nname = "second"\ntrainer = "idle"\nepochs = 2\n'
    done = altgrad.run(pipeline, flags=AWKWARD, env={"AWKWARD": "fail"}, status=1)
    last = done.stderr.splitlines()[-1]
    assert all(part in last for part in ("stage 2 (second), epoch 2", "awkward.so", "out of luck"))
    assert re.search(r"^1 +bp ", done.stdout, re.MULTILINE)
    kept = altgrad.metrics()[:2]
    altgrad.run(pipeline, flags=AWKWARD)
    assert altgrad.metrics()[:2] == kept  # their times too, so they were not made again
    assert [line["reported"]["step"] for line in altgrad.metrics()[2:]] == [22, 45]


def test_a_trainer_with_its_own_inference_is_evaluated_through_it(altgrad):
    altgrad.run(SMALL, "stage.1.trainer=oracle", flags=AWKWARD)
    assert altgrad.result()["test"]["loss"] == pytest.approx(math.log(10))
    start = f'model.init={{from="{altgrad.model()}"}}'
    assert '"oracle"' in altgrad.run(SMALL, start, out="next", status=2).stderr


def test_a_model_too_large_for_memory_is_refused_with_the_estimate(altgrad):
    message = altgrad.run(SMALL, "model.hidden=[5000000,5000000]", status=2).stderr
    assert re.search(r"64-5000000-5000000-10 network needs about [\d.]+ TB", message)
    assert not (altgrad.folder / "out").exists()


@pytest.mark.parametrize("trainer", ["ridge", "lsra"])
def test_a_solver_whose_gram_matrix_would_not_fit_is_refused(altgrad, trainer):
    settings = "model.hidden=[1,2000000]", f"stage.1.trainer={trainer}"
    assert "needs about 56 TB" in altgrad.run(SMALL, *settings, status=2).stderr


def test_a_name_stays_text(altgrad):
    altgrad("run", altgrad.write("..$(x) \x1b[31m.toml", 'name = ".. $(x) é"\n' + SMALL))
    (folder,) = (altgrad.folder / "runs").iterdir()
    assert folder.name.startswith("_.___x__é-")
    assert "\x1b" not in altgrad("run", "no\x1b[31m.toml", status=2).stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_live_bar(altgrad, no_color):
    ours, theirs = pty.openpty()
    words = altgrad.run_words(SMALL)
    with altgrad.start(*words, stderr=theirs, env={"NO_COLOR": no_color}) as process:
        assert "\x1b" not in process.stdout.read()
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert re.search(r"epoch 1/2 \[.*\] loss \d\.\d+ [\d.]+% .*/s .* left", shown)
    assert bool(re.search(r"\x1b\[\d+m", shown)) != bool(no_color)


@pytest.mark.parametrize(
    "example", sorted((ROOT / "configs").glob("mnist-*.toml")), ids=lambda p: p.stem
)
def test_the_mnist_examples_are_in_order(altgrad, example):
    altgrad.run(example, "data.source=digits", flags=["--dry-run"])


def test_an_epoch_on_mnist_learns(altgrad, mnist):
    settings = [f"data.dir={mnist}", "model.hidden=[64]", "stage.1.epochs=1"]
    altgrad.run(ROOT / "configs/mnist-dfa.toml", *settings)
    assert altgrad.result()["stages"][0]["samples"] == 60000
    assert altgrad.result()["test"]["accuracy"] > 0.85


def test_bf16_learns_as_f32_does_or_says_that_it_runs_in_f32(altgrad):
    altgrad.run(SMALL, out="f32")
    warnings = altgrad.run(SMALL, "compute.precision=bf16", flags=["--quiet"]).stderr
    assert warnings.count("running in f32") == (altgrad.result()["precision"] == "f32")
    assert abs(altgrad.result()["test"]["loss"] - altgrad.result("f32")["test"]["loss"]) < 0.02
