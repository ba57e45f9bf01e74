"""Many runs from one file: variants, tuning, carrying on, and shards."""

import csv
import json
import shutil
import signal
import statistics
import time

import pytest
from conftest import ROOT, SMALL, SUPPORT

TRAINER = "stage.1.trainer"
RATE = "stage.1.optimizer.lr"
ONE_THREAD = "compute.threads=1"
STUDY = SMALL + f'[study]\nseeds = [1, 2, 3]\nvary."{TRAINER}" = ["bp", "dfa"]\n'
AWKWARD = SMALL + f'[study]\nseeds = [1, 2]\nvary."{TRAINER}" = ["bp", "idle"]\n'
TUNED = STUDY + f'tune."{RATE}" = [1e-5, 1e-2, 1e38]\n'


def summary(altgrad, out="out"):
    variants = json.loads((altgrad.folder / out / "summary.json").read_text())["variants"]
    return {variant["variant"]: variant for variant in variants}


def rows(altgrad, name):
    with open(altgrad.folder / "out" / name, newline="") as file:
        return list(csv.DictReader(file))


def models(altgrad, out="out"):
    paths = (altgrad.folder / out).glob("*/seed-*/model.safetensors")
    return {"/".join(path.parts[-3:-1]): path.read_bytes() for path in paths}


def stamps(altgrad):
    paths = (altgrad.folder / "out").glob("*/seed-*/result.json")
    return {"/".join(path.parts[-3:-1]): path.stat().st_mtime_ns for path in paths}


def redone(altgrad, before):
    return {run for run, stamp in stamps(altgrad).items() if before.get(run) != stamp}


def wait_for(folder, pattern):
    deadline = time.monotonic() + 300
    while not any(folder.glob(pattern)):
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_the_summaries_agree_with_the_runs(altgrad):
    assert "trainer=dfa" in altgrad.run(STUDY).stdout
    scores = [altgrad.result(f"out/trainer=dfa/seed-{n}")["test"]["accuracy"] for n in (1, 2, 3)]
    mean, deviation = statistics.mean(scores), statistics.stdev(scores)
    margin = 4.302653 * deviation / 3**0.5  # Student's t for two degrees of freedom
    assert deviation > 0
    assert summary(altgrad)["trainer=dfa"]["test_accuracy"] == {
        "n": 3,
        "mean": pytest.approx(mean),
        "std": pytest.approx(deviation),
        "ci95": pytest.approx([mean - margin, mean + margin]),
    }
    row = rows(altgrad, "summary.csv")[1]
    assert (row[TRAINER], row["n"]) == ("dfa", "3")
    assert float(row["test_accuracy_ci95_low"]) == pytest.approx(mean - margin)
    curves = rows(altgrad, "curves.csv")
    last = [r for r in curves if r[TRAINER] == "dfa" and r["epoch"] == "2"]
    assert len(curves) == 12
    assert [float(r["test_accuracy"]) for r in last] == scores


def test_a_run_in_a_study_is_the_run_that_its_settings_make_alone(altgrad):
    altgrad.run(STUDY, "seed=2", 'study.vary."data.scale"=[unit, standard]')
    run = "out/trainer=dfa,scale=standard/seed-2"
    altgrad.run(altgrad.folder / run / "config.toml", out="alone")
    assert altgrad.model(run).read_bytes() == altgrad.model("alone").read_bytes()


def test_a_regression_on_a_table_is_tuned_on_its_validation_loss(altgrad):
    lines = (f"{n % 7 / 7},{'abc'[n % 3]},{n % 7 * 1.5 + n % 3 + n / 999}\n" for n in range(200))
    altgrad.write("table.csv", "x,kind,y\n" + "".join(lines))
    table = ("data.train=table.csv", "data.label=y", "stage.1.epochs=20")
    assert "R2" in altgrad.run(TUNED, *table, "seed=2", f"{TRAINER}=bp").stdout
    assert summary(altgrad)["trainer=bp"]["tuned"] == {RATE: 0.01}
    altgrad.run(altgrad.folder / "out/trainer=bp/seed-2/config.toml", out="alone")
    assert (
        altgrad.model("out/trainer=bp/seed-2").read_bytes() == altgrad.model("alone").read_bytes()
    )


