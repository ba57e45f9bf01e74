"""Files that could be read the wrong way without a word: each is read rightly, or refused."""

import json

import numpy as np
import pytest

PIPELINE = 'data.train = "train.csv"\nstage = [{ trainer = "bp", epochs = 1 }]'


def table(header, row, separator=","):
    lines = [header, *(row(i) for i in range(40))]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines if line)


def train(altgrad, text, *settings, **options):
    altgrad.write("train.csv", text)
    return altgrad.run(PIPELINE, *settings, **options).stderr


def test_an_archive_is_never_tested_on_its_training_arrays(altgrad):
    x, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 2
    np.savez(altgrad.folder / "a.npz", X=x, y=y, X_test=x[:7], y_test=y[:7])
    altgrad.run(PIPELINE, "data.train=a.npz", "data.features=X", "data.label=y")
    assert np.sum(altgrad.result()["test"]["confusion"]) == 7

    np.savez(altgrad.folder / "b.npz", X=x, y=y, X_test=x[::-1])
    assert "X_test and y_test" in altgrad.run(PIPELINE, "data.train=b.npz", status=2).stderr


def test_a_model_without_names_answers_a_first_row_without_numbers(altgrad):
    train(
        altgrad, table([], lambda i: [i % 7 / 2, i % 5 / 4, ["Nice", "Lyon"][i % 2], "ab"[i % 2]])
    )
    rows = "NA,NA,Köln\n1,2,Nice\n-1,2,Nice\n"
    assert len(altgrad("predict", "out", "-", input=rows).stdout.splitlines()) == 1 + 3
    headed = altgrad("predict", "out", "-", input="b,a,town\n1,2,Nice\n-1,2,Nice\n")
    assert len(headed.stdout.splitlines()) == 1 + 2
    assert "line 1 is skipped as a header" in headed.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            table(["price", "label"], lambda i: [f"{i},677" if i % 9 else 950, "ab"[i % 2]], ";"),
            "may mean thousands or decimals",
        ),
        (
            table(["name", "x", "label"], lambda i: [f"n{i}", i / 4, i / 8]) + "Total,195,97.5\n",
            "train.csv:42: the last row looks like a total",
        ),
        (
            2 * table(["town", "label"], lambda i: ["uvw"[i % 3], "ab"[i % 2]]),
            "train.csv:42: this row repeats the header",
        ),
    ],
    ids=["thousands", "total", "joined"],
)
def test_a_table_that_would_mislead_is_refused(altgrad, text, cause):
    assert cause in train(altgrad, text, "data.label=label", status=2)


@pytest.mark.parametrize("form", ["{} kg", "{}.5kg", "-{}\u00a0°C", "1,2{} sq ft", "{} m2"])
@pytest.mark.parametrize("different", [8, 40])
def test_amounts_with_a_unit_are_refused(altgrad, form, different):
    text = table(["a", "label"], lambda i: [form.format(50 + i % different), "ab"[i % 2]], ";")
    refusal = train(altgrad, text, status=2)
    assert 'train.csv:2: column 1 ("a")' in refusal and "a number with a unit" in refusal


def test_amounts_with_a_unit_are_categories_or_classes_when_asked(altgrad):
    text = table(["dose", "x", "label"], lambda i: [f"{i % 5}0 mg", i % 7 / 2, "ab"[i % 2]])
    assert 'categories of "dose" (5)' in train(altgrad, text, "data.categorical=dose")
    assert "with a unit" in train(altgrad, text, "data.label=dose", out="asked", status=2)
    told = train(altgrad, text, "data.label=dose", "data.task=classification", out="classes")
    assert 'into "00 mg", "10 mg"' in told


def test_text_that_starts_with_a_digit_stays_text(altgrad):
    def row(i):
        n = 1 + i % 8
        dates = [f"2024-01-0{n}", f"{n} Jan 2024", f"{n}/3", f"{n}:30"]
        return [*dates, f"{n}{'ABCD'[i % 4]}", f"{2 + i % 3} doors", "ab"[i % 2]]

    assert "0 columns of numbers" in train(altgrad, table([*"abcdef", "label"], row))


@pytest.mark.parametrize("name", ["CustomerID", "id_number", "index"])
def test_an_id_with_gaps_is_left_out(altgrad, name):
    text = table([name, "x", "label"], lambda i: [i * i, i % 7 / 2, "ab"[i // 20]])
    assert f'row ids, unless data.features lists them: "{name}"' in train(altgrad, text)


def test_a_subset_of_an_r_table_keeps_its_columns(altgrad):
    train(altgrad, table(["x", "label"], lambda i: [200 - 3 * i, i % 7 / 2, "ab"[i % 2]], "\t"))
    assert altgrad.result()["widths"][0] == 1


def test_a_category_that_is_a_number_matches_in_any_spelling(altgrad):
    text = table(["zip", "x", "label"], lambda i: [101 + i % 3, i % 7 / 2, "ab"[i % 2]])
    train(altgrad, text, "data.categorical=zip")
    rows = "zip,x\n101,1\n101.0,1\n102,1\n"
    answers = altgrad("predict", "out", "-", "--probabilities", input=rows).stdout.splitlines()
    assert answers[1] == answers[2] != answers[3]


@pytest.mark.parametrize("twins", [("1.1", "1.10"), ("9007199254740992", "9007199254740993")])
def test_classes_that_are_one_number_are_never_merged_unasked(altgrad, twins):
    text = table(["x", "label"], lambda i: [i % 7 / 2, [*twins, "2"][i % 3]])
    refusal = train(altgrad, text, "data.task=classification", status=2)
    assert 'train.csv:3: the label "label" has both "{}" and "{}"'.format(*twins) in refusal
    train(altgrad, text, "data.categorical=label")
    assert sorted(altgrad.result()["outputs"]) == sorted([*twins, "2"])
    train(altgrad, text, "data.task=regression", out="amounts")


def test_a_test_file_may_respell_a_class_but_not_split_it(altgrad):
    def evaluate(*labels, status=0):
        rows = "x,label\n" + "".join(f"1,{label}\n" for label in labels)
        return altgrad("eval", "out", "-", "--json", input=rows, status=status)

    train(altgrad, table(["x", "label"], lambda i: [i % 7 / 2, ["1", "1.10"][i % 2]]))
    confusion = json.loads(evaluate("1", "1.0", "1.1").stdout)["confusion"]
    assert np.sum(confusion, axis=1).tolist() == [2, 1]
    assert 'the classes "1.1" and "1.10"' in evaluate("1.1", "1.10", status=2).stderr
