"""Every bundled trainer, through the command line."""

import json
import runpy
import tomllib

import pytest
from conftest import ROOT

ALL_RULES = ROOT / "configs" / "all-rules.toml"
IDS = list(tomllib.loads(ALL_RULES.read_text())["study"]["variant"])

# Every other setting is a default. Guessing scores 10%.
PLAIN = """\
data.source = "digits"
model.hidden = [64, 32]
compute.threads = 1
[[stage]]
trainer = "bp"
"""


def listing(altgrad):
    return altgrad("trainers", "--json").stdout


@pytest.mark.parametrize("trainer", IDS)
def test_a_trainer_that_is_swapped_in_learns_or_says_what_to_change(altgrad, trainer):
    settings = [f"stage.1.trainer={trainer}"]
    if trainer == "ff":
        assert 'activation = "relu"' in altgrad.run(PLAIN, *settings, status=2).stderr
        settings.append("model.activation=relu")
    notes = altgrad.run(PLAIN, *settings).stderr
    assert altgrad.result()["train"]["accuracy"] > (0.2 if trainer == "rsra" else 0.6)
    assert ('trainer = "rsra-lsra"' in notes) == (trainer == "rsra")


def test_drtp_advises_against_unbounded_units(altgrad):
    settings = ["stage.1.trainer=drtp", "stage.1.epochs=2", "model.activation=relu"]
    assert altgrad.run(PLAIN, *settings).stderr.count('activation = "tanh"') == 1


@pytest.mark.parametrize(("first", "second"), [("ridge", "bp"), ("dfa", "bp"), ("rsra-lsra", "fa")])
def test_a_stage_builds_on_the_one_before(altgrad, first, second):
    chain = PLAIN + f'[[stage]]\nname = "second"\ntrainer = "{second}"\nepochs = 2\n'
    altgrad.run(chain, f"stage.1.trainer={first}")
    altgrad.run(chain, "stage.1.enabled=false", out="alone")
    before, after = (stage["train"] for stage in altgrad.result()["stages"])
    assert after["loss"] < before["loss"]
    assert after["accuracy"] > altgrad.result("alone")["train"]["accuracy"]


def test_a_suggested_optimizer_applies_unless_the_stage_names_one(altgrad):
    def optimizer(*settings):
        run = altgrad.run(PLAIN, "stage.1.trainer=pepita", *settings, flags=["--dry-run"])
        return tomllib.loads(run.stdout)["stage"][0]["optimizer"]

    assert optimizer().items() >= {"kind": "sgd", "lr": 0.01, "momentum": 0.9}.items()
    assert optimizer("stage.1.optimizer.kind=adam")["lr"] == 0.001


def test_no_trainer_may_follow_ff(altgrad):
    chain = PLAIN + '[[stage]]\nname = "second"\ntrainer = "bp"\n'
    refusal = altgrad.run(chain, "stage.1.trainer=ff", "model.activation=relu", status=2).stderr
    assert '"ff"' in refusal
    assert not altgrad.model().exists()


def test_ff_carries_its_readout_into_a_later_stage_and_a_later_run(altgrad):
    ff = ["stage.1.trainer=ff", "model.activation=relu"]
    idle = '[[stage]]\nname = "idle"\ntrainer = "ff"\nepochs = 1\noptimizer.lr = 1e-12\n'
    altgrad.run(PLAIN + idle, *ff)
    first, second = (stage["test"] for stage in altgrad.result()["stages"])
    start = f"model.init.from={altgrad.model()}"
    altgrad.run(PLAIN + idle, *ff, "stage.1.enabled=false", start, out="next")
    for later in (second, altgrad.result("next")["test"]):
        assert later["loss"] == pytest.approx(first["loss"], rel=1e-4)


def test_rotation_advises_a_ridge_where_samples_are_few(altgrad):
    rotate = ["stage.1.trainer=lsra", "model.hidden=[400]"]
    assert "ridge = 1e-6" in altgrad.run(PLAIN, *rotate).stderr
    assert (
        "ridge =" not in altgrad.run(PLAIN, *rotate, "stage.1.options.ridge=1e-6", out="b").stderr
    )


@pytest.mark.parametrize("name", ["all-rules", "all-rules-mnist"])
def test_the_comparisons_hold_every_trainer(altgrad, name):
    path = ROOT / "configs" / f"{name}.toml"
    variants = tomllib.loads(path.read_text())["study"]["variant"].values()
    loaded = {trainer["id"] for trainer in json.loads(listing(altgrad))["trainers"]}
    assert {variant["stage.1.trainer"] for variant in variants} == loaded
    altgrad.run(path, "data.source=digits", flags=["--dry-run"])


def test_the_documented_options_are_the_declared_ones(altgrad):
    script = runpy.run_path(ROOT / "scripts" / "document_trainers.py")
    page = script["PAGE"].read_text()
    assert page == script["with_current_options"](page, listing(altgrad)), script["__doc__"]