def test_run_again_it_does_only_what_is_missing(altgrad):
    altgrad.run(STUDY, "study.seeds=[1]")
    before = stamps(altgrad)
    altgrad.run(STUDY, "study.seeds=[1, 2]", f'study.vary."{TRAINER}"=[fa, bp]')
    assert redone(altgrad, before) == {
        "trainer=fa/seed-1",
        "trainer=fa/seed-2",
        "trainer=bp/seed-2",
    }


def test_a_new_key_keeps_the_runs_whose_settings_it_leaves_alone(altgrad):
    altgrad.run(STUDY, "seed=1", ONE_THREAD)
    first = altgrad.result("out/trainer=bp/seed-1")
    shown = altgrad.run(STUDY, "seed=1", ONE_THREAD, 'study.vary."model.hidden"=[[24], [8]]').stdout
    assert altgrad.result("out/trainer=bp,hidden=24/seed-1") == first  # its seconds too
    assert altgrad.result("out/trainer=bp,hidden=8/seed-1")["widths"] == [64, 8, 10]
    assert "2 runs under names that the study no longer lists" in shown

    altgrad.run(STUDY, "seed=1", 'study.vary."compute.threads"=[1, 2]')
    assert altgrad.result("out/trainer=bp,threads=1/seed-1") == first
    assert altgrad.result("out/trainer=bp,threads=2/seed-1")["threads"] == 2


def test_variants_that_an_override_makes_alike_are_pointed_out(altgrad):
    study = SMALL + f'[study]\nvariant.a = {{}}\nvariant.b = {{ "{TRAINER}" = "fa" }}\n'
    assert "same settings" not in altgrad.run(study, flags=["--dry-run"]).stderr
    told = altgrad.run(study, f"{TRAINER}=dfa", flags=["--dry-run"]).stderr
    assert "the same settings: a; b" in told


def test_tuning_keeps_the_best_on_validation_and_flags_an_edge(altgrad):
    altgrad.run(TUNED, f"{TRAINER}=bp", "stage.1.optimizer=sgd")
    found = summary(altgrad)["trainer=bp"]
    low, best, wild = found["trials"]
    assert wild["status"] == "diverged"
    assert best["validation_accuracy"] > low["validation_accuracy"]
    assert (found["tuned"], found["at_edge"], found["n"]) == ({RATE: 0.01}, [], 3)
    assert altgrad.result("out/trainer=bp/seed-3")["stages"][0]["lr"] == 0.01

    # A wider search finds a better rate, and the old winner's runs must not pass for its.
    wider = (f"{TRAINER}=bp", "stage.1.optimizer=sgd", f'study.tune."{RATE}"=[1e-2, 0.3]')
    refused = altgrad.run(TUNED, *wider, "study.seeds=[1, 4]", status=1)
    assert "lr was 0.01, and is now 0.3" in refused.stderr
    assert [r["status"] for r in summary(altgrad)["trainer=bp"]["runs"]] == ["outdated", "finished"]
    assert "lr=0.3 (edge)" in altgrad.run(TUNED, *wider, flags=["--on-change", "redo"]).stdout
    assert altgrad.result("out/trainer=bp/seed-1")["stages"][0]["lr"] == 0.3


def test_a_crash_is_recorded_and_tried_again(altgrad):
    flags = ["--plugin-dir", SUPPORT / "plugins"]
    shown = altgrad.run(AWKWARD, flags=flags, env={"AWKWARD": "crash"}, status=1).stdout
    assert "trainer=idle/seed-2: failed" in shown
    found = summary(altgrad)
    assert (found["trainer=bp"]["n"], found["trainer=idle"]["failed"]) == (2, 2)
    assert "test_accuracy" not in found["trainer=idle"]
    altgrad.run(AWKWARD, flags=flags)
    assert summary(altgrad)["trainer=idle"]["n"] == 2


def test_a_failed_trial_fails_the_study_and_is_shown(altgrad):
    settings = (f"{TRAINER}=idle", 'study.tune."stage.1.batch"=[32, 100]')
    flags = ["--plugin-dir", SUPPORT / "plugins"]
    done = altgrad.run(AWKWARD, *settings, flags=flags, env={"AWKWARD": "picky"}, status=1)
    assert "The search for trainer=idle is short of 1 trial" in done.stdout
    (row,) = rows(altgrad, "summary.csv")
    assert (row["n"], row["failed_trials"]) == ("2", "1")


