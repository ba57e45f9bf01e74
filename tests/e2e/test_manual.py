"""The manual's commands and pipelines work as they are written."""

import gzip
import re
import shutil
import struct
import subprocess
import tomllib

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, SMALL, Altgrad, blocks

# These run elsewhere: the tutorial in sdk/, the packages in tests/packages, the clusters in
# tests/cluster, and ./dev is what runs this.
PAGES = sorted({ROOT / "README.md", *ROOT.glob("docs/*.md")} - {ROOT / "docs/plugin-tutorial.md"})
ELSEWHERE = re.compile(r"\./dev|tar |PATH=|conda |sbatch |mpirun ")

HOMES = 'data = { train = "homes.csv", label = "price" }\nstage = [{ trainer = "bp" }]\n'


def listings(language):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(t for kind, t in blocks(page) if kind == language)
        if not ELSEWHERE.match(text)
    ]


def write_homes(altgrad):
    rows = [f"{50 + n},{'ab'[n % 2]},{n % 3},{100.5 + 3 * n}" for n in range(40)]
    text = "\n".join(["size,town,zip,price", *rows, ""])
    for name in ("homes.csv", "new.csv", "test.csv"):
        altgrad.write(name, text)
    (altgrad.folder / "huge.csv.gz").write_bytes(gzip.compress(text.encode()))


def write_cached_mnist(altgrad):
    """Thirty images of noise, where a download would have left the real ones."""
    folder = altgrad.folder / "home/.cache/altgrad/data/mnist"
    folder.mkdir(parents=True)
    pixels = np.random.default_rng(1).bytes(30 * 28 * 28)
    files = {
        "images-idx3": struct.pack(">4I", 0x803, 30, 28, 28) + pixels,
        "labels-idx1": struct.pack(">2I", 0x801, 30) + 3 * bytes(range(10)),
    }
    for part in ("train", "t10k"):
        for name, content in files.items():
            (folder / f"{part}-{name}-ubyte.gz").write_bytes(gzip.compress(content))


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """A reader's folder, with the files and the runs that the examples speak of."""
    altgrad = Altgrad(tmp_path_factory.mktemp("manual"))
    altgrad.env["ALTGRAD_DATA_MIRROR"] = altgrad.folder.as_uri()  # no example may go online
    shutil.copytree(ROOT / "configs", altgrad.folder / "configs")
    write_homes(altgrad)
    write_cached_mnist(altgrad)
    altgrad.run(HOMES, out="runs/homes")
    altgrad.run(HOMES, "data.label=town", out="runs/churn")
    altgrad.run(SMALL, "data.source=mnist", out="runs/mnist")
    altgrad.run(SMALL, "model.hidden=[500]", out="runs/first")
    altgrad.run(SMALL, out="runs/mine")
    altgrad.run(SMALL, "study.seeds=[1, 2]", out="runs/study")
    return altgrad


@pytest.mark.parametrize("commands", listings("sh"))
def test_commands_succeed(reader, commands):
    # The papers' studies take hours, so they are only checked, on the data set that is here.
    script = re.sub(
        r"^altgrad run configs/papers/(?:.*\\\n)*.*",
        r"\g<0> --dry-run --set data.source=mnist",
        commands,
        flags=re.M,
    )
    env = reader.env | {"PATH": f"{PROGRAM.parent}:{reader.env['PATH']}"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=reader.folder,
        env=env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("listing", listings("toml"))
def test_a_pipeline_or_a_part_of_one_trains(reader, listing, tmp_path):
    given = tomllib.loads(listing)
    data = "" if "data" in given else 'data.source = "digits"\n'
    stage = "" if "stage" in given else '[[stage]]\ntrainer = "bp"\n'
    reader.run(data + listing + stage, out=tmp_path)
    assert (tmp_path / "report.html").is_file()


def test_links_lead_to_files_and_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}

    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
