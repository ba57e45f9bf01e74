"""The command line's conventions, and `altgrad trainers`."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import PLUGINS, PROGRAM, QUICKSTART, SMALL


def test_help_and_version_go_to_standard_output(altgrad):
    assert re.fullmatch(r"altgrad \d+\.\d+\.\d+\n", altgrad("--version").stdout)
    assert "trainers" in altgrad("--help").stdout
    assert "--dry-run" in altgrad("run", "--help").stdout
    assert "trainers" in altgrad(status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rnu"], 'did you mean "run"?'),
        (["run"], "FILE is required"),
        (["run", "a.toml", "--froce"], 'did you mean "--force"?'),
        (["run", "a.toml", "b.toml"], 'unexpected "b.toml"'),
        (["run", "a.toml", "--on-change", "ask"], "refuse|redo|keep"),
        (["run", "a.toml", "--out", ""], "--out is empty"),
        (["run", "a.toml", "--out=", "--dry-run"], "--out needs a value before --dry-run"),
        (["run", "a.toml", "--out", "--force"], "--out needs a value before --force"),
        (["run", "a.toml", "--shard", ""], "--shard is empty"),
        (["run", "a.toml", "--jobs", "2.5"], '--jobs takes a whole number, not "2.5"'),
        (["run", "a.toml"], "can't read a.toml"),
        (["trainers", "dfaa"], '"dfa"'),
    ],
)
def test_bad_usage_is_explained(altgrad, words, message):
    done = altgrad(*words, status=2)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs", "epocs", r'pipeline.toml:9:1: error: .*did you mean "epochs"'),
        ("epochs = 2", 'epochs = "many"', r"pipeline.toml:9:10: error: "),
        ('"bp"', '"pb"', r'unknown trainer "pb"'),
        ("epochs = 2", "options = { gain = 1 }", r'unknown option "gain"'),
        ('"digits"', '"mnist"\ndir = "."', r"train-images-idx3-ubyte"),
    ],
)
def test_a_faulty_pipeline_gets_one_message_before_any_work(altgrad, old, new, message):
    refusal = altgrad.run(SMALL.replace(old, new), status=2).stderr
    assert re.search(message, refusal, re.DOTALL)
    assert refusal.count("error:") == 1
    assert not (altgrad.folder / "out").exists()


def test_trainers_shows_libraries_and_options(altgrad):
    assert re.search(r"^dfa +signal +dfa\.so ", altgrad("trainers").stdout, re.MULTILINE)
    assert "gain = 1.0  (a number above 0)" in altgrad("trainers", "dfa").stdout
    listed = json.loads(altgrad("--json", "trainers").stdout)["trainers"]
    assert json.loads(altgrad("trainers", "lsra", "--json").stdout) in listed


def test_a_library_that_is_no_plugin_is_listed_and_harms_no_other(altgrad):
    altgrad.write("extra/junk.so", "not a library")
    listed = json.loads(altgrad("trainers", "--json", "--plugin-dir", "extra").stdout)
    (refused,) = listed["refused"]
    assert refused["library"].endswith("junk.so") and refused["reason"]
    assert (
        "junk.so"
        in altgrad("trainers", env={"ALTGRAD_PLUGIN_PATH": str(altgrad.folder / "extra")}).stdout
    )
    altgrad.run(SMALL, flags=["--plugin-dir", "extra"])


def test_without_a_library_only_its_trainers_are_gone(altgrad):
    def ids():
        return {t["id"] for t in json.loads(altgrad("trainers", "--json").stdout)["trainers"]}

    before = ids()
    plugins = altgrad.folder / "copy/lib/altgrad"
    shutil.copytree(PLUGINS, plugins, ignore=shutil.ignore_patterns("dfa.so"))
    (altgrad.folder / "copy/bin").mkdir()
    altgrad.program = shutil.copy(PROGRAM, altgrad.folder / "copy/bin")
    shutil.copy(PLUGINS / "dfa.so", altgrad.folder)  # the working folder is never searched
    assert {"dfa", "dfa-weighted"} <= before - ids()
    assert {"bp", "fa", "fa-sign", "rsra-lsra"} <= ids()
    refusal = altgrad.run(SMALL, "stage.1.trainer=dfa", status=2).stderr
    assert "fa-sign" in refusal and str(plugins) in refusal


def test_results_that_cannot_be_written_are_an_error(altgrad):
    with open("/dev/full", "w") as full:
        assert "No space left" in altgrad("trainers", stdout=full, status=1).stderr


def test_init_writes_an_example_and_never_overwrites(altgrad):
    altgrad("init")
    assert (altgrad.folder / "quickstart.toml").read_text() == QUICKSTART.read_text()
    mine = altgrad.write("mnist-bp.toml", "mine")
    assert "is there already" in altgrad("init", "mnist-bp", status=2).stderr
    assert mine.read_text() == "mine"
    assert "mnist-dfa" in altgrad("init", "mnist", status=2).stderr


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("altgrad tr", ["trainers"]),
        ("altgrad trainers rs", ["rsra", "rsra-lsra"]),
        ("altgrad run ", []),  # left to the shell's file names
        ("altgrad run a.toml --dr", ["--dry-run"]),
        ("altgrad run a.toml --on-change re", ["refuse", "redo"]),
        ("altgrad run a.toml --set stage.1.trainer=dfa", ["dfa", "dfa-weighted"]),
    ],
)
def test_bash_completes_commands_options_and_trainers(altgrad, line, offered):
    script = """source <("$1" completion bash)
        COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDBREAKS=' =' _altgrad "$1"
        echo "${COMPREPLY[@]}" """
    shell = ["bash", "-c", script, "bash", PROGRAM, line]
    assert subprocess.check_output(shell, env=altgrad.env, text=True).split() == offered