def test_a_damaged_run_holds_up_no_other(altgrad):
    altgrad.run(STUDY, "seed=1")
    altgrad.write("out/trainer=bp/seed-1/result.json", "{")
    altgrad.write("out/trainer=dfa/seed-1/metrics.jsonl", "{\n")
    done = altgrad.run(STUDY, "study.seeds=[1, 2]", status=1)
    assert "trainer=bp/seed-1: damaged: delete its folder" in done.stdout
    assert done.stderr.count("trainer=dfa/seed-1/metrics.jsonl") == 1
    assert [variant["n"] for variant in summary(altgrad).values()] == [1, 2]


def test_a_damaged_trial_hands_the_win_to_no_other(altgrad):
    settings = ("seed=1", f"{TRAINER}=bp")
    altgrad.run(TUNED, *settings)
    before = stamps(altgrad)
    altgrad.write("out/trainer=bp/tune/lr=0.01/altgrad-run.json", "{")
    done = altgrad.run(TUNED, *settings, flags=["--on-change", "redo"], status=1)
    assert "tune/lr=0.01: damaged" in done.stdout
    assert "delete it first" in altgrad.run(TUNED, *settings, flags=["--force"], status=2).stderr
    assert (altgrad.folder / "out/trainer=bp/tune/lr=1e-05").exists()
    shutil.rmtree(altgrad.folder / "out/trainer=bp/tune/lr=0.01")
    altgrad.run(TUNED, *settings)
    assert stamps(altgrad) == before


def test_a_rebuilt_plugins_runs_are_refused_by_name_and_redone_alone(altgrad):
    plugins = shutil.copytree(SUPPORT / "plugins", altgrad.folder / "plugins")

    def run(*flags, status=0):
        return altgrad.run(AWKWARD, flags=["--plugin-dir", plugins, *flags], status=status)

    run()
    before = stamps(altgrad)
    with open(plugins / "awkward.so", "ab") as library:
        library.write(b"rebuilt")
    refusal = run(status=2).stderr
    assert all(part in refusal for part in ('"idle"', "idle/seed-1", "idle/seed-2"))
    assert "trainer=bp" not in refusal
    assert "different builds" not in run("--on-change", "keep").stdout
    assert not redone(altgrad, before)
    mixed = run("--on-change", "keep", "--set", "study.seeds=[1, 3]").stdout
    assert "trainer=idle ran on different builds" in mixed
    before = stamps(altgrad)

    run("--on-change", "redo", "--shard", "1/2")
    assert [r["status"] for r in summary(altgrad)["trainer=idle"]["runs"]] == [
        "finished",
        "outdated",
    ]
    run("--on-change", "redo")
    assert redone(altgrad, before) == {"trainer=idle/seed-1", "trainer=idle/seed-2"}


def test_three_shards_one_of_them_killed_give_the_models_of_one_process(altgrad):
    settings = (ONE_THREAD, "stage.1.epochs=12", "checkpoint_seconds=0.005")
    altgrad.run(TUNED, *settings, out="alone")
    words = altgrad.run_words(TUNED, *settings)
    shards = [altgrad.start(*words, "--jobs", 1, "--shard", f"{n}/3") for n in (1, 2, 3)]
    wait_for(altgrad.folder, "out/trainer=bp/seed-2/config.toml")
    shards[1].kill()
    altgrad(*words, "--shard", "2/3")
    for shard in shards:
        shard.communicate()
    assert [shard.returncode for shard in shards] == [0, -signal.SIGKILL, 0]
    assert len(models(altgrad)) == 6
    assert models(altgrad) == models(altgrad, "alone")
    assert [variant["n"] for variant in summary(altgrad).values()] == [3, 3]


def test_what_every_run_has_to_say_is_said_once(altgrad):
    altgrad.run(SMALL, out="start")
    told = altgrad.run(STUDY, 'model.init={from="start/model.safetensors"}').stderr
    assert told.count("scaled as the initial model's were") == 1


