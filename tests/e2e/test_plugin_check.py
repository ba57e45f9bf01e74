"""`altgrad plugin check` passes what is sound and names what is not; a crash names its library."""

import json
import re
import shutil
import signal

import pytest
from conftest import BUILD, PLUGINS, SMALL

TEST_PLUGINS = BUILD / "tests" / "abi" / "plugins"
FAULTY = TEST_PLUGINS / "faulty.so"


def check(altgrad, library, *flags, status=0):
    return json.loads(altgrad("plugin", "check", library, "--json", *flags, status=status).stdout)


def failures(report):
    return {found["check"]: found for found in report["findings"] if not found["passed"]}


def test_every_bundled_trainer_passes(altgrad):
    checked = set()
    for library in PLUGINS.glob("*.so"):
        report = check(altgrad, library, status=None)
        assert failures(report) == {}
        checked |= {found["trainer"] for found in report["findings"] if found["check"] == "finite"}
    listed = json.loads(altgrad("trainers", "--json").stdout)["trainers"]
    assert checked == {trainer["id"] for trainer in listed} != set()


def test_the_faulty_trainers_are_sound_but_for_their_faults(altgrad):
    assert check(altgrad, FAULTY, "--trainer", "sound")["passed"]


@pytest.mark.parametrize(
    ("trainer", "caught_by", "words"),
    [
        ("fails", "runs", "it gave up"),
        ("crashes", "runs", "it crashed (Segmentation fault)"),
        ("exits", "runs", "it ended the process"),
        ("no_summary", "options", "it has no summary"),
        ("bad_choice", "options", "way = second"),
        ("silent", "learns", "layer 0 never changed"),
        ("forgets", "learns", "where chance is 20%"),
        ("own_random", "repeats", "in a second run with the same seed"),
        ("uninitialized", "repeats", "in a second run with the same seed"),
        ("shared_static", "instances", "beside a second instance"),
        ("unsaved_count", "resumes", "when restored"),
        ("redraws_state", "resumes", "when restored"),
        ("needs_pairs", "shapes", "in batches of 1"),
        ("needs_bias", "shapes", "no biases"),
        ("overruns", "buffers", "it wrote outside `out`, which is 17 x 12"),
        ("half_writes", "buffers", "it left some of `out` unwritten"),
        ("edits_batch", "buffers", "it changed the batch's activation 0"),
        ("overruns_state", "buffers", 'past the end of "trainer.state"'),
        ("edits_read_only", "buffers", "mapped only to read"),
        ("divides_by_zero", "finite", "all-zero samples"),
    ],
)
def test_each_fault_is_caught_by_its_check(altgrad, trainer, caught_by, words):
    found = failures(check(altgrad, FAULTY, "--trainer", trainer, status=1))[caught_by]
    assert words in found["detail"] + found["setting"]
    assert found["advice"]


def test_a_hang_is_a_finding(altgrad):
    report = check(altgrad, FAULTY, "--trainer", "hangs", "--timeout", 1, status=1)
    assert failures(report)["runs"]["detail"] == "it did not finish in 1 s"


@pytest.mark.parametrize(
    ("library", "caught_by", "words"),
    [("talkative", "exports", "stray_counter"), ("crashing_start", "loads", "crashed")],
)
def test_a_fault_of_the_whole_library_is_caught(altgrad, library, caught_by, words):
    report = check(altgrad, TEST_PLUGINS / f"{library}.so", status=1)
    assert words in failures(report)[caught_by]["detail"]


def test_a_failure_shows_where_what_was_printed_and_what_to_do(altgrad):
    shown = altgrad("plugin", "check", FAULTY, "--trainer", "needs_bias", status=1).stdout
    assert re.search(
        r"FAIL  shapes +it crashed.*\n +on +a 23-.*\n +it printed last words\n +to fix +\w", shown
    )
    assert shown.endswith("1 of 11 checks failed.\n")


def test_a_wrong_file_or_trainer_is_bad_usage(altgrad):
    assert "is not a file" in altgrad("plugin", "check", "nothing.so", status=2).stderr
    done = altgrad("plugin", "check", PLUGINS / "bp.so", "--trainer", "fa", status=2)
    assert 'no trainer "fa", only bp, shallow' in done.stderr


def test_gradient_finds_bp_on_it_and_feedback_alignment_turning_towards_it(altgrad):
    def degrees(library, trainer):
        report = check(altgrad, PLUGINS / library, "--trainer", trainer, "--gradient")
        return report["findings"][-1]["degrees"]

    bp, fa = degrees("bp.so", "bp"), degrees("fa.so", "fa")
    assert max(bp["at_first"] + bp["later"]) < 1
    assert 70 < fa["at_first"][1] < 110  # two random directions
    assert fa["later"][1] < fa["at_first"][1] - 10
    assert degrees("bp.so", "shallow")["later"][:2] == [None, None]


@pytest.mark.parametrize(
    ("trainer", "status", "words"),
    [
        ("crashes", -signal.SIGSEGV, "crashed (segmentation fault) while running the plugin"),
        ("recurses", -signal.SIGSEGV, "crashed (segmentation fault) while running the plugin"),
        ("crashes_in_loop", -signal.SIGSEGV, "while running the plugin"),
        ("exits", 1, "the process was ended by the plugin"),
    ],
)
def test_the_last_line_of_a_crash_names_the_library(altgrad, trainer, status, words):
    library = shutil.copy(FAULTY, altgrad.folder)
    pipeline = SMALL + f'[[stage]]\ntrainer = "{trainer}"\n'
    done = altgrad.run(pipeline, "compute.threads=2", flags=["--plugin-dir", "."], status=status)
    assert f"{words} {library}" in done.stderr.splitlines()[-1]
    assert len(altgrad.metrics()) == 2  # the first stage's
