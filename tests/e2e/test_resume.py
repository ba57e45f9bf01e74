"""However a run is cut short, the same command finishes it with the same bits."""

import json
import random
import shlex
import shutil
import signal
import time

import pytest
from conftest import SMALL, SUPPORT, Altgrad
from safetensors import safe_open

# A solver, then a rule with state of its own, moments, dropout and a best epoch to go back to.
TWO_STAGES = """\
checkpoint_seconds = 0.004

[data]
source = "digits"
validation = 0.2

[model]
hidden = [32, 16]

[compute]
threads = 1

[[stage]]
trainer = "rsra-lsra"
options = { passes = 2 }

[[stage]]
trainer = "dfa"
epochs = 20
batch = 200
optimizer = { kind = "adam", lr = 0.05 }
schedule = { kind = "step", at = [2], factor = 2 }
dropout = 0.1
patience = 3
"""
CHECKPOINT = "checkpoint.safetensors"
EVERY_STEP = "checkpoint_seconds=0"
AWKWARD = ["--plugin-dir", SUPPORT / "plugins"]


def untimed(record):
    if isinstance(record, list):
        return [untimed(item) for item in record]
    if isinstance(record, dict):
        times = ("seconds", "train_seconds", "elapsed")
        return {key: untimed(value) for key, value in record.items() if key not in times}
    return record


def outcome(altgrad, out="out"):
    files = sorted(path.name for path in (altgrad.folder / out).iterdir())
    records = untimed([altgrad.result(out), altgrad.metrics(out)])
    tensors = [(altgrad.folder / out / name).read_bytes() for name in files if "tensors" in name]
    return tensors, records, files


def saved_progress(altgrad):
    if not (altgrad.folder / "out" / CHECKPOINT).exists():
        return {"metrics_bytes": 0}
    with safe_open(altgrad.folder / "out" / CHECKPOINT, "numpy") as file:
        return json.loads(file.metadata()["checkpoint"])


def saved_lines(altgrad):
    """The lines that the checkpoint holds. Their times tell if they are ever made again."""
    length = saved_progress(altgrad)["metrics_bytes"]
    return (altgrad.folder / "out/metrics.jsonl").read_bytes()[:length] if length else b""


def finish(altgrad):
    saved = saved_lines(altgrad)
    altgrad.run(TWO_STAGES)
    assert (altgrad.folder / "out/metrics.jsonl").read_bytes().startswith(saved)
    return outcome(altgrad)


def disk_fault(plan):
    # LD_PRELOAD is split at spaces, which the checkout's path may have.
    return {"LD_LIBRARY_PATH": str(SUPPORT), "LD_PRELOAD": "libdisk_faults.so", "DISK_FAULT": plan}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The uninterrupted run."""
    altgrad = Altgrad(tmp_path_factory.mktemp("whole"))
    altgrad.run(TWO_STAGES)
    assert altgrad.result()["stages"][1]["best_epoch"] < altgrad.result()["stages"][1]["epochs"]
    return altgrad


def test_sigkill_at_fifty_random_moments(altgrad, whole):
    draw = random.Random(1)
    steps = []
    window = whole.result()["seconds"] / 2
    while len(steps) < 50:
        saved = saved_lines(altgrad)
        with altgrad.start(*altgrad.run_words(TWO_STAGES)) as process:
            process.stderr.readline()  # it has read its data, and is about to open its folder
            time.sleep(draw.uniform(0, window))
            process.kill()
        if (altgrad.folder / "out/result.json").exists():
            assert finish(altgrad) == outcome(whole)
            shutil.rmtree(altgrad.folder / "out")
            window /= 2
        else:
            assert process.returncode == -signal.SIGKILL
            assert saved_lines(altgrad).startswith(saved)
            steps.append(saved_progress(altgrad).get("step"))
            window *= 1.2  # so that the kills reach the whole run, however busy the machine is
    assert finish(altgrad) == outcome(whole)
    assert len(set(steps)) > 2  # the kills did not all fall in one place


@pytest.mark.parametrize(
    "moment",
    [
        f"write {CHECKPOINT}.part 1",
        f"write {CHECKPOINT}.part 50",
        f"fsync {CHECKPOINT}.part 9",
        f"rename {CHECKPOINT}.part 12",  # there is a best epoch by now
        "fsync out 4",  # just after the second checkpoint's rename
        "write metrics.jsonl 4",
        "rename altgrad-run.json.part 1",
        "write model.safetensors.part 3",
        "rename result.json.part 1",
    ],
)
def test_sigkill_while_saving(altgrad, whole, moment):
    settings = [EVERY_STEP] if CHECKPOINT in moment else []
    altgrad.run(TWO_STAGES, *settings, env=disk_fault(f"{moment} kill"), status=-signal.SIGKILL)
    assert finish(altgrad) == outcome(whole)


def test_no_more_than_one_interval_is_lost(altgrad):
    fault = disk_fault(f"rename {CHECKPOINT}.part 26 kill")
    altgrad.run(SMALL, EVERY_STEP, env=fault, status=-signal.SIGKILL)
    assert saved_progress(altgrad)["step"] == 25


@pytest.mark.parametrize(
    "moment", [f"write {CHECKPOINT}.part 50", f"fsync {CHECKPOINT}.part 3", "write metrics.jsonl 4"]
)
def test_a_full_disk_is_named_and_leaves_the_last_checkpoint_whole(altgrad, whole, moment):
    message = altgrad.run(TWO_STAGES, EVERY_STEP, env=disk_fault(f"{moment} full"), status=1).stderr
    file = moment.split()[1].removesuffix(".part")
    assert f"can't write out/{file}: No space left on device" in message
    assert saved_progress(altgrad)["metrics_bytes"] > 0
    assert finish(altgrad) == outcome(whole)


@pytest.mark.parametrize(
    ("trainer", "when", "saved_step"),
    [("idle", "train", 31), ("oracle", "score", 23), ("sitter", "hang", 2)],
)
def test_a_signal_saves_and_prints_the_command_that_carries_on(altgrad, trainer, when, saved_step):
    pipeline = altgrad.write("it's mine.toml", SMALL)
    words = ["run", pipeline, "--set", f"stage.1.trainer={trainer}", *AWKWARD]
    stopped = altgrad(*words, "--force", env={"AWKWARD": when}, status=130)
    program, *again = shlex.split(stopped.stderr.splitlines()[-1])
    assert program == str(altgrad.program) and "--force" not in again
    (altgrad.folder / "out").symlink_to(again[-1])
    assert saved_progress(altgrad)["step"] == saved_step
    assert "Carrying on" in altgrad(*again).stderr
    altgrad(*words, "--out", "whole")
    assert outcome(altgrad) == outcome(altgrad, "whole")


def test_a_damaged_checkpoint_is_refused_by_name(altgrad):
    altgrad.run(TWO_STAGES, env=disk_fault("rename result.json.part 1 kill"), status=None)
    checkpoint = altgrad.folder / "out" / CHECKPOINT
    checkpoint.write_bytes(checkpoint.read_bytes()[:-4] + b"oops")
    refusal = altgrad.run(TWO_STAGES, status=2).stderr
    assert f"{CHECKPOINT}: it is damaged" in refusal and "--force" in refusal