def test_a_shard_names_what_is_missing(altgrad):
    shown = altgrad.run(STUDY, flags=["--shard", "2/3"]).stdout
    assert set(stamps(altgrad)) == {"trainer=bp/seed-2", "trainer=dfa/seed-2"}
    assert "trainer=dfa/seed-3: missing" in shown


def test_sigterm_saves_each_run_and_records_no_failure(altgrad):
    words = altgrad.run_words(STUDY, "stage.1.epochs=1000000")
    with altgrad.start(*words) as study:
        try:
            wait_for(altgrad.folder, "out/trainer=bp/seed-1/metrics.jsonl")
            assert "another run is using" in altgrad(*words, "--force", status=2).stderr
        finally:
            study.terminate()
        assert "To carry on" in study.communicate()[1]
    assert study.returncode == 130
    assert (altgrad.folder / "out/trainer=bp/seed-1/checkpoint.safetensors").exists()
    assert not list(altgrad.folder.rglob("altgrad-failure.json"))


def test_an_unfinished_studys_folder_takes_no_single_run(altgrad):
    altgrad.run(STUDY, "seed=1")
    (altgrad.folder / "out/report.html").unlink()  # as when it is stopped
    assert "out holds a study" in altgrad.run(SMALL, status=2).stderr
    altgrad.run(STUDY, "seed=1")


def test_force_removes_only_what_altgrad_wrote(altgrad):
    altgrad.run(STUDY, "seed=1")
    notes = altgrad.write("out/trainer=dfa/seed-1/notes.txt", "mine")
    altgrad.run(STUDY, "seed=2", f"{TRAINER}=bp")  # which lists neither of those runs
    altgrad.run(SMALL, out="out/by-hand/seed-1")
    altgrad.run(STUDY, "seed=1", f"{TRAINER}=fa", flags=["--force"])
    assert set(stamps(altgrad)) == {"trainer=fa/seed-1", "by-hand/seed-1"}
    assert notes.read_text() == "mine"

    theirs = altgrad.write("other/summary.csv", "mine")
    assert "in the way" in altgrad.run(STUDY, out="other", flags=["--force"], status=2).stderr
    assert theirs.read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--shard", "1/2"], "needs --out"),
        (["--shard", "0/2", "--out", "out"], "from 1 to N"),
        (["--shard", "1/2", "--out", "out", "--force"], "refuses --force"),
        (["--set", "model.activation=relu", "--set", f"study.vary.{TRAINER}=[bp,lsra]"], "=lsra"),
    ],
)
def test_a_fault_is_refused_before_the_first_run(altgrad, words, cause):
    assert cause in altgrad("run", altgrad.write("a.toml", STUDY), *words, status=2).stderr
    assert [path.name for path in altgrad.folder.iterdir()] == ["a.toml"]


def test_a_variants_name_stays_text_in_a_spreadsheet(altgrad):
    altgrad.run(SMALL + """[study]\nvariant."=1+1" = {}\nvariant.'a, "b"' = {}\n""")
    formula, quoted = rows(altgrad, "summary.csv")
    assert (formula["variant"], formula["name"], quoted["name"]) == ("'=1+1", "'=1+1", 'a, "b"')


def test_a_variant_cannot_take_the_name_of_a_studys_file(altgrad):
    study = SMALL + '[study]\nvariant."summary.csv" = {}\n'
    assert "rename it" in altgrad.run(study, status=2).stderr


@pytest.mark.parametrize("paper", ["feedback", "rotation"])
def test_the_papers_studies_are_valid(altgrad, paper):
    files = list((ROOT / "configs" / "papers").glob(f"{paper}-*.toml"))
    assert files
    for file in files:
        altgrad(
            "run", file, "--dry-run", "--set", "data.source=digits", "--set", "model.hidden=[9]"
        )


def test_the_schema_has_the_keys_and_each_trainers_options(altgrad):
    schema = json.loads(altgrad("schema").stdout)
    stage = schema["properties"]["stage"]["items"]
    assert stage["properties"]["batch"]["default"] == 64
    rules = {
        r["if"]["properties"]["trainer"]["const"]: r["then"]["properties"] for r in stage["allOf"]
    }
    assert rules["dfa"]["options"]["properties"]["gain"]["exclusiveMinimum"] == 0
    assert rules["lsra"]["epochs"] is False
