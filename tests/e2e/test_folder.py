"""A run's folder: its identity, its lock, and the files that are not altgrad's."""

import os
import shutil

import numpy as np
import pytest
from conftest import SMALL, SUPPORT


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def out(altgrad):
    return altgrad.folder / "out"


def test_a_finished_run_is_not_made_again(altgrad, out):
    first = altgrad.run(SMALL, "compute.threads=2")
    before = contents(out)
    assert "checkpoint.safetensors" not in before
    again = altgrad.run(SMALL, "compute.threads=1", "checkpoint_seconds=5")
    assert again.stdout == first.stdout and "finished already" in again.stderr
    assert contents(out) == before


def test_changed_settings_are_refused_by_name(altgrad, out):
    altgrad.run(SMALL)
    before = contents(out)
    for flags in ([], ["--dry-run"], ["--on-change", "keep"]):
        refusal = altgrad.run(SMALL, "stage.1.epochs=3", flags=flags, status=2).stderr
        assert "stage.1.epochs was 2, and is now 3" in refusal
    assert contents(out) == before
    altgrad.run(SMALL, "stage.1.epochs=3", flags=["--on-change", "redo"])
    assert [line["epoch"] for line in altgrad.metrics()] == [1, 2, 3]


def test_a_rebuilt_plugin_never_shows_its_old_scores_unasked(altgrad):
    plugins = shutil.copytree(SUPPORT / "plugins", altgrad.folder / "plugins")

    def run(*flags, status=0):
        flags = ["--plugin-dir", plugins, *flags]
        return altgrad.run(SMALL, "stage.1.trainer=idle", flags=flags, status=status)

    run()
    old = altgrad.result()
    with open(plugins / "awkward.so", "ab") as library:
        library.write(b"rebuilt")
    assert 'the library of the trainer "idle" has changed' in run(status=2).stderr
    run("--on-change", "keep")
    assert altgrad.result() == old
    run("--on-change", "redo")
    assert altgrad.result()["plugins"] != old["plugins"]


def test_changed_data_is_refused_and_moved_data_is_not(altgrad):
    rows = "x,y,kind\n" + "".join(f"{k % 7 / 2},{k % 5 / 3},{'ab'[k % 2]}\n" for k in range(40))
    pipeline = SMALL.replace('source = "digits"', 'train = "table.csv"\nlabel = "kind"')
    altgrad.write("table.csv", rows)
    altgrad.run(pipeline)
    altgrad.write("moved.csv", rows)
    assert "finished already" in altgrad.run(pipeline, "data.train=moved.csv").stderr
    altgrad.write("table.csv", rows.replace("0.5,", "0.75,", 1))
    assert "the data has changed" in altgrad.run(pipeline, status=2).stderr


def test_a_file_of_labels_may_move_and_its_path_stays_out_of_the_report(altgrad, out):
    def run(labels, status=0):
        return altgrad.run(SMALL, "data.train=x.npy", f"data.label={labels}", status=status).stderr

    np.save(altgrad.folder / "x.npy", np.random.default_rng(0).normal(size=(30, 3)))
    for name, classes in [("y.npy", 2), ("moved.npy", 2), ("other.npy", 3)]:
        np.save(altgrad.folder / name, np.arange(30) % classes)
    run("y.npy")
    assert str(altgrad.folder) not in (out / "report.html").read_text()
    assert "finished already" in run("moved.npy")
    assert "the data has changed" in run("other.npy", status=2)


@pytest.mark.parametrize("name", ["config.toml", "model.safetensors", "result.json.part"])
def test_a_users_file_is_never_overwritten(altgrad, out, name):
    altgrad.write(f"out/{name}", "mine")
    for flags in ([], ["--force"]):
        assert f"{name} is in the way" in altgrad.run(SMALL, flags=flags, status=2).stderr
    assert contents(out) == {name: b"mine"}


def test_force_replaces_only_what_altgrad_wrote(altgrad):
    notes = altgrad.write("out/notes.txt", "mine")
    altgrad.run(SMALL)
    altgrad.run(SMALL, "stage.1.epochs=1", flags=["--force"])
    assert len(altgrad.metrics()) == 1
    assert notes.read_text() == "mine"
    assert "is a file" in altgrad.run(SMALL, out=notes, flags=["--force"], status=2).stderr


def test_a_run_never_replaces_the_model_that_it_starts_from(altgrad):
    altgrad.run(SMALL)
    start = 'model.init={from="out/model.safetensors"}'
    assert "would replace it" in altgrad.run(SMALL, start, flags=["--force"], status=2).stderr
    assert altgrad.model().exists()


def test_two_runs_cannot_share_a_folder(altgrad, out):
    with altgrad.start(
        *altgrad.run_words(SMALL, "stage.1.epochs=1000000", "compute.threads=1")
    ) as first:
        try:
            assert any("epoch 1" in line for line in first.stderr)
            refusal = altgrad.run(SMALL, flags=["--force"], status=2).stderr
        finally:
            first.kill()
    assert "another run is using out" in refusal
    altgrad.run(SMALL, flags=["--force"])  # the lock died with its process


def test_runs_that_start_in_the_same_second_get_a_folder_each(altgrad):
    pipeline = altgrad.write("pipeline.toml", SMALL)
    for process in [altgrad.start("run", pipeline) for _ in range(3)]:
        process.communicate()
        assert process.returncode == 0
    assert len(list(altgrad.folder.glob("runs/*/result.json"))) == 3


def test_force_spares_a_folder_whose_record_is_not_altgrads(altgrad):
    altgrad.write("out/altgrad-run.json", "mine")
    model = altgrad.write("out/model.safetensors", "mine")
    assert "choose another --out" in altgrad.run(SMALL, flags=["--force"], status=2).stderr
    assert model.read_text() == "mine"


def test_a_finished_run_says_that_its_model_is_gone(altgrad):
    altgrad.run(SMALL)
    altgrad.model().unlink()
    assert "model.safetensors has been removed" in altgrad.run(SMALL, flags=["--quiet"]).stderr


def test_closed_streams_leave_the_files_whole(altgrad):
    altgrad.run(SMALL, preexec_fn=lambda: os.closerange(0, 3))
    assert [line["epoch"] for line in altgrad.metrics()] == [1, 2]


def test_the_resolved_settings_state_the_output(altgrad):
    altgrad.run(SMALL)
    assert 'output = "softmax"' in (altgrad.folder / "out/config.toml").read_text()
