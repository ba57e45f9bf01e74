"""report.html in headless Chromium."""

import json
import re
import shutil
import xml.etree.ElementTree as ET

import pytest
from browser import Browser
from conftest import SMALL
from plain_network import write_table

# Each figure's title, and the number of shapes that the data put in each of its panels.
FIGURES = """Object.fromEntries([...document.querySelectorAll("figure:has(svg)")].map((figure) => [
  figure.querySelector("h3").textContent,
  [...figure.querySelectorAll(".panel")].map((panel) =>
    [...panel.querySelectorAll("[aria-label=line] path, [aria-label=cell] rect")]
      .filter((shape) => shape.getBBox().width > 0).length),
]))"""
RANKING = """[...document.querySelector(".ranking").rows].map((row) =>
  [...row.cells].map((cell) => cell.textContent))"""
LEGENDS = """[...document.querySelectorAll("svg > g:not(.panel, .colours)")].map((entry) =>
  [entry.textContent, entry.querySelector("line").getAttribute("stroke")])"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("chromium is not on PATH")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(chromium, altgrad):
    """page() opens the report. Whatever a test does there, it must stay silent and offline."""
    file = altgrad.folder / "out" / "report.html"

    def open_report():
        chromium.open(file)
        return chromium

    yield open_report
    drawn = chromium.evaluate("[...document.querySelectorAll('figure')].map((f) => f.innerHTML)")
    assert not re.search("NaN|undefined|Infinity", "".join(drawn))
    assert chromium.problems == []
    assert [url for url in chromium.requests if not url.startswith("data:")] == [file.as_uri()]


def ranking(browser):
    heading, *rows = browser.evaluate(RANKING)
    return [dict(zip(heading, row, strict=True)) for row in rows]


def save(browser, label, folder):
    find = f"[...document.querySelectorAll('button')].find((b) => b.textContent == '{label}')"
    return browser.download(f"{find}.click()", folder / label)


def choose(browser, menu, index):
    browser.evaluate(
        f"Object.assign(document.querySelector('{menu}'), {{selectedIndex: {index}}})"
        ".dispatchEvent(new Event('change'))"
    )


def test_one_run_shows_its_result_curves_alignment_and_confusion(altgrad, page):
    altgrad.run(SMALL, "stage.1.trainer=dfa", "model.hidden=[16, 12]", "data.validation=0.1")
    browser = page()
    (row,) = ranking(browser)
    test = altgrad.result()["test"]
    assert (row["Trainer"], row["Optimizer"], row["Rate"]) == ("dfa", "adam", "1e-3")
    assert float(row["Test accuracy (%)"]) == pytest.approx(100 * test["accuracy"], abs=0.0051)
    assert browser.evaluate(FIGURES) == {
        "Learning curves": [3] * 4,
        "Alignment with backpropagation": [1, 1],
        "Confusion on the test set": [sum(n > 0 for counts in test["confusion"] for n in counts)],
    }


def test_a_study_is_ranked_on_validation_and_every_plot_is_drawn(altgrad, page):
    study = """[study]
        seeds = [1, 2]
        vary."stage.1.trainer" = ["bp", "fa", "dfa"]
        vary."model.hidden" = [[8], [16]]
        tune."stage.1.optimizer.lr" = [1e-3, 1e-2]"""
    altgrad.run(SMALL + study)
    browser = page()
    variants = json.loads((altgrad.folder / "out" / "summary.json").read_text())["variants"]
    variants.sort(key=lambda variant: -variant["validation_accuracy"]["mean"])
    for row, variant in zip(ranking(browser), variants, strict=True):
        assert row["Trainer"] == variant["trainers"]
        assert row["Variant"] == f"hidden {variant['varied']['model.hidden']}"
        shown = [float(part) / 100 for part in row["Test accuracy (%)"].split("±")]
        test = variant["test_accuracy"]
        assert shown == pytest.approx([test["mean"], test["std"]], abs=5.1e-5)

    for width in range(2):
        choose(browser, ".terms select", width)
        choose(browser, "figure select", width)
        figures = browser.evaluate(FIGURES)
        assert [shapes >= 10 for shapes in figures.pop("Confusion on the test set")] == [True] * 3
        assert figures == {
            "Accuracy against model.hidden": [3],
            "Tuning of stage.1.optimizer.lr": [3],
            "Learning curves": [3] * 4,
            "Alignment with backpropagation": [2],
            "Similarity of predictions": [9, 9],
            "Similarity of weights": [6, 6],
        }
    entries = {tuple(entry) for entry in browser.evaluate(LEGENDS)}
    assert sorted(label for label, _ in entries) == ["bp", "dfa", "fa"]
    assert len({colour for _, colour in entries}) == 3

    browser.evaluate("document.querySelector('svg > g').dispatchEvent(new Event('pointerenter'))")
    lines = "[...document.querySelector('svg').querySelectorAll('[aria-label=line]')]"
    faded = browser.evaluate(f"{lines}.map((line) => line.hasAttribute('opacity'))")
    assert faded == [False, True, True]


def test_stage_borders_and_runs_without_a_result_are_shown(altgrad, page):
    stages = """[[stage]]
        name = "finetune"
        trainer = "fa"
        epochs = 2
        [study]
        seeds = [1, 2]
        variant.calm = {}
        variant.wild = { "stage.2.optimizer" = { kind = "sgd", lr = 1e30 } }"""
    altgrad.run(SMALL + stages, "model.output=linear", status=1)
    shutil.rmtree(altgrad.folder / "out" / "calm" / "seed-2")
    altgrad("report", "out")
    browser = page()
    assert [row["Runs"] for row in ranking(browser)] == ["1 of 2", "0 of 2, 2 failed"]
    text = browser.evaluate("document.body.innerText")
    assert "calm, seed 2: missing" in text
    assert re.search(r"wild, seeds? 1.*: stage 2 \(finetune\), epoch 1: training diverged", text)
    assert (
        browser.evaluate("document.querySelector('.panel [aria-label=text]').textContent")
        == "finetune"
    )


def test_a_variant_that_diverges_leaves_like_with_like(altgrad, page):
    study = """[study]
        vary."stage.1.trainer" = ["bp", "ridge"]
        vary."stage.1.optimizer.lr" = [1e-2, 1e30]"""
    altgrad.run(SMALL + study, "model.output=linear", "stage.1.optimizer.kind=sgd", status=1)
    options = "[...document.querySelector('.terms select').options].map((o) => o.text)"
    assert page().evaluate(options) == ["lr 0.01", "lr 1e+30"]


@pytest.mark.parametrize(
    ("hidden", "axis"),
    [("[[8, 8], [16, 16]]", "816Hidden units"), ("[[8], [8, 8]]", "12Hidden layers")],
)
def test_accuracy_is_drawn_against_width_or_depth(altgrad, page, hidden, axis):
    altgrad.run(SMALL + f'[study]\nvary."model.hidden" = {hidden}')
    texts = "[...document.querySelector('svg').querySelectorAll('[aria-label^=x-axis] text')]"
    assert page().evaluate(f"{texts}.map((text) => text.textContent).join('')") == axis


def test_folders_are_told_apart_by_name(altgrad, page):
    altgrad.run(SMALL, out="runs/alone")
    altgrad.run(SMALL + '[study]\nvary."stage.1.trainer" = ["bp", "fa"]', out="runs/pair")
    altgrad("report", "runs", "--out", "out")
    rows = {(row["Trainer"], row["Variant"]) for row in ranking(page())}
    assert rows == {("bp", "alone"), ("bp", "pair"), ("fa", "pair")}


def test_a_regression_is_scored_by_r2(altgrad, page):
    write_table(altgrad, "train.csv", rows=90, seed=1)
    data = 'train = "train.csv"\nlabel = "a"\ntask = "regression"'
    altgrad.run(SMALL.replace('source = "digits"', data))
    browser = page()
    shown = float(ranking(browser)[0]["Test R²"])
    assert shown == pytest.approx(altgrad.result()["test"]["r2"], abs=5.1e-4)
    assert browser.evaluate(FIGURES) == {"Learning curves": [1, 1, 2, 2]}


def test_names_stay_text_in_the_page_and_in_what_it_saves(altgrad, page):
    name = r"<b>a&b |\x_1%"
    title = "<!--<script>"
    study = f"[study]\nvariant.plain = {{}}\nvariant.'{name}' = {{ 'model.bias' = false }}"
    altgrad.run(f"name = '{title}'\n{SMALL}{study}")
    browser = page()
    assert browser.evaluate("document.querySelector('h1').textContent") == title
    assert name in [row["Variant"] for row in ranking(browser)]
    assert browser.evaluate("document.querySelectorAll('b').length") == 0

    svg = save(browser, "SVG", altgrad.folder)
    assert svg.name == "learning-curves-on-digits-test.svg"
    assert name in [text.text for text in ET.parse(svg).iter("{http://www.w3.org/2000/svg}text")]
    markdown = save(browser, "Markdown", altgrad.folder).read_text()
    assert r"| bp | \<b\>a\&b \|\\x\_1% |" in markdown
    latex = save(browser, "LaTeX", altgrad.folder).read_text()
    assert r"\textless{}b\textgreater{}a\&b \textbar{}\textbackslash{}x\_1\% &" in latex
    assert r"Test accuracy (\%)" in latex


def test_class_names_stay_text(altgrad, page):
    names = ["</script><script>throw 1</script>", "red", "bell\a"]
    rows = [f"{row % 7 / 2},{names[row % 3]}" for row in range(60)]
    altgrad.write("train.csv", "\n".join(["x,label", *rows, ""]))
    altgrad.run(SMALL.replace('source = "digits"', 'train = "train.csv"\nlabel = "label"'))
    svg = page().evaluate(
        "new XMLSerializer().serializeToString([...document.querySelectorAll('svg')].at(-1))"
    )
    text = "\n".join(ET.fromstring(svg).itertext())
    assert f"{names[0]} taken for" in text
    assert "bell\ufffd" in text
