"""Training on one's own files, then `predict` and `eval`."""

import contextlib
import csv
import io
import json
import subprocess
import threading

import numpy as np
import pytest
from conftest import PLUGINS, ROOT, SMALL, blocks

OWN = """\
[data]
train = "train.csv"
test = "test.csv"

[model]
hidden = [16]

[[stage]]
trainer = "bp"
epochs = 20
optimizer = { kind = "adam", lr = 0.02 }
"""

AMOUNTS = ['data.label=["price", "tax"]', 'data.features=["size", "age", "town"]']
KINDS = ["data.label=kind", AMOUNTS[1]]


def homes(count, seed):
    random = np.random.default_rng(seed)
    for number in range(count):
        size, age = random.uniform(30, 200), random.integers(50)
        town = random.choice(["Nice", "Lyon", "Évry", ""])
        price = 2000 * size - 900 * age + 50000 * (town == "Nice")
        yield {
            "id": number,
            "size": f"{size:.1f}",
            "age": "" if number % 17 == 0 else str(age),
            "town": town,
            "price": f"{price:.2f}",
            "tax": f"{size / 1000:.5f}",
            "kind": "dear" if price > 220000 else "cheap",
        }


def as_csv(rows, columns=None, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns or list(rows[0]), extrasaction="ignore", **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def predictions(altgrad, *words, **options):
    return list(csv.DictReader(io.StringIO(altgrad("predict", "out", *words, **options).stdout)))


def evaluation(altgrad, *words):
    return json.loads(altgrad("eval", altgrad.model(), *words, "--json").stdout)


@pytest.fixture
def rows(altgrad):
    """Writes train.csv and test.csv, and gives the rows of the second."""
    test = list(homes(300, seed=2))
    altgrad.write("train.csv", as_csv(list(homes(500, seed=1))))
    altgrad.write("test.csv", as_csv(test))
    return test


def by_the_manual(altgrad, rows):
    """The last layer's outputs and the answers, by the manual's lines and NumPy."""
    lines = next(text for kind, text in blocks(ROOT / "docs/predict.md") if kind == "python")
    names = {}
    with contextlib.chdir(altgrad.model().parent):
        exec(lines, names)
    weights = names["weights"]
    hidden = np.tanh(
        names["inputs"](rows) @ weights["layers.0.weight"].T + weights["layers.0.bias"]
    )
    outputs = hidden @ weights["layers.1.weight"].T + weights["layers.1.bias"]
    return outputs, names["answers"](outputs)


def test_classes_agree_between_the_run_eval_predict_and_numpy(altgrad, rows):
    told = altgrad.run(OWN, *KINDS).stderr
    assert 'classification of "kind" into "cheap", "dear"' in told
    assert '6 inputs: 2 columns of numbers, and the categories of "town" (4)' in told
    figures = altgrad.result()["test"]
    assert evaluation(altgrad, "test.csv") == figures

    outputs, classes = by_the_manual(altgrad, rows)
    answers = predictions(altgrad, "test.csv", "--probabilities")
    assert [answer["kind"] for answer in answers] == classes
    assert np.mean(np.array(classes) == [row["kind"] for row in rows]) == figures["accuracy"] > 0.9
    dear = 1 / (1 + np.exp(outputs[:, 0] - outputs[:, 1]))
    assert [float(answer["p_dear"]) for answer in answers] == pytest.approx(dear, abs=1e-5)


def test_regression_is_answered_and_measured_in_its_own_units(altgrad, rows):
    altgrad.run(OWN, *AMOUNTS)
    figures = altgrad.result()["test"]
    assert evaluation(altgrad, "test.csv") == figures

    expected = by_the_manual(altgrad, rows)[1]
    answers = predictions(altgrad, "test.csv")
    for index, name in enumerate(["price", "tax"]):
        given, true = (np.array([float(row[name]) for row in table]) for table in (answers, rows))
        assert given == pytest.approx(expected[:, index], abs=1e-5 * true.std())
        error = np.mean((given - true) ** 2)
        assert figures["targets"][index]["rmse"] == pytest.approx(error**0.5, rel=1e-4)
        assert figures["targets"][index]["r2"] == pytest.approx(1 - error / true.var(), abs=1e-5)
    assert figures["r2"] > 0.97
    assert "RMSE" in altgrad("eval", "out", "test.csv").stdout
    assert "no probab" in altgrad("predict", "out", "test.csv", "--probabilities", status=2).stderr


def test_predict_matches_columns_by_name_and_reports_what_is_new(altgrad, rows):
    altgrad.run(OWN, *KINDS)
    turned = as_csv(rows, ["town", "age", "size"], delimiter=";")
    assert predictions(altgrad, "-", input=turned) == predictions(altgrad, "test.csv")
    done = altgrad("predict", "out", "-", "--quiet", input=turned + "Rome;1;50\n" * 2)
    assert "unseen in training" in done.stderr and '2 in "town"' in done.stderr
    assert len(done.stdout.splitlines()) == 1 + len(rows) + 2
    done = altgrad("predict", "out", "-", input=as_csv(rows, ["town", "size"]), status=2)
    assert 'has no column "age"' in done.stderr and not done.stdout


def test_predict_advises_no_key_of_a_pipeline(altgrad, rows):
    altgrad.run(OWN, *KINDS)
    foreign = "area,2024,Nice\n80,3,Nice\n90,4,Lyon\n"
    refusal = altgrad("predict", "out", "-", input=foreign, status=2).stderr
    assert "give it the training file's column names" in refusal
    np.savez(altgrad.folder / "a.npz", first=np.ones((2, 3)), second=np.ones((2, 3)))
    assert altgrad("predict", "out", "a.npz", status=2).stderr.endswith("Call the inputs X.\n")


def test_a_folder_without_a_model_is_explained(altgrad):
    def refusal(folder="out"):
        return altgrad("eval", folder, "digits", status=2).stderr

    altgrad.run(SMALL + "[study]", out="study")
    assert "name one of its runs" in refusal("study")
    assert "has no model.safetensors" in refusal(".")

    wild = '[[stage]]\ntrainer = "bp"\noptimizer = { kind = "sgd", lr = 1e38 }\n'
    altgrad.run(SMALL + wild, status=1)
    assert "not finished; carry it on, or name out/checkpoint.safetensors" in refusal()
    altgrad("eval", "out/checkpoint.safetensors", "digits")
    (altgrad.folder / "out/checkpoint.safetensors").unlink()
    assert "has saved no model yet" in refusal()


def test_predict_answers_before_its_input_ends(altgrad, rows):
    altgrad.run(OWN, *KINDS)
    with altgrad.start("predict", "out", "-", stdin=subprocess.PIPE) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        process.stdin.write("size,age,town,note\n" + f"199,1,Nice,{'x' * 99}\n" * 5000)
        process.stdin.flush()
        first = [process.stdout.readline() for _ in range(2)]
        process.stdin.close()
        process.stdout.read()
        watchdog.cancel()
    assert first == ["kind\n", "dear\n"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_any_labels_that_python_writes_come_back_as_text(altgrad, delimiter):
    plain = ["a,b", "a;b", 'say "a"', '"', "two\nlines", "a\tb", "日本", "-1.5"]
    formulas = ["=1+1", "@a", "-a", "+a()"]
    table = [{"x": f"c{n}", "y": label} for n, label in enumerate(plain + formulas)] * 9
    for name in ("train.csv", "test.csv"):
        altgrad.write(name, as_csv(table, delimiter=delimiter))
    altgrad.run(OWN)
    answers = [answer["y"] for answer in predictions(altgrad, "test.csv")]
    assert answers == (plain + ["'" + label for label in formulas]) * 9


def test_arrays_from_numpy_train_as_the_same_table_does(altgrad):
    x = np.random.default_rng(3).normal(size=(200, 3))
    y = (x[:, 0] > x[:, 1]).astype(int)
    folder = altgrad.folder / "my data"
    pipeline = altgrad.write("my data/p.toml", OWN.replace('test = "test.csv"', ""))
    np.savetxt(folder / "train.csv", np.c_[x, y], delimiter=",")
    np.savez_compressed(folder / "both.npz", X=np.asfortranarray(x), y=y.astype(str))
    np.save(folder / "x.npy", x.astype("float32"))
    np.save(folder / "y.npy", y)
    arrays = pipeline.read_text().replace('"train.csv"', '"x.npy"\nlabel = "y.npy"')

    altgrad.run(pipeline, out="table")
    altgrad.run(pipeline, "data.train=my data/both.npz", out="archive")
    altgrad.run(altgrad.write("my data/q.toml", arrays))
    assert altgrad.result()["test"] == altgrad.result("table")["test"]
    assert altgrad.result()["test"] == altgrad.result("archive")["test"]
    assert np.sum(altgrad.result()["test"]["confusion"]) == 40

    figures = evaluation(altgrad, folder / "x.npy", "--label", folder / "y.npy")
    assert figures == evaluation(altgrad, folder / "train.csv")
    assert predictions(altgrad, folder / "x.npy") == predictions(altgrad, folder / "both.npz")


def test_a_small_file_gets_200_steps_unless_epochs_are_given(altgrad, rows):
    plain = OWN.replace("epochs = 20", "")
    altgrad.run(plain)
    assert altgrad.result()["stages"][0]["epochs"] == 25  # of 8 batches
    assert "epochs = 25" in (altgrad.folder / "out/config.toml").read_text()
    altgrad.run(plain, "stage.1.epochs=3", out="given")
    assert len(altgrad.metrics("given")) == 3
    altgrad.run(plain + '[study]\nvary."stage.1.batch" = [10, 250]\n', out="study")
    runs = (altgrad.folder / "study").glob("*/seed-1")
    assert sorted(len(altgrad.metrics(run)) for run in runs) == [10, 100]


def test_eval_takes_a_data_set_by_name(altgrad):
    altgrad.run(SMALL)
    assert evaluation(altgrad, "digits") == altgrad.result()["test"]
    assert len(predictions(altgrad, "digits")) == np.sum(altgrad.result()["test"]["confusion"])
    blank = ",".join(["0"] * 64)
    assert len(predictions(altgrad, "-", input=blank)) == 1
    assert "empty cell" in altgrad("predict", "out", "-", input=blank[1:], status=2).stderr


def test_eval_takes_a_folder_or_its_test_file(altgrad, mnist):
    altgrad.run(SMALL, "data.source=mnist", f"data.dir={mnist}", "stage.1.epochs=1")
    for data in (mnist, next(mnist.glob("t10k-images*"))):
        assert evaluation(altgrad, data) == altgrad.result()["test"]


def test_a_model_that_predicts_through_its_plugin_needs_it(altgrad):
    altgrad.run(SMALL, "stage.1.trainer=ff", "model.activation=relu", "model.hidden=[24, 24]")
    assert evaluation(altgrad, "digits") == altgrad.result()["test"]

    alone = altgrad.folder / "bin" / "altgrad"
    alone.parent.mkdir()
    alone.write_bytes(altgrad.program.read_bytes())
    alone.chmod(0o755)
    altgrad.program = alone
    refusal = altgrad("predict", "out", "digits", status=2).stderr
    assert 'predicts only through the trainer "ff", which is not loaded' in refusal
    altgrad("predict", "out", "digits", "--plugin-dir", PLUGINS)


def test_a_fill_value_in_the_test_file_is_refused_before_training(altgrad):
    altgrad.write("a.csv", "x,label\n" + "".join(f"{i / 1e4},{'ab'[i % 2]}\n" for i in range(20)))
    altgrad.write("b.csv", "x,label\n0.001,a\n9.96921e36,b\n")
    pipeline = 'data = { train = "a.csv", test = "b.csv" }\nstage = [{ trainer = "bp" }]'
    refusal = altgrad.run(pipeline, status=2).stderr
    assert "sample 2 of the test data has 9.96921e+36 as input 1" in refusal
