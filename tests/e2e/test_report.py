"""`altgrad report`: where it writes, and its similarity tables against NumPy."""

import csv
import itertools
import json

import numpy as np
import pytest
from conftest import SMALL
from plain_network import PlainNetwork, cosine, write_table
from safetensors.numpy import load_file

TRAINERS = ["bp", "fa", "dfa"]
SEEDS = [1, 2, 3]

# Its second layer is read in two pieces, and the epoch that it keeps is not its last.
STUDY = f"""\
[data]
train = "train.csv"
test = "test.csv"
label = "label"
scale = "none"
validation = 0.2

[model]
hidden = [150, 130]

[[stage]]
trainer = "bp"
epochs = 8
batch = 16
patience = 2
optimizer = {{ lr = 0.01 }}

[study]
seeds = {SEEDS}
vary."stage.1.trainer" = {TRAINERS}
"""


def similarity(folder):
    with (folder / "similarity.csv").open() as file:
        return {
            (row["first"], row["second"], row["measure"], row["layer"]): (
                int(row["pairs"]),
                float(row["mean"]),
            )
            for row in csv.DictReader(file)
        }


def mean_over(pairs, measure):
    values = [measure(*pair) for pair in pairs]
    return pytest.approx((len(values), np.mean(values)), abs=1e-9)


def test_similarity_agrees_with_numpy_on_the_saved_models(altgrad):
    write_table(altgrad, "train.csv", rows=90, seed=1)
    inputs, _ = write_table(altgrad, "test.csv", rows=300, seed=2)
    altgrad.run(STUDY)
    out = altgrad.folder / "out"
    names = [one["variant"] for one in json.loads((out / "summary.json").read_text())["variants"]]
    models = {n: [PlainNetwork(altgrad.model(f"out/{n}/seed-{s}")) for s in SEEDS] for n in names}
    classes = {n: [model.activations(inputs)[-1].argmax(1) for model in models[n]] for n in names}

    expected = {}
    for a, b in itertools.combinations_with_replacement(names, 2):
        within = itertools.combinations(classes[a], 2)
        pairs = list(within if a == b else itertools.product(classes[a], classes[b]))
        expected[a, b, "predictions_cosine", ""] = mean_over(pairs, cosine)
        expected[a, b, "predictions_equal", ""] = mean_over(pairs, lambda p, q: np.mean(p == q))
    for (a, b), k in itertools.product(itertools.combinations(names, 2), range(3)):
        pairs = [(p.weights[k], q.weights[k]) for p, q in zip(models[a], models[b], strict=True)]
        expected[a, b, "weights_cosine", str(k)] = mean_over(pairs, cosine)
    assert similarity(out) == expected


def test_saved_predictions_give_the_confusion_matrixs_columns(altgrad):
    altgrad.run(SMALL)
    classes = load_file(altgrad.folder / "out" / "predictions.safetensors")["test"]
    assert list(np.bincount(classes)) == list(np.sum(altgrad.result()["test"]["confusion"], 0))


@pytest.fixture
def two_runs(altgrad):
    altgrad.run(SMALL, out="runs/a")
    altgrad.run(SMALL, "stage.1.trainer=dfa", out="runs/b")
    return altgrad.folder / "runs"


def measures(folder):
    return {measure for _, _, measure, _ in similarity(folder)}


def test_several_folders_are_compared_in_a_new_one(altgrad, two_runs):
    done = altgrad("report", "runs/a", "runs/b", "--json")
    (folder,) = two_runs.glob("report-*")
    assert f"runs/{folder.name}/report.html" in done.stderr
    assert json.loads(done.stdout) == json.loads((folder / "summary.json").read_text())
    assert measures(folder) == {"predictions_cosine", "predictions_equal", "weights_cosine"}


def test_a_runs_report_is_rebuilt_the_same(altgrad, two_runs):
    page = two_runs / "a" / "report.html"
    before = page.read_bytes()
    page.unlink()
    altgrad("report", "runs/a")
    assert page.read_bytes() == before
    assert str(altgrad.folder).encode() not in before


def test_only_like_is_compared_with_like(altgrad):
    write_table(altgrad, "train.csv", rows=90, seed=1)
    pipeline = SMALL.replace('source = "digits"', 'train = "train.csv"\nlabel = "label"')
    altgrad.run(pipeline, out="runs/a")
    altgrad.run(pipeline, "data.split_seed=1", "model.hidden=[25]", out="runs/b")
    assert "hold out different rows" in altgrad("report", "runs").stdout
    assert measures(altgrad.folder / "runs") == set()


def test_two_files_of_one_name_are_ranked_apart(altgrad):
    pipeline = SMALL.replace('source = "digits"', 'train = "train.csv"\nlabel = "label"')
    for seed, name in enumerate("ab"):
        write_table(altgrad, f"{name}/train.csv", rows=90, seed=seed)
        altgrad.run(pipeline, f"data.train={name}/train.csv", out=f"runs/{name}")
    altgrad("report", "runs")
    with (altgrad.folder / "runs" / "summary.csv").open() as file:
        data = [row["data"] for row in csv.DictReader(file)]
    assert data == ["train.csv, as in a", "train.csv, as in b"]


def test_choices_of_one_files_columns_are_ranked_together(altgrad):
    write_table(altgrad, "train.csv", rows=90, seed=1)
    pipeline = SMALL.replace('source = "digits"', 'train = "train.csv"\nlabel = "label"')
    shown = altgrad.run(pipeline + '[study]\nvary."data.features" = [["a"], ["b", "c"]]').stdout
    assert (shown.count("train.csv"), shown.count("Ranked on")) == (1, 1)


def test_a_variants_seeds_go_by_its_name(altgrad):
    altgrad.run(SMALL + "[study]\nseeds = [1, 2]\nvariant.mine = {}")
    (variant,) = json.loads(altgrad("report", "out/mine", "--json").stdout)["variants"]
    assert (variant["variant"], variant["n"]) == ("out/mine", 2)


def test_a_damaged_or_deleted_model_is_passed_over(altgrad, two_runs):
    model = altgrad.model("runs/b")
    model.write_bytes(model.read_bytes()[:-9])
    assert "can't read runs/b/model.safetensors" in altgrad("report", "runs").stderr
    model.unlink()
    altgrad("report", "runs")
    assert measures(two_runs) == {"predictions_cosine", "predictions_equal"}


@pytest.mark.parametrize("name", ["report.html", "summary.csv"])
def test_a_users_file_is_never_replaced(altgrad, two_runs, name):
    mine = altgrad.write(f"runs/{name}", "mine")
    assert f"runs/{name} is in the way" in altgrad("report", "runs", status=2).stderr
    assert mine.read_text() == "mine"
    for _ in range(2):  # its own files it does replace
        altgrad("report", "runs", "--out", "elsewhere")


def test_bad_folders_are_refused_before_anything_is_written(altgrad, two_runs):
    assert "there is no folder c" in altgrad("report", "runs/a", "c", status=2).stderr
    assert not list(two_runs.glob("report-*"))
    done = altgrad("report", "runs/a", "--out", "runs/b", status=2)
    assert "runs/b has a report of its own" in done.stderr
